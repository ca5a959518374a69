import math
from fractions import Fraction

import pytest

import verify
from verify.checker.definedness import decide
from verify.checker.finite.members import TooMany
from verify.checker.outcomes import Undecided, Undefined
from verify.checker.region import Region
from verify.language.statement import read_statement

WHERE = {
    "D": "sample((0, 1, 3), (1/2, 0, 2))",
    "ones(T)": "sum(y for v, y in T)",
    "average(s, t)": "(s[0] + 1/2, (t*s[1] + s[0])/(t + 1))",
    "descend(g, t)": "g + 1 - sigmoid(g)",
    "chaos(x, t)": "4*x*(1 - x)",
}


def truth(claim):
    return decide(read_statement(claim, where=WHERE).claim, Region())


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("sum(i**2 for i in range(1, 1001))", "1000*1001*2001/6"),
        ("sum(1/i for i in range(3, 3))", "0"),
        ("sum(i*j for i in range(4) for j in range(i) if j != 1)", "6"),
        ("mean(i for i in range(10) if i > 6)", "8"),
        ("mean(y - v for v, y in D)", "2/5"),
        ("sum(y for v, y in sample((v/2, y, 2) for v, y in D))", "6"),
        ("min(v for v, y in sample((i/4, 1, i) for i in range(3)))", "1/4"),
        ("mean(ones(T)**2 for T in iid(D, 50))", "50*6/25 + 30**2"),
        ("max(ones(T) - size(T)/2 for T in iid(D, 8))", "4"),
        ("mean(mean((ones(T) - ones(U))**2 for U in iid(D, 30)) for T in iid(D, 30))", "2*30*6/25"),
        ("mean(1/ones(T) if ones(T) > 1 else 0 for T in iid(D, 2))", "9/50"),
        ("mean(mean(1/v for v, y in T) if ones(T) == 0 else 0 for T in iid(D, 2))", "8/25"),
        ("mean(sum(s[i]*i for i in range(6))**2 for s in signs(6))", "55"),
        ("mean(ones(sample((0, 1) if s[i] > 0 else (1, 0) for i in range(3))) for s in signs(3))", "3/2"),
        ("iterate(average, (0, 0), 2001)[1]", "500"),
        ("sum(softmax((1, 2, pi)))", "1"),
        ("logsumexp([log(k) for k in range(1, 4)])", "log(6)"),
        ("sum(sqrt(k**2/9) + (-1)**k + factorial(k) for k in range(4))", "12"),
        ("sum(diff(x**k, x) for x in [2] for k in range(1, 4))", "17"),
    ],
)
def test_values_are_exact(left, right):
    assert truth(f"{left} == {right}")
    assert truth(f"{left} < {right} + 1e-60")
    assert not truth(f"{left} <= {right} - 1e-60")


@pytest.mark.parametrize(
    "tree",
    [
        "mean(i for i in range(0))",
        "sum(1/i for i in range(2))",
        "sum(i for i in range(1/2))",
        "sum((1, 2)[i] for i in range(3))",
        "(1, 2)[-1]",
        "sum((-i)**(1/2) for i in range(2))",
        "mean(1 for T in iid(D, 0))",
        "iterate(descend, 0, -1)",
        "sum(v for v, y in sample((i, 1) for i in range(3)))",
        "sum(v for v, y in sample((0, i) for i in range(3)))",
        "sum(v for v, y in sample((0, 1, i - 1) for i in range(3)))",
        "sum(1 for x in [log(i) for i in range(2)])",
    ],
)
def test_what_has_no_value_is_undefined(tree):
    with pytest.raises(Undefined):
        truth(f"{tree} >= 0")


def test_a_long_run_is_followed_in_balls_and_only_once():
    g, states = -100.0, []
    for _ in range(3000):
        states.append(g)
        g += 1 - 1 / (1 + math.exp(-g))
    assert truth(f"abs(mean(iterate(descend, -100, t) for t in range(3000)) - {sum(states) / 3000}) < 1e-9")


def test_precision_rises_until_a_chaotic_run_is_known():
    # The run is sin(2**t * x)**2.
    assert truth("abs(iterate(chaos, sin(1)**2, 500) - sin(2**500)**2) < 1e-20")


def test_a_tie_between_balls_is_not_decided():
    with pytest.raises(Undecided):
        truth("sum(log((i + 1)/i) for i in range(1, 500)) <= log(500)")


@pytest.mark.parametrize(
    ("tree", "size"),
    [
        ("mean(s[0] for s in signs(40))", r"2\*\*40"),
        ("sum(i for i in range(10**9))", "1,000,000,000"),
        ("mean(ones(T) for T in iid(D, 10**6))", "1,000,001"),
        ("iterate(descend, 0, 10**7)", "10,000,000"),
        ("sum(i*j for i in range(2000) for j in range(2000))", "4,000,000"),
    ],
)
def test_a_long_enumeration_is_refused_with_its_size(tree, size):
    with pytest.raises(TooMany, match=size):
        truth(f"{tree} > 0")


def test_named_types_refute_a_bound_on_a_tiny_probability(certificate):
    claim = "mean(1 if ones(T) >= 900000 else 0 for T in iid(D, 10**6)) <= exp(-{})"
    exponent = 10**6 * (0.9 * math.log(0.9 / 0.6) + 0.1 * math.log(0.1 / 0.4))

    def named(exponent):
        return certificate("refuted", claim.format(int(exponent)), where=WHERE, witness={}, types=[[900000, 100000]])

    assert verify.check(named(exponent + 10)) == "refuted"
    with pytest.raises(verify.CertificateError):
        verify.check(named(exponent))


@pytest.mark.parametrize(
    ("claim", "types"),
    [
        (f"mean(1 if ones(T) == 2 else 0 for T in iid(D, 2)) <= {Fraction(9, 25)}", [[2, 0], [2, 0]]),
        ("mean(1 if ones(T) == 1 else 0 for T in iid(D, 2)) <= 12/25", [[1, 1], [1, 0]]),
        ("mean(1 if ones(T) == 2 else 0 for T in iid(D, 2)) <= 9/25", [[2, 0]]),
        ("mean(1 if ones(T) == 2 else -1 for T in iid(D, 2)) <= 0", [[2, 0]]),
        ("mean(ones(T) - 1 for T in iid(D, 2)) <= 1/5", [[2, 0]]),
        ("mean(1 for T in iid(D, 2)) >= 1", [[2, 0]]),
        ("-mean(1 for T in iid(D, 2)) <= -1", [[2, 0]]),
        ("mean(1 for T in iid(D, 2)) == 1", [[2, 0]]),
        ("mean(1 for T in iid(D, 2)) <= 1", [[3, -1]]),
    ],
)
def test_named_types_refute_nothing_true(certificate, claim, types):
    assert truth(claim)
    with pytest.raises(verify.CertificateError):
        verify.check(certificate("refuted", claim, where=WHERE, witness={}, types=types))


@pytest.mark.parametrize("entries", [["1/2", "1/3"], ["1", "0"], ["2", "-1"], ["1/3", "1/3", "1/3"], "1", [1, 0]])
def test_a_vector_outside_its_domain_refutes_nothing(certificate, entries):
    claim = "0 < p[0] < 1 and p[0] + p[1] == 1"
    with pytest.raises(verify.CertificateError):
        verify.check(certificate("refuted", claim, {"p": "simplex(2)"}, witness={"p": entries}))
