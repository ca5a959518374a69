"""What is shown is what was checked: it reads back the same, and different statements never look alike."""

# ruff: noqa: RUF001

import random
import re
from collections import defaultdict

import pytest

import verify
from verify.engine.arguments import make_request
from verify.language.parser import parse
from verify.language.printing import to_text
from verify.language.statement import read_statement
from verify.language.tree import Call, Number, number, rational_value
from verify.notation.latex import to_latex
from verify.numeric.balls import NoEstimate
from verify.numeric.estimates import Estimates

pytestmark = pytest.mark.slow

NUMBERS = ["1", "2", "-2", "1/2", "0.5", "1e-3"]
REAL_FORMS = [
    *(f"({{}}) {operator} ({{}})" for operator in ("+", "-", "*", "*", "/", "**")),
    *(f"{name}({{}})" for name in ("-", "exp", "log", "sqrt", "abs", "sin", "sigmoid", "log2", "atanh")),
    *("max({}, {})", "({}) if x < 1 else ({})", "diff(x*({}), x)", "limit(t + ({}), t, 0)", "factorial(2)*({})"),
    *("sum(z[i]*({}) for i in range(3))", "max(z[i] + ({}) for i in range(1, 3))", "min(i*({}) for i in range(3))"),
]
NAMES = ["x", "e", "E", "pi", "π", "α", "alpha", "sigma", "log", "z_1", "z_i", "z[1]", "z[i]", "i", "x_e", "x_E"]
OTHER_FORMS = ["f({})", "[{}]", "({}, {})", "max({} for i in (0, 1))", "mean({} for i in range(2))"]
VARS = {"x": "reals", "alpha": "reals", "z_1": "reals", "z": "vector(3)"}
POINT = {name: parse(value) for name, value in {"x": "3/7", "alpha": "2/3", "z_1": "4/9"}.items()}
POINT["z"] = parse("(1/3, 2/5, 5/7)")


def expression(rng, leaves, forms, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(leaves)
    return rng.choice(forms).format(*(expression(rng, leaves, forms, depth - 1) for _ in range(2)))


def regrouped(tree):
    """Without what cannot change a value: a number's spelling, and the brackets in a product or before a sum."""
    if not isinstance(tree, Call):
        return tree
    if tree.head == "**" and rational_value(tree.args[1]) == 0.5:
        return regrouped(Call("sqrt", tree.args[:1]))
    parts = list(map(regrouped, tree.args))
    if tree.head == "/" and all(isinstance(part, Number) for part in parts) and parts[1].value:
        return Number(parts[0].value / parts[1].value)
    if tree.head in "+*":
        parts = [p for part in parts for p in (part.args if getattr(part, "head", "") == tree.head else [part])]
    return Call(tree.head, tuple(parts))


def look(latex):
    """Without what a reader cannot see."""
    return re.sub(r"\\left|\\right|\\,|\s", "", latex)


def value(stated):
    try:
        return Estimates(POINT).value(read_statement(**stated).claim.args[0])
    except NoEstimate:
        return None


def test_different_trees_look_different():
    rng, by_look = random.Random(0), defaultdict(dict)
    for _ in range(12_000):
        text = expression(rng, NAMES + NUMBERS, REAL_FORMS + OTHER_FORMS, rng.choice((1, 1, 2)))
        by_look[look(to_latex(parse(text)))][regrouped(parse(text))] = text
    assert len(by_look) > 4_000
    assert [list(trees.values()) for trees in by_look.values() if len(trees) > 1] == []


def test_plain_text_reads_back_as_the_same_tree():
    rng = random.Random(1)
    for _ in range(2_000):
        tree = parse(expression(rng, NAMES + NUMBERS, REAL_FORMS + OTHER_FORMS, 3))
        assert regrouped(parse(to_text(tree))) == regrouped(tree), to_text(tree)


def test_latex_reads_back_with_the_same_value():
    rng, compared = random.Random(2), 0
    for _ in range(500):
        claim = expression(rng, [*NUMBERS, "x", "E", "pi", "alpha", "z_1", "z[1]"], REAL_FORMS, 3)
        stated = make_request(f"({claim}) <= 0", VARS, (), None, None, 10).statement
        latex = to_latex(parse(stated["claim"]))
        try:
            again = make_request(f"${latex}$", VARS, (), None, None, 10).statement
        except verify.InputError:  # such as a loop over i inside another
            continue
        before, after = value(stated), value(again)
        if before is not None:
            compared += 1
            assert after is not None, latex
            assert abs(before - after) <= 1e-20 * abs(before), latex
    assert compared > 250


@pytest.mark.parametrize(
    ("claim", "vars", "where"),
    [
        ("e**x == exp(x)", None, None),
        ("z[1] == z_1", {"z": "vector(2)"}, None),
        ("sigma(x) == sigmoid(x)", None, {"sigma(x)": "x"}),
        ("α == alpha", None, None),
    ],
)
def test_a_refuted_equation_does_not_look_like_an_identity(claim, vars, where):
    result = verify.prove(claim, vars, where=where)
    left, right = map(to_latex, parse(result.statement["claim"]).args)
    assert (result.verdict, look(left) == look(right)) == ("refuted", False)
    assert f"{left} = {right}" in result._repr_latex_()


def test_a_range_is_shown_as_integers():
    assert to_latex(parse("max(x*(1 - x) for x in range(2))")).startswith(r"\max_{x = 0}^{1}")
    assert to_latex(number(2)) in to_latex(parse("sum(k for k in range(1, 3))"))


@pytest.mark.parametrize("assumption", ["x == y", "x == 1 or x**2 > y"])
def test_a_display_keeps_the_domain_of_a_variable_that_an_equation_names(assumption):
    assert r"x \in (0, \infty)" in verify.prove("x > 0", {"x": "(0, oo)"}, [assumption])._repr_latex_()
