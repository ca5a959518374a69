"""The value of a tree at a point, collections included. It is exact, or a ball that holds the true value."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial, reduce
from typing import Any

from flint import arb, ctx, fmpq

from ...language.binding import fresh, generator, generator_parts, substitute
from ...language.functions import FUNCTIONS, SAMPLE_FUNCTIONS, instantiate, is_over_functions
from ...language.heads import (
    ENTRY,
    GENERATORS,
    ITERATE,
    LOCAL_OPERATORS,
    MAXIMUM,
    MEAN,
    MINIMUM,
    REDUCTIONS,
    RELATIONS,
    SAMPLE_OF,
    SUM_OF,
)
from ...language.tree import MAX_NUMBER_BITS, ZERO, Call, Enclosed, Node, Number, Symbol, variables
from ..arithmetic.balls import (
    Real,
    extreme,
    holds,
    operation,
    probability,
    require,
    shortened,
    to_rational,
    total,
    whole,
)
from ..arithmetic.intervals import to_fraction
from ..metrics.values import RATIONAL, rational_metric
from ..outcomes import Undecided, Undefined
from .members import TooMany, all_integers, all_signs, all_types, check_size
from .method_of_types import SOME_TYPES

MAX_TERMS = 1_000_000  # of enumerations inside one another
MAX_STEPS = 20_000_000
METRIC_STEPS = 100
ROWS_PER_STEP = 8  # of a sample that is only counted through
MAX_MAGNITUDE = arb(2) ** MAX_NUMBER_BITS

Value = Any  # a number, a truth value, a vector as a tuple of numbers, or a sample as a tuple of rows


@dataclass(slots=True)
class Frame:
    """One member of a collection."""

    values: dict[str, Value]
    parent: Frame | None = None
    repeats: int = 1  # how many such frames the enumerations around it make
    known: dict[Node, Value] = field(default_factory=dict)

    def home(self, names: frozenset[str]) -> Frame:
        """The outermost frame in which the variables have these values. What is computed there serves all inside."""
        frame = self
        while frame.parent and names.isdisjoint(frame.values):
            frame = frame.parent
        return frame


# Its weight, the values of the bound variables, and those of the statistics that it was grouped by.
Member = tuple[Real, tuple[Value, ...], tuple[Real, ...]]
_PARAMETERS = (Symbol("x"), Symbol("y"))


class Evaluator:
    """Works at Arb's precision. `resolved` gives a constant for a metric, a derivative or a limit with no variables."""

    def __init__(self, point: Mapping[str, Node], resolved: Callable[[Call], Node], steps: int = MAX_STEPS) -> None:
        self.steps = steps
        self._cost = 1 + int((ctx.prec / 2_048) ** 1.5)
        self._point, self._resolved = point, resolved
        self._top = Frame({})
        self._balls: dict[int, tuple[arb, Node]] = {}

    def value(self, node: Node, frame: Frame | None = None) -> Value:
        if isinstance(node, Number):
            return to_rational(node.value)
        if isinstance(node, Enclosed):
            return arb(to_rational(node.low)).union(arb(to_rational(node.high)))
        if isinstance(node, Symbol):
            while frame:
                if node.name in frame.values:
                    return frame.values[node.name]
                frame = frame.parent
            if node.name not in self._point:
                raise Undecided(f"{node.name} has no value")
            return self.value(self._point[node.name])
        frame = (frame or self._top).home(node.free)
        value = frame.known.get(node)
        if value is None:
            self._spend(self._cost)
            value = frame.known[node] = self._computed(node, frame)
        return value

    def tree(self, value: Value) -> Node:
        if isinstance(value, tuple):
            self._spend(len(value))
            return Call("sample" if value and isinstance(value[0], tuple) else ",", tuple(map(self.tree, value)))
        if isinstance(value, fmpq) and value.height_bits() <= MAX_NUMBER_BITS:
            return Number(to_fraction(value))
        if id(value) not in self._balls:  # one object is one number, so rows that share it have equal entries
            self._balls[id(value)] = value, self._of_ball(arb(value))
        return self._balls[id(value)][1]

    def _of_ball(self, ball: arb) -> Node:
        if not (abs(ball) < MAX_MAGNITUDE and (ball == 0 or ball.abs_upper() * MAX_MAGNITUDE > 1)):
            raise Undecided("a value is too large or too small to write down")
        low, high = (to_fraction(end.fmpq()) for end in (ball.lower(), ball.upper()))
        name = fresh("").name.replace("new", "constant")  # so that no rule takes it for a variable
        return Number(low) if low == high else Enclosed(name, name, low, high, label=ball.str(7, radius=False))

    def _spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise TooMany(f"evaluating this takes more than {MAX_STEPS:,} steps")

    def _computed(self, node: Call, frame: Frame) -> Value:
        head = node.head
        if head == "if":
            return self.value(node.args[1 if self.value(node.args[0], frame) else 2], frame)
        if head in SAMPLE_FUNCTIONS or head in LOCAL_OPERATORS or is_over_functions(node):
            return self._delegated(node, frame)
        if head in GENERATORS:
            return self._iterated(node, frame) if head == ITERATE else self._generated(node, frame)
        args = tuple([self.value(argument, frame) for argument in node.args])
        if head in RELATIONS:
            return self._holds(head, args[0] - args[1])
        if head in ("and", "or"):
            return all(args) if head == "and" else any(args)
        if head in (",", "sample"):
            return args if head == "," else _sample(node, args)
        if head == ENTRY:
            index = whole(args[1], node, least=0)
            require(index < len(args[0]), node)
            return args[0][index]
        if head in FUNCTIONS and head not in ("min", "max") and (definition := FUNCTIONS[head].definition):
            try:
                return self.value(instantiate(definition, _PARAMETERS), Frame(dict(zip("xy", args, strict=False))))
            except Undefined:
                raise Undefined(node) from None
        return shortened(operation(node, args))

    def _holds(self, relation: str, gap: Real) -> bool:
        return holds(relation, gap)

    def _delegated(self, node: Call, frame: Frame) -> Value:
        if node.head == "size":
            rows = self.value(node.args[0], frame)
            self._spend(len(rows) // ROWS_PER_STEP)
            return total(weight for _, _, weight in rows)
        self._spend(METRIC_STEPS)
        if node.head in RATIONAL and (value := rational_metric(node.head, self.value(node.args[0], frame))) is not None:
            return value
        if node.head in SAMPLE_FUNCTIONS:
            closed: Node = Call(node.head, tuple(self.tree(self.value(part, frame)) for part in node.args))
        else:
            closed = substitute(node, {name: self.tree(self.value(Symbol(name), frame)) for name in node.free})
        if closed not in self._top.known and isinstance(closed, Call):
            self._top.known[closed] = self.value(self._resolved(closed))
        return self._top.known[closed]

    def _iterated(self, node: Call, frame: Frame) -> Value:
        """The states are kept, so that asking for each in turn costs no more than asking for the last."""
        body, steps, names = generator_parts(node)
        start, written = _arguments(steps)
        count = whole(self.value(written, frame), node, least=0)
        check_size(steps, count)
        trajectory = Call("trajectory", (Call(ITERATE, (body, Call("steps", (start, ZERO)), *node.args[2:])),))
        home = frame.home(trajectory.free)
        check_size(steps, home.repeats * count, MAX_TERMS)
        states = home.known.setdefault(trajectory, [self.value(start, home)])
        for t in range(len(states) - 1, count):
            self._spend(1)
            step = Frame(dict(zip(names, (states[t], fmpq(t)), strict=True)), home, home.repeats * count)
            states.append(self.value(body, step))
        return states[count]

    def _generated(self, node: Call, frame: Frame) -> Value:
        body, collection, names = generator_parts(node)
        asked, members = self._grouped(node, frame)
        repeats = frame.repeats * len(members)
        check_size(collection, repeats, MAX_TERMS)
        self._spend(len(members))
        weights = [weight for weight, _, _ in members]
        terms = [
            self.value(
                body,
                Frame(dict(zip(names, values, strict=True)), frame, repeats, dict(zip(asked, answers, strict=False))),
            )
            for _, values, answers in members
        ]
        if node.head == SAMPLE_OF:
            return _sample(
                node, [(v, y, shortened(w * times)) for (v, y, w), times in zip(terms, weights, strict=True)]
            )
        if node.head in (SUM_OF, MEAN):
            weighted = total(weight * term for weight, term in zip(weights, terms, strict=True))
            # The weights of draws are probabilities, even if only some are listed.
            if node.head == SUM_OF or _kind(collection) in ("iid", SOME_TYPES):
                return weighted
            require(bool(terms), node)
            return shortened(weighted / total(weights))
        if node.head in (MINIMUM, MAXIMUM):
            require(bool(terms), node)
            return reduce(partial(extreme, 1 if node.head == MAXIMUM else -1), terms)
        return tuple(terms)

    def _grouped(self, node: Call, frame: Frame) -> tuple[Sequence[Node], list[Member]]:
        """Draws that agree in all that the body asks of them count as one member, with the sum of their weights."""
        body, collection, names = generator_parts(node)
        asked = statistics(body, names[0]) if _kind(collection) == "iid" else None
        if asked is None:
            return (), self._members(collection, frame)
        key = Call("groups", (generator(MEAN, Call(",", asked), collection, [Symbol(names[0])]),))
        home = frame.home(key.free)
        if key not in home.known:
            members = self._members(collection, home)
            check_size(collection, home.repeats * len(members), MAX_TERMS)
            groups: dict[object, Member] = {}
            for index, (weight, values, _) in enumerate(members):
                answers = self._answers(asked, Frame({names[0]: values[0]}, home, home.repeats * len(members)))
                earlier = groups.get(answers or index, ())[:1]
                groups[answers or index] = total([weight, *earlier]), values, answers
            home.known[key] = list(groups.values())
        return asked, home.known[key]

    def _answers(self, asked: Sequence[Node], frame: Frame) -> tuple[Real, ...]:
        """Nothing, unless all are exact. One that has no value may be in a branch that is not taken."""
        try:
            answers = tuple(self.value(statistic, frame) for statistic in asked)
        except (Undecided, Undefined):
            return ()
        return answers if all(isinstance(answer, fmpq) for answer in answers) else ()

    def _members(self, collection: Node, frame: Frame) -> list[Member]:
        kind, one = _kind(collection), fmpq(1)
        if not (isinstance(collection, Call) and kind in ("range", "signs", "iid", SOME_TYPES)):
            return [(weight, (v, y), ()) for v, y, weight in self.value(collection, frame)]
        args = [self.value(argument, frame) for argument in collection.args]
        if kind == "range":
            first, end = (whole(value, collection) for value in args)
            return [(one, (fmpq(k),), ()) for k in all_integers(collection, first, end)]
        if kind == "signs":
            length = whole(args[0], collection, least=0)
            return [(one, (tuple(map(fmpq, signs)),), ()) for signs in all_signs(collection, length)]
        rows, draws = args[0], whole(args[1], collection, least=1)
        named = (tuple(map(int, counts)) for counts in args[2:] if len(counts) == len(rows) and sum(counts) == draws)
        listed = list(all_types(collection, draws, len(rows)) if kind == "iid" else named)
        self._spend((1 + len(listed)) * (len(rows) // ROWS_PER_STEP))
        size = total(weight for _, _, weight in rows)
        shares = [weight / size for _, _, weight in rows]
        return [
            (
                probability(counts, shares),
                (tuple((v, y, fmpq(k)) for (v, y, _), k in zip(rows, counts, strict=True) if k),),
                (),
            )
            for counts in listed
        ]


def _kind(collection: Node) -> str:
    return collection.head if isinstance(collection, Call) else "sample"


def _arguments(node: Node) -> tuple[Node, ...]:
    return node.args if isinstance(node, Call) else ()


def _sample(node: Call, rows: Sequence[Value]) -> Value:
    """Without its rows of weight 0."""
    for v, y, weight in rows:
        require(holds(">=", v) and holds("<=", v - 1) and holds(">=", weight) and whole(y, node) in (0, 1), node)
    kept = tuple((v, fmpq(whole(y, node)), weight) for v, y, weight in rows if holds(">", weight))
    require(bool(kept), node)
    return kept


@lru_cache(maxsize=1024)
def statistics(node: Node, sample: str, inner: frozenset[str] = frozenset()) -> tuple[Node, ...] | None:
    """Numbers through which alone the tree depends on the sample, if there are such, free of `inner` variables."""
    if sample not in variables(node):
        return ()
    if not isinstance(node, Call):
        return None
    is_summary = node.head in SAMPLE_FUNCTIONS or is_over_functions(node)
    if (is_summary or (node.head in REDUCTIONS and node.args[1] == Symbol(sample))) and node.free.isdisjoint(inner):
        return (node,)
    if node.head in GENERATORS:
        inner = inner.union(generator_parts(node)[2])
    elif node.head in LOCAL_OPERATORS:
        return None
    found = [statistics(argument, sample, inner) for argument in node.args]
    return None if None in found else tuple(dict.fromkeys(part for parts in found for part in parts or ()))
