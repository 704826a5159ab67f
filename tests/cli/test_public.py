"""Figures that other tools publish for public traces."""

from collections import Counter

from harness import PUBLIC, Case, by_name, events_of, nanoseconds, needs_public, pick

RESNET = PUBLIC / "pytorch/resnet50-workers0.pt.trace.json.gz"


@needs_public
class Public(Case):
    def test_tensorboard_operators(self):
        device, host = (
            by_name(self.rows("ops", RESNET, "--by", "op")),
            by_name(self.rows("ops", RESNET, "--side", "host")),
        )
        for op, calls, device_self, host_self, host_total in [
            ("aten::cudnn_convolution_backward_weight", 318, 142461, 22804, 40246),
            ("aten::cudnn_convolution_backward_input", 312, 130967, 29324, 41445),
            ("aten::cudnn_convolution", 318, 126619, 33121, 56998),
            ("aten::cudnn_batch_norm_backward", 318, 61939, 12238, 30460),
            ("aten::cudnn_batch_norm", 318, 34245, 19843, 71527),
            ("aten::threshold_backward", 294, 27298, 6090, 9482),
            ("aten::add_", 2994, 24098, 51013, 78125),
            ("aten::clamp_min", 294, 17860, 7106, 10311),
            ("aten::add", 414, 16038, 14329, 19289),
            ("aten::copy_", 588, 11492, 40255, 52853),
        ]:
            self.assertEqual(device[op]["self_ns"], device_self * 1000, op)
            self.assertEqual(
                pick([host[op]], "count", "self_ns", "total_ns"), [(calls, host_self * 1000, host_total * 1000)], op
            )
        self.assertEqual(pick([host["aten::conv2d"]], "device_ns", "self_ns"), [(126619000, 7387000)])

    def test_tensorboard_kernels(self):
        expected = [
            (162, 80756, 1017, 323),
            (156, 66472, 745, 345),
            (264, 59642, 915, 45),
            (3090, 39814, 378, 1),
            (90, 36957, 748, 347),
        ]
        rows = self.rows("ops", RESNET, "--by", "name", "-n", 5)
        self.assertEqual(
            [(r["count"], r["total_ns"] / 1000, r["max_ns"] / 1000, r["min_ns"] / 1000) for r in rows], expected
        )

    def test_tensorboard_steps(self):
        walls = [187948, 175153, 179733, 174564, 182172, 165983]
        self.assertEqual(
            pick(self.rows("steps", RESNET), "step", "wall_ns"), [(5 + n, w * 1000) for n, w in enumerate(walls)]
        )

    def test_tracelens_gpu_timeline(self):
        keys = ("wall_ns", "busy_ns", "idle_ns", "compute_ns", "exposed_comm_ns", "exposed_copy_ns")
        for name, figures in {
            "bert-h100": (3907.82, 309.44, 3598.39, 307.20, 0, 2.24),
            "bert-mi300": (3495.98, 390.75, 3105.23, 388.34, 0, 2.40),
            "gpu-only-mi210": (5979.50, 5343.37, 636.13, 5343.37, 0, 0),
            "vllm-graph-decode": (10743.18, 10717.70, 25.48, 10674.51, 0, 43.19),
        }.items():
            (row,) = self.rows("devices", PUBLIC / f"pytorch/{name}.json.gz")
            for key, figure in zip(keys, figures, strict=True):
                self.assertAlmostEqual(row[key] / 1000, figure, delta=0.1, msg=f"{name} {key}")

    def test_collectives_that_never_overlap_get_no_figure(self):
        done = self.proftop("ranks", PUBLIC / "pytorch/two-ranks")
        self.assertRegex(done.stdout.decode(), "2 of 128 ranks")
        self.assertIn(b"collective", done.stderr)

    def test_every_file_loads_and_survives_an_export(self):
        files = [path for path in PUBLIC.rglob("*") if path.is_file() and path.suffix != ".md"]
        self.assertGreater(len(files), 80)
        for path in files:
            with self.subTest(path.name):
                tables = [self.text("ops", path, "--side", side, "--format", "csv") for side in ("host", "device")]
                for copy in ("copy.arrow", "copy.json"):
                    self.proftop("convert", path, "-o", copy)
                    self.assertEqual(
                        [self.text("ops", copy, "--side", side, "--format", "csv") for side in ("host", "device")],
                        tables,
                    )

    def test_files_with_no_dialect_against_a_plain_sum(self):
        for path in [*(PUBLIC / "viztracer").iterdir(), *(PUBLIC / "bazel").iterdir(), PUBLIC / "ray/d4pg.json.gz"]:
            count, total = Counter(), Counter()
            for event in events_of(path):
                if event.get("ph") == "X":
                    name = event["name"] or "(unnamed)"
                    count[name] += 1
                    total[name] += nanoseconds(event["dur"])
            rows = self.rows("ops", path, "--rules", "none")
            with self.subTest(path.name):
                self.assertEqual(dict(pick(rows, "name", "count")), count)
                for row in rows:
                    self.assertAlmostEqual(row["mean_ns"], total[row["name"]] / row["count"], delta=1)

    def test_families_place_most_device_time(self):
        families = {"gemm", "conv", "attention", "norm", "elementwise", "reduce", "comm", "copy"}
        for name in ("bert-h100", "bert-mi300", "alexnet", "rocm-mi250", "vllm-graph-decode"):
            rows = self.rows("ops", PUBLIC / f"pytorch/{name}.json.gz", "--rules", "families", "--by", "name")
            self.assertGreater(sum(row["pct"] for row in rows if row["name"] in families), 80, name)

    def test_two_vendors_join_by_op(self):
        rows = self.rows("compare", PUBLIC / "pytorch/bert-h100.json.gz", PUBLIC / "pytorch/bert-mi300.json.gz")
        self.assertEqual(pick([by_name(rows)["aten::addmm"]], "a_count", "b_count"), [(26, 26)])
