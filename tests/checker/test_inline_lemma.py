"""The rule `lemma`, whose step holds the lemma and its proof."""

import pytest

import verify

POSITIVE = {"claim": "x**3 > 0", "vars": {"x": "(0, oo)"}}


def citing(certificate, claim, vars, lemma, at, example):
    stated = {"vars": {}, "assume": [], "where": {}} | lemma
    step = {"rule": "lemma", "fact": claim, "statement": stated, "at": at, "proof": [], "applies": [], "follows": []}
    return certificate("proved", claim, vars, example=example, proof=[step])


def test_an_instance_is_accepted(certificate):
    built = citing(certificate, "(1 + y**2)**3 > 0", {"y": "reals"}, POSITIVE, {"x": "1 + y**2"}, {"y": "0"})
    assert verify.check(built) == "proved"


@pytest.mark.parametrize(
    ("claim", "domain", "lemma", "at"),
    [
        ("y**3 > 0", "reals", POSITIVE, {"x": "y"}),  # outside the lemma's domain
        ("y**3 > 0", "[0, 1]", POSITIVE, {"x": "y"}),  # at its open end
        ("y**3 > 0", "reals", {"claim": "x**3 > 0", "assume": ["x > 0"]}, {"x": "y"}),
        ("y**3 > 0", "reals", {"claim": "x**3 > 0"}, {"x": "y"}),  # a false lemma
        ("y**3 > 1", "(0, oo)", POSITIVE, {"x": "y"}),  # not what it says
        ("y**3 > 0", "reals", {"claim": "y**3 > 0", "vars": {"y": "(0, oo)"}}, {}),  # no value
        ("y - 1 > 0", "(0, oo)", {"claim": "y > 0"}, {"y": "y - 1"}),  # true only by what the claim knows of y
        ("y >= 1", "(0, oo)", {"claim": "n >= 1", "vars": {"n": "integers (0, oo)"}}, {"n": "y"}),
        ("y >= 0", "reals", {"claim": "x >= 0 or x <= 0"}, {"x": "y"}),
        ("y > 0", "reals", {"claim": "exp(x) > 0"}, {"x": "log(y)"}),  # a value that may be undefined
    ],
)
def test_a_false_instance_is_rejected(certificate, claim, domain, lemma, at):
    with pytest.raises(verify.CertificateError):
        verify.check(citing(certificate, claim, {"y": domain}, lemma, at, {"y": "1"}))
