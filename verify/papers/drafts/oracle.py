"""The engine's verdicts on a draft's statements: in one reused worker, on a short budget, and remembered."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from ...checker.outcomes import Verdict
from ...engine.dispatch import Dispatch
from ...engine.jobs import decide_claim
from ...engine.request import POLISHING, Request, checked_timeout
from ...engine.result import Result, result_from_json
from ...engine.worker import WorkFailed
from ...language.errors import InputError
from ...language.statement import read_statement
from ...search.outline import Progress
from ..run.cache import Cache, digest

DEFAULT_TIMEOUT = 8
WORK_A_SECOND = 5_000  # well under what a core does, so that the count of work ends a search, and not the clock
REFUSAL = "The prover cannot take it"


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

    def result(self, arguments: Mapping[str, Any], share: float = 1, guess: Mapping[str, Any] | None = None) -> Result:
        """It gets a `share` of the usual work, and tries the point `guess` first."""
        return result_from_json(
            self.remembered([arguments, share], lambda: self._found(arguments, share, guess).to_json())
        )

    def _found(self, arguments: Mapping[str, Any], share: float, guess: Mapping[str, Any] | None) -> Result:
        try:
            stated = read_statement(**arguments).to_json()
            hints = {"counterexample": dict(guess)} if guess and guess.keys() == stated["vars"].keys() else {}
            request = Request(stated, hints, self._timeout, without=(POLISHING,))
            return Dispatch(self._timeout).call(
                (1 + share) / 2, _decided, request, share * self._timeout * WORK_A_SECOND
            )
        except WorkFailed as failure:
            return Result(verdict=Verdict.UNKNOWN, statement=stated, reason=str(failure))
        except (InputError, RecursionError) as error:
            if guess:
                return self._found(arguments, share, None)
            reason = f"{REFUSAL}: {' '.join(str(error).split())[:300]}."
            return Result(verdict=Verdict.UNKNOWN, statement=dict(arguments), reason=reason)


def _decided(request: Request, work: float) -> Result:
    """A job of the worker."""
    from ...checker.interface.proofs import Exhausted, limited

    with limited(work) as allowance:
        try:
            result = decide_claim(request, Progress(), is_line=False).result
        except Exhausted:
            result = None
    if result is not None and (result.certificate or allowance.left > work / 20):
        return result
    reason = "No proof and no counterexample were found; a longer --timeout buys a longer search."
    return Result(verdict=Verdict.UNKNOWN, statement=request.statement, reason=reason)
