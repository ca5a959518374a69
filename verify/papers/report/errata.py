"""What is false in a source, for its authors: its results apart from its steps, each with its repairs."""

import re
from collections import Counter
from dataclasses import dataclass

from ..claims.records import Page, Record, SourceRecord
from .coverage import Coverage, Standing, refutes_its_subject

# A numbered result, with the suffix of a part of it, or a named one. Any other suffix marks a step of its proof.
_RESULT = re.compile(
    r"(theorem|thm|lemma|lem|corollary|cor|proposition|prop)"
    r"([-_:. ]?([a-z][-.]?)?\d+([-.]\d+)*[a-z]?(-(lower|upper|[a-z]|[ivx]+))?|[-_:. ](?!.*(step|proof))\D+)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Erratum:
    page: Page
    record: Record
    repairs: list[Record]  # its repair, then the repair of that, and so on
    affects: list[Standing]  # the results whose printed proofs rely on it


class Errata:
    def __init__(self, source: SourceRecord) -> None:
        self.source = source
        # A repair is ours and not the authors', so one that fails is no error of theirs.
        own = [(page, record) for page, record in source.checked() if record.kind == "claim" and not record.repairs]
        standings = Coverage(source).standings
        found = [
            Erratum(page, record, _repairs(page, record), [s for s in standings if (page, record) in s.broken])
            for page, record in own
            if record.is_erratum
        ]
        speaking_for_one = [s.entry.record for s in standings if s.id in s.entry.record.covers]
        named = (e for e in found if _RESULT.fullmatch(e.record.id) or e.record in speaking_for_one)
        self.results = [erratum for erratum in named if refutes_its_subject(erratum.record)]
        self.gaps = [erratum for erratum in found if erratum.record.is_gap]
        self.steps = [erratum for erratum in found if erratum not in self.results + self.gaps]
        self.unrefuted = [s for s in standings if s.broken and not refutes_its_subject(s.entry.record)]
        self.typos = [(page, item) for page in source.pages for item in page.items if item.text_kind == "typo"]
        self.counts = Counter(record.column for _, record in own)

    def mentions(self, word: str) -> bool:
        shown = (record for e in self.results + self.steps + self.gaps for record in (e.record, *e.repairs))
        return any(word in str(record.statement) for record in shown)


def _repairs(page: Page, record: Record) -> list[Record]:
    chain = [record]
    for other in page.checked:  # a repair comes after what it repairs
        if other.repairs == chain[-1].id:
            chain.append(other)
    return chain[1:]
