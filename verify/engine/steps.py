"""A claim with steps: each line is decided in turn, and then the claim, from the lines that were proved."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..checker.outcomes import Verdict
from ..language.printing import to_text
from ..language.statement import located
from ..search.outline import Progress, ProofOutline
from . import jobs
from .dispatch import Dispatch
from .library import Library
from .members import closed, named_members
from .request import Citation, Request
from .result import Finding, Result, line_entry, remarked
from .worker import WorkFailed

SHARE, CITED_SHARE = 0.6, 0.8  # of the time that is left: for one line, and for a claim that is cited
LEAST_SHARE, SECONDS_FOR_A_LATER_LINE = 0.4, 0.5  # a line gets that much of the timeout, if the later ones keep this
SECONDS_FOR_THE_CLAIM = 2  # even if its lines have used up the timeout

_FALSE = (Verdict.REFUTED, Verdict.UNDEFINED)


class Lines:
    """The steps of one request, decided. `prove_cited` gives the result of a claim that they cite."""

    def __init__(self, request: Request, dispatch: Dispatch, prove_cited: Callable[[Request], Result]) -> None:
        self.progress = Progress()
        self._request, self._dispatch = request, dispatch
        self._entries: list[dict[str, Any]] = []
        self._remarks: list[str] = []
        self._holes: dict[int, str] = {}  # the lines that are not decided, and follow from no such line, with a cause
        self._false: list[int] = []
        self._members = {place: step for place, step, _ in named_members(request.read(), request.steps)}
        if request.steps:
            with suppress(WorkFailed):
                outline = dispatch.call(SHARE, jobs.read_assumptions, request)
                self.progress = Progress(outline, outline)
        for number, step in enumerate(request.steps, start=1):
            if isinstance(step, Citation):
                with located(f"step {number}: {step.id}"):
                    self._cite(number, step, prove_cited(step.request))
            else:
                self._decide(number, step)

    def conclusion(self, share: float = 1) -> Result:
        """The claim's result, with each line's verdict and what went wrong with any."""
        if not self._request.steps:
            return self._dispatch.decide(self._request, share=share).result
        self._dispatch.allow_at_least(SECONDS_FOR_THE_CLAIM if share == 1 else 0)
        finding, remarks = self._dispatch.decide(self._request, self.progress, share=share), list(self._remarks)
        if self._false:
            first = self._false[0]
            remarks.append(
                f"The first step that is shown to fail is step {first}, {self._entries[first - 1]['claim']}."
            )
        remarks += [
            f"Step {n}, {self._entries[n - 1]['claim']}, is not proved. {cause}".strip()
            for n, cause in self._holes.items()
        ]
        remarks += ["The claim follows once the open steps are granted."] if finding.follows else []
        return replace(remarked(finding.result, *remarks), steps=self._entries)

    def _decide(self, number: int, claim: str) -> None:
        hints = {kind: hint for kind, hint in self._request.hints.items() if kind != "substitution"}
        earlier = [step for place, step in self._members.items() if place < number - 1]
        line = self._request.claiming(closed(claim, earlier))
        line = replace(line, hints=hints, line=claim, whole=replace(self._request, steps=()))
        with located(f"step {number}"):
            kept = SECONDS_FOR_A_LATER_LINE * (len(self._request.steps) - number + 1)
            share = max(SHARE, self._dispatch.share_for(LEAST_SHARE, kept))
            finding = self._dispatch.decide(line, self.progress, is_line=True, share=share)
        self._entries.append(line_entry(claim, finding.result))
        if finding.result.verdict in _FALSE:
            self._false.append(number)
            return
        own = finding.proof or ProofOutline()
        step = {"rule": "have", "name": f"step {number}", "fact": claim, "proof": list(own.steps)}
        named = to_text(self._members[number - 1].args[-1]) if number - 1 in self._members else ""
        obtain = [{"rule": "obtain", "of": step["name"], "variable": named, "name": f"step {number}'"}] * bool(named)
        proved, granted = (
            outline.then([step, *obtain], own.metrics) for outline in (self.progress.proved, self.progress.granted)
        )
        if not (finding.proof or finding.follows):
            self._holes[number] = self._cause(line)
        self.progress = Progress(proved if finding.proof else self.progress.proved, granted)

    def _cause(self, line: Request) -> str:
        """A line adds no condition that its means are finite, which is easily forgotten."""
        if set(line.read().finite_means) <= set(self._request.read().finite_means):
            return ""
        self._dispatch.allow_at_least(SECONDS_FOR_THE_CLAIM)
        with suppress(WorkFailed):
            return self._dispatch.call(1, jobs.name_infinite_mean, line, self.progress.granted)
        return ""

    def _cite(self, number: int, citation: Citation, result: Result) -> None:
        self._entries.append(line_entry(citation.request.statement["claim"], result))
        opening = f"Step {number} cites {citation.id}"
        if not result:
            self._remarks.append(f"{opening}, which is not proved: it is {result.verdict}.")
        if result.verdict in _FALSE:
            return
        proved, granted = self.progress.proved, self.progress.granted
        stated = citation.request.statement
        try:
            outline, name = proved.with_lemma(citation.id, stated, result.certificate)
            own, fault = self._dispatch.call(SHARE, jobs.cite, self._request, outline, name, number - 1)
        except WorkFailed as failure:
            self._remarks.append(f"{opening}, and it is not used. {failure}")
            return
        self._remarks += [f"{opening}, and {fault}."] if fault and result else []
        if own.steps:
            granted, other = granted.with_lemma(citation.id, stated, None)
            granted = granted.then(
                [step | {"lemma": other} if "lemma" in step else step for step in own.steps], own.metrics
            )
            self.progress = Progress(outline.then(own.steps, own.metrics) if result else proved, granted)


def decided_lines(request: Request, dispatch: Dispatch, library: Library) -> Lines:
    """The claims that they cite share the request's time, unless the library has them."""

    def prove_cited(cited: Request) -> Result:
        own = replace(request, statement=cited.statement, hints=cited.hints, steps=cited.steps)
        own = replace(own, effort=request.effort or "standard")

        def decide() -> Finding:
            with suppress(WorkFailed):
                if result := dispatch.call(CITED_SHARE, jobs.replay_stored, own):
                    return Finding(result)
            return Finding(Lines(own, dispatch, prove_cited).conclusion(CITED_SHARE), is_final=not dispatch.has_failed)

        finding = library.finding(cited, decide)
        dispatch.has_failed |= not finding.is_final
        return finding.result

    return Lines(request, dispatch, prove_cited)
