"""The rules that join proofs. Each is given a false statement for each of its side conditions."""

import dataclasses

import pytest

import verify
from verify.checker.theorems import ProofChecker, Theorem
from verify.derived.checking import accept

SAMPLE = {"y_prob": ["1/2"], "y_true": [1], "count": [1]}
VECTOR = {"K": "integers [1, oo)", "x": "vector(K)"}
SQUARES = "sum(x[i]**2 for i in range(K))"
KNOWN = [{"rule": "known"}]


def have(fact, proof=(), name="h"):
    return {"rule": "have", "name": name, "fact": fact, "proof": list(proof)}


def use(*names):
    return {"rule": "use", "names": list(names)}


def generalize(proof=(), **terms):
    return {"rule": "generalize", "terms": terms, "proof": list(proof)}


def cite(applies=(), conditional=False, **at):
    return {"rule": "cite", "lemma": "L", "name": "h", "at": at, "applies": list(applies), "conditional": conditional}


def lemma(claim, vars=None, assume=(), proof=None, name="L"):
    """With a proof from the search, unless one is given."""
    if proof is not None:
        stated = {"claim": claim, "vars": vars or {}, "assume": list(assume), "where": {}}
        return {"name": name, "statement": stated, "proof": proof}
    return {"name": name, **verify.prove(claim, vars, assume, timeout=120).certificate}


def example(vars):
    """Of the domains that these tests use."""
    values = {"sample": SAMPLE, "vector": ["1"], "simple": ["1"], "interi": SAMPLE, "replac": SAMPLE, "same_l": SAMPLE}
    return {name: values.get(domain[:6], "1") for name, domain in vars.items()}


@pytest.fixture
def accepts(certificate):
    def run(claim, vars, proof, assume=(), lemmas=()):
        built = certificate("proved", claim, vars, assume, example=example(vars), proof=proof, lemmas=list(lemmas))
        try:
            return verify.check(built) == "proved"
        except verify.CertificateError:
            return False

    return run


DEFINE = {"rule": "define", "proof": []}
SUMMED = {"rule": "sum", "fact": "S_1 >= 0", "terms": [{"of": ["S_1"], "weight": "1"}], "proof": []}
BY_TERMS = [{"rule": "termwise", "termwise": [DEFINE, SUMMED], "proof": []}]
SQUARES_KNOWN = have(f"{SQUARES} >= 0", BY_TERMS)
Y = {"y": "reals"}


def test_only_the_checker_makes_a_theorem(certificate):
    theorem = accept(certificate("proved", "1 < 2", example={}, proof=[])).theorem
    with pytest.raises(TypeError, match="only the checker"):
        Theorem(theorem.statement, theorem.goal, [], None, object())
    with pytest.raises((TypeError, ValueError)):
        dataclasses.replace(theorem, steps=[])


def test_a_rule_for_vectors_stands_in_a_step_of_a_real_proof(accepts):
    proof = [SQUARES_KNOWN, use("h"), generalize(u=SQUARES)]
    assert accepts(f"{SQUARES} + y**2 >= 0", VECTOR | Y, proof)
    assert accepts(f"{SQUARES} >= 0", VECTOR | Y, [{"rule": "cases", "on": "y > 0", "holds": BY_TERMS, "fails": proof}])
    assert not accepts(f"{SQUARES} + y >= 0", VECTOR | Y, proof)
    assert not accepts(f"{SQUARES} > 0", VECTOR, proof)


@pytest.mark.parametrize(
    ("claim", "proof"),
    [
        ("y > 0", [have("y > 0")]),  # not proved
        ("y > 0", [have("y > 0", KNOWN)]),  # from itself
        ("y > 0", [have("log(y) == log(y)")]),  # not defined
        ("y > 0", [have("y > 0 or y <= 0", [{"rule": "cases", "on": "y > 0", "holds": [], "fails": []}]), *KNOWN]),
        ("y > 0", [use("h")]),
        ("y > 0", KNOWN),
        ("y**2 >= 0 and y > 0", [have("y**2 >= 0"), *KNOWN]),
        ("y > 0", [{"rule": "assume", "name": "h", "defined": []}]),
        ("y > 0", [{"rule": "cases", "on": "y > 0", "holds": [have("y > 0")], "fails": KNOWN}]),  # of another case
    ],
)
def test_a_hypothesis_needs_a_proof(accepts, claim, proof):
    assert not accepts(claim, Y, proof)


def either(fact, on):
    return have(fact, [{"rule": "cases", "on": on, "holds": [], "fails": []}])


@pytest.mark.parametrize(
    ("claim", "known"),
    [
        ("y > 0", either("(log(y) if y > 0 else 0)*0 == 0", "y > 0")),  # only a branch needs it
        ("y != 0", have("0*y**2 == 0")),
        ("y >= 0", have("0*y**3 == 0")),
        ("y**2 > 0", have("0*sqrt(y**2) == 0")),
        ("y**2 > 0", have("0*(y**2)**(3/2) == 0")),
        ("y**2 > 0", either("0*xlogy(y, y**2) == 0", "y == 0")),
    ],
)
def test_being_defined_implies_no_more_than_it_must(accepts, claim, known):
    assert accepts("y == y", Y, [known])
    assert not accepts(claim, Y, [known, use("h")])


def test_what_a_hypothesis_needs_to_be_defined_may_be_used(accepts):
    total = "sum(exp(x[i]) for i in range(K))"
    proof = verify.prove(f"0*log({total}) == 0", VECTOR, timeout=120).certificate
    known = have(f"0*log({total}) == 0", [{"rule": "termwise", "termwise": proof["termwise"], "proof": proof["proof"]}])
    assert accepts(f"{total} > 0", VECTOR, [known, use("h"), generalize(u=total)])
    assert not accepts(f"{total} > 1", VECTOR, [known, use("h"), generalize(u=total)])


def test_an_assumption_is_read_only_if_it_is_defined(accepts):
    read = [{"rule": "assume", "name": "h", "defined": []}, *KNOWN]
    assert not accepts("y > 0", Y, read, assume=["log(y) >= 0"])
    assert accepts("y > 0 or y < -1", Y, read, assume=["y > 0 or y < -1"])


def test_an_assumption_that_is_not_read_must_still_be_defined(accepts):
    assert not accepts("y**2 >= 0", Y, [have("y**2 >= 0"), *KNOWN], assume=["log(y) >= 0"])


LOGS = "sum(log(x[i]) for i in range(K))"


@pytest.mark.parametrize(
    ("claim", "proof"),
    [
        (f"{LOGS} == {LOGS}", [generalize(u=LOGS)]),  # it may have no value
        (f"{LOGS} == {LOGS}", [have(f"({LOGS} if 1 < 0 else 0) == 0"), generalize(u=LOGS)]),
        (f"{SQUARES} == y", [SQUARES_KNOWN, generalize(y=SQUARES)]),  # not a new variable
        (f"{SQUARES} >= 1", [SQUARES_KNOWN, generalize(K=SQUARES)]),
        (f"{SQUARES} >= 1", [SQUARES_KNOWN, generalize(pi=SQUARES)]),
        (f"{SQUARES} == sum(x[i]**4 for i in range(K))", [SQUARES_KNOWN, generalize(u=SQUARES)]),
        (f"0*(-1)**{SQUARES} == 0", [SQUARES_KNOWN, generalize(u=SQUARES)]),  # not an integer
        ("diff(exp(y), y) == 0", [have("exp(y) > 0"), generalize(u="exp(y)")]),  # its y is bound there
        ("y > 0", [have("y**2 >= 0"), generalize(u="y**2 >= 0")]),  # not a number
    ],
)
def test_a_false_generalisation_is_rejected(accepts, claim, proof):
    assert not accepts(claim, VECTOR | Y, proof)


def test_a_generalisation_keeps_what_the_hypotheses_that_it_names_say(accepts):
    known, step = have("exp(y) > 0"), generalize(u="exp(y)")
    assert accepts("exp(y) > -1", Y, [known, step | {"from": ["h"]}])
    assert not accepts("exp(y) > 1", Y, [known, step | {"from": ["h"]}])
    assert not accepts("exp(y) > 1", Y, [known, step | {"from": ["exp(y) > 1"]}])
    assert not accepts("exp(y) > -1", Y, [known, step])
    assert not accepts("y**2 > 0", Y, [have("y**2 >= 0"), generalize(u="y**2") | {"from": ["h"]}])


def test_a_hypothesis_is_forgotten_when_its_variable_moves(accepts):
    """On the way from 0 to y, the variable is no longer at least 1."""
    step = {"rule": "anchor", "fact": "y**2/2 - y >= 0", "variable": "y", "at": "0", "upward": True}
    proof = [have("y >= 1"), step | {"start": [], "defined": [], "slope": [use("h")]}]
    assert not accepts("y**2/2 - y >= 0", {"y": "[1, oo)"}, proof)


def test_a_vector_is_of_no_use_once_its_length_has_moved(accepts):
    """The simplex would say that K >= 1 all the way down to 0."""
    has_entry = lemma("K >= 1 + 0*sum(p)", {"K": "integers [1, oo)", "p": "simplex(K)"})
    vars = {"K": "integers [1, oo)", "p": "simplex(K)"}
    one = {"rule": "termwise", "termwise": [], "proof": []}
    for rise in ([cite(K="K", p="p"), use("h")], [have("K >= 1 + 0*sum(p)", [one]), use("h")]):
        rise[-1:] = [use("h"), generalize(u="sum(p[i] for i in range(K))")]
        step = {"rule": "induction", "fact": "K*(K - 3) >= 0", "variable": "K", "at": "0", "start": [], "rise": rise}
        assert not accepts("K*(K - 3) >= 0", vars, [step], lemmas=[has_entry])


POSITIVE = lemma("x**3 > 0", {"x": "(0, oo)"}, proof=[])


def test_a_lemma_that_was_accepted_before_still_needs_its_proof_and_its_own_lemmas(accepts):
    second = lemma("(1 + x**2)**3 > 0", proof=[cite(x="1 + x**2"), *KNOWN], name="M")
    weaker = lemma("x**3 > 0", {"x": "(2, oo)"}, proof=[])
    assert accepts("y == y", Y, [], lemmas=[POSITIVE, second])
    for table in ([second], [weaker, second], [POSITIVE, second | {"proof": KNOWN[:1] * 2}]):
        assert not accepts("y == y", Y, [], lemmas=table)


def test_a_claim_that_was_accepted_is_not_checked_again_as_a_lemma(accepts, monkeypatch):
    assert accepts("x**13 > 0", {"x": "(0, oo)"}, [])
    claims, check = [], ProofChecker.check
    monkeypatch.setattr(ProofChecker, "check", lambda s, goal, p: claims.append(goal.claim) or check(s, goal, p))
    assert accepts("y == y", Y, [], lemmas=[lemma("x**13 > 0", {"x": "(0, oo)"}, proof=[])])
    assert [claim.free for claim in claims] == [{"y"}]
    assert not accepts("y == y", Y, [], lemmas=[lemma("x**13 > 0", {"x": "[0, oo)"}, proof=[])])


def test_a_lemma_is_cited_at_values(accepts):
    assert accepts("(1 + y**2)**3 > 0", Y, [cite(x="1 + y**2"), *KNOWN], lemmas=[POSITIVE])


@pytest.mark.parametrize(
    ("claim", "table", "step"),
    [
        ("y**3 > 0", [POSITIVE], cite(x="y")),  # outside its domain
        ("y**3 > 0", [POSITIVE], cite(x="y", conditional=True)),
        ("(y**2)**3 > 0", [POSITIVE], cite(x="y**2")),  # at its open end
        ("y**3 > 0", [lemma("x**3 > 0", assume=["x > 0"], proof=[])], cite(x="y")),
        ("y**3 > 0", [lemma("x**3 > 0", proof=[])], cite(x="y")),  # a false lemma
        ("y**3 > 0", [], cite(x="y")),
        ("y**3 > 0", [lemma("x**3 > 0", proof=[cite(x="x"), *KNOWN])], cite(x="y")),  # by itself
        ("y**3 > 0", [lemma("y**3 > 0", {"y": "(0, oo)"}, proof=[])], cite()),  # no value
        ("y**2 >= 0", [lemma("x**2 >= 0", proof=[])] * 2, cite(x="y")),  # one name twice
        ("log(y)**2 >= 0", [lemma("x**2 >= 0", proof=[])], cite(x="log(y)")),
        ("log(y)**2 >= 0", [lemma("x**2 >= 0", proof=[])], cite(x="log(y)", conditional=True)),
        ("exp(y) >= 1", [lemma("n >= 1", {"n": "integers (0, oo)"}, proof=[])], cite(n="exp(y)")),
    ],
)
def test_a_false_citation_about_numbers_is_rejected(accepts, claim, table, step):
    assert not accepts(claim, Y, [step, use("h")], lemmas=table)


def test_a_citation_captures_no_variable(accepts):
    table = [lemma("diff(a*t, t) == a", proof=[])]
    assert accepts("diff(y*t, t) == y", Y | {"t": "reals"}, [cite(a="y", t="t"), *KNOWN], lemmas=table)
    assert not accepts("diff(t*t, t) == t", {"t": "reals"}, [cite(a="t", t="t"), *KNOWN], lemmas=table)


def cited_as_it_is(accepts, claim, vars, table, **at):
    return accepts(claim, vars, [cite(**at), *KNOWN], lemmas=table)


def test_a_vector_must_be_in_the_lemmas_domain(accepts):
    simplex = {"K": "integers [1, oo)", "p": "simplex(K)"}
    table = [lemma("sum(p) == 1", simplex)]
    assert cited_as_it_is(accepts, "sum(q) == 1", {"M": "integers [1, oo)", "q": "simplex(M)"}, table, K="M", p="q")
    assert not cited_as_it_is(accepts, "sum(x) == 1", VECTOR, table, K="K", p="x")
    assert not cited_as_it_is(accepts, "sum(p[i] for i in range(K + 1)) == 1", simplex, table, K="K + 1", p="p")
    assert not accepts("1 + 1 == 1", {}, [cite(K="2", p="[1, 1]")], lemmas=table)
    assert accepts("1/3 + 2/3 == 1", {}, [cite(K="2", p="[1/3, 2/3]")], lemmas=table)
    table = [lemma("min(p) > 0", simplex)]
    assert not accepts("-1 > 0", {}, [cite(K="2", p="[-1, 2]"), use("h")], lemmas=table)
    table = [lemma(f"{SQUARES} >= 0", VECTOR)]
    squared_logs = "sum(log(x[i])**2 for i in range(K)) >= 0"
    assert not cited_as_it_is(accepts, squared_logs, VECTOR, table, K="K", x="[log(x[i]) for i in range(K)]")


def test_a_sample_must_be_in_the_lemmas_domain(accepts):
    table = [lemma("log_loss(S) > 0", {"S": "interior_sample"})]
    assert cited_as_it_is(accepts, "log_loss(T) > 0", {"T": "interior_sample"}, table, S="T")
    assert not cited_as_it_is(accepts, "log_loss(T) > 0", {"T": "sample"}, table, S="T")
    nearby = {"S": "interior_sample", "T": "replace_one(S)"}
    assert not cited_as_it_is(accepts, "log_loss(T) > 0", nearby, table, S="T")
    assert not cited_as_it_is(accepts, "log_loss(sample((v, 1))) > 0", {"v": "(0, 1]"}, table, S="sample((v, 1))")
    table = [lemma("size(S) >= 1", {"S": "sample"})]
    weighted = "sample((1/2, 1, w))"
    assert cited_as_it_is(accepts, f"size({weighted}) >= 1", {"w": "integers [1, oo)"}, table, S=weighted)
    assert not cited_as_it_is(accepts, f"size({weighted}) >= 1", {"w": "(0, oo)"}, table, S=weighted)
    assert not cited_as_it_is(accepts, f"size({weighted}) >= 1", {"w": "integers [0, oo)"}, table, S=weighted)


def test_related_samples_must_be_related_alike(accepts):
    claim = "mean(y for v, y in S) == mean(y for v, y in T)"
    related = {"S": "sample", "T": "same_labels(S)"}
    table = [lemma(claim, related)]
    assert cited_as_it_is(accepts, claim, related, table, S="S", T="T")
    for vars in ({"T": "sample"}, {"T": "replace_one(S)"}, {"U": "sample", "T": "same_labels(U)"}):
        assert not cited_as_it_is(accepts, claim, {"S": "sample", **vars}, table, S="S", T="T")
    rows = "sample((0, 1), (1/2, 0, 2))"
    for other, is_related in [
        ("sample((1, 1), (1, 0, 2))", True),
        ("sample((1, 1), (1, 1, 2))", False),
        ("sample((1, 1), (1, 0, 3))", False),
        ("sample((1, 1))", False),
        ("sample((2, 1), (1, 0, 2))", False),
    ]:
        assert accepts("0 == 0", {}, [cite(S=rows, T=other)], lemmas=table) == is_related


def test_a_lemma_is_checked_once_however_often_it_is_cited(accepts, monkeypatch):
    claims, check, unseen = [], ProofChecker.check, lemma("x**11 > 0", {"x": "(0, oo)"}, proof=[])
    monkeypatch.setattr(ProofChecker, "check", lambda s, goal, p: claims.append(goal.claim) or check(s, goal, p))
    assert accepts("y == y", Y, [cite(x=f"{k} + y**2") for k in range(1, 6)], lemmas=[unseen])
    assert accepts("y <= y", Y, [cite(x="7 + y**2")], lemmas=[unseen])
    assert sum(claim.free == {"x"} for claim in claims) == 1


@pytest.mark.parametrize("point", ["sin(sin(0))", "a*a + 1", "exp(a + 1)", "0"])
def test_nested_limits_keep_their_variables_apart(accepts, point):
    """Putting in m deepens the innermost body, whose variable may then get the same name as t."""
    one = f"limit(limit(limit(s + 0*m, s, t), m, {point})/t, t, 0)"
    assert accepts(f"{one} == 1", {"a": "reals"}, [])
    assert not accepts(f"{one} == 0", {"a": "reals"}, [])


def averages(*proof):
    return {"rule": "averages", "averages": {"lemmas": [], "defined": []}, "proof": list(proof)}


def test_a_vector_keeps_its_sort_inside_a_proof_about_samples(accepts):
    one_entry, each = {"K": "integers [1, 1]", "x": "vector(K)"}, [{"rule": "lengths", "lengths": [[]]}]
    assert accepts("x[0]**2 >= 0", one_entry, [averages(have("x[0]**2 >= 0", each), *KNOWN)])
    assert not accepts(
        "x[0]**2 >= 0", one_entry, [averages({"rule": "cases", "on": "x > 0", "holds": each, "fails": each})]
    )


def test_a_samples_name_that_is_taken_for_a_number_is_no_longer_a_sample(accepts):
    change = {"rule": "change", "fact": "y*0 == 0", "variable": "y", "new": "S", "is": "y", "value": "1", "known": []}
    mean = have("mean(v for v, l in S) >= 0", [{"rule": "lengths", "lengths": [[]]}])
    assert not accepts(
        "y*y >= 0", {"y": "[1, 1]", "S": "sample"}, [averages(change | {"inverse": [], "proof": []}, mean)]
    )


def test_using_a_long_hypothesis_counts_as_work(certificate, monkeypatch):
    monkeypatch.setattr("verify.checker.certificate.MAX_WORK", 50_000)
    where = {"f0(u)": "tanh(u)", **{f"f{k}(u)": f"f{k - 1}(u) + f{k - 1}(u)" for k in range(1, 10)}}
    proof = [have("0*f9(y) == 0"), use(*["h"] * 200)]
    with pytest.raises(verify.CertificateError, match="too much work"):
        verify.check(certificate("proved", "y == y", Y, where=where, example={"y": "1"}, proof=proof))
