"""What is false in a source, gathered by cause, the worst first."""

import re
from dataclasses import dataclass

from ..claims.records import Record, SourceRecord
from .coverage import Coverage, Entry, Standing, refutes_its_subject

# A numbered result, with the suffix of a part of it, or a named one. Any other suffix marks a step of its proof.
_RESULT = re.compile(
    r"(theorem|thm|lemma|lem|corollary|cor|proposition|prop)"
    r"([-_:. ]?([a-z][-.]?)?\d+([-.]\d+)*[a-z]?(-(lower|upper|[a-z]|[ivx]+))?|[-_:. ](?!.*(step|proof))\D+)",
    re.IGNORECASE,
)
# A claim with no severity is weighed by what it is.
FALSE_RESULT, FALSE_STEP = "result", "step"
WORST_FIRST = ("restate", FALSE_RESULT, "constant", FALSE_STEP, "gap", "harmless")


@dataclass(frozen=True)
class Error:
    """A false claim, and those whose failure comes from it."""

    cause: Entry
    weight: str
    results: list[Entry]  # the false theorems, lemmas and the like among the others
    steps: list[Entry]  # the rest of the others
    affects: list[Standing]  # further results, whose printed proofs rely on one of these

    @property
    def lead(self) -> Entry:
        """The claim that tells an author most: the result that must be restated, if there is one."""
        return next((entry for entry in self.results if entry.record.severity == "restate"), self.cause)


class Errata:
    def __init__(self, source: SourceRecord) -> None:
        self.source = source
        self._standings = Coverage(source).standings
        # A repair is ours and not the authors', so one that fails is no error of theirs.
        self.claims = [Entry(page, r) for page, r in source.checked() if r.kind == "claim" and not r.repairs]
        self.false = {entry.record.id: entry for entry in self.claims if entry.record.is_erratum}
        groups: dict[str, list[Entry]] = {}
        for id, entry in self.false.items():
            groups.setdefault(self._root(id), []).append(entry)
        errors = (self._error(self.false[id], group) for id, group in groups.items())
        self.errors = sorted(errors, key=lambda error: (WORST_FIRST.index(error.weight), -len(error.results)))
        self.typos = [Entry(page, item) for page in source.pages for item in page.items if item.text_kind == "typo"]
        self.not_reproduced = [record for _, record in source.checked() if record.is_not_reproduced]

    def __bool__(self) -> bool:
        return bool(self.errors or self.typos or self.not_reproduced)

    def cause_of(self, record: Record) -> Entry | None:
        return self.false[self._root(record.id)] if record.id in self.false else None

    def _root(self, id: str) -> str:
        """A cause that was not found false explains nothing, so the claim then stands for itself."""
        path = [id]
        while (cause := self.false[path[-1]].record.cause) in self.false and cause not in path:
            path.append(cause)
        return path[-1]

    def _error(self, cause: Entry, group: list[Entry]) -> Error:
        others = [entry for entry in group if entry is not cause]
        results = [entry for entry in others if self._is_result(entry.record)]
        severities = [entry.record.severity for entry in group if entry.record.severity]
        unrated = [FALSE_RESULT if self._is_result(e.record) else FALSE_STEP for e in group if not e.record.severity]
        # A claim that gives no severity takes its cause's, but a false result is never harmless unless it says so.
        inherits = cause.record.severity in ("restate", "constant")
        weights = severities + [w for w in unrated if not severities or (w == FALSE_RESULT and not inherits)]
        affects = [s for s in self._standings if s.entry not in group and any(entry in s.broken for entry in group)]
        steps = [entry for entry in others if entry not in results]
        return Error(cause, min(weights, key=WORST_FIRST.index), results, steps, affects)

    def _is_result(self, record: Record) -> bool:
        speaks_for_one = any(s.entry.record is record and s.id in record.covers for s in self._standings)
        return bool(_RESULT.fullmatch(record.id) or speaks_for_one) and refutes_its_subject(record)


def repairs_of(entry: Entry) -> list[Record]:
    """Its repair, then the repair of that, and so on."""
    chain = [entry.record]
    for other in entry.page.checked:  # a repair comes after what it repairs
        if other.repairs == chain[-1].id:
            chain.append(other)
    return chain[1:]
