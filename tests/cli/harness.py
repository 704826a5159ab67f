"""What the command-line tests share: where things are, how to run proftop, and how to make a trace."""

import csv
import gzip
import importlib.util
import io
import json
import os
import subprocess
import tempfile
import unittest
from decimal import Decimal
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PROFTOP_BUILD", ROOT))
PROFTOP = str(BUILD / "proftop")
DATA = ROOT / "tests/data"
CASES = DATA / "cases"
SAMPLES = ROOT / "contrib/samples"
TRANSFORMER = SAMPLES / "transformer-shapes-memory.pt.trace.json.gz"
BEFORE = SAMPLES / "cnn-before.pt.trace.json.gz"
AFTER = SAMPLES / "cnn-after.pt.trace.json.gz"
SPARK = SAMPLES / "spark-stats"
AGGREGATE_LOG = SAMPLES / "aggregate-log.csv"
EVENT_LOG = DATA / "dl4j/memory/event-log.csv"
# Other people's traces are not part of the project. Their tests skip unless this folder is there.
PUBLIC = Path(os.environ.get("PROFTOP_PUBLIC_TRACES", ROOT.parent / "shared/corpus/public"))
ENVIRONMENT = {key: value for key, value in os.environ.items() if key not in ("NO_COLOR", "TMUX")} | {
    "LC_ALL": "C.UTF-8"
}
SANITIZED = b"san_" in Path(PROFTOP).read_bytes()

needs_public = unittest.skipUnless(PUBLIC.is_dir(), "no public traces")
needs_plain_build = unittest.skipIf(SANITIZED, "a sanitizer needs memory and threads of its own")


def needs_module(name):
    return unittest.skipUnless(importlib.util.find_spec(name), f"no {name}")


def read_bytes(path):
    data = Path(path).read_bytes()
    return gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data


def events_of(path):
    document = json.loads(read_bytes(path), parse_float=Decimal)
    return document["traceEvents"] if isinstance(document, dict) else document


def read_csv(path, **options):
    return list(csv.DictReader(io.StringIO(Path(path).read_text(encoding="utf-8")), **options))


def nanoseconds(microseconds):
    return round(Decimal(microseconds) * 1000)


def span(name, ts, dur, **more):
    return {"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": ts, "dur": dur} | more


def by_name(rows, key="name"):
    return {row[key]: row for row in rows}


def pick(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


def gpu_job(rank=0, steps=4, slow=0):
    """A PyTorch trace. Each step launches a matrix product, and then a collective that all ranks leave at once."""
    events = []
    for step in range(steps):
        start = 1_000_000 + step * 1000
        events.append(span(f"ProfilerStep#{step}", start, 1000, cat="user_annotation"))
        work = [
            ("aten::mm", "gemm", 100, 300 + slow),
            ("record_param_comms", "ncclKernel_AllReduce", 400 + slow, 500 - slow),
        ]
        for number, (op, kernel, at, dur) in enumerate(work):
            link = {"correlation": step * 2 + number + 1}
            events += [
                span(op, start + 10 + number * 40, 30, cat="cpu_op", args={"Input Dims": [[8, 16]]}),
                span("cudaLaunchKernel", start + 20 + number * 40, 5, cat="cuda_runtime", args=link),
                span(kernel, start + at, dur, cat="kernel", pid=0, tid=7, args=link | {"device": 0, "stream": 7}),
            ]
    return {"schemaVersion": 1, "distributedInfo": {"rank": rank}, "traceEvents": events}


class Case(unittest.TestCase):
    maxDiff = 2000

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="proftop-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def proftop(self, *arguments, status=0, **options):
        options = {"env": ENVIRONMENT, "cwd": self.folder, "timeout": 120} | options
        done = subprocess.run([PROFTOP, *map(str, arguments)], capture_output=True, check=False, **options)
        if status is not None:
            self.assertEqual(done.returncode, status, done.stderr)
        return done

    def text(self, *arguments, **options):
        return self.proftop(*arguments, **options).stdout.decode()

    def rows(self, *arguments, **options):
        return json.loads(self.text(*arguments, "--format", "json", **options))

    def notices(self, *arguments):
        return self.proftop("ops", *arguments).stderr.decode()

    def refuses(self, status, words, *arguments, **options):
        """One line that names the cause, and no output."""
        done = self.proftop(*arguments, status=status, **options)
        self.assertRegex(done.stderr.decode(), words)
        self.assertEqual((done.stdout, done.stderr.count(b"\n")), (b"", 1), done.stderr)

    def screen(self, size, keys, *arguments):
        command = [BUILD / "tests/unit/screen", size, keys, *arguments]
        return subprocess.run(
            command, capture_output=True, env=ENVIRONMENT, check=True, cwd=self.folder
        ).stdout.decode()
