"""Claims of one run that cite each other."""

import pytest

import verify
from verify.engine import dispatch
from verify.papers.claims.loading import Loaded
from verify.papers.run.pool import results
from verify.papers.run.running import Settings, select

pytestmark = pytest.mark.slow

BASE = 'base = Claim("base", "exp(x) >= 1 + x")\nfalse = Claim("false", "exp(x) >= 2*x + 1", expect="refuted")'


def test_a_claim_runs_after_those_that_it_cites_and_each_is_decided_once(monkeypatch):
    base, outside = verify.Claim("base", "exp(x) >= 1 + x"), verify.Claim("outside", "cosh(x) >= 1")
    middle = verify.Claim("middle", "exp(x) >= x", steps=[base, outside])
    top = verify.Claim("top", "exp(x) + 1 >= x", steps=[middle, base.at(x="2*x"), outside])
    decided, decide = [], dispatch.Dispatch.decide
    monkeypatch.setattr(
        dispatch.Dispatch,
        "decide",
        lambda self, request, *more, **named: (
            decided.append(request.statement["claim"]) or decide(self, request, *more, **named)
        ),
    )
    jobs = select([Loaded("mine", verify.Source("Mine", [top, middle, base]))])
    verdicts = {job.item.id: found.record.verdict for job, found in results(jobs, Settings(), workers=2)}
    assert verdicts == dict.fromkeys(("base", "middle", "top"), "proved")
    assert sorted(decided) == sorted(claim.statement for claim in (base, outside, middle, top))
    assert decided[-2:] == [middle.statement, top.statement]


def test_the_report_shows_each_step_and_an_unproved_citation(cli, claims_file, tmp_path):
    mine = 'Claim("mine", "exp(2*y) > 2*y", steps=[base.at(x="2*y"), false.at(x="y"), "exp(y) > 2"])'
    file = claims_file(mine, "base", "false", before=BASE)
    for _ in ("afresh", "from the cache"):
        [claim, *_] = cli("run", file, "--json").json["claims"]
        assert [step["verdict"] for step in claim["steps"]] == ["proved", "refuted", "refuted"]
        assert "Step 2 cites false, which is not proved" in claim["reason"]
        page = (tmp_path / "reports/mine/claims.md").read_text(encoding="utf-8").replace("\\", "")
        assert "| 1 | base at x = 2*y: exp(x) &gt;= 1 + x | proved |" in page
        assert "Use the lemma base" in page


def test_a_change_in_a_cited_claim_is_not_hidden_by_the_cache(cli, claims_file):
    for relation, verdict in ((">=", "proved"), ("<=", "refuted")):
        file = claims_file('Claim("mine", "x <= x", steps=[base])', before=BASE.replace(">=", relation))
        assert cli("run", file, "--json").json["claims"][0]["steps"][0]["verdict"] == verdict


def test_a_cycle_is_bad_input_and_the_other_claims_still_run(cli, claims_file):
    circle = 'steps = []\na = Claim("a", "x <= x", steps=steps)\nb = Claim("b", "x <= x", steps=[a])\nsteps.append(b)'
    done = cli("run", claims_file("a", "b", 'Claim("c", "x <= x")', before=circle), "--json")
    assert done.returncode == 2
    assert "a cites b cites a" in done.stderr
    assert [claim["verdict"] for claim in done.json["claims"]] == ["unknown", "unknown", "proved"]
