"""The worker's part in finding a sharpest constant: its estimate, and the counterexamples just beyond it."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from ..checker.interface.proofs import Region, goal_of
from ..derived.vectors.lengths import size_variables
from ..language.domains import Range
from ..language.errors import InputError
from ..language.statement import Statement
from ..language.tree import Symbol, variables
from ..numeric.estimates import fraction_of
from ..search.counterexamples.entries import Entries, small_sizes
from ..search.counterexamples.points import Space, contains, critical_trees
from ..search.thresholds import NoThreshold, Threshold, Thresholds, beyond, recognised, whole_beyond
from .accepted import result_of
from .decide import measure_for, refuted_near
from .progress import begin
from .request import Request
from .result import ConstantEstimate, Result

REAL_WORK, SAMPLE_WORK, THEOREM_WORK = 14_000, 45_000, 5_000
THEOREM_ERROR = 1e-7  # the least, since an instance fails only by a clear margin
ENDLESS = 1e5  # an instance's numbers are too simple to take a constant much further
MOST_MISLEADING = 6
REAL_DIGITS, SAMPLE_DIGITS = (7, 4, 2), (5, 3, 2)
LENGTHS = 4  # of vectors, at which the constant is estimated
HOPELESS = ("10", "1000", "1000000")  # where a claim that no constant saves is refuted


def estimate_constant(request: Request, name: str, share: float) -> ConstantEstimate | str:
    """Estimate the sharpest constant, with this share of the search's work. A string says why there is none."""
    begin("estimating the constant")
    statement = request.read()
    try:
        if statement.is_abstract:
            return _of_theorem(request, name)
        return _of_inequality(request, name, share)
    except NoThreshold as reason:
        return str(reason)


def _of_inequality(request: Request, name: str, share: float) -> ConstantEstimate:
    statement = request.read()
    region, has_samples = _fixed_region(statement, name), bool(statement.scope.samples)
    if region.is_empty:
        raise InputError("the domain is empty")
    if name in size_variables(statement):
        raise NoThreshold(f"{name} is the length of a vector, and not a constant.")
    worst = _worst(_real_statements(statement, region), name, share * (SAMPLE_WORK if has_samples else REAL_WORK))
    return _around(worst.value, worst.direction, request, name, region, lambda at, _: refuted_near(at, worst.minimum))


def _of_theorem(request: Request, name: str) -> ConstantEstimate:
    """Floats try a quantifier at a few points only, so an instance counts once the checker has accepted it."""
    from ..search.instances.constants import Turn, Turns
    from ..search.instances.finder import Finder
    from ..search.instances.outlines import size_names
    from .whole_theorems import certificate_with

    statement = request.read()
    own = tuple(guard for guard in statement.guards if variables(guard) == {name} and not guard.is_abstract)
    region = replace(goal_of(statement, Region()), guards=own).advanced().region
    if region.is_empty:
        raise InputError("the domain is empty")
    if name in size_names(statement):
        raise NoThreshold(f"{name} is a length or an index, and not a constant.")
    turns = Turns(statement, name, region.enclose(Symbol(name)), request.seed)
    misleading: set[int] = set()  # the trials of which the checker has rejected an instance

    def refuted_at(turn: Turn, at: Request, constant: Fraction) -> Result | None:
        point = None if id(turn.trial) in misleading else turns.point_at(turn, constant)
        fields = (
            None if point is None else Finder(at.read(), at.seed).certified(point, turn.trial.pattern.outline.dimension)
        )
        accepted = fields and certificate_with(at, fields)
        misleading.update([id(turn.trial)] if point is not None and not accepted else [])
        return result_of(accepted) if accepted else None

    for turn in turns.worst(THEOREM_WORK):
        if id(turn.trial) in misleading or len(misleading) >= MOST_MISLEADING:
            continue
        value = turn.value if abs(turn.value) > 10 * THEOREM_ERROR else 0
        value = math.inf * value if turns.direction * value > ENDLESS else value
        found = _around(value, turns.direction, request, name, region, partial(refuted_at, turn))
        if found.refuted:
            return found
    raise NoThreshold(f"The claim seems to fail for some values of {name}, but the checker could confirm none.")


def _around(
    value: float,
    side: int,
    request: Request,
    name: str,
    region: Region,
    refute: Callable[[Request, Fraction], Result | None],
) -> ConstantEstimate:
    """The values near an estimate: those at which `refute` succeeds, and those at which to try a proof."""
    statement, allowed = request.read(), region.enclose(Symbol(name))
    has_samples = bool(statement.scope.samples) and not statement.is_abstract
    digits = SAMPLE_DIGITS if has_samples or statement.is_abstract else REAL_DIGITS
    values: dict[str, float] = {}

    def usable(texts: list[str]) -> list[str]:
        exact = {text: fraction_of(statement.read(text, "number")) for text in texts}
        values.update({text: float(number) for text, number in exact.items()})
        first = {values[text]: text for text in reversed(exact)}
        return [text for text, number in exact.items() if contains(allowed, number) and first[values[text]] == text]

    closed_forms: list[str]
    if math.isinf(value):
        failing, closed_forms, roundings = [f"{'-' * (side < 0)}{text}" for text in HOPELESS], [], []
    elif region.integers & {name}:
        failing, closed_forms = [whole_beyond(value, -side, or_equal=False)], []
        roundings = [whole_beyond(value, side, or_equal) for or_equal in (False, True)]
    else:
        failing = [beyond(value, -side, count) for count in reversed(digits)]
        closed_forms = recognised(value, THEOREM_ERROR if statement.is_abstract else 0)
        roundings = [beyond(value, side, count) for count in (1, *reversed(digits))]
        square = math.ceil(value**2)
        if has_samples and side > 0 < value and math.isqrt(square) ** 2 < square:
            roundings.append(f"sqrt({square})")  # the limit may need more rows than a descent has
            roundings.sort(key=lambda text: -fraction_of(statement.read(text, "number")))
        if statement.is_abstract:  # the limit may need a longer sequence than an instance has
            roundings.append(whole_beyond(value, side, or_equal=True))
            roundings.sort(key=lambda text: -side * fraction_of(statement.read(text, "number")))
    # On reals the nearest counterexample says it all. On samples, those before it show the family.
    refuted: dict[str, Result] = {}
    for text in reversed(usable(failing)):
        if has_samples or not refuted:
            with suppress(InputError):  # that value leaves the domain empty
                result = refute(request.setting(name, text), fraction_of(statement.read(text, "number")))
                refuted = refuted if result is None else {text: result} | refuted
    return ConstantEstimate(
        None if math.isinf(value) else value, side, refuted, usable(closed_forms), usable(roundings), values
    )


def _fixed_region(statement: Statement, name: str) -> Region:
    """What the guards say that do not tie the constant to another variable."""
    fixed = tuple(guard for guard in statement.guards if not variables(guard) > {name})
    return replace(goal_of(statement, Region()), guards=fixed).advanced().region


def _real_statements(statement: Statement, region: Region) -> list[Statement]:
    if not statement.scope.vectors:
        return [statement]
    return [Entries(statement, sizes).statement for sizes in small_sizes(statement, region)[:LENGTHS]]


def _worst(statements: list[Statement], name: str, work: float) -> Threshold:
    found, reason = [], NoThreshold("No point of the domain was found.")
    for statement in statements:
        region = _fixed_region(statement, name)
        reals = [other for other, domain in statement.domains.items() if isinstance(domain, Range) and other != name]
        try:
            if not region.is_empty:
                space, allowed = Space(region, reals, critical_trees(statement)), region.enclose(Symbol(name))
                thresholds = Thresholds(statement, name, space, allowed, measure_for(statement))
                found.append(thresholds.worst(work / len(statements)))
        except NoThreshold as none:
            reason = none
    if not found:
        raise reason
    return max(found, key=lambda threshold: threshold.direction * threshold.value)
