"""Ways in, damage, and the limits."""

import gzip
import io
import json
import os
import random
import re
import resource
import subprocess
import zlib
from collections import Counter

from harness import BEFORE, BUILD, DATA, ENVIRONMENT, PROFTOP, Case, gpu_job, needs_plain_build, pick, read_bytes, span


def capped(kind, limit):
    return lambda: resource.setrlimit(kind, (limit, limit))


class Ways(Case):
    def test_every_packing_gives_the_same_table(self):
        text, expected = read_bytes(BEFORE), self.rows("ops", BEFORE)
        forms = {
            "plain": text,
            "members": gzip.compress(text[:1000]) + gzip.compress(text[1000:]),
            "zstd": subprocess.run(["zstd"], input=text, capture_output=True, check=True).stdout,
            "bom and crlf": b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
            "utf16": text.decode().encode("utf-16"),
            "minified": b"".join(line.strip() for line in text.splitlines()),
        }
        for name, data in forms.items():
            with self.subTest(name):
                self.assertEqual(self.rows("ops", self.write(name, data), "--strict"), expected)
                self.assertEqual(self.rows("ops", "-", input=data), expected)

    def test_categories_may_be_in_any_case_and_padded(self):
        for path in (
            self.write("gpu.json", gpu_job()["traceEvents"]),
            DATA / "onnxruntime/resnet-profile.json",
            DATA / "dl4j/tf-gpu-subops/step_0.json",
        ):
            for change in (str.upper, str.lower, " {} ".format):
                with self.subTest(path=path.name, change=change("Op")):
                    parts = re.split(r'("cat" ?: ?")([^"]*)', path.read_text())
                    parts[2::3] = map(change, parts[2::3])
                    changed = self.write("changed.json", "".join(parts))
                    self.assertGreater(len(parts), 9)
                    self.assertEqual(self.rows("ops", changed), self.rows("ops", path))

    def test_a_missing_column_is_named(self):
        stats = self.write("stats.txt", "machineId,jvmId,threadId,startTime\na,b,1,1677900018475\n")
        self.refuses(3, "no column durationMs", "ops", stats)
        log = self.write("log.csv", "eventType,datatype,memInBytes\nALLOCATION,FLOAT,4\n")
        self.refuses(3, "no column eventTimeMs", "memory", log)

    def test_a_gzip_header_may_lie_across_any_boundary(self):
        event = json.dumps(span("op", 1, 1)).encode()
        last = io.BytesIO()
        with gzip.GzipFile("trace.json", "wb", fileobj=last) as member:
            member.write(event + b"]")
        for spaces in range(65536 - 130, 65536 - 60):
            first = gzip.compress(b"[" + event + b"," + b" " * spaces, compresslevel=0)
            rows = self.rows("ops", self.write("a.gz", first + last.getvalue()), "--strict")
            self.assertEqual(pick(rows, "count"), [(2,)], len(first))

    def test_thread_count_changes_nothing(self):
        tables = {self.text("ops", BEFORE, "--format", "csv", "--threads", threads) for threads in (1, 2, 7)}
        self.assertEqual(len(tables), 1)

    def test_a_trace_that_threads_share_out(self):
        """Long enough that its tree and its allocations are added up in parts."""
        events, paths, allocated = [], Counter(), Counter()
        for n in range(60_000):
            outer, inner, size = f"outer{n % 7}", f"inner{n % 5}", 8 + n % 64
            memory = {"Bytes": size, "Total Allocated": n, "Device Type": 0, "Device Id": -1}
            events += [
                span(outer, 1 + n * 20, 19, cat="cpu_op", tid=n // 25_000),
                span(inner, 2 + n * 20, 2 + n % 11, cat="cpu_op", tid=n // 25_000),
                {"ph": "i", "name": "[memory]", "pid": 1, "tid": n // 25_000, "ts": 3 + n * 20, "args": memory},
            ]
            paths.update({outer: 19_000, f"{outer};{inner}": (2 + n % 11) * 1000})
            allocated[inner] += size
        path = self.write("t.json", events)
        self.assertEqual(dict(pick(self.rows("tree", path, "--threads", 3), "path", "total_ns")), paths)
        rows = self.rows("memory", path, "--by", "op", "--threads", 3)
        self.assertEqual(dict(pick(rows, "name", "alloc_bytes")), allocated)

    def test_directories(self):
        self.write("logs/run/a.json", [span("a", 1, 2)])
        self.write("logs/run/notes.txt", "hello")
        self.write("logs/run/.hidden.json", [span("hidden", 1, 2)])
        self.assertEqual(pick(self.rows("ops", "logs"), "name"), [("a",)])
        self.write("logs/other/b.json", [span("b", 1, 2)])
        self.assertRegex(self.proftop("ops", "logs", status=2).stderr.decode(), "(?s)other.*run")

    def test_bad_input_is_named(self):
        self.refuses(3, "absent.json", "ops", "absent.json")
        self.refuses(3, "notes.txt", "ops", self.write("notes.txt", "hello\n"))
        self.refuses(3, "config.json", "ops", self.write("config.json", {"learning_rate": 1}))
        self.refuses(3, "SQLite", "ops", self.write("x.db", b"SQLite format 3\0" + bytes(100)))
        self.refuses(3, "xplane|XPlane", "ops", self.write("host.xplane.pb", b"\x0a\x05hello"))

    def test_frameworks_are_not_pooled(self):
        self.assertRegex(
            self.proftop("ops", BEFORE, DATA / "dl4j/samediff/tuned.json", status=None).stderr.decode(),
            "PyTorch.*SameDiff.*compare",
        )

    def test_wrong_usage(self):
        for words, *arguments in [
            ("regex|pattern|parenthesis", "-e", "("),
            ("colour", "--by", "colour"),
            ("nope", "--sort", "nope"),
            ("soon", "--from", "soon"),
        ]:
            self.refuses(2, words, "ops", BEFORE, *arguments)

    def test_help_and_version(self):
        self.assertIn("--fail-over", self.text("compare", "--help"))
        self.assertRegex(self.text("--version"), r"^proftop \d")


class Damage(Case):
    def test_a_cut_keeps_exactly_the_whole_events(self):
        events = [json.dumps(span(f"op{n}", n * 10, 1234, tid=n, args={"s": "}, {"})) for n in range(6)]
        text = '{"traceEvents": [' + ",\n".join(events) + "]}"
        for cut in range(text.index(events[1]), len(text), 7):
            whole = [f"op{n}" for n, event in enumerate(events) if event in text[:cut]]
            self.assertEqual([row["name"] for row in self.rows("calls", "-", input=text[:cut].encode())], whole, cut)

    def test_a_cut_inside_gzip(self):
        events = [span(f"op{n}", n * 10, 5) for n in range(5000)]
        data = gzip.compress(json.dumps(events).encode())[:10000]
        whole = zlib.decompressobj(31).decompress(data).count(b"}")
        self.assertEqual(len(self.rows("ops", self.write("cut.gz", data))), whole)
        self.assertIn("notice", self.notices("cut.gz"))

    def test_damage_spares_its_neighbours_and_invents_nothing(self):
        chance = random.Random(5)
        for _ in range(150):
            events = [json.dumps(span(f"op{n}", n * 100, 10 + n, args={"a": [1, 2], "b": "text"})) for n in range(5)]
            at = chance.randrange(events[2].index('"args"'), len(events[2]) - 2)
            events[2] = (
                events[2][:at] + chance.choice(["", '"', ",", "nan", "\x01", "\\", "[", ":"]) + events[2][at + 1 :]
            )
            rows = self.rows("calls", "-", input=("[" + ",\n".join(events) + "]").encode())
            found = set(pick(rows, "name", "dur_ns")) | {("op2", 12000)}
            self.assertEqual(found, {(f"op{n}", (10 + n) * 1000) for n in range(5)}, events[2])

    def test_inputs_that_once_broke_a_reader(self):
        for target in (DATA / "fuzz").iterdir():
            done = subprocess.run(
                [BUILD / "tests/fuzz/replay", target.name, *target.iterdir()], capture_output=True, check=False
            )
            self.assertEqual(done.returncode, 0, done.stderr)


class Limits(Case):
    def test_one_event(self):
        self.refuses(3, "64 MiB", "ops", "-", input=b'[{"ph":"X","ts":1,"dur":1,"name":"' + b"a" * (65 << 20) + b'"}]')

    def test_json_nesting(self):
        deep = json.dumps([span("a", 1, 1, args="HERE")]).replace('"HERE"', "[" * 600 + "]" * 600)
        self.refuses(3, "512", "ops", self.write("deep.json", deep))

    def test_log_line(self):
        row = "1677900000000,ALLOCATION,DATA_BUFFER,null,main,FLOAT,1280,false,false,0\n"
        self.refuses(3, "1 MiB", "memory", self.write("log.csv", row * 3 + "x" * (3 << 20) + "\n" + row))

    def test_sums_do_not_overflow_silently(self):
        huge = [span("a", 0, 4e15, tid=n) for n in range(4)]
        self.refuses(3, "years", "ops", self.write("huge.json", huge))

    def test_idle_time_over_devices_does_not_overflow_silently(self):
        century = 100 * 365 * 86400 * 10**6
        kernels = [span("k", ts, 1, cat="kernel", pid=gpu) for gpu in range(5) for ts in (1, century)]
        path = self.write("a.json", {"traceEvents": kernels})
        self.assertIn(b"292 years", self.proftop("ranks", path, status=3).stderr)
        self.assertEqual({row["idle_ns"] for row in self.rows("devices", path)}, {(century - 2) * 1000})

    def test_a_small_file_that_inflates_past_memory(self):
        member = gzip.compress((json.dumps(span("a", 1, 1)) + ",").encode() * 200_000)
        self.write("bomb.gz", gzip.compress(b"[") + member * 400)
        self.refuses(3, "--max-memory.*--rank|--rank.*--max-memory", "ops", "bomb.gz", "--max-memory", "64M")

    def test_a_zstd_window_counts_as_memory(self):
        packed = subprocess.run(
            ["zstd", "--long=30"], input=b"[" + b" " * 80_000_000 + b"]", capture_output=True, check=True
        )
        path = self.write("long.zst", packed.stdout)
        self.assertIn(b"zstd window", self.proftop("ops", path, "--max-memory", "50M", status=3).stderr)
        self.proftop("ops", path, "--max-memory", "200M")

    def test_a_zstd_window_that_stays_empty_costs_nothing(self):
        text = json.dumps([span("op", 1, 1)]).encode()
        packed = subprocess.run(["zstd", "--long=31"], input=text, capture_output=True, check=True).stdout
        self.assertEqual(pick(self.rows("ops", "-", "--max-memory", "100M", input=packed), "name"), [("op",)])

    def test_depth_and_lanes_have_no_limit(self):
        deep = self.write("deep.json", [span(f"f{n % 3}", n * 2, 400_000 - n * 4) for n in range(50_000)])
        self.assertEqual(sum(row["self_ns"] for row in self.rows("ops", deep)), 400_000_000)
        self.assertEqual(max(row["depth"] for row in self.rows("calls", deep)), 49_999)
        wide = self.write("wide.json", [span("a", 1, 2, tid=n) for n in range(10_000)])
        self.assertEqual(len(self.rows("ops", wide, "--by", "lane")), 10_000)

    def test_thousands_of_threads_in_several_processes_stay_apart(self):
        lanes = [(pid, tid) for tid in range(700) for pid in range(3)]
        events = [
            {"ph": phase, "name": "a", "pid": pid, "tid": tid, "ts": 1 + (phase == "E") * (1 + pid * 1000 + tid)}
            for phase in "BE"
            for pid, tid in lanes
        ]
        expected = {f"pid {pid}, thread {tid}": (1 + pid * 1000 + tid) * 1000 for pid, tid in lanes}
        rows = self.rows("ops", self.write("threads.json", events), "--by", "lane")
        self.assertEqual(dict(pick(rows, "name", "self_ns")), expected)
        events.append({"ph": "M", "name": "thread_name", "pid": 1, "tid": 8, "args": {"name": "thread 7"}})
        for tid in 7, 8:
            expected[f"pid 1, thread 7 {tid}"] = expected.pop(f"pid 1, thread {tid}")
        rows = self.rows("ops", self.write("renamed.json", events), "--by", "lane")
        self.assertEqual(dict(pick(rows, "name", "self_ns")), expected)

    @needs_plain_build
    def test_threads_that_cannot_start(self):
        def no_room_for_stacks():
            capped(resource.RLIMIT_STACK, 8 << 30)()
            capped(resource.RLIMIT_AS, 2 << 30)()

        self.assertEqual(
            self.rows("ops", BEFORE, "--threads", 4, preexec_fn=no_room_for_stacks), self.rows("ops", BEFORE)
        )

    def test_a_file_that_shrinks_while_it_is_read(self):
        text = "[" + (json.dumps(span("a", 1, 1)) + ",\n") * 400_000
        for delay in range(0, 40_000, 8000):
            path = self.write("shrinks.json", text)
            with subprocess.Popen(
                [PROFTOP, "ops", path], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=ENVIRONMENT
            ) as child:
                sum(range(delay * 10))
                os.truncate(path, 1000)
            self.assertIn(child.returncode, (0, 3))
