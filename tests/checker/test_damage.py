"""A damaged or oversize certificate is refused with CertificateError, and with no other exception."""

import copy
import random

import pytest

from verify import CertificateError, check
from verify.checker import certificate as _certificate


def step(rule, fact, *premises, **fields):
    return {"rule": rule, "fact": fact, "variable": "x", **{name: [] for name in premises}, **fields}


def anchor(fact, at, **fields):
    return step("anchor", fact, "start", "defined", "slope", at=at, upward=True, **fields)


def boxes(fact, cuts, variables=("x",)):
    return step("boxes", fact, variables=list(variables), cuts=cuts)


def change(fact, known):
    return step("change", fact, "inverse", "proof", new="t", value="exp(t)", known=known, **{"is": "log(x)"})


def lemma(fact, at):
    stated = {"claim": "exp(u) > 0", "vars": {"u": "reals"}, "assume": [], "where": {}}
    return step("lemma", fact, "proof", "applies", "follows", statement=stated, at=at)


@pytest.fixture
def proof_by(certificate):
    """Of the fact of the last step."""

    def build(domain, *steps, assume=()):
        return certificate("proved", steps[-1]["fact"], {"x": domain}, assume, example={"x": "1"}, proof=list(steps))

    return build


VALID = {
    "anchor": ("(0, 1]", anchor("x*log(x) - x < 0", "0", limit=True, far=["x <= 1"], strict_slope=True)),
    "concave": (
        "[0, 1]",
        step("concave", "atan(x) >= x*pi/4", "at_low", "at_high", "defined", "bend", low="0", high="1"),
    ),
    "periodic": ("reals", step("periodic", "sin(x) < 2", "repeats", "proof", period="2*pi")),
    "induction": ("integers [1, oo)", step("induction", "factorial(x) >= 1", "start", "rise", at="1")),
    "boxes": ("[0, 2]", boxes("exp(x) > 2*x", "x=1 . .")),
    "change": ("[1, oo)", change("log(x) >= 0", ["t >= 0"])),
    "lemma": ("(0, oo)", lemma("exp(1/x) > 0", {"u": "1/x"})),
    "rewrite": ("reals", step("rewrite", "x**2 + 2 > 2*x", **{"as": "(x - 1)**2 + 1"})),
    "increasing": ("[0, oo)", step("increasing", "sqrt(x) <= (1 + x)/2", function="square")),
    "cases": ("reals", step("cases", "abs(x) >= x", "holds", "fails", on="x >= 0")),
    "substitute": ("[1, 1]", step("substitute", "log(x) == x - 1", "proof", value="1")),
}
JUNK = [None, True, 0, 1.5, 10**400, "", "x", "t", "1/0", "-oo", "10**400", "x > 0", [], [[]], ["x"], {}, {"x": 1}]


def places(data):
    keys = range(len(data)) if isinstance(data, list) else data if isinstance(data, dict) else ()
    return [place for key in keys for place in ((data, key), *places(data[key]))]


def damaged(valid, chance):
    """With one field dropped, retyped, or given the value of another."""
    result = copy.deepcopy(valid)
    (holder, key), (other, its_key) = chance.sample(places(result), 2)
    if (way := chance.randrange(3)) == 0:
        del holder[key]
    else:
        holder[key] = copy.deepcopy(chance.choice(JUNK) if way == 1 else other[its_key])
    return result


@pytest.mark.parametrize("rule", VALID)
def test_damage_to_a_proof_by_any_rule_is_refused_or_harmless(rule, proof_by):
    valid, chance, refused = proof_by(*VALID[rule]), random.Random(rule), 0
    assert check(valid) == "proved"
    for _ in range(150):
        try:
            assert check(damaged(valid, chance)) == "proved"
        except CertificateError:
            refused += 1
    assert refused > 75


@pytest.mark.parametrize("name", ["vars", "where"])
def test_a_part_of_the_statement_may_not_be_null(name, certificate):
    valid = certificate("proved", "1 > 0", example={}, proof=[])
    valid["statement"][name] = None
    with pytest.raises(CertificateError, match=name):
        check(valid)


def test_a_box_of_integers_is_never_empty(proof_by):
    stated, assume = "integers [-1, 1]", ["x != 0"]
    assert check(proof_by(stated, boxes("1/x < 2", "x=-1/2 . ."), assume=assume)) == "proved"
    with pytest.raises(CertificateError, match="outside the range"):
        check(proof_by(stated, boxes("1/x < 2", "x=-1/2 . x=1/2 . ."), assume=assume))


@pytest.mark.parametrize(
    "oversize",
    [
        anchor("x > 0", "0", far=["x < 2"] * 201),
        change("x > 0", ["0 < 1"] * 201),
        boxes("x > 0", ".", ["x"] * 5),
        boxes("x > 0", "x=1 . " * 50_001 + "."),
        lemma("x > 0", {f"u{k}": "x" for k in range(17)}),
    ],
    ids=["far", "known", "variables", "cuts", "at"],
)
def test_a_long_field_is_refused_before_it_is_read(oversize, proof_by):
    with pytest.raises(CertificateError, match=r"more than .* (entries|cuts and boxes)"):
        check(proof_by("[1, 1]", oversize))


def test_work_is_limited_in_a_statement(certificate, monkeypatch):
    monkeypatch.setattr(_certificate, "MAX_WORK", 2_000)
    nested = "limit(" * 8 + "x" + ", x, x)" * 8  # each limit doubles the work
    with pytest.raises(CertificateError, match="too much work"):
        check(certificate("refuted", f"{nested} > x", witness={"x": "1"}))


def test_reading_a_long_definition_again_and_again_counts_as_work(certificate, monkeypatch):
    monkeypatch.setattr(_certificate, "MAX_WORK", 5_000)
    where = {"f0": "x", **{f"f{k + 1}": f"f{k} + f{k}" for k in range(8)}}
    steps = [step("rewrite", "0*f8 == 0", **{"as": "0"})] * 20
    with pytest.raises(CertificateError, match="too much work"):
        check(certificate("proved", "x == x", where=where, example={"x": "1"}, proof=steps))
