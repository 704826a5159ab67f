"""Series, logs and their columns against plain Python."""

import csv
import math
import statistics
from collections import Counter, defaultdict
from datetime import UTC, datetime

from harness import AGGREGATE_LOG, DATA, EVENT_LOG, TRANSFORMER, Case, by_name, events_of, needs_module, pick

LOGS = DATA / "dl4j/memory"


def cells(path):
    return list(csv.reader(path.read_text().splitlines()))


def joined(rows, separator=",", quote="", ending="\n"):
    return "".join(separator.join(quote + cell + quote for cell in row) + ending for row in rows)


class Series(Case):
    def check(self, path, name, values):
        row = by_name(self.rows("memory", path), "series")[name]
        self.assertEqual(
            pick([row], "samples", "first", "last", "min", "max"),
            [(len(values), values[0], values[-1], min(values), max(values))],
        )
        self.assertAlmostEqual(row["mean"], statistics.mean(values), delta=0.01)

    def test_pytorch(self):
        events = sorted((e for e in events_of(TRANSFORMER) if e.get("name") == "[memory]"), key=lambda e: e["ts"])
        self.check(TRANSFORMER, "cpu/allocated", [event["args"]["Total Allocated"] for event in events])
        rows = self.rows("memory", TRANSFORMER, "--by", "op")
        self.assertEqual(
            sum(row["alloc_bytes"] for row in rows), sum(max(event["args"]["Bytes"], 0) for event in events)
        )

    def test_tensorflow_allocators(self):
        for path in (DATA / "dl4j/tf-memory/step_0.json", DATA / "tensorflow/cnn-timeline/timeline_step_0.json"):
            series = defaultdict(list)
            for event in sorted((e for e in events_of(path) if e["ph"] == "C"), key=lambda e: e["ts"]):
                for key, value in event["args"].items():
                    series[f"{event['name']}/{key}"].append(value)
            self.assertTrue(series)
            for name, values in series.items():
                self.check(path, name, values)

    def test_logs(self):
        rows = [row for row in cells(AGGREGATE_LOG) if row[1] == "WS_ALL_LAYERS_ACT"]
        self.check(AGGREGATE_LOG, "WS_ALL_LAYERS_ACT/workspaceSpilledBytes", [int(row[2]) for row in rows])
        self.check(AGGREGATE_LOG, "javacppTotalBytes", [int(row[11]) for row in rows])
        self.check(EVENT_LOG, "javacppAvailablePhysicalBytes", [int(row[15]) for row in cells(EVENT_LOG)])
        self.check(EVENT_LOG, "runtimeMaxMemory", [int(row[14]) for row in cells(EVENT_LOG)])

    def test_allocations(self):
        for path in (EVENT_LOG, LOGS / "event-log-10col.csv"):
            expected = Counter()
            for row in cells(path):
                expected[f"{row[5]},{row[1]}".replace("null", "(none)")] += int(row[6])
            rows = self.rows("memory", path, "--by", "dtype,event")
            self.assertEqual({row["name"]: row["alloc_bytes"] + row["freed_bytes"] for row in rows}, expected)
        self.assertIn("estimate", self.text("memory", EVENT_LOG, "--by", "dtype"))


class Logs(Case):
    def tables(self, path):
        return [self.rows(*command, path) for command in (["memory"], ["columns"], ["memory", "--samples"])]

    def test_columns(self):
        for path in (EVENT_LOG, AGGREGATE_LOG, LOGS / "event-log-10col.csv"):
            for row, column in zip(self.rows("columns", path), zip(*cells(path), strict=True), strict=True):
                present = [cell for cell in column if cell != "null"]
                measure = {"integer": int, "text": len, "boolean": lambda cell: int(cell == "true")}[row["type"]]
                values = sorted(map(measure, present))
                with self.subTest(path.name, column=row["column"]):
                    self.assertEqual(
                        pick([row], "count", "missing", "distinct"),
                        [(len(present), len(column) - len(present), len(set(present)))],
                    )
                    self.assertEqual(
                        pick([row], "min", "max", "zero", "at_max"),
                        [(values[0], values[-1], values.count(0), values.count(values[-1]))],
                    )
                    self.assertEqual(row["p90"], values[math.ceil(len(values) * 9 / 10) - 1])
                    self.assertTrue(math.isclose(row["mean"], statistics.mean(values), rel_tol=1e-12))
                    self.assertTrue(math.isclose(row["std"], statistics.stdev(values), rel_tol=1e-9))

    def test_forms_that_people_save(self):
        rows, expected = cells(EVENT_LOG), self.tables(EVENT_LOG)
        header = [row["column"] for row in expected[1]]
        dated = [
            [datetime.fromtimestamp(int(r[0]) / 1000, UTC).isoformat(timespec="milliseconds"), *r[1:]] for r in rows
        ]
        forms = {
            "header": joined([header, *rows]),
            "title and blank rows": "Memory log\n\n"
            + joined([[h.upper() for h in header], *rows[:9], [""] * 19, *rows[9:]]),
            "semicolons": "\ufeff" + joined(rows, ";", ending="\r\n").replace("true", "TRUE").replace("false", "FALSE"),
            "quoted": joined(rows, quote='"'),
            "utf16 tabs": joined(rows, "\t", ending="\r\n").encode("utf-16"),
            "dates": joined(dated),
            "epoch seconds": joined([f"{row[0][:10]}.{row[0][10:]}", *row[1:]] for row in rows),
            "stray quote": joined(rows[:5]) + 'WARN could not open "file\n' + joined(rows[5:]),
        }
        for name, content in forms.items():
            with self.subTest(name):
                self.assertEqual(self.tables(self.write(name, content)), expected)

    def test_other_lines_are_counted(self):
        path = LOGS / "event-log-stderr-dates.log"
        lines = path.read_text().splitlines()
        rows = sum(line.count(",") == 18 for line in lines)
        self.assertEqual(self.rows("columns", path)[0]["count"], rows)
        self.assertIn(f"{len(lines) - rows} times", self.proftop("columns", path).stderr.decode())

    def test_copies_give_the_same_tables(self):
        for log, datavec in ((EVENT_LOG, "arrow-events"), (AGGREGATE_LOG, "arrow-aggregate")):
            expected = self.tables(log)
            # DataVec loses every Boolean, so its own copy is compared without those columns.
            theirs = self.tables(LOGS / datavec)
            self.assertEqual((theirs[0], theirs[2]), (expected[0], expected[2]))
            self.assertEqual(*([row for row in t[1] if row["type"] != "boolean"] for t in (theirs, expected)))
            for name, *options in (["a.arrow"], ["a.csv"], ["b.arrow", "--layout", "dl4j"], [datavec, "--split", 90]):
                self.proftop("convert", log, "-o", name, *options)
                self.assertEqual(self.tables(name), expected, name)

    @needs_module("pyarrow")
    @needs_module("polars")
    def test_arrow_with_other_libraries(self):
        import polars
        import pyarrow.ipc

        for options, null in ((["--layout", "dl4j"], "null"), ([], None)):
            expected_types = [null if row[5] == "null" else row[5] for row in cells(EVENT_LOG)]
            self.proftop("convert", EVENT_LOG, "-o", "log.arrow", *options)
            table = pyarrow.ipc.open_file(self.folder / "log.arrow").read_all()
            table.validate(full=True)
            self.assertEqual(table["memInBytes"].to_pylist(), [int(row[6]) for row in cells(EVENT_LOG)])
            self.assertEqual(table["datatype"].to_pylist(), expected_types)
        as_feather = pyarrow.ipc.IpcWriteOptions(compression="lz4")
        with pyarrow.ipc.new_file(self.folder / "feather.arrow", table.schema, options=as_feather) as writer:
            writer.write(table)
        polars.from_arrow(table).write_ipc(self.folder / "polars.arrow")
        for name in ("feather.arrow", "polars.arrow"):
            self.assertEqual(self.tables(name), self.tables(EVENT_LOG), name)

    @needs_module("pyarrow")
    def test_streams_end_to_end_and_unsigned_columns(self):
        import pyarrow.ipc

        def stream(*values):
            table, sink = pyarrow.table({"n": pyarrow.array(values, pyarrow.uint64())}), pyarrow.BufferOutputStream()
            with pyarrow.ipc.new_stream(sink, table.schema) as writer:
                writer.write(table)
            return sink.getvalue().to_pybytes()

        done = self.proftop("convert", self.write("a.arrows", stream(1, 2**64 - 1) + stream(3)), "--format", "csv")
        self.assertEqual(done.stdout.split(), [b"n", b"1", b'""', b"3"])
        self.assertIn(b"past the limit of 2^63", done.stderr)
