"""From the sign of a weighted sum of terms at every index, to that of their totals. The lemmas about sums do it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..checker.interface.proofs import Region
from ..checker.interface.sequents import Sequent
from ..language.abstract.domains import indices
from ..language.binding import body_at, fresh, generator
from ..language.heads import SUM_OF, VECTOR_OF
from ..language.printing import to_text
from ..language.statement import Statement
from ..language.tree import Call, Node, Symbol, call, relations
from ..numeric.gaps import relation_gap
from . import lemmas
from .reasoning import Reasoning, formula_of, sides

LENGTH, INDEX, SECOND_INDEX = map(Symbol, "Kik")  # as the lemmas name them


@dataclass(frozen=True)
class Linear:
    """A total and the products that it is made of, in a lemma's variables; and what those variables stand for."""

    total: Node
    products: Sequence[Node]
    values: Mapping[str, Node]
    times: int = 1  # a sum over pairs counts each product twice


def summed(term: Node, index: Symbol = INDEX) -> Call:
    """In a lemma's variables."""
    return generator(SUM_OF, term, indices(LENGTH), [index])


def vector_of(loop: Node) -> Call:
    """The terms of a loop over indices."""
    assert isinstance(loop, Call)
    return Call(VECTOR_OF, loop.args)


def terms_of(signs: Sequent) -> Call:
    """From all(term >= 0), or the like, the vector of the terms."""
    loop, index = formula_of(signs), fresh("i")
    [relation] = relations(body_at(loop, index))
    return generator(VECTOR_OF, relation.args[0], loop.args[1], [index])


def with_sign(reasoning: Reasoning, relation: str, signs: Sequent, have_values: Sequent, length: Node) -> Sequent:
    """From that each term stands in this relation to 0, that their sum does."""
    return reasoning.lemma(lemmas.monotone(relation), signs, have_values, a=terms_of(signs), K=length)


def adding_up(reasoning: Reasoning, statement: Statement, region: Region, fact: Call, parts: Sequence[Node]) -> None:
    """Learns that the fact's gap is the sum of these parts, and so that each has a value."""
    gap, (smaller, larger) = relation_gap(fact), fact.args[:: 1 if fact.head[0] == "<" else -1]
    sums = call("+", *parts), call("+", larger, call("-", smaller))
    claim = Call("and", tuple(Call("==", (gap, each)) for each in sums))
    total, spelt = reasoning.rules.parts(reasoning.evident(statement, region, claim))
    reasoning.learn(total, spelt)
    reasoning.learn_values(total, gap, *parts)
    reasoning.learn_values(spelt, smaller, larger)


def by_totals(reasoning: Reasoning, fact: Call, linear: Linear, sign: Sequent, bounds: Sequence[Sequent]) -> Sequent:
    """`sign` is that of the total, and each bound relates a product to one of the parts that add up to the gap.

    It also learns how the total stands to the gap.
    """
    gap, heads = relation_gap(fact), [formula_of(bound).head for bound in bounds]
    products = tuple(zip(map(to_text, linear.products), heads, strict=True))
    values = {f"x{place}": sides(bound)[1] for place, bound in enumerate(bounds)} | {"g": gap, **linear.values}
    total = reasoning.lemma(lemmas.linear(to_text(linear.total), products, linear.times), *bounds, **values)
    reasoning.learn(total)
    reasoning.learn_values(sign, sides(sign)[0])
    theorem = lemmas.sign_of_gap(fact.head, formula_of(total).head, linear.times)
    return reasoning.lemma(theorem, sign, s=sides(sign)[0], g=gap, l=fact.args[0], r=fact.args[1])
