"""The calibration metrics: their definitions, and bounds on their values from a certificate.

Each is the largest mean payoff over the functions h with |h| <= bound and
|h(u) - h(v)| <= |position(u) - position(v)|. On a sample, only h's values at the distinct predictions
count, and only neighbours need be compared, since the position is increasing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from ..language._parser import parse
from ..language._samples import Sample
from ..language._tree import Call, Node, call, difference, number, substitute
from ._derivative import derivative
from ._intervals import Interval
from ._outcomes import CertificateError, Undefined
from ._region import Region
from ._resolve import decide, resolve


@dataclass(frozen=True)
class Metric:
    payoff: str  # of a row with prediction v and label y; concave in h
    bound: int
    position: str  # where it is undefined, the prediction is infinitely far from all others

    def distances(self, sample: Sample) -> list[Node | None]:
        """How far h may move from each distinct prediction to the next; None for any distance."""
        position = parse(self.position)
        places = [substitute(position, {"v": number(v)}) for v in sample.predictions]
        return [_defined(difference(right, left)) for left, right in pairwise(places)]


METRICS = {
    "smce": Metric("h*(y - v)", 1, "v"),
    "pgap": Metric("2*h*(y - v) - h**2", 1, "v"),
    "dual_smce": Metric("h*(y - v)", 1, "logit(v)/4"),
    "dual_pgap": Metric("y*h - log(1 - v + v*exp(h))", 4, "logit(v)"),
}


def metric_bounds(metric: Metric, sample: Sample, h: Sequence[Fraction], flows: Sequence[Fraction]) -> Interval:
    """An interval that holds the metric: what h earns, up to what `flows` show that no other h can exceed.

    By concavity, moving h by d gains at most sum(slope*d). Write each slope as the net flow out of its
    prediction plus a rest. A rest gains at most by moving h to its bound, and a flow at most by
    stretching its link to the full distance.
    """
    region, distances = Region(), metric.distances(sample)
    if len(h) != len(sample.predictions) or len(flows) != len(distances):
        raise CertificateError("h needs a value for each distinct prediction, and a flow between neighbours")
    if any(abs(value) > metric.bound for value in h):
        raise CertificateError("h exceeds its bound")
    slack = []
    for (here, there), flow, distance in zip(pairwise(h), flows, distances, strict=True):
        if distance is None:
            if flow:
                raise CertificateError("a flow crosses an infinite distance")
        elif decide(Call("<=", (number(abs(here - there)), distance)), region):
            slack.append(difference(call("*", number(abs(flow)), distance), number(flow * (here - there))))
        else:
            raise CertificateError("h is steeper than its Lipschitz constant allows")
    payoffs, slopes = shares(metric, sample, h)
    for value, rest in zip(h, rests(slopes, flows), strict=True):
        slack.append(difference(call("*", number(metric.bound), call("abs", rest)), call("*", rest, number(value))))
    earned, gain = (region.enclose(resolve(call("+", *terms), region)) for terms in (payoffs, slack))
    return Interval(earned.low, (earned + gain).high)


def rests(slopes: Sequence[Node], flows: Sequence[Fraction]) -> list[Node]:
    """Each slope, less the net flow out of its prediction."""
    links = pairwise([Fraction(0), *flows, Fraction(0)])
    return [difference(slope, number(out - into)) for slope, (into, out) in zip(slopes, links, strict=True)]


def shares(metric: Metric, sample: Sample, h: Sequence[Fraction]) -> tuple[list[Node], list[Node]]:
    """For each distinct prediction, its share of the mean payoff, and the derivative of that in h."""
    payoff, size = parse(metric.payoff), sample.size
    value_at = dict(zip(sample.predictions, h, strict=True))

    def by_prediction(formula: Node) -> list[Node]:
        terms: dict[Fraction, list[Node]] = {v: [] for v in value_at}
        for v, y, weight in sample.rows:
            row = substitute(formula, {"v": number(v), "y": number(y), "h": number(value_at[v])})
            terms[v].append(call("*", number(weight / size), row))
        return [call("+", *group) for group in terms.values()]

    return by_prediction(payoff), by_prediction(derivative(payoff, "h"))


def _defined(constant: Node) -> Node | None:
    try:
        return resolve(constant, Region())
    except Undefined:
        return None
