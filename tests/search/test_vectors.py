import re

import pytest

import verify
from verify.cli.console import result_text
from verify.engine.arguments import make_request
from verify.engine.decide import decide
from verify.engine.request import DEFAULT_TIMEOUT

pytestmark = pytest.mark.slow

DOMAINS = {"p": "simplex(K)", "q": "simplex(K)", "z": "vector(K)", "w": "vector(K)", "j": "integers [0, K)"}
WHERE = {
    "kl(a, b)": "sum(a[i]*log(a[i]/b[i]) for i in range(K))",
    "H(a)": "-sum(x*log(x) for x in a)",
    "dot(a, b)": "sum(a[i]*b[i] for i in range(K))",
}


def result_of(claim, lengths="integers [1, oo)", assume=(), hints=None):
    used = re.findall(r"\w+", " ".join([claim, *assume]))
    vars = {"K": lengths} | {name: domain for name, domain in DOMAINS.items() if name in used}
    return decide(make_request(claim, vars, assume, WHERE, hints, DEFAULT_TIMEOUT)).result


@pytest.mark.parametrize(
    "claim",
    [
        "kl(p, q) >= 0",
        "H(p) <= log(K)",
        "sum(softmax(z)) == 1",
        "dot(z, w)**2 <= dot(z, z)*dot(w, w)",
        "logsumexp(z) >= z[j]",
        "max(p) >= 1/K",
        "sum(abs(p[i] - q[i]) for i in range(K))/2 == 1 - sum(min(p[i], q[i]) for i in range(K))",
        "kl(p, q) <= log(1 + sum((p[i] - q[i])**2/q[i] for i in range(K)))",
        "sum(p[i]*z[i]**2 for i in range(K)) - dot(p, z)**2 <= (max(z) - min(z))**2/4",
        "sum(p[k]*sum((q[i] - (1 if i == k else 0))**2 for i in range(K)) for k in range(K))"
        " == 1 - 2*dot(p, q) + dot(q, q)",
    ],
)
def test_a_termwise_bound_proves_every_length(claim):
    result = result_of(claim)
    assert "termwise" in result.certificate
    assert verify.check(result.certificate) == "proved"
    assert "For every i" in result_text(result)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("sum(p[i - 1]*log(p[i - 1]/q[i - 1]) for i in range(1, K + 1)) >= 0", "proved"),
        ("max(z[i + 1] for i in range(-1, K - 1)) <= log(sum(exp(z[i - 1]) for i in range(1, K + 1)))", "proved"),
        ("sum(p[i]*log(p[i]/q[i]) for i in range(1, K + 1)) >= 0", "undefined"),
        ("sum(p[i]*log(p[i]/q[i]) for i in range(1, K)) >= 0", "refuted"),
    ],
)
def test_an_index_may_be_shifted(claim, verdict):
    assert verify.check(result_of(claim).certificate) == verdict


def test_an_assumption_gives_the_terms_their_values():
    assert result_of("mean(log(x) for x in z) <= log(mean(z))", assume=["min(z) > 0"]).verdict == "proved"
    assert result_of("mean(log(x) for x in z) <= log(mean(z))", assume=["min(z) >= 0"]).verdict == "undefined"


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("mean(z) <= t", ["t > 0", "mean(x**2 for x in z) <= t**2"]),
        ("t <= sqrt(dot(z, z))", ["dot(w, w) <= 1 and t <= dot(z, w)"]),
    ],
)
def test_the_sum_to_bound_may_stand_in_an_assumption(claim, assume):
    assert "termwise" in result_of(claim, assume=assume).certificate


NEIGHBOURS = "sum(z[i]*z[i + 1] for i in range(K - 1)) <= {}*dot(z, z)"


def test_a_few_lengths_are_proved_one_by_one():
    result = result_of(NEIGHBOURS.format(1), "integers [1, 2]")
    assert result.verdict == "proved"
    assert "Case K = 2" in result_text(result)


def test_without_a_proof_for_every_length_the_reason_says_which_are_proved():
    pairs = "sum(sum(abs(z[i] {} z[k]) for k in range(K)) for i in range(K))"
    result = result_of(f"{pairs.format('-')} <= {pairs.format('+')}")
    assert result.verdict == "supported"
    assert "proof for K = 1; K = 2" in result.reason


@pytest.mark.parametrize(
    ("claim", "length"),
    [("kl(p, q) == kl(q, p)", 2), ("softmax(z)[j] < 1", 1), (NEIGHBOURS.format(0.88), 6), ("H(p) <= 2", 8)],
)
def test_a_counterexample_has_the_least_length(claim, length):
    result = result_of(claim)
    assert (result.verdict, result.witness["K"]) == ("refuted", str(length))


def test_a_hinted_vector_is_checked():
    witness = {"K": "3", "p": ["1/7", "2/7", "4/7"]}
    assert result_of("max(p) != 4/7", hints={"counterexample": witness}).witness == witness
    with pytest.raises(verify.InputError, match="list of its entries"):
        result_of("max(p) != 4/7", hints={"counterexample": {"K": "1", "p": "1"}})


def test_a_vector_past_the_limit_is_refused_with_its_length():
    with pytest.raises(verify.InputError, match="1,000,000 entries"):
        result_of("max(p) > 0", "integers [1000000, oo)")


def test_a_conditional_term_does_not_stop_the_search_for_general_facts():
    claim = "sum(x)**2 <= K*sum(x[i]**2 for i in range(K)) + sum(1 if x[i] > 0 else 0 for i in range(K))**3"
    assert verify.prove(claim, {"K": "integers [1, oo)", "x": "vector(K)"}, timeout=120)
