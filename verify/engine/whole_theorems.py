"""From a whole theorem to its verdict: proofs and counterexamples are searched for in turn, for ever longer."""

from dataclasses import replace

from ..checker.interface.abstract import textbook_name
from ..checker.interface.proofs import BY_TEXTBOOK, FORMAT, VERSION, Accepted, Proof
from ..checker.outcomes import Verdict
from ..derived.checking import accept
from ..language.errors import InputError
from ..search.abstract.prover import prover_for
from ..search.instances.certifying import Fields
from ..search.instances.examples import example_for
from ..search.instances.finder import Finder
from ..search.outline import Progress, ProofOutline
from ..search.provers import Problem
from ..search.reals.drafts import attempt
from ..search.stock import checked_line, with_stock
from ..search.trace import Trace, tracing
from .accepted import result_of
from .lines import FIRST_STEPS, PROOF_STEPS, problem_after
from .progress import begin, report_interim
from .request import Request
from .result import REASONS, Finding, Result, remarked

# The length of a search for a proof, and then the work of one for a counterexample. A last round follows the budget.
ROUNDS = ((12, 1_200), (30, 6_000), (FIRST_STEPS, 14_000))
FIRST_WORK = 3_000  # before them all: most false claims fail at once, and a failed search for a proof costs far more
LAST_WORK = 50_000
SHARE_WITH_LINES = 0.4  # of that work in the early rounds: what an author has argued line by line is mostly true


def decide_theorem(request: Request, progress: Progress, is_line: bool) -> Finding:
    begin("setting up the statement")
    trace = Trace(request.without, report_interim if request.is_traced else None)
    with tracing(trace):
        finding = _Decision(request, progress, is_line).finding()
    return replace(finding, trace=list(trace.tallies.values()))


def certificate_with(request: Request, fields: Fields) -> Accepted | None:
    with attempt():
        return accept({"format": FORMAT, "version": VERSION, "statement": request.statement, **fields})
    return None


class _Decision:
    def __init__(self, request: Request, progress: Progress, is_line: bool) -> None:
        self._request, self._statement, self._outline, self._is_line = request, request.read(), progress.proved, is_line
        self._problem = self._after(progress.proved)
        if self._problem.goal.region.is_empty:
            raise InputError("the domain is empty: the assumptions contradict each other or the variables' ranges")
        self._prover = prover_for(self._problem)
        self._from_holes = prover_for(self._after(progress.granted)) if progress.has_holes else None
        self._finder = Finder(self._statement, request.seed)
        self._follows, self._lacks_example = False, ""

    def _after(self, outline: ProofOutline) -> Problem:
        problem = problem_after(self._request, self._statement, outline, [])
        return replace(problem, goal=replace(problem.goal, guards=())) if self._is_line else problem

    def finding(self) -> Finding:
        if textbook_name(self._statement) and not self._is_line:
            return self._proved(BY_TEXTBOOK) or Finding(self._undecided())
        hinted, budget, remarks = self._request.hints.get("counterexample"), self._request.budget, []
        if hinted is not None:
            if found := self._accepted(self._finder.hinted(hinted)):
                return found
            remarks.append(self._finder.remark_on(hinted))
        share = SHARE_WITH_LINES if self._is_line or self._request.steps else 1
        begin("searching for a counterexample")
        if share == 1 and (found := self._accepted(self._finder.search(FIRST_WORK))):
            return replace(found, result=remarked(found.result, *remarks))
        for steps, work in (*ROUNDS, (int(PROOF_STEPS * budget.proof), LAST_WORK * budget.counterexample)):
            begin("searching for a proof")
            if (proof := self._prover.prove(steps)) is not None:
                return self._proved(proof) or Finding(remarked(self._undecided(), *remarks))
            self._follows = self._follows or bool(self._from_holes and self._from_holes.prove(steps) is not None)
            begin("searching for a counterexample")
            if found := self._accepted(self._finder.search(work if steps > FIRST_STEPS else work * share)):
                return replace(found, result=remarked(found.result, *remarks))
            if self._is_line and self._follows:
                break  # a line that follows from holes is false only if one of them is
        return Finding(remarked(self._undecided(), *remarks), follows=self._follows)

    def _accepted(self, fields: Fields | None) -> Finding | None:
        accepted = fields and certificate_with(self._request, fields)
        return Finding(result_of(accepted)) if accepted else None

    def _proved(self, proof: Proof) -> Finding | None:
        begin("searching for an example")
        whole = (self._request.whole or self._request).statement
        example, self._lacks_example = example_for(whole, self._request.hints.get("example"), self._is_line)
        if example is None:
            return None
        begin("checking the certificate")
        if not self._is_line:
            outline = with_stock(self._outline, proof)
            table = {"lemmas": outline.table()} if outline.lemmas else {}
            evidence = [*example.get("metrics", ()), *map(dict, self._outline.metrics)]
            fields = example | table | {"proof": list(outline.steps)} | ({"metrics": evidence} if evidence else {})
            return self._accepted(fields)
        with attempt():
            checked_line(self._problem.statement, self._problem.goal, proof)
            result = Result(verdict=Verdict.PROVED, statement=self._request.statement, reason=REASONS[Verdict.PROVED])
            return Finding(result, proof=ProofOutline().then(proof))
        return None

    def _undecided(self) -> Result:
        finder, verdict = self._finder, Verdict.UNKNOWN
        if self._lacks_example:
            reason = self._lacks_example
        elif finder.has_doubts:
            reason = "The claim seems to fail at some instances, but the checker could not confirm any of them."
        elif not finder.tried:
            reason = (
                "No proof was found, and the claim could not be evaluated at any instance that meets the assumptions."
            )
        else:
            verdict = Verdict.SUPPORTED
            reason = f"No proof was found, and no counterexample among {finder.tried:,} small instances."
        result = Result(verdict=verdict, statement=self._request.statement, reason=reason)
        return result if self._follows or self._lacks_example else remarked(result, self._prover.advice(FIRST_STEPS))
