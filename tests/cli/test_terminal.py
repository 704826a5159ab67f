"""The real program in a real tmux."""

import os
import re
import shlex
import subprocess
import time
from pathlib import Path

from harness import ENVIRONMENT, PROFTOP, TRANSFORMER, Case, span

OPEN = f"{shlex.quote(PROFTOP)} trace.json"


class Terminal(Case):
    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-S", self.folder / "socket", *arguments]
        return subprocess.run(
            command, capture_output=True, encoding="utf-8", env=ENVIRONMENT, cwd=self.folder, check=False
        ).stdout

    def start(self, command=OPEN):
        self.write(
            "trace.json",
            [span("slow_op", 0, 900, args={"note": "kept"})] + [span("quick_op", 1000 + n * 10, 5) for n in range(9)],
        )
        self.addCleanup(self.tmux, "kill-server")
        self.tmux("new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", f"{command}; echo status $?; read line")

    def wait_until(self, holds, what):
        deadline = time.monotonic() + 30
        while not holds():
            self.assertLess(time.monotonic(), deadline, f"{what}\n{self.tmux('capture-pane', '-p')}")
            time.sleep(0.02)

    def see(self, pattern, *keys):
        if keys:
            self.tmux("send-keys", *keys)
        self.wait_until(lambda: re.search(pattern, self.tmux("capture-pane", "-p"), re.DOTALL), pattern)
        return self.tmux("capture-pane", "-p")

    def test_sort_filter_and_quit(self):
        self.start(f"stty -g >before; {OPEN} && stty -g | cmp - before")
        self.see("slow_op.*quick_op")
        self.see("quick_op +9.*slow_op +1", "C")
        self.see("1 of 2 rows", "/", "s", "l")
        self.assertNotIn("slow_op", self.see("status 0", "Enter", "Q"))

    def test_resize(self):
        self.start()
        self.see("slow_op")
        for width, height in (("1", "1"), ("20", "5"), ("140", "40")):
            self.tmux("resize-window", "-x", width, "-y", height)
        self.see("─{100}")

    def test_piped_input_still_has_args(self):
        self.start(f"gzip <trace.json | {shlex.quote(PROFTOP)} -")
        self.see("slow_op")
        self.see("Slowest", "Enter")
        self.see("note.*kept", "Enter")

    def test_a_changed_file_gives_no_args_until_reloaded(self):
        self.start()
        self.see("slow_op")
        self.write("trace.json", [span("new_op", 0, 900, args={"note": "other"})])
        self.see("Slowest", "Enter")
        self.assertNotIn("other", self.see("changed", "Enter"))
        self.see("new_op", "R")

    def test_a_click_selects_a_row(self):
        self.start(f"TERM=xterm-256color {OPEN} --mouse")
        row = 1 + next(n for n, line in enumerate(self.see("▸slow_op").splitlines()) if "quick_op" in line)
        self.see("▸quick_op", "-l", f"\x1b[<0;5;{row}M\x1b[<0;5;{row}m")

    def test_unknown_terminal(self):
        self.start(f"TERM=no-such-terminal {OPEN}")
        self.see("slow_op.*Timeline")

    def test_c_locale(self):
        self.start(f"LC_ALL=C {shlex.quote(PROFTOP)} {shlex.quote(str(TRANSFORMER))}")
        self.assertTrue(self.see("aten::mm.*cpu/allocated").isascii())

    def test_bad_input_leaves_the_terminal_alone(self):
        self.start(f"{shlex.quote(PROFTOP)} absent.json")
        self.see("^proftop: .*absent.json.*status 3")

    def test_suspend_and_resume(self):
        self.start("PS1=ready: sh -i")
        self.see("slow_op", OPEN, "Enter")
        self.see("Stopped", "C-z")
        self.see("slow_op", "fg", "Enter")

    def test_copy_fills_the_tmux_buffer(self):
        self.start()
        self.see("slow_op")
        self.tmux("send-keys", "y")
        self.wait_until(lambda: self.tmux("show-buffer") == "slow_op", "the buffer")

    def test_hang_up(self):
        self.start(f"trap '' HUP; sh -c 'echo $$ >pid; exec \"$0\" trace.json' {shlex.quote(PROFTOP)}")
        self.see("slow_op")
        process = Path("/proc") / (self.folder / "pid").read_text().strip()
        self.tmux("kill-server")
        self.wait_until(lambda: not process.exists(), "the process to end")
