"""The sections of the report. The terminal and the page both show these."""

from collections.abc import Sequence

from ..documents.blocks import Block, Heading, Line, Words, text_table
from .bounds import Range
from .measurement import Measurement
from .options import Options
from .reader.predictions import Reading
from .uncertainty import CONFIDENCE, DRAWS

_MEANINGS = {
    "smce": "smooth calibration error",
    "dual_smce": "the same, on the logits",
    "pgap": "most that a smooth correction lowers brier",
    "dual_pgap": "most that one on the logits lowers log_loss",
    "binned_ece": "expected calibration error, {bins} bins of equal width",
    "ece": "the same with no bins; large unless predictions repeat",
    "mmce": "kernel calibration error",
    "int_ce": "interval calibration error",
    "lower_dce": "lower distance to calibration",
    "dce": "distance to calibration",
    "brier": "mean squared error",
    "log_loss": "mean cross-entropy",
}
_HOLDS = {True: "holds", None: "cannot tell", False: "FAILS"}


def _section(title: str, table: Sequence[Sequence[str]] = (), lines: Sequence[str] = ()) -> list[Block]:
    heading: list[Block] = [Heading(title)] if title else []
    return [*heading, *([text_table(table)] if table else []), *(Line((Words(line),)) for line in lines)]


def summary(reading: Reading, results: Sequence[Measurement], options: Options) -> list[Block]:
    weighted = f", {'counts' if options.counts else 'weights'} in {reading.weight!r}" if reading.weight else ""
    notes = [f"Labels are in {reading.label!r}{weighted}.", *reading.notes]
    if len(results) == 1:
        return _section("", lines=[*_headline(results[0], options), *notes])
    head = ["column", "smCE", f"{CONFIDENCE:.0%} interval", "if calibrated", "p-value", "rows", "left out"]
    table = [head]
    for result in results:
        found, sample = result.uncertainty, result.sample
        cells = [
            _number(result.metrics["smce"]),
            _interval(found.interval),
            _number(found.null_mean),
            _p(found.p_value),
        ]
        table.append([sample.name, *cells, f"{len(sample.y_prob):,}", f"{sample.dropped:,}"])
    lines = [
        "A sample's smCE is above 0 by chance: 'if calibrated' is what a perfectly calibrated model shows on average.",
        "A small p-value is evidence of miscalibration. A large one does not show calibration: read the interval.",
    ]
    if any(result.sample.dropped for result in results):
        lines.append(f"Each column leaves out its own rows with {_reason_to_drop(options)}.")
    return _section("", table, lines + notes)


def _headline(result: Measurement, options: Options) -> list[str]:
    found, sample = result.uncertainty, result.sample
    what = "Top-label smooth calibration error" if sample.classes else f"Smooth calibration error of {sample.name!r}"
    verdict = (
        "That is evidence of miscalibration."
        if found.p_value <= 1 - CONFIDENCE
        else "That is no evidence of miscalibration; the interval says how much there could still be."
    )
    dropped = f", {sample.dropped:,} left out for {_reason_to_drop(options)}" if sample.dropped else ""
    return [
        f"{what}: {_number(result.metrics['smce'])} ({CONFIDENCE:.0%} interval {_interval(found.interval)})",
        f"A perfectly calibrated model would show {_number(found.null_mean)} on these rows, "
        f"and at most {_number(found.null_quantile)} in {CONFIDENCE:.0%} of samples.",
        f"The p-value is {_p(found.p_value)}. {verdict}",
        f"Rows: {len(sample.y_prob):,} used{dropped}.",
    ]


def _reason_to_drop(options: Options) -> str:
    return "a missing value" + " or a dropped label" * bool(options.drop_labels)


def metric_table(results: Sequence[Measurement], options: Options) -> list[Block]:
    table = [["metric", *(result.sample.name for result in results), "meaning"]]
    for name in results[0].metrics:
        cells = [_range(r.dce_bounds) if name == "dce" else _number(r.metrics[name]) for r in results]
        table.append([name, *cells, _MEANINGS.get(name, "your own, defined below").format(bins=options.bins)])
    columns: dict[tuple[str, str], list[str]] = {}
    for result in results:
        for omission in result.omitted.items():
            columns.setdefault(omission, []).append(repr(result.sample.name))
    lines = [
        f"{name}{'' if len(names) == len(results) else ' of ' + ', '.join(names)}: {reason}."
        for (name, reason), names in columns.items()
    ]
    return _section("Metrics", table, lines + [f"where {head} = {body}" for head, body in options.where.items()])


def bin_table(result: Measurement, options: Options) -> list[Block]:
    table = [["predictions", "rows", "share", "mean prediction", "mean label"]]
    for bin in result.bins:
        span = f"[{bin.low:.4g}, {bin.high:.4g}{']' if bin is result.bins[-1] else ')'}"
        table.append([span, f"{bin.count:,}", f"{bin.share:.1%}", *map(_number, (bin.mean_prediction, bin.mean_label))])
    return _section(f"Bins of equal {'mass' if options.equal_mass else 'width'}: {result.sample.name}", table)


def bound_table(result: Measurement) -> list[Block]:
    table = [["source", "bound", "on this data", ""]]
    for bound in result.bounds:
        sides = " <= ".join(f"({side})" if " to " in side else side for side in map(_range, bound.sides))
        table.append([bound.source, bound.statement, sides, _HOLDS[bound.holds]])
    return _section(f"The paper's bounds: {result.sample.name}", table)


def _number(value: float | None) -> str:
    if value is None:
        return "-"
    return "0" if abs(value) < 1e-12 else f"{value:.4f}" if 1e-3 <= abs(value) < 1e6 else f"{value:.1e}"


def _interval(ends: Range) -> str:
    return " to ".join(map(_number, ends))


def _range(ends: Range) -> str:
    return " to ".join(dict.fromkeys(map(_number, ends)))


def _p(p_value: float) -> str:
    return f"{p_value:.3f}" + " or less" * (p_value <= 1 / (1 + DRAWS))
