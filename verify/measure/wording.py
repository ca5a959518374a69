"""What the figures mean, in sentences. The terminal, the page and Jupyter all show these."""

from collections.abc import Sequence

from ..documents.blocks import Block, Heading, Line, Words, text_table
from .analysis import MOST_SIDE_BY_SIDE, Analysis
from .bounds import Range
from .comparison import Difference
from .direction import Stretch
from .measurement import Measurement
from .options import Options
from .recalibration import FOLDS
from .uncertainty import CONFIDENCE, DRAWS


def section(title: str, table: Sequence[Sequence[str]] = (), lines: Sequence[str] = ()) -> list[Block]:
    heading: list[Block] = [Heading(title)] if title else []
    return [*heading, *([text_table(table)] if table else []), *(Line((Words(line),)) for line in lines)]


def findings(analysis: Analysis) -> list[list[Block]]:
    sections = [_summary(analysis)]
    if not analysis.is_brief:
        is_alone = len(analysis.results) == 1
        for result in analysis.results:
            sections.append(section("Direction" + f": {result.sample.name}" * (not is_alone), lines=_lean(result)))
    if analysis.comparisons:
        sections.append(_comparisons(analysis))
    if analysis.options.recalibrate and not analysis.is_brief:
        sections.append(_recalibrations(analysis.results))
    return sections


def _summary(analysis: Analysis) -> list[Block]:
    reading, results, options = analysis.reading, analysis.results, analysis.options
    weighted = f", {'counts' if options.counts else 'weights'} in {reading.weight!r}" if reading.weight else ""
    notes = [f"Labels are in {reading.label!r}{weighted}.", *analysis.notes]
    if len(results) == 1:
        return section("", lines=[*_headline(results[0], options), *notes])
    rows = [_row(result) | (_brief_cells(result) if analysis.is_brief else {}) for result in results]
    lines = [
        "A sample's smCE is above 0 by chance: 'if calibrated' is what a perfectly calibrated model shows on average.",
        "A small p-value is evidence of miscalibration. A large one does not show calibration: read the interval.",
    ]
    if any(result.sample.dropped for result in results):
        lines.append(f"Each column leaves out its own rows with {_reason_to_drop(options)}.")
    if any(result.sample.classes for result in results) and analysis.is_brief:
        lines.append("For a model of many classes, these figures are of the top-label reduction.")
    if analysis.is_brief:
        lines.append(f"For every metric, the bins and a paired comparison, choose up to {MOST_SIDE_BY_SIDE} columns.")
    return section("", [list(rows[0]), *(list(row.values()) for row in rows)], lines + notes)


def _row(result: Measurement) -> dict[str, str]:
    found, sample = result.uncertainty, result.sample
    return {
        "column": sample.name,
        "smCE": number(result.metrics["smce"]),
        f"{CONFIDENCE:.0%} interval": _interval(found.interval),
        "if calibrated": number(found.null_mean),
        "p-value": _p(found.p_value),
        "rows": f"{len(sample.y_prob):,}",
        "left out": f"{sample.dropped:,}",
    }


def _brief_cells(result: Measurement) -> dict[str, str]:
    cells = {"direction": result.direction.direction or "-", "brier": number(result.metrics["brier"])}
    cells |= {f"{name}(S)": number(result.metrics[name]) for name in result.own_names}
    if result.recalibration:
        cells |= {f"{name} recalibrated": number(value) for name, value in result.recalibration.after.items()}
    return cells


def _headline(result: Measurement, options: Options) -> list[str]:
    found, sample = result.uncertainty, result.sample
    what = "Top-label smooth calibration error" if sample.classes else f"Smooth calibration error of {sample.name!r}"
    if found.is_evidence:
        verdict = "That is evidence of miscalibration."
    elif result.direction.direction:
        verdict = "That alone is no evidence of miscalibration, but the confidence does not match the accuracy."
    else:
        verdict = "That is no evidence of miscalibration; the interval says how much there could still be."
    dropped = f", {sample.dropped:,} left out for {_reason_to_drop(options)}" if sample.dropped else ""
    return [
        f"{what}: {number(result.metrics['smce'])} ({CONFIDENCE:.0%} interval {_interval(found.interval)})",
        f"A perfectly calibrated model would show {number(found.null_mean)} on these rows, "
        f"and at most {number(found.null_quantile)} in {CONFIDENCE:.0%} of samples.",
        f"The p-value is {_p(found.p_value)}. {verdict}",
        f"Rows: {len(sample.y_prob):,} used{dropped}.",
    ]


def _reason_to_drop(options: Options) -> str:
    return "a missing value" + " or a dropped label" * bool(options.drop_labels)


def _lean(result: Measurement) -> list[str]:
    found, is_reduction = result.direction, bool(result.sample.classes)
    figures = f"mean confidence {number(found.mean_confidence)}, accuracy {number(found.accuracy)}"
    if found.direction:
        lines = [f"{found.direction.capitalize()}: {figures}."]
    else:
        lines = [f"{figures.capitalize()}: chance could explain that difference."]
    if not is_reduction:
        lines[0] += " Confidence is the larger of p and 1 - p."
        lines.append(f"Mean prediction {number(found.mean_prediction)}, mean label {number(found.mean_label)}.")
    return lines + [_stretch(stretch, is_reduction) for stretch in found.stretches]


def _stretch(stretch: Stretch, is_reduction: bool) -> str:
    subject, observed = ("Confidences", "accuracy") if is_reduction else ("Predictions", "mean label")
    side = "high" if stretch.mean_prediction > stretch.mean_label else "low"
    return (
        f"{subject} from {stretch.low:g} to {stretch.high:g} are too {side}: mean {number(stretch.mean_prediction)}, "
        f"{observed} {number(stretch.mean_label)}, in {stretch.count:,} row{'s' * (stretch.count > 1)}."
    )


def _comparisons(analysis: Analysis) -> list[Block]:
    table = [["column", "metric", "difference", f"{CONFIDENCE:.0%} interval", "rows", "better"]]
    for pair in analysis.comparisons:
        for name, found in (("smCE", pair.smce), ("brier", pair.brier)):
            cells = [number(found.difference), _interval(found.interval), f"{pair.n:,}"]
            table.append([pair.column, name, *cells, _better(found, pair.column, pair.baseline)])
    baseline = analysis.comparisons[0].baseline
    note = f"Each difference is the column's value less that of {baseline!r}, on the rows that both have."
    if any(result.sample.classes for result in analysis.results):
        note += " Both metrics are of the top-label reduction."
    return section(f"Paired comparison with {baseline}", table, [note])


def _better(found: Difference, column: str, baseline: str) -> str:
    low, high = found.interval
    return column if high < -1e-12 else baseline if low > 1e-12 else "cannot tell"


def _recalibrations(results: Sequence[Measurement]) -> list[Block]:
    table, lines = [["column", "smCE before", "smCE after", "Brier before", "Brier after"]], []
    for result in results:
        if found := result.recalibration:
            values = (scores[name] for name in ("smce", "brier") for scores in (found.before, found.after))
            table.append([result.sample.name, *map(number, values)])
            if found.after["brier"] >= found.before["brier"]:
                lines.append(
                    f"Recalibrating does not lower the Brier score of {result.sample.name!r}: keep it as it is."
                )
    if any(result.sample.classes for result in results):
        lines.append("These are of the top-label reduction: the confidence is mended, and the predicted class stays.")
    about = [
        f"The rows are dealt into {FOLDS} folds, and each is mended by the correction that is best on the others.",
        "Judge by the Brier score: the folds' errors cancel when they are pooled, which flatters the smCE.",
    ]
    return section("Recalibrated, out of sample", table, about + lines)


def _decimals(value: float) -> int:
    """Four, or enough for two digits."""
    return 4 if abs(value) < 1e-12 else max(4, 1 - int(f"{value:.1e}".partition("e")[2]))


def number(value: float | None, decimals: int | None = None) -> str:
    if value is None:
        return "-"
    if abs(value) < 1e-12:
        return "0"
    decimals = decimals or _decimals(value)
    return f"{value:.{decimals}f}" if decimals <= 7 and abs(value) < 1e6 else f"{value:.1e}"


def _ends(ends: Range) -> list[str]:
    return [number(end, max(map(_decimals, ends))) for end in ends]


def _interval(ends: Range) -> str:
    return " to ".join(_ends(ends))


def number_or_range(ends: Range) -> str:
    return " to ".join(dict.fromkeys(_ends(ends)))


def _p(p_value: float) -> str:
    return f"{p_value:.3f}" + " or less" * (p_value <= 1 / (1 + DRAWS))
