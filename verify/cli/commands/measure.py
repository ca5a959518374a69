"""`verify measure`."""

import os
import sys
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ...documents.own_files import OwnFiles
from ...engine.progress import begin
from ...language.errors import InputError
from ...measure.analysis import Analysis, analyse
from ...measure.options import Options
from ...measure.own_metrics import own_metrics
from ...measure.page import Page, report_text
from ...measure.reader.isolated import Source, read_in_isolation, table_with
from ...measure.samples import Vector
from .common import Answer, Exit, header

_RECALIBRATED = "_recalibrated"
_TABLE_SUFFIXES = ("", ".csv", ".txt")


def measure_file(file: Path | None, options: Options, out: Path | None, mended: Path | None = None) -> Answer:
    if file is None and sys.stdin.isatty():
        raise InputError("give a file of predictions, or pipe one in")
    path = None if file is None or str(file) == "-" else file
    page = Page(out) if out else None
    for target in filter(None, (page.path if page else None, mended)):
        _refuse_the_input(target, path)
    folder = _folder_for(mended) if mended else None
    own = own_metrics(options.where)
    begin("reading the predictions")
    source = _source(path)
    try:
        reading = read_in_isolation(source, options)
    except InputError as error:
        raise InputError(f"{path or 'standard input'}: {error}") from None
    source = source if mended else b""  # its memory is needed
    begin("measuring")
    analysis = analyse(reading, options, own)
    text = report_text(analysis)
    if page:
        page.write(analysis, f"Calibration of {path.name if path else 'standard input'}")
        text += f"\n\nThe report is {page.path}."
    if mended and folder:
        folder.replace({PurePosixPath(mended.name): table_with(source, options, _added_columns(analysis))})
        text += f"\n\nThe table is in {mended}, with the recalibrated predictions as its last column"
        text += "s." if len(analysis.results) > 1 else "."
    return Answer(Exit.AS_EXPECTED, text, {**header("measure"), **analysis.to_json()})


def _source(path: Path | None) -> Source:
    """A pipe can be read only once, and only by this process."""
    if path is None:
        return sys.stdin.buffer.read()
    with path.open("rb") as file:
        real = path.resolve()
        return real if real.is_file() and real.parts[1:2] != ("dev",) else file.read()


def _refuse_the_input(target: Path, path: Path | None) -> None:
    with suppress(OSError):
        if os.path.samestat(target.stat(), path.stat() if path else os.fstat(sys.stdin.fileno())):
            raise InputError(f"{target} is the input, which is never overwritten: choose another name")


def _folder_for(table: Path) -> OwnFiles:
    """A file is replaced only if it is empty, or is such a table already."""
    if table.suffix.lower() not in _TABLE_SUFFIXES or table.is_dir() or str(table) == "-":
        raise InputError(f"--recalibrate writes a CSV file, so give it a name such as mended.csv, not {table}")
    if table.exists() and not (table.is_file() and _is_replaceable(table)):
        raise InputError(f"{table} was not written by calverify: move it away, or choose another name")
    return OwnFiles(table.parent)


def _is_replaceable(table: Path) -> bool:
    with table.open("rb") as file:
        headings = file.readline(10_000_000)
    return not headings or headings.rstrip(b'_"\r\n').endswith(_RECALIBRATED.encode())


def _added_columns(analysis: Analysis) -> dict[str, Vector]:
    added: dict[str, Vector] = {}
    for result in analysis.results:
        sample, name = result.sample, result.sample.name
        if sample.model_losses:  # the table has no column for what was mended
            name = "top_label_confidence"
            added |= {"top_label_correct": sample.in_every_row(sample.y_true), name: sample.in_every_row(sample.y_prob)}
        if result.recalibration:
            added[name + _RECALIBRATED] = sample.in_every_row(result.recalibration.y_prob)
    return added
