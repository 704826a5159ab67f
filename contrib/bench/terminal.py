"""Times the explorer through a pseudo-terminal, from a key to the last byte of its frame."""

import os
import pty
import select
import termios
import time
from dataclasses import dataclass
from pathlib import Path

SAME_FRAME_SECONDS, SPINNER_BYTES = 0.003, 100


@dataclass
class Answer:
    seconds: float  # until the last byte
    table_seconds: float  # the same, but for a last frame that only fills in percentiles or a count
    size: int


class Explorer:
    def __init__(self, command: list[str]) -> None:
        started = time.perf_counter()
        self.pid, self.terminal = pty.fork()
        if not self.pid:
            termios.tcsetwinsize(0, (45, 160))
            os.execve(command[0], command, os.environ | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"})
        self.opened_in = self.settle(started, quiet=0.3).seconds

    def is_busy(self) -> bool:
        try:
            return any(
                stat.read_text().split(") ")[1][0] in "RD" for stat in Path(f"/proc/{self.pid}/task").glob("*/stat")
            )
        except OSError:  # a thread ended just now
            return True

    def settle(self, started: float, quiet: float = 0.01) -> Answer:
        """Reads until the program has neither run nor written for a while."""
        frames, calm = [(0.0, 0)], 0  # the time of each one's last byte, and its size
        while calm < 3:
            if select.select([self.terminal], [], [], quiet)[0]:
                size, now, calm = len(os.read(self.terminal, 1 << 16)), time.perf_counter() - started, 0
                size += frames.pop()[1] if now - frames[-1][0] < SAME_FRAME_SECONDS else 0
                frames.append((now, size))
            else:
                calm = 0 if self.is_busy() else calm + 1
        largest = max(size for _, size in frames)
        first_large = next(seconds for seconds, size in frames if size * 3 >= largest)
        table_seconds = max([first_large, *[seconds for seconds, size in frames if size > SPINNER_BYTES][:-1]])
        return Answer(frames[-1][0], table_seconds, sum(size for _, size in frames))

    def press(self, key: str) -> Answer:
        started = time.perf_counter()
        os.write(self.terminal, key.encode())
        return self.settle(started)

    def press_and_leave(self, key: str, seconds: float) -> None:
        """Throws away what is written for so long, and does not wait for the program to be done."""
        os.write(self.terminal, key.encode())
        until = time.perf_counter() + seconds
        while select.select([self.terminal], [], [], max(until - time.perf_counter(), 0))[0]:
            os.read(self.terminal, 1 << 16)

    def cpu_ticks(self) -> int:
        return sum(map(int, Path(f"/proc/{self.pid}/stat").read_text().split(") ")[1].split()[11:13]))

    def peak_bytes(self) -> int:
        return int(Path(f"/proc/{self.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024

    def close(self) -> None:
        os.close(self.terminal)
        os.waitpid(self.pid, 0)
