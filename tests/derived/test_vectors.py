"""Certificates about vectors, built by hand. Those that are rejected are about false statements."""

import pytest

import verify

K = {"K": "integers [1, oo)"}
Z, P = K | {"z": "vector(K)"}, K | {"p": "simplex(K)"}
ONE_ENTRY = {"K": "1", "z": ["1"], "p": ["1"], "j": "0", "t": "0"}
DEFINE = {"rule": "define", "proof": []}


def total(fact, *terms, **more):
    listed = [{"of": names.split(), "weight": weight} for names, weight in terms]
    return {"rule": "sum", "fact": fact, "terms": listed, "proof": [], **more}


def at(name, fact):
    return {"rule": "at", "at": name, "fact": fact, "proof": []}


@pytest.fixture
def termwise(certificate):
    def build(claim, vars, steps, assume=()):
        example = {name: ONE_ENTRY[name] for name in vars}
        return certificate("proved", claim, vars, assume, example=example, termwise=steps, proof=[])

    return build


@pytest.mark.parametrize(
    ("claim", "vars", "steps"),
    [
        ("sum(x**2 for x in z) >= 0", Z, [DEFINE, total("S_1 >= 0", ("S_1", "1"))]),
        ("sum(x + 1 for x in p) == K + 1", P, [DEFINE, total("S_1 == K + 1", ("S_1", "1"), ("p", "-1"), ("1", "-1"))]),
        (
            "K*sum(x**2 for x in z) >= sum(z)**2",
            Z,
            [DEFINE, DEFINE, total("K*S_1 >= S_2**2", ("S_1 1", "1"), ("S_2 S_2", "-1"))],
        ),
        ("max(p) > 0", P, [DEFINE, at("M_1", "M_1 > 0")]),
        ("sum(diff(t*x**2, t) for x in z) >= 0", Z | {"t": "reals"}, [DEFINE, total("S_1 >= 0", ("S_1", "1"))]),
        ("sum(x**2 for x in z) >= limit(sin(t)/t, t, 0) - 1", Z, [DEFINE, total("S_1 >= 0", ("S_1", "1"))]),
        ("sum(z[i] for i in range(K) if i == j) == z[j]", Z | {"j": "integers [0, K)"}, [DEFINE]),
        ("mean(p[i] if j != i else 0 for i in range(K)) == (1 - p[j])/K", P | {"j": "integers [0, K)"}, [DEFINE]),
    ],
)
def test_a_sound_proof_is_accepted(termwise, claim, vars, steps):
    assert verify.check(termwise(claim, vars, steps)) == "proved"


@pytest.mark.parametrize(
    ("claim", "vars", "steps", "cause"),
    [
        ("0*sum(log(x) for x in z) == 0", Z, [], "not shown to have a value"),
        ("0*sum(log(x) for x in z) == 0", Z, [DEFINE], "not evident"),
        ("[log(x) for x in z][0]*0 == 0", Z, [DEFINE, DEFINE], "not evident"),
        ("0*z[1] == 0", Z, [DEFINE], "not evident"),
        ("0*z[j] == 0", Z | {"j": "[0, 1/2]"}, [DEFINE], "is an integer"),
        ("sum(0*z[i + 1] for i in range(K)) == 0", Z, [DEFINE], "no rule for the index"),
        ("sum(p[i] for i in range(1, K)) == 1", P, [], "does not run over"),
        (
            "sum(exp(x) for x in z) > 0",
            {"K": "integers [0, oo)", "z": "vector(K)"},
            [DEFINE, total("S_1 > 0", ("S_1", "1"))],
            "have an entry",
        ),
        ("sum(x**2 for x in z) > 0", Z, [DEFINE, total("S_1 > 0", ("S_1", "1"))], "not evident"),
        ("sum(x**2 for x in z) >= 1", Z, [DEFINE, total("S_1 >= 1", ("S_1", "1"))], "do not add up"),
        ("sum(2*x for x in p) >= 2*K", P, [DEFINE, total("S_1 >= 2*K", ("S_1", "1"), ("p", "-2"))], "do not add up"),
        (
            "K*sum(p[i]*z[i] for i in range(K)) == sum(z)",
            Z | P,
            [DEFINE, DEFINE, total("K*S_1 == S_2", ("S_1", "K"), ("S_2", "-1"), ("p", "-K*z_i"), ("1", "z_i"))],
            "same at every index",
        ),
        (
            "sum(z)**2 == K*sum(x**2 for x in z)",
            Z,
            [DEFINE, DEFINE, total("S_1**2 == K*S_2", ("S_1 S_1", "1"), ("S_2 1", "-1"))],
            "not evident",
        ),
        (
            "sum(2*x for x in p) <= 2/K",
            P,
            [DEFINE, total("S_1*K <= 2", ("S_1 1", "-1"), ("p", "2"))],
            "single terms or from pairs",
        ),
        ("min(z) == max(z)", Z, [DEFINE, DEFINE, at("M_1", "z_i >= M_1")], "same at every index"),
        (
            "sum(p[i]**2 for i in range(K)) <= 1/K",
            P,
            [DEFINE, at("S_1", "S_1 <= 1")],
            "not a named index or an extreme",
        ),
        ("max(z) <= z[0]", Z, [DEFINE, DEFINE, at("at_1", "M_1 <= z_0")], "not evident"),
        ("sum(1 for i in range(K) if i == j) == 1", Z | {"j": "integers [0, K]"}, [DEFINE], "not evident"),
        ("sum(1 for i in range(K) if i == j) == 1", Z | {"j": "[0, 1/2]"}, [DEFINE], "not evident"),
        ("sum(1 for i in range(K) if i != 0) == 1", Z, [DEFINE, DEFINE], "not evident"),
        ("sum(1 for i in range(K) if i == K - 1 - i) == 1", Z, [DEFINE], "not evident"),
        ("0*sum(log(z[i]) for i in range(K) if i == 0) == 0", Z, [DEFINE], "not evident|no real value|undefined"),
        ("sum(z) >= 0", Z, [total("S_1 >= 0", ("S_1", "1")), DEFINE], "sums that have a value"),
    ],
)
def test_an_unsound_proof_is_rejected(termwise, claim, vars, steps, cause):
    with pytest.raises(verify.CertificateError, match=cause):
        verify.check(termwise(claim, vars, steps))


def test_an_assumption_is_not_read_before_its_sums_have_values(termwise):
    assume = ["0*sum(log(2 - K) for x in p) + K <= 1"]
    with pytest.raises(verify.CertificateError, match="not evident"):
        verify.check(termwise("K == 1", P, [DEFINE], assume))


@pytest.mark.parametrize(
    ("size", "proofs"), [("integers [1, 2]", [[]]), ("integers [1, oo)", [[]]), ("integers [1, 2]", [[], []])]
)
def test_every_length_needs_its_proof(certificate, size, proofs):
    vars = {"K": size, "p": "simplex(K)"}
    with pytest.raises(verify.CertificateError):
        verify.check(certificate("proved", "p[0] == 1", vars, example={"K": "1", "p": ["1"]}, lengths=proofs))
