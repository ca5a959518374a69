"""Bounds on a supremum over an interval at one instance: a member that nearly attains it, and a number just above."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from ...checker.interface.abstract import Normaliser, law_at, total, with_hypothesis
from ...checker.interface.proofs import Goal, Proof, Region
from ...language.abstract.domains import is_integral, is_numeric, parts_of
from ...language.abstract.shapes import Shapes
from ...language.binding import body_at, generator_parts
from ...language.formulas import TRUE
from ...language.heads import LAMBDA, SUPREMUM
from ...language.printing import to_text
from ...language.tree import INFINITY, MINUS_INFINITY, Call, Node, is_abstract, number, walk
from ..reals.drafts import attempt
from .violations import Violations

STEPS = 15
SLACK = 1e-3
# Simple fractions come first, so that of two members which are as good, the simpler is taken.
_SHARES = sorted({Fraction(k, 240) for k in range(241)}, key=lambda share: share.denominator)
_OFFSETS = [*(whole + share for share in _SHARES[1:] for whole in range(-10, 10)), 0, 30, -30, 10**3, -(10**3)]


def bounds_on_suprema(formula: Node, base: Region, prove: Callable[[Goal, int], Proof | None]) -> tuple[Proof, Region]:
    """Steps that establish them, and the region in which they are then known."""
    steps, goal, normal = Proof(), Goal(base, TRUE), Normaliser(Shapes({}))
    for term in dict.fromkeys(filter(_is_plain_supremum, walk(formula))):
        assert isinstance(term, Call)
        with attempt():
            member, value = _highest(term)
            above = number(Fraction(value + SLACK * (abs(value) + SLACK)).limit_denominator(10**7))
            for law, name, choices in (
                ("least bound", "r", (body_at(term, member), above)),
                ("upper bound", "x", (member,)),
            ):
                for choice in choices:
                    values = {"e": Call(LAMBDA, term.args), name: choice}
                    premise, conclusion = law_at(law, values, normal.shapes)
                    if (given := prove(Goal(goal.region, total(normal.formula(premise))), STEPS)) is not None:
                        at, label = {key: to_text(tree) for key, tree in values.items()}, f"bound {len(steps) + 1}"
                        steps.append({"rule": "law", "law": law, "at": at, "given": given, "name": label})
                        goal = with_hypothesis(goal, label, conclusion)
                        break
    return steps, goal.region


def _is_plain_supremum(tree: Node) -> bool:
    is_constant = isinstance(tree, Call) and tree.head == SUPREMUM and not tree.free
    return isinstance(tree, Call) and is_constant and is_numeric(tree.args[1]) and not is_abstract(tree.args[0])


def _highest(term: Call) -> tuple[Node, float]:
    body, source, (name,) = generator_parts(term)
    members = list(_members(source))
    with np.errstate(all="ignore"):
        values = np.broadcast_to(Violations({name: np.array(members, dtype=float)}).of(body), len(members))
    if not np.isfinite(values).any():
        raise OverflowError
    best = int(np.argmax(np.round(np.where(np.isfinite(values), values, -np.inf), 12)))
    return number(members[best]), float(values[best])


def _members(source: Node) -> Iterator[Fraction]:
    kind, ends = parts_of(source)
    low, high = (
        None if end in (INFINITY, MINUS_INFINITY) else Fraction(float(Violations({}).of(end))).limit_denominator(10**6)
        for end in ends
    )
    if low is not None and high is not None and not is_integral(source):
        spread = [low + (high - low) * share for share in _SHARES]
    else:
        spread = [(low or high or Fraction(0)) + offset for offset in _OFFSETS]
    for member in spread:
        is_above = low is None or member > low or (member == low and kind[-2] == "[")
        is_below = high is None or member < high or (member == high and kind[-1] == "]")
        if is_above and is_below and (member.denominator == 1 or not is_integral(source)):
            yield member
