"""Why each sum, mean, extreme and entry of a statement is what `Columns` takes it for.

Each equation may assume that its right side has a value, since it is only used where that side is read.
"""

from ...checker.interface.sequents import Sequent, is_index, valued
from ...language.binding import body_at, fresh, generator, map_arguments, substitute
from ...language.heads import ENTRY, MEAN, SUM_OF
from ...language.printing import to_text
from ...language.tree import ZERO, Call, Node, Symbol, call
from .. import lemmas
from ..reasoning import Reasoning, sides
from ..summing import INDEX, LENGTH, vector_of
from .columns import Columns, TermApart, is_aggregate


class Equations:
    """`reasoning` knows the value of each quantity."""

    def __init__(self, reasoning: Reasoning, columns: Columns, size: Sequent) -> None:
        self._reasoning, self._rules, self._columns, self._size = reasoning, reasoning.rules, columns, size
        self._done: dict[Node, Sequent] = {}

    def restored(self, sequent: Sequent, claim: Node | None, *guards: Node) -> Sequent:
        """With these, as the statement has them, for its claim and its first guards."""
        equations: dict[str, Sequent] = {}
        formula = sequent.formula if claim is None else self._template(claim, equations)
        first = [self._template(guard, equations) for guard in guards]
        return self._rules.replaced(sequent, equations, formula, *first, *sequent.guards[len(first) :])

    def _template(self, tree: Node, equations: dict[str, Sequent]) -> Node:
        """With a gap for each part that `Columns` changes. The gap's equation is added to the others."""
        if not isinstance(tree, Call):
            return tree
        if not is_aggregate(tree):
            return map_arguments(tree, lambda part: self._template(part, equations))
        if self._abstracted(tree) == tree:
            return tree
        if tree not in self._done:
            self._done[tree] = self._of_entry(tree) if tree.head == ENTRY else self._of_loop(tree)
        equations[(gap := fresh("x")).name] = self._done[tree]
        return gap

    def _abstracted(self, tree: Node) -> Node:
        return self._reasoning.at_values(self._columns.abstracted(tree))

    def _of(self, tree: Node) -> Sequent:
        equations: dict[str, Sequent] = {}
        return self._reasoning.equated(self._template(tree, equations), equations)

    def _of_terms(self, loop: Call) -> tuple[Sequent, Sequent]:
        """That at every index its term is that of its quantity, and that the term has a value."""
        equal = self._reasoning.met(self._of(term := body_at(loop, self._columns.index)))
        return self._everywhere(equal), self._everywhere(self._rules.has_value(term, equal))

    def _everywhere(self, fact: Sequent) -> Sequent:
        return self._rules.for_all(fact, self._columns.index, self._size)

    def _of_entry(self, entry: Call) -> Sequent:
        reasoning, (vector, index), equations = self._reasoning, entry.args, dict[str, Sequent]()
        template, place = self._template(index, equations), self._abstracted(index)
        if not isinstance(vector, Call):
            named = reasoning.known[Call("==", (Call(ENTRY, (vector, place)), self._abstracted(entry)))]
            return reasoning.chained(reasoning.equated(Call(ENTRY, (vector, template)), equations), named)
        each = reasoning.lemma(lemmas.built_entries(), self._of_terms(vector)[1], a=vector, K=self._columns.length)
        is_term = Call("==", (Call(ENTRY, (vector, template)), body_at(vector, template)))
        equation = self._rules.replaced(self._rules.at(each, place, reasoning.known), equations, is_term)
        return reasoning.chained(equation, self._of(body_at(vector, index)))

    def _of_loop(self, loop: Call) -> Sequent:
        reasoning, rules, length = self._reasoning, self._rules, self._columns.length
        if loop.head == MEAN:
            quotient = call("/", total := Call(SUM_OF, loop.args), length)
            have_values = rules.terms_have_values(rules.has_value(total, rules.assumed(valued(quotient))))
            average = reasoning.lemma(lemmas.averaging(), have_values, a=vector_of(loop), K=length)
            return reasoning.chained(average, self._of(quotient))
        if loop.head == SUM_OF and (apart := self._columns.term_apart(loop, rules.index(fresh("i")))):
            return reasoning.chained(self._of_term_apart(loop, apart), self._of(apart.total(length)))
        index = self._columns.index
        own = generator(loop.head, self._abstracted(body_at(loop, index)), loop.args[1], [index])
        value = reasoning.known[Call("==", (own, self._abstracted(loop)))]
        if own == loop:
            return value
        premises = *self._of_terms(loop), rules.terms_have_values(value)
        theorem = lemmas.congruent(loop.head.removesuffix(" for"))
        equal = reasoning.lemma(theorem, *premises, a=vector_of(loop), b=vector_of(own), K=length)
        return reasoning.chained(equal, value)

    def _of_term_apart(self, loop: Call, apart: TermApart) -> Sequent:
        rules, reasoning, length = self._rules, self._reasoning.branch(), self._columns.length
        index, place, total = apart.index, apart.place, apart.total(length)
        own, is_defined = substitute(apart.own, {index.name: place}), rules.assumed(valued(total))
        reasoning.assume(*is_index(index, length))
        self._learn_index(reasoning, place)
        reasoning.learn_values(is_defined, own)
        values = {"a": vector_of(loop), "c": own, "j": place, "K": length}
        if apart.usual != ZERO:
            usual = generator(SUM_OF, apart.usual, loop.args[1], [index])
            values["b"], have_values = vector_of(usual), rules.terms_have_values(rules.has_value(usual, is_defined))
            reasoning.learn(have_values, rules.at(have_values, index, reasoning.known))
        each = self._by_branches(reasoning, body_at(loop, index), apart, own)
        premises = (rules.for_all(fact, index, self._size) for fact in (each, rules.has_value(sides(each)[0], each)))
        return reasoning.lemma(lemmas.one_term_apart(*_in_the_lemma(apart)), *premises, **values)

    def _learn_index(self, reasoning: Reasoning, place: Node) -> None:
        equations: dict[str, Sequent] = {}
        template, length = self._template(place, equations), self._columns.length
        for known, wanted in zip(is_index(self._abstracted(place), length), is_index(template, length), strict=True):
            reasoning.learn(bound := self._rules.replaced(reasoning.known[known], equations, wanted))
            reasoning.learn_values(bound, place)

    def _by_branches(self, reasoning: Reasoning, term: Node, apart: TermApart, own: Node) -> Sequent:
        """That the term is its own value at that place, and the usual one elsewhere."""
        rules, test, index = self._rules, apart.test, apart.index
        chosen = Call("if", (test, own, apart.usual) if test.head == "==" else (test, apart.usual, own))
        is_there, is_elsewhere = (rules.assumed(Call(head, test.args)) for head in ("==", "!="))
        at_place = {index.name: is_there if test.args[0] == index else reasoning.flipped(is_there)}
        there = rules.replaced(reasoning.value_of(own), at_place, Call("==", (apart.own, own)))
        elsewhere = reasoning.value_of(apart.usual)
        cases = []
        for decided, equation in ((is_there, there), (is_elsewhere, elsewhere)):
            first, second = (rules.taking_branches(tree, test, decided) for tree in (term, chosen))
            cases.append(reasoning.with_right_side(reasoning.chained(first, equation), second))
        return rules.either(reasoning.lemma(lemmas.equal_or_not(), x=test.args[0], y=test.args[1]), cases)


def _in_the_lemma(apart: TermApart) -> tuple[str, str, str]:
    """The term, the usual term and the total, in the lemma's variables."""
    place, own = Symbol("j"), ZERO if apart.own == ZERO else Symbol("c")
    usual = ZERO if apart.usual == ZERO else Call(ENTRY, (Symbol("b"), INDEX))
    test = Call(apart.test.head, (INDEX, place) if apart.test.args[0] == apart.index else (place, INDEX))
    term = Call("if", (test, own, usual) if test.head == "==" else (test, usual, own))
    return to_text(term), to_text(usual), to_text(TermApart(INDEX, test, place, own, usual).total(LENGTH))
