"""From a statement to its verdict: the order in which the searches run, and their budgets."""

import math
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from ..checker.interface.proofs import (
    Accepted,
    Exhausted,
    Goal,
    Proof,
    Region,
    Theorem,
    constant,
    goal_of,
    limited,
    with_metrics,
)
from ..checker.outcomes import Undecided, Undefined, Verdict
from ..language.domains import Range
from ..language.errors import InputError
from ..language.functions import is_over_functions
from ..language.metric_uses import metric_calls
from ..language.printing import to_text
from ..language.samples import is_sample
from ..language.statement import Statement
from ..language.tree import ZERO, Call, Symbol, relations, variables
from ..numeric.estimates import Measure
from ..search.abstract.prover import prover_for
from ..search.certifier import Certifier
from ..search.counterexamples.descent import Minimum
from ..search.counterexamples.falsifier import SIMPLEST, Falsifier
from ..search.counterexamples.random_testing import summary
from ..search.counterexamples.shrinking import complexity
from ..search.counterexamples.vectors import VectorFalsifier
from ..search.hints import read_hints, unused_hints
from ..search.outline import Progress, ProofOutline
from ..search.polishing import polished
from ..search.provers import Problem
from ..search.reals.drafts import attempt
from ..search.reals.prover import ProofSearch
from ..search.size_limits import check_sizes
from ..search.stock import checked_line
from ..search.trace import Trace, tracing
from .accepted import result_of
from .lines import FIRST_STEPS, PROOF_STEPS, constant_evidence, problem_after
from .progress import begin, report_interim
from .request import POLISHING, Request
from .result import REASONS, Finding, Result, remarked

REAL_POINTS = 100
METRIC_VALUES = 400
REAL_WORK, SAMPLE_WORK = 8_000, 30_000  # of the descents, in evaluations of a short formula
GLANCE_POINTS, GLANCE_STEPS = 64, 8
ONE_POINT_SAMPLES = 6  # the first of the simple points
AT_ONCE_WORK = 150_000  # beyond this, loading the compiled code is a small part of the time
FIRST_WORK = 8_000  # each answer gets a short try first, so that neither waits for the other's long search

_COMPILED_METRICS = "verify.metrics._small"


def decide(request: Request, progress: Progress | None = None, is_line: bool = False) -> Finding:
    """A line's proof is checked from the lines before it, and gets no certificate of its own."""
    begin("setting up the statement")
    statement, trace = request.read(), Trace(request.without, report_interim if request.is_traced else None)
    _refuse_bad_parts(statement)
    with tracing(trace):
        finding = _Decision(statement, request, progress or Progress(), is_line).finding()
    return replace(finding, trace=list(trace.tallies.values()))


def decided_at_once(request: Request) -> Finding | None:
    """A counterexample of one point, or a proof so short that it is found sooner than compiled code is loaded."""
    begin("searching for a short proof")
    statement = request.read()
    uses = metric_calls(statement)
    if any(is_over_functions(use) or not isinstance(use.args[0], Symbol) for use in uses):
        return None
    _refuse_bad_parts(statement)
    return _Decision(statement, request, Progress(), is_line=False).at_once()


def _refuse_bad_parts(statement: Statement) -> None:
    for literal in statement.parts:
        if is_sample(literal) and not variables(literal):
            try:
                with suppress(Undecided):
                    constant(literal)
            except Undefined:
                rule = "predictions are in [0, 1], labels are 0 or 1, and weights are not negative, nor all 0"
                raise InputError(f"{to_text(literal)[:80]} is not a sample: {rule}") from None
    if any(map(is_over_functions, metric_calls(statement))):
        from ..metrics._methods import require_methods  # loads the metrics

        require_methods(statement)


def refuted_near(request: Request, minimum: Minimum) -> Result | None:
    statement = request.read()
    accepted = falsifier_for(request, statement, with_metrics(constant_evidence(statement))).near(minimum)
    return result_of(accepted) if accepted else None


def falsifier_for(request: Request, statement: Statement, base: Region) -> Falsifier | VectorFalsifier:
    """Raises InputError if the domain is evidently empty, or an enumeration is too long."""
    hints = read_hints(request.hints, statement)
    check_sizes(statement, hints)
    region = goal_of(statement, base).advanced().region
    if region.is_empty:
        raise _emptiness(request, statement, base)
    certifier = Certifier(statement, hints.types, request.statement)
    falsifier = VectorFalsifier if statement.scope.vectors else Falsifier
    return falsifier(statement, region, certifier.counterexample, measure_for(statement), request.seed)


def measure_for(statement: Statement) -> Measure | None:
    if not metric_calls(statement):
        return None
    from ..search.metric_evidence.evidence import measure  # loads the metrics' compiled code

    return measure


def _is_work_shared() -> bool:
    """Whether the caller limits all the searches together, so that one may leave nothing for the next."""
    with limited(math.inf) as allowance:
        return allowance.left < math.inf


def _emptiness(request: Request, statement: Statement, base: Region) -> InputError:
    goal = replace(goal_of(statement, base), guards=())
    for name, domain in statement.domains.items():
        if isinstance(domain, Range):
            goal = replace(goal, guards=(*goal.guards, *domain.constraints(name))).advanced()
            if goal.region.is_empty:
                return InputError(f"the domain of {name}, {request.statement['vars'][name]}, is empty")
    if statement.assumptions:
        return InputError("the domain is empty: the assumptions contradict each other or the variables' ranges")
    return InputError("the domain is empty: the variables' ranges contradict each other")


class _Decision:
    def __init__(self, statement: Statement, request: Request, progress: Progress, is_line: bool) -> None:
        self._statement, self._request, self._outline, self._is_line = statement, request, progress.proved, is_line
        self._budget = request.budget
        self._has_samples = bool(statement.scope.samples)
        self._varying_metrics = sum(bool(use.free) for use in metric_calls(statement))
        self._evidence = constant_evidence(statement)
        self._falsifier = falsifier_for(request, statement, with_metrics(self._evidence))
        self._problem = self._after(progress.proved)
        self._hints = self._problem.hints
        self._certifier = Certifier(statement, self._hints.types, request.statement)
        self._prover = prover_for(self._problem)
        self._from_holes = prover_for(self._after(progress.granted)) if progress.has_holes else None
        self._proof: Proof | None = None
        self._follows = False
        self._glances: list[Callable[[], Accepted | None]] = []  # put off until a short proof has been tried

    def _after(self, outline: ProofOutline) -> Problem:
        problem = problem_after(self._request, self._statement, outline, self._evidence)
        if self._is_line:  # the rule `have` does not see the assumptions that could not be read
            problem = replace(problem, goal=replace(problem.goal, guards=()))
        return replace(problem, points=lambda: [trial.estimates for trial in self._falsifier.trials])

    def finding(self) -> Finding:
        hinted, remarks = self._hints.counterexample, []
        found: Accepted | Theorem | None = None if hinted is None else self._certifier.counterexample(hinted)
        remarks += ["The hinted counterexample was not accepted."] if hinted is not None and not found else []
        begin("trying simple points")
        found = found or self._refuted_simply() or self._proved_or_refuted()
        if isinstance(found, Theorem):
            result = Result(verdict=Verdict.PROVED, statement=self._request.statement, reason=REASONS[Verdict.PROVED])
            return Finding(result, proof=ProofOutline().then(self._proof or (), self._evidence))
        result = result_of(found) if found else self._undecided()
        if not (found and found.theorem is None):
            unused = unused_hints(self._hints, self._statement, found and found.certificate)
            remarks += [f"The hint '{kind}' {'was not' if found else 'could not be'} used." for kind in unused]
        return Finding(remarked(result, *remarks), follows=self._follows and not found)

    def at_once(self) -> Finding | None:
        if refuted := self._falsified_by_one_point():
            return Finding(result_of(refuted))
        if _COMPILED_METRICS in sys.modules:
            return None  # nothing is saved, and most false claims fall sooner to a glance
        with suppress(Exhausted), limited(AT_ONCE_WORK):
            self._proof = self._prover.prove(GLANCE_STEPS)
        self._proof = self._polished(self._proof)
        found = self._checked_proof()
        return Finding(result_of(found)) if isinstance(found, Accepted) else None

    def _falsified_by_one_point(self) -> Accepted | None:
        """Only where there is no number to round, and so nothing to shrink."""
        if len(self._statement.domains) > 1:
            return None
        points = sorted(islice(self._falsifier.simple_points(), ONE_POINT_SAMPLES), key=complexity)
        return next(filter(None, map(self._certifier.counterexample, points)), None)

    def _refuted_simply(self) -> Accepted | None:
        """About reals, a short proof comes next: its probes drop a false claim sooner than a glance ends."""
        if not (isinstance(self._falsifier, Falsifier) and self._is_about_reals()) or _is_work_shared():
            return self._falsifier.quickly()
        self._glances.append(self._falsifier.at_a_glance)
        return self._falsifier.at_simple_points()

    def _proved_or_refuted(self) -> Accepted | Theorem | None:
        work = (SAMPLE_WORK if self._has_samples else REAL_WORK) * self._budget.counterexample
        found: Accepted | Theorem | None = None
        if self._has_samples:  # a search for lemmas is slow to give up, and most false claims fall at a glance
            begin("trying random samples")
            falsifier, glance = self._falsifier, min(work, SAMPLE_WORK) / 25
            if found := falsifier.at_random(min(self._points(), GLANCE_POINTS)) or falsifier.descending(glance):
                return found
        for steps, descents in ((FIRST_STEPS, min(FIRST_WORK, work)), (int(PROOF_STEPS * self._proof_scale), work)):
            if self._proof is None:
                begin(f"searching for a {'short' if steps == FIRST_STEPS else 'longer'} proof")
                self._proof = self._polished(self._prover.prove(steps))
            if found := self._checked_proof():
                return found
            if self._glances:
                begin("searching for a counterexample")
                if found := self._glances.pop()():
                    return found
            if self._from_holes and not self._follows:
                self._follows = self._from_holes.prove(steps) is not None
            begin("searching for a counterexample")
            if (found := self._falsifier.descending(descents)) or (self._is_line and self._follows):
                return found  # a line that follows from holes is false only if one of them is
        if self._statement.domains:
            # The longer search may also find the point of the domain that a proof has to name.
            begin("trying random points")
            found = self._falsifier.at_random(self._points()) or self._checked_proof()
        if not (found or self._falsifier.trials) and self._is_provably_empty():
            raise _emptiness(self._request, self._statement, with_metrics(self._evidence))
        return found

    def _polished(self, proof: Proof | None) -> Proof | None:
        if not proof or POLISHING in self._request.without:
            return proof
        is_hinted = bool(self._hints.anchor or self._hints.substitutions)
        return polished(self._problem.statement, self._problem.goal, proof, keeps_its_way=is_hinted)

    @property
    def _proof_scale(self) -> float:
        """Metrics whose rows vary split a proof into very many cases, so a longer search seldom pays."""
        return min(self._budget) if self._varying_metrics else self._budget.proof

    def _checked_proof(self) -> Accepted | Theorem | None:
        if self._proof is None:
            return None
        tried = (trial.estimates.point for trial in self._falsifier.trials[:20])
        example = next(filter(self._certifier.is_example, chain(tried, self._falsifier.simple_points())), None)
        if example is None:
            return None
        begin("checking the certificate")
        if not self._is_line:
            return self._certifier.proof(example, self._outline, self._proof)
        return self._theorem(self._problem.goal, self._proof)

    def _theorem(self, goal: Goal, proof: Proof) -> Theorem | None:
        with attempt():
            return checked_line(self._problem.statement, goal, proof)
        return None

    def _points(self) -> int:
        each = METRIC_VALUES / self._varying_metrics if self._varying_metrics else REAL_POINTS
        return int(self._budget.counterexample * each)

    def _is_provably_empty(self) -> bool:
        absurd = replace(goal_of(self._statement, with_metrics(self._evidence)), claim=Call(">", (ZERO, ZERO)))
        proof = ProofSearch(self._statement, PROOF_STEPS // 2).prove(absurd)
        return proof is not None and bool(self._theorem(absurd, proof))

    def _is_about_reals(self) -> bool:
        domains = self._statement.domains.values()
        return bool(domains) and all(isinstance(d, Range) for d in domains) and not metric_calls(self._statement)

    def _undecided(self) -> Result:
        trials = self._falsifier.trials
        verdict = Verdict.UNKNOWN
        if not trials and self._falsifier.not_evaluated:
            reason = "No proof was found, and the claim could not be evaluated at any point."
        elif not trials:
            reason = "No point of the domain was found. It may be empty."
        elif SIMPLEST in self._falsifier.not_evaluated:
            reason = "No proof was found, and at some simple points it is not known whether the claim has a value."
        elif self._falsifier.has_doubts:
            reason = "The claim seems to fail at some points, but the checker could not confirm any of them."
        elif not self._statement.domains:
            reason = "The checker cannot tell the two sides apart, nor show that they are equal."
        elif any(relation.head == "!=" for relation in relations(self._statement.claim)):
            reason = "No proof was found, and random points cannot test a claim that two values differ."
        else:
            verdict = Verdict.SUPPORTED
            reason = f"No proof was found, and no counterexample among {self._falsifier.tried:,} points."
        result = Result(
            verdict=verdict, statement=self._request.statement, reason=reason, search=summary(self._falsifier)
        )
        is_stuck = bool(trials) and self._is_about_reals() and not self._falsifier.has_doubts
        if (is_stuck or self._statement.scope.vectors) and not (self._is_line or self._follows):
            return remarked(result, self._prover.advice(int(FIRST_STEPS * self._budget.proof)))
        return result
