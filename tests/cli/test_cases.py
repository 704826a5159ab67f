"""Small inputs with the shapes of known trouble. Times in the files are microseconds."""

from collections import defaultdict

from harness import CASES, Case, by_name, pick, read_csv

GIB = 1 << 30


class Cases(Case):
    def test_expected_rows(self):
        expected = defaultdict(list)
        for row in read_csv(CASES / "expected.tsv", delimiter="\t"):
            expected[row["input"], row["side"]].append(
                (row["name"], int(row["count"]), int(row["total_ns"]), int(row["self_ns"]))
            )
        for (name, side), rows in expected.items():
            with self.subTest(name, side=side):
                known = {row[0] for row in rows}
                ours = pick(self.rows("ops", CASES / name, "--side", side), "name", "count", "total_ns", "self_ns")
                self.assertCountEqual([(row[0] if row[0] in known else "?", *row[1:]) for row in ours], rows)

    def test_notices(self):
        for name, words in {
            "unescaped-quotes": r"byte \d+",
            "missing-key-quote": r"byte \d+",
            "truncated-mid-event": r"byte \d+",
            "zero-timestamp": "aside",
            "negative-duration": "aside",
            "inflated-duration": "copy",
            "merged-clashing-pids": "0",
            "steps-missing-gpu": "2 of 3",
        }.items():
            self.assertRegex(self.notices(CASES / f"{name}.json"), f"notice: .*{name}.json: .*{words}")
        for name in ("samediff-open-array", "jax-empty-event", "overlap-kernels", "self-time-rounding"):
            self.assertEqual(self.notices(CASES / f"{name}.json", "--strict"), "")

    def test_strict_refuses_lost_data(self):
        self.proftop("ops", CASES / "truncated-mid-event.json", "--strict", status=3)

    def test_control_bytes_never_reach_a_terminal(self):
        for command in ("ops", "calls", "tree", "timeline", "hist"):
            self.assertNotRegex(self.text(command, CASES / "control-char.json"), "[\x01\x1b]")

    def test_wide_characters_keep_columns_straight(self):
        lines = self.text("ops", CASES / "bad-utf8.json", "--columns", "name,count").splitlines()
        widths = {len(line) + line.count("层") for line in lines if line.startswith(("größe", "before"))}
        self.assertEqual(len(widths), 1)

    def test_a_counter_has_gaps_and_not_zeros(self):
        rows = self.rows("memory", CASES / "nan-counter.json", "--samples", "-e", "heap/used")
        self.assertEqual([row["value"] for row in rows], [10, 30])

    def test_stray_comma_keeps_args(self):
        path = CASES / "ort-stray-comma.json"
        self.assertEqual(
            pick(self.rows("ops", path, "--by", "op", "--kind", "op"), "name", "total_ns"),
            [("Concat", 15000), ("Relu", 5000)],
        )
        self.assertIn("op_name", self.screen("100x50", "Enter Enter", path, "-e", "Concat"))

    def test_text_pid(self):
        (lane,) = {row["lane"] for row in self.rows("calls", CASES / "bare-array-string-pid.json")}
        self.assertIn("CPU functions", lane)

    def test_empty_file(self):
        self.refuses(3, "empty-file.json.*empty", "ops", CASES / "empty-file.json")
        self.assertRegex(self.notices(CASES / "empty-file.json", CASES / "recursion-total.json"), "notice.*empty")

    def test_device_figures(self):
        self.assertEqual(
            pick(self.rows("devices", CASES / "overlap-kernels.json"), "busy_ns", "wall_ns"), [(24000, 35000)]
        )
        keys = ("wall_ns", "compute_ns", "comm_ns", "exposed_comm_ns", "idle_ns", "overlap_pct")
        self.assertEqual(
            pick(self.rows("devices", CASES / "nccl-names.json"), *keys), [(180000, 100000, 80000, 60000, 20000, 25)]
        )

    def test_unusable_times_do_not_stretch_the_profile(self):
        for name in ("zero-timestamp", "negative-duration"):
            self.assertEqual(int(by_name(self.rows("info", CASES / f"{name}.json"), "key")["wall_ns"]["value"]), 70000)

    def test_fractions_of_a_microsecond(self):
        self.assertEqual(self.rows("ops", CASES / "sub-microsecond.json")[0]["mean_ns"], 300)

    def test_overhang_still_nests(self):
        self.assertTrue(
            any(row["path"].endswith("middle;leaf") for row in self.rows("tree", CASES / "self-time-rounding.json"))
        )

    def test_device_time_goes_to_the_innermost_op(self):
        path = CASES / "op-kernel-double.json"
        self.assertEqual(pick(self.rows("ops", path, "--by", "op"), "name", "total_ns"), [("aten::addmm", 200000)])
        self.assertEqual(by_name(self.rows("ops", path, "--side", "host"))["aten::linear"]["device_ns"], 200000)

    def test_fences_and_warm_up(self):
        path = CASES / "ort-warmup-fences.json"
        self.assertEqual(len(self.rows("steps", path)), 3)
        self.assertEqual(pick(self.rows("ops", path, "--by", "op", "-e", "^Conv$"), "count", "p50_ns"), [(3, 22000)])

    def test_ranks_keep_their_own_ids(self):
        path = CASES / "clashing-ranks"
        totals = dict(pick(self.rows("ops", path, "--by", "op"), "name", "total_ns"))
        self.assertEqual((totals["aten::mm"], totals["aten::bmm"]), (100000, 300000))
        self.assertEqual(
            pick(self.rows("ranks", path), "rank", "waited_ns", "caused_ns"), [(1, 0, 200000), (0, 200000, 0)]
        )

    def test_memory_that_starts_with_a_free(self):
        path = CASES / "memory-free-first.json"
        self.assertEqual(
            [row["value"] for row in self.rows("memory", path, "--samples", "-e", "allocated")], [GIB, 3 * GIB, 2 * GIB]
        )
        self.assertEqual(by_name(self.rows("memory", path), "series")["cuda:0/allocated"]["peak_op"], "aten::empty")

    def test_steps_that_lost_their_kernels(self):
        rows = self.rows("steps", CASES / "steps-missing-gpu.json")
        self.assertEqual(pick(rows, "compute_ns", "wall_ns"), [(80000, 100000), (0, 100000), (0, 100000)])
