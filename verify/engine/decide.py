"""From a statement to its verdict: the order in which the searches run, and their budgets."""

from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from ..checker.certificate import Certificate, check, goal_of
from ..checker.definedness import constant
from ..checker.goals import Goal
from ..checker.outcomes import CertificateError, Undecided, Undefined, Verdict
from ..checker.points import with_metrics
from ..checker.rules.reals import ProofChecker
from ..language.domains import Range, Samples
from ..language.errors import InputError
from ..language.functions import is_over_functions
from ..language.printing import to_text
from ..language.samples import is_sample
from ..language.statement import Statement
from ..language.tree import ZERO, Call, relations, variables
from ..numeric.balls import NoEstimate
from ..numeric.estimates import Measure
from ..search.certifier import Argument, Certifier, metric_calls
from ..search.counterexamples.descent import Minimum
from ..search.counterexamples.falsifier import SIMPLEST, Falsifier
from ..search.counterexamples.random_testing import run_survey, solved_metrics, summary
from ..search.counterexamples.vectors import VectorFalsifier
from ..search.hints import read_hints
from ..search.reals.prover import ProofSearch
from ..search.size_limits import check_sizes
from ..search.vectors.prover import VectorProver
from .progress import begin
from .request import Request
from .result import Finding, Result
from .scatter import scatter

# The lengths of the searches, which a request's budget multiplies.
PROOF_STEPS = 300
REAL_POINTS = 100
METRIC_VALUES = 400
REAL_WORK, SAMPLE_WORK = 8_000, 30_000  # of the descents, in evaluations of a short formula
GLANCE_POINTS = 64
FIRST_STEPS, FIRST_WORK = 50, 8_000  # a short try at each answer, so that neither waits for the other's long search

_REASONS = {
    Verdict.PROVED: "The checker accepted a proof for the whole domain.",
    Verdict.REFUTED: "The checker accepted a counterexample.",
    Verdict.UNDEFINED: "The checker accepted a point of the domain at which a part of the statement has no value.",
}


def decide(request: Request, survey: bool = False) -> Finding:
    """With `survey`, a claim about samples meets all the random ones even if it is refuted, and gets a figure."""
    begin("setting up the statement")
    statement = request.read()
    _refuse_bad_parts(statement)
    return _Decision(statement, request).finding(survey)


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
    return _Decision(request.read(), request).near(minimum)


def measure_for(statement: Statement) -> Measure | None:
    if not metric_calls(statement):
        return None
    from ..search.metric_evidence.evidence import measure  # loads the metrics' compiled code

    return measure


class _Decision:
    def __init__(self, statement: Statement, request: Request) -> None:
        self._statement, self._request = statement, request
        self._hints = read_hints(request.hints, statement)
        check_sizes(statement, self._hints)
        self._certifier = Certifier(statement, self._hints.types)
        self._budget = request.budget
        self._has_samples = any(isinstance(domain, Samples) for domain in statement.domains.values())
        self._varying_metrics = sum(bool(use.free) for use in metric_calls(statement))
        evidence: list[dict[str, Any]] = []
        with suppress(NoEstimate):
            evidence = self._certifier.evidence_at({})
        self._goal = goal_of(statement, with_metrics(evidence))
        region = self._goal.advanced().region
        if region.is_empty:
            raise self._emptiness()
        self._search = ProofSearch(statement, 0, self._hints)
        self._vectors = VectorProver(statement, region) if statement.scope.vectors else None
        falsifier = VectorFalsifier if self._vectors else Falsifier
        self._falsifier = falsifier(
            statement, region, self._certifier.counterexample, measure_for(statement), request.seed
        )

    def finding(self, survey: bool) -> Finding:
        hinted = self._hints.counterexample
        certificate = None if hinted is None else self._certifier.counterexample(hinted)
        note = " The hinted counterexample was not accepted." if hinted is not None and not certificate else ""
        # Without a variable sample, random points add nothing to a known counterexample.
        is_surveyed = survey and self._varying_metrics > 0 and (self._has_samples or not certificate)
        begin("trying simple points")
        certificate = certificate or self._falsifier.quickly()
        if is_surveyed:
            begin("trying random samples")
            run_survey(self._statement, self._falsifier, self._request.effort, self._request.timeout)
            certificate = certificate or self._falsifier.at_random(0)
        certificate = certificate or self._proved_or_refuted(0 if is_surveyed else self._points())
        search = summary(self._falsifier) if is_surveyed or not certificate else None
        if search and is_surveyed:
            search["programs"] = solved_metrics(self._statement)
        result = self._checked(certificate) if certificate else self._undecided()
        figure = scatter(self._statement, self._falsifier.trials) if is_surveyed else None
        return Finding(replace(result, search=search, reason=result.reason + note), figure)

    def near(self, minimum: Minimum) -> Result | None:
        certificate = self._falsifier.near(minimum)
        return self._checked(certificate) if certificate else None

    def _proved_or_refuted(self, points: int) -> Certificate | None:
        work = (SAMPLE_WORK if self._has_samples else REAL_WORK) * self._budget.counterexample
        proof = certificate = None
        if self._has_samples:  # a search for lemmas is slow to give up, and most false claims fall at a glance
            begin("trying random samples")
            falsifier, glance = self._falsifier, min(work, SAMPLE_WORK) / 25
            if certificate := falsifier.at_random(min(points, GLANCE_POINTS)) or falsifier.descending(glance):
                return certificate
        for steps, descents in ((FIRST_STEPS, min(FIRST_WORK, work)), (int(PROOF_STEPS * self._proof_scale), work)):
            proof = proof or self._proof(steps)
            if certificate := self._with_example(proof) or self._descended(descents):
                return certificate
        if self._statement.domains:
            # The longer search may also find the point of the domain that a proof has to name.
            begin("trying random points")
            certificate = self._falsifier.at_random(points) or self._with_example(proof)
        if not (certificate or self._falsifier.trials) and self._is_provably_empty():
            raise self._emptiness()
        return certificate

    @property
    def _proof_scale(self) -> float:
        """Metrics whose rows vary split a proof into very many cases, so a longer search seldom pays."""
        return min(self._budget) if self._varying_metrics else self._budget.proof

    def _descended(self, work: float) -> Certificate | None:
        begin("searching for a counterexample")
        return self._falsifier.descending(work)

    def _proof(self, steps: int) -> Argument | None:
        begin(f"searching for a {'short' if steps == FIRST_STEPS else 'longer'} proof")
        if self._vectors:
            return self._vectors.prove(steps)
        if steps == FIRST_STEPS and any(isinstance(domain, Samples) for domain in self._statement.domains.values()):
            from ..search.samples.prover import prove_on_samples  # loads NumPy

            # It spends its budget only on a claim that its lemmas seem to give, so it gets the whole of it at once.
            if argument := prove_on_samples(self._statement, self._goal.region, int(PROOF_STEPS * self._budget.proof)):
                return argument
        self._search.allow(steps)
        proof = self._search.prove(self._goal)
        return None if proof is None else {"proof": proof}

    def _with_example(self, proof: Argument | None) -> Certificate | None:
        if proof is None:
            return None
        points = chain(
            (trial.estimates.point for trial in self._falsifier.trials[:20]), self._falsifier.simple_points()
        )
        example = next(filter(self._certifier.is_example, points), None)
        return None if example is None else self._certifier.proof(example, proof)

    def _points(self) -> int:
        return int(
            self._budget.counterexample
            * (METRIC_VALUES / self._varying_metrics if self._varying_metrics else REAL_POINTS)
        )

    def _is_provably_empty(self) -> bool:
        absurd = Goal(self._goal.region, Call(">", (ZERO, ZERO)), self._goal.guards)
        proof = ProofSearch(self._statement, PROOF_STEPS // 2).prove(absurd)
        with suppress(CertificateError, InputError, Undecided, Undefined):
            return proof is not None and bool(ProofChecker(self._statement).check(absurd, proof))
        return False

    def _emptiness(self) -> InputError:
        goal = replace(self._goal, guards=())
        for name, domain in self._statement.domains.items():
            if isinstance(domain, Range):
                goal = replace(goal, guards=(*goal.guards, *domain.constraints(name))).advanced()
                if goal.region.is_empty:
                    return InputError(f"the domain of {name}, {self._request.statement['vars'][name]}, is empty")
        if self._statement.assumptions:
            return InputError("the domain is empty: the assumptions contradict each other or the variables' ranges")
        return InputError("the domain is empty: the variables' ranges contradict each other")

    def _checked(self, certificate: Certificate) -> Result:
        begin("checking the certificate")
        verdict = check(certificate)
        return Result(
            verdict=verdict,
            statement=self._request.statement,
            reason=_REASONS[verdict],
            witness=certificate.get("witness"),
            subexpression=certificate.get("subexpression"),
            certificate=certificate,
        )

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
        if self._vectors:
            reason += self._vectors.proved_lengths(int(FIRST_STEPS * self._budget.proof))
        elif trials and self._is_about_reals() and not self._falsifier.has_doubts:
            reason += " " + self._search.obstacles.advice(self._goal.advanced())
        return Result(verdict=verdict, statement=self._request.statement, reason=reason)
