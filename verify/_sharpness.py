"""The worker's part in finding a sharpest constant: its estimate, and the counterexamples just beyond it."""

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from ._decide import measure_for, refuted_near
from ._request import Request
from ._result import Result, Sharpness
from .checker._certificate import goal_of
from .checker._region import Region
from .language._domains import Range, Samples
from .language._errors import InputError
from .language._tree import Node, Symbol, rational_value, variables
from .search._critical import critical_trees
from .search._estimates import Estimates, to_fraction
from .search._roundings import beyond, recognised, whole_beyond
from .search._space import Space, contains
from .search._thresholds import NoThreshold, Thresholds

REAL_WORK, SAMPLE_WORK = 14_000, 45_000
REAL_DIGITS, SAMPLE_DIGITS = (7, 4, 2), (5, 3, 2)
HOPELESS = ("10", "1000", "1000000")  # where a claim that no constant saves is refuted


def sharpness(request: Request, name: str) -> Sharpness | str:
    """Or a sentence that says why there is none to be found."""
    statement = request.read()
    if not all(isinstance(domain, Range | Samples) for domain in statement.domains.values()):
        return "The sharpest constant is found over numbers and samples only: write a vector's entries as variables."
    fixed = tuple(guard for guard in statement.guards if not variables(guard) > {name})
    region = replace(goal_of(statement, Region()), guards=fixed).advanced().region
    if region.is_empty:
        raise InputError("the domain is empty")
    reals = [other for other, domain in statement.domains.items() if isinstance(domain, Range) and other != name]
    has_samples, allowed = len(reals) + 1 < len(statement.domains), region.enclose(Symbol(name))
    space = Space(region, reals, critical_trees(statement))
    try:
        thresholds = Thresholds(statement, name, space, allowed, measure_for(statement))
        worst = thresholds.worst(SAMPLE_WORK if has_samples else REAL_WORK)
    except NoThreshold as reason:
        return str(reason)
    value, side, digits = worst.value, worst.direction, SAMPLE_DIGITS if has_samples else REAL_DIGITS
    values: dict[str, float] = {}

    def usable(texts: list[str]) -> list[str]:
        exact = {text: _value(statement.read(text, "number")) for text in texts}
        values.update({text: float(number) for text, number in exact.items()})
        return [text for text, number in exact.items() if contains(allowed, number)]

    if math.isinf(value):
        failing, closed_forms, roundings = [f"{'-' * (side < 0)}{text}" for text in HOPELESS], [], []
    elif region.integers & {name}:
        failing, closed_forms = [whole_beyond(value, -side, or_equal=False)], []
        roundings = [whole_beyond(value, side, or_equal) for or_equal in (False, True)]
    else:
        failing, closed_forms = [beyond(value, -side, count) for count in reversed(digits)], recognised(value)
        roundings = [beyond(value, side, count) for count in (1, *reversed(digits))]
    # On reals the nearest counterexample says it all. On samples, those before it show the family.
    refuted: dict[str, Result] = {}
    for text in reversed(usable(failing)):
        if has_samples or not refuted:
            with suppress(InputError):  # that value leaves the domain empty
                result = refuted_near(request.setting(name, text), worst.low)
                refuted = refuted if result is None else {text: result} | refuted
    return Sharpness(
        None if math.isinf(value) else value, side, refuted, usable(closed_forms), usable(roundings), values
    )


def _value(constant: Node) -> Fraction:
    return rational_value(constant) or to_fraction(Estimates({}).value(constant))
