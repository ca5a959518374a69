"""The search for a counterexample: simple points, random ones, descents on the slack, then shrinking."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, cycle, islice, repeat, takewhile
from random import Random

from ...checker.interface.proofs import Accepted, Region
from ...language.domains import Range, Samples
from ...language.samples import Sample, is_sample
from ...language.statement import Statement
from ...language.tree import Call
from ...numeric.balls import NoEstimate, NoValue
from ...numeric.estimates import Estimates, Measure, Point
from .descent import Minimum
from .families import FAMILIES, samples_from, seeded_samples, smallest_samples
from .local_search import LocalSearch
from .points import Space, critical_trees
from .shrinking import complexity, exact_point, readable, shrunk

SIMPLEST, GRID, DESCENT = "simplest", "small grids", "climbing"  # as results store them
SIMPLE_POINTS = 40
GRID_WORK = 3_000
GLANCES = 6
LONG_WORK = 600
INSIDE_POINTS, INSIDE_WORK = 150, 2_000
RIVALS, RIVALS_WORK = 3, 2_500
SHORT_ENOUGH = 7  # bits, for all the numbers of one sample
MAX_STEPS = 400_000  # on collections, after which no more random points are tried
MAX_FALSE_ALARMS = 100
SHRINKING_WORK = 4_000
SOLVER_NOISE = 1e-6
MOST_WITH_DCE = 20  # points in a random sample; past that, only the checker finds dce, and slowly


@dataclass(frozen=True)
class Trial:
    """One point of the domain at which the claim was evaluated. Where it is undefined, there is no relation."""

    family: str
    estimates: Estimates
    holds: bool
    slack: float = -1
    relation: Call | None = None


class Falsifier:
    """`certify` asks the checker about a point, and returns a certificate only if it is a counterexample."""

    def __init__(
        self,
        statement: Statement,
        region: Region,
        certify: Callable[[Point], Accepted | None],
        measure: Measure | None,
        seed: int = 0,
    ) -> None:
        self.trials: list[Trial] = []
        self.not_evaluated: list[str] = []  # the family of each point at which there was no estimate
        self._statement, self._certify, self._measure = statement, certify, measure
        self._samples = {name: d for name, d in statement.domains.items() if isinstance(d, Samples)}
        self._domains = tuple(self._samples.items())
        has_dce = any(isinstance(part, Call) and part.head == "dce" for part in statement.parts)
        self._most = MOST_WITH_DCE if has_dce else math.inf
        heads = {part.head for part in statement.parts if isinstance(part, Call)}
        is_quick = measure is not None and heads.isdisjoint(("dce", "lower_dce", "int_ce"))
        self._may_be_long = is_quick and [domain.parent for domain in self._samples.values()] == [None]
        reals = [name for name, domain in statement.domains.items() if isinstance(domain, Range)]
        self._space = Space(region, reals, critical_trees(statement))
        self._local_search = LocalSearch(statement, self._space, measure, seed)
        self._floor = SOLVER_NOISE if measure else 0
        self._rng, self._seed = Random(seed), seed
        self._false_alarms = self._steps = 0
        self._is_unconfirmed = False
        self._seen: set[object] = set()
        self._ties: list[Point] = []  # simple points that the checker has not yet been asked about
        self._estimates = Estimates({})
        self._tested: Iterator[Trial] = iter(())

    @property
    def has_doubts(self) -> bool:
        """Whether an estimate showed a failure that is not just a side lost in rounding."""
        return self._is_unconfirmed or any(-1 < trial.slack < 0 and not trial.holds for trial in self.trials)

    @property
    def tried(self) -> int:
        return len(self.trials) + sum(self.unlisted.values())

    @property
    def unlisted(self) -> dict[str, int]:
        """How many points of each family were evaluated but not kept as trials."""
        return {GRID: self._local_search.grid_points, DESCENT: self._local_search.compiled.descent.evaluations}

    def simple_points(self) -> Iterator[Point]:
        reals = list(self._space.simple_points(SIMPLE_POINTS))
        if not self._samples:
            return iter(reals)
        rng, smallest = Random(0), [list(sample.rows) for sample in smallest_samples()]
        return (
            point | samples_from(repeat(rows), self._domains, self._most, rng)
            for point, rows in zip(cycle(reals), smallest * min(3, len(reals)))
        )

    def quickly(self) -> Accepted | None:
        return self.at_simple_points() or self.at_a_glance()

    def at_simple_points(self) -> Accepted | None:
        """A tie may hide a difference that only the checker sees. That is rare, so ties wait for a worse suspect."""
        for point in self.simple_points():
            unevaluated = len(self.not_evaluated)
            trial = self._tried(SIMPLEST, point, self._measure)
            self._ties += [point] if trial and trial.holds and not trial.slack else []
            is_suspect = not trial.holds if trial else len(self.not_evaluated) > unevaluated
            if is_suspect and (found := self._among_ties() or self._confirmed(point)):
                return found
        return self._first_inside() if not self.trials and not self._samples and self._has_room else None

    def at_a_glance(self) -> Accepted | None:
        """At the simple points that were ties, on small grids, and at the starts of a few descents."""
        suspects = chain(
            self._local_search.on_grid(GRID_WORK), self._local_search.at_random(GLANCES if self._has_room else 0)
        )
        return self._among_ties() or self._first(suspects)

    def _among_ties(self) -> Accepted | None:
        ties, self._ties = self._ties, []
        return next(filter(None, map(self._confirmed, ties)), None)

    def _first_inside(self) -> Accepted | None:
        """Look further for one point of the domain, since a proof has to name one."""
        rng = Random(0)
        drawn = (self._space.random_point(rng, reach=index % 3) for index in range(INSIDE_POINTS))
        for point in chain(filter(None, drawn), self._local_search.inside(INSIDE_WORK)):
            if self.not_evaluated:
                break  # the domain is not what is in the way
            if trial := self._tried(SIMPLEST, point, self._measure):
                return self._confirmed(point) if self._is_violation(trial) else None
        return None

    def descending(self, work: float) -> Accepted | None:
        """Each call goes on from where the last one stopped."""
        is_long = self._may_be_long and work >= 2 * LONG_WORK
        self._may_be_long &= not is_long
        long = self._local_search.on_long_samples(LONG_WORK if is_long else 0)
        return self._first(chain(self._local_search.descending(work), long)) if self._has_room else None

    def near(self, minimum: Minimum) -> Accepted | None:
        """From a point that a descent on a statement with the same variables has reached."""
        point = exact_point(minimum, self._local_search.compiled.fails)
        return None if point is None else self._confirmed(point, keeps_family=True)

    def at_random(self, budget: int) -> Accepted | None:
        """Try what `test` has found, `budget` random points, and the lowest that the descents have reached."""
        trials = chain(self._tested, self._random_trials(budget, self._measure), self._closest_calls())
        return next(filter(None, (self._confirmed(t.estimates.point) for t in trials if self._is_violation(t))), None)

    def test(self, count: int, has_time: Callable[[], bool], measure: Measure | None = None) -> None:
        """Evaluate the claim at the simple points and at `count` random ones, whether or not it fails at some."""
        simple = filter(None, (self._tried(SIMPLEST, point, self._measure) for point in self.simple_points()))
        trials = chain(simple, self._random_trials(count, measure or self._measure))
        self._tested = iter(list(takewhile(lambda _: has_time(), trials)))

    @property
    def _has_room(self) -> bool:
        return bool(self._statement.domains)

    def _first(self, suspects: Iterable[Point]) -> Accepted | None:
        for point in suspects:
            if found := self._confirmed(point):
                return found
            # A tie at a rational point is most often a side lost in rounding. At pi/4 it is no accident.
            is_special = any(isinstance(value, Call) and not is_sample(value) for value in point.values())
            self._is_unconfirmed |= is_special or self._is_clearly_false(point)
        return None

    def _is_clearly_false(self, point: Point) -> bool:
        """By more than the noise in a metric's floats, which is not small beside a value near 0."""
        if not self._local_search.compiled.is_clearly_false(point):
            return False
        with suppress(NoEstimate):
            return (
                not self._floor or Estimates(point, self._measure).tightest(self._statement.claim, self._floor)[0] < 0
            )
        return True

    def _random_trials(self, budget: int, measure: Measure | None) -> Iterator[Trial]:
        families = list(FAMILIES) if self._samples else ["random"]
        for index, family in enumerate(islice(cycle(families), budget)):
            point = self._space.random_point(self._rng, reach=(2, 6, 20, 300)[index % 4])
            if self._steps > MAX_STEPS:
                break
            if point is not None:
                seed = index + self._seed * 10**6
                samples = seeded_samples(family, seed, self._domains, self._most) if self._samples else {}
                if trial := self._tried(family, point | samples, measure):
                    yield trial

    def _closest_calls(self) -> Iterator[Trial]:
        return filter(
            None, (self._tried(DESCENT, point, self._measure) for point in self._local_search.closest_calls())
        )

    def _tried(self, family: str, point: Point, measure: Measure | None) -> Trial | None:
        """None if the point is not new, is outside the domain, or has no estimate."""
        if (key := frozenset(point.items())) in self._seen:
            return None
        self._seen.add(key)
        try:
            trial = self._trial(family, point, measure)
        except NoEstimate:
            self.not_evaluated.append(family)
            return None
        self.trials += [trial] if trial else []
        return trial

    def _trial(self, family: str, point: Point, measure: Measure | None) -> Trial | None:
        if not self._local_search.compiled.is_member(point):
            return None
        estimates, claim = self._estimates.at(point, measure), self._statement.claim
        try:
            if not all(map(estimates.holds, self._statement.guards)):
                return None
            return Trial(family, estimates, estimates.holds(claim), *estimates.tightest(claim, self._floor))
        except NoValue:
            return Trial(family, estimates, holds=False)
        finally:
            self._steps += estimates.steps

    def _is_violation(self, trial: Trial) -> bool:
        return not trial.holds and (trial.slack < 0 or not self._floor)

    def _confirmed(self, point: Point, keeps_family: bool = False) -> Accepted | None:
        if self._false_alarms > MAX_FALSE_ALARMS:
            return None
        if (certificate := self._certify(readable(point))) is None:
            self._false_alarms += 1
            return None
        trail = self._shrunk(point)
        for rival in () if keeps_family else self._rivals(trail[-1]):
            trail += self._shrunk(rival)
        simpler = sorted((other for other in trail if complexity(other) < complexity(point)), key=complexity)
        return next(filter(None, map(self._certify, map(readable, simpler[:MAX_FALSE_ALARMS]))), certificate)

    def _shrunk(self, point: Point) -> list[Point]:
        return shrunk(point, self._local_search.compiled.fails_within(SHRINKING_WORK))

    def _rivals(self, point: Point) -> list[Point]:
        """Taking a row away seldom keeps a narrow failure, so descend afresh, with as few rows or fewer."""
        rows = max((len(Sample.from_tree(point[name]).rows) for name in self._samples), default=0)
        if rows < 2 or (rows == 2 and complexity(point)[1] < SHORT_ENOUGH * len(self._samples)):
            return []
        found = (
            rival
            for most in (max(rows - 1, 2), rows)
            for rival in islice(self._local_search.descending(RIVALS_WORK, most), 8)
        )
        return sorted(found, key=complexity)[:RIVALS]
