"""The explorer's screens. After a change that is meant, run with UPDATE_SCREENS=1 and read the diff."""

import os

from harness import AFTER, AGGREGATE_LOG, BEFORE, EVENT_LOG, ROOT, SAMPLES, SPARK, TRANSFORMER, Case, gpu_job, span

SCREENS = {
    "overview-80x24": ("80x24", "", TRANSFORMER),
    "overview-160x45": ("160x45", "", TRANSFORMER),
    "overview-ascii": ("80x24", "", TRANSFORMER, "--ascii"),
    "filter": ("80x24", "z / m m", TRANSFORMER),
    "details": ("100x45", "Enter", TRANSFORMER),
    "timeline": ("100x24", "t z", TRANSFORMER),
    "memory": ("80x24", "3", TRANSFORMER),
    "tree": ("80x24", "4 Enter", TRANSFORMER),
    "steps": ("80x24", "5", "gpu.json"),
    "ranks": ("80x24", "6", SAMPLES / "ddp-gloo"),
    "compare": ("100x24", "7", AFTER, "--baseline", BEFORE),
    "log": ("80x24", "", AGGREGATE_LOG),
    "columns": ("100x24", "8", EVENT_LOG),
    "spark": ("100x30", "", SPARK),
}


class Screens(Case):
    def test_screens(self):
        self.write("gpu.json", gpu_job())
        for name, arguments in SCREENS.items():
            with self.subTest(name):
                path, text = ROOT / "tests/screens" / f"{name}.txt", self.screen(*arguments)
                if os.environ.get("UPDATE_SCREENS"):
                    path.write_text(text, encoding="utf-8")
                self.assertEqual(text, path.read_text(encoding="utf-8"))

    def test_an_export_is_the_command_s_table(self):
        self.screen("80x24", "/ c o n v Enter C e Ctrl-U x . c s v Enter", BEFORE)
        self.assertEqual(
            (self.folder / "x.csv").read_bytes(),
            self.proftop("ops", BEFORE, "-e", "conv", "--sort", "count", "--format", "csv").stdout,
        )

    def test_a_long_list_of_calls_is_exported_whole(self):
        path = self.write("long.json", [span(f"n{n % 9}", n * 10, 1 + n * 7 % 9) for n in range(70_000)])
        self.assertIn("Wrote 70,000 rows", self.screen("80x24", "L T G e Enter", path))
        self.assertEqual(
            (self.folder / "proftop.csv").read_bytes(),
            self.proftop("calls", path, "--sort", "dur", "--format", "csv").stdout,
        )

    def test_an_unfinished_regex_keeps_the_last_result(self):
        screen = self.screen("100x24", "z / r e l u (", BEFORE)
        self.assertIn("aten::relu", screen)
        self.assertNotIn("max_pool", screen)
        self.assertIn("parenthesis", screen)

    def test_a_typed_rule_regroups(self):
        path = self.write("t.json", [span(f"a{n}", n * 10, 5) for n in range(7)])
        self.assertRegex(self.screen("80x24", r"r \ d = > Z", path), r"aZ +a0 +7 ")

    def test_rules_for_kernels_show_at_once(self):
        path = self.write("gpu.json", gpu_job())
        self.assertIn("by op", self.screen("80x24", "", path))
        self.assertRegex(self.screen("80x24", "r Tab Tab Tab", path), "(?s)by name.*comm.*gemm")
        self.assertIn("by op", self.screen("80x24", "r Tab Tab Tab Esc", path))
        self.assertRegex(self.screen("80x24", "", path, "--rules", "families"), "(?s)by name.*comm.*gemm")

    def test_the_slowest_call_opens_on_its_longest_kernel(self):
        trace = gpu_job(steps=1)
        link = {"correlation": 9}
        trace["traceEvents"] += [
            span("cudaMemsetAsync", 1_000_012, 5, cat="cuda_runtime", args=link),
            span(
                "Memset (Device)", 1_000_090, 1, cat="gpu_memset", pid=0, tid=7, args=link | {"device": 0, "stream": 7}
            ),
        ]
        self.assertRegex(self.screen("80x24", "j Enter Enter", self.write("gpu.json", trace)), "Details.*\n gemm")

    def test_the_tree_after_a_filter_or_rules_is_that_of_the_command(self):
        gpu = self.write("gpu.json", gpu_job())
        for keys, path, scope, options in (
            ("/ m m Enter", TRANSFORMER, [], ["-e", "mm"]),
            ("i / ! m m Enter *", TRANSFORMER, [], ["-e", "!mm", "--invert"]),
            ("r Tab Tab Tab Tab Tab Enter *", TRANSFORMER, [], ["--rules", "none"]),
            ("r a t e n . * = > x Enter *", TRANSFORMER, [], ["--rename", "aten.*=>x"]),
            ("/ g e m m Enter", gpu, ["--side", "device", "--by", "op"], ["-e", "gemm"]),
        ):
            with self.subTest(keys):
                (self.folder / "proftop.csv").unlink(missing_ok=True)
                self.screen("80x24", f"4 {keys} e Enter", path, *scope)
                whole = self.text("tree", path, *scope, *options, "--format", "csv")
                self.assertEqual((self.folder / "proftop.csv").read_text(), whole)

    def test_a_comparison_after_a_filter_is_that_of_the_command(self):
        jobs = self.write("a.json", gpu_job()), self.write("b.json", gpu_job(slow=40))
        for word, (before, after), scope in (
            ("conv", (BEFORE, AFTER), []),
            ("!conv", (BEFORE, AFTER), []),
            ("relu", (BEFORE, AFTER), ["--by", "shape"]),
            ("gemm", jobs, ["--by", "op"]),
        ):
            with self.subTest(word):
                (self.folder / "proftop.csv").unlink(missing_ok=True)
                keys = f"7 / {' '.join(word)} Enter e Enter"
                screen = self.screen("200x40", keys, after, "--baseline", before, *scope)
                command = ["compare", before, after, *scope, "-e", word]
                self.assertEqual((self.folder / "proftop.csv").read_text(), self.text(*command, "--format", "csv"))
                (summed,) = [line for line in self.text(*command).splitlines() if line.startswith("Self time")]
                self.assertIn(summed, screen)

    def test_args_come_from_gzip(self):
        self.assertIn("Input Dims", self.screen("100x50", "Enter Enter", TRANSFORMER))

    def test_a_step_scopes_the_table(self):
        self.assertRegex(
            self.screen("100x30", "5 j Enter", self.write("gpu.json", gpu_job())), r"(?s)step 1.*aten::mm +kernel +1 "
        )
