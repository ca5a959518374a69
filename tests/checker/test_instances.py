"""The rule `lemma`, and the claims that cite one."""

import pytest

import verify
from verify import Claim, lemmas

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


def test_a_cited_lemma_is_embedded_and_explained(cli, claims_file, tmp_path):
    hints = '{"lemmas": [lemmas.log_bounds.at(x="cos(a*b)**2")]}'
    item = f'Claim("mine", "log(1 + cos(a*b)**2) <= cos(a*b)**2", hints={hints})'
    assert cli("run", claims_file(item, before="from verify import lemmas")).returncode == 0
    page = (tmp_path / "reports/mine/claims.md").read_text(encoding="utf-8")
    assert "by the lemma" in page
    assert "log-bounds at x" in page.replace("\\", "")


def test_an_instance_is_first_shown_to_be_defined():
    claim = "log(1 - sin(a)**2 + sin(a)**2*exp(b)) <= sin(a)**2*b + b**2/8"
    result = verify.prove(claim, hints={"lemmas": [lemmas.hoeffding.at(p="sin(a)**2", t="b")]})
    assert result.certificate["proof"][-1]["rule"] == "lemma"


def test_a_false_lemma_proves_nothing():
    false = Claim("false", "exp(x) <= 1 + x")
    assert verify.prove("exp(x) <= 1 + x", hints={"lemmas": [false]}).verdict == "refuted"


@pytest.mark.parametrize(
    ("cited", "cause"),
    [
        (lemmas.pinsker, "say what its [pq] stands for"),
        (lemmas.exp_tangent.at(y="x"), "no variable y"),
        (lemmas.exp_tangent.at(x="z"), "z is not a variable"),
        (Claim("d", "diff(x**2, x) == 2*x"), "about numbers"),
        ({"id": "x"}, "each lemma is"),
    ],
)
def test_a_bad_citation_is_named(cited, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.prove("x <= x + 1", hints={"lemmas": [cited]})
