"""The scope and output options, and that the views of one profile agree."""

import csv
import io
import math
import statistics
from collections import Counter, defaultdict

from harness import BEFORE, TRANSFORMER, Case, by_name, events_of, gpu_job, nanoseconds, pick, span


class Views(Case):
    def test_statistics_against_a_slow_loop(self):
        times = sorted(nanoseconds(e["dur"]) for e in events_of(TRANSFORMER) if e.get("name") == "aten::mm")
        (row,) = self.rows("ops", TRANSFORMER, "-e", "^aten::mm$")
        ranks = [times[math.ceil(len(times) * share / 100) - 1] for share in (50, 95, 99)]
        self.assertEqual(
            [row[key] for key in ("min_ns", "p50_ns", "p95_ns", "p99_ns", "max_ns")], [times[0], *ranks, times[-1]]
        )
        self.assertAlmostEqual(row["mean_ns"], statistics.mean(times), delta=0.001)
        self.assertAlmostEqual(row["std_ns"], statistics.stdev(times), delta=0.001)

    def test_calls_hist_and_tree_add_up_to_ops(self):
        ops = self.rows("ops", TRANSFORMER)
        from_calls, from_tree, from_hist = Counter(), Counter(), Counter()
        for row in self.rows("calls", TRANSFORMER):
            from_calls[row["name"]] += row["self_ns"]
        for row in self.rows("tree", TRANSFORMER):
            from_tree[row["path"].rsplit(";", 1)[-1]] += row["self_ns"]
        for row in self.rows("hist", TRANSFORMER):
            from_hist[row["name"]] += row["count"]
        self_ns = dict(pick(ops, "name", "self_ns"))
        self.assertEqual(from_calls, self_ns)
        self.assertEqual(from_tree, self_ns)
        self.assertEqual(
            {r["path"]: r["total_ns"] for r in self.rows("tree", TRANSFORMER, "--invert") if r["depth"] == 0}, self_ns
        )
        self.assertEqual(from_hist, dict(pick(ops, "name", "count")))
        folded = self.text("tree", TRANSFORMER, "--format", "folded").splitlines()
        self.assertEqual(sum(int(line.rsplit(" ", 1)[1]) for line in folded), sum(self_ns.values()))

    def test_text_is_the_same_with_and_without_a_width(self):
        path = self.write(
            "t.json", [span(name, 1 + n * 9, n + 1) for n, name in enumerate(["層化", "e\u0301", "a\x1bb ", "x"])]
        )
        self.assertEqual(self.text("calls", path), self.text("calls", path, "--width", 200))

    def test_callers_count_device_time_once_under_recursion(self):
        trace = gpu_job(steps=1)
        trace["traceEvents"] += [
            span(name, 1_000_000 + n, 48 - n * 2, cat="cpu_op") for n, name in ((1, "aten::mm"), (2, "between"))
        ]
        rows = by_name(self.rows("tree", self.write("t.json", trace), "--invert"), "path")
        self.assertEqual(pick([rows["aten::mm"]], "count", "device_ns"), [(2, 300_000)])

    def test_every_grouping_has_the_same_self_time(self):
        keys = ("name", "op", "shape", "category", "lane", "step", "rank", "file")
        sums = {sum(row["self_ns"] for row in self.rows("ops", TRANSFORMER, "--by", key)) for key in keys}
        self.assertEqual(len(sums), 1)

    def test_a_range_keeps_spans_that_start_inside(self):
        expected = defaultdict(int)
        for row in self.rows("calls", BEFORE):
            if 20_000_000 <= row["start_ns"] < 90_000_000:
                expected[row["name"]] += row["self_ns"]
        self.assertEqual(
            dict(pick(self.rows("ops", BEFORE, "--from", "20ms", "--to", "0.09s"), "name", "self_ns")), expected
        )

    def test_filters(self):
        path = self.write("t.json", [span("Conv", 0, 10), span("conv2", 20, 30), span("relu", 60, 60, tid=2)])

        def names(*options):
            return [row["name"] for row in self.rows("ops", path, *options)]

        self.assertEqual(names("-e", "conv"), ["conv2", "Conv"])
        self.assertEqual(names("-e", "Conv"), ["Conv"])
        self.assertEqual(names("-e", "!conv"), ["relu"])
        self.assertEqual(names("--min-dur", "30us"), ["relu", "conv2"])
        self.assertEqual(names("--lane", "2"), ["relu"])
        self.assertEqual(names("--sort", "name", "--reverse", "-n", 1), ["relu"])
        self.assertEqual(self.rows("ops", path, "-e", "relu")[0]["pct"], 60)

    def test_steps_in_scope(self):
        path = self.write("t.json", gpu_job())
        self.assertEqual(by_name(self.rows("ops", path, "--step", "0,2-"))["gemm"]["count"], 3)
        marked = self.write("m.json", [span("tick", n * 10, 8) for n in range(3)])
        self.assertEqual(len(self.rows("steps", marked, "--step-marker", "tick")), 3)

    def test_csv_and_json_hold_the_same_table(self):
        header, *lines = csv.reader(
            io.StringIO(self.text("ops", BEFORE, "--format", "csv", "--delimiter", ";")), delimiter=";"
        )
        rows = self.rows("ops", BEFORE)
        self.assertEqual(
            ",".join(header),
            "name,op,kind,count,total_ns,self_ns,pct,mean_ns,min_ns,p50_ns,p95_ns,p99_ns,max_ns,std_ns,device_ns",
        )
        self.assertEqual(list(rows[0]), header)
        self.assertEqual(
            [(line[0], int(line[5]), line[14]) for line in lines], [(r["name"], r["self_ns"], "") for r in rows]
        )

    def test_the_heading_guards_a_first_impression(self):
        trace = gpu_job()
        self.assertRegex(self.text("ops", self.write("busy.json", trace)), r"compute \d+%.*comm \d+%.*idle \d+%")
        trace["traceEvents"].append(span("ProfilerStep#4", 1_004_000, 9000, cat="user_annotation"))
        self.assertIn("--step 0-3", self.text("ops", self.write("outlier.json", trace)))

    def test_ascii_and_width(self):
        for command in ("ops", "timeline", "hist", "tree", "steps", "memory", "info"):
            text = self.text(command, TRANSFORMER, "--ascii", "--width", 70)
            self.assertTrue(text.isascii(), command)
            self.assertLessEqual(max(map(len, text.splitlines())), 70, command)


class Rules(Case):
    def setUp(self):
        super().setUp()
        self.trace = self.write("t.json", [span(f"layers.{n}.mlp", n * 10, 5) for n in range(3)] + [span("nap", 50, 1)])

    def test_rename_and_sets(self):
        self.assertEqual(
            pick(self.rows("ops", self.trace, "--rename", r"layers\.\d\.(\w+)=>$1", "-n", 1), "name", "count"),
            [("mlp", 3)],
        )
        self.assertEqual(self.rows("ops", self.trace, "--rules", "layers")[0]["count"], 3)

    def test_a_printed_set_works_as_a_file(self):
        rules = self.write("mine.rules", self.text("rules", "layers") + "wait ^nap$\n")
        self.assertEqual(
            pick(self.rows("ops", self.trace, "--rules", rules), "count", "kind"), [(3, "op"), (1, "wait")]
        )

    def test_a_bad_rule_is_located(self):
        self.refuses(
            2, r"bad.rules:2:\d+", "ops", self.trace, "--rules", self.write("bad.rules", "# fine\nname a(b => c\n")
        )

    def test_rules_cannot_grow_a_name_without_end(self):
        self.refuses(2, "longer than the limit", "ops", self.trace, *["--rename", ".=>$0$0$0$0$0$0$0$0"] * 20)

    def test_a_runaway_pattern_is_stopped(self):
        path = self.write("a.json", [span("a" * 60 + "!", 1, 1)])
        self.refuses(2, "limit", "ops", path, "--rename", r"^(\w+\s?)*$=>x")
