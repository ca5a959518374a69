import gc
import json
import re
import shutil
import signal
import subprocess
import sys
import textwrap
import warnings
from contextlib import closing
from copy import copy
from dataclasses import replace

import pytest
from hypothesis import settings

from verify.cli.main import main
from verify.engine import proving, worker
from verify.engine.progress import LOGGER
from verify.engine.serving import collect_seldom

from .fork_server import ForkServer

collect_seldom()
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")
# A background job inherits Ctrl-C ignored, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
# With *, each run would also load SymPy and numba, and take twice as long.
CLAIMS_IMPORT = "from verify import Claim, Experiment, Outcome, Section, Source, Text"


def pytest_collection_finish():
    gc.freeze()  # or every collection of garbage would go through the modules and the tests' data


@pytest.fixture
def short_searches(monkeypatch):
    """A long timeout keeps a test from depending on the machine. With this it does not also buy a long search."""
    find = proving.find
    monkeypatch.setattr(proving, "find", lambda request: find(replace(request, effort="quick")))


def finished(words, code, stdout, stderr):
    assert "Traceback" not in stderr
    done = subprocess.CompletedProcess(words, code, stdout, stderr)
    done.json = json.loads(stdout) if "--json" in words else None
    return done


@pytest.fixture
def cold_cli(tmp_path):
    """Runs the command in an empty folder, in a process of its own."""

    def run(*words):
        command = [sys.executable, "-m", "verify", *map(str, words)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        return finished(words, done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def fork_server():
    with closing(ForkServer()) as server:
        yield server


@pytest.fixture
def cli(request, tmp_path, cold_cli):
    """The same in this process, with its shared worker or with forked ones, which saves a second each time."""
    if sys.platform != "linux":  # where a fork is safe
        return cold_cli
    server, capfd = request.getfixturevalue("fork_server"), request.getfixturevalue("capfd")

    def run(*words):
        capfd.readouterr()
        on_terminate = signal.getsignal(signal.SIGTERM)
        with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("ignore", ResourceWarning)  # these two are hidden outside pytest
            warnings.simplefilter("ignore", DeprecationWarning)
            patch.chdir(tmp_path)
            patch.setattr(sys, "argv", ["verify", *map(str, words)])
            patch.setattr(sys, "path", list(sys.path))
            patch.setattr(worker, "_spawn", server.fork)
            for name in ("handlers", "level", "propagate"):
                patch.setattr(LOGGER, name, copy(getattr(LOGGER, name)))
            with pytest.raises(SystemExit) as end:
                main()
        signal.signal(signal.SIGTERM, on_terminate)
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(tmp_path)):
                del sys.modules[name]
        stdout, stderr = capfd.readouterr()
        return finished(words, end.value.code or 0, stdout, stderr + "".join(f"{each.message}\n" for each in warned))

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
