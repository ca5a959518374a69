"""What a formula in normal form says of particular values: a formula about real numbers.

A loop over a finite collection is written out, and one over vectors becomes loops over their coordinates. The formula's
conditions must be interpreted with it, since a term that has no value is given any.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from ...language.abstract.domains import (
    FUNCTIONS,
    NATURALS,
    PAIRS,
    REALS,
    SIGNS,
    SIMPLICES,
    SPACE,
    SUBSETS,
    domain,
    interval,
    is_integral,
    is_numeric,
    parts_of,
    vector_length,
)
from ...language.abstract.formulas import FALSE, both, either, for_all, for_some, implies, negated
from ...language.binding import fresh, generator, generator_parts, shown_name, substitute
from ...language.collections import combined
from ...language.formulas import TRUE, conjuncts
from ...language.heads import (
    ABSTRACT,
    ALL,
    ANY,
    APPLY,
    BINDERS,
    CLASSES,
    ENTRY,
    FILTER,
    FINITE,
    IN_SUBSET,
    INTEGRAL,
    LAMBDA,
    MAXIMUM,
    MEAN,
    PRODUCT_OF,
    RELATIONS,
    SAME,
    SAMPLE_OF,
    SUM_OF,
    SUPREMUM,
    ZERO_VECTOR,
)
from ...language.tree import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Call,
    Node,
    Number,
    Symbol,
    number,
    variables,
)
from ..outcomes import Undecided
from ..region import Region
from ..work import spend
from .classes import in_class
from .draws import by_types, in_order, multiplied, unordered
from .enclosures import Enclosures
from .existence import Sought, is_continuum
from .members import MAX_DRAWS
from .readings import over_functions
from .structures import (
    MAX_MEMBERS,
    Collection,
    Filtered,
    Function,
    Functions,
    Listed,
    Product,
    Sequences,
    Value,
    arithmetic,
    chosen,
    dot,
    functions,
    less,
    listing,
    size,
    subsets,
)

MAX_LISTED_INTEGERS = 64

Values = Mapping[str, Value]
Body = Callable[[Value], Value]


class Interpretation:
    def __init__(self, dimension: int, base: Region) -> None:
        self.dimension, self.numbers = dimension, Enclosures(base)
        self._classes: dict[object, tuple[Node, Function]] = {}

    def formula(self, tree: Node, values: Values, sign: int = 1) -> Node:
        """With the sign 1 it implies the tree, with -1 it follows from it, and with 0 the two are equivalent."""
        assert isinstance(tree, Call)
        head, args = tree.head, tree.args
        if head in ("and", "or"):
            found, decisive = [], FALSE if head == "and" else TRUE
            for part in args:
                found.append(self.formula(part, values, sign))
                if found[-1] == decisive:
                    break
            return (both if head == "and" else either)(*found)
        if head in ("not", "implies"):
            premise = self.formula(args[0], values, -sign)
            is_needed = head == "implies" and premise != FALSE
            return implies(premise, self.formula(args[1], values, sign)) if is_needed else negated(premise)
        if head in (ALL, ANY):
            return self._quantifier(tree, values, sign)
        if head == FINITE:
            return self._is_finite(args[0], values)
        parts = [self.value(part, values) for part in args]
        if head in CLASSES:
            key = (head, sign, id(parts[0]), *parts[1 : 1 + (head != "is_differentiable")])
            if key not in self._classes:  # the function is kept, so that its id stays its own
                self._classes[key] = in_class(head, parts, sign, self), parts[0]
            return self._classes[key][0]
        if head == IN_SUBSET:
            return self.quantified(ANY, parts[1], lambda member: self.equal(parts[0], member))
        return self.equal(*parts) if head == SAME else self.relation(head, *parts)

    def _quantifier(self, tree: Call, values: Values, sign: int) -> Node:
        head = tree.head
        if generator_parts(tree)[2][0] not in variables(tree.args[0]):
            formula = self.formula(tree.args[0], values, sign)
            if formula == (TRUE if head == ALL else FALSE):
                return formula
            return (implies if head == ALL else both)(self.has_members(self.collection(tree.args[1], values)), formula)
        source = self.collection(tree.args[1], values)

        def is_sought(source: Collection) -> bool:
            return isinstance(source, Sequences) or (head == ANY and is_continuum(source))

        if not is_sought(source):
            return self.quantified(
                head, source, lambda x: self.formula(tree.args[0], _with(values, tree, x), sign), sign
            )
        sought = Sought(self)
        values = _with(values, tree, sought.member(source))
        # A collection that depends on a member is left for a loop of its own.
        body, own = tree.args[0], set(generator_parts(tree)[2])
        while isinstance(body, Call) and body.head == head and own.isdisjoint(variables(body.args[1])):
            if not is_sought(source := self.collection(body.args[1], values)):
                break
            own.update(generator_parts(body)[2])
            values = _with(values, body, sought.member(source))
            body = body.args[0]
        formula = self.formula(body, values, sign)
        if head == ANY:
            return sought.exist(formula)
        return both(*(negated(sought.exist(_denied(part))) for part in conjuncts(formula)))

    def has_members(self, source: Collection) -> Node:
        if isinstance(source, Sequences | Product):
            return both(*map(self.has_members, source.parts if isinstance(source, Product) else [source.entries]))
        return self.quantified(ANY, source, lambda _: TRUE)

    def relation(self, head: str, left: Node, right: Node) -> Node:
        relation = Call(head, (left, right))
        if isinstance(left, Number) and isinstance(right, Number):
            return TRUE if (left.value > right.value) - (left.value < right.value) in RELATIONS[head] else FALSE
        return self.numbers.evident(relation) if self.numbers.are_constant(relation.free) else relation

    def equal(self, left: Value, right: Value) -> Node:
        if isinstance(left, Node) and isinstance(right, Node):
            return self.relation("==", left, right)
        own = next((side.domain for side in (left, right) if isinstance(side, Function)), None)
        if own is None and not (isinstance(left, tuple) and isinstance(right, tuple)):
            raise Undecided("these values cannot be compared")
        if own is None and len(left) == len(right):
            return both(*map(self.equal, left, right))
        places = own or Listed([number(k) for k in range(len(left))])
        return self.quantified(ALL, places, lambda x: self.equal(self.applied(left, x), self.applied(right, x)))

    def quantified(self, head: str, source: Collection, body: Body, sign: int = 0) -> Node:
        if isinstance(source, Listed):
            found, decisive = [], FALSE if head == ALL else TRUE
            for member in source.members:
                spend(1)
                found.append(body(member))
                if found[-1] == decisive:
                    break
            return (both if head == ALL else either)(*found)
        if isinstance(source, Filtered):
            join = implies if head == ALL else both
            return self.quantified(head, source.source, lambda x: join(source.test(x), body(x)))
        if isinstance(source, Product):
            return _nested(source, body, lambda part, inner: self.quantified(head, part, inner, sign))  # type: ignore[no-any-return]
        if isinstance(source, Functions):
            return over_functions(head, source, body, sign, self)
        if not isinstance(source, Node):
            raise Undecided("this loop over sequences cannot be written out")
        variable = fresh("u")
        formula = body(variable)
        is_idle = variable.name not in variables(formula) and is_continuum(source)
        if is_idle and (not _is_bounded(source) or self.relation("<", *parts_of(source)[1]) == TRUE):
            return formula  # type: ignore[no-any-return]
        return (for_all if head == ALL else for_some)(variable, source, formula)

    def value(self, tree: Node, values: Values) -> Value:
        if not isinstance(tree, Call):
            return values.get(tree.name, tree) if isinstance(tree, Symbol) else tree
        head, args = tree.head, tree.args
        if head == "if":
            test = self.formula(args[0], values, 0)
            return chosen(test, lambda: self.value(args[1], values), lambda: self.value(args[2], values))
        if head in BINDERS:
            return self._loop(tree, values)
        parts = [self.value(part, values) for part in args]
        match head:
            case "inner":
                return dot(*parts)
            case "norm":
                return size(*parts)
            case "grad" if isinstance(parts[0], Function) and parts[0].gradient:
                return parts[0].gradient(parts[1])
            case ",":
                return tuple(parts)
            case "iid" | "independent" | "signs":
                return self._draws(head, parts)
        if head in (ENTRY, APPLY):
            return self.applied(*parts)
        if head == ZERO_VECTOR:
            return (ZERO,) * self.dimension
        if head in ("+", "-", "*", "/", "**"):
            return arithmetic(head, *parts)
        if head in ABSTRACT:
            raise Undecided("the witness gives no gradient for a function")
        return Call(head, tuple(map(_as_tree, parts)))

    def applied(self, function: Value, argument: Value) -> Value:
        if isinstance(function, Function):
            return function.at(argument)
        if isinstance(function, Symbol):  # one that `over_functions` has still to put a table for
            return Call(APPLY, (function, _as_tree(argument)))
        if not (isinstance(function, tuple) and function):
            raise Undecided("an empty vector has no entry")
        if isinstance(argument, Number) and argument.value in range(len(function)):
            return function[int(argument.value)]
        return self.looked_up([number(k) for k in range(len(function))], function, argument)

    def looked_up(self, keys: Sequence[Value], entries: Sequence[Value], argument: Value) -> Value:
        """The last entry stands for every other key."""
        if not entries:
            raise Undecided("an empty table has no entry")
        tests = []
        for key in keys[: len(entries) - 1]:
            if (test := self.equal(argument, key)) == TRUE:
                break
            tests.append(test)
        found = entries[len(tests)]
        for test, entry in reversed(list(zip(tests, entries, strict=False))):
            found = chosen(test, lambda entry=entry: entry, lambda found=found: found)  # type: ignore[misc]
        return found

    def collection(self, tree: Node, values: Values) -> Collection:
        kind, args = parts_of(tree)
        if isinstance(tree, Call) and tree.head == FILTER:
            return Filtered(
                self.collection(tree.args[1], values), lambda x: self.formula(tree.args[0], _with(values, tree, x), 0)
            )
        if isinstance(tree, Call) and tree.head == "range":
            first, end = (self.value(part, values) for part in tree.args)
            listed = self._integers(first, end, "[)", MAX_MEMBERS)
            return Call("range", (first, end)) if listed is None else listed
        if not kind:
            return _as_listed(self.value(tree, values))
        if tree in (SPACE, SIGNS):
            return Product([REALS] * self.dimension) if tree == SPACE else Listed([ONE, number(-1)])
        if is_numeric(tree):
            ends = [end if end in (INFINITY, MINUS_INFINITY) else self.value(end, values) for end in args]
            listed = self._integers(ends[0], ends[1], kind[-2:], MAX_LISTED_INTEGERS) if is_integral(tree) else None
            return domain(kind, *ends) if listed is None else listed
        if kind == SIMPLICES:
            entries = Product([interval(ZERO, ONE, "(]")] * self.whole(self.value(args[0], values)))
            return Filtered(entries, lambda p: self.relation("==", arithmetic("+", *p), ONE))
        parts = [self.collection(part, values) for part in args]
        if kind == PAIRS:
            return Product(parts)
        if kind == FUNCTIONS and args[0] == NATURALS:
            return Sequences(parts[1])
        if kind == FUNCTIONS and isinstance(places := listing(parts[0]), Listed):
            keys = places.members
            if vector_length(tree):
                return Product([parts[1]] * len(keys))
            return Product(
                [parts[1]] * len(keys), lambda each: Function(places, lambda x: self.looked_up(keys, each, x))
            )
        if kind == FUNCTIONS and not vector_length(tree):
            return functions(*parts)
        if kind == SUBSETS and isinstance(whole := listing(parts[0]), Listed):
            return subsets(whole)
        raise Undecided("a loop over all distributions, or the subsets of an infinite set, cannot be written out")

    def whole(self, tree: Node, most: int = MAX_MEMBERS) -> int:
        value = self.numbers.bounds(tree).exact if not variables(tree) else None
        if value is None or value.denominator != 1 or abs(value) > most:
            raise Undecided(f"a length must be a particular whole number, of at most {most:,}")
        return int(value)

    def _integers(self, low: Node, high: Node, brackets: str, most: int) -> Listed | None:
        with suppress(Undecided):
            first, last = (
                self.whole(end) if end not in (INFINITY, MINUS_INFINITY) else math.nan for end in (low, high)
            )
            if last - first <= most:
                return Listed(
                    [number(k) for k in range(int(first) + (brackets[0] == "("), int(last) + (brackets[1] == "]"))]
                )
        return None

    def _draws(self, head: str, parts: Sequence[Value]) -> Listed:
        if head == "independent":
            is_listed = isinstance(parts[0], tuple)
            sources = parts[0] if is_listed else [parts[0].at(k) for k in listing(parts[0].domain).members]
        else:
            sources = [Listed([ONE, number(-1)], [ONE, ONE]) if head == "signs" else parts[0]] * self.whole(parts[-1])
        return in_order(list(map(_as_weighed, sources)))

    def _with_members(self, loop: Call, values: Values) -> tuple[Call, Collection]:
        """Draws whose order does not matter are taken by their types, which are far fewer."""
        match loop.args[1]:
            case Call("iid", (source, count)) if loop.head == MEAN and (symmetric := unordered(loop)):
                draws = self.whole(self.value(count, values), MAX_DRAWS)
                if draws > 0:
                    return symmetric, by_types(_as_weighed(self.value(source, values)), draws)
        return loop, self.collection(loop.args[1], values)

    def _loop(self, node: Call, values: Values) -> Value:
        head = node.head
        if head not in (LAMBDA, SAMPLE_OF, SUM_OF, MEAN, PRODUCT_OF, SUPREMUM, INTEGRAL) or node.args[3:]:
            if node.is_abstract:
                raise Undecided("this loop cannot be written out")
            return substitute(node, {name: _as_tree(values[name]) for name in node.free if name in values})
        node, source = self._with_members(node, values)

        def body(member: Value) -> Value:
            return self.value(node.args[0], _with(values, node, member))

        if head == LAMBDA:
            return Function(source, body)
        source = listing(source) if head == SUPREMUM else source
        if not isinstance(source, Listed):
            return self._over_reals(head, source, body, shown_name(node.args[2]))
        spend(len(source.members))
        terms, weights = list(map(body, source.members)), source.weights or [ONE] * len(source.members)
        if head == SAMPLE_OF:
            rows = ((v, y, arithmetic("*", own, weight)) for (v, y, own), weight in zip(terms, weights, strict=True))
            return Call("sample", tuple(Call(",", row) for row in rows))
        if head in (PRODUCT_OF, SUPREMUM):
            return multiplied(terms) if head == PRODUCT_OF else combined(MAXIMUM, terms)
        total = arithmetic("+", *(arithmetic("*", *pair) for pair in zip(weights, terms, strict=True)))
        return total if head == SUM_OF else arithmetic("/", total, arithmetic("+", *weights))

    def _over_reals(self, head: str, source: Collection, body: Body, label: str) -> Node:
        if isinstance(source, Product) and head == SUPREMUM:
            return _nested(source, body, lambda part, inner: self._over_reals(head, part, inner, label))  # type: ignore[no-any-return]
        match source:
            case Filtered(Product([only], build), test) if head == SUPREMUM:  # as in one dimension
                numbers = Filtered(only, lambda u: test(build((u,))))
                return self._over_reals(head, numbers, lambda u: body(build((u,))), label)
            case Filtered(Listed(members), test) if head == SUPREMUM and members:
                rows = [(test(member), body(member)) for member in members]
                kept = rows[-1][1]  # the term of some member that passes, which stands in for those that fail
                for passes, term in rows[:-1]:
                    kept = chosen(passes, lambda term=term: term, lambda kept=kept: kept)  # type: ignore[misc]
                return combined(MAXIMUM, [Call("if", (passes, term, kept)) for passes, term in rows])
        variable = fresh(label)
        if isinstance(source, Filtered) and isinstance(source.source, Node):
            source = generator(FILTER, source.test(variable), source.source, [variable])
        if not (isinstance(source, Node) and isinstance(term := body(variable), Node)):
            raise Undecided("this loop cannot be written out")
        if head == INTEGRAL and variable.name not in variables(term) and _is_bounded(source):
            return arithmetic("*", less(*parts_of(source)[1][::-1]), term)  # type: ignore[no-any-return]
        return generator(head, term, source, [variable])

    def _is_finite(self, loop: Node, values: Values) -> Node:
        assert isinstance(loop, Call)
        source = listing(self._with_members(loop, values)[1])
        if isinstance(source, Listed):
            return TRUE if source.members else FALSE
        if loop.head == MEAN:
            raise Undecided("this mean cannot be written out")
        if loop.head == INTEGRAL:
            variable = fresh(shown_name(loop.args[2]))
            term = self.value(loop.args[0], _with(values, loop, variable))
            is_constant = variable.name not in variables(term) and _is_bounded(source)
            return TRUE if is_constant else Call(FINITE, (generator(INTEGRAL, term, source, [variable]),))
        bound = fresh("b")

        def is_below(member: Value) -> Node:
            return self.relation("<=", self.value(loop.args[0], _with(values, loop, member)), bound)

        is_bounded = for_some(bound, REALS, self.quantified(ALL, source, is_below))
        return both(self.quantified(ANY, source, lambda _: TRUE), is_bounded)


def _nested(
    source: Product, body: Body, loop: Callable[[Collection, Body], Value], taken: tuple[Value, ...] = ()
) -> Value:
    if len(taken) == len(source.parts):
        return body(source.build(taken))
    return loop(source.parts[len(taken)], lambda member: _nested(source, body, loop, (*taken, member)))


def _with(values: Values, loop: Call, member: Value) -> Values:
    return {**values, generator_parts(loop)[2][0]: member}


def _as_listed(value: Value) -> Listed:
    if isinstance(value, Call) and value.head == "sample":
        rows = [row.args for row in value.args if isinstance(row, Call)]
        return Listed([row[:2] for row in rows], [row[2] for row in rows])
    if not isinstance(value, Listed):
        raise Undecided("this collection cannot be written out")
    return value


def _as_weighed(value: Value) -> Listed:
    if not (listed := _as_listed(value)).weights:
        raise Undecided("these draws cannot be written out")
    return listed


def _is_bounded(interval: Node) -> bool:
    return {INFINITY, MINUS_INFINITY}.isdisjoint(parts_of(interval)[1])


def _denied(formula: Node) -> Node:
    if isinstance(formula, Call) and formula.head == "implies":
        return both(formula.args[0], negated(formula.args[1]))
    return negated(formula)


def _as_tree(value: Value) -> Node:
    if isinstance(value, tuple):
        return Call(",", tuple(map(_as_tree, value)))
    if not isinstance(value, Node):
        raise Undecided("this value has no formula")
    return value
