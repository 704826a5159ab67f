"""Measuring a command, and printing a figure beside its target."""

import math
import shlex
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

MB = 1_000_000


@dataclass
class Cost:
    seconds: float
    peak: int
    user_seconds: float = 0

    def __str__(self) -> str:
        return f"{self.seconds * 1000:8.1f} ms {self.peak / MB:6.0f} MB"


def run_once(command: str) -> Cost:
    started = time.perf_counter()
    done = subprocess.run(
        f"exec env time -f '%U %M' {command}", shell=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
    )
    seconds, (user_seconds, peak_kib) = time.perf_counter() - started, done.stderr.split()[-2:]
    return Cost(seconds, int(peak_kib) * 1024, float(user_seconds))


def best_of(runs: int, *commands: str, fresh: tuple[Path, ...] = ()) -> list[Cost]:
    """The commands take turns, so that each sees the same machine. FRESH files are removed before each round."""
    rounds = []
    for _ in range(runs):
        for path in fresh:
            path.unlink(missing_ok=True)
        rounds.append([run_once(command) for command in commands])
    return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds, strict=True)]


def show(what: str, figures: object, verdict: str = "", holds: bool = True) -> None:
    print(f"  {what:36} {figures}  {verdict}{'' if holds else '  MISSED'}", flush=True)


def show_small(what: str, command: str, runs: int = 20) -> None:
    """With no shell or `time` around it, which would take as long as it does."""
    seconds = []
    for _ in range(runs):
        started = time.perf_counter()
        subprocess.run(shlex.split(command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        seconds.append(time.perf_counter() - started)
    show(what, f"{min(seconds) * 1000:8.1f} ms", holds=min(seconds) <= 0.015)


def show_times(what: str, seconds: list[float], limit_ms: int) -> None:
    ms = sorted(value * 1000 for value in seconds)
    slow = ms[math.ceil(len(ms) * 0.99) - 1]
    show(what, f"median {ms[len(ms) // 2]:6.1f} ms, p99 {slow:6.1f} ms", f"target {limit_ms}", slow <= limit_ms)
