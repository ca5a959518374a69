"""Tidying expressions, and solving for a variable, on the checker's normal form."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from ..checker.interface.algebra import Monomial, Terms, expanded, factored, monomial, quotient_tree, sum_tree
from ..checker.interface.proofs import Region, remembered, spend
from ..checker.outcomes import Undecided
from ..language.errors import TooLarge
from ..language.printing import to_text
from ..language.tree import ONE, PI, ZERO, Call, Node, Symbol, call, difference, number, variables

MAX_INVERSIONS = 4
MAX_SOLVED_TERMS = 60  # the roots of a longer sum are slow to write, and too long to be of use


@lru_cache(maxsize=8192)
def length(tree: Node) -> int:
    return len(to_text(tree))


def tidy(tree: Node, region: Region) -> Node:
    """The shortest of a resolved tree's normal forms."""
    try:
        forms = quotient_tree(*expanded(tree, region.signs)), factored(tree, region.signs).tree()
    except (Undecided, TooLarge):
        return tree
    return min(forms, key=length)


def by_powers(terms: Terms, name: str) -> dict[Monomial, Terms]:
    """The coefficient of each product of atoms that hold the variable."""
    groups: dict[Monomial, Terms] = {}
    for powers, coefficient in terms.items():
        varying = tuple(power for power in powers if name in variables(power[0]))
        groups.setdefault(varying, {})[tuple(power for power in powers if power not in varying)] = coefficient
    return groups


def roots(tree: Node, name: str, region: Region, inversions: int = MAX_INVERSIONS) -> list[Node]:
    """Values of the variable, in terms of the others, at which a resolved tree may be 0."""
    found: list[Node] = []
    if inversions and name in variables(tree):
        spend(10)
        with suppress(Undecided, TooLarge):
            for terms, count in factored(tree, region.signs).factors:
                for inner, value in _equations(terms, name) if count > 0 and len(terms) <= MAX_SOLVED_TERMS else ():
                    if inner == Symbol(name):
                        found.append(tidy(value, region))
                    else:
                        found += roots(difference(inner, value), name, region, inversions - 1)
    return list(dict.fromkeys(found))


def _equations(terms: Terms, name: str) -> Iterator[tuple[Node, Node]]:
    """Simpler equations, each of which makes the sum 0."""
    groups = {powers: sum_tree(coefficient) for powers, coefficient in by_powers(terms, name).items()}
    bases = list(dict.fromkeys(base for powers in groups for base, _ in powers))
    if len(bases) > 1 and all(isinstance(base, Call) and base.head == "log" for base in bases):
        yield call("exp", sum_tree(terms)), ONE
    if len(bases) == 1:
        coefficients = {powers[0][1] if powers else Fraction(0): c for powers, c in groups.items()}
        for value in _polynomial_roots(coefficients):
            yield from _inverted(bases[0], value)
    elif len(groups) == 2:
        (first, a), (second, b) = groups.items()
        ratio = monomial((*first, *((base, -exponent) for base, exponent in second)))
        if len(ratio) == 1:
            for value in _polynomial_roots({ratio[0][1]: a, Fraction(0): b}):
                yield from _inverted(ratio[0][0], value)


def _polynomial_roots(coefficients: dict[Fraction, Node]) -> list[Node]:
    degree = max(coefficients, key=abs)
    a, c = coefficients[degree], coefficients.get(Fraction(0), ZERO)
    if len(coefficients) == 1:
        return [ZERO]
    if coefficients.keys() == {0, degree}:
        values = [call("/", call("-", c), a)]
    elif coefficients.keys() == {0, Fraction(degree, 2), degree}:
        degree = Fraction(degree, 2)
        middle = call("/", coefficients[degree], call("*", number(-2), a))
        spread = _root(difference(call("**", middle, number(2)), call("/", c, a)), Fraction(2))
        values = [call("+", middle, spread), difference(middle, spread)]
    else:
        return []
    found = [_root(value, degree) for value in values]
    return found + [call("-", value) for value in found] if degree % 2 == 0 else found


def _root(value: Node, degree: Fraction) -> Node:
    return value if degree == 1 else call("**", value, number(Fraction(1, degree)))


def _inverted(base: Node, value: Node) -> list[tuple[Node, Node]]:
    match base:
        case Call("exp", (inner,)):
            return [] if value == ZERO else [(inner, call("log", value))]
        case Call("log", (inner,)):
            return [(inner, call("exp", value))]
        case Call("abs", (inner,)):
            return [(inner, value), (inner, call("-", value))]
        case Call("sin" | "cos" as sinusoid, (inner,)) if value == ZERO:
            turns = (0, 2, -2, 4) if sinusoid == "sin" else (1, -1, 3, -3)
            return [(inner, call("*", number(Fraction(quarters, 2)), PI)) for quarters in turns]
        case Symbol() | Call("+"):
            return [(base, value)]
    return []


@remembered
def _bounds_from(facts: tuple[Call, ...], integers: frozenset[str], name: str) -> tuple[Call, ...]:
    region, variable, found = Region(facts, integers), Symbol(name), []
    for fact in (fact for fact in facts if name in fact.free):
        left, right = fact.args
        written = [b for a, b in ((left, right), (right, left)) if a == variable and name not in variables(b)]
        for end in written or roots(difference(left, right), name, region):
            candidates = (Call(head, (variable, end)) for head in ("==", ">", "<", ">=", "<="))
            with suppress(Undecided, TooLarge, StopIteration):
                found.append(next(bound for bound in candidates if region.truth(bound)))
    return tuple(dict.fromkeys(found))


def bounds_on(name: str, region: Region) -> tuple[Call, ...]:
    """The region's facts, as evident relations between this variable and an expression in the others."""
    return _bounds_from(region.facts, region.integers, name)


def nonzero_sum(*terms: Node) -> Node:
    """Without the terms that are written as 0."""
    return call("+", *([term for term in terms if term != ZERO] or [ZERO]))
