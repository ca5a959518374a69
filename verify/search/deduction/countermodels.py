"""A walk, in floats, to values of the unknowns at which some facts hold and a claim plainly fails.

Most claims that reach the rules for reals do not follow from their facts, and those rules take far longer to find out.
"""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from functools import partial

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


class _Term:
    """A tree with its latest value, which lapses when that of a term that it reads does."""

    def __init__(self, tree: Node) -> None:
        self.tree = tree
        self.value: float | None = None
        self.formula: Callable[[], float] | None = None
        self._readers: list[_Term] = []

    def reading(self, parts: Iterable["_Term"]) -> list["_Term"]:
        listed = list(parts)
        for part in listed:
            part._readers.append(self)
        return listed

    def change_to(self, value: float | None) -> None:
        self.value = value
        for reader in self._readers:
            if reader.value is not None:
                reader.change_to(None)


class _Condition:
    def __init__(self, algebra: Algebra, formula: Call, is_wanted: bool, term_of: Callable[[Node], _Term]) -> None:
        self.head, self.is_wanted, self.formula = formula.head, is_wanted, formula
        is_relation = formula.head in RELATIONS
        parts, gap = ([], algebra.gap(formula)) if is_relation else (_parts(algebra, formula), {})
        self.parts = [_Condition(algebra, part, is_wanted, term_of) for part in parts]
        self.terms = [(float(c), [(term_of(base), power) for base, power in m]) for m, c in gap.items()]

    def bases(self) -> list[_Term]:
        own = [base for _, powers in self.terms for base, _ in powers]
        return own + [base for part in self.parts for base in part.bases()]


def _parts(algebra: Algebra, formula: Call) -> list[Call]:
    first, *others = formula.args
    return [algebra.normal(part) for part in (algebra.opposite(first) if formula.head == "implies" else first, *others)]


class _Walk:
    def __init__(self, algebra: Algebra, claim: Call, facts: Sequence[Call]) -> None:
        self._algebra, self._random = algebra, random.Random(0)
        self._terms: dict[Node, _Term] = {}
        self._conditions = [_Condition(algebra, fact, True, self._term) for fact in facts]
        self._conditions.append(_Condition(algebra, claim, False, self._term))
        self._holding: dict[Node, list[_Condition]] = {}
        for condition in self._conditions:
            for leaf in algebra.unknowns(condition.formula):
                self._holding.setdefault(leaf, []).append(condition)
        self._whole = set(filter(algebra.shapes.is_whole, self._holding))
        self._values: dict[Node, float] = {}
        for leaf in self._holding:
            self._set(leaf, self._drawn(leaf))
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
        self._term(leaf).change_to(value)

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
                term *= (self._value(base) if base.value is None else base.value) ** power
            gap, size = gap + term, size + abs(term)
        return gap, size

    def _term(self, tree: Node) -> _Term:
        if tree not in self._terms:
            self._terms[tree] = _Term(tree)
        return self._terms[tree]

    def _value(self, term: _Term) -> float:
        if term.value is None:
            term.formula = term.formula or self._compiled(term)
            term.value = term.formula()
        return term.value

    def _compiled(self, term: _Term) -> Callable[[], float]:
        tree, value = term.tree, self._value
        if isinstance(tree, Number):
            return partial(float, tree.value)
        assert isinstance(tree, Call)
        head, args = tree.head, tree.args
        if head == "if":
            tests = [
                _Condition(self._algebra, self._algebra.normal(args[0]), side, self._term) for side in (True, False)
            ]
            term.reading(tests[0].bases())
            return partial(self._chosen, tests, term.reading(map(self._term, args[1:])))
        if head not in _FOLDS and head in FUNCTIONS and (definition := FUNCTIONS[head].definition):
            return partial(value, *term.reading([self._term(instantiate(definition, args))]))
        parts = term.reading(map(self._term, args))
        if fold := _FOLDS.get(head):
            return lambda: fold(map(value, parts))
        if (apply := operation(head)) is None:
            raise Stuck
        return lambda: _if_moderate(apply(*[arb(value(part)) for part in parts]))

    def _chosen(self, tests: Sequence[_Condition], branches: Sequence[_Term]) -> float:
        holds, fails = map(self._is_met, tests)
        return self._value(branches[fails]) if holds != fails else math.nan


def _extreme(choose: Callable[[list[float]], float], values: Iterable[float]) -> float:
    sides = list(values)
    return math.nan if any(map(math.isnan, sides)) else choose(sides)


_FOLDS: dict[str, Callable[[Iterable[float]], float]] = {
    "+": sum,
    "*": math.prod,
    "max": partial(_extreme, max),
    "min": partial(_extreme, min),
}


def _if_moderate(ball: arb) -> float:
    return float(ball) if ball.is_zero() or LARGEST**-4 < abs(ball) < LARGEST**4 else math.nan


def seems_to_follow(algebra: Algebra, claim: Call, facts: Sequence[Call]) -> bool | None:
    """None if the walk seldom met the facts."""
    with attempt():
        walk = _Walk(algebra, claim, facts)
        return False if walk.arrives() else walk.points >= CONVINCING or None
    return None
