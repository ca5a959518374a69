"""The sharpest constant of a claim: a value at which it is proved, and a close one at which it is refuted."""

from contextlib import suppress
from dataclasses import replace

from ..checker.outcomes import Verdict
from ..language.domains import Range
from ..language.errors import InputError, suggestion
from ..language.tree import variables
from . import jobs
from .dispatch import Dispatch
from .library import Library
from .request import DEFAULT_TIMEOUT, Request
from .result import ConstantEstimate, Finding, Result
from .steps import decided_lines
from .worker import WorkFailed

FIRST_SHARE = 0.15  # of the search on samples, which is enough if it ends in a proof and a whole family
FAMILY = 3


def sharpest(request: Request, name: str) -> Finding:
    _check_constant(request, name)
    dispatch = Dispatch(request.timeout)
    # Each part searches as `prove` does with the default timeout, so a longer timeout only lets more of them finish.
    return Finding(_sharpest(replace(request, timeout=DEFAULT_TIMEOUT), name, dispatch), trace=dispatch.trace)


def _sharpest(request: Request, name: str, dispatch: Dispatch) -> Result:
    tried, library = dict[str, Result](), Library()

    def holds_at(value: str) -> bool:
        if value not in tried:
            with suppress(InputError):  # that value leaves the domain empty
                tried[value] = decided_lines(request.setting(name, value), dispatch, library).conclusion(share=0.7)
        return bool(tried.get(value))

    found: ConstantEstimate | str = ""
    holding = None
    for share in (FIRST_SHARE, 1) if request.read().scope.samples and not request.read().is_abstract else (1,):
        try:
            found = dispatch.call(1, jobs.estimate_constant, request, name, share)
        except WorkFailed as failure:
            found = found or str(failure)
            break
        if isinstance(found, ConstantEstimate):
            holding = next(filter(holds_at, found.closed_forms), None)
            if (holding or found.estimate is None) and len(found.refuted) == FAMILY:
                break
    if isinstance(found, str):
        return Result(verdict=Verdict.UNKNOWN, statement=request.statement, reason=found)
    for value in () if holding else found.roundings:
        if not holds_at(value):
            break
        holding = value
    refuted = found.refuted | {value: tried[value] for value in found.candidates if _is_false(tried.get(value))}
    failing = found.nearest(refuted)
    low, high = (failing, holding) if found.direction > 0 else (holding, failing)
    best = {
        "name": name,
        "low": low,
        "high": high,
        "closed_form": holding if holding in found.closed_forms else None,
        "estimate": found.estimate,
        "holds_at": holding,
        "fails_at": failing,
        "counterexample": refuted[failing].to_json() if failing else None,
        "family": [
            {"fails_at": value, "verdict": result.verdict.value, "witness": result.witness}
            for value, result in refuted.items()
        ],
    }
    standing = [tried[value] for value in found.candidates if value in tried and not _is_false(tried[value])]
    if holding or standing or failing:
        return replace(tried[holding] if holding else standing[0] if standing else refuted[failing or ""], best=best)
    reason = f"Neither side of the sharpest {name} could be certified."
    return Result(verdict=Verdict.UNKNOWN, statement=request.statement, reason=reason, best=best)


def _is_false(result: Result | None) -> bool:
    return result is not None and result.witness is not None


def _check_constant(request: Request, name: object) -> None:
    statement = request.read()
    if not isinstance(name, str) or name not in statement.domains:
        raise InputError(f"{name!r:.40} is not a variable of the statement" + suggestion(str(name), statement.domains))
    domain = statement.domains[name]
    if not isinstance(domain, Range) or domain.uses:
        raise InputError(f"{name} must be a number whose domain uses no other variable")
    shared = (guard for guard in statement.guards if variables(guard) > {name})
    if name not in variables(statement.claim) and not any(shared):
        raise InputError(f"the claim does not use {name}")
    if "counterexample" in request.hints:
        raise InputError("the search for the sharpest constant takes no counterexample as a hint")
