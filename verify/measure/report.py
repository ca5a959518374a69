"""`verify measure` for arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from ..documents.markdown import Markdown
from ..language.errors import InputError
from .analysis import Analysis, analyse
from .arrays import read_arrays
from .measurement import Measurement
from .options import MAX_BINS, Options
from .own_metrics import own_metrics
from .page import Page, page_blocks, report_text
from .samples import Vector

_TITLE = "Calibration"


class CalibrationReport:
    """Prints as the command's text, and displays in Jupyter with its figures. `report[name]` is of one model."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    def __getitem__(self, name: str) -> "CalibrationReport":
        result = {result.sample.name: result for result in self._analysis.results}[str(name)]
        return CalibrationReport(replace(self._analysis, results=[result], comparisons=[]))

    @property
    def _result(self) -> Measurement:
        first, *others = self._analysis.results
        if others:
            raise InputError(f"this report is of several models: choose one, as in report[{first.sample.name!r}]")
        return first

    @property
    def smce(self) -> float:
        return self.metrics["smce"] or 0.0

    @property
    def interval(self) -> tuple[float, float]:
        return self._result.uncertainty.interval

    @property
    def p_value(self) -> float:
        return self._result.uncertainty.p_value

    @property
    def direction(self) -> str | None:
        return self._result.direction.direction

    @property
    def metrics(self) -> dict[str, float | None]:
        return dict(self._result.metrics)

    @property
    def recalibrated(self) -> Vector | None:
        """The cross-fitted predictions, if they were asked for."""
        found = self._result.recalibration
        return found.y_prob.copy() if found else None

    def to_json(self) -> dict[str, Any]:
        return self._analysis.to_json()

    def save(self, path: str | PathLike[str]) -> Path:
        """As `--out` does. Returns the page's path."""
        page = Page(Path(path))
        page.write(self._analysis, _TITLE)
        return page.path

    def __repr__(self) -> str:
        return report_text(self._analysis)

    def _repr_markdown_(self) -> str:
        return Markdown().write(page_blocks(self._analysis, _TITLE))


def calibration_report(
    y_true: ArrayLike,
    y_prob: ArrayLike | Mapping[str, ArrayLike],
    sample_weight: ArrayLike | None = None,
    *,
    classes: Sequence[Any] | None = None,
    pos_label: object = None,
    logits: bool = False,
    top_label: bool = False,
    counts: bool = False,
    bins: int = 10,
    equal_mass: bool = False,
    where: Mapping[str, str] | None = None,
    bounds: bool = False,
    recalibrate: bool = False,
) -> CalibrationReport:
    """How far off the predictions are, and which way. `y_prob` is a column, a matrix of classes, or a dict of those."""
    if isinstance(bins, bool) or not isinstance(bins, Integral) or not 1 <= bins <= MAX_BINS:
        raise InputError(f"bins is {bins!r}, but it must be an integer from 1 to {MAX_BINS:,}")
    if counts and sample_weight is None:
        raise InputError("counts says what the weights mean, so it needs sample_weight")
    if top_label and pos_label is not None:
        raise InputError("give top_label or pos_label, not both")
    options = Options(
        weight=None if sample_weight is None else "sample_weight",
        counts=counts,
        logits=logits,
        top_label=top_label,
        bins=int(bins),
        equal_mass=equal_mass,
        where=where or {},
        bounds=bounds,
        recalibrate=recalibrate,
    )
    own = own_metrics(options.where)
    return CalibrationReport(
        analyse(read_arrays(y_true, y_prob, sample_weight, classes, pos_label, options), options, own)
    )
