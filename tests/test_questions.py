"""`verify.ask`, and `verify ask`."""

import pytest

import verify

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
    ],
)
def test_ranges(claim, value):
    reply = asked("range", claim)
    assert (reply.value, reply.answer) == (value, value is not None)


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
