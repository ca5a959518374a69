"""The derived rules must turn every proof that their format allows into sequents, or a stored one would be lost."""

import random

import pytest

import verify
from verify.checker.outcomes import Undecided
from verify.checker.rules.lemmas import read_stated
from verify.derived.samples.averages import MAX_TERMS as MOST_MEANS
from verify.derived.vectors.columns import Columns
from verify.derived.vectors.lengths import every_size
from verify.derived.vectors.termwise import MAX_TERMS as MOST_SUMS
from verify.language.statement import MAX_ASSUMPTIONS

VARS = {"K": "integers [1, oo)", "z": "vector(K)", "p": "simplex(K)", "j": "integers [0, K)", "t": "reals"}
EXAMPLE = {"K": "1", "z": ["1"], "p": ["1"], "j": "0", "t": "0"}
DEFINE = {"rule": "define", "proof": []}
ONE_ROW = {"y_prob": ["1/2"], "y_true": [1]}


def term(rng, depth, index=None):
    """One that evidently has a value."""
    if depth == 0:
        return rng.choice(
            ["0", "-1", "K", "z[j]", "p[0]", "sum(p)", *[f"z[{index}]", f"p[{index}]", index] * bool(index)]
        )
    own, place = f"i{depth}", rng.choice(["j", "0", index or "K - 1"])
    here, first, second = term(rng, depth - 1, index), term(rng, depth - 1, own), term(rng, depth - 1, own)
    test = rng.choice(["==", "!="]).center(4).join(rng.sample([own, place], 2))
    return rng.choice(
        [
            f"({here} - exp({term(rng, depth - 1, index)}))",
            f"{rng.choice(['sum', 'mean', 'min', 'max'])}({first} for {own} in range(K))",
            f"{rng.choice(['sum', 'mean'])}({first} if {test} else {second} for {own} in range(K))",
            f"[{first} for {own} in range(K)][{place}]",
            f"diff(t*{here}, t)" if "diff" not in here else here,
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_any_way_to_read_a_vector_is_followed(certificate, seed):
    rng, accepted = random.Random(seed), 0
    while accepted < 25:
        claim, assumed = (f"0*{term(rng, rng.randint(1, 3))} == 0" for _ in range(2))
        built = certificate("proved", claim, VARS, [assumed], example=EXAMPLE, proof=[])
        try:
            steps = [DEFINE] * len(Columns(read_stated(built)).quantities)
        except (Undecided, verify.InputError):
            continue
        accepted += verify.check(built | {"termwise": steps}) == "proved"


def test_a_term_that_is_singled_out_need_not_have_a_value_in_a_branch_that_is_not_taken(certificate):
    claim = "(sum(log(z[i]) for i in range(K) if i == j) if K < 1 else 0) == 0"
    assert verify.check(certificate("proved", claim, VARS, example=EXAMPLE, termwise=[DEFINE], proof=[])) == "proved"


def test_a_fact_may_speak_of_a_sum_before_that_has_a_value(certificate):
    steps = [{"rule": "term", "fact": "S_1**2 + p_i > 0", "proof": []}, DEFINE]
    built = certificate("proved", "sum(z)**2 >= 0", VARS, example=EXAMPLE, termwise=steps, proof=[])
    assert verify.check(built) == "proved"


def test_the_most_terms_and_assumptions_about_vectors(certificate):
    terms = [{"of": ["S_1", "S_1"], "weight": f"1/{MOST_SUMS}"}] * MOST_SUMS
    steps = [DEFINE, {"rule": "sum", "fact": "S_1**2 > 0", "terms": terms, "proof": []}]
    assumed = [f"t <= {bound}" for bound in range(MAX_ASSUMPTIONS)]
    built = certificate("proved", "sum(exp(x) for x in z)**2 > 0", VARS, assumed, example=EXAMPLE, proof=[])
    assert verify.check(built | {"termwise": steps}) == "proved"


def test_the_most_terms_about_samples(certificate):
    terms = [{"kind": "value", "of": "brier_S", "weight": f"1/{MOST_MEANS}"}] * MOST_MEANS
    lemma = {"fact": "brier_S >= 0", "constant": "0", "terms": terms, "proofs": [[], []]}
    averages = {"defined": [[], []], "lemmas": [lemma]}
    built = certificate("proved", "brier(S) >= 0", {"S": "sample"}, example={"S": ONE_ROW}, averages=averages, proof=[])
    assert verify.check(built) == "proved"


@pytest.mark.parametrize(
    ("claim", "vars", "example"),
    [
        ("p[0] > 0", {"p": "simplex(14)"}, {"p": ["1/14"] * 14}),
        ("sum(x**2 for x in z) >= 0", {"K": "integers [0, 3]", "z": "vector(K)"}, {"K": "0", "z": []}),
        ("sum(p) == 1", {"K": "integers [-1, 2]", "p": "simplex(K)"}, {"K": "1", "p": ["1"]}),
        (
            "sum(p) + 0*sum(z) == sum(q)",
            {
                "K": "integers [1, 2]",
                "L": "integers [1, 2]",
                "p": "simplex(K + L)",
                "q": "simplex(L)",
                "z": "vector(2*K)",
            },
            {"K": "1", "L": "1", "p": ["1/2", "1/2"], "q": ["1"], "z": ["0", "0"]},
        ),
    ],
)
def test_any_few_lengths_are_followed(certificate, claim, vars, example):
    built = certificate("proved", claim, vars, example=example)
    assert verify.check(built | {"lengths": [[] for _ in every_size(read_stated(built))]}) == "proved"
