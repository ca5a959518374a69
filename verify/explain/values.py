"""Expressions in the form that is easiest to read."""

from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction

from ..checker.interface.algebra import Factored, Interval, factored, scaled, sum_tree
from ..checker.interface.proofs import Region, resolve
from ..checker.outcomes import Undecided, Undefined
from ..documents.blocks import Equal
from ..language.errors import TooLarge
from ..language.heads import RELATIONS
from ..language.printing import to_text
from ..language.tree import ZERO, Call, Node, Number, call, variables
from ..numeric.gaps import signed_terms
from ..numeric.simplify import length, tidy

MAX_LENGTH = 200


def simplest(tree: Node, region: Region) -> Node:
    with suppress(Undecided, Undefined, TooLarge):
        resolved = resolve(tree, region)
        return min(tidy(resolved, region), resolved, key=length)
    return tree


def neatened(tree: Node, region: Region) -> Node:
    """A resolved tree or relation with each term simplified by itself, so that its shape can be recognised."""
    match tree:
        case Call(head, sides) if head in RELATIONS:
            return Call(head, tuple(neatened(side, region) for side in sides))
        case Call("+" | "-"):
            terms = [term for part, sign in signed_terms(tree, 1) if (term := _signed(part, sign, region)) != ZERO]
            terms = _collected(terms, region)
            termwise, whole = call("+", *terms) if terms else ZERO, simplest(tree, region)
            return whole if 2 * length(whole) < length(termwise) else termwise
    return simplest(tree, region) if isinstance(tree, Call) and tree.head not in ("and", "or") else tree


def _collected(terms: list[Node], region: Region) -> list[Node]:
    """Those that differ only by a number, as one."""
    with suppress(Undecided, Undefined, TooLarge):
        shapes = [factored(resolve(term, region), region.signs).factors for term in terms]
        groups: dict[int, list[Node]] = {}
        for term, shape in zip(terms, shapes, strict=True):
            groups.setdefault(shapes.index(shape), []).append(term)
        totals = (by_factors(call("+", *alike), region) if alike[1:] else alike[0] for alike in groups.values())
        return [total for total in totals if total != ZERO]
    return terms


def _signed(term: Node, sign: int, region: Region) -> Node:
    signed = term if sign > 0 else call("-", term)
    with suppress(Undecided, Undefined, TooLarge):
        return min(by_factors(signed, region), signed, key=length)
    return signed


def showing_sign(tree: Node, region: Region) -> Node:
    """The product of its factors, unless the sign is evident only term by term."""
    with suppress(Undecided, Undefined, TooLarge):
        product = by_factors(tree, region)
        if region.enclose(product).signs <= region.signs(resolve(tree, region)) and length(product) < 2 * length(tree):
            return product
    return neatened(tree, region)


def by_factors(tree: Node, region: Region, resolved: bool = False) -> Node:
    """A product whose factors are not negative, where that is known."""
    form = factored(tree if resolved else resolve(tree, region), region.signs)
    scale, factors = form.scale, []
    for terms, count in form.factors:
        is_negative = len(terms) > 1 and 1 not in region.signs(sum_tree(terms))
        factors.append((scaled(terms, -1) if is_negative else terms, count))
        scale *= (-1) ** abs(count) if is_negative else 1
    if [count for _, count in factors] == [1] and len(factors[0][0]) > 1:
        return sum_tree(scaled(factors[0][0], scale))
    return Factored(scale, tuple(factors)).tree()


def decimal(value: Fraction, digits: int = 7) -> str:
    context = Context(prec=digits)
    return f"{context.divide(Decimal(value.numerator), Decimal(value.denominator)).normalize(context):g}"


def approximately(interval: Interval) -> list[str]:
    """As many digits as the two ends share, up to 7. Nothing, if they share fewer than 3."""
    low, high = interval.low, interval.high
    if isinstance(low, Fraction) and isinstance(high, Fraction):
        return [decimal(low, digits) for digits in range(7, 2, -1) if decimal(low, digits) == decimal(high, digits)][:1]
    return []


def evaluated(region: Region, tree: Node, *shown: Node) -> Equal:
    """The `shown` forms of a constant, then its exact value, then a decimal unless that is a short fraction."""
    exact = simplest(tree, region)
    # A variable that is left stands for a metric that is known only within bounds.
    later = [*shown[1:], *([] if variables(exact) else [exact])]
    forms = [*shown[:1], *(form for form in later if length(form) < MAX_LENGTH)]
    is_short = isinstance(exact, Number) and length(exact) < 14
    rough = [] if is_short else approximately(region.enclose(resolve(tree, region), 512))
    distinct: dict[object, Node] = {}
    for form in forms:
        distinct.setdefault(form if isinstance(form, Number) else to_text(form), form)
    return Equal((*distinct.values(), *rough))
