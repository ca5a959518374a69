"""What the lessons on a margin loss and on a scoring rule share."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, ClassVar

from ...language.errors import InputError
from ...notation import statement_latex
from ..family import Family
from ..formulas import substituted
from ..slips import slips_in
from ..theory.prover import Argument, Line, Prover
from . import examples
from .lesson import Lesson


class Author:
    """An example that cannot be worked out and checked is left out of the lesson."""

    _slips: ClassVar[dict[str, dict[str, str]]]

    def __init__(self, family: Family, prover: Prover, where: Mapping[str, str], seed: int, title: str) -> None:
        if isinstance(seed, bool) or not isinstance(seed, int):
            raise InputError(f"the seed must be an integer, not {seed!r}")
        self.lesson, self._seed = Lesson(title, where), seed
        self._member, self._single = family.members[0], family.at(family.members[0])
        self._where = {head: substituted(body, **self._member) for head, body in where.items()}
        self._general = Prover(where, family.parameters, prover.timeout)
        self._fixed = {name: f"[{value}, {value}]" for name, value in self._member.items()}

    def _introduce_parameters(self) -> None:
        if self._member:
            domains = statement_latex.conditions(self._general.parameters, ())
            values = statement_latex.conditions(self._fixed, ())
            self.lesson.say(f"The derivation holds for all ${domains}$. Examples and figures take ${values}$.")

    def _numbers(self, formulas: Sequence[str], variable: str, candidates: Sequence[Fraction]) -> list[str]:
        known = [formula for formula in formulas if formula in self._where]
        found = self._general.afresh().propose(examples.friendly, known, variable, candidates, self._where, self._seed)
        return found or [examples.decimal(value) for value in candidates]

    def _worked(self, name: str, variable: str, at: str) -> str | None:
        if f"{name}({variable})" not in self._where:
            return None
        return self._general.afresh().propose(examples.worked, name, variable, at, self._where)

    def _working(self, asked: str, first: str = "") -> str | None:
        return self._general.afresh().propose(examples.working, asked, self._where, first)

    def _difference(self, larger: str, smaller: str) -> str | None:
        """By way of the two values."""
        values = [working.rpartition(" == ")[2] for working in map(self._working, (larger, smaller)) if working]
        is_shown = len(values) == 2 and values[1] != "(0)" and not any("C_" in value for value in values)
        return self._working(f"{larger} - {smaller}", " - ".join(values) if is_shown else "")

    def _show(
        self,
        words: str,
        claim: str | None,
        vars: Mapping[str, str] | None = None,
        label: str = "",
        hints: Mapping[str, Any] | None = None,
    ) -> bool:
        """Of every member of the family if it has variables, and otherwise of the one in the examples."""
        line = Line(words, claim or "", self._fixed if vars is None else vars, hints=hints)
        step = claim and self._general.afresh().decide(line)
        if step:
            self.lesson._add(step, label)
        return bool(step)

    def _check(self, claim: str, vars: Mapping[str, str]) -> bool:
        """For a remark that is made in words only."""
        step = self._general.afresh().decide(Line("", claim, vars))
        self._argue(Argument(None, (step,)) if step else None)
        return bool(step)

    def _references(self, references: Sequence[str]) -> None:
        self.lesson.section("References")
        for reference in references:
            self.lesson.say(reference)

    def _argue(self, argument: Argument[object] | None, silently: bool = False) -> None:
        self.lesson._argue(argument, silently)

    def _ask(
        self,
        question: str,
        working: str | None,
        why: str = "",
        vars: Mapping[str, str] | None = None,
        slips: Mapping[str, str] | None = None,
    ) -> None:
        if working:
            known = slips_in(working.partition(" == ")[0], self._slips) if slips is None else slips
            with suppress(InputError):
                self.lesson.exercise(question, working, {**self._fixed, **(vars or {})}, why=why, slips=known)
