"""Times the explorer through a pseudo-terminal, from a key to the last byte of its frame."""

import os
import pty
import select
import termios
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Answer:
    seconds: float = 0  # until the last byte
    table_seconds: float = 0  # until the largest frame; percentiles may follow it
    size: int = 0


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
        answer, calm, frame, largest = Answer(), 0, 0, 0
        while calm < 2:
            if select.select([self.terminal], [], [], quiet)[0]:
                size = len(os.read(self.terminal, 1 << 16))
                answer.seconds, answer.size, frame, calm = (
                    time.perf_counter() - started,
                    answer.size + size,
                    frame + size,
                    0,
                )
                if frame > largest:
                    answer.table_seconds, largest = answer.seconds, frame
            else:
                calm, frame = 0 if self.is_busy() else calm + 1, 0
        return answer

    def press(self, key: str) -> Answer:
        started = time.perf_counter()
        os.write(self.terminal, key.encode())
        return self.settle(started)

    def cpu_ticks(self) -> int:
        return sum(map(int, Path(f"/proc/{self.pid}/stat").read_text().split(") ")[1].split()[11:13]))

    def peak_bytes(self) -> int:
        return int(Path(f"/proc/{self.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024

    def close(self) -> None:
        os.close(self.terminal)
        os.waitpid(self.pid, 0)
