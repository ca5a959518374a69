"""Each side condition of the proofs about every sample, with a false statement or step that only it keeps out.

The real prover supplies every premise that it can, so a test also shows which premise stands in the way.
"""

import pytest

from verify import CertificateError, check
from verify.checker.region import Region
from verify.checker.rules.lemmas import read_stated
from verify.derived.samples.averages import Averaging
from verify.search.reals.prover import ProofSearch

pytestmark = pytest.mark.slow

S = {"S": "sample"}
INTERIOR = {"S": "interior_sample"}
REPLACED = S | {"T": "replace_one(S)"}
MOVED = S | {"T": "same_labels(S)"}
UNRELATED = S | {"T": "sample"}
ONE_ROW = {"y_prob": ["1/2"], "y_true": [1]}
SMCE_H, ECE_H = "h_smce_S_at_v_S", "h_ece_S_at_v_S"
PRICE_GAP = "h_one_lower_dce_S_at_v_S - h_zero_lower_dce_S_at_v_S"
BIAS = "mean(y - v for v, y in S)"


def largest(collection, payoff="(y - v)*h(v)"):
    return f"max(mean({payoff} for v, y in S) for h in {collection})"


def value(of, weight="-1"):
    return {"kind": "value", "of": of, "weight": weight}


def trial(of, function, weight="1", **fields):
    return {"kind": "trial", "of": of, "function": function, "weight": weight, **fields}


def residual(at, function):
    return {"kind": "residual", "at": at, "function": function, "weight": "1"}


def calibrated(of, at, weight="-1"):
    return {"kind": "calibrated", "of": of, "at": at, "weight": weight}


def replaced(weight, of="T"):
    return {"kind": "replaced", "of": of, "weight": weight}


def prices(of, source, weight):
    return {"kind": "prices", "of": of, "from": source, "weight": weight}


def lemma(fact, *terms, constant="0"):
    return {"fact": fact, "constant": constant, "terms": list(terms)}


def copied(smaller, larger, function, **fields):
    """smaller <= larger, by trying a function in the larger."""
    return lemma(f"{smaller} <= {larger}", value(smaller), trial(larger, function, **fields))


def one_point(price, metric="smce"):
    terms = value(f"{metric}_T"), trial(f"{metric}_S", f"h_{metric}_T_at_v_S"), replaced(price)
    return lemma(f"{metric}_T <= {metric}_S + {price}/size_S", *terms)


def by_distance(factor, at):
    terms = value("smce_S"), value("lower_dce_S", factor), residual(at, f"h_smce_S_at_{at}")
    return lemma(f"smce_S <= {factor}*lower_dce_S", *terms)


def by_prices(factor):
    terms = prices("lower_dce_S", "lower_dce_S", "-1"), trial("smce_S", f"({PRICE_GAP})/{factor}", factor)
    return lemma(f"lower_dce_S <= {factor}*smce_S", *terms)


def shifted(collection, payoff="h(v)*(y - v)"):
    return f"int_ce(S)/100 <= {largest(collection, payoff)} + 2/100**2"


@pytest.fixture
def attempted(certificate):
    """The certificate, and the roles of the premises that have no proof."""

    def build(claim, vars, *lemmas, assume=(), example=None):
        point = {name: ONE_ROW if name in "STU" else "1" for name in vars} | (example or {})
        built, unproved = certificate("proved", claim, vars, assume, example=point), set()

        def proof(statement, goal, role):
            found = ProofSearch(statement, 60).prove(goal)
            unproved.update([role] if found is None else [])
            return found or []

        def proofs(premises):
            return [proof(premise.statement, premise.goal, premise.role) for premise in premises]

        averaging = Averaging(read_stated(built), [], Region())
        defined, goal, records = proofs(averaging.definedness()), averaging.goal, []
        for record in lemmas:
            read = averaging.lemma(record, goal.region)
            records.append(record | {"proofs": proofs(read.premises)})
            goal = goal.assuming(read.fact).advanced()
        closing = proof(averaging.rows.quantities.scalars, goal, "closing")
        return built | {"averages": {"defined": defined, "lemmas": records}, "proof": closing}, unproved

    return build


SOUND = {
    "a trial": ("smce(S) <= ece(S)", S, copied("smce_S", "ece_S", SMCE_H)),
    "a replaced row": ("smce(T) <= smce(S) + 2/size(S)", REPLACED, one_point("2")),
    "a residual": ("smce(S) <= 2*lower_dce(S)", S, by_distance("2", "u_S")),
    "a calibrated point": (
        "lower_dce(S) <= dce(S)",
        S,
        lemma("lower_dce_S <= dce_S", calibrated("lower_dce_S", "u_S_2"), value("dce_S", "1")),
    ),
    "nested bins": (
        "binned_ece(S, 2) <= binned_ece(S, 4)",
        S,
        copied("binned_ece_S", "binned_ece_S_2", "h_binned_ece_S_at_bin_S"),
    ),
    "a partition": ("int_ce(S) <= binned_ece(S, 4) + 1/4", S),
    "shifted bins": (shifted("lipschitz(1, 1/100)"), S),
    "prices": ("lower_dce(S) <= 2*smce(S)", S, by_prices("2")),
    "a borrowed function": ("mmce(T) <= mmce(S) + 2/size(S)", REPLACED, one_point("2", "mmce")),
    "a largest term": (
        "mean(v for v, y in S) <= max(v for v, y in S)",
        S,
        lemma("mean_S <= max_S", value("mean_S"), constant="max_S"),
    ),
    "a sum": ("sum(y for v, y in S) == size(S)*mean(y for v, y in S)", S),
    "a strict bound": ("brier(S) > 0", INTERIOR, lemma("brier_S > 0", value("brier_S", "1"))),
}

# name: (the premise that fails, claim, vars, lemmas)
UNPROVED = {
    "a trial exceeds the bound": (
        "bound",
        "2*smce(S) <= ece(S)",
        S,
        lemma("2*smce_S <= ece_S", value("smce_S", "-2"), trial("ece_S", f"2*{SMCE_H}")),
    ),
    "a trial is too steep": ("pair", "ece(S) <= smce(S)", S, copied("ece_S", "smce_S", ECE_H)),
    "a trial falls too fast": (
        "pair",
        "mean((1 - 2*v)*(y - v) for v, y in S) <= smce(S)",
        S,
        copied("mean_S", "smce_S", "1 - 2*v_S"),
    ),
    "a trial rises too fast": (
        "pair",
        "mean((2*v - 1)*(y - v) for v, y in S) <= smce(S)",
        S,
        copied("mean_S", "smce_S", "2*v_S - 1"),
    ),
    "the logit is steeper than the prediction": (
        "pair",
        "dual_smce(S) <= smce(S)",
        INTERIOR,
        copied("dual_smce_S", "smce_S", "h_dual_smce_S_at_v_S"),
    ),
    "each metric has its own h": ("row", "ece(S) <= smce(S)", S, copied("ece_S", "smce_S", SMCE_H)),
    "each sample has its own h": (
        "row",
        "smce(T) <= smce(S)",
        UNRELATED,
        copied("smce_T", "smce_S", "h_smce_T_at_v_S"),
    ),
    "a trial only bounds from below": (
        "sign",
        "smce(S) <= 0",
        S,
        lemma("smce_S <= 0", trial("smce_S", "0", weight="-1")),
    ),
    "a calibrated point only bounds from above": (
        "sign",
        "dce(S) >= mean(abs(rate(S, v) - v) for v, y in S)",
        S,
        lemma("mean_S <= dce_S", value("mean_S"), calibrated("dce_S", "v_S", weight="1")),
    ),
    "a monotone trial falls": (
        "pair",
        f"mean(v*(v - y) for v, y in S) <= {largest('monotone(1)')}",
        S,
        copied("mean_S", "max_S", "-v_S"),
    ),
    "h of a constant cannot follow the prediction": (
        "pair",
        f"ece(S) <= {largest('bounded(1)', '(y - v)*h(0*v)')}",
        S,
        copied("ece_S", "max_S", ECE_H),
    ),
    "an indicator is not negative": (
        "bound",
        f"mean(v - y for v, y in S) <= {largest('intervals()')}",
        S,
        copied("mean_S", "max_S", "-1", variation="0"),
    ),
    "a mixture of indicators varies little": (
        "pair",
        f"mean(abs(2*v - 1)*(y - v) for v, y in S) <= {largest('intervals()')}",
        S,
        copied("mean_S", "max_S", "abs(2*v_S - 1)", variation="2*v_S"),
    ),
    "the variation is understated": (
        "pair",
        f"mean(abs(2*v - 1)*(y - v) for v, y in S) <= {largest('intervals()')}",
        S,
        copied("mean_S", "max_S", "abs(2*v_S - 1)", variation="0"),
    ),
    "the other maximum is not the opposite": (
        "opposite",
        f"mean(v - y for v, y in S) <= max({largest('intervals()')}, {largest('intervals()', '0*h(v)')})",
        S,
        lemma(
            "mean_S <= (max_S + max_S_2 + abs(max_S - max_S_2))/2",
            value("mean_S"),
            trial("max_S", "-1", variation="0", opposite="max_S_2"),
        ),
    ),
    "a trial is outside the kernel's ball": (
        "bound",
        "smce(S) <= mmce(S)",
        S,
        copied("smce_S", "mmce_S", SMCE_H, slope="1"),
    ),
    "the slope in the kernel's ball is understated": (
        "pair",
        "ece(S) <= 2*mmce(S)",
        S,
        lemma("ece_S <= 2*mmce_S", value("ece_S"), trial("mmce_S", f"{ECE_H}/2", weight="2", slope="0")),
    ),
    "an estimate exceeds the payoff": (
        "estimate",
        "2*smce(S) <= pgap(S)",
        S,
        lemma("2*smce_S <= pgap_S", value("smce_S", "-2"), trial("pgap_S", SMCE_H, estimate="2*h*(y_S - v_S)")),
    ),
    "a replaced row may change its label": ("row", "smce(T) <= smce(S) + 1/size(S)", REPLACED, one_point("1")),
    "a replaced row changes the rate of the others": (
        "row",
        "mean(rate(T, v)**2 for v, y in T) <= mean(rate(S, v)**2 for v, y in S) + 1/size(S)",
        REPLACED,
        lemma("mean_T <= mean_S + 1/size_S", value("mean_T"), value("mean_S", "1"), replaced("1")),
    ),
    "two replacements may be of different rows": (
        "row",
        "brier(U) <= brier(T) + 1/size(S)",
        REPLACED | {"U": "replace_one(S)"},
        lemma("brier_U <= brier_T + 1/size_S", value("brier_U"), value("brier_T", "1"), replaced("1")),
    ),
    "unrelated samples have their own labels": (
        "row",
        "mean(y for v, y in S) <= mean(y for v, y in T)",
        UNRELATED,
        lemma("mean_S <= mean_T", value("mean_S"), value("mean_T", "1")),
    ),
    "moved predictions change h too": (
        "row",
        "smce(T) <= smce(S) + mean_distance(S, T)",
        MOVED,
        lemma(
            "smce_T <= smce_S + mean_distance_S",
            value("smce_T"),
            trial("smce_S", "h_smce_T_at_v_S"),
            value("mean_distance_S", "1"),
        ),
    ),
    "the distance pays twice": ("row", "smce(S) <= 1*lower_dce(S)", S, by_distance("1", "u_S")),
    "a prediction may be far from its bin's centre": (
        "row",
        "smce(S) <= binned_ece(S, 10)",
        S,
        copied("smce_S", "binned_ece_S", "h_smce_S_at_bin_S"),
    ),
    "a strict bound fails at an end": ("row", "brier(S) > 0", S, lemma("brier_S > 0", value("brier_S", "1"))),
    "a moved prediction may reach an end": (
        "row",
        "brier(T) > 0",
        INTERIOR | {"T": "same_labels(S)"},
        lemma("brier_T > 0", value("brier_T", "1")),
    ),
    "a rate may be 0": (
        "row",
        "mean(rate(S, v) for v, y in S) > 0",
        S,
        lemma("mean_S > 0", value("mean_S", "1")),
    ),
    "an equation needs both directions": ("row", "brier(S) == 0", S, lemma("brier_S == 0", value("brier_S", "1"))),
    "abs needs both directions": (
        "closing",
        "abs(smce(S) - ece(S)) <= 0",
        S,
        copied("smce_S", "ece_S", SMCE_H),
    ),
    "a residual's function has no value": (
        "row",
        "brier(S) >= 0",
        S,
        lemma("brier_S >= 0", value("brier_S", "1"), residual("v_S", "0/v_S")),
    ),
    "a constant is still bounded": (
        "bound",
        f"2*{BIAS} <= smce(S)",
        S,
        lemma("2*mean_S <= smce_S", value("mean_S", "-2"), trial("smce_S", "2")),
    ),
    "a borrowed function has a larger bound": (
        "bound",
        f"{largest('lipschitz(1, 2)')} <= smce(S)",
        S,
        copied("max_S", "smce_S", "h_max_S_at_v_S"),
    ),
    "the gap of the prices has twice their slope": ("pair", "lower_dce(S) <= 1*smce(S)", S, by_prices("1")),
    "the prices of another sample only bound from below": (
        "sign",
        "lower_dce(T) <= 2*smce(T) + 0*lower_dce(S)",
        UNRELATED,
        lemma(
            "lower_dce_T <= 2*smce_T",
            prices("lower_dce_T", "lower_dce_S", "-1"),
            trial("smce_T", f"({PRICE_GAP.replace('v_S', 'v_T')})/2", "2"),
        ),
    ),
    "a least term is not above the others": (
        "row",
        "mean(v for v, y in S) <= min(v for v, y in S)",
        S,
        lemma("mean_S <= min_S", value("mean_S"), constant="min_S"),
    ),
    "a largest term is of one sample": (
        "row",
        "mean(v for v, y in T) <= max(v for v, y in S)",
        MOVED,
        lemma("mean_T <= max_S", value("mean_T"), constant="max_S"),
    ),
    "a largest term has no value": ("defined", "0*max(1/v for v, y in S) == 0", S),
    "a pair may be one row twice": ("pair", "0*max(1/(a - b) for a, y in S for b, z in S) == 0", S),
    "a pair's labels are not known": ("closing", "0*max(1/(y - z + 1) for a, y in S for b, z in S) == 0", S),
    "shifted bins need a slope": ("closing", shifted("lipschitz(1/100, 1/100)"), S),
    "shifted bins need the residual": ("closing", shifted("lipschitz(1, 1/100)", "0*h(v)"), S),
    "two bins are not one": ("closing", f"binned_ece(S, 2) == abs({BIAS})", S),
    "log_loss has no value at a wrong end": ("defined", "log_loss(S) == log_loss(S)", S),
    "a replaced row may be at an end": ("defined", "0*log_loss(T) == 0", INTERIOR | {"T": "replace_one(S)"}),
    "no bins": ("defined", "0*binned_ece(S, B) == 0", S | {"B": "integers [0, 5]"}),
    "a negative bound": ("defined", f"0*{largest('bounded(b)')} == 0", S | {"b": "[-1, 1]"}),
    "a negative slope": ("defined", f"0*{largest('lipschitz(b, 1)')} == 0", S | {"b": "[-1, 1]"}),
    "a position has no value": ("defined", f"0*{largest('lipschitz(1, 1)', 'h(logit(v))')} == 0", S),
    "a payoff has no value for some h": ("defined", f"0*{largest('bounded(1)', 'log(1 + h(v))')} == 0", S),
    "int_ce pays for the width of a bin": ("closing", "int_ce(S) <= binned_ece(S, 4)", S),
    "a partition is of one sample": ("closing", "int_ce(S) <= ece(T)", MOVED),
    "a sample may have one row": ("closing", "size(S) > 1", S),
    "unrelated samples have their own sizes": ("closing", "size(S) == size(T)", UNRELATED),
    "unrelated samples have no distance": ("closing", "0*mean_distance(S, T) == 0", UNRELATED),
    "a prediction may have no rate": ("closing", "0*rate(S, 1/2) == 0", S),
    "a bound variable hides a declared one": (
        "closing",
        "sum(binned_ece(S, B) for B in range(1, 3)) == 2*binned_ece(S, B)",
        S | {"B": "integers [1, oo)"},
    ),
    "a quantity moves with its variable": ("closing", "diff(mean(x*v for v, y in S), x) == 0", S | {"x": "reals"}),
}

# name: (the message, claim, vars, lemmas)
REFUSED = {
    "a trial sees the label": (
        "y_S is not a function",
        "mean(abs(y - v) for v, y in S) <= ece(S)",
        S,
        copied("mean_S", "ece_S", "2*y_S - 1"),
    ),
    "a trial sees the paired prediction": (
        "is not a function of v_S",
        "ece(T) <= ece(S) + mean_distance(S, T)",
        MOVED,
        lemma(
            "ece_T <= ece_S + mean_distance_S",
            value("ece_T"),
            trial("ece_S", "h_ece_T_at_v_T"),
            value("mean_distance_S", "1"),
        ),
    ),
    "a trial sees which row is replaced": (
        "replaced_T is not a function",
        "ece(T) <= ece(S) + 1/size(S)",
        REPLACED,
        copied("ece_T", "ece_S", "replaced_T"),
    ),
    "a trial varies within a bin": (
        "is not a function of bin_S",
        "smce(S) <= binned_ece(S, 10)",
        S,
        copied("smce_S", "binned_ece_S", SMCE_H),
    ),
    "bins are not nested": (
        "is not a function of bin_S_2",
        "binned_ece(S, 4) <= binned_ece(S, 10)",
        S,
        copied("binned_ece_S", "binned_ece_S_2", "h_binned_ece_S_at_bin_S"),
    ),
    "coarse bins do not tell the fine ones": (
        "is not a function of bin_S_2",
        "binned_ece(S, 4) <= binned_ece(S, 2)",
        S,
        copied("binned_ece_S", "binned_ece_S_2", "h_binned_ece_S_at_bin_S"),
    ),
    "a trial varies within an interval": (
        "is not a function of centre_S",
        "ece(S) <= int_ce(S)",
        S,
        copied("ece_S", "int_ce_S", ECE_H),
    ),
    "a prediction does not tell its calibrated point": (
        "u_S is not a function of v_S",
        "0*dce(S) <= ece(S)",
        S,
        lemma("0 <= ece_S", trial("ece_S", "u_S")),
    ),
    "a residual at u uses h(v)": (
        "is not a function of u_S",
        "smce(S) <= dce(S)",
        S,
        lemma("smce_S <= dce_S", value("smce_S"), value("dce_S", "1"), residual("u_S", SMCE_H)),
    ),
    "a residual sees the label": (
        "y_S is not a function",
        "mean(y*(y - rate(S, v)) for v, y in S) == 0",
        S,
        lemma("mean_S == 0", value("mean_S", "1"), residual("v_S", "-y_S")),
    ),
    "dce takes a random point": (
        "not a random one",
        "dce(S) <= lower_dce(S)",
        S,
        lemma("dce_S <= lower_dce_S", calibrated("dce_S", "u_S_2"), value("lower_dce_S", "1")),
    ),
    "a point is calibrated for other labels": (
        "other labels",
        "dce(S) <= dce(T) + mean_distance(S, T)",
        REPLACED,
        lemma(
            "dce_S <= dce_T + mean_distance_S",
            calibrated("dce_S", "u_T"),
            value("dce_T", "1"),
            value("mean_distance_S", "1"),
        ),
    ),
    "ece is no distance": (
        "not a distance",
        "ece(S) <= dce(S)",
        S,
        lemma("ece_S <= dce_S", calibrated("ece_S", "u_S"), value("dce_S", "1")),
    ),
    "dce has no prices": (
        "only lower_dce",
        "dce(S) <= lower_dce(S)",
        S,
        lemma("dce_S <= lower_dce_S", prices("dce_S", "lower_dce_S", "-1"), prices("lower_dce_S", "lower_dce_S", "1")),
    ),
    "a mean has no trial": ("not a maximum", "brier(S) >= 1", S, lemma("brier_S >= 0", trial("brier_S", "0"))),
    "an equation from a trial": ("only bounded", "smce(S) == 0", S, lemma("smce_S == 0", trial("smce_S", "0"))),
    "the terms are not the fact": ("do not add up", "brier(S) >= 1", S, lemma("brier_S >= 1", value("brier_S", "1"))),
    "a lemma says that two values differ": (
        "one inequality or equation",
        f"{BIAS} != 0",
        INTERIOR,
        lemma("mean_S != 0", value("mean_S", "1")),
    ),
    "only a replacement has a mark": (
        "which is none of",
        "brier(T) <= brier(S) + 1/size(S)",
        MOVED,
        lemma("brier_T <= brier_S + 1/size_S", value("brier_T"), value("brier_S", "1"), replaced("1")),
    ),
    "opposite maxima of two classes": (
        "the same class",
        f"mean(v - y for v, y in S) <= max({largest('intervals()')}, {largest('bounded(0)', '(v - y)*h(v)')})",
        S,
        lemma(
            "mean_S <= (max_S + max_S_2 + abs(max_S - max_S_2))/2",
            value("mean_S"),
            trial("max_S", "-1", variation="0", opposite="max_S_2"),
        ),
    ),
    "bins that are not whole": ("whole number", "0*binned_ece(S, B) == 0", S | {"B": "[1, 2]"}),
    "a maximum is not attained at the jump of sign": (
        "which is none of",
        f"{largest('bounded(1)', 'sign(h(v)) - h(v)')} < 1",
        S,
        lemma("max_S < 1", value("max_S"), constant="1"),
    ),
    "a maximum is not attained at the jump of a power": (
        "which is none of",
        f"{largest('bounded(1)', '-0**(h(v)**2) - h(v)**2')} < 0",
        S,
        lemma("max_S < 0", value("max_S")),
    ),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_proof_is_accepted(attempted, name):
    built, unproved = attempted(*SOUND[name])
    assert not unproved
    assert check(built) == "proved"


@pytest.mark.parametrize("name", UNPROVED)
def test_one_premise_keeps_a_false_statement_out(attempted, name):
    role, *parts = UNPROVED[name]
    built, unproved = attempted(*parts)
    assert unproved == {role}
    with pytest.raises(CertificateError):
        check(built)


@pytest.mark.parametrize("name", REFUSED)
def test_a_term_that_breaks_its_rule_is_refused(attempted, name):
    message, *parts = REFUSED[name]
    with pytest.raises(CertificateError, match=message):
        attempted(*parts)


@pytest.mark.parametrize("field", ["weight", "constant"])
def test_a_scalar_is_the_same_on_every_row(attempted, field):
    record = lemma("mean_S >= 0", value("mean_S", "y_S - v_S" if field == "weight" else "1"))
    with pytest.raises(ValueError, match=r"y_S|v_S"):
        attempted(f"{BIAS} >= 0", S, record | ({"constant": "v_S - y_S"} if field == "constant" else {}))


def test_an_assumption_on_a_quantity_cannot_give_it_a_value(attempted):
    built, unproved = attempted("log_loss(S) < 5", S, assume=["log_loss(S) < 4"])
    assert unproved == {"defined"}
    with pytest.raises(CertificateError):
        check(built)


def test_every_premise_needs_its_proof(attempted):
    built, _ = attempted(*UNPROVED["a trial is too steep"][1:])
    built["averages"]["lemmas"][0]["proofs"] = []
    with pytest.raises(CertificateError, match="premises need"):
        check(built)


def test_a_new_variable_is_not_whole_for_having_the_name_of_a_size(attempted):
    fact = lemma("mean_S <= 0", value("mean_S"))
    built, _ = attempted("mean(v*(1 - v) for v, y in S) <= 0*size(S)", S, fact)
    at_an_end = {"rule": "cases", "on": "size_S > 0", "holds": [], "fails": []}
    change = {"rule": "change", "variable": "v_S", "new": "size_S", "is": "v_S", "value": "size_S", "known": []}
    built["averages"]["lemmas"][0]["proofs"] = [[change | {"inverse": [], "proof": [at_an_end]}]]
    with pytest.raises(CertificateError):
        check(built)


def test_means_that_are_no_quantities_are_read_once_however_they_nest(certificate):
    nested = "mean(" * 30 + "smce(S)" + " for v, y in sample((1, 1)))" * 30
    averaging = Averaging(read_stated(certificate("proved", f"{nested} >= 0", S)), [], Region())
    assert list(averaging.rows.quantities.by_name) == ["smce_S"]


def test_a_premise_about_too_many_variables_is_refused(certificate):
    claim = " + ".join(f"binned_ece(S, {bins})" for bins in range(2, 18))
    averaging = Averaging(read_stated(certificate("proved", f"{claim} >= 0", S)), [], Region())
    every_h = " + ".join(h.name for h in averaging.rows.best.values())
    with pytest.raises(ValueError, match="variables of a row"):
        averaging.lemma(lemma("0 == 0", residual("v_S", every_h)), averaging.goal.region)
