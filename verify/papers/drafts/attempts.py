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
from .oracle import Oracle
from .premises import Premise, lowest_indices, sums_over_an_index
from .setting import Setting
from .statements import Level, Stated, stated

MAX_PROVISOS = 4
GLANCE = 0.4  # the share of the work for a statement that leaves something out
MAX_UNDECIDED = 2  # shares, after which a line is left open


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


def attempted(own: Stated, level: Level, oracle: Oracle, share: float = 1, after: Attempt | None = None) -> Attempt:
    """Where a term has no value, the line is taken to speak only of the other points."""
    names = own.arguments["vars"].keys() - (set() if after and after.stated.hidden == own.hidden else own.hidden.keys())
    provisos = [proviso for proviso in (after.provisos if after else ()) if names_in(proviso) <= names]
    while True:
        full = with_provisos(own, provisos)
        result = oracle.result(full.arguments, share, after.result.witness if after and after.level is level else None)
        if len(provisos) == MAX_PROVISOS or not (proviso := _proviso(result)) or proviso in provisos:
            return Attempt(full, result, level, provisos)
        provisos.append(proviso)


def attempts(setting: Setting, facts: Callable[[], Sequence[Premise]], oracle: Oracle) -> Iterator[Attempt]:
    """Raises InputError if the line has no statement at all."""
    spent, attempt = 0.0, None
    for own, level in _ladder(setting, facts):
        share = 1 if own.is_exact or (level is Level.ALGEBRA and not own.hidden) else GLANCE
        yield (attempt := attempted(own, level, oracle, share, attempt))
        spent += share * (attempt.result.certificate is None)
        if attempt.is_proved or (attempt.is_refuted and own.is_exact) or spent > MAX_UNDECIDED:
            return


def _ladder(setting: Setting, earlier: Callable[[], Sequence[Premise]]) -> Iterator[tuple[Stated, Level]]:
    """The prover is far quicker with few premises, so the earlier lines and the hypotheses are mostly tried apart."""
    claim, given = setting.claim, setting.premises
    seen = [stated(claim, given, setting.symbols, Level.ALGEBRA)]
    yield seen[0], Level.ALGEBRA
    facts, is_local = earlier(), not sums_over_an_index(claim) and len(lowest_indices([claim])) <= 1
    rungs, apart = [(Level.ALGEBRA, [*given, *facts])], [*setting.bounds, *facts]
    if is_local:
        rungs += [(Level.ONE_STEP, given), (Level.WHOLE, given), *[(Level.ONE_STEP, apart)] * bool(facts)]
    else:
        rungs += [(Level.WHOLE, apart), (Level.WHOLE, given)]
    for level, premises in rungs:
        if level is Level.WHOLE and is_local and any(own.is_exact for own in seen):
            continue
        with suppress(InputError):
            own = stated(claim, premises, setting.symbols, level)
            own.is_exact &= set(given) <= set(premises)
            if all(own.arguments != before.arguments for before in seen):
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
