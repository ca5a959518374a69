"""Expressions in the form that is easiest to read."""

from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction

from ..checker._intervals import Interval
from ..checker._normal_form import factored
from ..checker._outcomes import Undecided, Undefined
from ..checker._region import Region
from ..checker._resolve import resolve
from ..checker._terms import Factored, scaled, sum_tree
from ..language._errors import TooLarge
from ..language._printing import to_text
from ..language._tree import Node, Number, variables
from ..search._algebra import length, tidy
from ._blocks import Equal

MAX_LENGTH = 200


def simplest(tree: Node, region: Region) -> Node:
    with suppress(Undecided, Undefined, TooLarge):
        plain = resolve(tree, region)
        return min(tidy(plain, region), plain, key=length)
    return tree


def by_factors(tree: Node, region: Region) -> Node:
    """The form in which a sign is easiest to see: a product, whose factors are not negative if possible."""
    with suppress(Undecided, Undefined, TooLarge):
        form = factored(resolve(tree, region), region.signs)
        scale, factors = form.scale, []
        for terms, count in form.factors:
            is_negative = len(terms) > 1 and 1 not in region.signs(sum_tree(terms))
            factors.append((scaled(terms, -1) if is_negative else terms, count))
            scale *= (-1) ** abs(count) if is_negative else 1
        if [count for _, count in factors] == [1] and len(factors[0][0]) > 1:
            return sum_tree(scaled(factors[0][0], scale))
        product = Factored(scale, tuple(factors)).tree()
        return product if length(product) < 2 * length(tree) else tree
    return tree


def decimal(value: Fraction, digits: int = 7) -> str:
    context = Context(prec=digits)
    return f"{context.divide(Decimal(value.numerator), Decimal(value.denominator)).normalize(context):g}"


def approximately(interval: Interval) -> list[str]:
    """As many digits as the two ends share, up to 7. Nothing, if they share fewer than 3."""
    low, high = interval.low, interval.high
    if isinstance(low, Fraction) and isinstance(high, Fraction):
        return [
            decimal(low, digits)
            for digits in range(7, 2, -1)
            if decimal(low, digits) == decimal(high, digits)
        ][:1]
    return []


def evaluated(region: Region, tree: Node, *shown: Node) -> Equal:
    """The `shown` forms of a constant, then its exact value, then a decimal unless that is a short fraction."""
    exact = simplest(tree, region)
    # A variable that is left stands for a metric that is known only within bounds.
    later = [*shown[1:], *([] if variables(exact) else [exact])]
    forms = [*shown[:1], *(form for form in later if length(form) < MAX_LENGTH)]
    is_short = isinstance(exact, Number) and length(exact) < 10
    rough = [] if is_short else approximately(region.enclose(resolve(tree, region), 512))
    return Equal((*{to_text(form): form for form in forms}.values(), *rough))
