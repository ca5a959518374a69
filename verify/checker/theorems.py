"""Theorems, which only a `ProofChecker` can make, and the one loop that applies every rule."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import InitVar, dataclass, replace
from importlib import import_module
from typing import Any, cast

from ..language.domains import Range
from ..language.printing import to_text
from ..language.statement import Statement
from ..language.tree import Call, Node
from .definedness import resolve
from .fields import Proof, Step, field
from .goals import Goal, Reduction, goal_of
from .outcomes import CertificateError
from .region import Region
from .rules.hypotheses import assume, generalize, have, known, use
from .rules.lemmas import cite, inline_lemma
from .rules.reals import REAL_RULES, as_relation
from .work import spend

MAX_STEPS = 2_000
MAX_KEPT_THEOREMS = 1_000
BY_TEXTBOOK: Proof = [{"rule": "textbook"}]

# With no `fact`, these prove the goal itself.
_CLOSING: tuple[str, ...] = ("cases", "substitute", "change", "known", "generalize", "total", "fix", "suppose", "parts")
_CLOSING += ("choose", "either", "witness", "recall", "combine", "unknowns")
_SEAL = object()
_LATEST_WHOLE: OrderedDict[object, Theorem] = OrderedDict()  # of whole statements, without their traces

Rule = Callable[["ProofChecker", Step, Goal], Reduction]
Derived = Mapping[str, Callable[..., Any]]  # untrusted rules, each of which must give the sequent that proves its goal


@dataclass(frozen=True)
class Inference:
    """A step that was accepted: the goal that it was applied to, and the theorems of its premises."""

    step: Step
    goal: Goal
    premises: dict[str, Theorem]
    detail: Any


@dataclass(frozen=True, eq=False)
class Theorem:
    """A goal that was proved, with the trace of its proof: the steps, and the goal that was evident after them."""

    statement: Statement  # whose variables it speaks of
    goal: Goal
    steps: list[Inference]
    remainder: Goal | None
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("only the checker's rules make a theorem")


class ProofChecker:
    """Checks proofs whose texts are in the variables and definitions of one statement."""

    def __init__(self, statement: Statement, derived: Derived | None = None) -> None:
        self.statement, self.derived = statement, derived or {}
        self.declared = statement.domains.keys()
        self._lemmas: dict[str, Theorem] = {}
        self.textbook: set[str] = set()  # the theorems that were taken without proof
        self._steps = 0
        self.memory: dict[type, Any] = {}  # for what a rule would otherwise work out again at each step

    def about(self, statement: Statement) -> ProofChecker:
        """A checker for another statement, with the same table of lemmas."""
        checker = ProofChecker(statement, self.derived)
        checker._lemmas, checker.memory, checker.textbook = self._lemmas, self.memory, self.textbook
        return checker

    def add_lemma(self, name: str, statement: Statement, base: Region, steps: Proof) -> None:
        """Prove a whole statement, which later proofs may then cite. Many certificates share one, so it is kept."""
        if name in self._lemmas:
            raise CertificateError(f"two lemmas have the name {name[:40]!r}")
        key = (checker := self.about(statement))._all_that_is_read(base, steps)
        known = _LATEST_WHOLE.get(key) if steps != BY_TEXTBOOK else None
        self._lemmas[name] = _kept(key, known or checker.check_whole(base, steps))

    def check_whole(self, base: Region, steps: Proof) -> Theorem:
        """Of the statement itself, which alone may be a textbook's, and which a later certificate may cite."""
        goal, key = goal_of(self.statement, Region(metrics=base.metrics)), self._all_that_is_read(base, steps)
        if steps != BY_TEXTBOOK:
            _kept(key, theorem := self.check(goal, steps))
            return theorem
        from .textbook import textbook_name

        if (name := textbook_name(self.statement)) is None:
            raise CertificateError("this is none of the textbook theorems")
        self.textbook.add(name)
        return Theorem(self.statement, goal, [Inference(steps[0], goal, {}, name)], None, _SEAL)

    def _all_that_is_read(self, base: Region, steps: Proof) -> object:
        statement = self.statement
        text = repr((statement.written, statement.scope.definitions, steps, base.metrics and base.metrics.entries))
        return text, *((name, lemma) for name, lemma in self._lemmas.items() if repr(name) in text)

    def lemma(self, name: str) -> Theorem:
        if name not in self._lemmas:
            raise CertificateError(f"no earlier lemma has the name {name[:40]!r}")
        return self._lemmas[name]

    def check(self, goal: Goal, steps: Proof) -> Theorem:
        """Raises CertificateError, Undecided or Undefined unless the steps prove the goal."""
        checker, statement, given, inferences = self, self.statement, goal, list[Inference]()
        for position, step in enumerate(steps, start=1):
            goal = goal.advanced()
            if goal.region.is_empty:
                break  # nothing is left to prove
            name = field(step, "rule", str)
            is_closing = (name in _CLOSING or name in self.derived) and "fact" not in step
            if is_closing and position < len(steps):
                raise CertificateError("a step follows the one that ends the proof")
            fact = None if is_closing or name in FORWARD else checker.relation(field(step, "fact", str), goal.region)
            inference, rest, checker = checker._apply(step, Goal(goal.region, fact) if fact else goal)
            inferences.append(inference)
            if is_closing:
                return Theorem(statement, given, inferences, None, _SEAL)
            goal = goal.assuming(fact) if fact else rest
        goal = goal.advanced()
        if not goal.is_evident():
            raise CertificateError(f"{to_text(goal.claim)} is false where the proof needs it")
        return Theorem(statement, given, inferences, goal, _SEAL)

    def _apply(self, step: Step, goal: Goal) -> tuple[Inference, Goal, ProofChecker]:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise CertificateError(f"a proof has at most {MAX_STEPS:,} steps")
        reduction = _rule("derived" if step["rule"] in self.derived else step["rule"])(self, step, goal)
        checker = self.about(reduction.statement) if reduction.statement else self
        premises = {part: checker.check(left, field(step, part, list)) for part, left in reduction.subgoals.items()}
        after = self.about(reduction.widened) if reduction.widened else self
        return Inference(step, goal, premises | dict(reduction.proved), reduction.detail), reduction.rest or goal, after

    def declare(self, name: str) -> None:
        self.statement = replace(self.statement, domains={**self.statement.domains, name: Range()})

    def variable(self, step: Step, region: Region) -> str:
        name = field(step, "variable", str)
        if not isinstance(self.statement.domains.get(name), Range) or name in region.values:
            raise CertificateError(f"{name[:40]!r} is not a real variable here")
        return name

    def number(self, step: Step, name: str, region: Region) -> Node:
        return resolve(self.read(field(step, name, str), "number"), region)

    def relation(self, text: object, region: Region) -> Call:
        if not isinstance(text, str):
            raise CertificateError("a relation must be text")
        return as_relation(resolve(self.read(text, "formula"), region))

    def read(self, text: str, sort: str) -> Node:
        tree = self.statement.read(text, sort)
        spend(tree.size)  # with definitions put in, a short text can be long
        return tree


def _kept(key: object, theorem: Theorem) -> Theorem:
    """An earlier one stays, since it is part of the keys of those that cite it."""
    _LATEST_WHOLE[key] = kept = _LATEST_WHOLE.pop(key, Theorem(theorem.statement, theorem.goal, [], None, _SEAL))
    if len(_LATEST_WHOLE) > MAX_KEPT_THEOREMS:
        _LATEST_WHOLE.popitem(last=False)
    return kept


# These add a hypothesis or a guard, and the proof goes on.
FORWARD_RULES: dict[str, Rule] = {"have": have, "assume": assume, "use": use, "cite": cite}
FORWARD = (*FORWARD_RULES, "state", "instantiate", "detach", "law", "obtain", "apply")
_GENERAL: dict[str, Rule] = {**FORWARD_RULES, "known": known, "generalize": generalize, "lemma": inline_lemma}
_HOMES = {  # a module and a function
    "derived": ("sequents", "by_derived_rule"),
    "differences": ("differences", "by_differences"),
    "property": ("properties", "by_property"),
    "replace": ("properties", "by_replacing"),
}


def _rule(name: str) -> Rule:
    """Most rules are loaded on first use, so that a claim about reals does not trust them."""
    if name in _HOMES:
        return cast(Rule, getattr(import_module(f".rules.{_HOMES[name][0]}", __package__), _HOMES[name][1]))
    if name in REAL_RULES:
        return lambda checker, step, goal: Reduction(REAL_RULES[name](checker, step, goal))
    if name in _GENERAL:
        return _GENERAL[name]
    from .rules.abstract.table import RULES

    if name not in RULES:
        raise CertificateError(f"there is no rule {name[:40]!r}")
    return RULES[name]
