"""The Markdown page, with its figures beside it."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from ..documents import markdown
from ..documents.own_files import MARK
from .measurement import Measurement
from .options import Options
from .plots import figure
from .reader.predictions import Reading
from .wording import Section, bin_table, bound_table, metric_table, summary

_ABOUT_FIGURES = (
    "A grey bar shows about where a bin's mean label would lie by chance alone, if the model were calibrated. "
    "The witness function is the 1-Lipschitz h with |h| <= 1 at which the mean of h(p)(y - p) is largest; that mean "
    "is the smCE. It leans upwards where predictions are too low, and downwards where they are too high. "
    "Its size is not that of the error, and it fits the sample's noise too."
)


def page_files(
    name: str, source: str, reading: Reading, results: Sequence[Measurement], options: Options
) -> dict[str, bytes]:
    """By file name. Figures are named by number, never after a user's column."""
    files = {}
    blocks = [
        f"# {markdown.text(f'Calibration of {source}')}",
        *_blocks(summary(reading, results, options)),
        *_blocks(metric_table(results, options)),
    ]
    for number, result in enumerate(results, 1):
        picture = f"{Path(name).stem}-{number}.png"
        files[picture] = figure(result)
        blocks += [
            f"## {markdown.text(f'Figures: {result.sample.name}')}",
            f"![Reliability diagram and witness function]({quote(picture, errors='surrogateescape')})",
            *([markdown.text(_ABOUT_FIGURES)] if number == 1 else []),
            *_blocks(bin_table(result, options)),
            *_blocks(bound_table(result)),
        ]
    return files | {name: ("\n\n".join([MARK, *blocks]) + "\n").encode(errors="replace")}


def _blocks(section: Section) -> list[str]:
    cells = [list(map(markdown.text, row)) for row in section.table]
    heading = [f"## {markdown.text(section.title)}"] if section.title else []
    return [*heading, *([markdown.table(cells[0], cells[1:])] if cells else []), *map(markdown.text, section.lines)]
