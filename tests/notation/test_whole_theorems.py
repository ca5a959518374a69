"""Sequences, vectors, functions, means and quantifiers, as papers write them."""

import json
from pathlib import Path

import pytest

import verify
from verify.engine.arguments import make_request
from verify.notation.reader.macros import Macros
from verify.notation.reader.source import with_macros
from verify.notation.reader.tex import lexemes_of

ROWS = {
    row["id"]: row
    for row in map(json.loads, (Path(__file__).parents[1] / "data/notation.jsonl").read_bytes().splitlines())
}
REFUSED = {
    "series": "infinite series",
    "conditional-expectation": "conditional means",
    "big-O": "big-O",
    "dual-norm": "dual norm",
    "matrix": "matrices",
    "argmin": "argmin",
    "pi-as-function": "Define pi",
}
SPACE = {"f": "function(space, reals)", "x": "space", "y": "space"}
SEQUENCE = {"a": "sequence(reals)", "T": "integers [1, oo)"}


def read(claim, vars=None, where=None):
    return make_request(claim, vars, (), where, None, 10).statement


def test_what_is_assumed_of_a_random_variable_holds_almost_surely():
    stated = read(r"\Pr[X \ge a] \le \mathbb{E}[X]/a \text{ for } a > 0, X \ge a/2")
    assert "chance(X < a/2 for X in D_X) == 0" in stated["assume"]


def written_out(row):
    macros = Macros()
    list(macros.expanded(lexemes_of(row["preamble"])))
    return with_macros(row["latex"], macros) if row["preamble"] else row["latex"]


@pytest.mark.parametrize("name", REFUSED)
def test_what_the_language_lacks_is_refused_by_name(name):
    with pytest.raises(verify.InputError, match=REFUSED[name]):
        read(ROWS[name]["latex"], ROWS[name]["vars"])


@pytest.mark.slow
@pytest.mark.parametrize("row", [row for name, row in ROWS.items() if name not in REFUSED], ids=lambda row: row["id"])
def test_a_papers_notation_is_read_and_gets_no_wrong_verdict(row):
    verdict = verify.prove(written_out(row), row["vars"], where=row.get("where"), timeout=1).verdict
    assert verdict in ("supported", "unknown", "proved" if row["truth"] else "refuted")


READ = [
    (r"\operatorname*{\mathbb{E}}[X^2] \ge 0", {}, "mean(X**2 for X in D_X) >= 0"),
    (r"\mathbb{E}_{S \sim D^n}[S_1] \le 1", {}, "mean(S[0] for S in iid(D, n)) <= 1"),
    (
        r"\Pr_{S \sim D^n}[\sum_{i=1}^n i S_i > 0] \le 1",
        {},
        "chance(sum((i + 1)*S[i] for i in range(n)) > 0 for S in iid(D, n)) <= 1",
    ),
    (r"\int_1^2 \frac{dx}{x} \le \int_0^1 \frac{t\,dt}{2}", {}, "integral(1/x, x, 1, 2) <= integral(t/2, t, 0, 1)"),
    (r"\int_{\mathbb{R}} e^{-|x|} \,{\rm d}x = 2", {}, "integral(exp(-abs(x)), x, -oo, oo) == 2"),
    (r"f(y) \ge f(x) + \nabla f(x)^\top (y - x)", SPACE, "f(y) >= f(x) + inner(grad(f, x), y - x)"),
    (r"|\langle x, 2y \rangle| \le \|x\|_2 \|y\|^2_2", SPACE, "abs(inner(x, 2*y)) <= norm(x)*norm(y)**2"),
    (r"\sum_{t=0}^{T-1} a_{t+1} \ge a_0", SEQUENCE, "sum(a[t + 1] for t in range(T)) >= a[0]"),
    (
        r"\prod_{t=1}^T a_t \le \sup_{t \in [T]} a_t",
        SEQUENCE,
        "prod(a[t] for t in range(1, T + 1)) <= max(a[t] for t in range(1, T + 1))",
    ),
    (
        r"\inf_{s > 0} e^{-s} \le \max_{u \in [0, 1]} u",
        None,
        'inf(exp(-s) for s in "(0, oo)") <= sup(u for u in "[0, 1]")',
    ),
    (r"\exists c > 0 \forall x \ge 0: x \le c", None, 'any(all(x <= c for x in "[0, oo)") for c in "(0, oo)")'),
    (
        r"\mathbb{E}_{z \sim D}[z] \ge \Pr_{z \sim D}(z > 1)",
        {"D": "distribution(reals)"},
        "mean(z for z in D) >= chance(z > 1 for z in D)",
    ),
    (r"\mathbb{E}[aX]^2 \le a \mathbb{E} X^2", None, "mean(a*X for X in D_X)**2 <= a*mean(X**2 for X in D_X)"),
    (r"\int_0^\infty e^{-x} \,\mathrm{d}x + 1 = 2", None, "integral(exp(-x), x, 0, oo) + 1 == 2"),
    (r"\lfloor x \rfloor \le \lceil \arcsin x \rceil", None, "floor(x) <= ceil(asin(x))"),
    (r"1 + 2 + \dots + T \ge 1", {"T": "integers [1, oo)"}, "sum(i for i in range(1, T + 1)) >= 1"),
    (r"x > 0 \iff x^3 > 0", None, "implies(x > 0, x**3 > 0) and implies(x**3 > 0, x > 0)"),
]


@pytest.mark.parametrize(("written", "vars", "plain"), READ)
def test_what_has_one_reading_is_read(written, vars, plain):
    assert read(written, vars)["claim"] == plain


@pytest.mark.parametrize(
    ("written", "vars", "cause"),
    [
        (r"1 + 3 + \dots + (2T - 1) = T^2", {"T": "integers [1, oo)"}, "how the dots go on"),
        (r"a_1 + a_3 + \dots + a_T \ge 0", SEQUENCE, "how the dots go on"),
        (r"\|x\|_1 \ge 0", SPACE, "Euclidean"),
        (r"\|Ax\| \ge 0", SPACE, "matrix"),
        (r"x + 1 \ge 0", SPACE, "vector"),
        (r"\mathbb{E}(X - 1)^2 \ge 0", None, "square brackets"),
        (r"\mathbb{E}_t[X] \ge 0", None, "subscript"),
        (r"\exists c > 0: x \le c \text{ for } x < 1", None, "inside the quantifier"),
        (r"x \overset{x < 1}{\le} 1", None, "condition of the claim"),
    ],
)
def test_a_refusal_names_its_cause(written, vars, cause):
    with pytest.raises(verify.InputError, match=cause):
        read(written, vars)
