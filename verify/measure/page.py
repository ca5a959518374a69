"""The Markdown page, with its figures beside it."""

from collections.abc import Sequence
from pathlib import Path

from ..documents.blocks import Heading, Line, Picture
from ..documents.markdown import markdown_files
from .measurement import Measurement
from .options import Options
from .plots import figure
from .reader.predictions import Reading
from .wording import bin_table, bound_table, metric_table, summary

_ABOUT_FIGURES = (
    "A grey bar shows about where a bin's mean label would lie by chance alone, if the model were calibrated. "
    "The witness function is the 1-Lipschitz h with |h| <= 1 at which the mean of h(p)(y - p) is largest; that mean "
    "is the smCE. It leans upwards where predictions are too low, and downwards where they are too high. "
    "Its size is not that of the error, and it fits the sample's noise too."
)


def page_files(
    name: str, source: str, reading: Reading, results: Sequence[Measurement], options: Options
) -> dict[str, bytes]:
    blocks = [Heading(f"Calibration of {source}", 1), *summary(reading, results, options)]
    blocks += metric_table(results, options)
    for result in results:
        blocks += [
            Heading(f"Figures: {result.sample.name}"),
            Picture(figure(result), "Reliability diagram and witness function"),
            *([Line((_ABOUT_FIGURES,))] if result is results[0] else []),
            *bin_table(result, options),
            *bound_table(result),
        ]
    return markdown_files(blocks, name, Path(name).stem)
