"""What the commands print."""

import textwrap
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from ..documents.blocks import Code
from ..documents.formats import page_files
from ..documents.terminal import aligned, terminal_text
from ..engine.result import REASONS, Result
from ..engine.result_page import open_lines, result_blocks, worked
from ..notation.text import point_text, reading, step_text
from ..papers.claims.records import COLUMNS, Record
from .waiting import WAITING

_Job = TypeVar("_Job")


def result_text(result: Result, details: bool = False) -> str:
    paragraphs = [f"{result.verdict}: {reading(result.statement)}"]
    if result.certificate:
        paragraphs[0] += f"\n{result.reason.removeprefix(REASONS[result.verdict]).strip()}".rstrip()
        paragraphs.append(terminal_text(worked(result, details)))
    else:
        closest = (result.search or {}).get("closest_call")
        sides = f"\nClosest call: {' against '.join(closest['sides'])}" if closest else ""
        where = f", at {point_text(closest['point'])}" if closest and closest["point"] else ""
        paragraphs.append(result.reason + sides + where)
    for kind, lines in open_lines(result).items():
        rows = [
            [f"{kind} {n}:", line["verdict"], step_text(line), _at(line, result.statement)]
            for n, line in enumerate(lines, 1)
        ]
        paragraphs[1:1] = ["\n".join(aligned(rows))]
    if result.best:
        paragraphs.insert(0, _best_text(result.best, result.statement))
    return "\n\n".join(paragraphs)


def result_page(result: Result, details: bool, format: str, listings: Sequence[str]) -> str:
    """HTML folds the details away, so it always has them."""
    best = [Code(_best_text(result.best, result.statement), "text")] if result.best else []
    blocks = [*result_blocks(result, details or format == "html"), *best, *(Code(text, "text") for text in listings)]
    [page] = page_files(blocks, f"page.{format}").values()
    # In ASCII, so that a terminal's encoding cannot damage a page that is redirected to a file.
    return (page.decode() if format == "md" else page.decode().encode("ascii", "xmlcharrefreplace").decode()).rstrip()


def trace_rows(tallies: Iterable[Any]) -> list[dict[str, Any]]:
    """One for each tactic that was called, the costliest first."""
    totals: dict[str, Counter[str]] = {}
    for tally in tallies:
        totals.setdefault(tally.tactic, Counter()).update(calls=tally.calls, successes=tally.successes, work=tally.work)
    rows = [{"tactic": tactic, **{name: round(n) for name, n in total.items()}} for tactic, total in totals.items()]
    return sorted(rows, key=lambda row: -row["work"])


def trace_text(rows: Sequence[Mapping[str, Any]]) -> str:
    if not rows:
        return "No tactic was called."
    return "\n".join(aligned([list(rows[0]), *([f"{c:,}" if type(c) is int else c for c in r.values()] for r in rows)]))


def _at(found: Mapping[str, Any], statement: Mapping[str, Any]) -> str:
    return f"at {point_text(found['witness'], statement)}" if found["witness"] else ""


def _best_text(best: Mapping[str, Any], statement: Mapping[str, Any]) -> str:
    name, estimate = best["name"], best["estimate"]
    if best["holds_at"] and best["fails_at"]:
        lines = [f"The sharpest {name} is in [{best['low']}, {best['high']}]."]
    elif estimate is None:
        lines = [f"No value of {name} seems to be enough."]
    else:
        lines = [f"The sharpest {name} seems to be about {estimate:.6g}, which is an estimate."]
    rows = [
        [f"  {entry['verdict']} for {name} = {entry['fails_at']}", _at(entry, statement)] for entry in best["family"]
    ]
    rows += [[f"  proved for {name} = {best['holds_at']}", ""]] if best["holds_at"] else []
    caveat = ["Only these values are certified. That the claim turns nowhere else was tested, and is not proved."]
    return "\n".join(lines + aligned(rows) + caveat * bool(rows))


def run_text(records: Mapping[tuple[str, str], Record]) -> str:
    """Of a long run, only what is false or not as expected is listed."""
    rows = [
        [source, id, record.standing, _remark(record)]
        for (source, id), record in records.items()
        if len(records) <= 20 or record.is_erratum or not record.as_expected
    ]
    counts = Counter(record.column for record in records.values())
    tally = ", ".join(f"{counts[column]} {column}" for column in COLUMNS if counts[column]) or "No claims"
    surprises = sum(not record.as_expected for record in records.values())
    return "\n".join([*aligned(rows), f"{tally}; {surprises or 'all'}{' not' if surprises else ''} as expected."])


def _remark(record: Record) -> str:
    at = f"at {point_text(record.witness or {}, record.statement)}"
    detail = at if record.witness else "" if record.has_certificate else record.reason
    detail = f"from the textbook theorems {', '.join(record.textbook)}" if record.textbook else detail
    detail = "bad input" if record.is_bad_input else textwrap.shorten(detail, 110)
    return detail if record.as_expected else f"(expected {record.expected}) {detail}"


def with_progress(finished: Iterable[_Job], total: int, label: Callable[[_Job], str]) -> Generator[_Job, None, None]:
    """Shows a bar on standard error, if that is a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    WAITING.stop()
    console, words = Console(stderr=True), TextColumn("{task.description} ({task.fields[work].doing})", markup=False)
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), words)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("", total=total, work=WAITING)
        for job in finished:
            progress.update(task, description=label(job), advance=1)
            yield job
