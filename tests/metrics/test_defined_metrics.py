import math
from fractions import Fraction

import numpy as np
import pytest

from verify import InputError, metrics
from verify.checker.definedness import resolve
from verify.language.binding import substitute
from verify.language.samples import Row, Sample
from verify.language.statement import read_statement
from verify.search.metric_evidence.evidence import recording

CLASSES = ("lipschitz(2, 1/2)", "bounded(1)", "monotone(1)", "intervals()")
PAYOFFS = ("(rate(S, v) - v)*h(v)", "2*(y - v)*h(v) - v*h(v)**2", "y*h(1 - v) - exp(h(1 - v))*v")
BODIES = [
    *(f"max(mean({payoff} for v, y in S) for h in {collection})" for payoff in PAYOFFS for collection in CLASSES),
    "max(abs(sum((y - v)*h(v) for v, y in S)) for h in intervals())/size(S)",
    "sqrt(mean((rate(S, v) - v)**2 for v, y in S)) + max(abs(y - v) for v, y in S)",
    "mean(mean((y - v)*(z - u)*exp(-(u - v)**2) for u, z in S) for v, y in S)",
    "sum(abs(sum(y - v for v, y in S if k <= 4*v < k + 1)) for k in range(5))",
    "smce(sample((v**2, y) for v, y in S)) - binned_ece(S, 4) + mean(xlogy(v, v) for v, y in S)",
]


def metric(body):
    return metrics.defined_metric("m", {"m(S)": body})


@pytest.mark.parametrize("body", BODIES)
def test_floats_agree_with_the_checker(body):
    tree = read_statement(f"{body} > 0", {"S": "sample"}, [], {}).claim.args[0]
    for seed in range(4):
        tops, labels, counts = np.random.default_rng(seed).integers((0, 0, 1), (9, 2, 4), (6, 3)).T.tolist()
        rows = (Row(Fraction(top, 8), y, Fraction(w)) for top, y, w in zip(tops, labels, counts, strict=True))
        region = recording()
        bounds = region.enclose(resolve(substitute(tree, {"S": Sample(tuple(rows)).to_tree()}), region))
        assert metric(body)(labels, np.divide(tops, 8), counts) == pytest.approx(float(bounds.low), abs=1e-10)


def test_smce_spelled_out_on_many_rows():
    random = np.random.default_rng(0)
    y_prob = random.random(20_000)
    y_true = random.random(20_000) < y_prob**2
    spelled = metric("max(mean((y - v)*h(v) for v, y in S) for h in lipschitz(1, 1))")
    assert spelled(y_true, y_prob) == pytest.approx(metrics.smce(y_true, y_prob), abs=1e-12)


@pytest.mark.parametrize("body", ["mean(0*log(v) for v, y in S)", "rate(S, 1/3)", "log_loss(S)", "1/(size(S) - 2)"])
def test_what_is_undefined_is_nan(body):
    assert math.isnan(metric(body)([1, 0], [0, 0.5]))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("c*smce(S)", "holds c"),
        ("max(mean(abs(h(v) - y/3) for v, y in S) for h in bounded(1))", "not linear in h"),
        ("max(mean(h(y) for v, y in S) for h in bounded(1))", "prediction alone"),
        ("mean(smce(T) for T in iid(S, 3))", "cannot be worked out"),
        ("mean(mean(abs(u - v) for u, z in S) for v, y in S)", "too many"),
        ("sum(k for k in range(10**9))", "operations"),
    ],
)
def test_names_what_it_cannot_do(body, cause):
    with pytest.raises(InputError, match=cause):
        metric(body)(np.ones(100_000), np.linspace(0, 1, 100_000))
