"""What is known at one place of a proof, and proofs that name it.

A fact that was only derived enters the written proof where a step first needs it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...checker.interface.proofs import Proof
from ...language.formulas import TRUE, conjuncts
from ...language.printing import to_text
from ...language.tree import Call, Node

Step = dict[str, Any]  # as in a certificate, but with trees and facts for texts and names
Steps = list[Step]

_SUBPROOFS = ("proof", "given", "defined", "holds", "fails")


@dataclass(eq=False)
class Fact:
    formula: Call  # in normal form
    reference: str | list[Any]
    origin: Step | Callable[[], Step] | None = None  # none if a step that is already in the proof makes it
    whole: Fact | None = None  # of which it is a conjunct

    @cached_property
    def parts(self) -> list[Fact]:
        listed = conjuncts(self.formula)
        if not listed[1:]:
            return [] if self.formula == TRUE else [self]
        path = self.reference if isinstance(self.reference, list) else [self.reference]
        return [Fact(part, [*path, place], whole=self) for place, part in enumerate(listed) if isinstance(part, Call)]

    @cached_property
    def step(self) -> Step | None:
        return self.origin() if callable(self.origin) else self.origin


@dataclass(eq=False)
class Knowledge:
    """The facts at one place. Whatever was proved or derived at a place around it stays available."""

    own: list[Fact]
    outer: Knowledge | None = None
    memory: dict[Any, Any] = field(default_factory=dict)

    def having(self, facts: Iterable[Fact]) -> Knowledge:
        """The same facts lead to the same place, so that a later search goes on from what was found there."""
        parts = [part for fact in facts for part in fact.parts]
        return self.memory.setdefault(("having", *parts), Knowledge(parts, self))  # type: ignore[no-any-return]

    @cached_property
    def facts(self) -> dict[Node, Fact]:
        return {fact.formula: fact for fact in self.own} | (self.outer.facts if self.outer else {})

    def recalled(self, key: Any) -> Any:
        """What was found here or around here. A failure around here says nothing, since more is known now."""
        found = self.memory.get(key)
        return self.outer.recalled(key) if found is None and self.outer else found


def written(steps: Steps, made: frozenset[Fact] = frozenset()) -> Proof:
    proof: Proof = []

    def plain(part: Any) -> Any:
        nonlocal made
        if isinstance(part, Fact):
            source = part
            while source.whole:
                source = source.whole
            if source not in made and source.step:
                add(source.step)
                made |= {source}
            return part.reference
        if isinstance(part, dict):
            return {key: plain(value) for key, value in part.items()}
        return (
            [plain(value) for value in part]
            if isinstance(part, list)
            else to_text(part)
            if isinstance(part, Node)
            else part
        )

    def add(step: Step) -> None:
        if "rule" not in step:  # it only lists facts, so that the parts of what follows do not each derive them
            plain(step)
            return
        nested = [key for key in step if (key in _SUBPROOFS or key.isdigit()) and step["rule"] != "unknowns"]
        own = plain({key: value for key, value in step.items() if key not in nested})
        proof.append(own | {key: written(step[key], made) for key in nested})

    for step in steps:
        add(step)
    return proof
