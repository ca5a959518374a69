"""A loss as the user gave it: a formula, its parameters' domains, and for a margin loss the scores allowed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from ..checker.interface.algebra import End
from ..checker.interface.proofs import Region, goal_of, resolve
from ..checker.outcomes import Undecided, Undefined
from ..language.domains import Range, parse_domain
from ..language.errors import InputError, TooLarge
from ..language.functions import SAMPLE_FUNCTIONS
from ..language.heads import LOCAL_OPERATORS
from ..language.printing import to_text
from ..language.statement import located, read_statement
from ..language.tree import Call, call, variables, walk
from ..notation.reader.translation import plain_domain, plain_formula
from ..numeric.balls import NoEstimate
from .formulas import estimate, estimates, expanded, filled, is_kink, read_formula, within

MAX_PARTS = 300
MAX_PARAMETERS = 4
MAX_MEMBERS = 12

# The names that a derivation gives a meaning to.
TAKEN = frozenset(
    "u v p y s eta eps excess phi C u_star C_min C_wrong psi ell L dual pred ell_psi lambda".split()  # noqa: SIM905
)

# Not 1 first: a parameter there tends to coincide with a kink, which hides the general case.
_TRIED = ("2", "3/2", "1/3", "3", "-2", "1", "0", "1/2", "-1/2", "10")


@dataclass(frozen=True)
class Family:
    formula: str
    parameters: Mapping[str, str]
    scores: str = "(-oo, oo)"
    leader: int = 0  # which member goes first

    @cached_property
    def members(self) -> list[dict[str, str]]:
        """Some values of the parameters. The first is the one at which floats steer the derivation."""
        domains = read_statement("0 == 0", self.parameters).domains
        ranges = [(name, domain) for name, domain in domains.items() if isinstance(domain, Range)]
        found = list(islice(_members(ranges, {}), MAX_MEMBERS))
        return found[self.leader :] + found[: self.leader]

    @property
    def has_kinks(self) -> bool:
        return any(map(is_kink, walk(expanded(self.formula))))

    @property
    def reach(self) -> str:
        """The scores are between this and its negative."""
        high = _range(self.scores).high
        return to_text(high) if high else "oo"

    @property
    def is_closed(self) -> bool:
        return self.scores.startswith("[")

    @property
    def wrong_scores(self) -> str:
        return f"{self.scores[0]}{filled('-x', x=self.reach)}, 0]"

    @property
    def right_scores(self) -> str:
        return f"(0, {self.reach}{self.scores[-1]}"

    def evident_floor(self, vars: Mapping[str, str]) -> End | None:
        """A lower bound, perhaps -oo, if the checker needs no search to see that the loss is defined."""
        with suppress(Undecided, Undefined, TooLarge):
            goal = goal_of(read_statement("0 == 0", {**self.parameters, **vars}), Region()).advanced()
            return goal.region.enclose(resolve(expanded(self.formula), goal.region)).low
        return None

    def holds_at(self, values: Mapping[str, str]) -> str:
        """The claim that these values are in the parameters' domains."""
        whole = (name for name, domain in self.parameters.items() if _range(domain).whole)
        clauses = [within(name, domain) for name, domain in self.parameters.items()]
        clauses += [f" and {name} == {round(estimate(values[name], {}))}" for name in whole]
        return filled(f"0 == 0{''.join(clauses)}", **values)

    def at(self, values: Mapping[str, str]) -> "Family":
        """The single loss with these values for all the parameters."""
        reach = filled(self.reach, **values)
        scores = f"{self.scores[0]}{filled('-x', x=reach)}, {reach}{self.scores[-1]}"
        return replace(self, formula=filled(self.formula, **values), parameters={}, scores=scores, leader=0)


def read_family(loss: object, arguments: Sequence[str], vars: Mapping[str, str] | None, scores: object) -> Family:
    with located("the loss"):
        loss, vars = plain_formula(loss, vars, arguments)
    formula = read_formula("the loss", loss, vars)
    with located("the loss"):
        parts = list(walk(expanded(formula)))
    if len(parts) > MAX_PARTS:
        raise TooLarge(f"a loss has at most {MAX_PARTS} parts")
    if unusable := {part.head for part in parts if isinstance(part, Call)} & {*LOCAL_OPERATORS, *SAMPLE_FUNCTIONS}:
        raise InputError(f"a loss is a formula of real functions, and cannot use {min(unusable)}")
    declared = read_statement("0 == 0", vars)
    allowed = _symmetric(scores, vars)
    # A bound on the scores is positive, so it needs no domain of its own.
    bounds = dict.fromkeys(sorted(variables(expanded(to_text(allowed.high)))) if allowed.high else (), "(0, oo)")
    given = {name: domain.text() for name, domain in declared.written.domains.items()}
    parameters = given | {name: domain for name, domain in bounds.items() if name not in given}
    if strays := variables(parts[-1]) - {*arguments, *parameters}:
        raise InputError(
            f"the loss is a formula in {' and '.join(arguments)}, but it has the stray variable {min(strays)}."
            + ("" if strays & TAKEN else f" If that is a parameter, give its domain, such as {min(strays)}=(0, oo)")
        )
    return _checked(Family(formula, parameters, allowed.text()))


def _checked(family: Family) -> Family:
    if taken := TAKEN & family.parameters.keys():
        raise InputError(f"a parameter cannot be named {min(taken)}: the derivation uses that name")
    if len(family.parameters) > MAX_PARAMETERS:
        raise TooLarge(f"a loss has at most {MAX_PARAMETERS} parameters")
    for name, domain in family.parameters.items():
        with located(f"the domain of {name}"):
            _range(domain)
    if not family.members:
        raise InputError("no value was found in the parameters' domains: they may be empty")
    return family


def _range(text: str) -> Range:
    domain = parse_domain(text)
    if not isinstance(domain, Range):
        raise InputError(f"{text} is not an interval")
    return domain


def _symmetric(scores: object, vars: Mapping[str, str] | None) -> Range:
    with located("the scores"):
        allowed = _range(plain_domain(scores if isinstance(scores, str) else repr(scores), vars))
        low, mirrored = allowed.low and to_text(allowed.low), allowed.high and to_text(call("-", allowed.high))
        if allowed.whole or low != mirrored or allowed.low_open != allowed.high_open:
            raise InputError(f"{allowed.text()} is not an interval that is symmetric about 0, such as [-B, B]")
    return allowed


def _members(ranges: Sequence[tuple[str, Range]], chosen: dict[str, str]) -> Iterator[dict[str, str]]:
    if not ranges:
        yield chosen
        return
    (name, domain), found = ranges[0], []
    with suppress(NoEstimate):
        ends = [estimate(to_text(end), chosen) for end in (domain.low, domain.high) if end]
        near = [(ends[0] + ends[1]) / 2] if len(ends) == 2 else [end + step for end in ends for step in (1, -1)]
        nearby = (str(round(value) if domain.whole else value.limit_denominator(10**12)) for value in near + ends)
        for value in dict.fromkeys((*_TRIED, *nearby)):
            holds = map(estimates(chosen | {name: value}).holds, domain.constraints(name))
            if all(holds) and not (domain.whole and "/" in value):
                found.append(value)
    for value in sorted(found, key=lambda value: estimate(value, {}) in ends):
        yield from _members(ranges[1:], chosen | {name: value})
