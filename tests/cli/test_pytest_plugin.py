import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PAPER = """
from verify import Claim, Experiment, Outcome, Section, Source, Text

def falls(seed):
    assert seed == 0
    return Outcome(False, "It rose.", table=[["n", "error"], [10, 0.5]])

source = Source("Mine", [
    Text("No test."),
    Claim("lemma-1", "1 + x <= exp(x)"),
    Claim("eq-2", "x <= x**2", {"x": "[0, 1]"}),
    Claim("eq-3", "x < 0", expect="refuted", repair="x < x + 1"),
    Section("runs", "Runs", [Experiment("figure-1", lambda: True), Experiment("figure-2", falls)]),
])

def test_ordinary():
    assert source.title == "Mine"
"""


@pytest.fixture
def run_pytest(tmp_path):
    """Writes modules, and runs a pytest that has no plugin but ours, whether or not that is installed."""

    def run(*words, **modules):
        for name, text in {"my_paper": PAPER, **modules}.items():
            (tmp_path / f"{name}.py").write_text(textwrap.dedent(text))
        command = [sys.executable, "-m", "pytest", "-p", "pytest_calverify", "-q", *words]
        env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(ROOT), "PYTEST_ADDOPTS": ""}
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, check=False).stdout

    return run


def named(output, prefix=""):
    return re.findall(rf"^{prefix}\w+\.py::(\S+)", output, re.MULTILINE)


def test_claims_experiments_and_functions_all_run(run_pytest, tmp_path):
    # In this mode and folder, the worker cannot import the file.
    (tmp_path / "drafts").mkdir()
    (tmp_path / "drafts" / "second.py").write_text(PAPER)
    output = run_pytest("drafts/second.py", "--import-mode=importlib", "--rootdir=drafts")
    for shown in (
        "refuted: x <= x**2",
        "Take x = 1/2.",
        "Expected: proved or supported.",
        "unknown: The trend was not reproduced. It rose.\nn   error\n10  0.5",
        "passed without a proof, as supported: second.py::figure-1",
        "2 proved, 2 refuted, 0 undefined, 1 supported, 1 unknown",
        "2 failed, 5 passed",
    ):
        assert shown in output


@pytest.mark.parametrize(
    ("weakest", "failing"),
    [("proved", ["supported", "unknown", "run-unknown"]), ("supported", ["unknown", "run-unknown"]), ("unknown", [])],
)
def test_the_option_says_which_verdicts_pass(run_pytest, weakest, failing):
    each_ends_as_it_is_named = """
        from verify import Claim, Experiment, Source
        from verify.cli import pytest_items
        from verify.papers.claims.records import JobResult, Record

        pytest_items.run = lambda job, settings, library: JobResult(
            Record(kind="claim", verdict=job.item.id.split("-")[-1], is_bad_input=job.item.id.startswith("bad"))
        )
        source = Source("Mine", [
            *(Claim(id, "x <= x") for id in ("proved", "supported", "unknown")),
            *(Experiment(id, print) for id in ("run-supported", "run-unknown")),
            Claim("expected-unknown", "x <= x", expect="unknown"),
            Claim("only-supported", "x <= x", expect="proved"),
            Claim("bad-unknown", "x <= x"),
        ])
    """
    output = run_pytest("mine.py", "--verify-pass", weakest, mine=each_ends_as_it_is_named)
    assert named(output, "FAILED ") == [*failing, "only-supported", "bad-unknown"]
    assert "1 proved, 0 refuted, 0 undefined, 3 supported, 4 unknown" in output


def test_claims_are_listed_and_chosen(run_pytest):
    output = run_pytest("--collect-only", "my_paper.py", "-k", "eq-3 or ordinary")
    assert named(output) == ["eq-3", "eq-3-repair", "test_ordinary"]
    assert "proved" not in output


def test_each_public_source_is_collected_once(run_pytest):
    sources = """
        from verify import Claim, Source
        from my_paper import source as paper
        same = appendix = Source("More", [Claim("lemma-1", "x <= x")])
        _data = Source("Not for pytest", [Claim("lemma-1", "x < x")])
    """
    output = run_pytest("--collect-only", "-k", "lemma", test_all=sources)
    assert named(output) == ["paper::lemma-1", "appendix::lemma-1"]


def test_xdists_workers_are_counted(run_pytest):
    output = run_pytest("my_paper.py::eq-2", "my_paper.py::lemma-1", "-p", "xdist.plugin", "-n", "1")
    for shown in ("Take x = 1/2.", "1 proved, 1 refuted, 0 undefined, 0 supported, 0 unknown", "1 failed, 1 passed"):
        assert shown in output


def test_another_project_is_left_alone(run_pytest):
    its_test = """
        import sys

        def test_it():
            assert not {"verify", "flint", "numpy", "my_paper"} & sys.modules.keys()
            import verify
            assert verify.OWN
    """
    output = run_pytest(script="raise SystemExit('imported')", verify="OWN = True", test_other=its_test)
    assert "1 passed" in output
    assert "proved" not in output
