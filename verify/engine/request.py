"""A user's arguments, checked and turned into JSON data that a worker can be sent."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, NamedTuple

from ..language.errors import InputError
from ..language.printing import to_text
from ..language.statement import Statement, read_statement
from ..notation.reader.translation import plain_statement

DEFAULT_TIMEOUT = 10
MAX_SCALE = 6


class Budget(NamedTuple):
    """How long each search may be, in multiples of its length for `prove` with the default timeout."""

    proof: float
    counterexample: float


BUDGETS = {"quick": Budget(1, 0.25), "standard": Budget(2, 1), "thorough": Budget(MAX_SCALE, MAX_SCALE)}


@dataclass(frozen=True)
class Request:
    statement: dict[str, Any]
    hints: dict[str, Any]
    timeout: float
    effort: str | None = None  # of a run; without one, a longer timeout buys a longer search
    seed: int = 0

    @property
    def budget(self) -> Budget:
        scale = min(max(self.timeout / DEFAULT_TIMEOUT, 1), MAX_SCALE)
        return BUDGETS[self.effort] if self.effort else Budget(scale, scale)

    def read(self) -> Statement:
        return read_statement(**self.statement)

    def setting(self, name: str, value: str) -> "Request":
        """The same request, with a variable defined to be a constant."""
        others = {other: domain for other, domain in self.statement["vars"].items() if other != name}
        stated: dict[str, Any] = self.statement | {"vars": others, "where": self.statement["where"] | {name: value}}
        return replace(self, statement=read_statement(**stated).to_json())


def make_request(
    statement: object,
    vars: Mapping[str, str] | None,
    assume: Sequence[object] | str | None,
    where: Mapping[str, str] | None,
    hints: Mapping[str, Any] | None,
    timeout: float,
) -> Request:
    given = assume if isinstance(assume, list | tuple) else [] if assume is None else [assume]
    formulas = [statement, *given]
    if any(map(_is_sympy, formulas)):
        formulas, vars = _as_text(formulas, vars)
    if isinstance(statement, bool):
        raise InputError(f"Python has already turned this statement into {statement}; give it as text")
    read = read_statement(*plain_statement(formulas[0], vars, formulas[1:], where))
    try:
        json_hints = json.loads(json.dumps(dict(hints or {}), default=_as_json))
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError("hints must be a dict such as {'anchor': {'x': '0'}}") from None
    if json_hints:
        from ..search.hints import read_hints

        read_hints(json_hints, read)
    return Request(read.to_json(), json_hints, checked_timeout(timeout))


def _as_json(hint: Any) -> object:
    """A claim among the hints is cited as it stands."""
    return hint.at() if callable(getattr(hint, "at", None)) else str(hint)


def checked_timeout(timeout: object) -> float:
    if isinstance(timeout, bool) or not isinstance(timeout, Real) or not float(timeout) > 0:
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
    return float(timeout)


def _is_sympy(formula: object) -> bool:
    return "sympy" in sys.modules and isinstance(formula, sys.modules["sympy"].Basic)


def _as_text(formulas: list[Any], vars: Mapping[str, str] | None) -> tuple[list[Any], dict[str, str]]:
    """SymPy's relations as text. What their symbols assume becomes part of the statement."""
    from ..notation.sympy_bridge import assumptions_of, from_sympy

    texts = [to_text(from_sympy(formula)) if _is_sympy(formula) else formula for formula in formulas]
    symbols = sorted({s for formula in formulas if _is_sympy(formula) for s in formula.free_symbols}, key=str)
    if len({symbol.name for symbol in symbols}) < len(symbols):
        raise InputError("two different SymPy symbols have the same name")
    domains, signs = {str(name): domain for name, domain in dict(vars or {}).items()}, []
    for symbol in symbols:
        is_integer, sign = assumptions_of(symbol)
        if not (is_integer or symbol.name.isascii()):
            domains.setdefault(symbol.name, "reals")  # so that a name such as π is not read as notation
        if is_integer and not str(domains.setdefault(symbol.name, "integers")).strip().startswith("integers"):
            raise InputError(f"SymPy takes {symbol} for an integer, so its domain must be one of integers")
        signs += [f"{symbol} {sign} 0"] if sign else []
    return [texts[0], *signs, *texts[1:]], domains
