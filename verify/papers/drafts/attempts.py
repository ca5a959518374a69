"""A line put to the prover, in ever more detail, until that settles it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ...checker.outcomes import Verdict
from ...engine.result import Result
from ...language.errors import InputError
from ...language.parser import parse
from ...language.tree import ZERO, Call, Node
from ...notation.reader.heads import plain_text
from .conditions import names_in
from .oracle import FULL, GLANCE, PROOF, Effort, Oracle
from .premises import Premise, lowest_indices, sums_over_an_index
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


def attempts(setting: Setting, facts: Callable[[], Sequence[Premise]], oracle: Oracle) -> Iterator[Attempt]:
    """Raises InputError if the line has no statement at all."""
    undecided, attempt = 0, None
    for own, level in _ladder(setting, facts):
        is_plain = level is Level.ALGEBRA and not own.hidden
        if attempt and not own.is_exact and (own.has_a_lone_unknown or undecided >= MAX_UNDECIDED):
            continue
        effort = FULL if own.is_exact else GLANCE if not (attempt or is_plain) else PROOF
        yield (attempt := attempted(own, level, oracle, effort, attempt))
        undecided += attempt.result.certificate is None
        if attempt.is_proved or (attempt.is_refuted and own.is_exact):
            return


def _ladder(setting: Setting, earlier: Callable[[], Sequence[Premise]]) -> Iterator[tuple[Stated, Level]]:
    """The prover is far quicker with few premises and few kinds of term, so the simplest statements come first."""
    claim, given, near = setting.claim, setting.premises, setting.near

    def statement(level: Level, premises: Sequence[Premise]) -> Stated:
        own = stated(claim, premises, setting.symbols, level)
        own.is_exact &= set(given) <= set(premises)
        return own

    seen = [statement(Level.ALGEBRA, near)]
    yield seen[0], Level.ALGEBRA
    facts, is_local = earlier(), not sums_over_an_index(claim) and len(lowest_indices([claim])) <= 1
    best = facts[:MAX_BEST]
    rungs = [(Level.ALGEBRA, own) for own in ([*near, *best[:1]], [*near, *facts], given, [*given, *facts])]
    if is_local:
        rungs += [(Level.ONE_STEP, near), (Level.ONE_STEP, given)]
        rungs += [(Level.ONE_STEP, [*setting.bounds, *best])] * bool(facts)
    else:
        bounds = [premise for premise in setting.bounds if premise in near]
        rungs += [(Level.SEQUENCES, [*bounds, fact]) for fact in best]
        rungs += [(Level.SEQUENCES, [*near, *best]), (Level.WHOLE, bounds), (Level.WHOLE, near)]
    for level, premises in (*rungs, (Level.WHOLE, given)):
        if level is Level.WHOLE and is_local and any(own.is_exact for own in seen):
            continue
        with suppress(InputError):
            own = statement(level, premises)
            same = [before for before in seen if own.arguments == before.arguments]
            if not same or (own.is_exact and not any(before.is_exact for before in same)):
                seen.append(own)
                yield own, level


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
