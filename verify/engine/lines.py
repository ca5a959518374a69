"""The worker's part in a proof's lines: it reads the assumptions, and applies each citation."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..checker.interface.proofs import goal_of, read_stated, with_metrics
from ..language.formulas import TRUE
from ..language.statement import Statement
from ..numeric.balls import NoEstimate
from ..search.abstract.citations import citing_steps, goal_after
from ..search.abstract.prover import Context
from ..search.certifier import Certifier
from ..search.hints import Hints, read_hints
from ..search.outline import ProofOutline
from ..search.provers import Problem
from .progress import begin
from .request import Citation, Request

PROOF_STEPS = 300  # the length of a search for a proof, which a request's budget multiplies
FIRST_STEPS = 50


def problem_after(request: Request, statement: Statement, outline: ProofOutline, evidence: Sequence[Any]) -> Problem:
    base = with_metrics([*outline.metrics, *evidence])
    hints = Hints() if statement.is_abstract else read_hints(request.hints, statement)
    whole = request.whole.read() if request.whole else statement  # whose assumptions the outline reads
    widened, goal = goal_after(outline, whole, goal_of(whole, base))
    claim = widened.read(request.line, "formula") if request.line else statement.claim
    return Problem(
        replace(widened, claim=claim), replace(goal, claim=claim), hints, int(PROOF_STEPS * request.budget.proof)
    )


def constant_evidence(statement: Statement) -> list[Any]:
    """For the values of its metrics of particular samples."""
    with suppress(NoEstimate):
        return Certifier(statement).evidence_at({})
    return []


def assumptions_read(request: Request) -> ProofOutline:
    """Steps that turn into hypotheses those assumptions which are not evidently defined."""
    begin("reading the assumptions")
    statement = replace(request.read(), claim=TRUE)
    evidence = constant_evidence(statement)
    problem = problem_after(request, statement, ProofOutline(), evidence)
    return ProofOutline().then(Context(problem).with_assumptions(problem.most_steps).steps, evidence)


def infinite_mean(request: Request, outline: ProofOutline) -> str:
    """Of a line that is not proved: a sentence that names a mean of it which may not be finite, or nothing."""
    from ..search.deduction.prover import DeductionProver

    begin("showing that the means are finite")
    problem = problem_after(request, request.read(), outline, [])
    return DeductionProver(replace(problem, goal=replace(problem.goal, guards=()))).unshown_mean(FIRST_STEPS)


def cited(request: Request, outline: ProofOutline, name: str, position: int) -> tuple[ProofOutline, str]:
    """The steps that apply the citation at this position, and a clause on what was wrong with it."""
    begin("applying a citation")
    statement, lemma, citation = request.read(), dict(outline.lemmas[name]), request.steps[position]
    assert isinstance(citation, Citation)
    if citation.each or statement.is_abstract or read_stated(lemma).is_abstract or request.has_abstract_steps:
        from ..search.deduction.lines import applying_steps

        problem, own = problem_after(request, statement, outline, []), f"step {position + 1}"
        steps, fault = applying_steps(problem, own, name, read_stated(lemma), citation.at, citation.each)
        return ProofOutline().then(steps), fault
    later = [statement.read(step, "formula") for step in request.steps[position:] if isinstance(step, str)]
    problem = problem_after(request, statement, outline, [])
    targets = [*later, statement.claim, *statement.assumptions]
    steps, fault = citing_steps(Context(problem), name, read_stated(lemma), citation.at, targets, problem.most_steps)
    named = (step | {"name": f"step {position + 1}" + "'" * serial} for serial, step in enumerate(steps))
    return ProofOutline().then(named), fault
