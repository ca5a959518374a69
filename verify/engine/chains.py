"""A verdict for each link of a chain such as a <= b == c, so that a derivation's first wrong line is named."""

from dataclasses import replace
from itertools import pairwise

from ..checker.outcomes import Verdict
from ..language.heads import RELATIONS
from ..language.printing import to_text
from ..language.tree import Call, Node
from ..search.outline import Progress
from .dispatch import Dispatch
from .request import Request
from .result import Result, line_entry

SECONDS_FOR_LINKS = 2  # even if the whole chain has used up its timeout
_FAILED = (Verdict.REFUTED, Verdict.UNDEFINED)


def with_links(result: Result, request: Request, dispatch: Dispatch, progress: Progress) -> Result:
    links = _links(request.read().written.claim)
    if not links:
        return result
    if result.verdict is Verdict.PROVED:
        return replace(result, links=[line_entry(link, result) for link in links])
    hints = request.hints | ({"counterexample": result.witness} if result.witness else {})
    dispatch.allow_at_least(SECONDS_FOR_LINKS)
    # The easy ones go first, so that a link which uses up the time costs them nothing.
    order = sorted(set(links), key=lambda link: (link not in request.statement["assume"], len(link), link))
    found_for = {}
    for link in order:
        alone = replace(request.claiming(link), hints=hints)
        found_for[link] = dispatch.decide(alone, progress, share=1 if link == order[-1] else 0.6).result
    decided = [found_for[link] for link in links]
    entries = [line_entry(link, found) for link, found in zip(links, decided, strict=True)]
    first = next((position for position, found in enumerate(decided) if not found), None)
    wrong = next((position for position, found in enumerate(decided) if found.verdict in _FAILED), None)
    if wrong is not None and decided[wrong].witness != result.witness:
        # So that the counterexample shown is that of the first wrong link.
        whole = dispatch.decide(replace(request, hints={"counterexample": decided[wrong].witness})).result
        whole = replace(whole, reason=result.reason) if whole.verdict is result.verdict else whole
        result = replace(whole, search=result.search, steps=result.steps) if whole.verdict in _FAILED else result
    if first is None:
        return replace(result, links=entries, reason=f"{result.reason} Each link is proved on its own.")
    named, words = (first, "not proved") if wrong is None else (wrong, "shown to fail")
    remark = f"The first link that is {words} is link {named + 1}, {links[named]}."
    return replace(result, links=entries, reason=f"{result.reason} {remark}")


def _links(claim: Node) -> list[str]:
    parts = claim.args if isinstance(claim, Call) and claim.head == "and" else ()
    links = [part for part in parts if isinstance(part, Call) and part.head in RELATIONS]
    is_chain = len(links) == len(parts) and all(a.args[1] == b.args[0] for a, b in pairwise(links))
    return list(map(to_text, links)) if is_chain else []
