"""The function that a question is about, and statements made of it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count

from ...language.domains import Range
from ...language.errors import InputError, suggestion
from ...language.printing import to_text
from ...language.tree import Call, Symbol, relations, variables
from ..arguments import make_request
from ..request import Request

_HOLDER, _CONSTANT = "asked_about", "asked_constant"
_KINKED = ("abs", "sign", "min", "max", "if")


class Subject:
    def __init__(
        self,
        expression: object,
        vars: Mapping[str, str] | None,
        assume: Sequence[object],
        where: Mapping[str, str] | None,
        timeout: float,
        constant: str | None = None,
    ) -> None:
        if not isinstance(expression, str):
            raise InputError(f"the expression must be text, not {type(expression).__name__}")

        def read(held: Mapping[str, str]) -> Request:
            claim = " == ".join([*held, "0"][:2])
            try:
                return make_request(claim, vars, assume, {**(where or {}), **held}, None, timeout)
            except InputError as error:
                problem = re.sub(f"(the definition of )?'?{_HOLDER}'?", "the expression", str(error))
                raise InputError(re.sub(f"(the definition of )?'?{_CONSTANT}'?", "the constant", problem)) from None

        # Read together, the two share their names and keep the definitions that either uses.
        self._request = read({_HOLDER: expression} | ({} if constant is None else {_CONSTANT: constant}))
        self._statement = self._request.read()
        self._where = dict(self._request.statement["where"])
        self.text: str = self._where.pop(_HOLDER)
        self.constant: str | None = self._where.pop(_CONSTANT, None)
        self._own, self._in_constant = (variables(side) for side in relations(self._statement.claim)[0].args)
        if constant is not None:
            known = read({_HOLDER: expression}).statement["vars"].keys()
            if strays := self._in_constant - known - self._own:
                raise InputError(f"the constant uses {min(strays)}, which is neither a variable nor a definition")
        self._taken = set(re.findall(r"\w+", str([self._request.statement["where"], list(self._statement.domains)])))

    @property
    def has_kinks(self) -> bool:
        return any(isinstance(part, Call) and part.head in _KINKED for part in self._statement.parts)

    def fresh(self, wanted: str) -> str:
        names: Iterator[str] = chain([wanted], (f"{wanted}_{k}" for k in count(1)))
        return next(name for name in names if name not in self._taken)

    def variable(self, wanted: str | None) -> tuple[str, Range]:
        """The one along which the function is followed. The others are parameters."""
        names = [name for name in self._statement.domains if name in self._own]
        name = wanted or (names[0] if len(names) == 1 else "x" if "x" in names or not names else None)
        if name is None:
            raise InputError(f"say in which variable the question is asked: {' or '.join(names)}")
        if name not in names:
            raise InputError(f"the expression does not use {name[:40]}" + suggestion(name, names))
        if name in self._in_constant:
            raise InputError(f"the constant cannot use {name}, along which the function is followed")
        domain, others = self._statement.domains[name], self._statement.domains.values()
        if not isinstance(domain, Range):
            raise InputError(f"{name} must be a number")
        if any(name in variables(part) for part in self._statement.assumptions) or any(name in d.uses for d in others):
            raise InputError(f"give the range of {name} as its domain, and not by an assumption or another's domain")
        for head, body in self._statement.written.definitions.items():
            if head != Symbol(_HOLDER) and name in variables(body) - variables(head):
                raise InputError(f"the definition of {to_text(head)} uses {name}: pass that as an argument")
        written = self._statement.written.domains[name]
        return name, written if isinstance(written, Range) else domain

    def parameters(self, followed: str) -> list[str]:
        return sorted(self._own - {followed})

    def stating(self, claim: str, vars: Mapping[str, str] | None = None) -> Request:
        return self._requesting(claim, {**self._request.statement["vars"], **(vars or {})}, self._where)

    def following(
        self, name: str, defined: Mapping[str, str], claim: str, points: Mapping[str, str], assume: Sequence[str]
    ) -> Request:
        """A statement about some new points, which take the place of the variable `name`."""
        others = {other: domain for other, domain in self._request.statement["vars"].items() if other != name}
        return self._requesting(claim, {**others, **points}, {**self._where, **defined}, assume)

    def _requesting(
        self, claim: str, vars: Mapping[str, str], where: Mapping[str, str], more: Sequence[str] = ()
    ) -> Request:
        stated = make_request(
            claim, vars, [*self._request.statement["assume"], *more], where, None, self._request.timeout
        )
        return replace(self._request, statement=stated.statement)
