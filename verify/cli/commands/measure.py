"""`verify measure`."""

import sys
from pathlib import Path, PurePosixPath

from ...documents.own_files import OwnFiles
from ...documents.terminal import terminal_text
from ...engine.progress import begin
from ...language.errors import InputError
from ...measure.measurement import measure
from ...measure.options import Options
from ...measure.own_metrics import own_metrics
from ...measure.reader.predictions import Reading, read_predictions
from ...measure.wording import bin_table, bound_table, metric_table, summary
from .common import Answer, Exit, header

_PAGE_IN_A_FOLDER = "calibration.md"


def measure_file(file: Path | None, options: Options, out: Path | None) -> Answer:
    page = out and (out if out.suffix.lower() == ".md" and not out.is_dir() else out / _PAGE_IN_A_FOLDER)
    folder = page and OwnFiles(page.parent)
    own = own_metrics(options.where)
    begin("reading the predictions")
    source, reading = _read(file, options)
    begin("measuring")
    results = [measure(sample, options, own) for sample in reading.samples]
    sections = [summary(reading, results, options), metric_table(results, options)]
    sections += [table for result in results for table in (bin_table(result, options), bound_table(result))]
    text = "\n\n".join(terminal_text(section, table_indent=2) for section in sections)
    if page and folder:
        from ...measure.page import page_files

        contents = page_files(page.name, source, reading, results, options)
        files = {PurePosixPath(name): content for name, content in contents.items()}
        folder.require_own(files)
        folder.replace(files)
        text += f"\n\nThe report is {page}."
    data = {"label": reading.label, "weight": reading.weight, "where": dict(options.where), "notes": reading.notes}
    return Answer(Exit.AS_EXPECTED, text, {**header("measure"), **data, "results": [r.to_json() for r in results]})


def _read(file: Path | None, options: Options) -> tuple[str, Reading]:
    if file is None and sys.stdin.isatty():
        raise InputError("give a file of predictions, or pipe one in")
    path = None if file is None or str(file) == "-" else file
    try:
        reading = read_predictions(path.read_bytes() if path else sys.stdin.buffer.read(), options)
    except InputError as error:
        raise InputError(f"{path or 'standard input'}: {error}") from None
    return path.name if path else "standard input", reading
