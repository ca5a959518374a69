"""`any` over real numbers and over sequences: an equation that gives a number's value is solved for it.

A formula reads finitely many entries of a sequence, so it asks for finitely many numbers. They are taken in the order
of their indices, which runs a recurrence forwards. Each formula made here is equivalent to the one that it stands for.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from ...language.abstract.domains import NATURALS, is_integral, is_numeric
from ...language.abstract.formulas import FALSE, both
from ...language.abstract.membership import member
from ...language.abstract.shapes import Shapes
from ...language.binding import fresh
from ...language.formulas import TRUE, conjuncts
from ...language.heads import ANY
from ...language.tree import ONE, ZERO, Call, Node, Number, Symbol, number, variables
from ..outcomes import Undecided
from ..work import spend
from .structures import Collection, Function, Listed, Product, Sequences, Value, arithmetic

if TYPE_CHECKING:
    from .interpretation import Interpretation

_GUESSES = (ZERO, ONE, number(-1))


def is_continuum(source: Collection) -> bool:
    if isinstance(source, Product):
        return all(map(is_continuum, source.parts))
    return isinstance(source, Node) and is_numeric(source) and not is_integral(source)


class Sought:
    """The numbers that are said to exist."""

    def __init__(self, interpretation: Interpretation) -> None:
        self._meaning = interpretation
        self._sources: dict[str, Collection] = {}
        self._times: dict[str, int] = {}

    def member(self, source: Collection, time: int = 0) -> Value:
        """One whose numbers are all sought."""
        if isinstance(source, Sequences):
            return self._sequence(source.entries)
        if isinstance(source, Product):
            return source.build(tuple(self.member(part, time) for part in source.parts))
        if isinstance(source, Listed) and len(source.members) == 1:
            return source.members[0]
        is_listed = isinstance(source, Listed) and {type(each) for each in source.members} == {Number}
        if not (is_listed or is_continuum(source)):
            raise Undecided("a loop over these sequences cannot be written out")
        spend(1)
        variable = fresh("u")
        self._sources[variable.name], self._times[variable.name] = source, time
        return variable

    def _sequence(self, entries: Collection) -> Function:
        @cache
        def at(index: Node) -> Value:
            if not isinstance(index, Number):
                raise Undecided("a loop over sequences must read them at particular indices")
            return self.member(entries, int(index.value))

        at(ZERO)  # even one that is never read must have entries
        return Function(NATURALS, at)

    def exist(self, formula: Node) -> Node:
        """That some values of the numbers make it true."""

        def turn(part: Node) -> tuple[int, bool]:
            times = (self._times[name] for name in variables(part) if name in self._times)
            return max(times, default=-1), not (isinstance(part, Call) and part.head == "==")

        parts = sorted(conjuncts(formula), key=turn)
        is_closed = all(self._meaning.numbers.are_constant(variables(part) - self._times.keys()) for part in parts)
        for guess in _GUESSES if is_closed else ():
            with suppress(Undecided):
                if self._solved(parts, {}, [], guess) == TRUE:
                    return TRUE
        return self._solved(parts, {}, [], None)

    def _solved(self, parts: Sequence[Node], given: dict[str, Node], read: list[Node], guess: Node | None) -> Node:
        """With a guess for each real number that no equation gives, the result only implies what was asked."""
        meaning, known, left = self._meaning, dict(given), list(read)
        for place, written in enumerate(parts):
            spend(1)
            part = meaning.formula(written, known, 0)
            names = sorted(variables(part) & self._times.keys(), key=lambda name: (self._times[name], len(name), name))
            if len(names) == 1 and (root := self._root(part, names[0])) is not None:
                known[names[0]] = meaning.numbers.shortened(root)
                part = self._is_inside(names[0], known[names[0]])
            elif names:
                if meaning.numbers.are_constant(variables(part).difference(names)):
                    part = meaning.numbers.evident(part)
                if part not in (TRUE, FALSE):
                    return self._for_some(names[0], parts[place:], known, left, guess)
            if part == FALSE:
                return FALSE
            left.append(part)
        return both(
            *left, *(meaning.has_members(source) for name, source in self._sources.items() if name not in known)
        )

    def _for_some(
        self, name: str, parts: Sequence[Node], known: dict[str, Node], read: list[Node], guess: Node | None
    ) -> Node:
        source = self._sources[name]
        if guess is None or not is_continuum(source):
            return self._meaning.quantified(ANY, source, lambda x: self._solved(parts, known | {name: x}, read, guess))
        is_inside = self._is_inside(name, guess)
        return self._solved(parts, known | {name: guess}, read, guess) if is_inside == TRUE else FALSE

    def _is_inside(self, name: str, value: Node) -> Node:
        return self._meaning.formula(member(Symbol(name), self._sources[name], Shapes({})), {name: value}, 0)

    def _root(self, formula: Node, name: str) -> Node | None:
        if not (isinstance(formula, Call) and formula.head == "==" and formula.args[1] == ZERO):
            return None
        slope = _slope(formula.args[0], name)
        if not (slope and is_continuum(self._sources[name])):
            return None
        return arithmetic("*", number(-1 / slope), self._meaning.value(formula.args[0], {name: ZERO}))  # type: ignore[no-any-return]


def _slope(tree: Node, name: str) -> Fraction | None:
    """If the tree is this multiple of the variable, plus what does not hold it."""
    if name not in variables(tree) or not isinstance(tree, Call):
        return Fraction(name in variables(tree))
    slopes = [slope for part in tree.args if (slope := _slope(part, name)) is not None]
    match tree.head, tree.args:
        case _ if len(slopes) < len(tree.args):
            return None
        case "+", _:
            return sum(slopes, Fraction(0))
        case "-", (_,):
            return -slopes[0]
        case ("*", (Number(factor), _)) | ("*", (_, Number(factor))):
            return factor * (slopes[0] + slopes[1])
    return None
