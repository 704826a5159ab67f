#!/usr/bin/env python3
"""Total the ops of many ranks on a Dask cluster, for jobs too large for one machine.

    totals.py --scheduler tcp://HOST:8786 --out FOLDER rank-*.json.gz

Each worker converts a rank's trace to Arrow in FOLDER and totals it there, so only the totals travel. The workers
need proftop, pyarrow, and the same paths. It prints name, count and self_ns, as `proftop ops --by name` has them.
"""

import argparse
import csv
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from distributed import Client, as_completed

KINDS = {"host": ["op", "runtime", "python", "scope", "wait"], "device": ["kernel", "comm", "copy"]}


def total_one(proftop: str, trace: Path, arrow: Path, side: str) -> list[tuple[str, int, int]]:
    done = subprocess.run([proftop, "convert", trace, "-o", arrow], stderr=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    table = pa.ipc.open_file(pa.memory_map(str(arrow))).read_all()
    spans = table.filter(pc.is_in(table["kind"], pa.array(KINDS[side])))
    totals = spans.group_by("name").aggregate([("is_call", "sum"), ("self_ns", "sum")])
    return [(row["name"], row["is_call_sum"], row["self_ns_sum"]) for row in totals.to_pylist()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("traces", nargs="+", type=Path)
    parser.add_argument("--scheduler", required=True, help="the address of the Dask scheduler")
    parser.add_argument("--out", required=True, type=Path, help="the folder for the Arrow files")
    parser.add_argument("--side", choices=KINDS, default="device")
    parser.add_argument("--proftop", default="proftop", help="the program, as the workers find it")
    options = parser.parse_args()

    options.out.mkdir(parents=True, exist_ok=True)
    counts: Counter[str] = Counter()
    self_ns: Counter[str] = Counter()
    with Client(options.scheduler) as client:
        tasks = []
        for number, trace in enumerate(options.traces):
            arrow = options.out.resolve() / f"{number}-{trace.name}.arrow"
            tasks.append(client.submit(total_one, options.proftop, trace.resolve(), arrow, options.side, pure=False))
        for task in as_completed(tasks):
            for name, count, time in task.result():
                counts[name] += count
                self_ns[name] += time

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["name", "count", "self_ns"])
    for name in sorted(self_ns, key=lambda name: (-self_ns[name], name)):
        shown = "'" + name if name.startswith(tuple("=+-@\t\r")) else name  # or a spreadsheet would run it
        writer.writerow([shown, counts[name], self_ns[name]])


if __name__ == "__main__":
    main()
