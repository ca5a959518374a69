"""A metric's value on a sample, worked out from the evidence in a certificate."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from ..checker._metrics import METRICS, metric_bounds, rests, shares
from ..checker._region import Region
from ..language._parser import parse
from ..language._samples import Sample, read_rational
from ..language._tree import Call, Node, Number, Symbol, number, rational_value
from ..search._algebra import length
from ._blocks import Block, Equal, Line, Part, Table
from ._values import approximately, decimal, simplest

_HEAD = ("prediction v", "h(v)", "share of the mean", "slope in h(v)", "most h may move to the next", "flow", "rest")


def worked_metrics(evidence: list[Any], names: Mapping[Sample, str]) -> Iterator[Block]:
    for entry in evidence:
        metric, sample = METRICS[entry["metric"]], Sample.from_json(entry["sample"])
        h, flows = ([read_rational(text) for text in entry[part]] for part in ("h", "flows"))
        use = Call(entry["metric"], (Symbol(names[sample]) if sample in names else sample.to_tree(),))
        bounds = metric_bounds(metric, sample, h, flows)
        value = [number(bounds.exact)] if bounds.exact is not None else approximately(bounds)
        yield Line(
            (
                *(Equal((use, *value)), ". It is the largest mean of ", parse(metric.payoff), " with "),
                *(parse(f"abs(h) <= {metric.bound}"), ", where ", Symbol("h"), " moves no faster than "),
                *(parse(metric.position), ". The shares of this ", Symbol("h"), " add up to that value:"),
            )
        )
        payoffs, slopes = shares(metric, sample, h)
        links: list[tuple[Part, Part]] = [
            ("any" if distance is None else _cell(distance), _cell(number(flow)))
            for distance, flow in zip(metric.distances(sample), flows, strict=True)
        ]
        columns = zip(sample.predictions, h, payoffs, slopes, [*links, ("", "")], rests(slopes, flows), strict=True)
        yield Table(
            _HEAD,
            tuple(
                (number(v), _cell(number(at)), _cell(payoff), _cell(slope), *link, _cell(rest))
                for v, at, payoff, slope, link, rest in columns
            ),
        )
        spare = Fraction(bounds.high - bounds.low)
        gain = "does better" if spare == 0 else f"gains more than {decimal(spare * Fraction(11, 10), 2)}"
        yield Line(
            (
                *("No other ", Symbol("h"), f" {gain}: each slope is the net flow out plus a rest. A rest pushes "),
                *(Symbol("h"), " against its bound, and a flow pulls on a link that is already at full stretch."),
            )
        )


def _cell(constant: Node) -> Part:
    exact = simplest(constant, Region())
    if length(exact) <= (12 if isinstance(exact, Number) else 16):
        return exact
    value = rational_value(exact)
    return decimal(value if value is not None else Fraction(Region().enclose(exact).low), 6)
