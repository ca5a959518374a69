"""The conditions that are in scope at each place of a draft."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from ...notation.reader.sorts import NUMBER
from ...notation.reader.usage import Usage
from .conditions import EVERYTHING, FUNCTION, INTEGER, MATRIX, Condition, Definition, Lifetime, free_indices, hedge
from .document import Boundary, Kind

MAX_CONDITIONS = 300  # in scope at once; the symbols of older ones count as having an unread condition


@dataclass
class _Scope:
    kind: Kind
    outer: list[Condition]
    unit: int  # a statement and its proof are one unit
    stated: list[Condition] = field(default_factory=list)  # in a proof: those of its statement


class Context:
    def __init__(self) -> None:
        self.conditions: list[Condition] = []
        self.forgotten: set[str] = set()
        self.section = self._units = 0
        self.is_denied = False  # whether the relations here are listed, and not asserted
        self._scopes: list[_Scope] = []
        self._statements: dict[int | str, tuple[int, list[Condition], list[Condition]]] = {}  # by unit, and by label
        self._labels: list[str] = []
        self._last: int | None = None  # the statement that has just ended
        self._hidden: list[Condition] = []  # for this sentence only

    @property
    def kind(self) -> Kind | None:
        return self._scopes[-1].kind if self._scopes else None

    @property
    def unit(self) -> int:
        """Running text has a negative one for each section."""
        return self._scopes[-1].unit if self._scopes else -1 - self.section

    def definition(self, name: str) -> Definition | None:
        return next(
            (
                c.definition
                for c in reversed(self.conditions)
                if c.definition and c.definition.name == name and not c.is_remark
            ),
            None,
        )

    def about(self, name: str) -> list[Condition]:
        return [condition for condition in self.conditions if name in condition.subjects and not condition.is_remark]

    def inform(self, usage: Usage) -> None:
        """Of what the names are here."""
        usage.numbers, usage.functions, usage.declared_matrices = set(usage.constants), set(), set()
        for condition in self.conditions:
            is_function = condition.kind == FUNCTION or bool(condition.definition and condition.definition.parameters)
            if is_function and not condition.is_remark:
                usage.functions |= condition.subjects
            elif condition.kind in (NUMBER, INTEGER):
                usage.numbers |= condition.subjects
            usage.declared_matrices |= condition.subjects if condition.kind == MATRIX else set()
        usage.numbers -= usage.functions

    def label(self, name: str) -> None:
        self._labels += [name] * (self.kind is Kind.STATEMENT)

    def cross(self, boundary: Boundary) -> None:
        self.is_denied &= boundary.kind is Kind.PARAGRAPH and self.kind is not None
        if boundary.kind is Kind.PARAGRAPH:
            self.expire(Lifetime.PARAGRAPH) if not self._scopes else None
        elif boundary.kind is Kind.SECTION:
            while self._scopes:
                self._close()
            self.section, self._last = self.section + 1, None
            self.expire(Lifetime.PARAGRAPH, Lifetime.SECTION)
            self._forget_the_last_statement()
        elif boundary.opens:
            self._open(boundary)
        elif any(scope.kind is boundary.kind for scope in self._scopes):
            while self._close() is not boundary.kind:
                pass

    def _forget_the_last_statement(self) -> None:
        self.conditions = [c for c in self.conditions if not (c.has_lapsed and c.lifetime is Lifetime.SECTION)]

    def _open(self, boundary: Boundary) -> None:
        self.expire(Lifetime.PARAGRAPH) if not self._scopes else None
        self._forget_the_last_statement() if boundary.kind in (Kind.STATEMENT, Kind.PROOF) else None
        self._units += 1
        scope = _Scope(boundary.kind, list(self.conditions), self._units)
        if boundary.kind is Kind.PROOF:
            keys: list[int | str | None] = [*boundary.refers_to] or [self._last]
            if found := next(
                (self._statements[key] for key in keys if key is not None and key in self._statements), None
            ):
                scope.unit, before, within = found
                earlier = set(before)
                scope.stated = [c for c in within if c not in earlier]
                self.conditions = [*within, *(c for c in self.conditions if c not in earlier and c not in within)]
            elif not self._scopes:
                self.conditions.append(hedge(boundary.place, "the statement that this proves"))
        self._scopes.append(scope)

    def _close(self) -> Kind:
        scope, within = self._scopes.pop(), self.conditions
        earlier = set(scope.outer)
        own = [condition for condition in within if condition not in earlier and condition.lifetime is Lifetime.SCOPE]
        self.conditions = scope.outer
        if scope.kind is Kind.STATEMENT:
            self._statements |= dict.fromkeys((scope.unit, *self._labels), (scope.unit, scope.outer, within))
            self._last, self._labels = scope.unit, []
        if scope.kind in (Kind.ASSUMPTION, Kind.ALGORITHM):
            is_kept = scope.kind is Kind.ASSUMPTION  # an algorithm's other relations are its tests
            self.add(
                [c for c in own if is_kept or c.declares or c.kind],
                {n for c in own if c.declares and c.over for n in c.subjects},
            )
        elif scope.kind is Kind.DEFINITION:
            self.add([c for c in own if c.definition and not c.is_case])
        elif scope.kind is Kind.STATEMENT:  # the text that follows may argue under its hypotheses
            self.conditions = [*scope.outer, *(_lapsed(c, Lifetime.SECTION) for c in own)]
        return scope.kind

    def expire(self, *lifetimes: Lifetime) -> None:
        self.conditions = [c for c in self.conditions if c.lifetime not in lifetimes]
        if Lifetime.SENTENCE in lifetimes:
            restored = {c.place for c in self._hidden}
            self.conditions = [
                *self._hidden,
                *(c for c in self.conditions if not (c.has_lapsed and c.place in restored)),
            ]
            self._hidden = []

    def add(self, conditions: Sequence[Condition], anew: Collection[str] = (), softly: Collection[str] = ()) -> None:
        """The names in `anew` are declared again, and what was said of them ends. Of those in `softly`, it lapses."""
        stated = {c for scope in self._scopes for c in scope.stated}
        defined = {c.definition.name for c in conditions if c.definition and not c.is_remark}
        cased = {name for c in conditions if c.is_case for name in c.subjects}
        updated, updated_before = _updated(conditions), _updated(self.conditions)
        kept: list[Condition] = []
        for old in self.conditions:
            is_hit = not old.subjects.isdisjoint(anew)
            if (old.definition and old.definition.name in {*defined, *anew}) or (
                old.is_case and old not in stated and old.subjects & cased
            ):
                continue
            if (
                old in stated
                or not (is_hit or old.subjects.intersection(softly))
                or (old.is_remark and not is_hit)
                or (not is_hit and old.kind == INTEGER)
            ):
                kept.append(old)
            elif is_hit and old.formula and old.subjects.intersection(anew) <= updated and not _updated([old]):
                is_a_start = not (old.over or free_indices(old.formula) or old.subjects & updated_before)
                kept.append(old if is_a_start else _lapsed(old, old.lifetime))  # an update leaves its first value
            elif is_hit and _updated([old]) and old.subjects.isdisjoint(updated | defined):
                kept.append(_lapsed(old, old.lifetime))  # only its first value may be new
            elif not is_hit or (old.kind == FUNCTION and old.formula and not old.subjects & defined):
                kept.append(_lapsed(old, old.lifetime))
            elif old.subjects.difference(anew) and not (old.formula or old.definition):
                kept.append(replace(old, subjects=old.subjects.difference(anew)))
        said = {_content(c) for c in conditions}
        self.conditions = [*(c for c in kept if c in stated or _content(c) not in said), *conditions]
        for old in self.conditions[:-MAX_CONDITIONS]:
            self.forgotten |= old.subjects
        self.conditions = self.conditions[-MAX_CONDITIONS:]

    def hide(self, names: Iterable[str]) -> None:
        """For one sentence of a proof, which quantifies over them again."""
        stated = (c for scope in self._scopes for c in scope.stated)
        self._hidden += [c for c in stated if c.subjects.intersection(names) and c in self.conditions and c.formula]
        self.conditions = [_lapsed(c, Lifetime.SENTENCE) if c in self._hidden else c for c in self.conditions]

    def end_cases(self) -> None:
        stated = {c for scope in self._scopes for c in scope.stated}
        self.conditions = [c for c in self.conditions if not c.is_case or c in stated]

    def drop(self, conditions: Collection[Condition]) -> None:
        self.conditions = [c for c in self.conditions if c not in conditions]

    def bearing_on(self, names: Iterable[str]) -> tuple[Condition, ...]:
        """Those that are linked to one of the names, through any others."""
        reached, found, count = {*names, EVERYTHING}, set[Condition](), -1
        while count < len(found):
            count = len(found)
            for condition in self.conditions:
                is_linked = not reached.isdisjoint(condition.mentions if condition.formula else condition.subjects)
                if is_linked and condition not in found:
                    found.add(condition)
                    reached |= set() if condition.is_unread else condition.mentions
        return tuple(condition for condition in self.conditions if condition in found)


def _updated(conditions: Iterable[Condition]) -> set[str]:
    """The sequences that these give a rule for."""
    rules = (c for c in conditions if c.declares and c.over and getattr(c.formula, "head", "") == "==")
    return {name for rule in rules for name in rule.subjects}


def _lapsed(condition: Condition, lifetime: Lifetime) -> Condition:
    return replace(condition, is_remark=True, has_lapsed=True, lifetime=lifetime)


def _content(condition: Condition) -> tuple[object, ...]:
    c = condition
    return (
        c.subjects,
        c.formula,
        c.definition,
        c.kind,
        c.values,
        c.law,
        c.listing,
        c.is_unread,
        c.is_remark,
        c.over,
        c.guards,
        c.lifetime,
    )
