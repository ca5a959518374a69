"""Certificates at the edges of collections: no entries, or far too many."""

import pytest

from verify import CertificateError, check
from verify.checker.finite import constants

EMPTY_OR_NOT = {"K": "integers [0, 1]", "z": "vector(K)"}
ROWS = "sample((i/{0}, 1) for i in range({0}))"


def each_length(certificate, claim):
    example = {"K": "1", "z": ["1"]}
    return certificate("proved", claim, EMPTY_OR_NOT, where={"ignore(u)": "0"}, example=example, lengths=[[], []])


@pytest.mark.parametrize("use", ["0*sum({})", "ignore({})", "0*sum(softmax({}))"])
@pytest.mark.parametrize(
    "vector",
    [
        "z if 1/({}) > 0 else z",
        "iterate(s for s, t in steps(z, {} - 1))",
        "iterate(s if 1/({} + t) > 0 else s for s, t in steps(z, 1))",
        "[1 for i in range(({0} - 1)/({0} + 2), ({0} - 1)/({0} + 2))]",
    ],
)
def test_a_vector_with_no_entries_must_still_be_defined(certificate, use, vector):
    with pytest.raises(CertificateError, match="undefined"):
        check(each_length(certificate, use.format(vector.format("K")) + " == 0"))
    assert check(each_length(certificate, use.format(vector.format("1")) + " == 0")) == "proved"


def test_an_extreme_over_pairs_is_not_undefined_for_want_of_a_partner(certificate):
    claim, inner = "max(i - j for i in range(3) for j in range(i)) == 2", "max(i - j for j in range(i))"
    with pytest.raises(CertificateError, match="second 'for'"):
        check(certificate("undefined", claim, witness={}, subexpression=inner))


@pytest.mark.parametrize(
    ("claim", "where", "cause"),
    [
        ("iterate(s + g for s, t in steps(0, 2)) > 0", {"g": "t"}, "make it a parameter"),
        # Printed, the power would become a call of the parameter.
        ("max(f(h) for h in bounded(1)) > 0", {"f(sqrt)": "sqrt(0) + 4**(1/2)"}, "already has a meaning"),
    ],
)
def test_a_name_with_two_meanings_is_refused(certificate, claim, where, cause):
    with pytest.raises(CertificateError, match=cause):
        check(certificate("refuted", claim, where=where, witness={}))


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ("sum(1 for s in signs(2**7000*2**8000))", "about 1e4515"),
        (f"mean(1 for T in iid({ROWS.format(4000)}, 1))", "16,000,000"),
        (f"mean(1 for T in iid({ROWS.format(2000)}, 10**12))", r"more than 2\*\*1000"),
    ],
)
def test_a_vast_collection_is_refused(certificate, tree, cause):
    with pytest.raises(CertificateError, match=cause):
        check(certificate("refuted", f"{tree} < 0", witness={}))


@pytest.mark.parametrize(
    "term",
    [
        "diff(x*sum(k*j for j in range(200)), x)",
        f"rate({ROWS.format(200)}, k/200)",
        f"size({ROWS.format(800)} if k > 0 else sample((0, 0)))",
        f"mean(1 for T in iid({ROWS.format(30)}, 1 + 0*k))",
    ],
)
def test_all_the_work_in_a_loop_counts_against_its_steps(certificate, monkeypatch, term):
    monkeypatch.setattr(constants, "MAX_STEPS", 10_000)
    turns = 20 if term.startswith(("diff", "rate")) else 80
    with pytest.raises(CertificateError, match="steps"):
        check(certificate("refuted", f"sum({term} for k in range({turns})) < x", witness={"x": "0"}))


def test_a_long_vector_is_refused_before_it_is_read(certificate):
    with pytest.raises(CertificateError, match="the limit is 5,000"):
        check(certificate("refuted", "z[0] < 0", {"z": "vector(5001)"}, witness={"z": ["1"] * 5001}))


@pytest.mark.parametrize("proof", ["proof", "lengths"])
def test_a_size_past_the_floats_is_no_crash(certificate, proof):
    vars = {"n": "integers [10**400, oo)", "z": "vector(n - 10**400)"}
    given = certificate("proved", "sum(1 for i in range(n)) < 0", vars, example={"n": "10**400", "z": []})
    with pytest.raises(CertificateError):
        check(given | {proof: []})
