"""Proofs while they are being written, and what a tactic may ask of the prover."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol

from ...checker.interface.proofs import Exhausted, Goal, Proof, Region, Step, limited, resolve, spend
from ...checker.outcomes import CertificateError, Undecided, Undefined
from ...language.errors import InputError
from ...language.printing import to_text
from ...language.statement import Statement
from ...language.tree import ZERO, Call, Node, negation, variables
from ...numeric.balls import NoEstimate
from ...numeric.probes import Probes

GUESS_WORK = 4_000
GUESS_GROWTH = 2.5


class Stuck(Exception):
    """This line of proof leads nowhere."""


def attempt() -> suppress:
    """A tactic that proposes in floats overflows on vast coefficients, and that too is only a dead end."""
    return suppress(Stuck, Undecided, Undefined, InputError, CertificateError, NoEstimate, OverflowError)


class SubgoalProver(Protocol):
    statement: Statement
    anchors: Mapping[str, Node]
    spare_names: Sequence[str]  # for new variables

    def close(self, goal: Goal, depth: int) -> Proof: ...

    def probes(self, region: Region) -> Probes: ...

    def read(self, text: str, sort: str) -> Node: ...

    def about(self, lemma: Statement) -> SubgoalProver: ...


@dataclass(frozen=True)
class Draft:
    """The steps so far, and the goal that they leave. `depth` is how many more guesses may be nested."""

    prover: SubgoalProver
    goal: Goal
    depth: int
    steps: tuple[Step, ...] = ()

    @property
    def region(self) -> Region:
        return self.goal.region

    @property
    def probes(self) -> Probes:
        return self.prover.probes(self.region)

    def deeper(self) -> Draft:
        if self.depth <= 0:
            raise Stuck
        return replace(self, depth=self.depth - 1)

    def guessing(self, way: Callable[..., Proof], *arguments: object, scale: float = 1) -> Iterator[Proof]:
        """The proof, if one is found with the work that a guess at this depth deserves."""
        proofs = []
        with attempt(), suppress(Exhausted), limited(scale * GUESS_WORK * GUESS_GROWTH**self.depth):
            proofs.append(way(*arguments))
        spend(GUESS_WORK / 100)  # the whole search may be out of work
        return iter(proofs)

    def at_a_glance(self) -> Draft:
        """A draft whose subgoals must be evident, once they are seen to be defined."""
        return replace(self, depth=-1)

    def aiming_at(self, fact: Call) -> Draft:
        return Draft(self.prover, Goal(self.region, self.relation(fact)), self.depth)

    def within(self, region: Region) -> Draft:
        return Draft(self.prover, replace(self.goal, region=region), self.depth)

    def closing(self, premises: Mapping[str, Goal]) -> dict[str, Proof]:
        """A proof of each. One that holds fewer variables than this goal may have one more guess."""
        if not all(Draft(self.prover, goal, 0).is_plausible(goal.claim) for goal in premises.values()):
            raise Stuck
        easier = {part: variables(goal.claim) < variables(self.goal.claim) for part, goal in premises.items()}
        easier["defined"] = True
        hardest_first = sorted(premises, key=easier.__getitem__)
        proofs = {part: self.prover.close(premises[part], max(self.depth + easier[part], -1)) for part in hardest_first}
        return {part: proofs[part] for part in premises}

    def as_read(self, tree: Node, sort: str = "number") -> Node:
        """The resolved tree that the checker makes of this one's text."""
        return resolve(self.prover.read(to_text(tree), sort), self.region)

    def relation(self, tree: Node) -> Call:
        relation = self.as_read(tree, "formula")
        if not isinstance(relation, Call):
            raise Stuck
        return relation

    def adding(self, rule: str, fact: Call, **fields: object) -> Draft:
        return self._with({"rule": rule, "fact": to_text(fact), **fields})

    def having(self, fact: Call) -> Draft:
        """With a proof of one more relation."""
        return self.including(fact, self.aiming_at(fact).continued())

    def including(self, fact: Call, proof: Proof) -> Draft:
        """A step that ended the fact's own proof now names the fact, so that this proof can go on."""
        draft = self
        for step in proof:
            draft = draft._with({"rule": step["rule"], "fact": to_text(fact)} | step)
        return draft

    def _with(self, step: Step) -> Draft:
        if self.region.is_empty:
            return self
        fact = self.relation(self.prover.read(step["fact"], "formula"))
        return replace(self, goal=self.goal.assuming(fact).advanced(), steps=(*self.steps, step))

    def finished(self) -> Proof:
        if not self.goal.is_evident():
            raise Stuck
        return list(self.steps)

    def continued(self) -> Proof:
        return [*self.steps, *self.prover.close(self.goal, self.depth)]

    def by_cases(self, on: Call, each: Callable[[Draft], Proof] = continued) -> Proof:
        condition = self.relation(on)
        if self.region.truth(condition) is not None:
            raise Stuck
        branches = (Draft(self.prover, self.goal.assuming(c), self.depth) for c in (condition, negation(condition)))
        holds, fails = ([] if branch.region.is_empty else each(branch) for branch in branches)
        return [*self.steps, {"rule": "cases", "on": to_text(on), "holds": holds, "fails": fails}]

    def by_sign(self, tree: Node) -> Proof:
        """Cases that narrow down the sign of a tree."""
        signs = self.region.signs(tree)
        return self.by_cases(Call(">=" if {-1, 1} <= signs else ">" if 1 in signs else "<", (tree, ZERO)))

    def seen_signs(self, tree: Node) -> set[int]:
        """The signs that a tree takes at some points of the region."""
        return {sign for sign in self.probes.signs(tree) if sign is not None}

    def is_plausible(self, formula: Node) -> bool:
        return not any(self.probes.fails(formula))


Tactic = Callable[[Draft, Call], Iterator[Proof]]
