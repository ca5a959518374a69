"""The tables that follow the findings: every metric, the bins, and on request the paper's bounds."""

from collections.abc import Sequence

from ..documents.blocks import Block
from .analysis import Analysis
from .measurement import Measurement
from .options import Options
from .wording import number, number_or_range, section

_MEANINGS = {
    "smce": "smooth calibration error",
    "dual_smce": "the same, on the logits",
    "pgap": "fall in brier under the best smooth correction",
    "dual_pgap": "fall in log_loss under the best smooth correction of the logit",
    "binned_ece": "expected calibration error, {bins} bins of equal width",
    "ece": "the same with no bins; large unless predictions repeat",
    "mmce": "kernel calibration error",
    "int_ce": "interval calibration error",
    "lower_dce": "lower distance to calibration",
    "dce": "distance to calibration",
    "brier": "mean squared error",
    "log_loss": "mean cross-entropy",
}
_OF_THE_REDUCTION = {"brier": "mean squared error of the reduction", "log_loss": "mean cross-entropy of the reduction"}
_OF_THE_MODEL = {"brier": "squared error, summed over the classes", "log_loss": "cross-entropy of the true class"}
_HOLDS = {True: "holds", None: "cannot tell", False: "FAILS"}
_PAPER = "Uniform convergence of the smooth calibration error and its relationship with functional gradient"


def details(analysis: Analysis) -> list[list[Block]]:
    results, options = analysis.results, analysis.options
    sections = []
    if not analysis.is_brief:
        sections += [_metrics(results, options), _model_losses(results), *(_bins(r, options) for r in results)]
    if options.bounds:
        sections += map(_bounds, results)
        sections[-1] += section("", lines=[f'The paper is "{_PAPER}".'])
    return [blocks for blocks in sections if blocks]


def _metrics(results: Sequence[Measurement], options: Options) -> list[Block]:
    is_reduction = any(result.sample.classes for result in results)
    meanings = _MEANINGS | (_OF_THE_REDUCTION if is_reduction else {})
    table = [["metric", *(result.sample.name for result in results), "meaning"]]
    for name in results[0].metrics:
        cells = [number_or_range(r.dce_bounds) if name == "dce" else number(r.metrics[name]) for r in results]
        table.append([name, *cells, meanings.get(name, "your own, defined below").format(bins=options.bins)])
    columns: dict[tuple[str, str], list[str]] = {}
    for result in results:
        for omission in result.omitted.items():
            columns.setdefault(omission, []).append(repr(result.sample.name))
    lines = [
        f"{name}{'' if len(names) == len(results) else ' of ' + ', '.join(names)}: {reason}."
        for (name, reason), names in columns.items()
    ]
    lines += [f"where {head} = {body}" for head, body in options.where.items()]
    return section("Metrics" + " of the top-label reduction" * is_reduction, table, lines)


def _model_losses(results: Sequence[Measurement]) -> list[Block]:
    samples = [result.sample for result in results if result.sample.model_losses]
    table = [["metric", *(sample.name if len(results) > 1 else "value" for sample in samples), "meaning"]]
    for name, meaning in _OF_THE_MODEL.items():
        losses = (sample.model_losses[name] for sample in samples)
        table.append([name, *("infinite" if loss == float("inf") else number(loss) for loss in losses), meaning])
    return section("The model's own losses, over all classes", table) if samples else []


def _bins(result: Measurement, options: Options) -> list[Block]:
    heads = ("confidences", "mean confidence", "accuracy")
    spans, *means = heads if result.sample.classes else ("predictions", "mean prediction", "mean label")
    table = [[spans, "rows", "share", *means]]
    for bin in result.bins:
        span = f"[{bin.low:.4g}, {bin.high:.4g}{']' if bin is result.bins[-1] else ')'}"
        table.append([span, f"{bin.count:,}", f"{bin.share:.1%}", *map(number, (bin.mean_prediction, bin.mean_label))])
    return section(f"Bins of equal {'mass' if options.equal_mass else 'width'}: {result.sample.name}", table)


def _bounds(result: Measurement) -> list[Block]:
    table = [["source", "bound", "on this data", ""]]
    for bound in result.bounds:
        sides = " <= ".join(f"({side})" if " to " in side else side for side in map(number_or_range, bound.sides))
        table.append([bound.source, bound.statement, sides, _HOLDS[bound.holds]])
    return section(f"The paper's bounds: {result.sample.name}", table)
