"""Our figures against each framework's own."""

import re
from collections import Counter, defaultdict

from harness import DATA, SAMPLES, TRANSFORMER, Case, by_name, events_of, nanoseconds, pick, read_csv


class Frameworks(Case):
    def test_pytorch_key_averages(self):
        tables = list((DATA / "pytorch").glob("*.key_averages.csv"))
        self.assertEqual(len(tables), 6)
        for table in tables:
            name = table.name.replace("key_averages.csv", "pt.trace.json.gz")
            (trace,) = [*SAMPLES.rglob(name), *DATA.rglob(name)]
            ours = by_name(self.rows("ops", trace))
            for row in read_csv(table):
                if row["name"].startswith(("aten::", "autograd::")):
                    with self.subTest(trace=name, op=row["name"]):
                        self.assertEqual(ours[row["name"]]["count"], int(row["count"]))
                        self.assertEqual(ours[row["name"]]["self_ns"], nanoseconds(row["self_cpu_time_total_us"]))

    def test_pytorch_shapes(self):
        calls = [event for event in events_of(TRANSFORMER) if event.get("name") == "aten::mm"]
        expected = Counter(repr(re.findall(r"\d+", str(event["args"]["Input Dims"]))) for event in calls)
        rows = self.rows("ops", TRANSFORMER, "-e", "^aten::mm$", "--by", "shape")
        self.assertEqual({repr(re.findall(r"\d+", row["name"])): row["count"] for row in rows}, expected)

    def test_samediff_summaries(self):
        for run in ("baseline", "tuned"):
            ours = by_name(self.rows("ops", DATA / f"dl4j/samediff/{run}.json"))
            lines = (DATA / f"dl4j/expected/summary-{run}.txt").read_text().strip().splitlines()[1:]
            self.assertEqual(len(ours), len(lines))
            for name, op, *figures in map(str.split, lines):
                row = ours[name]
                self.assertEqual(row["op"], op)
                scales = {"count": 1, "total_ns": 1000, "pct": 1, "min_ns": 1000, "max_ns": 1000, "std_ns": 1000}
                for (key, scale), figure in zip(scales.items(), figures, strict=True):
                    self.assertAlmostEqual(row[key] / scale, float(figure), delta=0.0101, msg=f"{name} {key}")

    def test_tensorflow_step_stats(self):
        expected = defaultdict(list)
        for row in read_csv(DATA / "tensorflow/cnn-timeline.step_stats.csv"):
            expected[row["node_name"], row["op"]].append(int(row["all_end_rel_micros"]) * 1000)
        rows = self.rows("ops", DATA / "tensorflow/cnn-timeline", "--rules", "none")
        ours = {(row["name"], row["op"]): (row["count"], row["total_ns"]) for row in rows}
        self.assertEqual(ours, {key: (len(times), sum(times)) for key, times in expected.items()})
        self.assertEqual(len(self.rows("steps", DATA / "tensorflow/cnn-timeline")), 3)

    def test_tensorflow_kernels_count_once(self):
        path = DATA / "dl4j/tf-gpu-subops/step_0.json"
        events = events_of(path)
        (joined,) = [e["pid"] for e in events if e["ph"] == "M" and "stream:all Compute" in e["args"]["name"]]
        expected = sum(event["dur"] for event in events if event["ph"] == "X" and event["pid"] == joined)
        rows = self.rows("ops", path)
        self.assertEqual(sum(row["total_ns"] for row in rows), expected * 1000)
        self.assertEqual(pick([by_name(rows)["conv1/Conv2D"]], "count", "total_ns"), [(1, 5453000)])

    def test_onnx_runtime_ops(self):
        path = DATA / "onnxruntime/resnet-profile.json"
        expected = Counter()
        for event in events_of(path):
            if event["name"].endswith("_kernel_time"):
                expected[event["args"]["op_name"]] += event["dur"] * 1000
        self.assertEqual(dict(pick(self.rows("ops", path, "--by", "op", "--kind", "op"), "name", "total_ns")), expected)
        self.assertEqual(len(self.rows("steps", path)), 10)

    def test_jax_ops_and_steps(self):
        path = DATA / "jax/mlp.trace.json.gz"
        expected = Counter(
            e["args"]["hlo_op"] for e in events_of(path) if e.get("ph") == "X" and "hlo_op" in e.get("args", {})
        )
        ours = dict(pick(self.rows("ops", path, "--rules", "none"), "name", "count"))
        self.assertTrue(expected)
        self.assertEqual({name: ours[name] for name in expected}, expected)
        self.assertEqual(len(self.rows("steps", path)), 5)
