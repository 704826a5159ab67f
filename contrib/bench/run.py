#!/usr/bin/env python3
"""Measures proftop beside its baselines. It needs g++, libsimdjson-dev and GNU time, and 20 GB of disk."""

import argparse
import json
import shlex
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import actions
from figures import MB, Cost, best_of, run_once, show, show_small
from inputs import CPU, DATA, ROOT, SAMPLES, SEEDS, SHAPES, Inputs, read
from terminal import Explorer

HERE = Path(__file__).resolve().parent
VIEWS = ["calls -n 100", "hist", "tree", "tree --invert", "timeline", "steps", "memory", "memory --by op", "info"]
VIEWS += ["ops --by shape", "ops --format csv", "report"]
GPU_VIEWS = [*VIEWS, "devices", "ranks"]
LOG_VIEWS = ["memory", "columns", "memory --by dtype", "info", "report", "convert --format arrow"]
SHAPE_VIEWS = ["tree -n 50", "calls -n 50", "report"]
LONG_OUTPUTS = [("calls", "text"), ("convert", "csv"), ("convert", "json"), ("convert", "arrow")]


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.proftop = str(options.proftop.resolve())
        self.inputs, self.best, self.size = Inputs(options.folder), partial(best_of, options.runs), options.megabytes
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

    def bytes_each(self, cost: Cost, *paths: Path, allowance: int = 48 * MB, options: str = "") -> float:
        count = 0
        for path in paths:
            command = [self.proftop, "info", "--format", "json", *options.split(), str(path)]
            facts = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
            count += sum(int(fact["value"]) for fact in facts if fact["key"] in ("events", "rows"))
        return max(cost.peak - allowance, 0) / count

    def show_load(self, what: str, path: Path, ours: Cost, peer: Cost) -> None:
        speed, each = peer.seconds / ours.seconds, self.bytes_each(ours, path)
        show(what, ours, f"baseline {peer}  {speed:.2f}x as fast, {each:.0f} B", speed >= 2 and each <= 64)

    def load(self) -> None:
        """ops against simdjson: at least 2x as fast, in 48 MB + 64 bytes an event. gzip: at most 1.6x the time."""
        for seed in SEEDS:
            path = self.inputs.trace(seed, self.size)
            healthy = self.inputs.trace("cpu", self.size) if seed == "damaged" else path
            ours, peer, packed = self.best(
                self.command("ops", path), self.peer_on(healthy), self.command("ops", self.inputs.gzipped(path))
            )
            self.show_load(seed, path, ours, peer)
            share = packed.seconds / ours.seconds
            show(f"{seed}, gzipped", packed, f"{share:.2f}x the time", share <= 1.6)

    def commands(self) -> None:
        """Each command against ops: at most 2x the time, plus writing its output. ops on Arrow: no slower."""
        for seed in ("cpu", "gpu"):
            path = self.inputs.trace(seed, self.size)
            commands = {view: self.command(view, path) for view in (GPU_VIEWS if seed == "gpu" else VIEWS)}
            commands["compare, for each file"] = self.command("compare", path, path)
            ops, *costs = self.best(self.command("ops", path), *commands.values())
            for name, cost in zip(commands, costs, strict=True):
                share = cost.seconds / ops.seconds / (2 if name.startswith("compare") else 1)
                show(f"{seed}: {name}", cost, f"{share:.2f}x ops", share <= 2)
            for view, ending in LONG_OUTPUTS:
                self.show_long_output(
                    f"{seed}: {view} to .{ending}", view, path, self.inputs.folder / f"saved.{ending}"
                )
            ops, saved = self.best(self.command("ops", path), self.command("ops", self.inputs.folder / "saved.arrow"))
            show(
                f"{seed}: ops on that Arrow",
                saved,
                f"{saved.seconds / ops.seconds:.2f}x ops",
                saved.seconds <= ops.seconds,
            )

    def show_long_output(self, what: str, view: str, path: Path, output: Path) -> None:
        """Writing is taken to cost what dd needs to copy the output."""
        copy = output.with_suffix(".copy")
        ops, whole, writing = self.best(
            self.command("ops", path),
            self.command(f"{view} -o", output, path),
            shlex.join(["dd", "bs=256k", "status=none", f"if={output}", f"of={copy}"]),
            fresh=(output, copy),
        )
        copy.unlink()
        share = (whole.seconds - writing.seconds) / ops.seconds
        size = output.stat().st_size // MB
        verdict = f"{whole.seconds / ops.seconds:.2f}x ops, or {share:.2f}x without writing {size} MB"
        show(what, whole, verdict, share <= 2)

    def logs(self) -> None:
        """A memory log against one bare libcsv pass: no slower."""
        path = self.inputs.log(self.size)
        bare, *costs = self.best(
            f"{shlex.quote(str(self.libcsv))} <{shlex.quote(str(path))}",
            *(self.command(view, path) for view in LOG_VIEWS),
        )
        for view, cost in zip(LOG_VIEWS, costs, strict=True):
            show(
                view,
                cost,
                f"baseline {bare}  {bare.seconds / cost.seconds:.2f}x as fast, {self.bytes_each(cost, path):.0f} B",
                cost.seconds <= bare.seconds,
            )

    def small(self) -> None:
        """A file under 1 MB, whole process: 15 ms."""
        cnn = [SAMPLES / f"cnn-{run}.pt.trace.json.gz" for run in ("before", "after")]
        views = [
            "ops",
            "calls",
            "hist",
            "timeline",
            "info",
            "report",
            "convert --format json",
            "convert --format arrow",
        ]
        jobs: list[tuple[list[Path], list[str]]] = [
            ([DATA / "dl4j/samediff/baseline.json"], views),
            ([DATA / "tensorflow/cnn-timeline"], [*views, "steps", "memory"]),
            ([DATA / "dl4j/tf-gpu-subops"], ["ops", "devices"]),
            (cnn[:1], [*views, "tree", "steps"]),
            (cnn, ["compare"]),
            ([SAMPLES / "ddp-gloo"], ["ranks"]),
            ([SAMPLES / "spark-stats"], views),
            ([DATA / "dl4j/memory/event-log.csv"], LOG_VIEWS),
            ([], ["rules"]),
        ]
        for paths, commands in jobs:
            for view in commands:
                show_small(f"{paths[0].name[:12]}: {view}" if paths else view, self.command(view, *paths))
        for name in sorted(SHAPES.keys() - {"large-args"}):
            path = self.inputs.shape(name, 1)
            for view in ("ops -n 50", *SHAPE_VIEWS, "timeline -n 50", "hist -n 50", "convert --format arrow"):
                show_small(f"1 MB of {name}: {view.split()[0]}", self.command(view, path))

    def shapes(self) -> None:
        """Odd shapes, by the same targets. Like the baseline, they print only their first rows."""
        paths = {name: self.inputs.shape(name, self.size) for name in SHAPES}
        paths |= {"ten-million": self.inputs.ten_million_spans(), "unique-names": self.inputs.unique_names()}
        for name, path in paths.items():
            views = ["memory", "report"] if name == "counters" else [*SHAPE_VIEWS, "timeline"]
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

    @contextmanager
    def exploring(self, what: str, *paths: Path, options: str = "") -> Iterator[Explorer]:
        """A second path is the baseline."""
        baseline = [f"--baseline={path}" for path in paths[1:]]
        with closing(Explorer([self.proftop, str(paths[0]), *baseline, *options.split()])) as explorer:
            print(f" {what}: the first full screen takes {explorer.opened_in * 1000:.0f} ms")
            yield explorer
            peak = Cost(0, explorer.peak_bytes())
            each = self.bytes_each(peak, *paths, allowance=64 * MB, options=options)
            show("peak memory", f"{peak.peak / MB:.0f} MB, {each:.0f} B for each event", "target 64", each <= 64)
            show("read the input again", f"{explorer.press('R').seconds * 1000:.0f} ms")

    def explorer(self) -> None:
        """The op table and the timeline, from a key to its finished frame, at 160x45."""
        for what, path, word in (
            ("a sample", CPU, "addm"),
            ("the usual size", self.inputs.trace("gpu", self.size), "addm"),
            ("ten times that", self.inputs.trace("gpu", self.size * 10), "addm"),
            ("10 million spans", self.inputs.ten_million_spans(), "op12"),
        ):
            with self.exploring(what, path) as explorer:
                actions.time_overview_and_timeline(explorer, word, self.inputs.folder)
        for shape in ("many-lanes", "deep", "reversed", "begin-end"):
            with self.exploring(shape, self.inputs.shape(shape, self.size)) as explorer:
                actions.time_overview_and_timeline(explorer, "op12", self.inputs.folder)
                actions.time_keys(explorer, "scroll lanes, and zoom", "jjjGwwssg" * 12, actions.AT_ONCE, before="2")
        for path, word in (self.inputs.trace("gpu", self.size * 10), "addm"), (self.inputs.ten_million_spans(), "op12"):
            with self.exploring(f"{path.stem}, by lane", path, options="--by lane --side host") as explorer:
                actions.time_splitting_filter(explorer, word)
        with self.exploring("a million names", self.inputs.unique_names()) as explorer:
            actions.time_long_table(explorer, "block_12")
        with self.exploring("the same, six calls each", self.inputs.shape("million-names", self.size)) as explorer:
            actions.time_long_table(explorer, "block_12")
        with closing(Explorer([self.proftop, str(self.inputs.unique_names())])) as explorer:
            answers = actions.press_all(explorer, actions.RULE_SETS, before="r")
            show("each rule set on a million names", [round(answer.table_seconds * 1000) for answer in answers], "ms")

    def views(self) -> None:
        """The explorer's other views, in the same way."""
        usual, half, large = (self.inputs.trace("gpu", self.size * times) for times in (1, 5, 10))
        ranks = self.inputs.ranks(256, self.size // 10, straggler=171)
        for what, paths, options, views, word in (
            ("a sample", [CPU, CPU], "", "34579L", "addm"),
            ("the usual size", [usual, usual], "", "34579DL", "addm"),
            ("ten times that", [large], "", "3459DL", "addm"),
            ("the same, on the host", [large], "--side host", "L", "addm"),
            ("two of half that", [half, half], "", "7", "addm"),
            ("the same, on the host", [half, half], "--side host", "7", "addm"),
            ("100 ranks", [ranks], "--rank 0-99", "56D", "addm"),
            ("10 million spans", [self.inputs.ten_million_spans()], "", "4L", "op12"),
            ("deep", [self.inputs.shape("deep", self.size)], "", "4L", "op12"),
            ("many-lanes", [self.inputs.shape("many-lanes", self.size)], "", "L", "op12"),
            ("only counters", [self.inputs.shape("counters", self.size)], "", "3", "heap"),
            ("a log", [self.inputs.log(self.size)], "", "389", "java"),
        ):
            with self.exploring(what, *paths, options=options) as explorer:
                actions.time_other_views(explorer, views, word)
        with self.exploring("a tree with each step apart", large, options="--rules none") as explorer:
            actions.time_long_tree(explorer, "addm")

    def show_growth(self, what: str, view: str, usual: list[Path], large: list[Path]) -> None:
        one, ten = self.best(self.command(view, *usual), self.command(view, *large))
        times = ten.seconds / one.seconds, ten.peak / one.peak
        own = f"{ten.user_seconds / max(one.user_seconds, 0.01):.1f}x outside the kernel"
        show(what, ten, f"{times[0]:.1f}x the time ({own}), {times[1]:.1f}x the memory", max(times) <= 11)

    def tenfold(self) -> None:
        """Ten times the input: at most 11x the time and memory."""
        usual, large = (self.inputs.trace("gpu", size) for size in (self.size, self.size * 10))
        for view in ["ops", *GPU_VIEWS, *(f"{view} --format {ending}" for view, ending in LONG_OUTPUTS), "compare"]:
            copies = 2 if view == "compare" else 1
            self.show_growth(view, view, [usual] * copies, [large] * copies)
        usual, large = (self.inputs.log(size) for size in (self.size, self.size * 10))
        for view in LOG_VIEWS:
            self.show_growth(f"a log: {view}", view, [usual], [large])
        large.unlink()
        for name in SHAPES:
            usual, large = (self.inputs.shape(name, size) for size in (self.size, self.size * 10))
            for view in ("ops -n 50", "report"):  # a report asks nearly every other question
                self.show_growth(f"{name}: {view}", view, [usual], [large])
            large.unlink()  # or the inputs would take 60 GB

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
        Bench.views,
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
