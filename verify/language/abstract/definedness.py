"""The conditions under which a term or a formula has a value, as formulas.

Give each undefined term any value. A formula is then defined and true just if its conditions and itself are true.
"""

from collections.abc import Callable
from typing import NamedTuple

from ..binding import generator, substitute
from ..errors import InputError
from ..formulas import TRUE, conjuncts
from ..functions import FUNCTIONS, SAMPLE_FUNCTIONS, instantiate
from ..heads import (
    ALL,
    APPLY,
    BINDERS,
    DOMAIN,
    ENTRY,
    FINITE,
    INFIMUM,
    INTEGRAL,
    ITERATE,
    LOCAL_OPERATORS,
    MAXIMUM,
    MEAN,
    MINIMUM,
    POWERS,
    RELATIONS,
    SAMPLE_OF,
    SUM_OF,
    SUPREMUM,
    TOTAL,
)
from ..printing import to_text
from ..tree import INFINITY, MINUS_INFINITY, ONE, ZERO, Call, Node, rational_value, variables
from .boundedness import declared_domain, is_bounded
from .domains import PAIRS, SPACE, interval, parts_of
from .formulas import both, either, for_all, implies, negated
from .membership import is_inhabited, is_plainly_inhabited, member
from .shapes import Shapes, is_sample

_TOTAL_FUNCTIONS = ("sigmoid", "softplus", "tanh")  # their definitions divide by, or take the log of, a positive sum
_UNIT, _LABELS = interval(ZERO, ONE), interval(ZERO, ONE, whole=True)
_TOTAL_METRICS = SAMPLE_FUNCTIONS.keys() - {"log_loss", "binned_ece", "rate", "mean_distance", "dce"}


class NoConditions(InputError):
    """A term's definedness cannot be put as a formula."""


class Condition(NamedTuple):
    term: Call  # the one that needs it, with the variables of the loops around it
    formula: Node  # it suffices
    necessary: Node  # without this there is no value; it is weaker under a mean, and for some powers


def has_value(tree: Node, shapes: Shapes) -> Node:
    return both(*(condition.formula for condition in conditions(tree, shapes, True)))


def shown_by_value(tree: Node, shapes: Shapes) -> Node:
    """Those of its conditions that are true if it has a value, by whichever rules that was shown."""
    return both(*(each.formula for each in conditions(tree, shapes, True) if each.formula == each.necessary))


def finite_means(tree: Node, shapes: Shapes) -> list[Node]:
    """That each mean in it is finite, for every value of the variables around it, where that is not evident."""

    def own(node: Call) -> Node:
        return Call(FINITE, (node,)) if node.head == MEAN and _may_diverge(node, shapes) else TRUE

    return list(dict.fromkeys(each.formula for each in _Conditions(shapes, own).of(tree)))


def conditions(tree: Node, shapes: Shapes, is_shared: bool = False) -> list[Condition]:
    """In the order of evaluation, so that each is defined if those before it are true.

    Work that is shared with other trees is quicker, but may give a term the bound names of another.
    """
    return _Conditions(shapes, lambda node: _own_condition(node, shapes), is_shared).of(tree)


def is_distribution(collection: Node, shapes: Shapes) -> bool:
    """One that may have infinitely many atoms."""
    match collection:
        case Call("signs"):
            return False
        case Call("iid", (source, _)):
            return is_distribution(source, shapes)
    return shapes.carrier(collection) != collection and not is_sample(collection, shapes)


def _may_diverge(mean: Call, shapes: Shapes) -> bool:
    return is_distribution(mean.args[1], shapes) and not is_bounded(mean, shapes)


class _Conditions:
    def __init__(self, shapes: Shapes, own: Callable[[Call], Node], is_shared: bool = False) -> None:
        self._shapes, self._own, self._is_shared = shapes, own, is_shared
        self._done = shapes.conditions if is_shared else {}

    def of(self, tree: Node) -> list[Condition]:
        if not isinstance(tree, Call) or tree.head == TOTAL:
            return []
        if tree not in self._done:
            optional = _optional_condition(tree)
            own = (Condition(tree, part, TRUE if part == optional else part) for part in conjuncts(self._own(tree)))
            found = [*self._of_parts(tree), *own]
            self._done[tree] = list(dict.fromkeys(each for each in found if not _is_plainly_true(each.formula)))
        return self._done[tree]

    def _of_parts(self, node: Call) -> list[Condition]:
        if node.head in ("if", "implies"):
            test, *branches = node.args
            cases = zip((test, negated(test)), branches, strict=False)
            return [*self.of(test), *(each for case, branch in cases for each in self._given(case, self.of(branch)))]
        if node.head in (*LOCAL_OPERATORS, ITERATE):
            return []
        if node.head == FINITE and isinstance(loop := node.args[0], Call):
            return self._of_parts(loop)
        if node.head not in BINDERS:
            parts = parts_of(node)[1] if node.head == DOMAIN else node.args
            return [each for part in parts for each in self.of(part)]
        shapes, source = self._shapes, node.args[1]
        variable, body = shapes.opened_alone(node) if self._is_shared else shapes.opened(node)
        inner = self.of(body)
        if node.head == SAMPLE_OF:
            inner = [*inner, *(Condition(node, part, part) for part in conjuncts(_is_row(body, shapes)))]
        whole = shapes.carrier(source)
        known = conjuncts(member(variable, whole, shapes))

        def wherever_read(part: Node) -> Node:
            """A sample or a distribution need not weigh every member of its domain."""
            if part == TRUE or whole == source or getattr(source, "head", "") == "signs":
                return for_all(variable, whole, part)
            return Call("==", (generator(MEAN, Call("if", (part, ZERO, ONE)), source, [variable]), ZERO))

        is_inhabited_anyway = is_plainly_inhabited(whole, shapes)
        inside = (
            Condition(term, part, necessary)
            if is_inhabited_anyway and variable.name not in variables(part) | variables(necessary)
            else Condition(term, for_all(variable, whole, part), wherever_read(necessary))
            for term, part, necessary in inner
            if _conclusion(part) not in known
        )
        return [*self.of(source), *inside]

    def _given(self, premise: Node, found: list[Condition]) -> list[Condition]:
        known = conjuncts(premise)
        return [
            Condition(term, implies(premise, formula), implies(premise, necessary))
            for term, formula, necessary in found
            if formula not in known
        ]


def _conclusion(condition: Node) -> Node:
    while isinstance(condition, Call) and condition.head in (ALL, "implies"):
        condition = condition.args[condition.head == "implies"]
    return condition


def _inside(term: Node, collection: Node, shapes: Shapes) -> Node:
    """That a term which has a value is a member."""
    own = _UNIT if getattr(term, "head", "") == "sigmoid" else declared_domain(term, shapes)
    return TRUE if own == collection else member(term, collection, shapes)


def _optional_condition(node: Call) -> Node | None:
    """An exponent such as sqrt(4) is whole, though not by its form. Its base may then be negative."""
    is_unclear = node.head in POWERS and rational_value(node.args[1]) is None
    return Call(">=", (node.args[0], ZERO)) if is_unclear else None


def _own_condition(node: Call, shapes: Shapes) -> Node:
    """Once its arguments have values."""
    head, args = node.head, node.args
    if head in (ENTRY, APPLY):
        kind, parts = parts_of(shapes.of(args[0]))
        return TRUE if kind == PAIRS else _inside(args[1], parts[0], shapes)
    if head in POWERS:
        return _of_power(node, shapes)
    if head == "binomial":
        return _whole(args, shapes)
    if head in FUNCTIONS and head not in _TOTAL_FUNCTIONS:
        return _of_function(node, shapes)
    if head in (*LOCAL_OPERATORS, ITERATE, *(SAMPLE_FUNCTIONS.keys() - _TOTAL_METRICS)):
        raise NoConditions(f"{to_text(node)[:80]} cannot stand in a whole theorem")
    if head in BINDERS:
        return _of_loop(node, shapes)
    match head, args:
        case "/", (_, bottom):
            return Call("!=", (bottom, ZERO))
        case "range", _:
            return _whole(args, shapes)
        case "signs" | "iid", (*_, count):
            return both(_whole([count], shapes), Call(">=", (count, ZERO if head == "signs" else ONE)))
        case "sample", rows:
            weights = tuple(row.args[2] for row in rows if isinstance(row, Call))
            return both(*(_is_row(row, shapes) for row in rows), Call(">", (Call("+", (ZERO, *weights)), ZERO)))
        case "grad", (function, point):
            return has_gradient(function, point, shapes)
        case "is_differentiable", (function, point):
            return member(point, parts_of(shapes.of(function))[1][0], shapes)
    return TRUE


def has_gradient(function: Node, point: Node, shapes: Shapes) -> Node:
    """A convex function has a subgradient at each inner point."""
    is_convex = both(Call("is_convex", (function, ZERO)), is_inner_point(function, point, shapes))
    inside = member(point, parts_of(shapes.of(function))[1][0], shapes)
    return both(inside, either(Call("is_differentiable", (function, point)), is_convex))


def is_inner_point(function: Node, point: Node, shapes: Shapes) -> Node:
    whole = parts_of(shapes.of(function))[1][0]
    if whole != SPACE and not parts_of(whole)[0].startswith("reals"):
        raise NoConditions(f"{to_text(function)[:60]} is no function on an interval or on space, so it has no gradient")
    ends = () if whole == SPACE else zip("><", parts_of(whole)[1], strict=True)
    return both(*(Call(side, (point, end)) for side, end in ends if end not in (INFINITY, MINUS_INFINITY)))


def _of_loop(node: Call, shapes: Shapes) -> Node:
    head, source = node.head, node.args[1]
    is_range = isinstance(source, Call) and source.head == "range"
    is_weighed = shapes.carrier(source) != source
    if head in (MINIMUM, MAXIMUM, SUM_OF) and not (is_range or _is_filtered_range(source)):
        raise NoConditions(f"{to_text(node)[:80]} cannot stand in a whole theorem")
    if head == SAMPLE_OF:
        variable, row = shapes.opened(node)
        assert isinstance(row, Call)
        weight = Call(">", (generator(MEAN, row.args[2], source, [variable]), ZERO))
        return both(TRUE if is_weighed else is_inhabited(source, shapes), TRUE if row.args[2] == ONE else weight)
    if head == INTEGRAL:
        ends = parts_of(source)[1]
        return both(TRUE if {INFINITY, MINUS_INFINITY} & set(ends) else Call("<=", ends), Call(FINITE, (node,)))
    if head in (SUPREMUM, INFIMUM):
        return is_inhabited(source, shapes) if is_bounded(node, shapes) else Call(FINITE, (node,))
    if head == MEAN and _may_diverge(node, shapes):
        return Call(FINITE, (node,))
    return is_inhabited(source, shapes) if head in (MEAN, MINIMUM, MAXIMUM) and not is_weighed else TRUE


def _is_filtered_range(source: Node) -> bool:
    return isinstance(source, Call) and source.head in BINDERS and getattr(source.args[1], "head", "") == "range"


def _of_power(node: Call, shapes: Shapes) -> Node:
    base, exponent = node.args
    value, is_nonzero = rational_value(exponent), Call("!=", (base, ZERO))
    is_not_pole = (
        either(is_nonzero, Call(">=", (exponent, ZERO))) if value is None else is_nonzero if value < 0 else TRUE
    )
    is_whole = node.head == "**" and (shapes.is_whole(exponent) or (value is not None and value.denominator == 1))
    return both(TRUE if is_whole else Call(">=", (base, ZERO)), is_not_pole)


def _of_function(node: Call, shapes: Shapes) -> Node:
    function = FUNCTIONS[node.head]
    if function.definition:
        own = [shapes.new("x", shapes.of(argument)) for argument in node.args]
        values = {variable.name: argument for variable, argument in zip(own, node.args, strict=True)}
        return substitute(has_value(instantiate(function.definition, own), shapes), values)
    integers = _whole(node.args, shapes) if function.shape == "whole" else TRUE
    return both(integers, instantiate(function.domain, node.args) if function.domain else TRUE)


def _whole(terms: tuple[Node, ...] | list[Node], shapes: Shapes) -> Node:
    for term in terms:
        if not shapes.is_whole(term):
            raise NoConditions(f"{to_text(term)[:80]} must be a whole number by its form, as floor(...) is")
    return TRUE


def _is_row(row: Node, shapes: Shapes) -> Node:
    assert isinstance(row, Call)
    v, y, weight = row.args
    is_label = TRUE if declared_domain(y, shapes) == _LABELS else either(Call("==", (y, ZERO)), Call("==", (y, ONE)))
    return both(_inside(v, _UNIT, shapes), Call(">=", (weight, ZERO)), is_label)


def _is_plainly_true(formula: Node) -> bool:
    match formula:
        case Call("or", parts):
            return any(map(_is_plainly_true, parts))
        case Call(head, (left, right)) if head in RELATIONS and not formula.free:
            first, second = rational_value(left), rational_value(right)
            return first is not None and second is not None and (first > second) - (first < second) in RELATIONS[head]
    return formula == TRUE
