"""Exports, reports and charts."""

import csv
import gzip
import html
import io
import json
import os
import resource
import shutil
import signal
import subprocess
import time
import unittest
from xml.etree import ElementTree

from harness import (
    AFTER,
    AGGREGATE_LOG,
    BEFORE,
    CASES,
    DATA,
    EVENT_LOG,
    PROFTOP,
    SAMPLES,
    SPARK,
    TRANSFORMER,
    Case,
    events_of,
    gpu_job,
    needs_module,
    pick,
    span,
)

HOSTILE = ["</script><img src=x onerror=alert(1)>", "say \"hi\", 'you'", "=1+1", "bell\x07\x1b[31m", "@cmd"]


class Exports(Case):
    def test_an_export_gives_the_same_tables(self):
        inputs = [
            TRANSFORMER,
            SAMPLES / "ddp-gloo",
            SPARK,
            DATA / "tensorflow/cnn-timeline",
            DATA / "dl4j/tf-gpu-subops",
            DATA / "jax",
            DATA / "onnxruntime",
        ]
        inputs += [
            path for path in CASES.iterdir() if path.name not in ("expected.tsv", "empty-file.json", "README.md")
        ]
        commands = (
            ["ops", "--side", "host"],
            ["ops", "--side", "device", "--by", "op"],
            ["steps"],
            ["memory"],
            ["tree"],
        )
        for path in inputs:
            expected = [self.text(*command, path, "--format", "csv", status=None) for command in commands]
            for copy in ("copy.arrow", "copy.json.gz"):
                with self.subTest(path.name, copy=copy):
                    self.proftop("convert", path, "-o", copy)
                    self.assertEqual(
                        [self.text(*command, copy, "--format", "csv", status=None) for command in commands], expected
                    )

    def test_an_export_beside_its_originals_does_not_count_twice(self):
        for rank in range(2):
            self.write(f"job/rank{rank}.json", gpu_job(rank))
        self.write("log/log.csv", EVENT_LOG.read_bytes())
        shutil.copytree(SPARK, self.folder / "spark")
        for folder, name, view, *scope in (
            ("job", "all.arrow", "ops"),
            ("job", "slice.json", "steps", "--step", "2"),
            ("log", "log.arrow", "columns"),
            ("spark", "saved.arrow", "ops"),
        ):
            with self.subTest(name):
                before = self.rows(view, folder)
                self.proftop("convert", folder, *scope, "-o", f"{folder}/{name}")
                self.assertEqual(self.rows(view, folder), before)
                self.assertIn(f"{name}: it is an export".encode(), self.proftop(view, folder).stderr)
        self.assertIn(b"count twice", self.proftop("convert", "log", "-o", "again.arrow", status=2).stderr)
        (self.folder / "job/rank1.json").unlink()
        self.assertIn(b"count twice", self.proftop("ops", "job", status=2).stderr)

    def test_a_kernel_with_no_launch_does_not_make_steps_overlap(self):
        names = {1: "/job:localhost/replica:0/task:0/device:GPU:0 Compute", 2: "/device:GPU:0/stream:7 Compute"}
        events = [
            {"ph": "M", "name": "process_name", "pid": pid, "args": {"name": name}} for pid, name in names.items()
        ]
        events += [span("MatMul", ts, 50, cat="Op", args={"name": "dense"}) for ts in (100, 200)]
        events.append(span("Relu", 180, 40, cat="Op", pid=2, args={"name": "stray"}))
        steps = self.rows("steps", self.write("a.json", events))
        self.assertEqual(pick(steps, "start_ns", "wall_ns"), [(0, 120_000), (120_000, 30_000)])
        saved = json.loads(self.text("convert", "a.json", "--format", "json"))
        self.assertEqual(self.rows("steps", self.write("saved.json", saved)), steps)
        saved["proftop"]["steps"][1]["start_ns"] = "100000"
        self.assertEqual(self.rows("steps", self.write("saved.json", saved)), steps)

    def test_an_export_of_another_run_is_pooled(self):
        self.proftop("convert", self.write("run/a.json", [span("op", 1, 5)]), "-o", "run/saved.arrow")
        self.write("run/a.json", [span("op", 100, 7)])
        self.assertEqual(pick(self.rows("ops", "run"), "count", "self_ns"), [(2, 12000)])

    def test_args_are_passed_on_only_if_they_are_json(self):
        sound = ["{}", '{"a": [ ], "b": [1, {"c": null}, -2.5e+3], "é": "\\u00e9"}', '{"a": "%s"}' % ("x" * 2_000_000)]
        unsound = ['{"a": [1,]}', '{"a": [1 2]}', '{"a": {"b"}}', '{"a": 01}', '{"a": NaN}', '{"a": {1: 2}}']
        events = [
            f'{{"ph":"X","name":"op","ts":{n + 1},"dur":1,"args":{args}}}' for n, args in enumerate(sound + unsound)
        ]
        saved = json.loads(self.text("convert", self.write("a.json", f"[{','.join(events)}]"), "--format", "json"))
        self.assertEqual(
            [event["args"] for event in saved["traceEvents"] if event["ph"] == "X"],
            [json.loads(args) for args in sound] + [{"as written": args} for args in unsound],
        )

    def test_args_of_any_length_and_place_stay_with_their_spans(self):
        events = []
        for length in range(4000, 4150):
            events.append(span("long args", 9000 - len(events), 1, args={"a": "x" * length}))
            events.append(span("n" * length, 9000 - len(events), 1, args={"a": length}))
            events.append(span("no args", 9000 - len(events), 1, tid=length % 2))
        lines = "\n".join(map(json.dumps, events)).encode()
        for data in (lines, gzip.compress(lines)):
            self.proftop("convert", self.write("in.json", data), "-o", "once.json")
            self.proftop("convert", "once.json", "-o", "twice.json")
            saved = sorted((e for e in events_of(self.folder / "twice.json") if e["ph"] == "X"), key=lambda e: -e["ts"])
            self.assertEqual([e.get("args") for e in saved], [e.get("args") for e in events])

    def test_a_slice_is_a_trace_with_args(self):
        self.proftop("convert", TRANSFORMER, "-e", "^aten::mm$", "-o", "slice.json")
        ours, theirs = (
            [e["args"]["Input Dims"] for e in events_of(p) if e.get("name") == "aten::mm"]
            for p in (self.folder / "slice.json", TRANSFORMER)
        )
        self.assertCountEqual(ours, theirs)

    def test_stored_files_of_version_1_open(self):
        for name in ("profile-v1.arrow", "profile-v1.json"):
            path = DATA / "saved" / name
            self.assertEqual(pick(self.rows("ops", path, "-e", "aten::bmm", "--by", "op"), "total_ns"), [(300000,)])
            self.assertEqual(self.rows("memory", path, "-e", "allocated")[0]["max"], 3 << 30)
        head = "".join(EVENT_LOG.read_text().splitlines(keepends=True)[:8])
        self.assertEqual(
            self.rows("columns", DATA / "saved/log-v1.arrow"), self.rows("columns", self.write("head.csv", head))
        )

    @needs_module("pyarrow")
    def test_pyarrow_reads_spans(self):
        import pyarrow.ipc

        self.proftop("convert", BEFORE, "-o", "spans.arrow")
        table = pyarrow.ipc.open_file(self.folder / "spans.arrow").read_all()
        table.validate(full=True)
        self.assertEqual(table.schema.metadata[b"proftop.format"], b"1")
        spans = [row for row in table.to_pylist() if row["kind"] in ("op", "scope")]
        self.assertCountEqual(
            pick(spans, "name", "dur_ns", "self_ns"), pick(self.rows("calls", BEFORE), "name", "dur_ns", "self_ns")
        )


class Writing(Case):
    def test_an_input_is_never_overwritten(self):
        path = self.write("t.json", [span("a", 1, 1)])
        before = path.read_bytes()
        os.link(path, self.folder / "link.json")
        for name in ("t.json", "link.json"):
            self.assertNotEqual(self.proftop("convert", path, "-o", name, status=None).returncode, 0)
        self.assertEqual(path.read_bytes(), before)

    def test_a_failed_write_leaves_the_earlier_file(self):
        earlier = self.write("out.csv", "earlier")
        self.refuses(
            3,
            "out.csv",
            "calls",
            BEFORE,
            "-o",
            earlier,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        )
        self.assertEqual((earlier.read_text(), os.listdir(self.folder)), ("earlier", ["out.csv"]))

    def test_an_interrupted_write_leaves_the_earlier_file(self):
        earlier = self.write("out.arrow", "earlier")
        with subprocess.Popen(
            [PROFTOP, "convert", "-", "-o", earlier],
            stdin=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as child:
            child.stdin.write(EVENT_LOG.read_bytes() * 100)
            child.stdin.flush()
            time.sleep(0.2)
            child.send_signal(signal.SIGINT)
            child.wait(20)
        self.assertEqual((earlier.read_text(), os.listdir(self.folder)), ("earlier", ["out.arrow"]))

    def test_a_closed_pipe_ends_quietly(self):
        done = subprocess.run(
            ["sh", "-c", '"$0" calls "$1" | head -n 1', PROFTOP, TRANSFORMER], capture_output=True, check=True
        )
        self.assertEqual(done.stderr, b"")


class Pages(Case):
    def hostile(self):
        text = json.dumps([span(name, n * 10, 9) for n, name in enumerate([*HOSTILE, "BAD"])])
        return self.write("hostile.json", text.encode().replace(b"BAD", b"\xff\xfe"))

    def test_names_stay_text(self):
        path = self.hostile()
        self.assertLess(set(HOSTILE), {row["name"] for row in self.rows("ops", path)})
        for command in ("ops", "convert"):
            names = {row["name"] for row in csv.DictReader(io.StringIO(self.text(command, path, "--format", "csv")))}
            self.assertLess({"'=1+1", "'@cmd", HOSTILE[1]}, names)
        for command in ("timeline", "hist"):
            chart = ElementTree.fromstring(self.text(command, path, "--format", "svg"))
            self.assertIn(HOSTILE[0], "".join(chart.itertext()))
        page = self.text("report", path)
        self.assertNotIn("<img", page)
        self.assertIn(HOSTILE[0], html.unescape(page))

    def test_a_legend_tells_long_names_apart(self):
        names = [f"autograd::engine::evaluate_function: {op}Backward0" for op in ("Mm", "Relu")]
        path = self.write("a.json", [span(name, 1 + 10 * n, 5) for n, name in enumerate(names)])
        self.assertRegex(self.text("timeline", path, "--format", "svg"), r">autograd::en…[^<]*ReluBackward0</text>")

    def test_charts_are_svg(self):
        for command, path, label in (
            ("memory", TRANSFORMER, "cpu/allocated"),
            ("steps", BEFORE, "ms"),
            ("columns", EVENT_LOG, "memInBytes"),
        ):
            self.assertIn(
                label, "".join(ElementTree.fromstring(self.text(command, path, "--format", "svg")).itertext())
            )

    @unittest.skipUnless(shutil.which("chromium"), "no chromium")
    def test_reports_in_a_browser(self):
        flags = [
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--enable-logging=stderr",
            "--dump-dom",
        ]
        flags += [f"--user-data-dir={self.folder}/browser", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        for inputs in (
            [SPARK],
            [AGGREGATE_LOG],
            [self.write("gpu.json", gpu_job())],
            [AFTER, "--baseline", BEFORE],
            [self.hostile()],
        ):
            page = self.text("report", *inputs)
            self.assertNotRegex(page, r"""(src|href)=["'](?!#|data:)|url\((?!#)|@import""")
            plain = subprocess.run(
                ["chromium", *flags, self.write("plain.html", page).as_uri()],
                capture_output=True,
                text=True,
                check=True,
                timeout=100,
            )
            self.assertNotIn("CONSOLE", plain.stderr)
            self.assertIn("<svg", plain.stdout)
