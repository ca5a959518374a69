"""A draft, from its file to its report."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from ...notation.reader.tex import Problem
from .document import items_of
from .files import expanded_draft
from .findings import Finding, Report
from .judging import Judge
from .line import Line
from .oracle import Oracle
from .walk import Walk


class Referee:
    def __init__(self, file: Path, allowed: Sequence[Path] = ()) -> None:
        """Reads the draft. Raises InputError only if its main file cannot be read."""
        lexemes, theorems, problems = expanded_draft(file, allowed)
        self._file, self._problems = file, list[Problem](problems)
        self._walk = Walk(items_of(lexemes, theorems, self._problems))
        self.lines = list(self._walk.lines())

    def judged(self, oracle: Oracle) -> Iterator[tuple[Line, Finding]]:
        """A statement's conclusions come after the lines of its proof, from which they may follow."""
        judge = Judge(self._walk.terms, oracle)
        for _, lines in groupby(self.lines, key=lambda line: line.unit):
            for line in sorted(lines, key=lambda own: own.is_conclusion):
                yield line, judge.finding(line)

    def report(self, judged: Sequence[tuple[Line, Finding]]) -> Report:
        found = {id(line): finding for line, finding in judged}
        return Report(self._file, [found[id(line)] for line in self.lines], list(dict.fromkeys(self._problems)))
