"""The normal form of formulas, in the total reading.

A relation compares a polynomial with 0, and one between integers is not strict. A negation stands only before a
predicate, and a filter is part of its quantifier's body.
"""

import math
from fractions import Fraction

from ....language.abstract.definedness import is_distribution
from ....language.abstract.domains import ORIGIN, SPACE, parts_of
from ....language.abstract.formulas import FALSE, both, either, for_all, for_some, implies
from ....language.abstract.membership import equal, is_inhabited, is_plainly_inhabited, member
from ....language.abstract.shapes import Shapes, at_member
from ....language.binding import body_at, generator, replaced
from ....language.formulas import TRUE
from ....language.heads import (
    ALL,
    ANY,
    FILTER,
    FINITE,
    INFIMUM,
    INTEGRAL,
    MEAN,
    NEGATION,
    RELATIONS,
    SAME,
    SUPREMUM,
    TOTAL,
)
from ....language.tree import ZERO, Call, Node, call, difference, number, variables, walk
from ...outcomes import CertificateError
from ...work import spend
from .normal_form import MAX_WRITTEN_OUT, TermNormaliser, mirrored
from .polynomials import Polynomial, added, constant_value, content, multiplied, order, scaled, subtracted, to_tree


def _is_closed(tree: Node) -> bool:
    return not any(name.startswith("#") for name in variables(tree))


class Normaliser(TermNormaliser):
    def __init__(self, shapes: Shapes) -> None:
        super().__init__(shapes)
        self._formulas: dict[Node, Node] = {}

    def formula(self, tree: Node) -> Node:
        if not isinstance(tree, Call):
            raise CertificateError("this is not a formula")
        if (normal := self._formulas.get(tree)) is None:
            spend(1)
            normal = self._formulas[tree] = self._formula(tree)
        return normal

    def _formula(self, node: Call) -> Node:
        head, args = node.head, node.args
        if head in RELATIONS:
            left, right = map(self.polynomial, args[:: -1 if head[0] == "<" else 1])
            return self.relation(head.replace("<", ">"), subtracted(left, right))
        if head in (ALL, ANY):
            return self._quantified(node)
        if head in (TOTAL, "in"):
            return self.formula(args[0] if head == TOTAL else member(args[0], args[1], self.shapes))
        if head in (SAME, FINITE):
            return self._same(*args) if head == SAME else self._finite(args[0])
        match head:
            case "and" | "or":
                return (both if head == "and" else either)(*map(self.formula, args))
            case "not":
                return self.opposite(self.formula(args[0]))
            case "implies":
                premise, conclusion = map(self.formula, args)
                return self.opposite(premise) if conclusion == FALSE else implies(premise, conclusion)
            case "if":
                cases = zip((args[0], Call("not", args[:1])), args[1:], strict=True)
                return both(*(self.formula(Call("implies", case)) for case in cases))
        return Call(head, tuple(map(self.term, args)))

    def relation(self, head: str, gap: Polynomial) -> Node:
        """That the polynomial is >, >=, == or != 0."""
        if (value := constant_value(gap)) is not None:
            return TRUE if (value > 0) - (value < 0) in RELATIONS[head] else FALSE
        gap = scaled(gap, 1 / (abs(content(gap)) if head[0] == ">" else content(gap)))
        if head[0] == ">" and all(self.shapes.is_whole(base) for monomial in gap for base, _ in monomial):
            shift = gap.pop((), Fraction(0))
            shift = Fraction(math.floor(shift) if head == ">=" else math.ceil(shift) - 1)
            head, gap = ">=", gap | ({(): shift} if shift else {})
        return Call(head, (to_tree(gap), ZERO))

    def gap(self, relation: Call) -> Polynomial:
        """Of a relation in normal form."""
        return self.polynomial(relation.args[0])

    def opposite(self, formula: Node) -> Node:
        """The negation of a formula in normal form."""
        assert isinstance(formula, Call)
        head, args = formula.head, formula.args
        if head in RELATIONS:
            return self.formula(Call(NEGATION[head], args))
        if head in (ALL, ANY):
            variable, body = self.shapes.opened_alone(formula)
            return self.formula((for_some if head == ALL else for_all)(variable, args[1], Call("not", (body,))))
        match head:
            case "and" | "or":
                return (either if head == "and" else both)(*map(self.opposite, args))
            case "implies":
                return both(args[0], self.opposite(args[1]))
        return args[0] if head == "not" else Call("not", (formula,))

    def _quantified(self, node: Call) -> Node:
        shapes, is_all, written = self.shapes, node.head == ALL, node.args[1]
        variable, body = shapes.opened_alone(node)
        if isinstance(written, Call) and written.head == FILTER:
            body = Call("implies" if is_all else "and", (body_at(written, variable), body))
            return self.formula(generator(node.head, body, written.args[1], [variable]))
        source = self.term(shapes.carrier(written))
        if isinstance(source, Call) and source.head == "range":
            first, end = source.args
            length = constant_value(self.polynomial(difference(end, first)))
            if length is not None and length <= MAX_WRITTEN_OUT:
                each = (self.formula(at_member(node, call("+", first, number(k)))) for k in range(int(length)))
                return (both if is_all else either)(*each)
        body = self.formula(body)
        if (
            not is_all
            and body == TRUE
            and (is_plainly_inhabited(source, shapes) or getattr(source, "head", "") == "range")
        ):
            return self.formula(is_inhabited(source, shapes))
        return (for_all if is_all else for_some)(variable, source, body)

    def _same(self, left: Node, right: Node) -> Node:
        shape = self.shapes.of(left)
        if shape == SPACE:
            gap = subtracted(self.polynomial(left), self.polynomial(right))
            return Call(SAME, (to_tree(scaled(gap, 1 / content(gap))), ORIGIN)) if gap else TRUE
        if parts_of(shape)[0]:
            return self.formula(equal(left, right, self.shapes))
        left, right = sorted(map(self.term, (left, right)), key=order)
        return TRUE if left == right else Call(SAME, (left, right))

    def _finite(self, loop: Node) -> Node:
        """A mean is finite if its terms are integrable. A supremum is if it has terms, and they are bounded above."""
        assert isinstance(loop, Call)
        if loop.head == INFIMUM:
            return self._finite(mirrored(loop, self.shapes))
        source, body = self.source_and_body(loop)
        base = source.args[1] if isinstance(source, Call) and source.head == FILTER else source
        if loop.head == SUPREMUM and isinstance(base, Call) and base.head == "range":
            return self.formula(is_inhabited(source, self.shapes))
        if loop.head == MEAN and not is_distribution(source, self.shapes):
            return TRUE
        variable = self.shapes.reused(loop, self.shapes.member(source))
        terms = self.polynomial(body(variable))
        if loop.head == MEAN:
            parts = (self._separated(term, variable) for term in terms.items())
            terms = added(multiplied(*part) for part in parts if constant_value(part[1]) is None)
        if loop.head in (MEAN, INTEGRAL):
            if not terms:
                return TRUE
            terms = scaled(terms, 1 / content(terms))
        return Call(FINITE, (generator(loop.head, to_tree(terms), source, [variable]),))

    def equated(self, formula: Node, known: Node, term: Node | None) -> Node:
        """With a term replaced by what a known equation makes it. With no term, the known formula becomes true."""
        if term is None:
            tests = (part.args[0] for part in walk(formula) if isinstance(part, Call) and part.head == "if")
            for test in (self.opposite(known), *(t for t in tests if _is_closed(t) and self.opposite(t) == known)):
                formula = replaced(formula, test, FALSE)
            return self.formula(replaced(formula, known, TRUE))
        changed = replaced(formula, term, self.solved(known, term))
        return formula if changed == formula else self.formula(changed)

    def solved(self, equation: Node, term: Node) -> Node:
        if not (isinstance(equation, Call) and equation.head in ("==", SAME)):
            raise CertificateError("only an equation can replace a term")
        if equation.head == SAME and equation.args[1] != ORIGIN and term in equation.args:
            return equation.args[term == equation.args[0]]
        gap = dict(self.gap(equation)) if equation.args[1] in (ZERO, ORIGIN) else {}
        if not (coefficient := gap.pop(((term, 1),), None)):
            raise CertificateError("the equation is not linear in the term that it is to replace")
        return to_tree(scaled(gap, -1 / coefficient)) if gap else equation.args[1]
