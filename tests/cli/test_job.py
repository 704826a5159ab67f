"""Steps, ranks and Spark."""

import subprocess
import sys

from harness import PROFTOP, ROOT, SAMPLES, SPARK, Case, by_name, gpu_job, needs_module, pick, read_csv

FIT = "parameterAveragingWorkerFitTimesMs.txt"


class Ranks(Case):
    def job(self, ranks, straggler, steps=4):
        for rank in range(ranks):
            self.write(f"job/{rank}.json", gpu_job(rank, steps, 200 if rank == straggler else 0))
        return self.folder / "job"

    def test_the_straggler_is_named(self):
        job = self.job(40, straggler=17)
        first, *others = self.rows("ranks", job)
        self.assertEqual(pick([first], "rank", "caused_ns", "waited_ns"), [(17, 39 * 4 * 200_000, 0)])
        self.assertEqual(set(pick(others, "caused_ns", "waited_ns")), {(0, 4 * 200_000)})
        self.assertIn("Rank 17 caused", self.text("ranks", job))
        self.assertEqual(sorted(pick(self.rows("devices", job, "--rank", "3,38-"), "rank")), [(3,), (38,), (39,)])

    def test_a_step_adds_up_to_its_wall(self):
        keys = ("wall_ns", "compute_ns", "exposed_comm_ns", "exposed_copy_ns", "idle_ns")
        self.assertEqual(
            set(pick(self.rows("steps", self.job(1, None)), *keys)), {(1_000_000, 300_000, 500_000, 0, 200_000)}
        )

    def test_more_ranks_than_fit(self):
        job = self.job(60, straggler=5, steps=2000)
        self.assertEqual(self.rows("ranks", job, "--max-memory", "40M", "--threads", 1)[0]["rank"], 5)
        self.refuses(3, "--rank", "ops", job, "--max-memory", "40M", "--threads", 1)
        self.assertIn("Rank 5 caused", self.screen("100x30", "", job, "--max-memory", "40M", "--threads", "1"))
        self.assertIn("aten::mm", self.screen("100x30", "Enter", job, "--max-memory", "40M", "--threads", "1"))

    def test_gloo(self):
        self.assertIn("8 of 8 collectives", self.text("ranks", SAMPLES / "ddp-gloo"))

    @needs_module("distributed")
    def test_a_cluster_totals_as_ops_does(self):
        from distributed import LocalCluster

        loopback = {"protocol": "tcp://", "host": "127.0.0.1", "local_directory": self.folder}
        loopback |= {"dashboard_address": "127.0.0.1:0"}

        for side, folder in (("device", self.job(3, 1)), ("host", SAMPLES / "ddp-gloo")):
            with LocalCluster(n_workers=2, **loopback) as cluster:
                options = [
                    "--scheduler",
                    cluster.scheduler_address,
                    "--out",
                    self.folder,
                    "--side",
                    side,
                    "--proftop",
                    PROFTOP,
                ]
                done = subprocess.run(
                    [sys.executable, ROOT / "contrib/cluster/totals.py", *options, *folder.iterdir()],
                    stdout=subprocess.PIPE,
                    check=True,
                )
            expected = self.text("ops", folder, "--format", "csv", "--columns", "name,count,self")
            self.assertEqual(done.stdout.decode().splitlines(), expected.splitlines())


class Spark(Case):
    def test_totals(self):
        times = [int(row["durationMs"]) * 1_000_000 for row in read_csv(SPARK / FIT)]
        row = self.rows("ops", SPARK)[0]
        self.assertEqual(pick([row], "op", "count", "total_ns"), [("WorkerFit", len(times), sum(times))])
        self.assertAlmostEqual(row["pct"], 80, delta=2)
        self.assertIn("is slow", self.screen("80x24", "", SPARK))

    def test_counts_and_durations(self):
        stats = read_csv(SPARK / FIT)
        bins = self.rows("hist", SPARK / FIT, "--of", "value")
        self.assertEqual(
            (sum(row["count"] for row in bins), bins[-1]["to"]),
            (len(stats), max(int(row["totalExampleCount"]) for row in stats)),
        )
        line = self.text("convert", SPARK / FIT, "--format", "durations").split()[-1]
        self.assertCountEqual(line.split(","), [row["durationMs"] for row in stats])

    def test_an_export_reads_back(self):
        self.proftop("convert", SPARK, "--format", "spark", "-o", "copy")
        self.assertEqual(self.rows("calls", "copy"), self.rows("calls", SPARK))
        self.assertCountEqual(read_csv(self.folder / "copy" / FIT), read_csv(SPARK / FIT))

    def test_forms_that_people_save(self):
        text, expected = (SPARK / FIT).read_text(), self.rows("calls", SPARK / FIT)
        for form in (
            text.replace(",", "|"),
            "Stats\r\n\r\n" + text.replace(",", ";").replace("\n", "\r\n"),
            text.replace(",", "\t").encode("utf-16"),
        ):
            self.assertEqual(self.rows("calls", self.write(FIT, form)), expected)
        self.assertIn("MyOwnKey", by_name(self.rows("ops", self.write("myOwnKey.txt", text))))
