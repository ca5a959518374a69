"""Each untrusted evaluator against the checker's, on every function of the table and every operator."""

import math
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np
import pytest

from verify.checker.arithmetic.intervals import to_ball
from verify.checker.arithmetic.precision import working_at
from verify.checker.definedness import constant
from verify.checker.outcomes import Undecided, Undefined
from verify.checker.region import Region
from verify.language.binding import substitute
from verify.language.functions import FUNCTIONS, Function
from verify.language.statement import read_statement
from verify.language.tree import number
from verify.metrics._formulas import float_value
from verify.numeric.balls import BallEvaluator, NoValue, operation
from verify.numeric.draws import Draws
from verify.numeric.estimates import Estimates, rounded_text
from verify.numeric.probes import Probes

FORMULAS = [
    *(f"{name}({', '.join('xy'[: function.arity])})" for name, function in FUNCTIONS.items()),
    *("x + y", "x - y", "x*y", "x/y", "pi*x", "x**y", "x**3", "x**(-2)", "x**(1/3)", "(-2)**x", "log(x)**0"),
    *("0*log(x)", "x if x < y else 1/x", "1 if log(x) > 0 or y > 0 else 2"),
]
VALUES = [Fraction(text) for text in ("-2", "-1/2", "0", "1/4", "1", "3")]


def tree_of(formula):
    return read_statement(f"({formula}) == 0").claim.args[0]


def by_the_checker(tree, point):
    """Where it cannot tell, as for a negative base with a real exponent, an evaluator gives no value either."""
    try:
        return float(Region().enclose(constant(substitute(tree, {n: number(v) for n, v in point.items()}))).low)
    except (Undefined, Undecided):
        return np.nan


def on_balls(evaluate):
    try:
        with working_at(128):
            return float(evaluate())
    except NoValue:
        return np.nan


EVALUATORS = {
    "balls": lambda tree, at: on_balls(lambda: BallEvaluator().number(tree)({n: to_ball(v) for n, v in at.items()})),
    "estimates": lambda tree, at: on_balls(lambda: Estimates({n: number(v) for n, v in at.items()}).value(tree)),
    "draws": lambda tree, at: Draws({n: np.array([float(v)]) for n, v in at.items()}, 1)(tree)[0],
    "rows": lambda tree, at: float_value(tree, {n: float(v) for n, v in at.items()}),
}


@pytest.mark.parametrize("formula", FORMULAS)
def test_the_value_and_the_domain_are_the_checkers(formula):
    tree = tree_of(formula)
    for x, y in product(VALUES, VALUES if "y" in tree.free else VALUES[:1]):
        point = {"x": x, "y": y}
        expected = pytest.approx(by_the_checker(tree, point), nan_ok=True, abs=1e-12)
        assert {name: evaluate(tree, point) for name, evaluate in EVALUATORS.items()} == dict.fromkeys(
            EVALUATORS, expected
        ), point


@pytest.mark.parametrize("name", [name for name, function in FUNCTIONS.items() if function.arity == 1])
def test_a_function_on_a_column_of_points(name):
    tree = tree_of(f"{name}(x)")
    found = list(map(float, Probes({"x": list(map(to_ball, VALUES))}).values(tree)))
    assert found == pytest.approx([by_the_checker(tree, {"x": x}) for x in VALUES], nan_ok=True)
    if operation(name):
        at = VALUES.index(1 if name == "asin" else 3)
        assert found[at] == pytest.approx(float(getattr(mpmath, name.replace("abs", "fabs"))(int(VALUES[at]))))


@pytest.mark.parametrize(
    ("formula", "text"),
    [("1/3", "0.33333"), ("1/2", "0.5"), ("100", "100"), ("0", "0"), ("10**400", "1e+400"), ("-1.5e-9", "-1.5e-9")],
)
def test_a_rounded_value_has_no_trailing_zeros(formula, text):
    assert rounded_text(Estimates({}).value(tree_of(formula))) == text


def test_a_new_function_needs_one_declaration(monkeypatch):
    slope = "2*exp(x**2)/sqrt(pi)"
    declared = Function(r"\mathrm{erfi}(#1)", domain="x > -1", derivative=slope, shape="increasing", ends=("-oo", "oo"))
    monkeypatch.setitem(FUNCTIONS, "erfi", declared)
    test_the_value_and_the_domain_are_the_checkers("erfi(x)")
    test_a_function_on_a_column_of_points("erfi")
    assert by_the_checker(tree_of("sum(erfi(k) for k in range(3))"), {}) == pytest.approx(
        float(mpmath.erfi(1) + mpmath.erfi(2))
    )
    assert np.isnan(by_the_checker(tree_of("sum(erfi(-k) for k in range(3))"), {}))
    assert by_the_checker(tree_of("diff(erfi(x), x)"), {"x": 0}) == pytest.approx(2 / math.sqrt(math.pi))
