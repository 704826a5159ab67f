"""Comparisons and their verdicts."""

import json

from harness import AFTER, BEFORE, DATA, Case, by_name, events_of, gpu_job, pick

BASELINE, TUNED = DATA / "dl4j/samediff/baseline.json", DATA / "dl4j/samediff/tuned.json"


class Compare(Case):
    def test_a_real_regression(self):
        rows = self.rows("compare", BEFORE, AFTER)
        self.assertEqual(rows[0]["name"], "aten::max_pool2d_with_indices")
        self.assertEqual([row["name"] for row in rows if row["verdict"] == "slower"], [rows[0]["name"]])
        self.proftop("compare", BEFORE, AFTER, "--fail-over", "5%", status=1)
        self.proftop("compare", AFTER, BEFORE, "--fail-over", "5%", status=0)
        self.proftop("compare", BEFORE, AFTER, "--fail-over", "5%", "-e", "relu", status=0)

    def test_a_longer_recording_is_no_regression(self):
        events, longer = json.loads(json.dumps(events_of(BEFORE), default=float)), []
        for copy in range(3):
            for event in events:
                name = event.get("name", "").replace("ProfilerStep#", f"ProfilerStep#{copy + 1}00")
                longer.append(event | {"name": name, "ts": event.get("ts", 0) + copy * 10_000_000})
        rows = self.rows("compare", BEFORE, self.write("longer.json", {"traceEvents": longer}), "--fail-over", "1%")
        self.assertEqual({row["verdict"] for row in rows}, {"same"})

    def test_figures(self):
        rows = by_name(
            self.rows("compare", self.write("a.json", gpu_job()), self.write("b.json", gpu_job(steps=8, slow=150)))
        )
        keys = ("verdict", "delta_ns", "delta_pct", "ratio", "a_count", "b_count")
        self.assertEqual(pick([rows["gemm"]], *keys), [("slower", 150000, 50, 1.5, 4, 8)])
        self.assertEqual(rows["ncclKernel_AllReduce"]["verdict"], "faster")

    def test_added_and_removed(self):
        a, b = ({row["name"] for row in self.rows("ops", path)} for path in (BASELINE, TUNED))
        rows = self.rows("compare", BASELINE, TUNED)
        for verdict, names in (("removed", a - b), ("added", b - a)):
            self.assertEqual({row["name"] for row in rows if row["verdict"] == verdict}, names)

    def test_dl4j_layout(self):
        def on_both_sides(text):
            rows = [line.split() for line in text.splitlines()]
            return [row for row in rows if len(row) == 17 and row[2].isdigit() and "0" not in row[2:4]]

        for order, theirs in (("a_pct", "PROFILE1_PC"), ("b_pct", "PROFILE2_PC"), ("ratio", "RATIO")):
            expected = on_both_sides((DATA / f"dl4j/expected/compare-baseline-tuned-{theirs}.txt").read_text())
            ours = on_both_sides(self.text("compare", BASELINE, TUNED, "--layout", "dl4j", "--sort", order))
            self.assertGreater(len(expected), 20)
            self.assertEqual([row[:4] for row in ours], [row[:4] for row in expected])
            for our_row, row in zip(ours, expected, strict=True):
                for our_cell, cell in zip(our_row[4:], row[4:], strict=True):
                    self.assertAlmostEqual(float(our_cell), float(cell), delta=0.0101)

    def test_samediff_joins_tensorflow_on_node_names(self):
        tensorflow = DATA / "dl4j/tf-gpu-subops"
        row = by_name(self.rows("compare", BASELINE, tensorflow))["conv1/Conv2D"]
        alone = by_name(self.rows("ops", tensorflow))["conv1/Conv2D"]
        self.assertEqual(pick([row], "op", "a_count", "b_count", "b_total_ns"), [("conv2d", 10, 3, alone["total_ns"])])
