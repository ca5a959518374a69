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


def concave(fact, low, high):
    parts = {"at_low": [], "at_high": [], "defined": [], "bend": []}
    return {"rule": "concave", "fact": fact, "variable": "x", "low": low, "high": high, **parts}


def boxes(fact, cuts="."):
    return {"rule": "boxes", "fact": fact, "variables": ["x"], "cuts": cuts}


def change(meaning, value, known=(), new="t"):
    fields = {"variable": "x", "new": new, "is": meaning, "value": value, "known": list(known)}
    return {"rule": "change", **fields, "inverse": [], "proof": []}


def periodic(fact, period, proof=()):
    return {"rule": "periodic", "fact": fact, "variable": "x", "period": period, "repeats": [], "proof": list(proof)}


def induction(fact, at):
    return {"rule": "induction", "fact": fact, "variable": "x", "at": at, "start": [], "rise": []}


def by_itself(step, domain, example, assume=()):
    """A case whose claim is the fact of its only step."""
    return step["fact"], domain, list(assume), example, [step]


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
    "anchor at an open end": by_itself(
        anchor("x*log(x) < 0", "0", limit=True, far=["x < 1/4"], strict_slope=True), "(0, 1/4)", "1/8"
    ),
    "anchor at infinity": by_itself(
        anchor("atan(x) + 1/x > pi/2", "oo", False, far=["x > 0"], strict_slope=True), "(0, oo)", "1"
    ),
    "concave": by_itself(concave("log(1 + x) >= x*log(2)", "0", "1"), "[0, 1]", "0"),
    "boxes": by_itself(boxes("exp(x) > 2*x", "x=1 . ."), "[0, 2]", "0"),
    "boxes: only the integers": by_itself(boxes("(2*x - 1)**2 > 0", "x=1/2 . ."), "integers [0, 1]", "0"),
    "boxes: outside an assumption": by_itself(boxes("x > 1/2", "x=3/4 . ."), "[0, 2]", "2", ["x**3 > 1"]),
    "change": ("x**2 - 2*x + 1 >= 0", "reals", [], "0", [change("x - 1", "t + 1")]),
    "periodic": by_itself(
        periodic("sin(x) + cos(x) < 2", "2*pi", [boxes("sin(x) + cos(x) < 2", "x=1 . x=4 . .")]),
        "reals",
        "0",
    ),
    "induction": by_itself(induction("log(factorial(x)) >= (x - 1)*log(1/2)", "1"), "integers [1, oo)", "1"),
    "special angles": ("sin(pi/4)*cos(pi/6)*x == sqrt(6)*x/4", "reals", [], "0", []),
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
    "anchor: a negative limit": by_itself(anchor("log(x) >= 0", "0", limit=True), "(0, oo)", "1"),
    "anchor: a limit says nothing of the point": by_itself(anchor("0**x <= 0", "0", limit=True), "[0, 1]", "1"),
    "anchor: a limit from the other side": by_itself(anchor("-atan(1/x) >= 0", "0", limit=True), "(0, 1)", "1/2"),
    "anchor: negative at infinity": by_itself(anchor("1/x - 1 >= 0", "oo", False, far=["x > 0"]), "(0, oo)", "1"),
    "anchor: the wrong infinity": by_itself(anchor("-exp(-x) >= 0", "oo"), "reals", "1"),
    "anchor: a pole on the way from infinity": by_itself(anchor("1/x >= 0", "oo", False), "[-2, -1]", "-1"),
    "anchor: no limit at infinity": by_itself(anchor("x >= 0", "-oo"), "reals", "1"),
    "concave: convex": by_itself(concave("x**2 - x >= 0", "0", "1"), "[0, 1]", "0"),
    "concave: negative at the low end": by_itself(concave("x - 1/2 >= 0", "0", "1"), "[0, 1]", "1"),
    "concave: negative at the high end": by_itself(concave("1/2 - x >= 0", "0", "1"), "[0, 1]", "0"),
    "concave: below the ends": by_itself(concave("x - x**2 >= 0", "0", "1"), "[-1, 1]", "0"),
    "concave: above the ends": by_itself(concave("x - x**2 >= 0", "0", "1"), "[0, 2]", "0"),
    "concave: strict at an end": by_itself(concave("x - x**2 > 0", "0", "1"), "[0, 1]", "1/2"),
    "concave: across a kink": by_itself(concave("abs(x) - 1 >= 0", "-1", "1"), "[-1, 1]", "1"),
    "concave: across a pole": by_itself(concave("2 - 1/x**2 >= 0", "-1", "1"), "[1/2, 1]", "1"),
    "concave: bent only at the point": by_itself(concave("x - x**3 >= 0", "-1", "1"), "[-1, 1]", "1", ["x**3 >= -1/8"]),
    "concave: ends that move": by_itself(concave("x*(x - 1) >= 0", "x - 2", "x + 2"), "[0, 1]", "0"),
    "concave: an equality": by_itself(concave("x - x**2 == 0", "0", "1"), "[0, 1]", "0"),
    "boxes: negative inside": by_itself(boxes("(x - 1/3)**2 > 1/10**6", "x=1/2 . ."), "[0, 1]", "0"),
    "boxes: a part left out": by_itself(boxes("x < 3/4", "x=1/2 ."), "[0, 1]", "0"),
    "boxes: no box": by_itself(boxes("x < 3/4", ""), "[0, 1]", "0"),
    "boxes: zero on a cut": by_itself(boxes("x**2 > 0", "x=0 . ."), "[-1, 1]", "1"),
    "boxes: an endless range": by_itself(boxes("x < 5", "x=1 . ."), "[0, oo)", "0"),
    "boxes: a kink inside": by_itself(boxes("abs(x) > 1/10"), "[-1/4, 1]", "1"),
    "boxes: the remainder counts": by_itself(boxes("1 - x**10 > 0"), "[-2, 2]", "0"),
    "boxes: the edge of an assumption": by_itself(boxes("x > 1", "x=1 . ."), "[0, 2]", "2", ["x**3 >= 1"]),
    "boxes: an integer on a cut": by_itself(boxes("(x - 1)**2 > 0", "x=1 . ."), "integers [0, 2]", "0"),
    "change: not onto": ("x > 0", "reals", [], "1", [change("x", "exp(t)")]),
    "change: an undefined meaning": ("x > 0", "reals", [], "1", [change("log(x)", "exp(t)")]),
    "change: one branch of a root": ("x >= 0", "reals", [], "1", [change("x**2", "sqrt(t)", ["t >= 0"])]),
    "change: a bound that does not hold": ("x > 0", "reals", [], "1", [change("x", "t", ["t > 0"])]),
    "change: an old name": ("x > 0", "reals", [], "1", [change("1", "x", ["x > 0"], new="x")]),
    "change: a value that holds the variable": ("x > 0", "reals", [], "1", [change("1", "x*t", ["t > 0"])]),
    "periodic: no such period": by_itself(periodic("cos(x) > 0", "1"), "reals", "0"),
    "periodic: a period of 0": by_itself(periodic("cos(x) > 0", "0"), "reals", "0"),
    "periodic: a negative period": by_itself(periodic("cos(x) > 0", "-2*pi"), "reals", "0"),
    "periodic: a period that moves": by_itself(periodic("x*0 - 1 > 0", "x"), "(0, oo)", "1"),
    "periodic: the range is forgotten": by_itself(periodic("cos(x) > 0", "2*pi"), "[7, 10]", "7"),
    "periodic: only on the integers": by_itself(periodic("cos(pi*x/2) > -1/2", "4"), "integers", "0"),
    "induction: negative at first": by_itself(induction("x >= 1", "0"), "integers [0, oo)", "1"),
    "induction: strict at first": by_itself(induction("x > 0", "0"), "integers [0, oo)", "1"),
    "induction: falling": by_itself(induction("factorial(x) <= 2", "1"), "integers [1, oo)", "1"),
    "induction: below the first": by_itself(induction("x >= 1", "1"), "integers [0, oo)", "1"),
    "induction: over the reals": by_itself(induction("cos(2*pi*x) > 0", "0"), "[0, oo)", "0"),
    "induction: from a fraction": by_itself(induction("cos(2*pi*x) < 0", "1/2"), "integers [1, oo)", "1"),
    "induction: from a moving start": by_itself(induction("x >= 1", "x + 1"), "integers [0, oo)", "1"),
    "induction: rising only at the point": by_itself(induction("x**2 >= 9*x", "0"), "integers [5, oo)", "9"),
    "a special angle in another quarter": ("sin(3*pi/4) == cos(3*pi/4)", "reals", [], "0", []),
    "the arctangent of a tangent": ("atan(tan(x)) == x", "[2, 3]", [], "2", []),
    "rewrite: a term that may be 0": by_itself(rewrite("x**2 + x**4 > 0", "x**2 + x**2*x**2"), "reals", "1"),
    "rewrite: a negative term": by_itself(rewrite("x**2 + x >= 0", "x**2 + x*1"), "reals", "1"),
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
