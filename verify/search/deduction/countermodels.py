"""A walk, in floats, to values of the unknowns at which some facts hold and a claim plainly fails.

Most claims that reach the rules for reals do not follow from their facts, and those rules take far longer to find out.
"""

import math
import random
from collections.abc import Sequence

from flint import arb

from ...checker.interface.proofs import spend
from ...language.functions import FUNCTIONS, instantiate
from ...language.heads import RELATIONS
from ...language.tree import Call, Node, Number
from ...numeric.balls import operation
from ..reals.drafts import Stuck, attempt
from .algebra import Algebra

MOVES_FOR_EACH_FACT = 4
CONVINCING = 4  # points
LARGEST = 1e3
ROUNDING, MARGIN = 1e-13, 1e-4  # as shares of a relation's terms: by which a fact may fail, and by which the claim must


class _Condition:
    def __init__(self, algebra: Algebra, formula: Call, is_wanted: bool) -> None:
        self.head, self.is_wanted, self.formula = formula.head, is_wanted, formula
        is_relation = formula.head in RELATIONS
        self.parts = [] if is_relation else [_Condition(algebra, part, is_wanted) for part in _parts(algebra, formula)]
        self.terms = [(float(c), m) for m, c in algebra.gap(formula).items()] if is_relation else []


def _parts(algebra: Algebra, formula: Call) -> list[Call]:
    first, *others = formula.args
    return [algebra.normal(part) for part in (algebra.opposite(first) if formula.head == "implies" else first, *others)]


class _Walk:
    def __init__(self, algebra: Algebra, claim: Call, facts: Sequence[Call]) -> None:
        self._algebra, self._random = algebra, random.Random(0)
        self._conditions = [_Condition(algebra, fact, True) for fact in facts] + [_Condition(algebra, claim, False)]
        self._holding: dict[Node, list[_Condition]] = {}
        for condition in self._conditions:
            for leaf in algebra.unknowns(condition.formula):
                self._holding.setdefault(leaf, []).append(condition)
        self._whole = set(filter(algebra.shapes.is_whole, self._holding))
        self._values = {leaf: self._drawn(leaf) for leaf in self._holding}
        self._known = dict(self._values)
        self.points = 0  # at which every fact held

    def arrives(self) -> bool:
        unmet = dict.fromkeys(each for each in self._conditions if not self._is_met(each))
        for _ in range(MOVES_FOR_EACH_FACT * len(self._conditions) + 10):
            if not unmet:
                return True
            self.points += list(unmet) == self._conditions[-1:]
            condition, moves = self._random.choice(list(unmet)), []
            own = self._algebra.unknowns(condition.formula)
            for leaf in self._random.sample(own, min(len(own), 3)):
                before = self._values[leaf]
                self._set(leaf, value := self._proposed(condition, leaf))
                spend(len(self._holding[leaf]) / 6)
                after = [each for each in self._holding[leaf] if not self._is_met(each)]
                change = len(after) - sum(each in unmet for each in self._holding[leaf]) + (condition in after)
                moves.append((change + 1.5 * self._random.random(), leaf, value, after))
                self._set(leaf, before)
            if not moves:
                return False
            _, leaf, value, after = min(moves, key=lambda move: move[0])
            self._set(leaf, value)
            unmet = dict.fromkeys([*(each for each in unmet if each not in self._holding[leaf]), *after])
        return not unmet

    def _set(self, leaf: Node, value: float) -> None:
        self._values[leaf] = value
        self._known = dict(self._values)

    def _drawn(self, leaf: Node) -> float:
        return float(self._random.randint(1, 4)) if leaf in self._whole else self._random.uniform(0.1, 0.9)

    def _proposed(self, condition: _Condition, leaf: Node) -> float:
        """A little past the root that the secant method finds, or the root itself."""
        while condition.parts:
            condition = self._random.choice(condition.parts)
        x, y = self._values[leaf], self._values[leaf] * 1.01 + 1e-3
        here, slope = self._gap(condition)[0], 0.0
        for _ in range(6):
            self._set(leaf, y)
            there, size = self._gap(condition)
            if abs(there) <= ROUNDING * size or not abs(there - here) > 0 or x == y:
                break
            slope = (there - here) / (y - x)
            x, y, here = y, y - there / slope, there
        if not (slope and abs(y) < LARGEST):
            return self._drawn(leaf) * self._random.choice((1, 1, 3, 0, -1))
        side = 1 if (slope > 0) == condition.is_wanted else -1
        is_exact = condition.is_wanted and (
            condition.head == "==" or (condition.head == ">=" and self._random.random() < 0.2)
        )
        y += 0 if is_exact else side * (abs(y) or 1) * self._random.uniform(0.02, 0.7)
        return float(math.ceil(y * side - 1e-9) * side) if leaf in self._whole else y

    def _is_met(self, condition: _Condition) -> bool:
        if condition.parts:
            return (all if (condition.head == "and") == condition.is_wanted else any)(
                map(self._is_met, condition.parts)
            )
        gap, size = self._gap(condition)
        if abs(gap) <= (ROUNDING * size if condition.is_wanted and condition.head[1:] == "=" else 0):
            return (0 in RELATIONS[condition.head]) == condition.is_wanted and (condition.is_wanted or not size)
        is_plain = abs(gap) > MARGIN * (size + 1e-2)
        return is_plain and ((1 if gap > 0 else -1) in RELATIONS[condition.head]) == condition.is_wanted

    def _gap(self, condition: _Condition) -> tuple[float, float]:
        """And the size of its terms."""
        gap = size = 0.0
        for term, powers in condition.terms:
            for base, power in powers:
                term *= self._value(base) ** power
            gap, size = gap + term, size + abs(term)
        return gap, size

    def _value(self, tree: Node) -> float:
        if (value := self._known.get(tree)) is None:
            value = self._known[tree] = self._computed(tree)
        return value

    def _computed(self, tree: Node) -> float:
        if isinstance(tree, Number):
            return float(tree.value)
        assert isinstance(tree, Call)
        head, args = tree.head, tree.args
        if head in ("+", "*"):
            return sum(map(self._value, args)) if head == "+" else math.prod(map(self._value, args))
        if head in ("max", "min"):
            sides = list(map(self._value, args))
            return math.nan if any(map(math.isnan, sides)) else max(sides) if head == "max" else min(sides)
        if head == "if":
            test = self._algebra.normal(args[0])
            holds, fails = (self._is_met(_Condition(self._algebra, test, side)) for side in (True, False))
            return self._value(args[1 + fails]) if holds != fails else math.nan
        if head in FUNCTIONS and (definition := FUNCTIONS[head].definition):
            return self._value(instantiate(definition, args))
        if (apply := operation(head)) is None:
            raise Stuck
        ball = apply(*(arb(self._value(part)) for part in args))
        return float(ball) if ball.is_zero() or LARGEST**-4 < abs(ball) < LARGEST**4 else math.nan


def seems_to_follow(algebra: Algebra, claim: Call, facts: Sequence[Call]) -> bool | None:
    """None if the walk seldom met the facts."""
    with attempt():
        walk = _Walk(algebra, claim, facts)
        return False if walk.arrives() else walk.points >= CONVINCING or None
    return None
