"""Enclosures, normal forms and derivatives of random expressions, against their values at points."""

from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from verify.checker.algebra.derivative import derivative
from verify.checker.algebra.normal_form import expanded, factored
from verify.checker.algebra.terms import quotient_tree
from verify.checker.arithmetic.intervals import Interval, to_ball
from verify.checker.arithmetic.taylor import least_value
from verify.checker.definedness import resolve
from verify.checker.goals import Goal
from verify.checker.outcomes import Undecided, Undefined
from verify.checker.region import Region
from verify.language.statement import read_statement
from verify.language.tree import number
from verify.numeric.balls import NoEstimate
from verify.numeric.estimates import Estimates

pytestmark = pytest.mark.slow

_FORMS = [
    *("({}) + ({})", "({}) - ({})", "({})*({})", "({})/({})", "abs({})*({})", "({})**2 - ({})**3"),
    *("exp({}/2) + ({})", "log(({})**2) - ({})", "sqrt(({})**2*abs({}))", "sin({}) + cos({} + pi/2)"),
    *("atan({})*({})", "log(1 + exp({}))*sigmoid({})", "abs({})**(3/2) - ({})"),
]
EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "y", "x", "y", "1", "2", "1/3"]),
    lambda inner: st.builds(str.format, st.sampled_from(_FORMS), inner, inner),
    max_leaves=4,
)
SHARES = st.fractions(0, 1, max_denominator=12)
ENDS = st.sampled_from([(-3, -1), (-1, 2), (0, 1), (1, 4), (-2, 0)])


@st.composite
def places(draw):
    """A plain tree, a region on which it is defined, a point of the region, and the value there."""
    ends = {name: draw(ENDS) for name in "xy"}
    point = {name: number(low + (high - low) * draw(SHARES)) for name, (low, high) in ends.items()}
    statement = read_statement(f"{draw(EXPRESSIONS)} >= 0", {name: f"[{a}, {b}]" for name, (a, b) in ends.items()})
    region = Goal(Region(), statement.claim, statement.guards).advanced().region
    try:
        tree = resolve(statement.claim.args[0], region)
    except (Undecided, Undefined):
        assume(False)
    return tree, region, Estimates(point)


def is_close(left, right, tolerance=1e-25):
    return abs(left - right) <= tolerance * (1 + abs(left))


@given(places())
def test_an_enclosure_holds_the_value(place):
    tree, region, estimates = place
    value, bounds = estimates.fraction(tree), region.enclose(tree)
    slack = (1 + abs(value)) / Fraction(10**60)
    assert bounds.low <= value + slack
    assert value - slack <= bounds.high
    assert estimates.sign(tree) in region.signs(tree)


@given(places())
def test_the_normal_forms_keep_the_value(place):
    tree, region, estimates = place
    for form in (quotient_tree(*expanded(tree, region.signs)), factored(tree, region.signs).tree()):
        assert is_close(estimates.value(tree), estimates.value(form))


@given(places())
def test_the_thorough_form_keeps_the_value(place):
    tree, region, estimates = place
    try:
        form = quotient_tree(*expanded(tree, region.signs, thorough=True))
    except Undecided:
        assume(False)
    assert is_close(estimates.value(tree), estimates.value(form))


@given(EXPRESSIONS, ENDS, SHARES)
def test_what_is_found_defined_has_a_value_and_what_is_found_undefined_has_none(text, ends, share):
    statement = read_statement(f"{text} >= 0", dict.fromkeys("xy", "[{}, {}]".format(*ends)))
    region = Goal(Region(), statement.claim, statement.guards).advanced().region
    estimates = Estimates({"x": number(ends[0] + (ends[1] - ends[0]) * share), "y": number(ends[0])})
    try:
        plain = resolve(statement.claim.args[0], region)
    except Undecided:
        assume(False)
    except Undefined:
        with pytest.raises(NoEstimate):
            estimates.value(statement.claim.args[0])
    else:
        assert is_close(estimates.value(statement.claim.args[0]), estimates.value(plain))


@given(places())
def test_a_taylor_bound_is_below_the_value(place):
    tree, region, estimates = place
    near = {
        name: Interval(at.value - Fraction(1, 7), at.value + Fraction(1, 9)) for name, at in estimates.point.items()
    }
    least = least_value(tree, near, region.enclose)
    assume(least is not None)
    assert not least > to_ball(estimates.fraction(tree))


@given(places())
def test_a_derivative_that_is_defined_is_the_slope_on_both_sides(place):
    tree, _, estimates = place
    try:
        slope = estimates.value(derivative(tree, "x"))
    except NoEstimate:
        assume(False)
    for step in (Fraction(1, 10**25), Fraction(-1, 10**25)):
        moved = Estimates(estimates.point | {"x": number(estimates.point["x"].value + step)})
        quotient = (moved.fraction(tree) - estimates.fraction(tree)) / step
        assert is_close(slope, to_ball(quotient), 1e-9)
