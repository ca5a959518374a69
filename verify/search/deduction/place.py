"""One place of a proof, and the facts that can be derived there: from a law, an instance, or a proof of their own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

from ...checker.interface.abstract import (
    cited_fact,
    declaring,
    instance_conditions,
    law_at,
    metric_law,
    premise_and_conclusion,
)
from ...checker.interface.proofs import Region, read_stated, spend
from ...language.abstract.formulas import for_all
from ...language.abstract.membership import member
from ...language.abstract.shapes import at_member
from ...language.formulas import TRUE
from ...language.printing import to_text
from ...language.tree import Call, Node, Symbol, variables
from ..reals.drafts import Stuck, attempt
from ..stock import PREFIX, stated
from .algebra import Algebra, closed_terms
from .equations import Equations
from .facts import Fact, Knowledge, Step, Steps
from .ground import by_form, by_real_rules, grounded


class Effort(IntEnum):
    PLAIN = 0  # from the facts as they stand
    LIGHT = 1  # with the instances at the claim's own terms
    FULL = 2  # with laws, and with weights that depend on parameters
    MOVES = 3  # term by term, or by cases
    DEEP = 4  # by two such moves, or by induction
    DEEPEST = 5


class Prover(Protocol):
    algebra: Algebra
    base: Region
    real_steps: int  # the length of a search by the rules for reals
    is_brief: bool  # whether only the quickest ways to add up facts are tried

    def prove(self, place: Place, claim: Call, effort: int) -> Steps | None: ...

    def with_members(self, place: Place) -> tuple[Steps, Place]: ...


@dataclass(frozen=True)
class Place:
    prover: Prover
    known: Knowledge

    @property
    def algebra(self) -> Algebra:
        return self.prover.algebra

    def facts(self, *heads: str) -> list[Fact]:
        return [fact for fact in self.known.facts.values() if fact.formula.head in heads]

    def having(self, facts: Iterable[Fact]) -> Place:
        """The same place for the same facts, so that what was found there is kept."""
        own = tuple(facts)
        key, memory = ("having", own), self.known.memory
        if key not in memory:
            memory[key] = Place(self.prover, self.known.having(own))
        return memory[key]  # type: ignore[no-any-return]

    @property
    def fixed(self) -> list[Node]:
        """The variables that the proof has brought in and that the facts here speak of, the latest first."""
        if "fixed" not in self.known.memory:
            names = frozenset[str]().union(*map(variables, self.known.facts)) - self.algebra.statement.domains.keys()
            self.known.memory["fixed"] = [Symbol(name) for name in [*self.algebra.shapes.known][::-1] if name in names]
        return self.known.memory["fixed"]  # type: ignore[no-any-return]

    def supposing(self, formula: Node) -> tuple[str, Place]:
        """The name that a step is to give the hypothesis, and the place where it holds."""
        name = self.algebra.name()
        return name, self.having([Fact(self.algebra.normal(formula), name)])

    def fixing(self, loop: Call) -> tuple[Step, Symbol, Place]:
        """For a universal claim: the step without its proof, the new variable, and the place where that is a member."""
        key = ("fix", loop.args[1], loop.args[2:])
        if key not in self.known.memory:  # shared by the claims here, so that what is proved of it is too
            self.known.memory[key] = self.fixing_anew(loop)
        return self.known.memory[key]  # type: ignore[no-any-return]

    def fixing_anew(self, loop: Call) -> tuple[Step, Symbol, Place]:
        """As `fixing`, with a variable that nothing else uses."""
        variable = self.algebra.member_of(loop)
        name, inside = self.supposing(member(variable, loop.args[1], self.algebra.shapes))
        return {"rule": "fix", "variable": variable.name, "name": name}, variable, inside

    def generalised(self, fixing: Step, variable: Symbol, source: Node, fact: Fact) -> Fact:
        """What was derived of a variable that this step fixes, for every member."""
        claim = self.algebra.normal(for_all(variable, source, fact.formula))
        proof = [fixing | {"proof": [{"rule": "recall", "of": fact}]}] if claim != TRUE else []
        return self.proved(claim, proof)

    def discharged(self, name: str, premise: Node, fact: Fact) -> Fact:
        """What was derived under a hypothesis of this name, as an implication."""
        claim = self.algebra.normal(Call("implies", (premise, fact.formula)))
        proof = [{"rule": "suppose", "name": name, "proof": [{"rule": "recall", "of": fact}]}] if claim != TRUE else []
        return self.proved(claim, proof)

    def written_vectors(self, claim: Call) -> list[Node]:
        """Those whose norms or products the claim has as it was written. Its normal form has expanded those."""
        written = self.algebra.written.get(claim)
        norms = (term for term in closed_terms([written] if written else []) if term.head in ("norm", "inner"))
        return list(dict.fromkeys(self.algebra.term(vector) for term in norms for vector in term.args))

    def prove(self, claim: Node, effort: int) -> Steps | None:
        with attempt():
            return self.prover.prove(self, self.algebra.normal(claim), effort)
        return None

    def stated(self, claim: Node, effort: int) -> Fact | None:
        formula = self.algebra.normal(claim)
        if formula in self.known.facts:
            return self.known.facts[formula]
        proof = self.prove(formula, effort)
        return None if proof is None else self.proved(formula, proof)

    def evident(self, claim: Node) -> Fact:
        """A fact that is proved only if a proof turns out to need it."""
        formula, name = self.algebra.normal(claim), self.algebra.name()

        def step() -> Step:
            if (proof := Place(self.prover, Knowledge([])).by_real_rules(formula)) is None:
                raise Stuck
            return {"rule": "state", "name": name, "fact": formula, "proof": proof}

        return Fact(formula, name, step)

    def by_real_rules(self, claim: Call) -> Steps | None:
        ground = grounded(self.algebra, claim, [], Equations(self.algebra, []), self.prover.base)
        return ground.settled() or self._by_cases(claim) or by_real_rules(ground, 0, 20) or by_form(ground, 20)

    def _by_cases(self, claim: Call) -> Steps | None:
        """On the condition of a conditional, if each case leaves nothing to prove."""
        for base in self.algebra.atoms(claim):
            if not (isinstance(base, Call) and base.head == "if"):
                continue
            cases = base.args[0], self.algebra.opposite(base.args[0])
            if all(self.algebra.equated(claim, case, None) == TRUE for case in cases):
                name = self.algebra.name()
                case = [{"rule": "recall", "equations": [{"by": name}]}]
                return [{"rule": "either", "on": base.args[0], "name": name, "holds": case, "fails": case}]
        return None

    def proved(self, claim: Node, proof: Steps) -> Fact:
        return self.made({"rule": "state", "fact": claim, "proof": proof}, claim)

    def made(self, step: Step, formula: Node) -> Fact:
        name = self.algebra.name()
        return Fact(self.algebra.normal(formula), name, {**step, "name": name})

    def _once(self, key: tuple[object, ...], effort: int, derive: Callable[[], Fact | None]) -> Fact | None:
        memory, tried = self.known.memory, ("tried", key, self.prover.real_steps * (effort >= Effort.FULL))
        if (found := self.known.recalled(key)) is None and memory.get(tried, -1) < effort:
            spend(3)
            with attempt():
                found = memory[key] = derive()
            memory[tried] = effort  # only now, since the work may run out
        return found  # type: ignore[no-any-return]

    def _given(
        self, step: Step, premise: Node, conclusion: Node, effort: int, given: Steps | None = None
    ) -> Fact | None:
        given = self.prove(premise, effort) if given is None else given
        return None if given is None else self.made({**step, "given": given}, conclusion)

    def law(self, name: str, effort: int = Effort.LIGHT, given: Steps | None = None, **values: Node) -> Fact | None:
        def derive() -> Fact | None:
            premise, conclusion = self.parts_of_law(name, **values)
            return self._given({"rule": "law", "law": name, "at": values}, premise, conclusion, effort, given)

        return self._once(("law", name, *values.items()), effort + (given is not None) * len(Effort), derive)

    def parts_of_law(self, name: str, **values: Node) -> tuple[Node, Node]:
        key = (name, *values.items())
        if key not in self.algebra.laws:
            spend(10)
            self.algebra.laws[key] = (metric_law if name == "metric" else law_at)(name, values, self.algebra.shapes)
        return self.algebra.laws[key]

    def cited(self, id: str, **values: Node) -> Fact | None:
        """A stored lemma of `verify.lemmas`, with its conditions met."""
        algebra, key = self.algebra, ("cited", id, *values.items())
        if (known := self.known.recalled(key)) is not None or not (lemma := stated(id)):
            return known  # type: ignore[no-any-return]
        statement, at = algebra.statement, {name: to_text(value) for name, value in values.items()}
        for name in frozenset[str]().union(*map(variables, values.values())) - statement.domains.keys():
            statement = declaring(statement, name, algebra.shapes.of(Symbol(name)))
        with attempt():
            formula = cited_fact(statement, read_stated({"statement": lemma}), at)
            fact = self.made({"rule": "apply", "lemma": PREFIX + id, "at": at}, formula)
            self.known.memory[key] = self.detached(fact, Effort.FULL) if fact.formula.head == "implies" else fact
        return self.known.memory.get(key)

    def instance(self, universal: Fact, value: Node, effort: int = Effort.PLAIN) -> Fact | None:
        def derive() -> Fact | None:
            conditions = instance_conditions(value, universal.formula.args[1], self.algebra.shapes)
            step = {"rule": "instantiate", "of": universal, "value": value}
            return self._given(step, conditions, self.algebra.at(universal.formula, value), effort)

        return self._once(("instance", universal, value), effort, derive)

    def detached(self, fact: Fact, effort: int, part: int = 0) -> Fact | None:
        def derive() -> Fact | None:
            step = {"rule": "detach", "of": fact, **({"part": part} if part else {})}
            return self._given(step, *premise_and_conclusion(fact.formula, part, self.algebra), effort)

        return self._once(("detach", fact, part), effort, derive)

    def obtaining(self, fact: Fact) -> tuple[Step, Place]:
        variable, source = self.algebra.member_of(fact.formula), fact.formula.args[1]
        own = Call("and", (member(variable, source, self.algebra.shapes), at_member(fact.formula, variable), TRUE))
        name, after = self.supposing(own)
        return {"rule": "obtain", "of": fact, "variable": variable.name, "name": name}, after


def found(*facts: Fact | None) -> Iterator[Fact]:
    return (fact for fact in facts if fact is not None)
