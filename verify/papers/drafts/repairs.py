"""What was meant: a one-token change of a line that fails, or a further condition, under which it is proved."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, permutations
from typing import Any, NamedTuple

from ...checker.outcomes import Verdict
from ...language.errors import InputError
from ...language.tree import HALF, ONE, ZERO, Call, Node, Symbol, call, number, walk
from ...notation.latex import to_latex
from ...notation.reader.heads import PROBABILITY, plain_text
from ...notation.reader.randomness import averages
from ...notation.reader.sorts import NUMBER
from ...notation.reader.tex import spelled
from .changes import MEANINGS, changes_of
from .conditions import names_in
from .line import Line
from .oracle import TRIAL, Oracle
from .premises import Premise
from .screening import TOLERANCE, slack
from .setting import Setting
from .solving import solved_by
from .statements import Stated
from .terms import Terms

MAX_CHANGES = 160
MAX_TRIALS = 10  # of each kind of repair, by the prover
MAX_UNDECIDED = 2  # of those

Restate = Callable[[Node, Sequence[Premise]], Stated]


class Repair(NamedTuple):
    text: str
    is_a_change: bool  # and no further condition


class Repairs:
    def __init__(
        self,
        line: Line,
        setting: Setting,
        given: Sequence[Premise],
        restate: Restate,
        oracle: Oracle,
        witness: dict[str, Any],
    ) -> None:
        self._line, self._setting, self._restate, self._oracle = line, setting, restate, oracle
        self._given, self._witnesses = given, [witness]
        self._trials = self._undecided = 0

    def found(self, terms: Terms, is_telling: bool) -> Repair | None:
        """Unless the counterexample `is_telling`, a repair is the evidence of a slip, so it must not be too easy."""

        def search() -> Repair | None:
            return self._changed(terms, is_telling) or (self._conditioned() if is_telling else None)

        key = "repair", self._restate(self._setting.claim, self._given).arguments, self._line.text, is_telling
        found = self._oracle.remembered(key, search)
        return Repair(*found) if found else None

    @property
    def _may_try(self) -> bool:
        return self._trials < MAX_TRIALS and self._undecided < MAX_UNDECIDED

    def _is_proved(self, stated: Stated) -> bool:
        if not self._may_try:
            return False
        result = self._oracle.result(stated.arguments, TRIAL)
        self._trials, self._undecided = self._trials + 1, self._undecided + (result.certificate is None)
        self._witnesses += [result.witness] if result.witness and result.verdict is Verdict.REFUTED else []
        return result.verdict is Verdict.PROVED

    def _slacks(self, claim: str) -> list[float]:
        return [own for witness in self._witnesses if (own := slack(claim, witness)) is not None]

    def _changed(self, terms: Terms, is_telling: bool) -> Repair | None:
        """The relation first, and then the changes that are tightest at the counterexample."""
        ranked, near = [], [own for own in self._given if own in self._setting.near]
        shaping = [own for own in self._given if own.is_rule or own.family or own.is_a_class]  # the claim's text
        for order, (text, is_of_the_sign, claim) in enumerate(self._changes(terms, is_telling)):
            with suppress(InputError):
                shown = self._restate(claim, shaping).arguments["claim"]
                if min(own := self._slacks(shown), default=0) > -TOLERANCE:
                    ranked.append((not is_of_the_sign, round(min(own, default=1), 5), order, text, shown, claim))
        for *_, text, shown, claim in sorted(ranked, key=lambda own: own[:3]):
            with suppress(InputError):
                if self._may_try and min(self._slacks(shown), default=0) > -TOLERANCE:
                    lean, full = (self._restate(claim, premises) for premises in (near, self._given))
                    is_leaner = len(full.arguments["assume"]) > len(lean.arguments["assume"]) + 1
                    if not full.has_a_lone_unknown and (
                        (is_leaner and self._oracle.result(lean.arguments, TRIAL)) or self._is_proved(full)
                    ):
                        return Repair(text, is_a_change=True)
        return None

    def _changes(self, terms: Terms, is_telling: bool) -> Iterator[tuple[str, bool, Node]]:
        line, setting, seen = self._line, self._setting, {self._setting.claim}
        terms, sides = terms.as_at(line.numbers, line.functions, line.has_other_norms), dict[str, Node]()
        left, right = spelled(line.left), spelled(line.right)
        with suppress(InputError):
            sides = {text: terms.term(text) for text in (left, right) if not line.step}
        is_a_tail_bound = line.meaning != "==" and any(own.head == PROBABILITY for own in averages(setting.claim))
        changes = changes_of(left, line.meaning, right, with_signs=is_telling or not is_a_tail_bound)
        for change in islice(changes, MAX_CHANGES if sides else 0):
            with suppress(InputError):
                own = tuple(sides.get(text) or terms.term(text) for text in (change.left, change.right))
                written = Call(MEANINGS[change.sign] if change.sign else line.meaning, own)
                claim = setting.restated(solved_by(line.equation, written) if line.equation else written)
                is_moot = (own[0] == own[1] and line.meaning != "==") or (line.equation and change.left != left)
                if not (is_moot or claim in seen) and names_in(claim) <= names_in(setting.claim):
                    seen.add(claim)
                    text = f"{change.left} {change.sign or spelled(line.sign)} {change.right}"
                    yield text, bool(change.sign), claim

    def _conditioned(self) -> Repair | None:
        self._trials = self._undecided = 0
        del self._witnesses[1:]  # the others refute changed lines
        for condition in _conditions(self._setting):
            with suppress(InputError):
                slacks = self._slacks(plain_text(condition))
                if max(slacks, default=-1) > (-TOLERANCE if "=" in condition.head else TOLERANCE):
                    continue
                further = [*self._given, Premise(condition)]
                if self._is_proved(self._restate(self._setting.claim, further)):
                    leaves_only_an_end = self._is_proved(self._restate(Call("==", condition.args), further))
                    return None if leaves_only_an_end else Repair(f"assume {to_latex(condition)}", is_a_change=False)
        return None


def _conditions(setting: Setting) -> Iterator[Call]:
    names = sorted(names_in(setting.claim) - setting.symbols.random)
    numbers = [Symbol(name) for name in names if setting.sorts.text(name) == NUMBER]
    for sign, end in (("<=", ONE), (">=", ZERO), (">", ZERO), (">=", ONE), ("<", ONE), ("<=", HALF), (">=", number(2))):
        yield from (Call(sign, (name, end)) for name in numbers)
    insides = dict.fromkeys(
        part.args[0] for part in walk(setting.claim) if isinstance(part, Call) and part.head == "abs"
    )
    for inside in (own for own in insides if set(map(Symbol, names_in(own))) <= set(numbers)):
        for term in (*(call("*", name, inside) for name in numbers if name.name not in names_in(inside)), inside):
            yield from (Call(sign, (term, ZERO)) for sign in ("<=", ">="))
    for a, b in permutations(numbers[:5], 2):
        yield Call("<=", (a, b))
        yield from [Call("<=", (call("*", a, b), ONE))] * (a.name < b.name)
