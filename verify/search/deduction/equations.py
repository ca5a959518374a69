"""Known equations, each turned into a replacement of one term, and what they make of other facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from ...language.abstract.domains import parts_of
from ...language.formulas import TRUE
from ...language.heads import BINDERS, SAME
from ...language.tree import ONE, ZERO, Call, Node, Symbol, difference, variables
from ..reals.drafts import attempt
from .algebra import REAL_HEADS, Algebra, head_of, is_aggregate, subterms
from .facts import Fact, Step

MAX_GROWTH = 4_000  # parts of a formula, past which a replacement is not worth its while


@dataclass(frozen=True)
class Replacement:
    fact: Fact
    equation: Node  # as the earlier replacements leave it
    term: Node | None  # with none, the fact itself becomes true wherever it is a condition


class Equations:
    def __init__(
        self, algebra: Algebra, facts: Sequence[Fact], tests: Sequence[Fact] = (), keeps_products: bool = True
    ) -> None:
        """With `keeps_products` no inner product is replaced, so that the Gram matrix stays whole."""
        self._algebra, self._keeps_products = algebra, keeps_products
        self.replacements: list[Replacement] = []
        for fact in tests:
            with attempt():
                self.replacements.append(Replacement(fact, self.applied(fact.formula), None))
        for fact in sorted(facts, key=lambda fact: fact.formula.size):
            with attempt():
                equation = self.applied(fact.formula)
                if equation != TRUE and equation.head in ("==", SAME) and (term := self._eliminable(equation)):
                    self.replacements.append(Replacement(fact, equation, term))

    def applied(self, formula: Node, replacements: Sequence[Replacement] | None = None) -> Call:
        for each in self.replacements if replacements is None else replacements:
            if _may_hold(formula, each):
                key = (formula, each.equation, each.term)
                formula = self._algebra.once(key, partial(self._algebra.equated, *key))
        assert isinstance(formula, Call)
        return formula

    def fields(self, formulas: Sequence[Node]) -> Step:
        """For a step, with just the equations that have an effect on these formulas."""
        needed, trees = list[Replacement](), list(formulas)
        stages = [trees]
        for each in self.replacements:
            stages.append([self.applied(tree, [each]) for tree in stages[-1]])
        for place in reversed(range(len(self.replacements))):
            each = self.replacements[place]
            later = (self.applied(other.fact.formula, self.replacements[:place]) for other in needed)
            if stages[place] != stages[place + 1] or any(self.applied(tree, [each]) != tree for tree in later):
                needed.insert(0, each)
        listed = [{"by": each.fact, **({"term": each.term} if each.term else {})} for each in needed]
        return {"equations": listed} if listed else {}

    def _eliminable(self, equation: Call) -> Node | None:
        """The term that is latest in a recurrence, or else the longest."""
        if equation.args[1] != ZERO and head_of(equation.args[1]) != "0 vector":
            first, second = sorted(equation.args, key=_priority)
            return second if not _holds(first, second) else None
        gap, is_whole = self._algebra.gap(equation), self._algebra.shapes.is_whole
        alone = [monomial[0][0] for monomial in gap if len(monomial) == 1 and monomial[0][1] == 1]
        for term in sorted(alone, key=_priority, reverse=True):
            value = self._algebra.solved(equation, term)
            is_kept = head_of(term) == "inner" and (self._keeps_products or not self._algebra.is_scalar(value))
            is_opaque = head_of(term) not in REAL_HEADS or _is_unfolded(self._algebra, term, value)
            is_plain = is_opaque and not is_kept and value.size < MAX_GROWTH
            if (
                is_plain
                and not _holds(value, term)
                and (is_whole(value) or not (isinstance(term, Symbol) and is_whole(term)))
            ):
                return term
        return None


def _is_unfolded(algebra: Algebra, term: Node, value: Node) -> bool:
    """As q**(k + 1) is into q*q**k."""
    if not (isinstance(term, Call) and term.head == "**"):
        return False
    q, exponent = term.args
    return value == algebra.term(Call("*", (q, Call("**", (q, difference(exponent, ONE))))))


def _priority(term: Node) -> tuple[int, int, str]:
    if not isinstance(term, Call):
        return 0, 0, getattr(term, "name", "")
    return 2 if is_aggregate(term) else 1, term.size, ""


@lru_cache(maxsize=16384)
def _holds(tree: Node, term: Node) -> bool:
    if isinstance(term, Symbol):
        return term.name in variables(tree)
    ends = (end for part in subterms(tree) if part.head in BINDERS for end in parts_of(part.args[1])[1])
    return term in subterms(tree) or any(_holds(end, term) for end in ends)


def _may_hold(formula: Node, replacement: Replacement) -> bool:
    if replacement.term is None:
        return variables(replacement.equation) <= variables(formula)
    return _holds(formula, replacement.term)
