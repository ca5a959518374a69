import re
from dataclasses import replace
from pathlib import Path

import pytest

import verify
from verify.checker.goals import goal_of
from verify.checker.region import Region
from verify.checker.work import limited
from verify.cli.console import result_text
from verify.engine.arguments import make_request
from verify.engine.decide import decide
from verify.engine.jobs import random_test
from verify.numeric import solved_programs
from verify.search.counterexamples import reference_metrics
from verify.search.counterexamples.families import FAMILIES
from verify.search.metric_evidence import evidence
from verify.search.samples.premises import real_proof

pytestmark = pytest.mark.slow

SAMPLE = {"S": "sample"}


def prove(claim, vars=SAMPLE, **options):
    return verify.prove(claim, vars, timeout=120, **options)


def quick_request(claim, seed=0, vars=SAMPLE, assume=()):
    return replace(make_request(claim, vars, assume, {}, {}, 300), effort="quick", seed=seed)


def decided(claim, **stated):
    return decide(quick_request(claim, **stated))


@pytest.mark.parametrize(
    ("claim", "most_rows"),
    [
        ("1.01*smce(S)**2 <= pgap(S)", 1),
        ("pgap(S) <= 1.9*smce(S)", 2),
        ("2.1*dual_smce(S)**2 <= dual_pgap(S)", 2),
        ("dual_pgap(S) <= 3.9*dual_smce(S)", 1),
        ("dual_smce(S) <= 3*smce(S)", 2),
        ("smce(S) > 0", 1),
    ],
)
def test_a_bound_with_a_tightened_constant_is_refuted_with_no_hint(claim, most_rows):
    result = prove(claim)
    assert verify.check(result.certificate) == "refuted"
    assert len(result.witness["S"]["y_prob"]) <= most_rows


def test_moving_predictions():
    result = prove("smce(T) <= smce(S) + 1/2", SAMPLE | {"T": "same_labels(S)"})
    assert result.verdict == "refuted"
    assert result.witness["S"]["y_true"] == result.witness["T"]["y_true"]


def test_samples_and_real_variables_mix():
    result = prove("pgap(S) <= c*smce(S)", SAMPLE | {"c": "[1, 2]"}, assume=["size(S) >= 2"])
    assert result.verdict == "refuted"
    assert sum(result.witness["S"]["count"]) >= 2


def test_a_literal_sample_has_a_certified_value():
    assert prove("smce(sample((49/100, 1), (51/100, 0))) == 51/10000", {})
    assert prove("smce(sample((1/2, 1, 3), (1/2, 0))) == 1/5", {}).verdict == "refuted"


def test_a_literal_that_is_no_sample_is_bad_input():
    with pytest.raises(verify.InputError, match="predictions are in"):
        prove("smce(sample((2, 1))) > 0", {})


def test_a_float_violation_is_only_a_candidate(monkeypatch):
    measure = evidence.measure
    monkeypatch.setattr("verify.engine.decide.SAMPLE_WORK", 2_000)
    monkeypatch.setattr(evidence, "measure", lambda use: measure(use) + (use.head == "mmce"))
    result = decided("mmce(S) <= 4*sqrt(smce(S))").result
    assert result.verdict == "unknown"
    assert "could not confirm" in result.reason


def test_descents_stay_inside_an_interior_sample():
    result = prove("log_loss(S) <= 20", {"S": "interior_sample"})
    assert (result.verdict, len(result.witness["S"]["y_prob"])) == ("refuted", 1)


def test_a_large_count_is_shrunk_to_the_least():
    assert prove("brier(S) <= 100/sqrt(size(S))").witness["S"]["count"] == [10_001]


@pytest.mark.parametrize(
    ("claim", "more", "assume", "words"),
    [
        ("pgap(S) <= 2*smce(S) - smce(S)**2", {}, [], "is one of them"),
        ("2*dual_smce(S)**2 <= dual_pgap(S)", {}, [], "For every allowed h"),
        ("lower_dce(S) <= 2*smce(S)", {}, [], "by duality"),
        ("int_ce(S) <= 4*sqrt(smce(S))", {}, [], "what a partition gives"),
        ("smce(S) <= sqrt(log_loss(S)/2)", {"S": "interior_sample"}, [], "defines smce(S)"),
        ("dce(S) <= ece(S)", {}, [], "is calibrated"),
        ("abs(mmce(S) - mmce(T)) <= 2/size(S)", {"T": "replace_one(S)"}, [], "replaces"),
        (
            "sum(y - v for v, y in S) <= size(S)*binned_ece(S, B)",
            {"B": "integers [1, oo)"},
            [],
            "is one of them",
        ),
        ("ece(S) <= max(abs(rate(S, v) - v) for v, y in S)", {}, [], "mean label"),
        ("brier(S) == mean(v*(1 - v) for v, y in S)", {}, ["ece(S) == 0"], "<= ece(S)"),
    ],
)
def test_a_bound_is_proved_for_every_sample_and_explained(claim, more, assume, words):
    result = decided(claim, vars=SAMPLE | more, assume=assume).result
    assert verify.check(result.certificate) == "proved"
    assert words in result_text(result)


def test_a_kept_proof_costs_as_much_as_a_new_one():
    statement = make_request("exp(x) >= 1 + x", {}, [], {}, {}, 10).read()
    costs = []
    for _ in range(2):
        with limited(10**6) as allowance:
            assert real_proof(statement, goal_of(statement, Region()), 50)
        costs.append(10**6 - allowance.left)
    assert costs[0] == costs[1] > 0


def test_a_proved_bound_is_tested_with_the_programs(monkeypatch):
    solved = []
    solve = reference_metrics._solved
    monkeypatch.setattr(reference_metrics, "_solved", lambda *given: solved.append(given) or solve(*given))
    test = random_test(quick_request("smce(S) <= sqrt(pgap(S))"), is_open=True)
    search = test.search
    assert (test.refutation, search["programs"]) == (None, ["smce", "pgap"])
    assert sum(row["tried"] for row in search["families"] if row["family"] in FAMILIES) >= 100
    assert sum(metric == "pgap" for metric, _ in solved) >= 100
    assert not any(row["violations"] for row in search["families"])
    assert test.figure.startswith(b"\x89PNG")


def test_a_program_that_another_worker_has_solved_is_not_solved_again(monkeypatch):
    request = quick_request("smce(S) <= ece(S)")
    first = random_test(request, is_open=False)
    solved_programs.KNOWN.clear()
    monkeypatch.setitem(reference_metrics.PROGRAMS, "smce", lambda _: pytest.fail("it was solved again"))
    again = random_test(request, is_open=False, solved=first.solved)
    assert (again.search, again.solved) == (first.search, {})


def test_random_testing_follows_the_seed():
    first, again, other = (random_test(quick_request("mmce(S) <= brier(S)", seed), False).search for seed in (1, 1, 2))
    assert first == again != other


def test_a_counterexample_that_random_testing_finds_goes_to_the_checker():
    assert (
        verify.check(random_test(quick_request("ece(S) <= 2*smce(S)"), is_open=True).refutation.certificate)
        == "refuted"
    )


def test_the_manuals_probability_statements():
    page = (Path(__file__).parents[2] / "docs" / "sample-proofs.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(examples) == 2
    exec("".join(examples), {})
