"""Where a claim in one variable holds. The answer is read off certified intervals, and names what they leave out."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ...checker.outcomes import Verdict
from ...language.domains import Range
from ...language.errors import InputError
from ...language.parser import parse
from ...language.printing import to_text
from .. import jobs
from ..dispatch import Dispatch
from ..request import Request
from ..result import Result
from ..worker import WorkFailed
from .pieces import End, Piece, State, ends_of, negated
from .reply import Reply

MAX_PIECES = 12
MAX_SCANS = 4

_AT_A_POINT = {Verdict.PROVED: State.HOLDS, Verdict.REFUTED: State.FAILS, Verdict.UNDEFINED: State.UNDEFINED}


def holding_range(request: Request) -> Reply:
    statement = request.read()
    domains = list(statement.written.domains.values())
    if len(domains) != 1 or not isinstance(domains[0], Range) or domains[0].whole or statement.assumptions:
        raise InputError("a range is found for a claim in one real variable, with no assumptions; otherwise try --best")
    missed: list[str] = []  # points at which a scan was wrong
    for _ in range(MAX_SCANS):
        try:
            pieces = Dispatch(request.timeout).call(1, jobs.scan_range, request, missed)
        except WorkFailed as failure:
            return Reply(answer=None, summary=str(failure), results=[])
        if not 0 < len(pieces) <= MAX_PIECES:
            problem = f"seems to change more than {MAX_PIECES} times" if pieces else "could not be evaluated"
            return Reply(answer=None, summary=f"The claim {problem}. Try a narrower domain.", results=[])
        cover = _Cover(request)
        certified = [cover.certified(piece) for piece in pieces]
        if set(cover.surprises) <= set(missed):
            break
        missed = [*missed, *cover.surprises]
    parts = cover.completed([piece for piece in certified if piece], domains[0])
    holding = [part.interval for part in parts if part.state == State.HOLDS]
    # Where a range has an end with no closed form, its enclosure is all that is left undecided.
    is_settled = all(certified) and all(
        State.HOLDS in (near.state for near in parts[max(place - 1, 0) : place + 2]) and not part.is_point
        for place, part in enumerate(parts)
        if part.state == State.UNDECIDED
    )
    return Reply(
        answer=bool(holding) if is_settled else None,
        value=" or ".join(holding) or None,
        summary=" ".join(_sentence(part, cover.name) for part in parts),
        results=cover.results,
    )


class _Cover:
    def __init__(self, request: Request) -> None:
        statement = request.read()
        [self.name] = statement.domains
        self._request, self._claim = request, statement.written.claim
        self.results: list[Result] = []
        self.surprises: list[str] = []

    def certified(self, piece: Piece) -> Piece | None:
        """The piece or most of it, if the checker accepts that the claim is in one state on all of that."""
        if piece.is_point:
            result = self._decided(to_text(self._claim), piece)
            self.results += [result] if result is not None else []
            state = _AT_A_POINT.get(result.verdict) if result is not None else None
            return replace(piece, state=state, cause=piece.cause if state == piece.state else "") if state else None
        formulas = {State.HOLDS: to_text(self._claim), State.UNDEFINED: piece.cause}
        formula = formulas[piece.state] if piece.state in formulas else to_text(negated(self._claim))
        result = None
        for narrowed in piece.narrowings if formula else ():
            if result := self._decided(formula, narrowed):
                shown = self._without_value(narrowed, result) if piece.state == State.UNDEFINED else []
                self.results += [*(shown or ()), result]
                return None if shown is None else narrowed
        self.results += [] if result is None else [result]
        self.surprises += [result.witness[self.name]] if result is not None and result.witness else []
        return None

    def completed(self, certified: Sequence[Piece], domain: Range) -> list[Piece]:
        """Intervals that follow one another from one end of the domain to the other, with those of a kind joined."""
        start, stop = ends_of(domain)
        parts: list[Piece] = []
        for before, after in zip([None, *certified], [*certified, None], strict=True):
            low, high = before.high.other_side if before else start, after.low.other_side if after else stop
            gap = Piece(State.UNDECIDED, low, high)
            for part in filter(None, (None if gap.is_empty else self._filled(gap, before, after), after)):
                is_alike = parts and parts[-1].state == part.state
                parts[-1:] = [replace(parts[-1], high=part.high)] if is_alike else [*parts[-1:], part]
        return parts

    def _filled(self, gap: Piece, before: Piece | None, after: Piece | None) -> Piece:
        """A point between two pieces, or the enclosure of a place where the claim loses its value."""
        if gap.is_point:
            return self.certified(gap) or gap
        if not (before and after) or State.HOLDS in (before.state, after.state):
            return gap
        causes = [to_text(negated(parse(piece.cause))) for piece in (before, after) if piece.cause]
        closed = Piece(gap.state, End(gap.low.text, is_closed=True), End(gap.high.text, is_closed=True))
        if before.state == after.state == State.UNDEFINED:
            result = self._decided(" or ".join(f"({piece.cause})" for piece in (before, after) if piece.cause), closed)
        else:
            result = self._decided(to_text(negated(self._claim)), closed, causes)
        if not result:
            return gap
        self.results.append(result)
        return replace(gap, state=before.state if before.state == after.state else State.NEVER_HOLDS)

    def _without_value(self, piece: Piece, cause: Result) -> list[Result] | None:
        """The checker's own word, at one point of the piece, that its cause leaves the claim with no value."""
        example = (cause.certificate or {})["example"]
        result = self._decided(to_text(self._claim), piece, hints={"counterexample": example})
        return [result] if result is not None and result.subexpression else None

    def _decided(
        self, claim: str, piece: Piece, assume: Sequence[str] = (), hints: dict[str, object] | None = None
    ) -> Result | None:
        stated = self._request.statement | {"claim": claim, "vars": {self.name: piece.interval}, "assume": list(assume)}
        with suppress(InputError):  # the interval is empty
            request = replace(self._request, statement=stated, hints=hints or {})
            return Dispatch(request.timeout).decide(request).result
        return None


def _sentence(part: Piece, name: str) -> str:
    return f"It {part.state} " + (
        f"at {name} = {part.low.text}." if part.is_point else f"for {name} in {part.interval}."
    )
