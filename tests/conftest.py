import json
import re
import shutil
import signal
import subprocess
import sys
import textwrap

import pytest
from hypothesis import settings

from verify.engine.serving import collect_seldom

collect_seldom()
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")
# A background job inherits Ctrl-C ignored, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
# With *, each run would also load SymPy and numba, and take twice as long.
CLAIMS_IMPORT = "from verify import Claim, Experiment, Outcome, Section, Source, Text"


@pytest.fixture
def cli(tmp_path):
    """Runs the command in an empty folder."""

    def run(*words):
        command = [sys.executable, "-m", "verify", *map(str, words)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert "Traceback" not in done.stderr
        done.json = json.loads(done.stdout) if "--json" in words else None
        return done

    return run


@pytest.fixture
def claims_file(tmp_path):
    """Writes a claims file whose source holds the given items."""

    def write(*items, name="mine.py", before="", title="Mine"):
        lines = [CLAIMS_IMPORT, textwrap.dedent(before), f"source = Source({title!r}, [{', '.join(items)}])"]
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        return name

    return write


@pytest.fixture
def certificate():
    """Builds a certificate by hand, with no help from the search."""

    def build(verdict, claim, vars=None, assume=(), where=None, **body):
        statement = {"claim": claim, "vars": vars or {}, "assume": list(assume), "where": where or {}}
        return {"format": "calverify-certificate", "version": 1, "statement": statement, "verdict": verdict, **body}

    return build


@pytest.fixture
def github_faults():
    """What GitHub would not set on a page of Markdown."""

    def faults(page):
        formulas = [a or b for a, b in re.findall(r"(?s)\$`(.*?)`\$|```math\n(.*?)\n```", page)]
        cost = sum(1 + formula.count("{") for formula in formulas)
        refused = [formula for formula in formulas if re.search(r"\\operatorname|<", formula)]
        joined = re.findall(r"[^\s(]\$`", re.sub(r"(?<=\$`).*?`\$", "", page))
        return [f"a cost of {cost}"] * (cost > 2_000) + refused + joined

    return faults


@pytest.fixture
def pdflatex():
    """Compiles a file in its own folder, and gives the log."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")

    def compile(file):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", file.name]
        done = subprocess.run(command, cwd=file.parent, capture_output=True, text=True, errors="replace", check=False)
        assert done.returncode == 0, done.stdout[-1_500:]
        return done.stdout

    return compile
