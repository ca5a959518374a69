"""`verify.prove`: one statement, decided in the worker process."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ._request import Request, make_request
from ._result import Finding, Result
from ._worker import Worker, WorkFailed
from .checker._metrics import METRICS
from .checker._outcomes import Verdict
from .language._tree import Call

_WORKER = Worker()


def prove(
    statement: object,
    vars: Mapping[str, str] | None = None,
    assume: Sequence[object] = (),
    where: Mapping[str, str] | None = None,
    timeout: float = 10,
    *,
    hints: Mapping[str, Any] | None = None,
) -> Result:
    """Prove or refute a statement, given as text or as a SymPy relation.

    `vars` gives each variable's domain; an undeclared one ranges over the reals. `assume` lists relations
    that restrict them further, and `where` defines functions. A longer `timeout`, up to 60 s, also buys a
    longer search. Raises InputError if the statement cannot be read, or its domain is empty.
    """
    return find(make_request(statement, vars, assume, where, hints, timeout)).result


def find(request: Request, survey: bool = False) -> Finding:
    heads = {part.head for part in request.read().parts if isinstance(part, Call)}
    preload = [f"{__package__}._decide"]
    if heads & METRICS.keys():
        preload += [f"{__package__}.search._evidence", *(["matplotlib.figure"] if survey else [])]
    try:
        return _WORKER.run(partial(_in_worker, request, survey), request.timeout, preload)
    except WorkFailed as failure:
        return Finding(Result(verdict=Verdict.UNKNOWN, statement=request.statement, reason=str(failure)))


def _in_worker(request: Request, survey: bool) -> Finding:
    from ._decide import decide  # the caller's process never loads the search

    return decide(request, survey)
