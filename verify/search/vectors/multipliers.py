"""Weights for which a bound on sums may hold term by term. They come from tangents, or from squares."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import chain, combinations
from typing import TypeVar

from ...checker.interface.algebra import derivative, expanded, monomial, product_tree, sum_tree
from ...checker.interface.proofs import Step, resolve
from ...checker.outcomes import Undecided, Undefined
from ...derived.vectors.termwise import Termwise
from ...language.binding import replaced, substitute
from ...language.errors import TooLarge
from ...language.printing import to_text
from ...language.tree import HALF, ONE, ZERO, Call, Node, Symbol, call, difference, is_whole, number, variables, walk
from ...numeric.simplify import length, roots, tidy

MAX_RADICALS = 3
SHARES = (Fraction(1, 2), Fraction(1, 3), Fraction(2, 3))

_Names = TypeVar("_Names", bound=tuple[str, ...])
Weights = dict[str, Node]  # for each sum, by its name


def sum_step(fact: Node, terms: Mapping[_Names, Node]) -> Step:
    listed = [{"of": list(names), "weight": to_text(weight)} for names, weight in terms.items() if weight != ZERO]
    return {"rule": "sum", "fact": to_text(fact), "terms": listed}


def by_tangents(state: Termwise, gap: Node, head: str) -> Iterator[Step]:
    """Solve gap == 0 for one sum, and replace the solution by its tangent plane in the others.

    What is left over is the same at every index, and is spread over the indices by a simplex or another sum.
    """
    region, sums = state.region, [name for name in state.sums if name in variables(gap)]
    solutions = [(name, root) for name in sums for root in roots(gap, name, region)]
    for name, root in sorted(solutions, key=lambda pair: (_has_radical(pair[1]), length(pair[1])))[:3]:
        with suppress(Undecided, Undefined, TooLarge):
            slopes = {other: tidied(derivative(root, other), state) for other in sums if other != name}
            weights = {name: ONE} | {other: call("-", slope) for other, slope in slopes.items()}
            rest = tidied(
                difference(call("+", ZERO, *(call("*", w, Symbol(q)) for q, w in slopes.items())), root), state
            )
            for spread in chain(_without_shares(state, weights, rest), _spreads(state, weights, rest)):
                for sign, relation in [(1, head), (-1, head.replace(">", "<"))][: 1 if head == "==" else 2]:
                    with suppress(Undecided, Undefined):
                        terms = {(q,): tidied(call("*", number(sign), w), state) for q, w in spread.items()}
                        yield sum_step(Call(relation, (Symbol(name), root)), terms)


def by_pairs(state: Termwise, gap: Node, head: str) -> Iterator[Step]:
    """A polynomial of degree 2 in the sums is a sum over pairs of indices, as in Lagrange's identity."""
    top, _ = expanded(gap, state.region.signs)
    parts: list[tuple[list[str], Node]] = []
    for powers, coefficient in top.items():
        own = [(base, exponent) for base, exponent in powers if not variables(base).isdisjoint(state.sums)]
        if not all(isinstance(base, Symbol) and exponent in (1, 2) for base, exponent in own):
            return
        names = [to_text(base) for base, exponent in own for _ in range(int(exponent))]
        parts.append((names, product_tree(coefficient, tuple(power for power in powers if power not in own))))
    if max((len(names) for names, _ in parts), default=0) != 2:
        return
    for carrier in (*state.columns.simplices, "1"):
        terms: dict[tuple[str, ...], Node] = {}
        for names, weight in parts:
            key = (*names, carrier, carrier)[:2]
            share = call("/", weight, call("**", state.sums[carrier][1], number(2 - len(names))))
            terms[key] = tidied(call("+", terms.get(key, ZERO), share), state)
        yield sum_step(Call(head, (sum_tree(top), ZERO)), terms)


def without_radicals(state: Termwise, gap: Node) -> Node:
    """The product of the gap with each choice of sign for its square roots of sums."""
    radicals = [part for part in walk(gap) if _is_square_root(part) and not variables(part).isdisjoint(state.sums)]
    forms = [gap]
    for radical in list(dict.fromkeys(radicals))[:MAX_RADICALS]:
        forms += [replaced(form, radical, call("-", radical)) for form in forms]
    return reduce(lambda left, right: call("*", left, right), forms[: max(len(forms) // 2, 2)])


def coefficients(state: Termwise, term: Node) -> dict[Node, Node]:
    """For each product of columns in a term, what multiplies it at every index."""
    try:
        top, bottom = expanded(resolve(term, state.region), state.region.signs)
    except Undecided:
        return {term: ONE}
    under, divisor = next(iter(bottom)), sum_tree(bottom)
    if len(bottom) == 1:
        divisor = number(bottom[under])
        top = {monomial((*powers, *((base, -power) for base, power in under))): c for powers, c in top.items()}
    if not variables(divisor).isdisjoint(state.columns.names):
        return {term: ONE}
    found: dict[Node, Node] = {}
    for powers, coefficient in top.items():
        varying = tuple(power for power in powers if not variables(power[0]).isdisjoint(state.columns.names))
        factor = product_tree(coefficient, tuple(power for power in powers if power not in varying))
        product = product_tree(Fraction(1), varying)
        found[product] = tidied(call("+", found.get(product, ZERO), call("/", factor, divisor)), state)
    return found


def _without_shares(state: Termwise, weights: Weights, rest: Node) -> Iterator[Weights]:
    """The spreads after a simplex's own entries are taken out of the terms, as (p - q)**2/q leaves p**2/q."""
    term = call("+", *(call("*", weight, state.sums[name][0]) for name, weight in weights.items()))
    found = coefficients(state, term)
    shares = {name: found[entry] for name in state.columns.simplices if (entry := state.sums[name][0]) in found}
    if shares:
        taken = _adding(state, weights, {name: call("-", share) for name, share in shares.items()})
        yield from (_adding(state, taken, {name: call("+", rest, *shares.values())}) for name in shares)


def _spreads(state: Termwise, weights: Weights, rest: Node) -> Iterator[Weights]:
    """The weights, with more whose sums add up to `rest`."""
    used = frozenset().union(*(variables(state.sums[name][0]) for name in weights))
    carriers = [
        name
        for name, (term, total) in state.sums.items()
        if variables(term) <= used and state.region.signs(total) <= {0, 1}
    ]
    alone = [_adding(state, weights, {name: rest}) for name in carriers] if rest != ZERO else [weights]
    yield from alone
    for first, second in combinations([n for n in carriers if 0 not in state.region.signs(state.sums[n][1])], 2):
        shares = ({first: call("*", number(s), rest), second: call("*", number(1 - s), rest)} for s in SHARES)
        shared = [_adding(state, weights, share) for share in shares] if rest != ZERO else []
        for spread in (*alone, *shared):
            for shift in dict.fromkeys(s for start in (spread, weights) for s in _shifts(state, start, first, second)):
                yield _adding(state, spread, {first: shift, second: call("-", shift)})
        yield from shared


def _adding(state: Termwise, weights: Weights, totals: Mapping[str, Node]) -> Weights:
    shares = {name: call("/", total, state.sums[name][1]) for name, total in totals.items()}
    return weights | {name: tidy(call("+", weights.get(name, ZERO), s), state.region) for name, s in shares.items()}


def _shifts(state: Termwise, weights: Weights, *carriers: str) -> Iterator[Node]:
    """How much to move between two carriers, for the term to be flat where their shares are equal."""
    term = _without_kinks(call("+", *(call("*", weight, state.sums[name][0]) for name, weight in weights.items())))
    apart = difference(*(call("/", *state.sums[name]) for name in carriers))
    for column in sorted(variables(apart) & state.columns.names)[:1]:
        with suppress(Undecided, Undefined, TooLarge):
            for place in roots(apart, column, state.region):
                ratio = call("/", call("-", derivative(term, column)), derivative(apart, column))
                shift = tidied(substitute(ratio, {column: place}), state)
                if variables(shift).isdisjoint(state.columns.names):
                    yield shift


def _without_kinks(tree: Node) -> Node:
    if not isinstance(tree, Call):
        return tree
    return ZERO if tree.head == "abs" else call(tree.head, *map(_without_kinks, tree.args))


def _is_square_root(tree: Node) -> bool:
    return isinstance(tree, Call) and tree.head == "**" and tree.args[1] == HALF


def _has_radical(tree: Node) -> bool:
    return any(
        isinstance(part, Call) and part.head == "**" and not is_whole(part.args[1], frozenset()) for part in walk(tree)
    )


def tidied(tree: Node, state: Termwise) -> Node:
    return resolve(tidy(tree, state.region), state.region)
