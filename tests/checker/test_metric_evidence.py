"""Each side condition of the metrics' values: a false statement whose certificate only that condition rejects."""

from fractions import Fraction

import pytest

from verify import CertificateError, check
from verify.checker import certificate as _certificate
from verify.checker.definedness import constant
from verify.checker.outcomes import Undecided
from verify.language.tree import Call, Enclosed, number

PAIR = "sample((1/4, 1), (3/4, 0))"
CONCAVE = "(y - v)*h(v) - h(v)**4/1000"


@pytest.fixture
def closed(certificate):
    """The verdict on a statement with no variables. `evidence` is about its left side."""

    def verdict(left, rest, claimed="proved", **evidence):
        claim = f"{left} {rest}"
        body = {"example": {}, "proof": []} if claimed == "proved" else {"witness": {}, "subexpression": left}
        return check(certificate(claimed, claim, metrics=[{"of": left, **evidence}] if evidence else [], **body))

    return verdict


def largest(payoff, collection, sample=PAIR):
    return f"max(mean({payoff} for v, y in {sample}) for h in {collection})"


@pytest.mark.parametrize(
    ("left", "value"),
    [
        ("smce(sample((0, 1), (1/2, 0)))", "3/8"),
        ("pgap(sample((1/2, 1, 2/3)))", "1/4"),
        ("dce(sample((0, 1), (1/2, 0)))", "1/4"),
        ("int_ce(sample((49/100, 1), (51/100, 0)))", "1/50"),
        ("binned_ece(sample((3/10, 1), (7/20, 0, 2)), 10)", "0"),
        ("binned_ece(sample((9/10, 1), (1, 0)), 10)", "9/20"),
        ("rate(sample((1/2, 1, 3), (1/2, 0), (0, 1)), 1/2)", "3/4"),
        ("mean_distance(sample((0, 1, 3), (1, 1)), sample((1/2, 0, 2), (1, 1, 2)))", "1/2"),
        ("log_loss(sample((0, 0), (1, 1), (1/4, 1)))", "2*log(2)/3"),
        (f"dual_smce({PAIR})", "3*log(3)/16"),
        (f"mmce({PAIR})", "3*sqrt(2 - 2*exp(-1/2))/8"),
        ("dual_smce(sample((sigmoid(2), 1)))", "sigmoid(-2)"),
        ("dual_smce(sample((sigmoid(-1), 1), (sigmoid(1), 0)))", "sigmoid(1)/4"),
        (largest("(y - v)*h(1 - v)", "monotone(1)"), "3/4"),
        (largest("(y - v)*h(v)", "monotone(1)"), "0"),
        (largest("(y - v)*h((v - 1/2)**2)", "bounded(1)"), "0"),
    ],
)
def test_exact_values_need_no_evidence(closed, left, value):
    assert closed(left, f"== {value}") == "proved"
    with pytest.raises(CertificateError):
        closed(left, f"< {value}")


@pytest.mark.parametrize(
    "left",
    [
        "log_loss(sample((0, 1), (1/2, 1)))",
        "rate(sample((1/2, 1)), 1/3)",
        *(f"binned_ece({PAIR}, {bins})" for bins in ("0", "-1", "5/2", "sqrt(2)")),
        f"mean_distance({PAIR}, sample((1/2, 1)))",
        largest("(y - v)*h(v)", "lipschitz(-1, 1)"),
        largest("(y - v)*h(v)", "bounded(-1)"),
        largest("(y - v)*h(logit(v))", "lipschitz(1, 1)", "sample((0, 1))"),
        largest("0*log(v)*h(v)", "bounded(1)", "sample((0, 1))"),
    ],
)
def test_has_no_value(closed, left):
    with pytest.raises(CertificateError, match="is undefined"):
        closed(f"0*{left}", "== 0")


def test_a_place_that_is_not_needed_does_not_make_a_maximum_undefined(closed):
    with pytest.raises(CertificateError, match="only under a condition"):
        closed(largest("h(log(v)) if v > 0 else 0", "bounded(1)", "sample((0, 1))"), "> 0", "undefined")


@pytest.mark.parametrize(
    ("payoff", "rest", "evidence"),
    [
        ("h(v)**2", "<= 0", {}),
        ("h(v)**4", "<= 0", {"h": ["0", "0"], "flows": ["0"]}),
        ("abs(h(v) - 1/2) + h(v)", "<= 1/2", {"h": ["0", "0"], "flows": ["0"]}),
        ("1 if h(v) > 1/2 else 0", "<= 0", {"h": ["0", "0"], "flows": ["0"]}),
    ],
)
def test_a_payoff_must_be_concave(closed, payoff, rest, evidence):
    with pytest.raises(CertificateError, match="not linear in h"):
        closed(largest(payoff, "bounded(1)"), rest, **evidence)


@pytest.mark.parametrize(
    ("body", "rest"),
    [
        ("mean(h(v) - h(1 - v) for v, y in S)", "<= 0"),
        ("mean(h(v) for v, y in S) - mean(h(v) for v, y in sample((0, 1)))", "<= 0"),
        ("mean(h(v) for v, y in S)*mean(h(v) for v, y in S)", ">= 2"),
        ("-abs(mean(h(v) for v, y in S))", "<= -1"),
        ("(-1)*abs(mean(h(v) for v, y in S))", "<= -1"),
        ("abs(mean(h(v) for v, y in S) + 1) + abs(mean(h(v) for v, y in S) - 1)", ">= 4"),
    ],
)
def test_a_body_of_another_form_has_no_method(closed, body, rest):
    with pytest.raises(CertificateError, match=r"h must be|exactly one sample|not linear"):
        closed(f"max({body.replace('S', 'sample((1/4, 1))')} for h in bounded(1))", rest)


def test_a_monotone_function_may_not_fall(closed):
    left = largest(CONCAVE, "monotone(1)")
    assert closed(left, "== 0", h=["0", "0"], flows=["3/8"]) == "proved"
    with pytest.raises(CertificateError, match="steeper"):
        closed(left, "> 1/2", h=["1", "-1"], flows=["0"])


def test_a_flow_against_a_monotone_link_costs_its_whole_rise(closed):
    with pytest.raises(CertificateError, match="not evident"):
        closed(largest("(v - y)*h(v) - h(v)**4/1000", "monotone(1)"), "<= 0", h=["0", "0"], flows=["-3/8"])


def test_blocks_and_prices_pin_lower_dce_down(closed):
    assert closed(f"lower_dce({PAIR})", "== 1/4", ones=[], zeros=[], prices=["1/4", "1/4"]) == "proved"


@pytest.mark.parametrize(
    ("sample", "prices"),
    [
        (PAIR, ["3/8", "3/8"]),
        ("sample((0, 1), (1, 0))", ["1", "1"]),  # only the parabola's top shows these to be too high
        ("sample((0, 1), (1, 0))", ["1"]),
    ],
)
def test_prices_that_are_too_high_bound_nothing(closed, sample, prices):
    with pytest.raises(CertificateError, match=r"is false|a price"):
        closed(f"lower_dce({sample})", "> 1/4" if sample == PAIR else "> 1/2", ones=[], zeros=[], prices=prices)


def test_dce_cannot_split_an_input(closed):
    sample = "sample((1/1000, 1), (0, 0, 1000), (1/2, 0))"
    split = {"ones": ["0", "1/2"], "zeros": ["1001/2", "1000"], "prices": ["0", "0", "0"]}
    assert closed(f"lower_dce({sample})", "< 1/1000", **split) == "proved"
    with pytest.raises(CertificateError, match="within one input"):
        closed(f"dce({sample})", "< 1/1000", **split)


def test_a_cut_lies_within_the_sample(closed):
    with pytest.raises(CertificateError, match="outside the sample"):
        closed(f"lower_dce({PAIR})", ">= 0", ones=["-1"], zeros=["0"], prices=["0", "0"])


def test_bounds_cannot_stand_for_a_value_that_varies(certificate):
    claim = "dual_pgap(sample((p, 1))) >= 0"
    evidence = [{"of": "dual_pgap(sample((p, 1)))", "h": ["0"], "flows": []}]
    with pytest.raises(CertificateError, match="one particular sample"):
        check(certificate("proved", claim, {"p": "[1/4, 1/2]"}, example={"p": "1/2"}, proof=[], metrics=evidence))


def test_predictions_that_cannot_be_told_apart():
    first, second = (Enclosed(name, name, Fraction(49, 100), Fraction(51, 100)) for name in "ab")
    sample = Call("sample", (Call(",", (first, number(1), number(1))), Call(",", (second, number(0), number(1)))))
    value = constant(Call("smce", (sample,)))
    assert value.low <= 0 < Fraction(1, 100) <= value.high < Fraction(1, 20)
    with pytest.raises(Undecided):
        constant(Call("ece", (sample,)))


COUNTED = {"y_prob": ["1/2", "9/10"], "y_true": [0, 1], "count": [1, 2]}


@pytest.mark.parametrize(
    "scaled",
    [
        "sample((v, y, 1/size(S)) for v, y in S)",
        "sample((v, y) for v, y in sample((v, y, 1/3) for v, y in S))",
        "sample((v, y, 1/3 if v > 0 else 1) for v, y in S)",
        "(S if size(S) < 3 else sample((v, y, 1/3) for v, y in S))",
    ],
)
def test_a_fractional_weight_does_not_fuse_the_inputs_of_a_row(certificate, scaled):
    """With the three rows listed one by one, the two sides are equal."""
    with pytest.raises(CertificateError, match="whole weights"):
        check(certificate("refuted", f"dce({scaled}) == dce(S)", {"S": "sample"}, witness={"S": COUNTED}))


def test_dce_takes_a_sample_that_is_filtered_or_repeated(certificate):
    claim = "dce(sample((v, y, 1 + y if v > 0 else 0) for v, y in S)) == 0"
    assert check(certificate("refuted", claim, {"S": "sample"}, witness={"S": COUNTED})) == "refuted"


def alternating(predictions):
    return {"y_prob": predictions, "y_true": [k % 2 for k in range(len(predictions))]}


@pytest.mark.parametrize(
    "left",
    [
        *(f"{name}(S)" for name in ("smce", "pgap", "ece", "int_ce", "dce")),
        "mean_distance(S, sample((0, y) for v, y in S))",
        largest("v*h(v)", "intervals()", "S"),
    ],
)
def test_unlike_denominators_are_refused_before_they_multiply_up(certificate, left):
    witness = {"S": alternating([f"1/(3**8000 + {k})" for k in range(30)])}
    with pytest.raises(CertificateError, match="a metric's value needs a number of more than"):
        check(certificate("refuted", f"{left} < 0", {"S": "sample"}, witness=witness))


@pytest.mark.parametrize("name", ["pgap", "int_ce", "dce"])
def test_a_method_counts_as_work(certificate, monkeypatch, name):
    witness = {"S": alternating([f"{k}/41" for k in range(1, 41)])}
    monkeypatch.setattr(_certificate, "MAX_WORK", 100)
    with pytest.raises(CertificateError, match="too much work"):
        check(certificate("refuted", f"{name}(S) < 0", {"S": "sample"}, witness=witness))
