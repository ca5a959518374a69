"""The certified values, against the known ones, the cvxpy programs, and the definitions by brute force."""

import json
from fractions import Fraction
from itertools import combinations_with_replacement, product
from pathlib import Path
from random import Random

import pytest
from sympy.utilities.iterables import multiset_partitions

from verify.checker.definedness import resolve
from verify.language.binding import substitute
from verify.language.samples import Row, Sample
from verify.language.statement import read_statement
from verify.metrics._programs import PROGRAMS
from verify.search.metric_evidence.evidence import recording

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "data/metric-values.jsonl").read_text().splitlines()]
CALLS = {name: f"{name}(S)" for name in CASES[0].keys() - {"id", "y_prob", "y_true"}} | {
    "binned_ece": "binned_ece(S, 10)"
}
TINY = Fraction(1, 10**9)


def bounds(text, *rows):
    tree = read_statement(f"{text} > 0", {"S": "sample"}, [], {}).claim.args[0]
    sample = Sample(tuple(Row(Fraction(v), y, Fraction(*weight or (1,))) for v, y, *weight in rows or [(0, 0)]))
    region = recording()
    return region.enclose(resolve(substitute(tree, {"S": sample.to_tree()}), region), 512)


def tied_rows(seed, most=7, counts=(1, 1, 2, 5)):
    random = Random(seed)
    grid = random.choice([2, 5, 12])
    return [
        (Fraction(random.randint(0, grid), grid), random.randint(0, 1), random.choice(counts))
        for _ in range(random.randint(1, most))
    ]


def is_tight(found):
    return found.high - found.low <= abs(found.low) / 10**12


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_known_values(case):
    for name in CALLS.keys() & case.keys():
        found = bounds(CALLS[name], *zip(case["y_prob"], case["y_true"], strict=True))
        if "." in case[name]:
            assert is_tight(found), name
            assert abs(found.low - Fraction(case[name])) < 1e-17, name
        else:
            assert found.exact == Fraction(case[name]), name


@pytest.mark.parametrize("name", PROGRAMS)
def test_agrees_with_the_program_on_ties(name):
    for seed in range(25):
        rows = tied_rows(seed, most=16 if seed < 3 else 7)
        found = bounds(CALLS[name], *rows)
        assert is_tight(found)
        sample = Sample(tuple(Row(v, y, Fraction(w)) for v, y, w in rows))
        assert float(found.low) == pytest.approx(PROGRAMS[name](sample).value, abs=1e-7)


@pytest.mark.parametrize("name", [*sorted(CALLS), "int_ce", "log_loss"])
def test_is_tight_near_the_ends(name):
    assert is_tight(bounds(CALLS.get(name, f"{name}(S)"), (TINY, 1), (2 * TINY, 0, 10**9), (1 - TINY, 1, 7)))


def cost(block):
    u = Fraction(sum(y * w for _, y, w in block), sum(w for *_, w in block))
    return sum(w * abs(v - u) for v, _, w in block)


@pytest.mark.parametrize("counts", [(1, 2), (Fraction(1, 2), Fraction(4, 3))])
def test_dce_is_the_best_partition_of_the_inputs(counts):
    for seed in range(20):
        rows = tied_rows(seed, 4, counts)
        inputs = [(v, y, 1) for v, y, w in rows for _ in range(w)] if counts[0] == 1 else rows
        splits = multiset_partitions(list(range(len(inputs))))
        least = min(sum(cost([inputs[k] for k in block]) for block in split) for split in splits)
        assert bounds("dce(S)", *rows).exact == least / sum(w for *_, w in rows)


def test_lower_dce_is_tight_and_lies_between_its_neighbours():
    for seed in range(25):
        rows = tied_rows(seed)
        found = bounds("lower_dce(S)", *rows)
        assert is_tight(found)
        assert bounds("smce(S)", *rows).exact / 2 <= found.high
        assert found.low <= bounds("dce(S)", *rows).high <= bounds("int_ce(S)", *rows).exact


def test_dce_splits_large_counts_among_blocks():
    rows = [("1/4", 1, 10**6), ("1/4", 0, 10**6), ("3/4", 1, 10**6), (0, 0, 10**6)]
    found = bounds("dce(S)", *rows)
    assert found.low == bounds("lower_dce(S)", *rows).low
    assert found.high - found.low < 1e-6
    assert bounds("dce(S)", (0, 1), (Fraction(1, 10**6), 0, 10**6 - 1)).exact == Fraction(1, 10**12)


def test_mmce_of_many_rows_is_the_double_sum():
    rows = [(Fraction(k, 20), k % 3 % 2) for k in range(15)]
    terms = " + ".join(f"({(y - u) * (z - v)})*exp(-{abs(u - v)})" for (u, y), (v, z) in product(rows, rows))
    gap = bounds(f"mmce(S) - sqrt({terms})/15", *rows)
    assert -1e-100 < gap.low <= 0 <= gap.high < 1e-100


@pytest.mark.parametrize(
    ("collection", "choices"),
    [
        ("bounded(2)", lambda n: product((-2, 2), repeat=n)),
        ("monotone(2)", lambda n: combinations_with_replacement((-2, 2), n)),
        ("intervals()", lambda n: ([a <= k < b for k in range(n)] for a, b in product(range(n + 1), repeat=2))),
    ],
)
def test_a_class_agrees_with_its_corners(collection, choices):
    for seed in range(15):
        rows = tied_rows(seed)
        places = sorted({v for v, *_ in rows})
        sums = [sum(w * (y - v) * h[places.index(v)] for v, y, w in rows) for h in choices(len(places))]
        body = "sum((y - v)*h(v) for v, y in S)"
        assert bounds(f"max({body} for h in {collection})", *rows).exact == max(sums)
        assert bounds(f"min(3*{body} + 1 for h in {collection})", *rows).exact == 3 * min(sums) + 1
        assert bounds(f"max(abs({body})/2 for h in {collection})", *rows).exact == max(map(abs, sums)) / 2


@pytest.mark.parametrize(
    ("spelled", "name"),
    [
        ("max(mean((y - v)*h(v) for v, y in S) for h in lipschitz(1, 1))", "smce"),
        ("max(mean((rate(S, v) - v)*h(v) for v, y in S) for h in lipschitz(2, 2))/2", "smce"),
        ("brier(S) - min(mean((v + h(v) - y)**2 for v, y in S) for h in lipschitz(1, 1))", "pgap"),
        ("max(mean((y - v)*h(logit(v)) for v, y in S) for h in lipschitz(1/4, 1))", "dual_smce"),
        (
            "log_loss(S) - min(mean(softplus(logit(v) + h(logit(v))) - y*(logit(v) + h(logit(v))) for v, y in S) "
            "for h in lipschitz(1, 4))",
            "dual_pgap",
        ),
    ],
)
def test_a_metric_spelled_out_has_the_same_value(spelled, name):
    for seed in range(3):
        rows = [((1 + 8 * v) / 10, y, w) for v, y, w in tied_rows(seed, 5)]
        gap = bounds(f"{spelled} - {name}(S)", *rows)
        assert -1e-15 < gap.low <= 0 <= gap.high < 1e-15


@pytest.mark.parametrize("name", [*sorted(CALLS.keys() - {"lower_dce"}), "dce", "int_ce", "brier", "log_loss"])
def test_predictions_may_be_irrational(name):
    call = CALLS.get(name, f"{name}(S)")
    exact = bounds(call.replace("S", "sample((sigmoid(2), 0), (sigmoid(-1), 1, 1/2), (1/2, 1))"))
    near = bounds(call, ("0.8807970779778823", 0), ("0.2689414213699951", 1, Fraction(1, 2)), ("1/2", 1))
    assert is_tight(exact)
    assert abs(exact.low - near.low) < 1e-14
