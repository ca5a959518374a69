"""`verify.ask`, and `verify ask`."""

import random
from fractions import Fraction

import pytest

import verify
from verify.language.domains import parse_domain
from verify.language.statement import read_statement
from verify.language.tree import number
from verify.numeric.balls import NoValue
from verify.numeric.estimates import Estimates

pytestmark = pytest.mark.slow

HUBER = "x**2/2 if abs(x) <= 1 else abs(x) - 1/2"
POSITIVE = {"x": "(0, oo)"}


def asked(*given, **options):
    reply = verify.ask(*given, **options)
    assert all(verify.check(result.certificate) == result.verdict for result in reply.results)
    return reply


@pytest.mark.parametrize(
    ("question", "expression", "vars", "answer"),
    [
        ("convex", "x*log(x)", POSITIVE, True),
        ("concave", "x*log(x)", POSITIVE, False),
        ("convex", "max(0, 1 - x)", None, True),
        ("convex", "-abs(x)", None, False),  # though its second derivative is 0 wherever it has one
        ("convex", "0 if x > 0 else -1", {"x": "[0, 1]"}, False),
        ("convex", "log(x)", None, False),
        ("increasing", "x if x < 0 else x - 1", None, False),
        ("monotone", "exp(-x)", None, True),
        ("monotone", "x**2", None, False),
        ("monotone", "a*x", None, True),  # for each a, in one direction or the other
        ("monotone", "exp(a*x)", None, True),
        ("monotone", "(a - 1)*x**3", None, True),
        ("monotone", "x**3 + a*x", None, False),
        ("increasing", "a*x + b", {"a": "[0, 1]"}, True),  # a and b are not free for the two points
    ],
)
def test_shapes(question, expression, vars, answer):
    assert asked(question, expression, vars).answer is answer


def test_a_given_constant():
    assert asked("lipschitz", HUBER, constant=1)
    assert asked("lipschitz", HUBER, constant="0.99").answer is False
    assert asked("lipschitz", "abs(c*t)", {"c": "(0, oo)"}, variable="t", constant="c")
    assert asked("smooth", "abs(x)", constant=1000).answer is False
    assert asked("lipschitz", "sin(x)", where={"c": "1"}, constant="c")
    assert asked("smooth", "x**2", where={"L": "1", "f(t)": "2*t"}, constant="f(L)")
    assert asked("lipschitz", "x**2", {"x": "[0, 1]", "b": "[0, 1]"}, constant="2*b").answer is False


def test_the_least_constant():
    reply = asked("smooth", "softplus(x)")
    assert (reply.value, [result.verdict for result in reply.results]) == ("1/4", ["proved", "refuted"])
    assert asked("lipschitz", "x**2").answer is None


def test_extreme_values():
    assert asked("maximum", "p*(1 - p)").summary == "The maximum is 1/4, at p = 1/2."
    assert "never reaches 0" in asked("minimum", "exp(x)").summary


@pytest.mark.parametrize(
    ("claim", "value"),
    [
        ("exp(-x) <= 1 - x/2", "[0, 1.593624]"),
        ("x**2 < 2", "(-sqrt(2), sqrt(2))"),
        ("exp(x) > 1 + x", "(-oo, 0) or (0, oo)"),
        ("log(x) >= 0", "[1, oo)"),
        ("(x - 3.14159)**2 > 1e-9", "(-oo, 3.141558] or [3.141622, oo)"),  # the first scan steps over the gap
        ("x**2 < 0", None),
        ("sqrt((x - 20)*(21 - x)) >= 0", "[20, 21]"),
        ("sqrt(-x*(x - 20)*(x - 21)) >= 0", "(-oo, 0] or [20, 21]"),
        ("sqrt(2 - x**2) <= 0", "[-sqrt(2), -sqrt(2)] or [sqrt(2), sqrt(2)]"),
        ("abs(x**3 + x - 1) <= 1e-9", "[0.68232780342, 0.68232780424]"),
        ("sqrt(x**3 + x - 1) <= -1", None),
        ("log(x) > 0 and x < 5", "(1, 5)"),
        ("(log(x) if x < 5 else 1/(x - 7)) > 0", "(1, 5) or (7, oo)"),
        ("x > 1e12", "(1000000000000, oo)"),
    ],
)
def test_ranges(claim, value):
    reply = asked("range", claim)
    assert (reply.value, reply.answer) == (value, value is not None)


def test_a_range_names_every_part_of_the_domain():
    assert asked("range", "log(x - 4) <= 0").summary == (
        "It has no value for x in (-oo, 4]. It holds for x in (4, 5]. It fails for x in (5, oo)."
    )
    assert "not decided for x in (1.593624, 1.593625)" in asked("range", "exp(-x) <= 1 - x/2").summary


def test_a_point_that_hides_in_an_enclosure_leaves_the_range_undecided():
    assert verify.ask("range", "sqrt(x**3 + x - 1) <= 0", timeout=2).answer is None


def holds(formula, **point):
    try:
        return Estimates({name: number(x) for name, x in point.items()}).holds(read_statement(formula).claim)
    except NoValue:
        return False


@pytest.mark.parametrize("seed", range(12))
def test_a_range_agrees_with_brute_force(seed):
    rng = random.Random(seed)
    roots = [rng.randrange(-120, 120) for _ in range(rng.choice((2, 3)))]
    roots[1] = roots[0] + rng.choice((0, 1))
    inner = rng.choice(("", "-")) + "*".join(f"(x - ({root}))" for root in roots)
    claim = rng.choice(("sqrt({})", "log({})", "1/({})", "{}")).format(inner) + rng.choice((" >= 0", " <= 0", " > 0"))
    reply = asked("range", claim)
    assert reply.answer is (reply.value is not None)
    named = [parse_domain(text).constraints("x") for text in (reply.value or "").split(" or ") if text]
    for x in (root + Fraction(step, 4) for root in roots for step in range(-8, 9)):
        point = Estimates({"x": number(x)})
        assert holds(claim, x=x) == any(all(map(point.holds, ends)) for ends in named), (claim, x)


@pytest.mark.parametrize("seed", range(8))
def test_a_shape_agrees_with_brute_force(seed):
    rng = random.Random(seed)
    formula = rng.choice(("a*x**3 + {}*a*x", "a*abs(x - {})", "x**2 + {}*a*x", "max(a*x, {})")).format(
        rng.choice((-1, 2))
    )
    grid = [Fraction(k, 4) for k in range(-4, 5)]
    tree = read_statement(f"{formula} == 0").claim.args[0]
    rows = [[Estimates({"a": number(a), "x": number(x)}).value(tree) for x in grid] for a in grid]
    triples = [row[k : k + 3] for row in rows for k in range(len(grid) - 2)]
    on_the_grid = {
        "monotone": all(row in (sorted(row), sorted(row, reverse=True)) for row in rows),
        "increasing": all(row == sorted(row) for row in rows),
        "convex": all(2 * middle <= left + right for left, middle, right in triples),
    }
    for question, expected in on_the_grid.items():
        assert verify.ask(question, formula, {"a": "[-1, 1]", "x": "[-1, 1]"}).answer is expected, (question, formula)


@pytest.mark.parametrize(
    ("given", "options", "cause"),
    [
        (("convx", "x"), {}, "did you mean 'convex'"),
        (("convex", "x <= 1"), {}, "relation|number"),
        (("convex", "lg(x)"), {}, "unknown function 'lg'"),
        (("convex", "u*v"), {}, "u or v"),
        (("convex", "u"), {"variable": "v"}, "does not use v"),
        (("convex", "x**3", None, ["x > 0"]), {}, "as its domain"),
        (("increasing", "x + c", None, (), {"c": "-2*x"}), {}, "pass that as an argument"),
        (("convex", "x"), {"constant": 1}, "take a constant"),
        (("lipschitz", "x**2"), {"constant": "2*b"}, "the constant uses b"),
        (("smooth", "x**3", None, (), {"c": "6*x"}), {"constant": "c"}, "cannot use x"),
        (("range", "x <= y"), {}, "one real variable"),
    ],
)
def test_bad_input_is_named(given, options, cause):
    with pytest.raises(verify.InputError, match=cause) as caught:
        verify.ask(*given, **options)
    assert "asked_about" not in str(caught.value)


def test_the_command(cli):
    done = cli("ask", "concave", "-x**2", "--save", "kept", "--json")
    assert (done.returncode, done.json["answer"]) == (0, True)
    assert cli("check", "kept", "--json").json["accepted"] == 1
    assert cli("ask", "convex", "-x**2").stdout.startswith("No: it is not convex.")
