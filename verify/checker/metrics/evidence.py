"""What a certificate offers for the values that the checker does not work out by itself."""

from dataclasses import dataclass, field
from typing import Any

from flint import fmpq

from ...language.errors import TooLarge
from ...language.expansion import read_rational
from ...language.printing import to_text
from ...language.samples import Sample
from ...language.tree import Call
from .. import fields
from ..outcomes import Undecided

MAX_ENTRIES = 1_000

Entry = dict[str, Any]


@dataclass
class Evidence:
    """Entries by the text of the call that they are about. Each is checked when it is used."""

    entries: dict[str, Entry] = field(default_factory=dict)

    @staticmethod
    def listed(entries: list[Any]) -> "Evidence":
        if len(entries) > MAX_ENTRIES:
            raise TooLarge(f"there is evidence for more than {MAX_ENTRIES:,} metric values")
        return Evidence({_subject(entry): entry for entry in entries})

    def has(self, use: Call) -> bool:
        return bool(self.entries) and to_text(use) in self.entries

    def about(self, use: Call, problem: Any) -> Entry:
        """`problem` is the optimisation that the entry has to settle."""
        subject = to_text(use)
        if subject not in self.entries:
            raise Undecided(f"there is no evidence for the value of {subject[:80]}")
        return self.entries[subject]


def read_rationals(entry: Entry, name: str) -> list[fmpq]:
    return [fmpq(*read_rational(text).as_integer_ratio()) for text in fields.field(entry, name, list)]


def _subject(entry: Any) -> str:
    if isinstance(entry, dict) and "of" in entry:
        return fields.field(entry, "of", str)
    name, sample = fields.field(entry, "metric", str), Sample.from_json(fields.field(entry, "sample", dict))
    return f"{name}({to_text(sample.to_tree())})"
