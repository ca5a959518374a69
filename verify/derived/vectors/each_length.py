"""A proof for each of a few lengths, as sequents: a vector of a known length is the list of its entries."""

from collections.abc import Iterator, Mapping

from ...checker.interface.proofs import Goal, Proof, Region, Step, Theorem, goal_of, real_statement
from ...checker.interface.sequents import Derivation, Prove, Sequent, SequentRules, field, is_index
from ...checker.outcomes import CertificateError
from ...language.abstract.domains import indices
from ...language.binding import fresh, generator, substitute
from ...language.formulas import TRUE, conjunction, has_value
from ...language.heads import ENTRY, SUM_OF
from ...language.printing import to_text
from ...language.statement import Statement
from ...language.tree import ONE, Call, Node, Symbol, number, rational_value
from .. import lemmas
from ..reasoning import Reasoning, sides
from .lengths import MAX_CASES, Sizes, every_size, scalar_domains, with_sizes


def derive(statement: Statement, step: Step, _base: Region, prove: Prove) -> Derivation:
    """Its detail is the statement, and a theorem for each choice of sizes."""
    proofs, cases = field(step, "lengths", list), every_size(statement)
    if cases is None or len(cases) != len(proofs) or not all(isinstance(proof, list) for proof in proofs):
        raise CertificateError(f"each of at most {MAX_CASES} lengths that the statement allows needs a proof")
    theorems = []
    for sizes, proof in zip(cases, proofs, strict=True):
        fixed = with_sizes(statement, sizes)
        theorems.append((sizes, prove(fixed, goal_of(fixed), proof)))
    reasoning = Reasoning(SequentRules(statement), prove)
    region = reasoning.advanced(goal_of(statement)).region
    sequent = _Cases(reasoning, region, cases).joined({}, (theorem for _, theorem in theorems))
    for guarded in reasoning.guards:
        sequent = reasoning.rules.detached(sequent, reasoning.rules.assumed(guarded.guards[0]))
    return Derivation(reasoning.concluded(sequent, reasoning.guards), {}, (statement, theorems))


class _Cases:
    def __init__(self, reasoning: Reasoning, region: Region, cases: list[Sizes]) -> None:
        self._reasoning, self._rules, self._statement = reasoning, reasoning.rules, reasoning.rules.statement
        self._scalars = real_statement(self._statement, scalar_domains(self._statement), TRUE, ())
        self._region = region
        self._values = {name: list(dict.fromkeys(sizes[name] for sizes in cases)) for name in cases[0]}

    def joined(self, sizes: Mapping[str, Sequent], theorems: Iterator[Theorem]) -> Sequent:
        """It meets the cases in the order of `every_size`."""
        name = next((name for name in self._values if name not in sizes), None)
        if name is None:
            return self._in_case(sizes, next(theorems))
        equations = [Call("==", (Symbol(name), value)) for value in self._values[name]]
        proof: Proof = []
        for value in reversed(self._values[name][:-1]):
            proof = [{"rule": "cases", "on": f"{name} <= {to_text(value)}", "holds": [], "fails": proof}]
        is_one = self._reasoning.prove(self._scalars, Goal(self._region, Call("or", tuple(equations))), proof)
        cases = [self.joined({**sizes, name: self._rules.assumed(equation)}, theorems) for equation in equations]
        return self._rules.either(self._reasoning.using(is_one), cases)

    def _in_case(self, sizes: Mapping[str, Sequent], theorem: Theorem) -> Sequent:
        statement, reasoning = self._statement, self._reasoning.branch()
        names = (name for name in theorem.statement.domains if name not in statement.domains)
        lengths = {vector: self._length(reasoning, length, sizes) for vector, length in statement.scope.vectors.items()}
        values, equations, with_gaps, lists = dict[str, Node](), dict(sizes), dict[str, Node](), dict[str, Node]()
        for vector, length in lengths.items():
            entries = self._entries(reasoning, vector, length)
            lists[vector] = with_gaps[vector] = Call(",", tuple(entries))
            if entries and vector in statement.simplices:
                equations[(gap := fresh("x")).name] = self._last_share(reasoning, vector, length, entries)
                entries, with_gaps[vector] = entries[:-1], Call(",", (*entries[:-1], gap))
            values |= {next(names): entry for entry in entries}
        parts = statement.claim, *statement.guards
        sequent = self._rules.instance(theorem, values, reasoning.known, len(theorem.goal.guards) - len(parts) + 1)
        sequent = self._rules.replaced(sequent, equations, *(substitute(part, with_gaps) for part in parts))
        for vector, length in lengths.items():
            lists[vector] = gap = fresh("z")
            sequent = self._rules.listing(sequent, vector, length, gap.name, *(substitute(p, lists) for p in parts))
            del lists[vector]
        return sequent

    def _length(self, reasoning: Reasoning, length: Node, sizes: Mapping[str, Sequent]) -> Sequent:
        """That it is a number."""
        there = reasoning.equated(length, sizes)
        is_number = Call("==", (sides(there)[1], number(rational_value(sides(there)[1]) or 0)))
        return reasoning.chained(there, reasoning.evident(self._scalars, Region(), is_number))

    def _entries(self, reasoning: Reasoning, vector: str, is_count: Sequent) -> list[Node]:
        """It learns that they have values."""
        (length, count), gap = sides(is_count), fresh("n")
        places = [number(place) for place in range(int(rational_value(count) or 0))]
        if places:
            facts = conjunction([Call(">=", (gap, ONE)), *(fact for place in places for fact in is_index(place, gap))])
            of_count = reasoning.evident(self._scalars, Region(), substitute(facts, {gap.name: count}))
            reasoning.learn(self._rules.replaced(of_count, {gap.name: is_count}, facts))
            reasoning.learn_values(is_count, length)
            have_values = reasoning.lemma(lemmas.entries("vector"), a=Symbol(vector), K=length)
            reasoning.learn(*(self._rules.at(have_values, place, reasoning.known) for place in places))
        return [Call(ENTRY, (Symbol(vector), place)) for place in places]

    def _last_share(self, reasoning: Reasoning, vector: str, is_count: Sequent, entries: list[Node]) -> Sequent:
        """That it is what the others leave of 1. It learns the others' ranges."""
        rules, (length, count), gap = self._rules, sides(is_count), fresh("z")
        positive, _, is_one = rules.parts(reasoning.lemma(lemmas.entries("simplex"), a=Symbol(vector), K=length))
        reasoning.learn(*(rules.at(positive, number(place), reasoning.known) for place in range(len(entries))))
        values = {f"x{place}": entry for place, entry in enumerate(entries)}
        shares, total = reasoning.branch(values), _sum_of(Call(",", tuple(map(Symbol, values))), count)
        listed = shares.at_values(total)
        is_listed = rules.has_value(listed, shares.evident(self._scalars, Region(), has_value(total)))
        is_listed = rules.listing(is_listed, vector, is_count, gap.name, Call("==", (_sum_of(gap, count), listed)))
        is_listed = rules.replaced(is_listed, {gap.name: is_count}, Call("==", (_sum_of(Symbol(vector), gap), listed)))
        shares.learn_resolved(Call("==", (total, ONE)), Region(), shares.chained(shares.flipped(is_listed), is_one))
        last, *ranges = rules.parts(shares.lemma(lemmas.shares(len(entries)), **values))
        reasoning.learn(*ranges)
        return reasoning.flipped(last)


def _sum_of(vector: Node, length: Node) -> Call:
    return generator(SUM_OF, Call(ENTRY, (vector, index := fresh("i"))), indices(length), [index])
