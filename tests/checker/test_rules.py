"""Each side condition of each rule, with a false statement that the rule would prove without it."""

import pytest

from verify import CertificateError, check


def anchor(fact, at, upward=True, **fields):
    parts = {"start": [], "defined": [], "slope": []}
    return {"rule": "anchor", "fact": fact, "variable": "x", "at": at, "upward": upward, **parts, **fields}


def cases(on, holds=(), fails=(), **fields):
    return {"rule": "cases", "on": on, "holds": list(holds), "fails": list(fails), **fields}


def increasing(fact, function):
    return {"rule": "increasing", "fact": fact, "function": function}


def rewrite(fact, form):
    return {"rule": "rewrite", "fact": fact, "as": form}


def substitute(value, proof=()):
    return {"rule": "substitute", "variable": "x", "value": value, "proof": list(proof)}


# name: (claim, domain of x, assumptions, a point of the domain, proof)
SOUND = {
    "anchor upward": ("exp(x) >= 1 + x", "[0, oo)", [], "1", [anchor("exp(x) >= 1 + x", "0")]),
    "anchor downward": ("exp(x) >= 1 + x", "(-oo, 0]", [], "0", [anchor("exp(x) >= 1 + x", "0", upward=False)]),
    "anchor, strict": ("exp(x) > 1 + x", "(0, 1)", [], "1/2", [anchor("exp(x) > 1 + x", "0", strict_slope=True)]),
    "anchor with a far end": (
        "log(1 + x) <= x",
        "(-1, 0]",
        [],
        "0",
        [anchor("log(1 + x) <= x", "0", upward=False, far=["x > -1"])],
    ),
    "square": ("sqrt(x) <= (1 + x)/2", "[0, oo)", [], "0", [increasing("sqrt(x) <= (1 + x)/2", "square")]),
    "exp": ("log(1 + exp(x)) > x", "reals", [], "0", [increasing("log(1 + exp(x)) > x", "exp")]),
    "rewrite": ("x**2 - 2*x + 2 > 0", "reals", [], "0", [rewrite("x**2 - 2*x + 2 > 0", "(x - 1)**2 + 1")]),
    "cases": ("abs(x) >= x", "reals", [], "0", [cases("x >= 0")]),
    "substitute": ("exp(x) == 1 + x", "[0, 0]", [], "0", [substitute("0")]),
    "a positive denominator": ("x*E > 1", "reals", ["x > exp(-1)"], "1", []),
    "a negative denominator": ("x < -1", "(-oo, 0)", ["(x + 1)/x > 0"], "-2", []),
    "an assumption guards the claim": ("1/x > 0", "reals", ["x > 0"], "1", []),
    "only the taken branch counts": ("(1/x if x != 0 else 1) != 0", "reals", [], "0", [cases("x != 0")]),
}

UNSOUND = {
    "no steps": ("x >= 0", "[-1, 1]", [], "0", []),
    "open end is not closed": ("x > 0", "[0, 1]", [], "1", []),
    "anchor: negative at the anchor": ("x >= 1", "[0, oo)", [], "1", [anchor("x >= 1", "0")]),
    "anchor: falling": ("1 - x >= 0", "[0, oo)", [], "0", [anchor("1 - x >= 0", "0")]),
    "anchor: wrong side": ("x >= 0", "[-1, 1]", [], "0", [anchor("x >= 0", "0")]),
    "anchor: wrong direction": ("x >= 0", "[-1, 0]", [], "0", [anchor("x >= 0", "0", upward=False)]),
    "anchor: strict at the anchor": ("x > 0", "[0, 1]", [], "1", [anchor("x > 0", "0", strict_slope=True)]),
    "anchor: strict from a weak slope": ("0*x > 0", "(0, 1]", [], "1", [anchor("0*x > 0", "0")]),
    "anchor: flat, not strict": ("0*x > 0", "(0, 1]", [], "1", [anchor("0*x > 0", "0", strict_slope=True)]),
    "anchor: across a pole": ("-1/x >= 0", "[1, 2]", [], "1", [anchor("-1/x >= 0", "-1", far=["x <= 2"])]),
    "anchor: the slope only at the point": (
        "x**2 - 4*x >= 0",
        "[2, 3]",
        [],
        "2",
        [anchor("x**2 - 4*x >= 0", "0", far=["x <= 3"])],
    ),
    "anchor: a near bound passed off as far": (
        "x**2 - 4*x >= 0",
        "[2, 3]",
        [],
        "2",
        [anchor("x**2 - 4*x >= 0", "0", far=["x >= 2"])],
    ),
    "anchor: a far bound that does not hold": (
        "2*x - x**2 >= 0",
        "[0, 3]",
        [],
        "0",
        [anchor("2*x - x**2 >= 0", "0", far=["x <= 1"])],
    ),
    "anchor: a far bound that moves": (
        "2*x - x**2 >= 0",
        "[0, 3]",
        [],
        "0",
        [anchor("2*x - x**2 >= 0", "0", far=["x <= x"])],
    ),
    "anchor: between the integers": (
        "x**2 - 2*x >= 0",
        "integers [0, 5]",
        [],
        "0",
        [anchor("x**2 - 2*x >= 0", "0", far=["x <= 5"])],
    ),
    "anchor: an equality": ("x == 0", "[0, 1]", [], "0", [anchor("x == 0", "0")]),
    "anchor: an equality, turned round": ("0 == x", "[0, 1]", [], "0", [anchor("0 == x", "0")]),
    "anchor: a near bound in disguise": (
        "x**2 - 4*x >= 0",
        "[2, 3]",
        [],
        "2",
        [anchor("x**2 - 4*x >= 0", "0", far=["-x <= -2"])],
    ),
    "anchor: an anchor that moves": ("(x - 2)**2 >= 1", "[5/2, 3]", [], "3", [anchor("(x - 2)**2 >= 1", "6 - 2*x")]),
    "anchor: across a jump": (
        "(x if x < 1 else x - 5) >= 0",
        "[0, 2]",
        [],
        "0",
        [anchor("(x if x < 1 else x - 5) >= 0", "0")],
    ),
    "square: a negative larger side": ("x >= 1", "[-3, -2]", [], "-2", [increasing("x >= 1", "square")]),
    "square: an equality": ("x == -x", "[1, 2]", [], "1", [increasing("x == -x", "square")]),
    "square: an equality, turned round": ("-x == x", "[1, 2]", [], "1", [increasing("-x == x", "square")]),
    "log: negative sides": ("2*x >= x", "[-2, -1]", [], "-1", [increasing("2*x >= x", "log")]),
    "an unlisted function": ("x >= 1", "[0, 1]", [], "1", [increasing("x >= 1", "cos")]),
    "rewrite: another expression": ("x >= 0", "reals", [], "0", [rewrite("x >= 0", "x**2")]),
    "rewrite: an undefined form": ("x >= 0", "reals", [], "0", [rewrite("x >= 0", "exp(log(x))")]),
    "rewrite: no evident sign": ("x >= 0", "reals", [], "0", [rewrite("x >= 0", "x")]),
    "cases: one branch": ("x >= 0", "reals", [], "0", [cases("x >= 0")]),
    "cases: the boundary": ("abs(x) > 0", "reals", [], "1", [cases("x > 0")]),
    "cases: an undefined condition": ("x > 0", "reals", [], "1", [cases("log(x) > 0")]),
    "substitute: not equal": ("x == 0", "[0, 1]", [], "0", [substitute("0")]),
    "a denominator of either sign": ("x > -1", "reals", ["x != 0", "(x + 1)/x > 0"], "1", []),
    "a negative denominator ignored": ("x > -1", "(-oo, 0)", ["(x + 1)/x > 0"], "-2", []),
    "an undefined claim that cancels": ("x/x == 1", "reals", [], "1", []),
    "exp of log": ("exp(log(x)) == x", "reals", [], "1", []),
    "root of a square": ("sqrt(x**2) == x", "reals", [], "1", []),
    "a factor 0": ("0*log(x) == 0", "[0, 1]", [], "1", []),
    "an undefined assumption": ("x > 0", "reals", ["log(x) > 0"], "2", []),
    "assumptions in the wrong order": ("x > 0", "reals", ["1/x > 0", "x > 0"], "2", []),
    "an undefined alternative": ("x >= 0 or log(x) > 0 or x < 0", "reals", [], "2", [cases("x >= 0")]),
    "a derivative at a kink": ("diff(abs(x), x) <= 1", "reals", [], "1", [cases("x >= 0")]),
    "a derivative at a seam": ("diff(max(x, 0), x) <= 1", "reals", [], "1", [cases("x >= 0")]),
    "a limit with two values": ("limit(abs(t)/t, t, 0) == 1", "reals", [], "1", []),
    "a limit from one side only": ("limit(sqrt(t), t, 0) == 0", "reals", [], "1", []),
    "a limit of 0 times infinity": ("limit(exp(-t)*exp(t), t, oo) == 0", "reals", [], "1", []),
    "an empty domain": ("1 < 0", "(1, 0)", [], "1/2", []),
    "contradictory assumptions": ("1 < 0", "reals", ["x > 1", "x < 0"], "2", []),
}


@pytest.fixture
def proof_of(certificate):
    def build(claim, domain, assume, example, proof):
        return certificate("proved", claim, {"x": domain}, assume, example={"x": example}, proof=proof)

    return build


@pytest.mark.parametrize("name", SOUND)
def test_accepts(name, proof_of):
    assert check(proof_of(*SOUND[name])) == "proved"


@pytest.mark.parametrize("name", UNSOUND)
def test_rejects(name, proof_of):
    with pytest.raises(CertificateError) as error:
        check(proof_of(*UNSOUND[name]))
    assert "syntax error" not in str(error.value)
    assert "field" not in str(error.value)


def test_an_anchor_needs_the_gap_defined_all_the_way(proof_of):
    claim, positive = "log(x**2 - 2*x + 2) >= 0", [rewrite("x**2 - 2*x + 2 > 0", "(x - 1)**2 + 1")]
    stated = (claim, "[1, oo)", ["x**2 - 2*x + 2 > 0"], "1")
    assert check(proof_of(*stated, [anchor(claim, "1", slope=positive, defined=positive)])) == "proved"
    with pytest.raises(CertificateError, match="not evident"):
        check(proof_of(*stated, [anchor(claim, "1", slope=positive)]))


def test_a_substituted_value_is_free_of_its_variable(proof_of):
    with pytest.raises(CertificateError, match="depends on x"):
        check(proof_of("x == 0", "[0, 0]", [], "0", [substitute("2*x")]))
