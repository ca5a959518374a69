"""The normal form of terms, in the total reading. It needs no hypothesis, and so cancels no x/x.

Products are expanded, and a function that is written out is applied. Sums, means and integrals are linear, and a range
starts at 0. The inner product is bilinear and symmetric, and moves into a sum. A short range is written out.
"""

from collections.abc import Callable
from fractions import Fraction

from ....language.abstract.domains import ORIGIN, SPACE, domain, indices, is_numeric, parts_of
from ....language.abstract.membership import application, applied
from ....language.abstract.shapes import TRUTHS, Shapes, at_member
from ....language.binding import generator
from ....language.collections import combined
from ....language.formulas import TRUE, times
from ....language.heads import (
    APPLY,
    BINDERS,
    DOMAIN,
    ENTRY,
    FILTER,
    INFIMUM,
    INTEGRAL,
    LAMBDA,
    MAXIMUM,
    MEAN,
    MINIMUM,
    POWERS,
    PRODUCT_OF,
    SAMPLE_OF,
    SUM_OF,
    SUPREMUM,
    VECTOR_OF,
)
from ....language.tree import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Call,
    Node,
    Number,
    Symbol,
    call,
    difference,
    number,
    variables,
)
from ...outcomes import CertificateError
from ...work import spend
from .polynomials import (
    Monomial,
    Polynomial,
    added,
    atom,
    constant,
    constant_value,
    content,
    multiplied,
    order,
    scaled,
    to_tree,
)

MAX_WRITTEN_OUT = 12  # terms of a range, and factors of a power of a sum
LINEAR = (SUM_OF, MEAN, INTEGRAL)
_SPECIAL_VALUES: dict[Node, int] = {Call("exp", (ZERO,)): 1, Call("log", (ONE,)): 0}


class TermNormaliser:
    def __init__(self, shapes: Shapes) -> None:
        self.shapes = shapes
        self._polynomials: dict[Node, Polynomial] = {}
        self._terms: dict[Node, Node] = {}

    def formula(self, tree: Node) -> Node:
        raise NotImplementedError

    def term(self, tree: Node) -> Node:
        """Of any sort."""
        if not isinstance(tree, Call):
            return tree
        if (normal := self._terms.get(tree)) is None:
            normal = self._terms[tree] = self._term(tree)
        return normal

    def _term(self, node: Call) -> Node:
        head = node.head
        if head == DOMAIN:
            kind, args = parts_of(node)
            return domain(kind, *(end if end in (INFINITY, MINUS_INFINITY) else self.term(end) for end in args))
        if head == "range":
            return Call(head, tuple(map(self._whole, node.args)))
        if head == VECTOR_OF:
            index = self.shapes.new("i", self.shapes.member(node.args[1]))
            places = parts_of(self.shapes.of(node))[1][0]
            return self.term(generator(LAMBDA, applied(node, index, self.shapes), places, [index]))
        if head in (LAMBDA, FILTER, SAMPLE_OF):
            variable, body = self.shapes.opened_alone(node)
            body, source = self.term(body), self.term(node.args[1])
            return source if (head, body) == (FILTER, TRUE) else generator(head, body, source, [variable])
        shape = self.shapes.of(node) if head not in (",", "sample") else node
        if shape == TRUTHS:
            return self.formula(node)
        if is_numeric(shape) or shape == SPACE:
            polynomial = self.polynomial(node)
            return to_tree(polynomial) if polynomial or shape != SPACE else ORIGIN
        reduced = self._reduced(node)
        return reduced if reduced == node else self.term(reduced)

    def _whole(self, tree: Node) -> Node:
        if not self.shapes.is_whole(tree):
            raise CertificateError("the ends of a range must be whole numbers by their form")
        return self.term(tree)

    def polynomial(self, tree: Node) -> Polynomial:
        """Of a number, or of a vector of the space."""
        if not isinstance(tree, Call):
            return constant(tree.value) if isinstance(tree, Number) else atom(tree)
        if (known := self._polynomials.get(tree)) is None:
            spend(1)
            known = self._polynomials[tree] = self._polynomial(tree)
        return known

    def _polynomial(self, node: Call) -> Polynomial:
        head, args = node.head, node.args
        match head:
            case "+":
                return added(map(self.polynomial, args))
            case "-":
                return scaled(self.polynomial(args[0]), -1)
            case "*":
                return multiplied(*map(self.polynomial, args)) if args[0] != ZERO else {}
            case "/":
                return multiplied(self.polynomial(args[0]), self.inverse(self.polynomial(args[1])))
            case "inner":
                return self.inner(*map(self.polynomial, args))
            case "norm" | "abs":
                inside = self.polynomial(args[0])
                if (value := constant_value(inside)) is not None:
                    return constant(abs(value))
                scale = content(inside)
                return scaled(atom(Call(head, (to_tree(scaled(inside, 1 / scale)),))), abs(scale))
        if head in POWERS:
            return self._power(*args)
        if head in BINDERS:
            return self._loop(node)
        reduced = self._reduced(node)
        if reduced != node:
            return self.polynomial(reduced)
        return (
            constant(_SPECIAL_VALUES[reduced])
            if reduced in _SPECIAL_VALUES
            else {}
            if node == ORIGIN
            else atom(reduced)
        )

    def _reduced(self, node: Call) -> Node:
        """With its arguments in normal form, and its head applied if it can be."""
        if node.head in (ENTRY, APPLY):
            function, argument = node.args
            is_written_out = isinstance(function, Call) and function.head in (LAMBDA, VECTOR_OF)
            # The formula that it keeps outside its domain is that of its normal form, which may rely on a shape.
            is_direct = is_written_out and self.shapes.sort(argument) in ("number", "space", "member")
            function, argument = function if is_direct else self.term(function), self.term(argument)
            if isinstance(function, Call) and function.head == "if":
                test, *branches = function.args
                return Call("if", (test, *(application(branch, argument, self.shapes) for branch in branches)))
            return applied(function, argument, self.shapes)
        if node.head == "if":
            test = self.formula(node.args[0])
            if isinstance(test, Call) and test.args == (ZERO, ZERO):
                return node.args[1 if test == TRUE else 2]
            taken, other = map(self.term, node.args[1:])
            return taken if taken == other else Call("if", (test, taken, other))
        if node.head in BINDERS:
            return node
        return Call("log" if node.head == "ln" else node.head, tuple(map(self.term, node.args)))

    def inverse(self, polynomial: Polynomial) -> Polynomial:
        """That of 0 is 0, so the inverse of a product is the product of the inverses."""
        if len(polynomial) != 1:
            scale = content(polynomial) if polynomial else Fraction(0)
            return scaled(atom(Call("/", (ONE, to_tree(scaled(polynomial, 1 / scale))))), 1 / scale) if scale else {}
        [(monomial, c)] = polynomial.items()

        def of_atom(base: Node) -> Polynomial:
            is_inverse = isinstance(base, Call) and base.head == "/"
            return (
                self.polynomial(base.args[1]) if isinstance(base, Call) and is_inverse else atom(Call("/", (ONE, base)))
            )

        return multiplied(constant(1 / c), *(of_atom(base) for base, count in monomial for _ in range(count)))

    def _power(self, written: Node, exponent: Node) -> Polynomial:
        base, value = self.polynomial(written), constant_value(self.polynomial(exponent))
        if value is not None and value.denominator == 1 and abs(value) <= MAX_WRITTEN_OUT:
            count = abs(value.numerator)
            if isinstance(written, Call) and written.head == "norm" and count % 2 == 0:
                base, count = self.polynomial(Call("inner", written.args * 2)), count // 2
            return multiplied(*[base if value >= 0 else self.inverse(base)] * count)
        if value == HALF.value:
            return atom(Call("sqrt", (to_tree(base),)))
        exponent = self.term(exponent)
        is_whole = not variables(exponent) or self.shapes.is_whole(exponent)
        return atom(Call("**" if is_whole else "real **", (to_tree(base), exponent)))

    def inner(self, left: Polynomial, right: Polynomial) -> Polynomial:
        pairs = ((self.parted(m, c), self.parted(n, d)) for m, c in left.items() for n, d in right.items())
        return added(multiplied(a, b, self._inner(*sorted((u, v), key=order))) for (a, u), (b, v) in pairs)

    def parted(self, monomial: Monomial, coefficient: Fraction) -> tuple[Polynomial, Node]:
        """The number and the vector that are multiplied in a vector's monomial."""
        [vector] = [base for base, _ in monomial if not self.shapes.is_number(base)]
        return {tuple(power for power in monomial if power[0] != vector): coefficient}, vector

    def _inner(self, first: Node, second: Node) -> Polynomial:
        for summed, other in ((first, second), (second, first)):
            if isinstance(summed, Call) and summed.head in LINEAR:
                variable, body = self.shapes.opened(summed)
                return self.polynomial(generator(summed.head, Call("inner", (body, other)), summed.args[1], [variable]))
        return atom(Call("inner", (first, second)))

    def _loop(self, node: Call) -> Polynomial:
        head, written = node.head, node.args[1]
        if head in (INFIMUM, MINIMUM) and (head == INFIMUM or _is_range(written, or_filtered=True)):
            return scaled(self.polynomial(mirrored(node, self.shapes)), -1)
        is_range = _is_range(written, or_filtered=head == MAXIMUM)
        if not (head in (MEAN, SUPREMUM, INTEGRAL) or (head in (SUM_OF, PRODUCT_OF, MAXIMUM) and is_range)):
            return atom(node)
        head = SUPREMUM if head == MAXIMUM else head
        source, body = self.source_and_body(node)
        if isinstance(source, Call) and source.head == "sample":
            rows = [row.args for row in source.args if isinstance(row, Call)]
            terms, weights = [body(self._member(row)) for row in rows], [row[2] for row in rows]
            # From the first term on, so that the mean of a constant is that constant even if there is no weight.
            excess = call("+", *(times(w, difference(term, terms[0])) for w, term in zip(weights, terms, strict=True)))
            return self.polynomial(call("+", terms[0], Call("/", (excess, call("+", *weights)))))
        length = source.args[1] if isinstance(source, Call) and source.head == "range" else None
        least = -MAX_WRITTEN_OUT if head in (SUM_OF, PRODUCT_OF) else 1
        if isinstance(length, Number) and least <= length.value <= MAX_WRITTEN_OUT:
            terms = [body(number(k)) for k in range(int(length.value))]
            head = MAXIMUM if head == SUPREMUM else head
            return self.polynomial(times(*terms) if head == PRODUCT_OF else combined(head, terms))
        variable = self.shapes.reused(node, self.shapes.member(source))
        if head not in LINEAR:
            return atom(generator(head, self.term(body(variable)), source, [variable]))

        def summed(part: Polynomial) -> Polynomial:
            is_constant = head == MEAN and constant_value(part) is not None
            return part if is_constant else atom(generator(head, to_tree(part), source, [variable]))

        parts = (self._separated(monomial, variable) for monomial in self.polynomial(body(variable)).items())
        return added(multiplied(outside, summed(inside)) for outside, inside in parts)

    def source_and_body(self, node: Call) -> tuple[Node, Callable[[Node], Node]]:
        """A range is moved to start at 0, and a mean over an image is one over the source."""
        match self.term(node.args[1]):
            case Call("range", (first, end)):
                return self.term(indices(difference(end, first))), lambda i: at_member(node, call("+", i, first))
            case Call(head, (Call(",", (_, _, weight)), *_)) as image if (head, weight) == (SAMPLE_OF, ONE):
                variable, row = self.shapes.opened(image)
                assert isinstance(row, Call)
                composed = at_member(node, self._member(row.args))
                return self.source_and_body(generator(node.head, composed, image.args[1], [variable]))
        return self.term(node.args[1]), lambda member: at_member(node, member)

    def _member(self, row: tuple[Node, ...]) -> Node:
        """A loop's body takes the label for a whole number, so it is one even in a sample that is undefined."""
        return Call(",", (row[0], row[1] if self.shapes.is_whole(row[1]) else Call("floor", row[1:2])))

    def _separated(self, term: tuple[Monomial, Fraction], variable: Symbol) -> tuple[Polynomial, Polynomial]:
        """The factors that do not hold the variable, and those that do. An exponential is taken apart too."""
        monomial, coefficient = term

        def is_inside(tree: Node) -> bool:
            return variable.name in variables(tree)

        exponents = [
            (base.args[0], n) for base, n in monomial if _is_exp(base) and isinstance(base, Call) and is_inside(base)
        ]
        exponent = added(scaled(self.polynomial(argument), count) for argument, count in exponents)
        sides = []
        for side in (False, True):
            powers = tuple(p for p in monomial if is_inside(p[0]) == side and not (side and _is_exp(p[0])))
            part = {m: c for m, c in exponent.items() if any(is_inside(base) for base, _ in m) == side}
            own = self.polynomial(Call("exp", (to_tree(part),)))
            sides.append(multiplied({powers: Fraction(1) if side else coefficient}, own))
        return sides[0], sides[1]


def mirrored(node: Call, shapes: Shapes) -> Call:
    """The supremum of the negated terms."""
    variable, body = shapes.opened_alone(node)
    return generator(SUPREMUM, call("-", body), node.args[1], [variable])


def _is_exp(tree: Node) -> bool:
    return isinstance(tree, Call) and tree.head == "exp"


def _is_range(source: Node, or_filtered: bool) -> bool:
    if isinstance(source, Call) and source.head == FILTER and or_filtered:
        return _is_range(source.args[1], or_filtered)
    return isinstance(source, Call) and source.head == "range"
