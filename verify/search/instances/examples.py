"""The point that a proof of a whole theorem names."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ...checker.interface.abstract import has_runs, locals_of
from ...language.abstract.shapes import Shapes
from ...language.formulas import TRUE
from ...language.statement import Statement, read_statement
from .certifying import Fields
from .finder import Finder

WORK = 150_000


def example_for(stated: Mapping[str, Any], hint: object, is_line: bool) -> tuple[Fields | None, str]:
    """Its fields, or else why there are none. A line of a proof needs no run, so all lines have the same."""
    needs_run = not is_line and _has_runs(read_statement(**stated))
    return _example(json.dumps([{**stated, **({} if needs_run else {"claim": "0 == 0"})}, hint]), needs_run)


def _has_runs(statement: Statement) -> bool:
    return has_runs(statement.claim, Shapes(locals_of(statement))) != TRUE


@lru_cache(maxsize=8)
def _example(request: str, needs_run: bool) -> tuple[Fields | None, str]:
    stated, hint = json.loads(request)
    finder = Finder(read_statement(**stated), seed=0, is_example=True)
    if found := (hint is not None and finder.hinted(hint)) or finder.search(WORK):
        return found, ""
    cause = (
        "no instance in which a run exists. Without one, its event is empty."
        if needs_run and finder.has_doubts
        else "no instance that meets the assumptions. They may contradict each other."
    )
    advice = "Give one as the hint 'example'." if hint is None else finder.remark_on(hint)
    return None, f"A proof was found, but {cause} {advice}"
