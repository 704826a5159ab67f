#!/usr/bin/env python3
"""Measures proftop beside its baselines. It needs g++, libsimdjson-dev and GNU time, and 20 GB of disk."""

import argparse
import json
import math
import shlex
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from inputs import DATA, ROOT, SEEDS, SHAPES, Inputs, read
from terminal import Answer, Explorer

HERE = Path(__file__).resolve().parent
MB = 1_000_000


@dataclass
class Cost:
    seconds: float
    peak: int

    def __str__(self) -> str:
        return f"{self.seconds * 1000:8.1f} ms {self.peak / MB:6.0f} MB"


def run_once(command: str) -> Cost:
    started = time.perf_counter()
    done = subprocess.run(
        f"exec env time -f %M {command}", shell=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
    )
    return Cost(time.perf_counter() - started, int(done.stderr.split()[-1]) * 1024)


def show(what: str, figures: object, verdict: str = "", holds: bool = True) -> None:
    print(f"  {what:32} {figures}  {verdict}{'' if holds else '  MISSED'}", flush=True)


def show_times(what: str, seconds: list[float], limit_ms: int) -> None:
    ms = sorted(value * 1000 for value in seconds)
    slow = ms[math.ceil(len(ms) * 0.99) - 1]
    show(what, f"median {ms[len(ms) // 2]:6.1f} ms, p99 {slow:6.1f} ms", f"target {limit_ms}", slow <= limit_ms)


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.proftop = str(options.proftop.resolve())
        self.inputs, self.runs, self.size = Inputs(options.folder), options.runs, options.megabytes
        build = self.inputs.kept
        self.peer = build(
            "peer-simdjson",
            lambda out: subprocess.check_call(
                ["g++", "-O3", "-march=native", "-std=c++17", HERE / "peer-simdjson.cpp", "-lsimdjson", "-o", out]
            ),
        )
        self.libcsv = build(
            "bare-libcsv", lambda out: subprocess.check_call(["cc", "-O2", HERE / "bare-libcsv.c", "-lcsv", "-o", out])
        )

    def command(self, words: str, *paths: Path) -> str:
        return shlex.join([self.proftop, *words.split(), *map(str, paths)])

    def peer_on(self, path: Path) -> str:
        return shlex.join([str(self.peer), str(path)])

    def best(self, *commands: str, fresh: Path | None = None) -> list[Cost]:
        """The commands take turns, so that each sees the same machine. FRESH is removed before each round."""
        rounds = []
        for _ in range(self.runs):
            if fresh:
                fresh.unlink(missing_ok=True)
            rounds.append([run_once(command) for command in commands])
        return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds, strict=True)]

    def bytes_each(self, cost: Cost, path: Path, allowance: int = 48 * MB) -> float:
        facts = json.loads(
            subprocess.check_output([self.proftop, "info", "--format", "json", path], stderr=subprocess.DEVNULL)
        )
        return max(cost.peak - allowance, 0) / sum(int(f["value"]) for f in facts if f["key"] in ("events", "rows"))

    def show_load(self, what: str, path: Path, ours: Cost, peer: Cost) -> None:
        speed, each = peer.seconds / ours.seconds, self.bytes_each(ours, path)
        show(what, ours, f"baseline {peer}  {speed:.2f}x as fast, {each:.0f} B", speed >= 2 and each <= 64)

    def load(self) -> None:
        """ops against simdjson: at least 2x as fast, in 48 MB + 64 bytes an event. gzip: at most 1.6x the time."""
        for seed in SEEDS:
            path = self.inputs.trace(seed, self.size)
            healthy = self.inputs.trace("cpu", self.size) if seed == "damaged" else path
            commands = [self.command("ops", path), self.peer_on(healthy)]
            commands.append(self.command("ops", self.inputs.gzipped(path)))
            ours, peer, *packed = self.best(*commands)
            self.show_load(seed, path, ours, peer)
            for cost in packed:
                show(
                    f"{seed}, gzipped",
                    cost,
                    f"{cost.seconds / ours.seconds:.2f}x the time",
                    cost.seconds <= 1.6 * ours.seconds,
                )

    def commands(self) -> None:
        """Each command against ops: at most 2x the time, plus writing its output."""
        views = ["calls -n 100", "hist", "tree", "tree --invert", "timeline", "steps", "memory", "memory --by op"]
        views += ["info", "ops --by shape", "ops --format csv", "report"]
        for seed in ("cpu", "gpu"):
            path = self.inputs.trace(seed, self.size)
            commands = {view: self.command(view, path) for view in views + ["devices", "ranks"] * (seed == "gpu")}
            commands["compare, for each file"] = self.command("compare", path, path)
            ops, *costs = self.best(self.command("ops", path), *commands.values())
            for name, cost in zip(commands, costs, strict=True):
                share = cost.seconds / ops.seconds / (2 if name.startswith("compare") else 1)
                show(f"{seed}: {name}", cost, f"{share:.2f}x ops", share <= 2)
            for view, ending in (("calls", "text"), ("convert", "csv"), ("convert", "json"), ("convert", "arrow")):
                self.show_long_output(
                    f"{seed}: {view} to .{ending}", view, path, self.inputs.folder / f"saved.{ending}"
                )
            (cost,) = self.best(self.command("ops", self.inputs.folder / "saved.arrow"))
            show(f"{seed}: ops on that Arrow", cost, f"{cost.seconds / ops.seconds:.2f}x ops")

    def show_long_output(self, what: str, view: str, path: Path, output: Path) -> None:
        """The target is for the time until rows flow, which is that of a run cut off after its first megabyte."""
        cut_off = self.command(f"{view} --format {output.suffix[1:]}", path) + " | head -c 1000000"
        commands = (
            self.command("ops", path),
            shlex.join(["sh", "-c", cut_off]),
            self.command(f"{view} -o", output, path),
        )
        ops, first, whole = self.best(*commands, fresh=output)
        share, size = first.seconds / ops.seconds, output.stat().st_size // MB
        show(
            what, whole, f"{share:.2f}x ops, and {whole.seconds / ops.seconds:.2f}x with writing {size} MB", share <= 2
        )

    def logs(self) -> None:
        """A memory log against one bare libcsv pass: no slower."""
        path = self.inputs.log(self.size)
        views = ["memory", "columns", "memory --by dtype", "convert --format arrow"]
        bare, *costs = self.best(
            f"{shlex.quote(str(self.libcsv))} <{shlex.quote(str(path))}", *(self.command(view, path) for view in views)
        )
        for view, cost in zip(views, costs, strict=True):
            show(
                view,
                cost,
                f"baseline {bare}  {bare.seconds / cost.seconds:.2f}x as fast, {self.bytes_each(cost, path):.0f} B",
                cost.seconds <= bare.seconds,
            )

    def small(self) -> None:
        """A file under 1 MB, whole process and the shell that starts it: 15 ms."""
        for path in (
            DATA / "dl4j/samediff/baseline.json",
            DATA / "tensorflow/cnn-timeline",
            ROOT / "contrib/samples/cnn-before.pt.trace.json.gz",
        ):
            for view in ("ops", "timeline", "report"):
                (cost,) = self.best(self.command(view, path))
                show(f"{view} {path.name[:20]}", cost, holds=cost.seconds <= 0.015)

    def shapes(self) -> None:
        """Odd shapes, by the same targets. Like the baseline, they print only their first rows."""
        paths = {name: self.inputs.shape(name, self.size) for name in SHAPES}
        paths |= {"ten-million": self.inputs.ten_million_spans(), "unique-names": self.inputs.unique_names()}
        for name, path in paths.items():
            views = ["memory", "report"] if name == "counters" else ["tree -n 50", "calls -n 50", "timeline", "report"]
            ops, peer, *costs = self.best(
                self.command("ops -n 50", path), self.peer_on(path), *(self.command(view, path) for view in views)
            )
            self.show_load(name, path, ops, peer)
            for view, cost in zip(views, costs, strict=True):
                show(f"  {view}", cost, f"{cost.seconds / ops.seconds:.2f}x ops", cost.seconds <= 2 * ops.seconds)
        (whole,) = self.best(self.command("ops", paths["unique-names"]))
        each = self.bytes_each(whole, paths["unique-names"])
        show("  ops, printing every row", whole, f"{each:.0f} B", each <= 64)
        show("2,000 small files", self.best(self.command("ops", self.inputs.small_files(2000)))[0])
        piped = f"dd bs=4k status=none if={shlex.quote(str(self.inputs.trace('cpu', self.size)))} | "
        ours, bare = self.best(*(shlex.join(["sh", "-c", piped + reader]) for reader in (self.command("ops -"), "cat")))
        show("a pipe, 4 KB at a time", ours, f"baseline (cat) {bare}")

    def keys(
        self, explorer: Explorer, what: str, keys: str, limit_ms: int, before: str = "", after: str = ""
    ) -> list[Answer]:
        answers = [explorer.press(key) for key in before + keys + after][len(before) :][: len(keys)]
        show_times(what, [answer.seconds for answer in answers], limit_ms)
        return answers

    def explorer(self) -> None:
        """From a key to its finished frame, at 160x45 and 10 million spans."""
        path = self.inputs.ten_million_spans()
        (peer,) = self.best(self.peer_on(path))
        explorer = Explorer([self.proftop, str(path)])
        show("first full screen", Cost(explorer.opened_in, explorer.peak_bytes()), f"baseline {peer}")
        keys = partial(self.keys, explorer)
        keys("move, and light up the row", "j" * 20 + "k" * 20, 100)
        sent = max(answer.size for answer in keys("move", "j" * 60 + "k" * 60, 16, before="z"))
        show("most bytes for one move", sent, "target 1024", sent <= 1024)
        keys("sort", "NCTMXS" * 17, 16)
        keys("sort by a percentile", "<", 250, before="X", after="S")
        keys("filter", ("op12" + "\x7f" * 4) * 13, 16, before="/", after="\r")
        answers = keys("regroup, with percentiles", "b" * 16, 350)
        show_times("  the table alone", [answer.table_seconds for answer in answers], 100)
        show_times("  the percentiles alone", [answer.seconds - answer.table_seconds for answer in answers], 250)
        keys("open details", "\rq" * 5, 100)
        answers = keys("change rules, with percentiles", "abcdefgh", 350, before="r^=>", after="\x15\rz")
        show_times("  the table alone", [answer.table_seconds for answer in answers], 100)
        keys("zoom and pan", ("w" * 20 + "adad" + "s" * 20) * 3, 16, before="2")
        keys("next span and match", "..,npn" * 17, 16)
        keys("next idle gap", "iii", 100, after="0")
        answers = keys("mark a range, with percentiles", "m", 350, before="1\tm" + "l" * 30)
        show_times("  the table alone", [answer.table_seconds for answer in answers], 100)
        ticks, idle = explorer.cpu_ticks(), explorer.settle(time.perf_counter(), quiet=1).size
        show("idle: bytes, CPU ticks", (idle, explorer.cpu_ticks() - ticks), "target 0", idle == 0)
        each = self.bytes_each(Cost(0, explorer.peak_bytes()), path, 64 * MB)
        show("peak memory, for each event", f"{each:.0f} B", "target 64", each <= 64)
        explorer.close()
        for path, what, before, pressed, limit in (
            (self.inputs.unique_names(), "filter a million names", "z/", "block_12" + "\x7f" * 8, 100),
            (self.inputs.log(self.size), "zoom and pan a log's charts", "", ("w" * 20 + "adad" + "s" * 20) * 3, 16),
            (self.inputs.shape("many-lanes", self.size), "scroll 10,000 lanes", "2", "jjjGwwssg" * 12, 16),
        ):
            explorer = Explorer([self.proftop, str(path)])
            self.keys(explorer, what, pressed, limit, before)
            explorer.close()
        explorer = Explorer([self.proftop, str(self.inputs.unique_names())])
        show("a million rows: first screen", Cost(explorer.opened_in, explorer.peak_bytes()))
        for what, pressed in (("sort by a figure", "CSXS"), ("sort by name", "NN"), ("regroup", "b")):
            seconds = max(explorer.press(key).seconds for key in pressed)
            show(f"  {what}", Cost(seconds, explorer.peak_bytes()))
        explorer.close()

    def tenfold(self) -> None:
        """Ten times the input: at most 11x the time and memory."""
        usual, large = (self.inputs.trace("gpu", size) for size in (self.size, self.size * 10))
        for view in ("ops", "steps", "report"):
            one, ten = self.best(self.command(view, usual), self.command(view, large))
            times = ten.seconds / one.seconds, ten.peak / one.peak
            show(view, ten, f"{times[0]:.1f}x the time, {times[1]:.1f}x the memory", max(times) <= 11)

    def ranks(self) -> None:
        """256 gzipped ranks with a straggler: at most 1.2x the sum of single ops runs, in 500 MB."""
        folder = self.inputs.ranks(256, self.size // 10, straggler=171)
        (one,) = self.best(self.command("ops", folder / "rank-0.json.gz"))
        every = run_once(self.command("ranks", folder))
        named = json.loads(subprocess.check_output([self.proftop, "ranks", "--format", "json", folder]))[0]["rank"]
        share = every.seconds / one.seconds / 256
        show(
            "ranks",
            every,
            f"{share:.2f}x the sum; it names rank {named}",
            share <= 1.2 and every.peak < 500 * MB and named == 171,
        )


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part
    for part in (
        Bench.load,
        Bench.commands,
        Bench.logs,
        Bench.small,
        Bench.shapes,
        Bench.explorer,
        Bench.tenfold,
        Bench.ranks,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=f"some of: {', '.join(PARTS)}")
    parser.add_argument("--proftop", type=Path, default=ROOT / "proftop")
    parser.add_argument("--folder", type=Path, default=ROOT / ".cache/bench", help="where the inputs are kept")
    parser.add_argument("--megabytes", type=int, default=500, help="the usual size of an input")
    parser.add_argument("--runs", type=int, default=7, help="each figure is the best of so many")
    parser.add_argument("--seed", type=Path, action="append", default=[], help="also grow this trace of your own")
    options = parser.parse_args()
    SEEDS.update({path.name.split(".")[0]: partial(read, path) for path in options.seed})
    bench = Bench(options)
    for name in options.parts:
        print(PARTS[name].__doc__)
        PARTS[name](bench)


if __name__ == "__main__":
    main()
