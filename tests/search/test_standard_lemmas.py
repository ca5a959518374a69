"""The lemmas' stored proofs, and the claims in which the search cites a lemma unasked."""

import pytest

import verify
from verify import lemmas
from verify.engine import jobs
from verify.engine.arguments import request_of_claim
from verify.engine.dispatch import Dispatch
from verify.search.stock import stored_proof

PATIENT = 600
POSITIVE, COUNT = "(0, oo)", "integers [1, oo)"
MEAN = {"m": "mean(z for z in D)"}

# By the lemma's id: a term, its bound, one with a wrong constant, the rest of the statement, and the textbook theorems.
BOUNDS = {
    "markov": (
        "chance(x >= t for x in D)",
        "c/t",
        "0.9*c/t",
        {"vars": {"D": "distribution([0, oo))", "t": POSITIVE, "c": POSITIVE}, "assume": ["m <= c"], "where": MEAN},
        [],
    ),
    "chebyshev": (
        "chance(abs(x - m) >= t for x in D)",
        "v/t**2",
        "v/(2*t**2)",
        {
            "vars": {"D": "distribution(reals)", "t": POSITIVE, "v": POSITIVE},
            "assume": ["mean((x - m)**2 for x in D) <= v"],
            "where": MEAN,
        },
        [],
    ),
    "hoeffding-inequality": (
        "chance(mean(x for x in S) - m >= t for S in iid(D, n))",
        "exp(-2*n*t**2)",
        "exp(-3*n*t**2)",
        {"vars": {"D": "distribution([0, 1])", "n": COUNT, "t": POSITIVE}, "where": MEAN},
        ["mcdiarmid"],
    ),
    "massart": (
        "mean(max(mean(s[i]*a[k][i] for i in range(n)) for k in range(K)) for s in signs(n))",
        "sqrt(2*log(K)/n)",
        "sqrt(log(K)/n)",
        {"vars": {"n": COUNT, "K": COUNT, "a": "vector(K, vector(n, [-1, 1]))"}},
        ["mcdiarmid"],
    ),
}


def stored(lemma):
    return stored_proof(request_of_claim(lemma).statement)


def cited(result):
    return [lemma["name"] for lemma in result.certificate.get("lemmas", [])]


def test_each_lemma_has_a_stored_proof_of_its_present_statement():
    names = [name for name in dir(lemmas) if name != "source"]
    assert "hoeffding_inequality" in names
    assert [name for name in names if not stored(getattr(lemmas, name))] == [], "run make reports"


@pytest.mark.parametrize("name", ["exp_tangent", "union_bound", "sub_gaussian_tail", "square_of_a_sum"])
def test_a_stored_proof_is_accepted(name):
    assert verify.check(stored(getattr(lemmas, name))) == "proved"


def test_a_stored_proof_is_used_and_a_rejected_one_is_searched_for_again(monkeypatch):
    def replaying_here(dispatch, share, job, *args, call=Dispatch.call):
        return job(*args) if job is jobs.replay_stored else call(dispatch, share, job, *args)

    monkeypatch.setattr(Dispatch, "call", replaying_here)

    def proof_in_use(certificate):
        monkeypatch.setattr("verify.search.stock.stored_proof", lambda _: certificate)
        result = verify.prove("exp(2*y) >= 1 + 2*y", steps=[lemmas.exp_tangent.at(x="2*y")], timeout=PATIENT)
        assert verify.check(result.certificate) == result.steps[0]["verdict"] == "proved"
        return result.certificate["lemmas"][0]["proof"]

    sound = stored(lemmas.exp_tangent)
    # No search would take these cases.
    roundabout = [{"rule": "cases", "on": "1 <= 2", "holds": sound["proof"], "fails": []}]
    assert proof_in_use(sound | {"proof": roundabout}) == roundabout
    with pytest.raises(verify.CertificateError):
        verify.check(sound | {"proof": []})
    assert proof_in_use(sound | {"proof": []}) not in ([], roundabout)


@pytest.mark.parametrize("id", BOUNDS)
def test_a_claim_of_a_lemmas_shape_cites_it_and_its_proof_fits_no_smaller_constant(id):
    term, bound, wrong, rest, textbook = BOUNDS[id]
    result = verify.prove(f"{term} <= {bound}", **rest, timeout=PATIENT)
    assert verify.check(result.certificate) == result.verdict == "proved"
    assert id in cited(result)
    assert result.textbook == textbook
    with pytest.raises(verify.CertificateError):
        verify.check(result.certificate | {"statement": result.statement | {"claim": f"{term} <= {wrong}"}})


@pytest.mark.parametrize("id", BOUNDS)
def test_a_step_of_a_lemmas_shape_cites_it(id):
    term, bound, _, rest, textbook = BOUNDS[id]
    result = verify.prove(f"{term} < {bound} + 1/100", **rest, steps=[f"{term} <= {bound}"], timeout=PATIENT)
    assert verify.check(result.certificate) == result.steps[0]["verdict"] == "proved"
    assert cited(result).count(id) == 1
    assert result.textbook == textbook


@pytest.mark.parametrize("id", BOUNDS)
def test_a_wrong_constant_is_refuted(id):
    term, _, wrong, rest, _ = BOUNDS[id]
    result = verify.prove(f"{term} <= {wrong}", **rest, timeout=PATIENT)
    assert verify.check(result.certificate) == result.verdict == "refuted"
    assert result.textbook == []


def test_a_cited_lemmas_set_may_be_a_clause():
    cheap = "h in H if cost(h) <= r"
    result = verify.prove(
        f"mean(sup(gap(h, S) for {cheap}) for S in iid(D, n)) <= 2*mean(complexity(S) for S in iid(D, n))",
        {"X": "set", "D": "distribution(X)", "n": COUNT, "H": "set", "cost": "function(H, reals)"}
        | {"loss": "function(H, function(X, [0, 1]))"},
        ["any(cost(h) <= r for h in H)"],
        {
            "gap(h, S)": "mean(loss(h)(x) for x in D) - mean(loss(h)(x) for x in S)",
            "complexity(S)": f"mean(sup(mean(s[i]*loss(h)(S[i]) for i in range(n)) for {cheap}) for s in signs(n))",
        },
        PATIENT,
        steps=[lemmas.expected_excess.at(Theta=cheap, phi=f"function(loss(h) for {cheap})", M="1")],
    )
    assert verify.check(result.certificate) == "proved"
    assert result.textbook == ["symmetrisation"]
