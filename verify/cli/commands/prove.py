"""`verify prove`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...documents.files import write_json
from ...engine.request import DEFAULT_TIMEOUT
from ...engine.result import Result
from ...language.errors import InputError
from .common import Answer, Exit, named_values

BEST_TIMEOUT = 60
FORMATS = ("text", "md", "tex", "html")


class View(NamedTuple):
    trace: bool
    details: bool
    format: str


def hints(anchors: Sequence[str], lemmas: Sequence[str], substitutions: Sequence[str]) -> dict[str, object]:
    given = {
        "anchor": named_values("--anchor", anchors, "x=0"),
        "lemmas": list(lemmas),
        "substitution": named_values("--substitution", substitutions, "t=x/y"),
    }
    return {kind: hint for kind, hint in given.items() if hint}


def prove(
    statement: str,
    vars: Sequence[str],
    assume: Sequence[str],
    where: Sequence[str],
    hints: dict[str, object],
    best: str | None,
    save: Path | None,
    timeout: float | None,
    steps: Sequence[str],
    view: View,
) -> Answer:
    from ...documents.formats import require_format
    from ...engine.arguments import make_request
    from ...engine.proving import answer
    from ..console import result_page, result_text, trace_rows, trace_text

    require_format(view.format, FORMATS)
    if save and (save.is_dir() or not save.parent.is_dir()):
        raise InputError(f"cannot save to {save}: " + ("it is a folder" if save.is_dir() else "no such folder"))
    domains, definitions = named_values("--var", vars, "x=(0, 1)"), named_values("--where", where, "f(x)=x**2")
    timeout = (DEFAULT_TIMEOUT if best is None else BEST_TIMEOUT) if timeout is None else timeout
    request = make_request(statement, domains, assume, definitions, hints, timeout, steps)
    finding = answer(replace(request, is_traced=view.trace), best)
    result, tactics = finding.result, trace_rows(finding.trace)
    traced, saved = [trace_text(tactics)] * view.trace, [_saved(result, save)] if save else []
    if view.format == "text":
        text = "\n\n".join([result_text(result, view.details), *traced, *saved])
    else:
        text = result_page(result, view.details, view.format, traced)
    code = Exit.AS_EXPECTED if result else Exit.FAILED if result.certificate else Exit.UNDECIDED
    return Answer(code, text, result.to_json() | ({"trace": tactics} if view.trace else {}))


def _saved(result: Result, file: Path) -> str:
    certificates = {file: result.certificate} if result.certificate else {}
    beyond = (result.best or {}).get("counterexample")
    if beyond and beyond["certificate"] != result.certificate:
        stem = file.name.removesuffix(".json").removesuffix(".cert")
        certificates[file.with_name(f"{stem}-counterexample.cert.json")] = beyond["certificate"]
    for place, certificate in certificates.items():
        write_json(place, certificate)
    return f"Saved to {' and '.join(map(str, certificates))}." if certificates else "There is no certificate to save."
