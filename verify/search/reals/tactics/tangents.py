"""Bounding each of several convex or concave terms by its tangent, at the place where they would balance.

For powers and exponentials this is Jensen's inequality, and so weighted AM-GM, Young's and the power means. For square
roots it is Cauchy-Schwarz from above, and Hölder's inequality from below.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeGuard

from ....checker.interface.algebra import expanded, sum_tree
from ....checker.interface.proofs import Proof, positive
from ....language.formulas import times
from ....language.heads import POWERS
from ....language.statement import Statement
from ....language.tree import HALF, ONE, Call, Node, call, difference, number, rational_value, variables, walk
from ....numeric.gaps import signed_terms
from ....numeric.probes import TRANSCENDENTAL
from ....numeric.simplify import tidy
from ..bounding import Spare, given_away, lemma_of, remainder, using
from ..drafts import Draft, Stuck
from ..properties import calls
from .algebraic import gap_of
from .as_written import written_factors

MAX_TERMS = 5
_TWO = number(2)


def by_jensen(draft: Draft, claim: Call) -> Iterator[Proof]:
    """For one term against several, with variables in their exponents."""
    if draft.depth or len(claim.free) < 2:
        return
    terms = _written_terms(gap_of(claim), ONE)
    powers = [part for part in dict.fromkeys(walk(claim)) if _has_varying_exponent(part)]
    exponents = [part.args[-1] for part in powers]
    weighing = frozenset[str]().union(*map(_outside_logarithms, exponents))
    splits = [_grouped(terms, lambda base: variables(base) <= weighing), _grouped(terms, lambda _: True)]
    for groups in splits[: 1 + (splits[0] != splits[1])] if powers else ():
        signs = {key: draft.seen_signs(weight) - {0} for key, weight in groups.items()}
        for side in (-1, 1) if 2 < len(groups) <= MAX_TERMS else ():
            alone = [key for key in groups if signs[key] != {-side}]
            for power in [*([None] if side < 0 else []), *_candidate_powers(powers)] if len(alone) == 1 else ():
                yield from draft.guessing(_by_tangents, draft, claim, groups, alone[0], side, power, scale=5)


def _has_varying_exponent(tree: Node) -> TypeGuard[Call]:
    return isinstance(tree, Call) and tree.head in ("exp", *POWERS) and bool(variables(tree.args[-1]))


def _is_exponential(tree: Node) -> bool:
    return any(map(_has_varying_exponent, walk(tree)))


def _written_terms(tree: Node, weight: Node) -> list[Node]:
    """With factors multiplied into the sums that hold exponentials, and nothing else changed."""
    match tree:
        case Call("+", parts):
            return [term for part in parts for term in _written_terms(part, weight)]
        case Call("-", (only,)):
            return _written_terms(only, times(-1, weight))
        case Call("*", (left, right)) if _is_exponential(tree):
            has_sum = [_is_exponential(side) and len(_written_terms(side, ONE)) > 1 for side in (left, right)]
            if any(has_sum):
                return _written_terms(*((left, times(weight, right)) if has_sum[0] else (right, times(weight, left))))
        case Call("/", (top, bottom)) if _is_exponential(top):
            return _written_terms(top, call("/", weight, bottom))
    return [times(weight, tree)]


def _split(term: Node, is_weight: Callable[[Node], bool]) -> tuple[Node, Node]:
    """A product as its weight, and the rest."""
    if is_weight(term) and not _is_exponential(term):
        return term, ONE
    if isinstance(term, Call) and term.head in ("*", "/", "-"):
        weights, rests = zip(*(_split(part, is_weight) for part in term.args), strict=True)
        return call(term.head, *weights), rests[0] if term.head == "-" or rests[1] == ONE else _joined(
            term.head, *rests
        )
    return ONE, term


def _joined(head: str, left: Node, right: Node) -> Node:
    return times(left, right) if head == "*" else call(head, left, right)


def _outside_logarithms(tree: Node) -> frozenset[str]:
    if not isinstance(tree, Call):
        return variables(tree)
    return frozenset[str]().union(*map(_outside_logarithms, () if tree.head == "log" else tree.args))


def _grouped(terms: list[Node], is_weight: Callable[[Node], bool]) -> dict[Node, Node]:
    groups: dict[Node, Node] = {}
    for weight, key in (_split(term, is_weight) for term in terms):
        groups[key] = call("+", groups[key], weight) if key in groups else weight
    return groups


def _candidate_powers(powers: list[Call]) -> list[Node]:
    """Written exponents, and the p of exp(p*log(x))."""
    found = [power.args[1] for power in powers if power.head in POWERS]
    for factors in (written_factors(power.args[0]) for power in powers if power.head == "exp"):
        others = [factor for factor in factors if not (isinstance(factor, Call) and factor.head == "log")]
        found += others if len(others) < len(factors) else []
    return [tree for tree in dict.fromkeys(found) if variables(tree)][:2]


def _by_tangents(
    draft: Draft, claim: Call, groups: dict[Node, Node], alone: Node, side: int, power: Node | None
) -> Proof:
    """`side` is the sign of the term that stands alone. With a `power`, the others are convex or concave in a root."""
    spare, uses = list[Spare](), []
    for key, weight in ((key, weight) for key, weight in groups.items() if key != alone):
        ratio = call("/", key, alone) if alone != ONE else key
        if power is None:
            amount, at = difference(ratio, call("+", ONE, call("log", ratio))), {"x": ratio}
        else:
            root = tidy(draft.as_read(call("exp", call("/", call("log", ratio), power))), draft.region)
            sides = ratio, call("+", ONE, call("*", power, difference(root, ONE)))
            amount, at = difference(*sides[::-side]), {"x": root, "p": power}
        spare.append((times(tidy(times(-side, weight), draft.region), alone), amount))
        uses.append(at)
    remainder(draft, claim, spare)
    lemma = lemma_of("x >= 1 + log(x)", x="(0, oo)") if power is None else _bernoulli(draft, power, is_concave=side > 0)
    for at in uses:
        draft = using(draft, lemma, at)
    return given_away(draft, claim, spare)


def _bernoulli(draft: Draft, power: Node, is_concave: bool) -> Statement:
    if is_concave:
        return lemma_of("x**p <= 1 + p*(x - 1)", x="(0, oo)", p="[0, 1]")
    return lemma_of("x**p >= 1 + p*(x - 1)", x="(0, oo)", p="[1, oo)" if 1 in draft.seen_signs(power) else "(-oo, 0]")


def by_bernoulli(draft: Draft, claim: Call) -> Iterator[Proof]:
    """A power whose exponent is unlike the others' gives way to its tangent at 1."""
    powers = [part for part in calls(claim, *POWERS) if _has_varying_exponent(part)]
    exponents = [power.args[1] for power in powers]
    groups = _grouped(_written_terms(gap_of(claim), ONE), lambda _: True) if len(set(exponents)) > 1 else {}
    for power in (power for power in powers if power in groups and exponents.count(power.args[1]) == 1):
        yield from draft.guessing(_by_its_tangent, draft, claim, power, groups[power], scale=30)


def _by_its_tangent(draft: Draft, claim: Call, power: Call, weight: Node) -> Proof:
    (base, exponent), is_concave = power.args, -1 in draft.seen_signs(weight)
    excess = difference(power, call("+", ONE, call("*", exponent, difference(base, ONE))))
    spare = [(call("-", weight), call("-", excess)) if is_concave else (weight, excess)]
    remainder(draft, claim, spare)
    draft = using(draft, _bernoulli(draft, exponent, is_concave), {"x": base, "p": exponent})
    return given_away(replace(draft, depth=draft.depth + 1), claim, spare)


def by_cauchy_schwarz(draft: Draft, claim: Call) -> Iterator[Proof]:
    """For a sum of square roots against one other amount. Each root touches its tangent at its share of that."""
    is_algebraic = not any(part.free for part in calls(claim, *TRANSCENDENTAL))
    terms = signed_terms(gap_of(claim)) if draft.depth == 0 and len(claim.free) > 1 and is_algebraic else []
    for side in (-1, 1):
        roots = [term for term, sign in terms if sign == side and _root_in(term)]
        others = [call("-", term) if sign == side else term for term, sign in terms if term not in roots]
        is_rational = len(others) == 1 or not any(map(_root_in, others))  # once it is squared
        is_mixed = len({factor for root in roots for factor in written_factors(root) if _is_root(factor)}) > 1
        if 2 < len(roots) <= MAX_TERMS and others and is_rational and is_mixed:
            total = call("+", *others)
            for weights in dict.fromkeys(zip(*(_weights(draft, root) for root in roots), strict=True)):
                shares = [call("/", times(weight, total), call("+", *weights)) for weight in weights]
                yield from draft.guessing(_touching, draft, claim, roots, shares, side, scale=20)


def _is_root(factor: Node) -> bool:
    is_power = isinstance(factor, Call) and factor.head == "**" and bool(factor.free)
    return is_power and isinstance(factor, Call) and (rational_value(factor.args[1]) or 0).denominator == 2


def _root_in(term: Node) -> bool:
    return any(map(_is_root, written_factors(term)))


def _weights(draft: Draft, root: Node) -> list[Node]:
    square = tidy(call("**", root, _TWO), draft.region)
    top, bottom = map(sum_tree, expanded(square, draft.region.signs))
    outside = times(*(factor for factor in written_factors(root) if not _is_root(factor)))
    return [ONE, outside, top, bottom, call("/", ONE, bottom), square]


def _touching(draft: Draft, claim: Call, roots: list[Node], shares: list[Node], side: int) -> Proof:
    spare: list[Spare] = []
    for root, share in zip(roots, shares, strict=True):
        weight = call("/", HALF, share)
        if side > 0:
            weight = call("/", call("+", times(2, root), share), times(2, call("**", root, _TWO)))
        spare.append((weight, call("**", difference(root, share), _TWO)))
    if not draft.is_plausible(positive(difference(gap_of(claim), call("+", *(times(*pair) for pair in spare))), False)):
        raise Stuck
    for tree in (*shares, *(roots if side > 0 else ())):
        draft = draft.having(positive(tree, strict=True))
    return given_away(draft, claim, spare)
