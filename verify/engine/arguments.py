"""A user's arguments, checked and turned into a request. The claims that they cite become requests too."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..language.domains import parse_domain
from ..language.errors import InputError, TooLarge, suggestion
from ..language.parser import parse
from ..language.printing import to_text
from ..language.statement import Statement, located, read_statement
from ..notation.reader.translation import plain_statement
from .members import with_members
from .request import DEFAULT_TIMEOUT, Citation, Request, checked_timeout, stated_with

MAX_STEPS = 200
MAX_CITATION_DEPTH = 60

_CLAIM_FIELDS = ("id", "statement", "vars", "assume", "where", "hints", "timeout", "steps")
_Pairs = tuple[tuple[str, str], ...]
# By identity. Each claim is kept beside its request, so that no other can take its place in memory.
ReadClaims = dict[object, tuple[object, Request]]


def make_request(
    statement: object,
    vars: Mapping[str, str] | None,
    assume: Sequence[object] | str | None,
    where: Mapping[str, str] | None,
    hints: Mapping[str, Any] | None,
    timeout: float,
    steps: Sequence[object] | None = None,
) -> Request:
    return _Reader().request(statement, vars, assume, where, hints, timeout, steps)


def request_of_claim(claim: Any, read: ReadClaims | None = None) -> Request:
    """Claims that share `read` do not read again what they both cite."""
    return _Reader(read).cited(claim)


def citation_json(citation: Citation, written: dict[str, dict[str, Any]] | None = None) -> dict[str, Any]:
    """As `Claim.at` returns it. A claim that is cited along several paths is written once."""
    request, written = citation.request, {} if written is None else written
    if request.key not in written:
        steps = [step if isinstance(step, str) else citation_json(step, written) for step in request.steps]
        written[request.key] = {
            "statement": request.statement,
            "hints": request.hints,
            **({"steps": steps} if steps else {}),
        }
    return {
        "id": citation.id,
        **written[request.key],
        "at": dict(citation.at) | ({"each": list(citation.each)} if citation.each else {}),
    }


def json_hints(hints: Mapping[str, Any] | None) -> dict[str, Any]:
    try:
        return dict(json.loads(json.dumps(dict(hints or {}), default=lambda h: h.at() if _is_claim(h) else str(h))))
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError(_BAD_HINTS) from None


_BAD_HINTS = "hints must be a dict such as {'anchor': {'x': '0'}}"


class _Reader:
    """Reads each cited claim once, however often it is cited."""

    def __init__(self, read: ReadClaims | None = None) -> None:
        self._read = {} if read is None else read
        self._open: dict[object, str] = {}  # the ids of the claims that are being read

    def request(
        self, claim: object, vars: Any, assume: Any, where: Any, hints: Any, timeout: float, steps: Any
    ) -> Request:
        given = assume if isinstance(assume, list | tuple) else [] if assume is None else [assume]
        formulas = [claim, *given]
        if any(map(_is_sympy, formulas)):
            formulas, vars = _as_text(formulas, vars)
        if isinstance(claim, bool):
            raise InputError(f"Python has already turned this statement into {claim}; give it as text")
        stated, statement = _read(formulas, vars, where)
        try:
            hints = dict(hints or {})
        except (TypeError, ValueError):
            raise InputError(_BAD_HINTS) from None
        with located("the hint 'lemmas'"):
            lemmas = [self._step(entry, statement, stated[3]) for entry in _listed(hints.pop("lemmas", []))]
        with located("steps"):
            entries = _listed(() if steps is None else steps, MAX_STEPS - len(lemmas))
        read = sorted(lemmas, key=lambda lemma: isinstance(lemma, str))
        for entry in entries:
            with located(f"step {len(read) + 1}"):
                read.append(self._step(entry, statement, stated[3], read))
        if hints := json_hints(hints):
            from ..search.hints import check_hints

            check_hints(hints, statement)
        return Request(stated_with(statement, read), hints, checked_timeout(timeout), steps=tuple(read))

    def cited(self, claim: Any) -> Request:
        """Of a `Claim`, or of what its method `at` returns."""
        if typed := getattr(claim, "_as_typed", None):
            return replace(self.cited(typed), timeout=checked_timeout(claim.timeout))
        if _is_claim(claim):
            key: object = id(claim)
            name, *arguments = (getattr(claim, field) for field in _CLAIM_FIELDS)
        else:
            stated, key = claim["statement"], tuple(id(claim.get(field)) for field in ("statement", "hints", "steps"))
            name, arguments = claim["id"], [stated.get(field) for field in ("claim", "vars", "assume", "where")]
            arguments += [claim["hints"], DEFAULT_TIMEOUT, claim.get("steps")]
        if key in self._open:
            circle = [*list(self._open.values())[list(self._open).index(key) :], name]
            raise InputError(f"the citations form a cycle: {' cites '.join(circle)}")
        if len(self._open) == MAX_CITATION_DEPTH:
            raise TooLarge(f"citations are nested more than {MAX_CITATION_DEPTH} deep")
        if key not in self._read:
            self._open[key] = name
            self._read[key] = claim, self.request(*arguments)
            del self._open[key]
        return self._read[key][1]

    def _step(
        self, entry: Any, statement: Statement, where: Any, earlier: Sequence[str | Citation] = ()
    ) -> str | Citation:
        if _is_sympy(entry):
            [entry, *_], _ = _as_text([entry], None)
        statement = with_members(statement, earlier)
        if isinstance(entry, str):
            return _line(entry, statement, where)
        shapes = {"id": str, "statement": dict, "hints": dict, "at": dict}
        is_citation = isinstance(entry, dict) and all(isinstance(entry.get(k), kind) for k, kind in shapes.items())
        if not (is_citation or _is_claim(entry)):
            raise InputError("each lemma is a statement, a Claim, or what a Claim's method `at` returns")
        name, at = (entry["id"], entry["at"]) if is_citation else (entry.id, {})
        with located(name):
            request = self.cited(entry)
            lemma = request.read()
            each = at.get("each", ()) if "each" not in lemma.domains else ()
            at = {key: value for key, value in at.items() if key != "each" or key in lemma.domains}
            if each or lemma.is_abstract or statement.is_abstract:
                from .citations import whole_citation

                return whole_citation(name, request, at, [each] if isinstance(each, str) else each, statement)
            return Citation(name, request, _values(lemma, at, statement))


def _read(formulas: Sequence[Any], vars: Any, where: Any) -> tuple[Any, Statement]:
    """In the plain language, and as trees. A claim is read for each that cites it, so plain texts are read once."""
    tables: list[Any] = [{} if table is None else table for table in (vars, where)]
    if all(isinstance(table, dict) for table in tables):
        texts = (*formulas, *(text for table in tables for pair in table.items() for text in pair))
        if all(isinstance(text, str) for text in texts):
            return _read_once(tuple(formulas), *(tuple(table.items()) for table in tables))
    return _read_afresh(formulas, vars, where)


def _read_afresh(formulas: Sequence[Any], vars: Any, where: Any) -> tuple[Any, Statement]:
    stated = plain_statement(formulas[0], vars, list(formulas[1:]), where)
    return stated, read_statement(*stated)


@lru_cache(maxsize=1024)
def _read_once(formulas: tuple[str, ...], vars: _Pairs, where: _Pairs) -> tuple[Any, Statement]:
    return _read_afresh(formulas, dict(vars), dict(where))


def _is_claim(entry: object) -> bool:
    return all(hasattr(entry, field) for field in _CLAIM_FIELDS)


def _listed(entries: object, most: int = MAX_STEPS) -> Sequence[object]:
    if not isinstance(entries, list | tuple):
        raise InputError("give a list of statements or claims")
    if len(entries) > most:
        raise TooLarge(f"a proof has at most {MAX_STEPS} steps; state some of them as claims of their own")
    return entries


def _line(text: str, statement: Statement, where: Any) -> str:
    """In the plain language, with its variables and definitions checked."""
    domains = statement.to_json()["vars"]
    claim, own, conditions, _ = plain_statement(text, domains, (), where)
    if conditions or any(parse_domain(own[name]).text() != domains[name] for name in domains.keys() & own.keys()):
        raise InputError("a step cannot add a condition: it has those of the claim")
    statement.expand(written := parse(claim), "formula")
    return to_text(written)


def _values(lemma: Statement, at: Mapping[str, object], statement: Statement) -> dict[str, str]:
    """A variable that `at` leaves out stands for the claim's of the same name and sort, if there is one."""
    for name in at.keys() - lemma.domains.keys():
        raise InputError(f"it has no variable {name}" + suggestion(str(name), lemma.domains))
    values = {}
    for name, domain in lemma.domains.items():
        if name in at:
            statement.expand(written := parse(str(at[name])), domain.sort)
            values[name] = to_text(written)
        elif name in statement.domains and statement.domains[name].sort == domain.sort:
            values[name] = name
    return values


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
