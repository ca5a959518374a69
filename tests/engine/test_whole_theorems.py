"""Whole theorems from end to end: verdicts, witnesses, the sharpest constant, and what is printed."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import verify
from verify.cli.console import result_page, result_text
from verify.notation.text import MEASURABILITY, point_text

FILES = [Path(__file__).parents[2] / f"benchmarks/data/theorems-{name}.jsonl" for name in ("development", "shared")]
ROWS = {row["id"]: row for file in FILES for row in map(json.loads, file.read_text(encoding="utf-8").splitlines())}
QUICK = [
    "geometric-sum", "three-points", "strongly-monotone-gradient", "summation-by-parts-index", "self-bounding-lost-two",
    "frank-wolfe-from-zero", "minimax-without-convexity", "minimiser-is-stable-two-below",
]  # fmt: skip
PATIENT = 600
SMOOTH = {"f": "function(space, reals)", "L": "(0, oo)", "x": "space"}


def decided(id):
    row = ROWS[id]
    return verify.prove(row["claim"], row["vars"], row["assume"], row.get("where"), PATIENT, steps=row.get("steps", ()))


@pytest.mark.parametrize("id", QUICK)
def test_a_row_gets_its_verdict_and_a_certificate(id):
    result = decided(id)
    assert verify.check(result.certificate) == result.verdict == ("proved" if ROWS[id]["truth"] else "refuted")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "vars", "assume", "steps", "sharpest"),
    [
        ("inner(u, v) <= C*norm(u)**2 + norm(v)**2/3", {"u": "space", "v": "space"}, [], [], "3/4"),
        ("f(x - w*grad(f, x)) <= f(x)", SMOOTH | {"C": "(0, oo)", "w": "(0, C/L]"}, ["is_smooth(f, L)"], [], "2"),
        (
            "s[T] >= s[0] + C*T",
            {"s": "sequence(reals)", "T": "integers [0, oo)"},
            ["all(s[t + 1] >= s[t] + 3/2 for t in range(T))"],
            ["all(s[t + 1] >= s[t] + C for t in range(T))"],
            "3/2",
        ),
    ],
    ids=["in the claim", "in a domain", "in a step"],
)
def test_the_sharpest_constant_is_certified_on_both_sides(claim, vars, assume, steps, sharpest):
    result = verify.prove(claim, vars, assume, timeout=PATIENT, best="C", steps=steps)
    assert verify.check(result.certificate) == "proved"
    assert result.best["closed_form"] == sharpest
    assert verify.check(result.best["counterexample"]["certificate"]) == "refuted"
    assert 0 < abs(Fraction(result.best["fails_at"]) - Fraction(sharpest)) < 0.01


def test_a_length_is_no_constant():
    result = verify.prove(
        "sum(a[t] for t in range(T)) <= 3",
        {"a": "sequence([0, 1])", "T": "integers [0, oo)"},
        best="T",
        timeout=PATIENT,
    )
    assert (result.verdict, result.reason) == ("unknown", "T is a length or an index, and not a constant.")


def test_a_witnesss_weights_add_up_to_one():
    assert sum(Fraction(weight) for _, weight in decided("paley-zygmund-lost-square").witness["D"]) == 1


@pytest.mark.parametrize(
    ("point", "shown"),
    [
        ({"f": {"of": "u", "is": "u[0]**2"}, "x": ["1"]}, "f = (u -> u**2), x = 1"),
        ({"f": {"of": "u", "is": "u[0]**2"}, "x": ["1", "0"]}, "f = (u -> u[0]**2), x = (1, 0)"),
        ({"f": {"of": "u", "is": "u[0]*u[1]"}}, "f = (u -> u[0]*u[1])"),
        (
            {"f": {"of": "u", "is": "abs(u[0])", "grad": ["sign(u[0])"]}, "x": ["0"]},
            "f = (u -> abs(u), with the subgradient sign(u)), x = 0",
        ),
    ],
)
def test_a_vector_is_a_number_only_in_one_dimension(point, shown):
    assert point_text(point, {"claim": "norm(grad(f, x)) <= L", "vars": SMOOTH, "assume": [], "where": {}}) == shown


def test_each_view_gives_the_means_that_are_assumed_finite():
    result = decided("markov-any-sign")
    assert "assuming is_finite(mean(x for x in D))" in result_text(result)
    assert result_text(result).count("is_finite") == 1  # a chance always is
    pages = [result_page(result, False, "md", []), result_page(result, False, "tex", []), result._repr_latex_()]
    assert all("is finite" in page for page in pages)
    assert all(MEASURABILITY in page for page in (*pages, result_text(result)))


def test_that_rows_are_predictions_and_labels_is_not_assumed():
    read = [{"rule": "total", "name": "t", "defined": [], "proof": []}]
    absurd = [
        {"rule": "instantiate", "of": "rows", "value": "(-1, 0)", "given": [], "name": "h"},
        {"rule": "recall", "of": "h"},
    ]
    proof = [{"rule": "assume", "name": "rows" + "'" * n, "defined": read} for n in range(4)]
    proof.append({"rule": "total", "name": "t", "defined": absurd, "proof": absurd})
    statement = {"claim": "smce(D) <= -1", "vars": {"D": "distribution(reals, reals)"}, "assume": [], "where": {}}
    header = {"format": "calverify-certificate", "version": 1, "verdict": "proved", "statement": statement}
    with pytest.raises(verify.CertificateError):
        verify.check(header | {"example": {"D": [[["0", "0"], "1"]]}, "proof": proof})


def test_a_later_step_uses_the_member_that_an_earlier_one_names():
    steps = ["any(a[j] >= 1 for j in range(n))", "a[j] <= sum(a[i] for i in range(n))"]
    vars = {"n": "integers [1, oo)", "a": "vector(n, [0, oo))"}
    result = verify.prove("sum(a[i] for i in range(n)) >= 1", vars, steps[:1], timeout=PATIENT, steps=steps)
    assert [result.verdict, *(step["verdict"] for step in result.steps)] == ["proved"] * 3


@pytest.mark.parametrize(("formula", "x"), [("7*u**2", "3"), ("7*u[0]**2", ["3"])])
def test_a_hint_in_one_dimension_may_be_written_as_results_are(formula, x):
    hints = {"counterexample": {"f": {"of": "u", "is": formula}, "L": "14", "x": x}}
    result = verify.prove("norm(grad(f, x)) <= L", SMOOTH, ["is_smooth(f, L)"], timeout=PATIENT, hints=hints)
    assert (result.witness["f"]["is"], result.witness["x"]) == ("7*u[0]**2", ["3"])
