"""The index and the pages, from records. The templates beside this file hold their wording."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import jinja2

from ...documents import markdown
from ...documents.own_files import MARK
from ...language.statement import read_statement
from ...language.tree import Call, Symbol
from ...notation.latex import domain_latex, to_latex
from ...notation.text import point_text, step_text
from ..claims.records import COLUMNS, Page, Record, SourceRecord
from . import layout
from .coverage import Coverage
from .errata import Errata
from .graph import mermaid


def index_page(sources: Sequence[SourceRecord]) -> str:
    counts = {source.id: Counter(record.column for _, record in source.checked()) for source in sources}
    entries = [(source, page, record) for source in sources for page, record in source.checked()]
    coverages = {source.id: Coverage(source) for source in sources}
    context = {"sources": sources, "counts": counts, "entries": entries, "coverages": coverages}
    return _rendered("index.md.jinja", **context, columns=COLUMNS)


def overview_page(source: SourceRecord, name: str) -> str:
    return _rendered(f"{name}.md.jinja", source=source, coverage=Coverage(source), mermaid=mermaid)


def section_page(source: SourceRecord, page: Page, worked: Callable[[Record], str | None]) -> str:
    return _rendered("page.md.jinja", source=source, page=page, worked=worked)


def errata_page(sources: Sequence[SourceRecord], worked: Callable[[SourceRecord, Record], str | None]) -> str:
    return _rendered("errata.md.jinja", all=list(map(Errata, sources)), worked=worked, columns=COLUMNS)


def _rendered(template: str, **context: object) -> str:
    body = _environment().get_template(template).render(context)
    return f"{MARK}\n\n{_without_spare_lines(body)}\n"


def _without_spare_lines(page: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", page).strip()


def _as_math(statement: Mapping[str, Any]) -> dict[str, Any]:
    read = read_statement(**statement)
    written = read.written
    return {
        "claim": to_latex(written.claim),
        "vars": [rf"{to_latex(Symbol(name))} \in {domain_latex(domain)}" for name, domain in written.domains.items()],
        "assume": list(map(to_latex, written.assumptions)),
        "where": [to_latex(Call("==", (d.head(name), d.body))) for name, d in read.scope.definitions.items()],
    }


def _runs(ids: Sequence[str]) -> str:
    """Such as "eq-7 to eq-9, lemma-2"."""
    runs: list[list[str]] = []
    for id in ids:
        if runs and id == re.sub(r"[0-9]+$", lambda count: str(int(count[0]) + 1), runs[-1][-1]):
            runs[-1].append(id)
        else:
            runs.append([id])
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(run) for run in runs)


def _command(source: SourceRecord, record: Record) -> str:
    file = [] if source.file is None else [f"./{source.file}" if source.file.startswith("-") else source.file]
    only = [f"--only={record.id}"] if record.id.startswith("-") else ["--only", record.id]
    usual = Record(kind=record.kind)
    effort = [] if record.effort == usual.effort else ["--effort", record.effort]
    seed = [] if record.seed == usual.seed else ["--seed", str(record.seed)]
    return shlex.join(["verify", "run", *file, *only, *effort, *seed])


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__ or "", "."),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "text": markdown.text,
        "prose": markdown.prose,
        "math": markdown.math,
        "fenced": markdown.fenced,
        "slug": layout.slug,
        "as_math": _as_math,
        "point": point_text,
        "runs": _runs,
        "step": step_text,
    }
    environment.globals |= {
        "command": _command,
        "overview_path": layout.overview_path,
        "page_path": layout.page_path,
        "certificate_path": layout.certificate_path,
        "figure_path": layout.figure_path,
    }
    return environment
