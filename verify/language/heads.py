"""The heads of the language's own terms, and the table of those that bind a variable."""

from typing import NamedTuple

# For each relation, the signs of (left - right) that satisfy it.
RELATIONS = {
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "==": frozenset({0}),
    "!=": frozenset({-1, 1}),
    ">=": frozenset({0, 1}),
    ">": frozenset({1}),
}
NEGATION = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}
# Subtraction is a sum with a "-" (negation) in it. "real **" is a power whose exponent varies over
# the reals, so that its base may not be negative.
POWERS = ("**", "real **")
# The arguments of a local operator are (body, bound variable, point).
LOCAL_OPERATORS = ("diff", "limit")
# The arguments of a generator are (body, collection, *bound variables). Those of ITERATE are
# (next state, steps(start, T), state, t).
SUM_OF, MEAN, MINIMUM, MAXIMUM = REDUCTIONS = ("sum for", "mean for", "min for", "max for")
SAMPLE_OF, VECTOR_OF, ITERATE = "sample for", "vector for", "iterate for"
GENERATORS = frozenset({*REDUCTIONS, SAMPLE_OF, VECTOR_OF, ITERATE})
ENTRY = "[]"  # (vector, index)
APPLY = "()"  # (function, argument)

# The heads of whole theorems, which language/abstract expands. No rule for reals reads what stands under one.
ALL, ANY, SUPREMUM, INFIMUM, PRODUCT_OF, LAMBDA, CHANCE, FILTER, INTEGRAL = LOOPS = tuple(
    f"{name} for" for name in ("all", "any", "sup", "inf", "prod", "function", "chance", "those", "integral")
)
# SAME compares what is not a number. A TOTAL formula is read as if each undefined term in it had some value.
SAME, IN_SUBSET, FINITE, TOTAL, DOMAIN, ZERO_VECTOR = "same as", "in subset", "is_finite", "in total", '""', "0 vector"
CLASSES = ("is_convex", "is_smooth", "is_lipschitz", "is_increasing", "is_differentiable")
PREDICATES = (ALL, ANY, "not", "implies", "in", SAME, IN_SUBSET, FINITE, TOTAL, *CLASSES)
ABSTRACT = frozenset({*LOOPS, *PREDICATES, DOMAIN, ZERO_VECTOR, "inner", "norm", "grad", "independent", "integral"})


class Binder(NamedTuple):
    """Where a term's bound variables stand among its arguments, and where those that lie outside their scope.

    The first argument is the body. Free variables, substitution and renaming all follow from this table.
    """

    bound: slice
    outer: slice


BINDERS = {
    **dict.fromkeys(LOCAL_OPERATORS, Binder(bound=slice(1, 2), outer=slice(2, None))),
    **dict.fromkeys((*GENERATORS, *LOOPS), Binder(bound=slice(2, None), outer=slice(1, 2))),
}
