"""Where a claim in one variable holds: a proof on each interval where it does, and of its negation where not."""

from contextlib import suppress
from dataclasses import replace

from .._dispatch import Dispatch, Job
from .._reading import point_text
from .._request import Request
from .._result import Result
from .._worker import WorkFailed
from ..language._domains import Range
from ..language._errors import InputError
from ..language._printing import to_text
from ..language._tree import NEGATION, Call, Node, negation
from ._pieces import Piece, State
from ._reply import Reply

MAX_PIECES = 12
MAX_SCANS = 3


def holding_range(request: Request) -> Reply:
    statement = request.read()
    domains = list(statement.domains.values())
    if len(domains) != 1 or not isinstance(domains[0], Range) or domains[0].whole or statement.assumptions:
        raise InputError("a range is found for a claim in one real variable, with no assumptions; otherwise try --best")
    [name] = statement.domains
    missed: list[str] = []  # points at which a scan was wrong
    for _ in range(MAX_SCANS):
        try:
            pieces: list[Piece] = Dispatch(request.timeout).call(Job("_questions._scan", "pieces"), request, missed)
        except WorkFailed as failure:
            return Reply(answer=None, summary=str(failure), results=[])
        if not 0 < len(pieces) <= MAX_PIECES:
            problem = f"seems to change more than {MAX_PIECES} times" if pieces else "could not be evaluated"
            return Reply(answer=None, summary=f"The claim {problem}. Try a narrower domain.", results=[])
        decided = [(piece, result) for piece in pieces if (result := _decided(piece, request, name)) is not None]
        surprises = [
            found.witness[name] for piece, found in decided if found.witness and piece.state != State.UNDEFINED
        ]
        if not surprises:
            break
        missed = [*missed, *surprises]
    holding = [found.statement["vars"][name] for piece, found in decided if found and piece.state == State.HOLDS]
    is_settled = all(found.subexpression if piece.state == State.UNDEFINED else found for piece, found in decided)
    return Reply(
        answer=bool(holding) if is_settled else None,
        value=" or ".join(holding) or None,
        summary=" ".join(_sentence(piece, found, name) for piece, found in decided),
        results=[found for _, found in decided],
    )


def _decided(piece: Piece, request: Request, name: str) -> Result | None:
    claim = request.read().written.claim
    stated = request.statement | {"claim": to_text(_negated(claim) if piece.state == State.FAILS else claim)}
    result = None
    for interval in piece.intervals:
        with suppress(InputError):  # the interval is empty
            result = (
                Dispatch(request.timeout).decide(replace(request, statement=stated | {"vars": {name: interval}})).result
            )
            if result or (result.subexpression and piece.state == State.UNDEFINED):
                break
    return result


def _negated(formula: Node) -> Node:
    if isinstance(formula, Call) and formula.head in NEGATION:
        return negation(formula)
    if isinstance(formula, Call) and formula.head in ("and", "or"):
        return Call("or" if formula.head == "and" else "and", tuple(map(_negated, formula.args)))
    raise InputError(f"write {to_text(formula)[:60]} out as relations")


def _sentence(piece: Piece, result: Result, name: str) -> str:
    within = f"for {name} in {result.statement['vars'][name]}"
    if result and piece.state != State.UNDEFINED:
        return f"It {piece.state} {within}."
    if result.subexpression:
        return f"It has no value at {point_text(result.witness or {})}."
    return f"Not decided {within}; at the points tried, it {'varies' if result.witness else piece.state}."
