"""Each law of integrals applies to one instance, and not to a near one at which it would give a false statement."""

import json
import math
from contextlib import suppress
from fractions import Fraction

import pytest

from verify.checker.arithmetic.quadrature import enclosure
from verify.checker.goals import Goal, goal_of
from verify.checker.outcomes import CertificateError, Undecided
from verify.checker.rules.abstract.context import Context, total
from verify.checker.rules.abstract.integrals import INTEGRAL_LAWS
from verify.checker.rules.abstract.laws import law_at
from verify.checker.theorems import ProofChecker
from verify.checker.work import Exhausted, limited
from verify.language.formulas import TRUE, conjuncts
from verify.language.statement import read_statement
from verify.language.tree import INFINITY, ONE, ZERO, number
from verify.search.deduction.facts import Knowledge, written
from verify.search.deduction.integrals.exchanges import closed_forms
from verify.search.deduction.integrals.finiteness import finite
from verify.search.deduction.integrals.premises import by_law
from verify.search.deduction.integrals.terms import Integral
from verify.search.deduction.place import Place
from verify.search.deduction.prover import Deduction

from .by_hand import is_accepted, proving, recall, stated, step
from .by_hand import total as entering

# Nothing is known of f, so it may be the indicator of a set that has no length.
VARIABLES = {"f": "function(reals, reals)", "D": "distribution([0, 1])", "n": "integers"}
WORK = 4_000  # enough for each instance at which a law applies
UNIT, HALF_LINE = "(0, 1)", "(0, oo)"


def on(term, interval=UNIT):
    return f'function({term} for x in "{interval}")'


def formula(term):
    return on(term, "reals")


def grid(term):
    return f'function({term} for k in "integers")'


def family(term, source, interval=UNIT):
    return f"function({on(term, interval)} for y in {source})"


def finite_on(term, low=0, high=1):
    return f"is_finite(integral({term}, x, {low}, {high}))"


ODD = "(1 if f(x) > 0 else -1)"

# A law: values at which it applies, and then changes to them, each with the false statement that would follow.
CASES = {
    "integral": (
        {"e": on("x")},
        ({"e": on("x - 1")}, "integral(x - 1, x, 0, 1) >= 0"),
        # The same for 1/x less any step function below it would make one number larger than all others.
        ({"e": on("1/x")}, "integral(1/x, x, 0, 1) >= 0"),
    ),
    "positive integral": (
        {"e": on("x")},
        ({"e": on("x", "(1, 1)")}, "integral(x, x, 1, 1) > 0"),
        ({"e": on("floor(x)")}, "integral(floor(x), x, 0, 1) > 0"),
        ({"e": on("1/x")}, "integral(1/x, x, 0, 1) > 0"),
    ),
    "integral of zeros": (
        {"e": on("abs(x) - x")},
        ({"e": on("abs(x) - x", "(-1, 1)")}, "integral(abs(x) - x, x, -1, 1) == 0"),
    ),
    "split integral": (
        {"e": on("x"), "m": "1/2"},
        ({"m": "2"}, "integral(x, x, 0, 1) == integral(x, x, 0, 2) + integral(x, x, 2, 1)"),
        ({"m": "-1"}, "integral(x, x, 0, 1) == integral(x, x, 0, -1) + integral(x, x, -1, 1)"),
        ({"e": on("1/x")}, finite_on("1/x", 0, "1/2")),
    ),
    "rising grid": (
        {"e": on("x"), "g": grid("k"), "n": "2"},
        ({"n": "-1"}, "0 <= -1"),
        ({"g": grid("k*(2 - k)")}, "integral(x, x, 0, 1) + integral(x, x, 1, 0) == integral(x, x, 0, 0)"),
        ({"e": on("1/x")}, "integral(1/x, x, 0, 1) + integral(1/x, x, 1, 2) == integral(1/x, x, 0, 2)"),
    ),
    "falling grid": (
        {"e": on("x"), "g": grid("-k"), "n": "2"},
        ({"n": "-1"}, "1 <= 0"),
        ({"g": grid("k*(2 - k)")}, "integral(x, x, 1, 0) + integral(x, x, 0, 1) == integral(x, x, 0, 0)"),
    ),
    "cauchy-schwarz for integrals": (
        {"e": on("x"), "g": on("1")},
        ({"e": on("1/x")}, "integral(1/x, x, 0, 1)**2 <= integral(1/x**2, x, 0, 1)*integral(1, x, 0, 1)"),
    ),
    "proper integral": (
        {"e": on("floor(3*x)*log(1 + x) + (1 if x > 1/2 else exp(x))")},
        *(
            ({"e": on(term)}, finite_on(term))
            for term in ("1/x", "x**(-2)", "1/(2 - x - floor(x + 1))", "f(x)", ODD, "sin(f(x))", "0**x/(x + 0**x)*f(x)")
        ),
        (
            {"e": on("1/(x - floor(x)) if x > 0 else 0", "(0, 1/2)")},
            finite_on("1/(x - floor(x)) if x > 0 else 0", 0, "1/2"),
        ),
        ({"e": on("1", HALF_LINE)}, finite_on("1", 0, "oo")),
    ),
    "improper integral": (
        {"e": on("exp(-x)/sqrt(x)", HALF_LINE), "s": "3/4"},
        ({"e": on("1/x"), "s": "2"}, finite_on("1/x")),
        ({"e": on("1/x")}, finite_on("1/x")),
        ({"e": on("1/(1 - x)")}, finite_on("1/(1 - x)")),
        ({"e": on("1/x", "(1, oo)")}, finite_on("1/x", 1, "oo")),
        ({"e": on("exp(-x)", "(-oo, 0)")}, finite_on("exp(-x)", "-oo", 0)),
        ({"e": on("1/x**2", "(-1, 1)")}, finite_on("1/x**2", -1, 1)),
        ({"e": on("f(x)*x*(1 - x)")}, finite_on("f(x)*x*(1 - x)")),
    ),
    "inner integral": (
        {"e": on("1/x", "(1, 3)"), "u": "1", "v": "2"},
        ({"u": "0"}, finite_on("1/x", 0, 2)),
        ({"e": on("1/x", "(-2, -1)"), "u": "-2", "v": "0"}, finite_on("1/x", -2, 0)),
        ({"e": on("1/x", "(0, 3)"), "u": "0"}, finite_on("1/x", 0, 2)),
    ),
    "joined integral": (
        {"e": on("x"), "m": "1/2"},
        ({"e": on("1/x")}, finite_on("1/x")),
        ({"e": on("1/(1 - x)")}, finite_on("1/(1 - x)")),
    ),
    "combined integral": (
        {"e": on("x"), "g": on("1"), "r": "2"},
        ({"e": on("1/x")}, finite_on("1/x + 2")),
        ({"g": on("1/x")}, finite_on("x + 2/x")),
    ),
    "dominated integral": (
        {"e": on("sign(x - 1/2)"), "g": on("1")},
        ({"e": on(ODD)}, finite_on(ODD)),
        ({"e": on("1/x")}, finite_on("1/x")),
        ({"e": on("1/x"), "g": on("2/x")}, finite_on("1/x")),
    ),
    "antiderivative": (
        {"e": on("1/x**2", "(1, oo)"), "g": formula("-1/x"), "u": "-1", "v": "0"},
        ({"g": formula("-2/x"), "u": "-2"}, "integral(1/x**2, x, 1, oo) == 2"),
        ({"u": "-2"}, "integral(1/x**2, x, 1, oo) == 2"),
        ({"v": "1"}, "integral(1/x**2, x, 1, oo) == 2"),
        ({"e": on("1/x**2", "(-1, 1)"), "u": "1", "v": "-1"}, "integral(1/x**2, x, -1, 1) == -2"),
        ({"e": on("1/x**2", "(2, 1)"), "u": "-1/2", "v": "-1"}, "integral(1/x**2, x, 2, 1) == -1/2"),
        ({"e": on("1/x**2", HALF_LINE), "u": "0"}, finite_on("1/x**2", 0, "oo")),
        ({"e": on("0", "(0, 2)"), "g": formula("floor(x)"), "u": "0", "v": "2"}, "0 == 2"),
        ({"e": on("0", "(-1, 1)"), "g": formula("abs(x)/x"), "v": "1"}, "0 == 2"),
        ({"e": on("0", "(0, 0)"), "g": formula("x/abs(x)"), "u": "1", "v": "-1"}, "0 == -2"),
        ({"e": on("1", HALF_LINE), "g": formula("x"), "u": "0", "v": "limit(t, t, oo)"}, finite_on("1", 0, "oo")),
        (
            {"e": on("cos(x)/x - sin(x)/x**2", "(1, oo)"), "g": formula("sin(x)/x"), "u": "sin(1)"},
            finite_on("cos(x)/x - sin(x)/x**2", 1, "oo"),
        ),
    ),
    "rising substitution": (
        {"e": on("1"), "g": on("x**2")},
        ({"g": on("x**2", "(0, 2)")}, "integral(1, x, 0, 1) == integral(abs(2*x), x, 0, 2)"),
        ({"g": on("x**2", "(1/2, 1)")}, "integral(1, x, 0, 1) == integral(abs(2*x), x, 1/2, 1)"),
        ({"g": on("2*x**2 - x")}, "integral(1, x, 0, 1) == integral(abs(4*x - 1), x, 0, 1)"),
        ({"g": on("x**2", "(0, -1)")}, "integral(1, x, 0, 1) == integral(abs(2*x), x, 0, -1)"),
        ({"e": on("1/x"), "g": on("x")}, finite_on("1/x")),
        ({"e": on("1", HALF_LINE), "g": on("x")}, finite_on("1", 0, "oo")),
    ),
    "falling substitution": (
        {"e": on("1"), "g": on("exp(-x)", HALF_LINE)},
        ({"g": on("2 - 2*x")}, "integral(1, x, 0, 1) == integral(2, x, 0, 1)"),
        ({"g": on("2*(1 - x)**2 - (1 - x)")}, "integral(1, x, 0, 1) == integral(abs(4*x - 3), x, 0, 1)"),
    ),
    "gamma integral": (
        {"w": "1", "s": "2", "r": "1", "p": "1"},
        ({"s": "0"}, finite_on("exp(-x)/x", 0, "oo")),
        ({"r": "0"}, finite_on("x", 0, "oo")),
        ({"p": "0"}, finite_on("exp(-1)/x", 0, "oo")),
    ),
    "beta integral": (
        {"w": "1", "s": "1", "t": "1"},
        ({"s": "0"}, finite_on("1/x")),
        ({"t": "0"}, finite_on("1/(1 - x)")),
    ),
    "factorial": ({"n": "3"}, ({"n": "n"}, "gamma(n + 1) == factorial(n)")),
    "enclosure": (
        {"e": on("exp(-x**2)"), "u": "0.7468", "v": "0.7469"},
        ({"u": "0.74683"}, "0.74683 <= integral(exp(-x**2), x, 0, 1)"),
        ({"v": "0.74682"}, "integral(exp(-x**2), x, 0, 1) <= 0.74682"),
        ({"e": on("1", "(1, 0)"), "u": "-2", "v": "-1/2"}, "integral(1, x, 1, 0) <= -1/2"),
        ({"e": on("sqrt(x - 2)**2"), "u": "-2", "v": "-1"}, "integral(sqrt(x - 2)**2, x, 0, 1) <= -1"),
    ),
    "sum of integrals": (
        {"h": family("x*y", "range(n)")},
        ({"h": family("y/x", "range(n)")}, finite_on("sum(y/x for y in range(n))")),
    ),
    "mean of integrals": (
        {"h": family("1 if y > x else 0", "D")},
        ({"h": family("1 if f(x + y) > 0 else 0", "D")}, finite_on("chance(f(x + y) > 0 for y in D)")),
        ({"h": family("1/(x + y)", "D")}, finite_on("mean(1/(x + y) for y in D)")),
        ({"h": family("1/y if 0 < y else 0", "D")}, finite_on("mean(1/y if 0 < y else 0 for y in D)")),
        (
            {"h": family("1 if x*y < 1 and y > 0 else 0", "D", HALF_LINE)},
            finite_on("chance(x*y < 1 and y > 0 for y in D)", 0, "oo"),
        ),
    ),
}
CHANGES = [(name, *change) for name, (_, *changes) in CASES.items() for change in changes]

STATEMENT = read_statement("0 == 0", VARIABLES)


def context():
    return Context(ProofChecker(STATEMENT), {}, Goal(goal_of(STATEMENT).region, TRUE))


def derived(name, at):
    """The checked proof of its conclusion, if the search finds its premise."""
    search, reader = Deduction(STATEMENT, goal_of(STATEMENT).region), context()
    search.real_steps, place = 4, Place(search, Knowledge([]))
    values = {key: reader.read(text) for key, text in at.items()}
    fact = None
    with suppress(Exhausted), limited(WORK):
        known = [finite(place, Integral.of(search.algebra, values["e"]))] if name.endswith("substitution") else []
        if name == "mean of integrals":
            known = closed_forms(place, search.algebra.term(values["h"]))
        fact = by_law(place, name, filter(None, known), **values)
    if not fact:
        return None
    proof = json.loads(json.dumps(written([{"rule": "recall", "of": fact}])))
    return ProofChecker(STATEMENT).check(Goal(reader.goal.region, total(fact.formula)), proof)


def test_every_law_has_its_cases():
    assert CASES.keys() == INTEGRAL_LAWS.keys()


@pytest.mark.parametrize("name", CASES)
def test_a_law_applies(name):
    assert derived(name, CASES[name][0])


@pytest.mark.parametrize(("name", "change", "wrong"), CHANGES, ids=[f"{name}: {wrong}" for name, _, wrong in CHANGES])
def test_a_law_needs_each_condition(name, change, wrong):
    at, reader = CASES[name][0] | change, context()
    try:
        _, conclusion = law_at(name, {key: reader.read(text) for key, text in at.items()}, reader.shapes)
    except CertificateError:
        assert "floor" in at["g"]  # it has no derivative, so the law is refused at once
        return
    assert reader.normal.formula(reader.read(wrong)) in conjuncts(reader.normal.formula(conclusion))
    assert derived(name, at) is None


@pytest.mark.parametrize("source", ['"integers [0, 5]"', "range(5)", '"(0, 1)" if x > 1/2', "D"])
def test_an_integral_is_over_an_interval(source):
    reader = context()
    with pytest.raises(CertificateError, match="interval"):
        law_at("integral of zeros", {"e": reader.read(f"function(0 for x in {source})")}, reader.shapes)


@pytest.mark.parametrize(("term", "is_proved"), [("x**2", True), ("f(x)", False), ("1/x", False)])
def test_a_certificate_cannot_leave_out_the_premise(term, is_proved):
    proof = [step("law", law="proper integral", name="k", at={"e": on(term)}, given=[]), recall()]
    assert is_accepted(proving(stated("0 == 0", {"f": VARIABLES["f"]}), [entering(*proof)])) == is_proved


def tree(text):
    return read_statement("x == 0", {"x": "reals"}).read(text, "number")


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("sqrt(x)", 2 / 3),
        ("sqrt(abs(x - 1/3))", (2 / 3) * ((1 / 3) ** 1.5 + (2 / 3) ** 1.5)),
        ("floor(5*x)", 2),
        ("max(x, 1/3)", 5 / 9),
        ("1 if 1/7 < x < 3/7 or x == 1/2 else 0", 2 / 7),
        ("sqrt(x - 1/2) if x > 1/2 else 0", math.sqrt(2) / 6),
        ("atan(9*x)", math.atan(9) - math.log(82) / 18),
        ("sigmoid(x)", math.log((1 + math.e) / 2)),
    ],
)
def test_an_enclosure_holds_the_value_across_kinks_and_jumps(term, value):
    least, most = enclosure(tree(term), "x", ZERO, ONE)
    assert least - 1e-15 <= value <= most + 1e-15
    assert most - least < 1e-9


@pytest.mark.parametrize(
    ("term", "high"),
    [("1/x", ONE), ("1/(x - 1/3)**2", ONE), ("exp(-x)", INFINITY), ("gamma(x + 1)", number(Fraction(1, 2)))],
)
def test_what_is_not_bounded_or_not_read_has_no_enclosure(term, high):
    with pytest.raises(Undecided):
        enclosure(tree(term), "x", ZERO, high)


@pytest.mark.parametrize(
    ("term", "is_zero"),
    [("sqrt(log(t))/t", True), ("t**(5/4)*exp(-t)", True), ("sqrt(t**2 + 1)/t", False), ("sqrt(t)/log(t)", False)],
)
def test_the_limit_of_a_product_with_a_root(term, is_zero):
    assert is_accepted(proving(stated(f"limit({term}, t, oo) == 0"), [])) == is_zero
