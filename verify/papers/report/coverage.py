"""Which records account for a source's numbered items, and what each error costs the theorems that rely on it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...checker.outcomes import Verdict
from ...language.errors import InputError
from ...language.heads import POWERS
from ...language.statement import read_statement
from ...language.tree import Call, Node, Number, Symbol, variables
from ..claims.records import GAPS, PARTIAL, Page, Record, SourceRecord

STANDS, FALLS, RESTATED = "stands", "falls", "must be restated"
UNREFUTED, UNDECIDED = "not proved; no counterexample found", "not decided"
_PARTLY = {"case": "holds in a special case; not decided in general", "step": "not decided: one step is checked"}
_RESCALED = {"proved": "stands with another constant"}
_RESCALED |= dict.fromkeys(("supported", PARTIAL), "needs another constant")

_MAIN = re.compile(r"(theorem|lemma|corollary|proposition)-", re.IGNORECASE)
_NUMBERED_RESULT = re.compile(_MAIN.pattern + r"\d+([-.]\d+)*", re.IGNORECASE)
_WORST_FIRST = ("refuted", "undefined", GAPS, "unknown", "", "supported", PARTIAL, "proved")

Graph = dict[str, list[str]]  # each item, and those that its proof uses


class Entry(NamedTuple):
    page: Page
    record: Record


@dataclass(frozen=True)
class Standing:
    id: str
    entry: Entry
    outcome: str
    repair: Entry | None
    proved: list[Entry]  # its other repairs that are proved whole; or with none, its parts that are
    open: list[Entry]  # its parts that are not decided
    broken: list[Entry]  # the false statements that its printed proof relies on, but not those behind a false result


def _ids_extended_by(id: str) -> set[str]:
    """Itself and each part before a dash, with and without a panel's letter."""
    stems = {id, *(id[:place] for place, sign in enumerate(id) if sign == "-")}
    return stems | {stem[:-1] for stem in stems if stem[-2:-1].isdigit() and "a" <= stem[-1] <= "z"}


class Coverage:
    def __init__(self, source: SourceRecord) -> None:
        self.source = source
        self._entries = [Entry(page, record) for page in source.pages for record in page.items]
        self._accounts: dict[str, list[Entry]] = {}
        for entry in self._entries:
            for id in {*entry.record.covers, *_ids_extended_by(entry.record.id)}:
                self._accounts.setdefault(id, []).append(entry)

    def accounts(self, id: str) -> list[Entry]:
        return list(self._accounts.get(id, ()))

    def decisive(self, id: str) -> Entry | None:
        """The record that speaks for an item: the one with its id, or else the worst of those that are no repair."""
        found = [entry for entry in self.accounts(id) if entry.record.id == id or not entry.record.repairs]
        about_it = [entry for entry in found if entry.record.id == id]
        about_it = about_it or [entry for entry in found if _subject(entry.record) == id]
        return min(about_it or found, key=lambda entry: _WORST_FIRST.index(entry.record.column), default=None)

    @cached_property
    def uses(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for _, record in self._entries:
            if record.uses and (subject := _subject(record)):
                found[subject] = list(dict.fromkeys([*found.get(subject, ()), *record.uses]))
        return found

    @cached_property
    def standings(self) -> list[Standing]:
        own = [record.id for _, record in self._entries if _NUMBERED_RESULT.fullmatch(record.id)]
        main = [id for id in dict.fromkeys([*self.source.numbered, *own, *self.uses]) if _MAIN.match(id)]
        wanted = [id for id in main if id in self.source.numbered or not self.source.numbered]
        return [self._standing(id, entry) for id in wanted if (entry := self.decisive(id))]

    @cached_property
    def proofs(self) -> dict[str, Graph]:
        """A graph for each main result, down to the other main results; and one for each proof that none uses."""
        roots = dict.fromkeys([*(standing.id for standing in self.standings), *filter(_MAIN.match, self.uses)])
        inner = [self.decisive(id) for used in self.uses.values() for id in used]
        roots |= dict.fromkeys(id for id in self.uses if self.decisive(id) not in inner)
        return {id: graph for id in roots if (graph := self._graph(id, stops_at=_MAIN.match))[id]}

    @property
    def between_results(self) -> Graph:
        """Which main results the proof of each uses."""
        reached = {
            id: [other for other in graph if other != id and _MAIN.match(other)] for id, graph in self.proofs.items()
        }
        joined = {id: used for id, used in reached.items() if used and _MAIN.match(id)}
        return {other: [] for used in joined.values() for other in used} | joined

    def _standing(self, id: str, entry: Entry) -> Standing:
        record = entry.record
        repairs = (e for e in self._entries if e.record.repairs == record.id or e.record.id == f"{id}-repair")
        repair = next((found for found in repairs if found.record.kind == "claim"), None)
        outcome = {Verdict.PROVED.value: STANDS, Verdict.SUPPORTED.value: UNREFUTED}.get(record.verdict, UNDECIDED)
        if record.is_partial:
            outcome = _PARTLY[record.scope or ""]
        elif refutes_its_subject(record):
            is_rescaled = repair and _differ_in_constants_only(record, repair.record)
            is_rescaled = record.severity == "constant" if record.severity else is_rescaled
            outcome = RESTATED if record.severity == "restate" else FALLS
            outcome = _RESCALED.get(repair.record.column, outcome) if repair and is_rescaled else outcome
        relied_on = (self.decisive(used) for used in self._graph(id, stops_at=self._is_false_result))
        broken = {found.record.id: found for found in relied_on if found and found.record.is_erratum and found != entry}
        others = [found for found in self.accounts(id) if found not in (entry, repair)]
        whole = [found for found in others if found.record.column == Verdict.PROVED]
        repaired = [found for found in whole if found.record.repairs or found.record.id.endswith("-repair")]
        is_settled = any(found and found.record.column == Verdict.PROVED for found in (entry, repair))
        undecided = [found for found in others if _is_open(found.record)]
        return Standing(id, entry, outcome, repair, repaired if is_settled else whole, undecided, list(broken.values()))

    def _is_false_result(self, id: str) -> bool:
        entry = self.decisive(id)
        return bool(_MAIN.match(id) and entry and refutes_its_subject(entry.record))

    def _graph(self, root: str, stops_at: Callable[[str], object]) -> Graph:
        found, graph = [root], {}
        for id in found:
            entry = self.decisive(id)
            used = self.uses.get(id) or (entry.record.uses if entry else [])
            graph[id] = [] if id != root and stops_at(id) else used
            found += [other for other in graph[id] if other not in found]
        return graph


def refutes_its_subject(record: Record) -> bool:
    """A false case does. A false step does not, unless the way from it to the printed statement is argued."""
    return record.is_erratum and not record.is_gap and (record.scope != "step" or bool(record.argued))


def _is_open(record: Record) -> bool:
    if record.kind == "claim":
        return not record.has_certificate
    return record.kind == "text" and record.text_kind == "not checkable"


def _subject(record: Record) -> str:
    return record.id or next(iter(record.covers), "")


def _differ_in_constants_only(claim: Record, repair: Record) -> bool:
    try:
        statements = [read_statement(**record.statement or {}) for record in (claim, repair)]
    except InputError:
        return False
    first, second = ([_shape(tree) for tree in (found.claim, *found.assumptions)] for found in statements)
    return first == second


def _shape(tree: Node) -> object:
    """The tree less its constant factors. Exponents are part of the shape: they set a bound's rate."""
    if isinstance(tree, Number) or (not variables(tree) and _is_plain_number(tree)):
        return None
    if isinstance(tree, Symbol) and tree.label:
        return "loop variable", tree.label  # its name holds a serial number, which a constant can shift
    if not isinstance(tree, Call):
        return tree
    if tree.head in POWERS:
        return tree.head, _shape(tree.args[0]), tree.args[1]
    parts = list(map(_shape, tree.args))
    if tree.head in ("*", "/") and parts[1] is None:
        return parts[0]
    return parts[1] if tree.head == "*" and parts[0] is None else (tree.head, *parts)


def _is_plain_number(tree: Node) -> bool:
    heads = ("+", "-", "*", "/", "**", "sqrt", "log", "exp", "pi")
    return not isinstance(tree, Call) or (tree.head in heads and all(map(_is_plain_number, tree.args)))
