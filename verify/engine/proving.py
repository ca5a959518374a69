"""`verify.prove`: one statement, decided in the worker process."""

from collections.abc import Mapping, Sequence
from typing import Any

from .arguments import make_request
from .best_constant import sharpest
from .chains import with_links
from .dispatch import Dispatch
from .library import Library
from .request import Request
from .result import Finding, Result
from .steps import decided_lines
from .worker import Worker


def prove(
    statement: object,
    vars: Mapping[str, str] | None = None,
    assume: Sequence[object] = (),
    where: Mapping[str, str] | None = None,
    timeout: float = 10,
    *,
    hints: Mapping[str, Any] | None = None,
    best: str | None = None,
    steps: Sequence[object] = (),
) -> Result:
    """Prove or refute a statement, given as text or as a SymPy relation.

    `vars` gives each variable's domain; an undeclared one ranges over the reals. `assume` lists relations
    that restrict them further, and `where` defines functions. A longer `timeout`, up to 60 s, also buys a
    longer search. `best` names a constant of the statement whose sharpest value is wanted. `steps` lists the lines
    of a proof: statements, each proved from those before it, and claims to cite. Raises InputError if the
    statement cannot be read, or its domain is empty.
    """
    return answer(make_request(statement, vars, assume, where, hints, timeout, steps), best).result


def answer(request: Request, best: str | None) -> Finding:
    return find(request) if best is None else sharpest(request, best)


def find(request: Request, worker: Worker | None = None, library: Library | None = None) -> Finding:
    """With the verdicts of its steps, and of its links if it is a chain."""
    dispatch = Dispatch(request.timeout, worker)
    lines = decided_lines(request, dispatch, library or Library())
    result = with_links(lines.conclusion(), request, dispatch, lines.progress)
    return Finding(result, is_final=not dispatch.has_failed, trace=dispatch.trace)
