"""A line put to the prover, in ever more detail, until that settles it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

from ...checker.outcomes import Verdict
from ...engine.result import Result
from ...language.errors import InputError
from ...language.parser import parse
from ...language.tree import ZERO, Call, Node, variables
from ...notation.reader.heads import PROBABILITY, plain_text
from ...notation.reader.randomness import averages
from .conditions import names_in
from .oracle import FULL, GLANCE, PROOF, SCREEN, Effort, Oracle
from .premises import Premise, lowest_indices, outside_indices, sums_over_an_index
from .setting import Setting
from .statements import Level, Stated, stated

MAX_PROVISOS = 4
MAX_BEST = 3  # of the earlier lines, for any statement but the simplest
MAX_UNDECIDED = 2  # statements that leave something out, after which only the full one is tried


@dataclass
class Attempt:
    stated: Stated
    result: Result
    level: Level
    provisos: list[Node]  # that it was given, for its terms to have a value

    @property
    def is_proved(self) -> bool:
        return self.result.verdict is Verdict.PROVED

    @property
    def is_refuted(self) -> bool:
        return self.result.verdict is Verdict.REFUTED


def attempted(own: Stated, level: Level, oracle: Oracle, effort: Effort, after: Attempt | None = None) -> Attempt:
    """Where a term has no value, the line is taken to speak only of the other points."""
    names = own.arguments["vars"].keys() - (set() if after and after.stated.hidden == own.hidden else own.hidden.keys())
    provisos = [proviso for proviso in (after.provisos if after else ()) if names_in(proviso) <= names]
    while True:
        full = with_provisos(own, provisos)
        result = oracle.result(full.arguments, effort, after.result.witness if after and after.level is level else None)
        if len(provisos) == MAX_PROVISOS or not (proviso := _proviso(result)) or proviso in provisos:
            return Attempt(full, result, level, provisos)
        provisos.append(proviso)


class Ladder:
    """The prover is far quicker with few premises and few kinds of term, so the simplest statements come first."""

    def __init__(self, setting: Setting, earlier: Callable[[], Sequence[Premise]], oracle: Oracle) -> None:
        self._setting, self._earlier, self._oracle = setting, earlier, oracle
        self.tried: list[Attempt] = []
        self._seen: list[tuple[Stated, Effort]] = []
        self._undecided = 0

    def climb(self, is_opaque: bool) -> None:
        """Raises InputError if the line has no statement at all. Only algebra is tried if one side `is_opaque`."""
        near = self._setting.near
        first = self._statement(Level.ALGEBRA, near)
        self._try(first, Level.ALGEBRA, GLANCE if first.hidden else PROOF)
        for level, premises, effort in () if self._is_settled else self._rungs(near, is_opaque):
            with suppress(InputError):
                own = self._statement(level, premises)
                if own.is_exact or not (own.has_a_lone_unknown or self._undecided >= MAX_UNDECIDED):
                    self._try(own, level, effort)
            if self._is_settled:
                return

    @property
    def _is_settled(self) -> bool:
        last = self.tried[-1]
        return last.is_proved or (last.is_refuted and last.stated.is_exact)

    def _rungs(self, near: list[Premise], is_opaque: bool) -> Iterator[tuple[Level, Sequence[Premise], Effort]]:
        setting, facts = self._setting, self._earlier()
        given, bounds = setting.premises, [premise for premise in setting.bounds if premise in near]
        yield Level.ALGEBRA, [*near, *facts[:1]], PROOF
        yield from self._with_some(Level.ALGEBRA, near, near, facts)
        yield Level.ALGEBRA, given, PROOF
        yield Level.ALGEBRA, [*given, *facts[:MAX_BEST]], PROOF
        if is_opaque:
            return
        if is_local(setting.claim):
            yield Level.ONE_STEP, near, PROOF
            yield from [(Level.ONE_STEP, [*setting.bounds, *facts[:MAX_BEST]], PROOF)] * bool(facts)
            yield Level.ONE_STEP, given, PROOF
        else:
            yield from [(Level.ONE_STEP, near, PROOF)] * (len(lowest_indices([setting.claim])) == 1)
            yield from self._with_some(Level.SEQUENCES, bounds, near, facts)
            yield Level.WHOLE, bounds, PROOF
            yield from [(Level.WHOLE, near, PROOF)] * (not any(premise.family for premise in given))
        if facts and all(_has_a_chance(tree) for tree in (setting.claim, facts[0].formula)):
            yield Level.WHOLE, [*bounds, facts[0]], PROOF
        if not (is_local(setting.claim) and any(own.stated.is_exact for own in self.tried)):
            yield Level.WHOLE, given, PROOF

    def _with_some(
        self, level: Level, few: list[Premise], more: list[Premise], facts: Sequence[Premise]
    ) -> Iterator[tuple[Level, Sequence[Premise], Effort]]:
        """Unless all the earlier lines together fall short, they are tried in ones and twos."""
        count = len(self.tried)
        yield level, [*more, *facts], SCREEN
        if self.tried[count:] and not self.tried[-1].is_refuted:
            groups = [*combinations(facts[:MAX_BEST], 1), *((facts[0], other) for other in facts[1:])]
            yield from ((level, [*few, *group], PROOF) for group in groups)
            yield level, [*more, *facts[:MAX_BEST]], PROOF

    def _statement(self, level: Level, premises: Sequence[Premise]) -> Stated:
        setting = self._setting
        own = stated(setting.claim, premises, setting.symbols, level)
        needed = {premise for premise in setting.premises if level is Level.WHOLE or not premise.family}
        own.is_exact &= needed <= set(premises) and not any(p.is_checked for p in own.premises)
        return own

    def _try(self, own: Stated, level: Level, effort: Effort) -> None:
        effort = FULL if own.is_exact else effort
        if not any(own.arguments == before.arguments and effort <= its for before, its in self._seen):
            attempt = attempted(own, level, self._oracle, effort, self.tried[-1] if self.tried else None)
            is_decided = attempt.result.certificate is not None
            self._seen.append((own, PROOF if is_decided and not own.is_exact else effort))
            self._undecided += not is_decided and effort is not SCREEN
            self.tried.append(attempt)


def _has_a_chance(tree: Node) -> bool:
    return any(own.head == PROBABILITY for own in averages(tree))


def is_local(claim: Node) -> bool:
    """Whether it is about one step of its sequences, whichever that is."""
    bases = lowest_indices([claim])
    is_counted = any(variables(base) & outside_indices(claim) for base in bases)
    return not (sums_over_an_index(claim) or len(bases) > 1 or is_counted)


def with_provisos(own: Stated, provisos: Sequence[Node]) -> Stated:
    assume = [*own.arguments["assume"], *map(plain_text, provisos)]
    return replace(own, arguments=own.arguments | {"assume": assume})


def _proviso(result: Result) -> Node | None:
    """The condition under which the part that has no value has one."""
    proviso = None
    with suppress(InputError):
        match parse(result.subexpression or ""):
            case Call("/", (_, bottom)):
                proviso = Call("!=", (bottom, ZERO))
            case Call("log" | "log2" | "**", (inside, *_)):
                proviso = Call(">", (inside, ZERO))
            case Call("sqrt", (inside,)):
                proviso = Call(">=", (inside, ZERO))
    return proviso if proviso and frozenset() < names_in(proviso) <= result.statement["vars"].keys() else None
