"""floor, binomial, the inverse sines, erf and gamma: their values, enclosures, slopes and properties."""

from fractions import Fraction
from itertools import combinations_with_replacement, product

import mpmath
import pytest

from verify import CertificateError, InputError, check
from verify.checker.arithmetic.intervals import Interval, enclose_operation
from verify.checker.definedness import constant, decide
from verify.checker.outcomes import Undecided, Undefined
from verify.checker.region import Region
from verify.checker.rules.properties import PROPERTIES, stated_by
from verify.language.statement import read_statement
from verify.language.tree import difference, number
from verify.numeric.estimates import Estimates

REFERENCES = {
    **{name: getattr(mpmath, name) for name in ("floor", "ceil", "asin", "acos", "asinh", "acosh", "erf", "erfc")},
    **{name: getattr(mpmath, name) for name in ("gamma", "loggamma", "digamma", "ln")},
    "normal_cdf": mpmath.ncdf,
}
POINTS = [Fraction(text) for text in ("-5/2", "-1", "-1/3", "0", "1/2", "1", "1.4616321449683", "2", "7/2")]


def value_of(text):
    return float(Region().enclose(constant(read_statement(f"{text} == 0").claim.args[0])).low)


def is_in_domain(name, x):
    positive = dict.fromkeys(("gamma", "loggamma", "digamma", "ln"), x > 0)
    return (positive | {"asin": abs(x) <= 1, "acos": abs(x) <= 1, "acosh": x >= 1}).get(name, True)


@pytest.mark.parametrize("name", REFERENCES)
def test_values_and_domains(name):
    for x in POINTS:
        if is_in_domain(name, x):
            assert value_of(f"{name}({x})") == pytest.approx(float(REFERENCES[name](float(x))), abs=1e-12)
        else:
            with pytest.raises(Undefined):
                value_of(f"{name}({x})")


@pytest.mark.parametrize("name", sorted(REFERENCES.keys() - {"digamma"}))
def test_slopes(name):
    x = 1.25 if name == "acosh" else 0.25
    assert value_of(f"limit(diff({name}(t), t), t, {x})") == pytest.approx(float(mpmath.diff(REFERENCES[name], x)))


@pytest.mark.parametrize("name", ["floor", "asin", "asinh", "erf", "loggamma", "digamma"])
def test_an_enclosure_holds_every_value(name):
    for low, high in combinations_with_replacement(POINTS, 2):
        bounds = enclose_operation(name, [Interval(low, high)], 64)
        for x in (x for x in POINTS if low <= x <= high and is_in_domain(name, x)):
            assert bounds.low - 1e-12 <= float(REFERENCES[name](float(x))) <= bounds.high + 1e-12


@pytest.mark.parametrize(
    "claim",
    [
        "binomial(10, 3) == 120 and binomial(3, 4) == 0 and binomial(3, -1) == 0 and binomial(-2, -3) == 0",
        "gamma(5) == 24 and gamma(5/2) == 3*sqrt(pi)/4 and digamma(3) - digamma(1) == 3/2",
        "asin(-1/2) == -pi/6 and acos(-1) == pi and asin(sqrt(3)/2) == pi/3 and asin(-1/sqrt(2)) == -pi/4",
        "floor(log2(8)) == 3 and ceil(log2(8)) == 3 and floor(-pi) == -4",
        "erf(0) == 0 and erf(2) + erf(-2) == 0",
    ],
)
def test_exact_values(claim):
    assert decide(read_statement(claim).claim, Region())


@pytest.mark.parametrize("text", ["binomial(1/2, 1)", "binomial(3, 1/2)", "binomial(-1/2, 1)", "binomial(1, 5/2)"])
def test_a_binomial_is_for_integers(text):
    with pytest.raises(Undefined):
        value_of(text)


@pytest.mark.parametrize("text", ["limit(floor(t), t, 1)", "limit(diff(floor(t), t) + ceil(t), t, 0)"])
def test_a_jump_has_no_limit(text):
    with pytest.raises(Undecided):
        value_of(text)


@pytest.mark.parametrize("name", PROPERTIES)
def test_each_property_is_true_wherever_it_is_accepted(name):
    checked = 0
    for at in (*product(POINTS), *product(POINTS, POINTS)):
        try:
            stated = stated_by(name, list(map(number, at)), Region())
        except (CertificateError, Undefined):
            continue
        for fact in stated:
            sign = Estimates({}).sign(difference(*fact.args))
            assert {"<": sign < 0, "<=": sign <= 0, "==": sign == 0, ">=": sign >= 0}[fact.head], at
            checked += 1
    assert checked


def by(name, fact, *at):
    return {"rule": "property", "fact": fact, "name": name, "at": list(at)}


def replacing(fact, term, value):
    return {"rule": "replace", "fact": fact, "term": term, "by": value, "proof": []}


def rising(fact):
    parts = {"start": [], "defined": [], "slope": []}
    return {"rule": "anchor", "fact": fact, "variable": "x", "at": "0", "upward": True, "far": ["x <= 1"], **parts}


@pytest.fixture
def proof_of(certificate):
    return lambda domain, *steps: certificate(
        "proved", steps[-1]["fact"], {"x": domain}, [], example={"x": "1"}, proof=list(steps)
    )


def test_properties_and_replacing_prove(proof_of):
    assert check(proof_of("reals", by("floor", "floor(x) <= x", "x"))) == "proved"
    shift = by("factorial", "factorial(x + 1) == (x + 1)*factorial(x)", "x")
    last = replacing("log(factorial(x + 1)) > log(factorial(x))", "factorial(x + 1)", "(x + 1)*factorial(x)")
    assert check(proof_of("integers [1, oo)", shift, last)) == "proved"


@pytest.mark.parametrize(
    ("domain", "step"),
    [
        ("reals", by("floor", "floor(x) < x", "x")),
        ("(0, oo)", by("integers", "x >= 1", "x")),
        ("integers", by("integers", "x >= 1", "x")),
        ("integers [1, oo)", by("integers", "x/2 >= 1", "x/2")),
        ("(0, oo)", by("digamma increases", "digamma(x) <= digamma(1)", "x", "1")),
        ("integers", by("factorial", "x >= 0", "x")),
        ("integers", by("turns", "sin(pi*x/2) == 0", "0", "x/2")),
        ("reals", by("floor", "x >= 1")),
        ("reals", by("another", "x >= 1", "x")),
        ("[1, 2]", replacing("x >= 2", "x", "2")),
        ("[0, 1]", rising("-floor(x) >= 0")),
    ],
)
def test_each_side_condition_stops_a_false_claim(proof_of, domain, step):
    with pytest.raises(CertificateError):
        check(proof_of(domain, step))


def test_a_users_own_name_wins():
    own = read_statement("gamma(3) + floor == 8", where={"gamma(t)": "2*t", "floor": "2"})
    assert decide(own.claim, Region())
    assert list(read_statement("gamma*erf > 0").domains) == ["erf", "gamma"]
    for claim, where in (("gamma(1 - x) <= gamma", None), ("f(2) > 0", {"f(gamma)": "gamma(3)"})):
        with pytest.raises(InputError, match="is a variable here"):
            read_statement(claim, where=where)
