"""Bounds on a supremum over an interval at one instance: a member that nearly attains it, and a number just above."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from ...checker.interface.abstract import Normaliser, declaring, law_at, total, with_hypothesis
from ...checker.interface.proofs import Goal, Proof, Region
from ...language.abstract.domains import REALS, interval, is_integral, is_numeric, parts_of
from ...language.abstract.formulas import for_all
from ...language.abstract.membership import member
from ...language.abstract.shapes import Shapes
from ...language.binding import body_at
from ...language.formulas import TRUE
from ...language.heads import FILTER, LAMBDA, SUPREMUM
from ...language.printing import to_text
from ...language.sorts import Local
from ...language.statement import Statement, read_statement
from ...language.tree import (
    INFINITY,
    MINUS_INFINITY,
    ZERO,
    Call,
    Node,
    Symbol,
    call,
    difference,
    number,
    walk,
)
from ..reals.drafts import attempt
from .estimates import ZOOMS
from .violations import Violations

STEPS = 16
REACH, STEEPEST = number(Fraction(1, 100)), number(1000)  # of the approach to an open end
SLACK = 1e-3
# Simple fractions come first, so that of two members which are as good, the simpler is taken.
_SHARES = sorted({Fraction(k, 240) for k in range(241)}, key=lambda share: share.denominator)
_OFFSETS = [whole + share for share in _SHARES if share < 1 for whole in sorted(range(-10, 10), key=abs)]
_OFFSETS += map(Fraction, (30, -30, 10**3, -(10**3)))


Prove = Callable[[Goal, int, Statement], Proof | None]


class Bounds:
    """Steps that establish them, and the goal in whose region they are then known."""

    def __init__(self, formula: Node, base: Region, prove: Prove) -> None:
        self.steps, self.goal, self._prove = Proof(), Goal(base, TRUE), prove
        self._statement, self._normal = read_statement("0 == 0"), Normaliser(Shapes({"s": Local("number")}))
        self._bound_all(formula)

    def _bound_all(self, tree: Node) -> None:
        for term in dict.fromkeys(filter(_is_plain_supremum, walk(tree))):
            assert isinstance(term, Call)
            with attempt():
                self._bound(term)

    def _bound(self, term: Call) -> None:
        (best, value, is_exact), e = _highest(term), Call(LAMBDA, term.args)
        if not any(
            self._added("least bound", e=e, r=bound) for bound in _ceilings(term, best if is_exact else None, value)
        ):
            return
        if _has_supremum(term.args[0]):
            self._bound_all(self._normal.term(body_at(term, best)))
        kind, ends = parts_of(_unfiltered(term.args[1]))
        open_ends = [
            side for side, end, bracket in zip((1, -1), ends, kind[-2:], strict=True) if end == best and bracket in "()"
        ]
        if open_ends:
            self._approach(term, best, open_ends[0])
        else:
            self._added("upper bound", e=e, x=best)

    def _approach(self, term: Call, end: Node, side: int) -> None:
        """It is at least the value at an end that is left out, since it is so at the members next to that."""
        s, near = Symbol("s"), interval(ZERO, REACH, "()")
        inside = call("+", end, call("*", number(side), s))
        values = {"e": Call(LAMBDA, term.args), "x": inside}
        goal = with_hypothesis(self.goal, "near", member(s, near, self._normal.shapes))
        if step := self._step("upper bound", values, goal, declaring(self._statement, s.name, REALS)):
            fact = for_all(s, near, Call("<=", (body_at(term, inside), term)))
            proof = [step, {"rule": "recall", "of": step["name"]}]
            fixing = {"rule": "fix", "variable": s.name, "name": "near", "proof": proof}
            self._add(
                {"rule": "state", "fact": to_text(fact), "name": f"{step['name']}, near", "proof": [fixing]}, fact
            )
            self._added("limit", u=difference(term, body_at(term, end)), v=STEEPEST, w=ZERO, r=REACH)

    def _added(self, law: str, **values: Node) -> bool:
        if step := self._step(law, values, self.goal, self._statement):
            self._add(step, law_at(law, values, self._normal.shapes)[1])
        return bool(step)

    def _add(self, step: dict[str, Any], fact: Node) -> None:
        self.steps.append(step)
        self.goal = with_hypothesis(self.goal, step["name"], fact)

    def _step(self, law: str, values: dict[str, Node], goal: Goal, statement: Statement) -> dict[str, Any] | None:
        premise = self._normal.formula(law_at(law, values, self._normal.shapes)[0])
        if (given := self._prove(Goal(goal.region, total(premise)), STEPS, statement)) is None:
            return None
        at = {key: to_text(tree) for key, tree in values.items()}
        return {"rule": "law", "law": law, "at": at, "given": given, "name": f"bound {len(self.steps) + 1}"}


def _ceilings(term: Call, peak: Node | None, value: float) -> Iterator[Node]:
    """The tightest first. A loose one at least shows that the supremum has a value."""
    if (is_plain := not _has_supremum(term.args[0])) and peak is not None:
        yield body_at(term, peak)
    yield number(Fraction(value + SLACK * (abs(value) + SLACK)).limit_denominator(10**7))
    if is_plain:
        from ..roots import roots  # loads SymPy

        yield from (body_at(term, point) for point in roots(body_at(term, Symbol("u")), "u", True)[:2])
    yield number(Fraction(value + abs(value) / 10 + 0.01).limit_denominator(1000))
    yield number(math.ceil(value + 10 * abs(value) + 1))


def _is_plain_supremum(tree: Node) -> bool:
    if not (isinstance(tree, Call) and tree.head == SUPREMUM) or tree.free:
        return False
    return is_numeric(_unfiltered(tree.args[1])) and (_has_supremum(tree.args[0]) or not tree.args[0].is_abstract)


def _has_supremum(tree: Node) -> bool:
    return any(isinstance(part, Call) and part.head == SUPREMUM for part in walk(tree))


def _unfiltered(source: Node) -> Node:
    return source.args[1] if isinstance(source, Call) and source.head == FILTER else source


def _highest(term: Call) -> tuple[Node, float, bool]:
    """The best of some simple members, unless one between them is clearly better; and whether none is better."""
    source = _unfiltered(term.args[1])
    members = list(_members(source))
    best, value = closer, higher = _best_of(term, members)
    for _ in range(0 if is_integral(source) else ZOOMS):
        low = max((each for each in members if each < best), default=best)
        high = min((each for each in members if each > best), default=best)
        members = [best, *(low + (high - low) * share for share in _SHARES)]
        closer, higher = _best_of(term, members)
        if higher - value < SLACK * (abs(value) + SLACK) / 100:
            break
        best, value = closer, higher
    return number(best), value, closer == best


def _best_of(term: Call, members: list[Fraction]) -> tuple[Fraction, float]:
    source, u = term.args[1], Symbol("u")
    evaluator = Violations({u.name: np.array(members, dtype=float)})
    test = body_at(source, u) if isinstance(source, Call) and source.head == FILTER else TRUE
    with np.errstate(all="ignore"):
        values = np.broadcast_to(
            np.where(evaluator.score(test) == 0, evaluator.of(body_at(term, u)), np.nan), len(members)
        )
    if not np.isfinite(values).any():
        raise OverflowError
    best = int(np.argmax(np.round(np.where(np.isfinite(values), values, -np.inf), 12)))
    return members[best], float(values[best])


def _members(source: Node) -> Iterator[Fraction]:
    """With the ends of a real interval, even if they are left out."""
    kind, ends = parts_of(source)
    low, high = (
        None if end in (INFINITY, MINUS_INFINITY) else Fraction(float(Violations({}).of(end))).limit_denominator(10**6)
        for end in ends
    )
    if low is not None and high is not None and not is_integral(source):
        spread = [low + (high - low) * share for share in _SHARES]
    else:
        spread = [(low or high or Fraction(0)) + offset for offset in _OFFSETS]
    brackets = kind[-2:] if is_integral(source) else "[]"
    for each in spread:
        is_above = low is None or each > low or (each == low and brackets[0] == "[")
        is_below = high is None or each < high or (each == high and brackets[1] == "]")
        if is_above and is_below and (each.denominator == 1 or not is_integral(source)):
            yield each
