"""The report as a whole: as text for a terminal, and as a page with its figures."""

from pathlib import Path, PurePosixPath

from ..documents.blocks import Block, Heading, Line, Picture
from ..documents.markdown import markdown_files
from ..documents.own_files import OwnFiles
from ..documents.terminal import terminal_text
from .analysis import Analysis
from .tables import details
from .wording import findings

_PAGE_IN_A_FOLDER = "calibration.md"
_MOST_FIGURES = 20
_ABOUT_FIGURES = (
    "On the left, a point below the diagonal is a bin whose predictions are too high. A grey bar shows about where it "
    "would lie by chance alone, if the model were calibrated. On the right is the smooth correction that lowers the "
    "Brier score most on these rows: add it to a prediction. It fits the noise too, "
    "so trust it only where there are many rows."
)


def report_text(analysis: Analysis) -> str:
    return "\n\n".join(terminal_text(blocks, table_indent=2) for blocks in (*findings(analysis), *details(analysis)))


def page_blocks(analysis: Analysis, title: str) -> list[Block]:
    from .plots import figure

    results = analysis.results
    figures: list[Block] = [Picture(figure(r), "Reliability diagram and correction") for r in results[:_MOST_FIGURES]]
    figures.append(Line((_ABOUT_FIGURES,)))
    if len(results) > _MOST_FIGURES:
        figures.append(Line((f"Only the first {_MOST_FIGURES} columns are drawn.",)))
    summary, *others = (*findings(analysis), *details(analysis))
    start = [*figures, *summary] if len(results) == 1 else [*summary, *figures]
    return [Heading(title, 1), *start, *(block for blocks in others for block in blocks)]


class Page:
    """A Markdown page with its figures beside it. A place that cannot take it is refused before any work is done."""

    def __init__(self, out: Path) -> None:
        self.path = out if out.suffix.lower() == ".md" and not out.is_dir() else out / _PAGE_IN_A_FOLDER
        self._folder = OwnFiles(self.path.parent)
        self._folder.require_own([PurePosixPath(self.path.name).with_suffix(".md")])

    def write(self, analysis: Analysis, title: str) -> None:
        contents = markdown_files(page_blocks(analysis, title), self.path.name, self.path.stem)
        files = {PurePosixPath(name): content for name, content in contents.items()}
        self._folder.require_own(files)
        self._folder.replace(files)
