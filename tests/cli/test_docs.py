"""The manual is true: its commands run, and what is generated is fresh."""

import os
import re
import shutil
import subprocess
import sys

from harness import BUILD, ENVIRONMENT, ROOT, SAMPLES, Case, needs_module


def blocks(language):
    for page in sorted((ROOT / "doc").glob("*.md")):
        yield from re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


class Docs(Case):
    def shell(self, command):
        environment = ENVIRONMENT | {"PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}"}
        return subprocess.run(
            ["sh", "-c", command], cwd=self.folder, env=environment, capture_output=True, encoding="utf-8", check=False
        )

    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES, self.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for folder, _, _ in os.walk(self.folder):
            os.chmod(folder, 0o700)

    def test_commands_run_and_print_what_is_shown(self):
        sessions = [part for block in blocks("console") for part in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]]
        self.assertGreater(len(sessions), 15)
        for session in sessions:
            command, *shown = session.rstrip().splitlines()
            with self.subTest(command):
                done = self.shell(command)
                self.assertEqual(done.returncode, 0, done.stderr)
                printed = [line.rstrip() for line in done.stdout.splitlines()]
                for line in shown:
                    self.assertTrue(line == "..." or line in printed, f"{line}\nis not in\n{done.stdout}")

    @needs_module("pyarrow")
    @needs_module("polars")
    def test_python_examples(self):
        self.proftop("convert", "cnn-before.pt.trace.json.gz", "-o", "cnn.arrow")
        examples = [block for block in blocks("python") if "cnn.arrow" in block]
        self.assertEqual(len(examples), 2)
        for example in examples:
            done = subprocess.run(
                [sys.executable, "-c", example], cwd=self.folder, capture_output=True, encoding="utf-8", check=True
            )
            self.assertIn(str(self.rows("ops", "cnn.arrow")[0]["self_ns"]), done.stdout)

    def test_generated_files_are_fresh(self):
        files = {
            "man": "doc/proftop.1",
            "bash": "contrib/completions/proftop",
            "zsh": "contrib/completions/_proftop",
            "fish": "contrib/completions/proftop.fish",
        }
        template = (ROOT / "doc/proftop.1.in").read_bytes()
        for kind, name in files.items():
            made = subprocess.run(
                [BUILD / "contrib/reference/reference", kind], input=template, capture_output=True, check=True
            )
            self.assertTrue(made.stdout == (ROOT / name).read_bytes(), f"{name} is stale: run make update-reference")

    def test_bash_completes_an_option_s_values(self):
        script = f'. "{ROOT}/contrib/completions/proftop"; COMP_WORDS=(proftop ops --side d); COMP_CWORD=3;'
        script += '_proftop proftop d --side; echo "${COMPREPLY[@]}"'
        self.assertEqual(subprocess.run(["bash", "-c", script], capture_output=True, check=True).stdout, b"device\n")
