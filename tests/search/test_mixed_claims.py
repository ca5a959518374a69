"""Claims that mix samples, vectors and reals, with no steps."""

import pytest

import verify

pytestmark = pytest.mark.slow

VARS = {
    "S": "sample",
    "T": "sample",
    "K": "integers [1, oo)",
    "x": "vector(K)",
    "y": "vector(K)",
    "p": "simplex(K)",
    "M": "integers [0, oo)",
    "z": "vector(M)",
}
SQUARES = "sum(x[i]**2 for i in range(K))"


def decided(claim, assume=()):
    used = set(claim + " ".join(assume)) | {"K"}
    result = verify.prove(claim, {name: domain for name, domain in VARS.items() if name in used}, assume, timeout=300)
    assert verify.check(result.certificate) == result.verdict
    return result.verdict


@pytest.mark.parametrize(
    "claim",
    [
        f"smce(S) <= ece(S) + {SQUARES}",
        "smce(S) <= ece(S) + sum(z[j]**2 for j in range(M))",
        "pgap(S) + mean(x) <= 2*smce(S) + max(x)",
        f"smce(S) + sum(x[i]*y[i] for i in range(K))**2 <= ece(S) + {SQUARES}*sum(y[i]**2 for i in range(K))",
        f"smce(S)*{SQUARES} <= ece(S)*{SQUARES}",
        f"exp(smce(S)) <= exp(ece(S) + {SQUARES})",
        f"smce(S) + t < ece(S) + {SQUARES} + exp(t)",
        "smce(S)*max(p) <= ece(S)",
        f"{SQUARES} + sum(z[j]**2 for j in range(M)) >= 0",
        "sum((x[i] - smce(S))**2 for i in range(K)) >= 0",
        f"0 <= smce(S) <= ece(S) + {SQUARES}",
        "mean((y - v - x[0])**2 for v, y in S) >= 0",
    ],
)
def test_a_true_claim_is_proved(claim):
    assert decided(claim) == "proved"


def test_an_assumption_may_join_two_theories():
    assert decided("smce(S) <= max(x)", ["ece(S) <= mean(x)"]) == "proved"


@pytest.mark.parametrize("claim", ["smce(S) <= ece(S) + sum(x)", f"ece(S) <= smce(S) + {SQUARES}"])
def test_a_false_claim_is_refuted(claim):
    assert decided(claim) == "refuted"
