"""Values of trees at some points of a region, as Arb balls. They show a hopeless subgoal at once."""

import random
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import reduce

from flint import arb, ctx

from ..checker.interface.algebra import to_ball
from ..checker.interface.proofs import Region, spend
from ..language.functions import FUNCTIONS, instantiate
from ..language.heads import RELATIONS
from ..language.tree import Call, Enclosed, Node, Number, Symbol, difference, variables
from .balls import NAN, Ball, operation
from .simplify import bounds_on, roots

BITS = 256
DRAWS = 64
SIMPLE_SHARE = 0.2  # of coordinates: ends and simple numbers, where claims are tight
TRANSCENDENTAL = ("exp", "log", "atan", "sin", "cos", "real **", "asin", "asinh", "erf", "loggamma", "digamma")


def sign_of(value: Ball) -> int | None:
    """0 also for what cannot be told from 0, and None for no value."""
    return 1 if value > 0 else -1 if value < 0 else 0 if value.is_finite() else None


class Probes:
    """`columns` holds each variable's value at each point."""

    def __init__(self, columns: Mapping[str, Sequence[Ball]], size: int = 1) -> None:
        self.size = min(map(len, columns.values()), default=size)
        self._known: dict[Node, Sequence[Ball]] = {Symbol(name): column for name, column in columns.items()}

    def values(self, tree: Node) -> Sequence[Ball]:
        with ctx.workprec(BITS):
            return self._values(tree)

    def signs(self, tree: Node) -> list[int | None]:
        return list(map(sign_of, self.values(tree)))

    def fails(self, formula: Node) -> list[bool]:
        """Where a formula is certainly false."""
        match formula:
            case Call("and" | "or" as word, parts):
                return list(map(any if word == "and" else all, zip(*map(self.fails, parts), strict=True)))
            case Call(head, (left, right)) if head in RELATIONS:
                gaps = ((sign_of(gap), gap) for gap in self.values(difference(left, right)))
                return [(bool(sign) or gap.is_zero()) and sign not in RELATIONS[head] for sign, gap in gaps]
        return [False] * self.size

    def meeting(self, facts: Iterable[Call]) -> list[int]:
        """The points at which every fact seems to hold."""
        kept = list(range(self.size))
        for fact in facts:
            signs = self.signs(difference(*fact.args))
            kept = [index for index in kept if signs[index] in RELATIONS[fact.head]]
        return kept

    def _values(self, tree: Node) -> Sequence[Ball]:
        if (known := self._known.get(tree)) is None:
            spend(0.3 + self.size / 30)
            known = self._known[tree] = self._compute(tree)
        return known

    def _compute(self, tree: Node) -> Sequence[Ball]:
        if isinstance(tree, Number | Enclosed):
            return [to_ball(tree.value if isinstance(tree, Number) else tree.low)] * self.size
        if isinstance(tree, Symbol):  # no fact holds it, so any value will do
            rng = random.Random(tree.name)
            return [_drawn(None, None, rng) for _ in range(self.size)]
        if tree.head in FUNCTIONS and (definition := FUNCTIONS[tree.head].definition):
            return self._values(instantiate(definition, tree.args))
        if tree.head == "if" and isinstance(test := tree.args[0], Call) and test.head in RELATIONS:
            rows = zip(self.signs(difference(*test.args)), *map(self._values, tree.args[1:]), strict=True)
            return [NAN if sign is None else yes if sign in RELATIONS[test.head] else no for sign, yes, no in rows]
        if (apply := operation(tree.head)) is None:
            return [NAN] * self.size
        args = [self._values(argument) for argument in tree.args]
        if tree.head in ("+", "*"):
            return reduce(lambda left, right: list(map(apply, left, right)), args)
        return list(map(apply, *args)) if args else [apply()] * self.size


class Mismatched(Probes):
    """Each transcendental function takes its value at the next point: all that mere algebra knows is still true."""

    def __init__(self, probes: Probes) -> None:
        super().__init__({}, probes.size)
        self._probes = probes

    def _compute(self, tree: Node) -> Sequence[Ball]:
        if not isinstance(tree, Call):
            return self._probes.values(tree)
        if tree.head in TRANSCENDENTAL:
            values = self._probes.values(tree)
            return [*values[1:], *values[:1]]
        return super()._compute(tree)


def probes_of(region: Region, order: Sequence[str]) -> Probes:
    """Each variable is drawn within the bounds that those before it set."""
    held = frozenset[str]().union(*(fact.free for fact in region.facts)) | region.integers
    rng = random.Random(0)
    columns: dict[str, Sequence[Ball]] = {}
    with ctx.workprec(BITS):
        for name in (name for name in order if name in held):
            lows, highs = _ends(name, region, columns)
            column = [_drawn(low, high, rng) for low, high in zip(lows, highs, strict=True)]
            for index, earlier in enumerate(columns.values()):  # claims are often tight where two are equal
                column[index] = earlier[index]
            column = _solved(name, region, columns) or column
            columns[name] = [(v + 0.5).mid().floor() for v in column] if name in region.integers else column
    spend(DRAWS * len(columns) / 2)
    kept = Probes(columns, DRAWS).meeting(region.facts)
    return Probes({name: [column[index] for index in kept] for name, column in columns.items()}, len(kept))


def _solved(name: str, region: Region, columns: Mapping[str, Sequence[Ball]]) -> list[Ball] | None:
    """At each point, a root of an assumed equation that only this variable is left to meet."""
    known = {*columns, name}
    facts = [fact for fact in region.facts if name in fact.free and fact.free <= known]
    found = [root for fact in facts if fact.head == "==" for root in roots(difference(*fact.args), name, region)]
    options = [Probes(columns, DRAWS).values(root) for root in found]
    fits = [set(Probes({**columns, name: option}).meeting(facts)) for option in options]
    fitting = ([option[i] for option, own in zip(options, fits, strict=True) if i in own] for i in range(DRAWS))
    return [values[i % len(values)] if values else NAN for i, values in enumerate(fitting)] if found else None


def _ends(name: str, region: Region, columns: Mapping[str, Sequence[Ball]]) -> tuple[list[Ball], list[Ball]]:
    interval, earlier = region.enclose(Symbol(name)), Probes(columns, DRAWS)
    lows, highs = ([to_ball(e) if isinstance(e, Fraction) else None] * DRAWS for e in (interval.low, interval.high))
    for bound in bounds_on(name, region):
        if variables(bound.args[1]) <= columns.keys():
            ends = earlier.values(bound.args[1])
            if bound.head[0] != "<":
                lows = [old if old is not None and old > end else end for old, end in zip(lows, ends, strict=True)]
            if bound.head[0] != ">":
                highs = [old if old is not None and old < end else end for old, end in zip(highs, ends, strict=True)]
    return lows, highs


def _drawn(low: Ball | None, high: Ball | None, rng: random.Random) -> Ball:
    if rng.random() < SIMPLE_SHARE:
        inside = (v for v in map(arb, (0, 1, 0.5, -1, 2)) if (low is None or low < v) and (high is None or v < high))
        return rng.choice([*(end for end in (low, high) if end is not None), *inside])
    share = rng.random() * rng.choice((1, 1, 1, 0.1, 0.01, 1e-4))
    if low is not None and high is not None:
        return low + (high - low) * share if rng.random() < 0.5 else high - (high - low) * share
    offset = arb(share * rng.choice((1, 3, 3, 10, 50)))
    return low + offset if low is not None else high - offset if high is not None else offset * rng.choice((1, -1))
