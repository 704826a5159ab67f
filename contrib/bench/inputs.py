"""The benchmark's inputs. Each is made once, and kept."""

import gzip
import itertools
import json
import math
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from grow import grow, split_events

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "contrib/samples"
CPU = SAMPLES / "transformer-shapes-memory.pt.trace.json.gz"
DATA = ROOT / "tests/data"

LAUNCH = """,
  {
    "ph": "X", "cat": "cuda_runtime", "name": "cudaLaunchKernel", "pid": %(pid)d, "tid": %(tid)d,
    "ts": %(ts).3f, "dur": 0.100,
    "args": {
      "External id": %(id)d, "cbid": 211, "correlation": %(id)d
    }
  },
  {
    "ph": "s", "id": %(id)d, "pid": %(pid)d, "tid": %(tid)d, "ts": %(ts).3f,
    "cat": "ac2g", "name": "ac2g"
  },
  {
    "ph": "X", "cat": "kernel", "name": "%(kernel)s", "pid": 0, "tid": 7,
    "ts": %(start).3f, "dur": %(dur).3f,
    "args": {
      "External id": %(id)d, "queued": 0, "device": 0, "context": 1, "stream": 7, "correlation": %(id)d,
      "registers per thread": 32, "shared memory": 0, "blocks per SM": 2.909091, "warps per SM": 11.636364,
      "grid": [384, 1, 1], "block": [128, 1, 1], "est. achieved occupancy %%": 18
    }
  },
  {
    "ph": "f", "id": %(id)d, "pid": 0, "tid": 7, "ts": %(start).3f,
    "cat": "ac2g", "name": "ac2g", "bp": "e"
  }"""


def read(path: Path) -> bytes:
    data = path.read_bytes()
    return gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data


def gpu_seed(is_straggler: bool = False) -> bytes:
    """The CPU sample with a launch and a kernel, as PyTorch writes them, inside each op of over 2 us."""
    text = read(CPU)
    ops = sorted(
        (e for e in json.loads(text)["traceEvents"] if e.get("cat") == "cpu_op" and e["dur"] > 2), key=lambda e: e["ts"]
    )
    added, free_at = [], 0.0
    for number, op in enumerate(ops, 1):
        start, dur = max(free_at, op["ts"] + 5), 2.0 + number % 17
        kernel = f"void at::native::vectorized_elementwise_kernel<4, {op['name']}<float>, std::array<char*, 3ul> >(int)"
        if number % 500 == 0:
            kernel, start, dur = (
                "ncclDevKernel_AllReduce_Sum_f32_RING_LL",
                start + 30 * is_straggler,
                50 - 30 * is_straggler,
            )
        added.append(LAUNCH % (op | {"id": number, "kernel": kernel, "start": start, "dur": dur}))
        free_at = start + dur + 1
    head, events, tail = split_events(text)
    return head + events + "".join(added).encode() + tail


def reformatted(indent: int | None) -> bytes:
    return json.dumps(json.loads(read(CPU)), indent=indent, separators=(",", ": " if indent else ":")).encode()


def damaged() -> bytes:
    parts = read(CPU).split(b'"args": {')
    return (
        b"".join(
            p + (b'"args": {' if n % 100 else b'"args": {"a": nan,, "b": "x"y",') for n, p in enumerate(parts[:-1])
        )
        + parts[-1]
    )


SEEDS: dict[str, Callable[[], bytes]] = {
    "cpu": lambda: read(CPU),
    "gpu": gpu_seed,
    "samediff": lambda: read(DATA / "dl4j/samediff/baseline.json").rstrip(b",]\n") + b"]",
    "tensorflow": lambda: read(DATA / "dl4j/tf-gpu-subops/step_0.json"),
    "onnxruntime": lambda: read(DATA / "onnxruntime/resnet-profile.json"),
    "jax": lambda: read(DATA / "jax/mlp.trace.json.gz"),
    "minified": lambda: reformatted(None),
    "pretty": lambda: reformatted(4),
    "damaged": damaged,
}


def span(name: str, ts: int, dur: int, tid: int = 1, more: str = "") -> str:
    return f'{{"ph":"X","name":"{name}","pid":1,"tid":{tid},"ts":{ts + 1},"dur":{dur}{more}}}'


def nested_spans(count: int) -> Iterator[str]:
    for n in range(count // 4):
        at, tid = n // 8 * 100, n % 8
        yield span(f"layer{n % 97}", at, 90, tid)
        for child in range(3):
            yield span(f"op{(n * 7 + child) % 1009}", at + child * 30, 1 + (n * 31 + child) % 29, tid)


def graph_node(n: int) -> str:
    return span(f"model/block_{n % 1_000_000 * 7919 % 1_000_003}/MatMul", n * 10, 1 + n % 9)


def tower_level(n: int, levels: int = 200_000) -> str:
    return span(f"op{n % 50}", n // levels * 1_000_000 + n % levels * 2, 900_000 - n % levels * 4)


# The n-th event of each. They go on for as long as a file needs.
SHAPES: dict[str, Callable[[int], str]] = {
    "million-names": graph_node,
    "many-lanes": lambda n: span(f"op{n % 50}", n, 5, n % 10_000),
    "deep": tower_level,
    "reversed": lambda n: span(f"op{n % 50}", 10**9 - n * 10, 5),
    "begin-end": lambda n: f'{{"ph":"{"BE"[n % 2]}","name":"op{n // 2 % 50}","pid":1,"tid":1,"ts":{n + 1}}}',
    "counters": lambda n: f'{{"ph":"C","name":"heap","pid":1,"ts":{n + 1},"args":{{"used":{n * 31 % 9973}}}}}',
    "large-args": lambda n: span("op", n * 10, 5, 1, ',"args":{"a":"%s"}' % ("x" * 4_000_000)),
}


def write_events(path: Path, events: Iterable[str], most_bytes: float = math.inf) -> None:
    written = 0
    with path.open("w") as out:
        for n, event in enumerate(events):
            if written >= most_bytes and n % 2 == 0:
                break
            written += out.write(f"{',' if n else '['}\n{event}")
        out.write("]")


class Inputs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def kept(self, name: str, make: Callable[[Path], object]) -> Path:
        path, partial = self.folder / name, self.folder / f"{name}.partial"
        if not path.exists():
            make(partial)
            partial.rename(path)
            os.sync()  # or writing it out would share the cores with what is timed
        return path

    def trace(self, seed: str, megabytes: int) -> Path:
        return self.kept(f"{seed}-{megabytes}.json", lambda path: grow(SEEDS[seed](), megabytes, path))

    def gzipped(self, plain: Path) -> Path:
        return self.kept(f"{plain.name}.gz", lambda path: path.write_bytes(gzip.compress(plain.read_bytes(), 6)))

    def shape(self, name: str, megabytes: int) -> Path:
        events = map(SHAPES[name], itertools.count())
        return self.kept(f"{name}-{megabytes}.json", lambda path: write_events(path, events, megabytes * 1_000_000))

    def ten_million_spans(self) -> Path:
        return self.kept("ten-million.json", lambda path: write_events(path, nested_spans(10_000_000)))

    def unique_names(self) -> Path:
        """A million spans, and no name twice."""
        return self.kept("unique-names.json", lambda path: write_events(path, map(graph_node, range(1_000_000))))

    def log(self, megabytes: int) -> Path:
        def make(path: Path) -> None:
            text = (DATA / "dl4j/memory/event-log.csv").read_text()
            rows = [(int(line[:13]), line[13:]) for line in text.splitlines(keepends=True)]
            with path.open("w") as out:
                for copy in range(megabytes * 1_000_000 // len(text)):
                    out.write("".join(f"{time + copy * 7000}{rest}" for time, rest in rows))

        return self.kept(f"log-{megabytes}.csv", make)

    def small_files(self, count: int) -> Path:
        def make(path: Path) -> None:
            path.mkdir(exist_ok=True)
            for number in range(count):
                (path / f"step_{number}.json").write_bytes(SEEDS["tensorflow"]())

        return self.kept(f"files-{count}", make)

    def ranks(self, count: int, megabytes: int, straggler: int) -> Path:
        def make(path: Path) -> None:
            path.mkdir(exist_ok=True)
            for is_straggler in (False, True):
                grow(re.sub(rb'"distributedInfo": \{.*?\},', b"", gpu_seed(is_straggler)), megabytes, path / "plain")
                packed = gzip.compress((path / "plain").read_bytes(), 6)
                for rank in range(count):
                    if (rank == straggler) == is_straggler:
                        (path / f"rank-{rank}.json.gz").write_bytes(packed)
            (path / "plain").unlink()

        return self.kept(f"ranks-{count}", make)
