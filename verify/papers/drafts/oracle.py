"""The engine's verdicts on a draft's statements: in one reused worker, on a short budget, and remembered."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ...checker.outcomes import Verdict
from ...engine.dispatch import Dispatch
from ...engine.jobs import decide_claim
from ...engine.request import POLISHING, Request, checked_timeout
from ...engine.result import Result, result_from_json
from ...engine.worker import WorkFailed
from ...language.errors import InputError
from ...language.parser import parse
from ...language.printing import to_text
from ...language.statement import read_statement
from ...language.tree import Node
from ...search.outline import Progress
from ..digests import digest
from ..run.cache import Cache
from .conditions import names_in, sides_of
from .naming import with_names

DEFAULT_TIMEOUT = 8
REFUSAL = "The prover cannot take it"


class Effort(NamedTuple):
    """Work, at the default timeout. It is well under what a core does in that time, so the clock ends no search."""

    real: int  # for a statement about real numbers
    whole: int  # for a proof of any other
    before: int = 0  # for a counterexample to it, before that search
    after: int = 0


SCREEN = Effort(3_000, 3_000, before=1_500)  # of a statement with more premises than it needs
GLANCE = Effort(12_000, 12_000, before=2_000)  # at a statement in which much is hidden
PROOF = Effort(
    16_000, 36_000, before=1_500
)  # of one that leaves something out, so that a counterexample would say little
TRIAL = Effort(16_000, 24_000, before=3_000)  # of a repair
FULL = Effort(32_000, 36_000, before=5_000, after=6_000)


class Oracle:
    def __init__(self, cache: Cache | None, timeout: float = DEFAULT_TIMEOUT) -> None:
        self._cache, self._timeout = cache, checked_timeout(timeout)
        self._known: dict[str, Any] = {}

    def remembered(self, key: object, find: Callable[[], Any]) -> Any:
        """Of a value that JSON can hold. A timeout is remembered too, until the timeout is changed."""
        name = digest("draft", json.dumps([key, self._timeout]))
        if name not in self._known:
            stored = self._cache.read(name) if self._cache else None
            self._known[name] = stored["value"] if stored else find()
            if self._cache and not stored:
                self._cache.write(name, {"value": self._known[name]})
        return self._known[name]

    def result(self, arguments: Mapping[str, Any], effort: Effort, guess: Mapping[str, Any] | None = None) -> Result:
        """It tries the point `guess` first."""
        return result_from_json(
            self.remembered([arguments, effort], lambda: self._found(arguments, effort, guess).to_json())
        )

    def roots(self, term: Node, name: str, of_its_derivative: bool) -> list[Node]:
        """Proposals for where the term, or its derivative in this name, is 0."""
        names = {own: f"x{place}" for place, own in enumerate(sorted(names_in(term)))}
        text = to_text(with_names(term, names))

        def find() -> list[str]:
            with suppress(WorkFailed, InputError):
                stated = read_statement(f"{text} == 0", dict.fromkeys(names.values(), "reals")).to_json()
                request = Request(stated, {}, self._timeout)
                return Dispatch(self._timeout).call(1, _roots, request, names[name], of_its_derivative)
            return []

        found = self.remembered(["roots", text, names[name], of_its_derivative], find)
        return [with_names(parse(root), {new: old for old, new in names.items()}) for root in found]

    def _found(self, arguments: Mapping[str, Any], effort: Effort, guess: Mapping[str, Any] | None) -> Result:
        try:
            stated = read_statement(**arguments).to_json()
            hints = {"counterexample": dict(guess)} if guess and guess.keys() == stated["vars"].keys() else {}
            request = Request(stated, hints, self._timeout, without=(POLISHING,))
            return Dispatch(self._timeout).call(1, _decided, request, effort)
        except WorkFailed as failure:
            return Result(verdict=Verdict.UNKNOWN, statement=stated, reason=str(failure))
        except (InputError, RecursionError) as error:
            if guess:
                return self._found(arguments, effort, None)
            reason = f"{REFUSAL}: {' '.join(str(error).split())[:300]}."
            return Result(verdict=Verdict.UNKNOWN, statement=dict(arguments), reason=reason)


def _decided(request: Request, effort: Effort) -> Result:
    """A job of the worker. A search for a proof may take all the work that it is given, so it gets only its own."""
    from ...checker.interface.proofs import Exhausted, limited
    from ...engine.accepted import result_of
    from ...engine.whole_theorems import certificate_with
    from ...search.instances.finder import Finder

    statement, scale = request.read(), request.timeout / DEFAULT_TIMEOUT
    finder = Finder(statement, request.seed) if statement.is_abstract else None

    def refuted(work: float) -> Result | None:
        fields = finder.search(work * scale) if finder and work else None
        accepted = certificate_with(request, fields) if fields else None
        return result_of(accepted) if accepted else None

    if not request.hints and (result := refuted(effort.before)) is not None:
        return result
    reason = "No proof and no counterexample were found; a longer --timeout buys a longer search."
    result = Result(verdict=Verdict.UNKNOWN, statement=request.statement, reason=reason)
    with suppress(Exhausted), limited((effort.whole if finder else effort.real) * scale) as allowance:
        own = decide_claim(request, Progress(), is_line=False).result
        result = own if own.certificate or allowance.left > effort.real / 20 else result
    return result if result.certificate or (later := refuted(effort.after)) is None else later


def _roots(request: Request, name: str, of_its_derivative: bool) -> list[str]:
    """A job of the worker."""
    from ...search.roots import roots

    return [to_text(root) for root in roots(sides_of(request.read().claim)[0], name, of_its_derivative)]
