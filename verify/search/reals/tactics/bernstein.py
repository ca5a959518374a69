"""A gap that is a polynomial in one variable, or in its exponential, loses that variable to Bernstein's basis.

Written in powers of the distances to the variable's ends, it is not negative if no coefficient is.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce

from ....checker.interface.algebra import sum_tree
from ....checker.interface.proofs import Proof, positive, spend
from ....language.binding import substitute
from ....language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, number, variables
from ....numeric.gaps import is_strict
from ....numeric.simplify import bounds_on, by_powers, nonzero_sum, tidy
from ..drafts import Draft
from .algebraic import irreducible_terms, rewritten
from .monotonicity import tightest

MAX_DEGREE = 8
_RAISED_BY = (0, 3)  # a higher degree brings the coefficients nearer to the values


def by_coefficients(draft: Draft, claim: Call) -> Iterator[Proof]:
    terms = irreducible_terms(draft, claim)
    reduced = positive(sum_tree(terms), is_strict(claim))  # the terms may be a multiple of the gap
    names = [name for name in draft.prover.statement.domains if name in variables(sum_tree(terms))]
    for name in reversed(names) if len(names) > 1 else ():
        groups = by_powers(terms, name)
        bases = {base for powers in groups for base, _ in powers}
        if bases not in ({Symbol(name)}, {Call("exp", (Symbol(name),))}):
            continue
        exponents = {Fraction(powers[0][1] if powers else 0): sum_tree(each) for powers, each in groups.items()}
        step = Fraction(math.gcd(*(e.numerator for e in exponents)), math.lcm(*(e.denominator for e in exponents)))
        if min(exponents) >= 0 and max(exponents) <= MAX_DEGREE * step:
            plain = [exponents.get(k * step, ZERO) for k in range(int(max(exponents) / step) + 1)]
            atom = sum_tree({((bases.pop(), step),): Fraction(1)})
            for weighted in _expansions(draft, name, atom, plain):
                if all(draft.is_plausible(positive(part, strict=False)) for pair in weighted for part in pair):
                    yield from draft.guessing(_term_by_term, draft, reduced, weighted, scale=3)


def _expansions(draft: Draft, name: str, atom: Node, plain: list[Node]) -> Iterator[list[tuple[Node, Node]]]:
    """Each is a list of coefficients, with their elements of the basis."""
    bounds, ends = bounds_on(name, draft.region)[::-1], {}
    for side, sign in ((">", 1), ("<", -1)):
        if found := [bound.args[1] for bound in bounds if bound.head[0] == side]:
            ends[sign] = substitute(atom, {name: tightest(draft, found, sign)})
    if 1 not in ends and -1 not in draft.region.signs(atom):
        ends[1] = ZERO
    distances = {sign: difference(*(atom, end)[::sign]) for sign, end in ends.items()}
    for sign, end in ends.items():
        shifted = _composed(plain, [end, number(sign)], [ONE])
        yield [(coefficient, _power(distances[sign], k)) for k, coefficient in enumerate(shifted)]
    if len(ends) == 2 and draft.region.signs(width := difference(ends[-1], ends[1])) == {1}:
        for degree in (len(plain) - 1 + more for more in _RAISED_BY):
            padded = plain + [ZERO] * (degree + 1 - len(plain))
            scaled = (call("/", c, _power(width, degree)) for c in _composed(padded, [ends[1], ends[-1]], [ONE, ONE]))
            yield [
                (c, _times(_power(distances[1], k), _power(distances[-1], degree - k))) for k, c in enumerate(scaled)
            ]


def _composed(plain: Sequence[Node], top: Sequence[Node], bottom: Sequence[Node]) -> list[Node]:
    """The numerator of p(top/bottom). Each polynomial is its list of coefficients."""
    total = [plain[-1]]
    unit: list[Node] = [ONE]
    for coefficient in reversed(plain[:-1]):
        unit = _product(unit, bottom)
        total = [
            nonzero_sum(c, *(_times(coefficient, u) for u in unit[k : k + 1]))
            for k, c in enumerate(_product(total, top))
        ]
    return total


def _product(left: Sequence[Node], right: Sequence[Node]) -> list[Node]:
    spend(len(left) * len(right))
    places = range(len(left) + len(right) - 1)
    return [
        nonzero_sum(*(_times(a, right[k - i]) for i, a in enumerate(left) if 0 <= k - i < len(right))) for k in places
    ]


def _times(*factors: Node) -> Node:
    kept = [factor for factor in factors if factor != ONE] or [ONE]
    return ZERO if ZERO in kept else reduce(lambda left, right: call("*", left, right), kept)


def _power(base: Node, count: int) -> Node:
    return call("**", base, number(count)) if count > 1 else base if count else ONE


def _term_by_term(draft: Draft, claim: Call, weighted: list[tuple[Node, Node]]) -> Proof:
    terms = []
    for coefficient, element in weighted:
        if (coefficient := tidy(coefficient, draft.region)) != ZERO:
            is_needed_strict = is_strict(claim) and draft.seen_signs(coefficient) == {1}
            draft = draft.having(positive(coefficient, is_needed_strict)).having(positive(element, strict=False))
            terms.append(_times(coefficient, element))
    return rewritten(draft, claim, nonzero_sum(*terms))
