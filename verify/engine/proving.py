"""`verify.prove`: one statement, decided in the worker process."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from .best_constant import sharpest
from .chains import with_links
from .dispatch import Dispatch
from .request import Request, make_request
from .result import Finding, Result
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
) -> Result:
    """Prove or refute a statement, given as text or as a SymPy relation.

    `vars` gives each variable's domain; an undeclared one ranges over the reals. `assume` lists relations
    that restrict them further, and `where` defines functions. A longer `timeout`, up to 60 s, also buys a
    longer search. `best` names a constant of the statement whose sharpest value is wanted. Raises InputError
    if the statement cannot be read, or its domain is empty.
    """
    request = make_request(statement, vars, assume, where, hints, timeout)
    return find(request).result if best is None else sharpest(request, best)


def find(request: Request, survey: bool = False, worker: Worker | None = None) -> Finding:
    dispatch = Dispatch(request.timeout, worker)
    finding = dispatch.decide(request, survey)
    return replace(finding, result=with_links(finding.result, request, dispatch))
