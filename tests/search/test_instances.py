"""The search for examples and counterexamples of whole theorems. It is limited by work, and not by time."""

import json
from pathlib import Path

import pytest

import verify
from verify.checker.interface.proofs import FORMAT, VERSION
from verify.language.statement import read_statement
from verify.search.hints import check_hints
from verify.search.instances.examples import example_for
from verify.search.instances.finder import Finder

ROOT = Path(__file__).parents[2]
WORK = 70_000  # about what the default timeout allows


def rows(path):
    return {row["id"]: row for row in map(json.loads, (ROOT / path).read_text(encoding="utf-8").splitlines())}


PAPER = rows("tests/data/paper-probability-theorems.jsonl")
MISTAKES = rows("tests/data/probability-mistakes.jsonl") | rows("benchmarks/data/theorems-shared.jsonl")
DRAWN = {"X": "set", "D": "distribution(X)"}


def stated(claim, vars, assume=(), where=None, **_):
    return {"claim": claim, "vars": vars, "assume": list(assume), "where": where or {}}


def verdict(statement, fields):
    return fields and verify.check({"format": FORMAT, "version": VERSION, "statement": statement, **fields})


def searched(statement):
    return verdict(statement, Finder(read_statement(**statement), seed=0).search(WORK))


@pytest.mark.parametrize(
    "id",
    [
        "hoeffding-four", "hoeffding-fast-rate", "finite-class-lost-count", "mcdiarmid-four",
        "sup-and-mean-swapped", "jensen-reversed", "hoeffding-without-independence", "independent-hoeffding-lost-n",
        "massart-lost-two", "conjugate-lost-half", "sup-over-an-interval", "sub-gaussian-tail-any-t",
        "mcdiarmid-on-reals-lost-n", "smce-moves-lost-two", "subgradient-last-iterate",
    ],
)  # fmt: skip
def test_a_classic_mistake_is_refuted(id):
    assert searched(stated(**MISTAKES[id])) == "refuted"


TRAPS = {
    "a bound that depends on the draw leaves a probability": stated(
        "chance(f(x) >= t(x) for x in D) <= mean(f(x) for x in D)/mean(t(x) for x in D)",
        DRAWN | {"f": "function(X, [0, oo))", "t": "function(X, (0, oo))"},
    ),
    "a class depends on the sample": stated(**MISTAKES["class-depends-on-sample"]),
    "a chosen member does not depend on the draw": stated(
        "any(mean(f(x)(y) for x in D) >= 1 for y in Y)",
        DRAWN | {"Y": "set", "f": "function(X, function(Y, reals))"},
        ["all(any(f(x)(y) >= 1 for y in Y) for x in X)"],
    ),
    "almost surely is everywhere": stated(**MISTAKES["almost-surely-is-everywhere"]),
    "a supremum keeps a strict bound": stated(
        'sup(f(u) for u in "[0, 1)") < 1', {"f": "function([0, 1), reals)"}, ['all(f(u) < 1 for u in "[0, 1)")']
    ),
    "a distribution has a best row": stated(
        "any(chance(z == x for z in D) > 0 and all(f(z) <= f(x) for z in X) for x in X)",
        DRAWN | {"f": "function(X, [0, 1])"},
    ),
    "contraction with absolute values": stated(
        "mean(sup(abs(s[0]*f(u)) for u in A) for s in signs(1)) <= mean(sup(abs(s[0]*u) for u in A) for s in signs(1))",
        {"A": "subset([-1, 1])", "f": "function(reals, reals)"},
        ["is_lipschitz(f, 1)"],
    ),
    "differences are bounded for only some other draws": stated(
        "chance(f(S[0])(S[1]) - mean(f(Z[0])(Z[1]) for Z in iid(D, 2)) >= t for S in iid(D, 2)) <= exp(-t**2)",
        DRAWN | {"f": "function(X, function(X, reals))", "t": "(0, oo)"},
        ["any(all(abs(f(x)(z) - f(y)(z)) <= 1 and abs(f(z)(x) - f(z)(y)) <= 1 for x in X for y in X) for z in X)"],
    ),
    "no run is bad": stated(
        "chance(any(g[0] == x and all(g[t + 1] == g[t] - w*g[t] for t in range(T)) and abs(g[T]) > 1"
        ' for g in "sequence(reals)") for x in D) <= 1/2',
        {"D": "distribution([-1, 1])", "w": "(0, 3]", "T": "integers [1, oo)"},
    ),
}


@pytest.mark.parametrize("trap", TRAPS)
def test_a_statement_that_falls_into_a_trap_is_refuted(trap):
    assert searched(TRAPS[trap]) == "refuted"


# The others have runs of hundreds of steps.
@pytest.mark.parametrize(
    "id",
    sorted(PAPER.keys() - {"corollary-4-repair", "theorem-6-repair", "theorem-8-repair"}),
)
def test_a_slip_is_refuted_at_its_witness(id):
    slip = PAPER[id]["slip"]
    statement = stated(**PAPER[id] | slip)
    assert verdict(statement, Finder(read_statement(**statement), seed=0).hinted(slip["witness"])) == "refuted"


@pytest.mark.parametrize("id", ["theorem-1-repair", "corollary-3-repair", "corollary-4-repair", "theorem-8-repair"])
def test_an_example_is_found_for_large_counts_and_nested_quantifiers(id):
    assert example_for(stated(**PAPER[id]), None, is_line=False)[0]["example"].keys() == PAPER[id]["vars"].keys()


def test_an_example_may_need_a_long_vector():
    vars = {"n": "integers [1, oo)", "x": "vector(n, space)", "delta": "(0, 1/2)"}
    assume = ["n >= 32*log(1/delta)", "all(norm(x[i]) <= 1 for i in range(n))"]
    assert int(example_for(stated("0 == 0", vars, assume), None, is_line=False)[0]["example"]["n"]) > 22


def test_a_theorem_about_no_runs_is_not_proved(monkeypatch):
    monkeypatch.setattr("verify.search.instances.examples.WORK", 2_000)
    event = 'any(g[0] == x and g[0] == x + 1 and g[1] > 0 for g in "sequence(reals)")'
    statement = stated(f"chance({event} for x in D) <= 1", {"D": "distribution(reals)"})
    fields, reason = example_for(statement, {"D": [[0, 1]]}, is_line=False)
    assert fields is None
    assert "no instance in which a run exists" in reason
    assert reason.endswith("The hinted example was not accepted: no run was found there.")


def test_a_proof_names_the_hinted_example():
    example = {"f": {"of": "u", "is": "sin(u)/7"}, "x": 0.25}
    vars, assume = {"f": "function(reals, reals)", "x": "reals"}, ['all(f(u) <= 1 for u in "reals")']
    result = verify.prove("f(x) <= 2", vars, assume, timeout=600, hints={"example": example})
    assert (result.verdict, result.certificate["example"]["x"]) == ("proved", "0.25")


HINTED = read_statement(
    "mean(f(x) for x in D) + norm(v[0]) <= g(a[0])",
    DRAWN
    | {"f": "function(X, [0, 1])", "n": "integers [1, oo)", "v": "vector(n, space)"}
    | {"g": "function(reals, reals)", "a": "sequence(reals)"},
    ["a[0] >= 0"],
)
POINT = {"X": [0, 1], "D": [[0, 1]], "f": [1, 0], "n": 2, "v": [[0, 1], [1, 1]], "g": {"constant": 0}}
POINT |= {"a": {"list": [0], "tail": 1}}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"m": 1}, "m is not a variable"),
        ({"X": [0, 0]}, "the value of X: a set is a list of distinct"),
        ({"X": []}, "the value of X: a list that is not empty"),
        ({"D": {"0": 1}}, "the value of D: a list"),
        ({"D": [0, 1]}, r"the value of D: a distribution is a list of \[value, weight\]"),
        ({"f": [1]}, "the value of f: it needs 2 entries, not 1"),
        ({"n": "1/2"}, "the value of n: 1/2 must be a whole number"),
        ({"n": None}, "the value of n: write an exact number"),
        ({"n": "2 +"}, "the value of n: "),
        ({"v": [[0, 1], [1]]}, "the value of v: it needs 2 entries, not 1"),
        ({"v": [[0] * 17] * 2}, "dimension"),
        ({"g": "u**2"}, 'the value of g: .*"of"'),
        ({"g": [1, 2]}, "the value of g: a function on an infinite domain"),
        ({"g": {"of": "u", "is": "w**2"}}, "the value of g: w has no value"),
        ({"g": {"of": "u", "is": "u**"}}, "the value of g: "),
        ({"g": {"is": "u"}}, "the value of g: a function is a table"),
        ({"a": [1, 2]}, 'the value of a: .*"tail"'),
        ({"a": {"list": [1]}}, 'the value of a: .*"tail"'),
    ],
)
@pytest.mark.parametrize("kind", ["counterexample", "example"])
def test_a_malformed_hint_is_refused_with_its_cause(kind, change, cause):
    with pytest.raises(verify.InputError, match=f"the hint '{kind}': .*{cause}"):
        check_hints({kind: POINT | change}, HINTED)


@pytest.mark.parametrize(
    ("hints", "cause"),
    [
        ({"counterexample": [1]}, "give a dict"),
        ({"counterexample": {"X": [0]}}, "there is none for .*D"),
        ({"anchor": {}}, "takes the hints 'counterexample' and 'example'"),
    ],
)
def test_a_hint_is_a_whole_point(hints, cause):
    with pytest.raises(verify.InputError, match=cause):
        check_hints(hints, HINTED)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"a": {"list": [-1], "tail": 1}}, "it is false there that a[0] >= 0"),
        ({"f": [2, 0]}, "the value of f is in function(X, [0, 1])"),
        ({"n": 3}, "the value of v: it needs 3 entries"),
        ({"D": [[0, 0]]}, "the value of D"),
        ({"D": [[5, 1]]}, "the value of D"),
        ({"g": {"constant": 9}}, "the claim holds there"),
    ],
)
def test_a_hint_that_is_no_counterexample_is_told_why(change, cause):
    finder = Finder(HINTED, seed=0)
    assert finder.hinted(POINT)["dimension"] == 2
    assert finder.hinted(POINT | change) is None
    assert cause in finder.remark_on(POINT | change)


FORECASTS = {"J": "distribution([0, 1], integers [0, 1])", "alpha": "(0, 1)"}
WEIGHED, WEIGHTS = "mean(w(p)*(y - p) for p, y in J)", 'for w in "function([0, 1], [-1, 1])"'
CALIBRATED = f"all({WEIGHED} == 0 {WEIGHTS})"
HARD_TO_MEET = {
    "calibration": stated("mean((y - p)**2 for p, y in J) <= 1/8", FORECASTS, [CALIBRATED]),
    "calibration as the claim": stated(CALIBRATED, FORECASTS, ["mean(y - p for p, y in J) == 0"]),
    "calibration of a predictor that merges two points": stated(
        "mean(g(x)*(y - f(x)) for x, y in D) == 0",
        {"X": "set", "D": "distribution(X, integers [0, 1])"} | dict.fromkeys("fg", "function(X, [0, 1])"),
        [f"all(mean(w(f(x))*(y - f(x)) for x, y in D) == 0 {WEIGHTS})"],
    ),
    "Lipschitz weights": stated(
        "mean((1 if p > 1/2 else -1)*(y - p) for p, y in J) <= 2*alpha",
        FORECASTS,
        [f"all(implies(is_lipschitz(w, 1), {WEIGHED} <= alpha) {WEIGHTS})"],
    ),
    "privacy for every event": stated(
        "chance(o in B for o in Q) <= 2*chance(o in B for o in P)",
        {"O": "set", "P": "distribution(O)", "Q": "distribution(O)", "B": "subset(O)"},
        ['all(chance(o in A for o in P) <= 2*chance(o in A for o in Q) for A in "subset(O)")'],
    ),
    "a transcendental weight": stated(
        "mean(b for b in Coin) <= 3/4",
        {"Coin": "distribution(integers [0, 1])", "eps": "(0, oo)"},
        ["mean(b for b in Coin) == exp(eps)/(1 + exp(eps))"],
    ),
}


@pytest.mark.parametrize("kind", HARD_TO_MEET)
def test_a_counterexample_meets_a_hypothesis_that_few_points_do(kind):
    assert searched(HARD_TO_MEET[kind]) == "refuted"
