"""The trace of the tactics, and switching one off."""

import json
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from verify.engine.arguments import make_request
from verify.engine.progress import report_interim
from verify.engine.proving import find
from verify.engine.worker import Worker, WorkFailed

pytestmark = pytest.mark.slow

REQUEST = make_request("x**2 + y**2 >= x*y + x + y - 1", {}, [], {}, {}, 120)
NEEDING = (Path(__file__).parents[1] / "data/tactic-statements.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("row", [*map(json.loads, NEEDING)], ids=lambda row: row["tactic"])
def test_a_tactic_that_no_benchmark_needs_proves_its_statement(row):
    """benchmarks/tactics.py shows that the other tactics do not."""
    request = replace(make_request(row["claim"], row["vars"], [], {}, {}, 120), effort="quick")
    finding = find(replace(request, is_traced=True))
    assert finding.result
    assert any(tally.successes for tally in finding.trace if tally.tactic == row["tactic"])


def test_a_tactic_that_is_switched_off_is_not_called():
    traced = find(replace(REQUEST, is_traced=True))
    winners = tuple(tally.tactic for tally in traced.trace if tally.successes and tally.tactic.startswith("by_"))
    assert winners
    without = find(replace(REQUEST, is_traced=True, without=winners, effort="quick"))
    assert without.trace
    assert not {tally.tactic for tally in without.trace} & set(winners)


def test_watching_changes_no_proof():
    assert find(REQUEST).result == find(replace(REQUEST, is_traced=True)).result


def test_the_command_shows_calls_successes_and_work(cli):
    words = "prove", "log(1 + x) <= x", "--var", "x=[0, oo)", "--timeout", 120, "--trace"
    rows = cli(*words, "--json").json["trace"]
    assert all(row["calls"] >= row["successes"] >= 0 <= row["work"] for row in rows)
    assert any(row["tactic"].startswith("by_") and row["successes"] and row["work"] for row in rows)
    assert cli(*words).stdout.split("\n\n")[-1].split()[:5] == [
        "tactic",
        "calls",
        "successes",
        "work",
        rows[0]["tactic"],
    ]


def test_a_job_that_times_out_leaves_what_it_reported():
    def reports_and_waits():
        report_interim(["so far"])
        time.sleep(600)

    with closing(Worker()) as worker, pytest.raises(WorkFailed, match="timed out") as failure:
        worker.run(reports_and_waits, 3)
    assert failure.value.interim == ["so far"]
