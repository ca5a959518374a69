"""The quick part of the search for a counterexample: small grids, and descents on the claim's slack."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from random import Random

from flint import ctx

from ...checker.interface.metrics import is_member
from ...language.domains import Samples
from ...language.errors import InputError
from ...language.expansion import Scope
from ...language.formulas import conjuncts
from ...language.functions import FUNCTIONS, instantiate
from ...language.heads import POWERS
from ...language.samples import Sample
from ...language.statement import Statement
from ...language.tree import ZERO, Call, Node, Number, bit_length, rational_value, variables
from ...numeric.balls import NoEstimate, NoValue, Values
from ...numeric.closed_forms import closed_forms
from ...numeric.estimates import Measure, Point
from ...numeric.gaps import is_strict
from .descent import BOTTOM, NOTHING, OUTSIDE, Descent, Height, Minimum
from .descent_evaluator import DescentEvaluator
from .families import grid_of
from .parametrisations import Combs, Parametrisations
from .points import Space
from .shrinking import Fails, exact_point

FAILS, TIE = 2 * BOTTOM, BOTTOM
ALMOST_A_TIE = -25  # the logarithm of a slack
MAX_SUSPECTS = 40
KEPT_MINIMA = 3
SHORT_ROWS = 12
LONG_SIZE = 200  # what a long sample adds to the cost of a formula, in parts


class CompiledStatement:
    """A statement, compiled for descents."""

    def __init__(
        self,
        statement: Statement,
        space: Space,
        measure: Measure | None,
        seed: int = 0,
        varying: frozenset[str] = frozenset(),
    ) -> None:
        self.evaluator = evaluator = DescentEvaluator(measure, varying)
        self.samples = {name: d for name, d in statement.domains.items() if isinstance(d, Samples)}
        size = sum(tree.size for tree in (statement.claim, *statement.guards))
        self.descent = Descent(
            Parametrisations(evaluator, space, self.samples, _edges(statement)), evaluator, size, seed
        )
        self.long_descent = Descent(Combs(evaluator, space, self.samples, ()), evaluator, size + LONG_SIZE, seed)
        fixed = [guard for guard in statement.guards if variables(guard).isdisjoint(varying)]
        self._guards = [(evaluator.formula(guard), evaluator.slack(guard)) for guard in fixed]
        self._claim, self._slack = evaluator.formula(statement.claim), evaluator.slack(statement.claim)
        self._integers = statement.scope.integers

    def within(self, height: Height) -> Height:
        """Outside the domain, the way down leads into it."""

        def guarded(values: Values) -> float:
            for position, (holds, slack) in enumerate(self._guards):
                if not holds(values):
                    return OUTSIDE + len(self._guards) - position + min(-float(slack(values)), 1)
            return height(values)

        return guarded

    def fails(self, point: Point) -> bool:
        """Whether an exact point seems to be in the domain, and the claim false or undefined there."""
        return self.is_member(point) and self._at(point, self.fails_at)

    def is_inside(self, point: Point) -> bool:
        return self.is_member(point) and self._at(point, lambda values: all(holds(values) for holds, _ in self._guards))

    def fails_within(self, work: float) -> Fails:
        """Once that much work is done, no point fails."""
        end = self.evaluator.work + work
        return lambda point: self.evaluator.work < end and self.fails(point)

    def is_clearly_false(self, point: Point) -> bool:
        return self._at(point, lambda values: bool(self._slack(values) < 0))

    def is_member(self, point: Point) -> bool:
        samples = {name: Sample.from_tree(point[name]) for name in self.samples}
        related = (is_member(samples[name], d, samples.get(d.parent or "")) for name, d in self.samples.items())
        return all(related) and all(_is_whole(point[name]) for name in self._integers & point.keys())

    def _at(self, point: Point, test: Callable[[Values], bool]) -> bool:
        longest = max((bit_length(v.value) for v in point.values() if isinstance(v, Number)), default=0)
        rows = sum(len(value.args) for name, value in point.items() if name in self.samples and isinstance(value, Call))
        self.evaluator.work += 1 + longest / 200 + max(rows - SHORT_ROWS, 0) / 2
        with ctx.workprec(256 + 6 * longest), suppress(NoEstimate):
            return test(self.evaluator.values_at(point))
        return False

    def fails_at(self, values: Values) -> bool:
        try:
            return all(holds(values) for holds, _ in self._guards) and not self._claim(values)
        except NoValue:
            return True


class LocalSearch:
    """Its methods yield exact points at which the claim seems to fail."""

    def __init__(self, statement: Statement, space: Space, measure: Measure | None, seed: int) -> None:
        self.compiled = CompiledStatement(statement, space, measure, seed)
        self.grid_points = 0
        self._space, self._suspects = space, 0
        self._minima: list[Minimum] = []
        links = conjuncts(statement.claim)
        # A metric near 0 is noise, so on samples only the relative slack means anything.
        scales = (True,) if self.compiled.samples else (True, True, False)
        self._on_claim = {self._height(link, scale): is_strict(link) for link in links for scale in scales}
        on_conditions = {self._height(part, True): is_strict(part) for part in _conditions(statement)}
        self._is_strict = self._on_claim | on_conditions
        self._heights = [*self._on_claim] * max(1, 2 * len(on_conditions)) + [*on_conditions]

    def on_grid(self, most: int) -> Iterator[Point]:
        rng, evaluator = Random(0), self.compiled.evaluator
        reals, end = list(self._space.simple_points(20)), evaluator.work + most
        for samples in grid_of(self.compiled.samples) if reals else ():
            evaluator.work, self.grid_points = evaluator.work + 1, self.grid_points + 1
            if evaluator.work > end:
                break
            point = rng.choice(reals)
            with ctx.workprec(128), suppress(NoEstimate):
                if self.compiled.fails_at(evaluator.values_at(point) | samples):
                    yield point | {name: Sample(rows).to_tree() for name, rows in samples.items()}

    def at_random(self, starts: int) -> Iterator[Point]:
        """With no descent, and so without loading SciPy."""
        for height in islice(list(self._on_claim) * starts, starts):
            if (minimum := self.compiled.descent.start(height)).height == FAILS:
                yield from self._suspected(minimum)

    def descending(self, work: float, most_rows: int | None = None) -> Iterator[Point]:
        for height, minimum in self.compiled.descent.minima(self._heights, work, 1e-3, most_rows):
            if minimum.height == FAILS or (self._is_strict[height] and minimum.height < ALMOST_A_TIE):
                yield from self._suspected(minimum)
            elif height in self._on_claim and TIE < minimum.height < OUTSIDE:
                self._minima = sorted([*self._minima, minimum], key=lambda kept: kept.height)[:KEPT_MINIMA]

    def on_long_samples(self, work: float) -> Iterator[Point]:
        for _, minimum in self.compiled.long_descent.minima(list(self._on_claim), work, 1e-2):
            if minimum.height == FAILS:
                yield from self._suspected(minimum)

    def inside(self, work: float) -> Iterator[Point]:
        """Points of the domain, reached by descents on how far the assumptions are from holding."""
        for _, minimum in self.compiled.descent.minima([self.compiled.within(lambda _: FAILS)], work, 1e-3):
            if minimum.height == FAILS and (point := exact_point(minimum, self.compiled.is_inside)):
                yield point

    def closest_calls(self) -> Iterator[Point]:
        for minimum, digits in product(self._minima, (2, 5)):
            with ctx.workprec(minimum.parametrisation.bits(minimum.coordinates)), suppress(NoEstimate, InputError):
                point = minimum.parametrisation.point(minimum.coordinates, Fraction(1, 10**digits))
                yield point

    def _suspected(self, minimum: Minimum) -> Iterator[Point]:
        self._suspects += 1
        if self._suspects <= MAX_SUSPECTS or minimum.height == FAILS:
            self.compiled.evaluator.work += 30
            if point := exact_point(minimum, self.compiled.fails):
                yield point
            elif minimum.height > FAILS:
                self.compiled.evaluator.work += 200 * len(
                    minimum.parametrisation.reals[1:]
                )  # each is slow to recognise
                yield from filter(self.compiled.fails, _recognised(minimum))

    def _height(self, formula: Node, relative: bool) -> Height:
        slack, tie = self.compiled.evaluator.slack(formula, relative), TIE if is_strict(formula) else NOTHING

        def height(values: Values) -> float:
            try:
                room = slack(values)
            except NoValue:
                return FAILS if self.compiled.fails_at(values) else NOTHING
            if not room.is_finite():
                raise NoEstimate
            return FAILS if room < 0 else float(room.upper().log()) if room > 0 else tie

        return self.compiled.within(height)


def _recognised(minimum: Minimum) -> list[Point]:
    """A strict claim may fail only where the variables are constants such as sqrt(2)."""
    with (
        ctx.workprec(minimum.parametrisation.bits(minimum.coordinates)),
        suppress(NoEstimate, InputError, OverflowError),
    ):
        point, values = (
            minimum.parametrisation.point(minimum.coordinates, Fraction(1, 10**15)),
            minimum.parametrisation.values(minimum.coordinates),
        )
        for real in minimum.parametrisation.reals:
            value = float(values[real.name])
            for form in closed_forms(value, 1e-11 * max(abs(value), 1e-3), most=1):
                point[real.name] = Scope().expand(form, "number")
        return [point]
    return []


def _conditions(statement: Statement) -> list[Node]:
    """What must hold for the real functions to be defined, where that depends on more than one variable's sign."""
    found: list[Node] = []
    for part in statement.parts:
        match part:
            case Call("/", (_, Call() as bottom)):
                found.append(Call("!=", (bottom, ZERO)))
            case Call("sqrt", (Call() as inner,)):
                found.append(Call(">=", (inner, ZERO)))
            case Call(head, (Call() as inner, exponent)) if head in POWERS and not _is_whole(exponent):
                found.append(Call(">=", (inner, ZERO)))
            case Call(head, (Call(),)) if head in FUNCTIONS and (domain := FUNCTIONS[head].domain):
                found.append(instantiate(domain, part.args))
    return [part for part in dict.fromkeys(found) if variables(part) and variables(part) <= statement.domains.keys()]


def _edges(statement: Statement) -> list[Fraction]:
    """The statement's own numbers that a prediction may have to meet: thresholds, and the edges of bins."""
    numbers = {abs(part.value) for part in statement.parts if isinstance(part, Number)}
    bins = [part.args[1] for part in statement.parts if isinstance(part, Call) and part.head == "binned_ece"]
    counts = [int(count) for count in map(rational_value, bins) if count and count > 1]
    edges = [Fraction(index, count) for count in counts for index in (1, count // 2, count - 1)]
    return [*edges, *sorted(value for value in numbers if 0 < value < 1)[:2]]


def _is_whole(value: Node) -> bool:
    return isinstance(value, Number) and value.value.denominator == 1
