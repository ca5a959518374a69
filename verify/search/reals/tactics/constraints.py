"""Using an assumed equation: solving it for a variable, or making the claim homogeneous with it."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from ....checker.interface.algebra import UNIT, Terms, expanded, scaled, sum_tree
from ....checker.interface.proofs import Proof, is_range, positive
from ....language.formulas import times
from ....language.printing import to_text
from ....language.tree import HALF, ONE, ZERO, Call, Node, Symbol, call, difference, number
from ....numeric.gaps import is_strict
from ....numeric.simplify import bounds_on, by_powers, tidy
from ..drafts import Draft, Stuck, attempt
from .algebraic import gap_of, irreducible_terms, rewritten
from .polynomials import Indeterminates, Poly, graded

MAX_TERMS = 1_500


def is_normalisation(draft: Draft, fact: Call) -> bool:
    """Whether it is an equation such as a*b + b*c + c*a == 1, which only fixes a scale. Solving it spoils the rest."""
    if fact.head == "==" and len(fact.free) > 2:
        with attempt():
            terms, _ = expanded(difference(*fact.args), draft.region.signs)
            degrees = {sum(exponent for _, exponent in powers) for powers in terms}
            is_plain = all(
                isinstance(base, Symbol) and -1 not in draft.region.signs(base) for p in terms for base, _ in p
            )
            return is_plain and len(terms) > 2 and len(degrees) == 2 and max(degrees) - min(degrees) > 1
    return False


def substituted(draft: Draft, name: str, value: Node) -> Proof:
    rest = draft.prover.close(replace(draft.goal, region=draft.region.setting(name, value)), draft.depth)
    return [*draft.steps, {"rule": "substitute", "variable": name, "value": to_text(value), "proof": rest}]


def square_root_for(draft: Draft, fact: Call, name: str) -> tuple[Draft, Node] | None:
    """If the equation gives the square of a variable of known sign: its value, and a draft that shows it."""
    variable, region, gap = Symbol(name), draft.region, difference(*fact.args)
    if {-1, 1} <= region.signs(variable) or name in region.integers:
        return None
    with attempt():
        groups = by_powers(expanded(gap, region.signs)[0], name)
        if groups.keys() == {(), ((variable, Fraction(2)),)}:
            weight = sum_tree(groups[((variable, Fraction(2)),)])
            square = tidy(draft.as_read(call("/", sum_tree(scaled(groups[()], -1)), weight)), region)
            size = call("-", variable) if -1 in region.signs(variable) else variable
            draft = _with_square(draft, call("**", size, number(2)), square, gap)
            root = draft.as_read(call("**", square, HALF))
            for head in (">=", "<="):
                if not draft.region.truth(Call(head, (call("**", size, number(2)), call("**", root, number(2))))):
                    raise Stuck
                draft = draft.adding("increasing", Call(head, (size, root)), function="square")
            value = tidy(root if size == variable else call("-", root), draft.region)
            with attempt():
                if draft.region.truth(Call("==", (variable, value := draft.as_read(value)))):
                    return draft, value
            return draft, root if size == variable else call("-", root)
    return None


def _with_square(draft: Draft, written: Node, square: Node, gap: Node) -> Draft:
    excess = times(tidy(call("/", difference(written, square), gap), draft.region), gap)
    if not draft.region.truth(Call("==", (written, square))):
        draft = draft.adding("rewrite", Call("==", (written, square)), **{"as": to_text(draft.as_read(excess))})
    if not draft.region.truth(positive(square, strict=False)):
        form = call("+", written, difference(square, written))
        draft = draft.adding("rewrite", positive(square, strict=False), **{"as": to_text(form)})
    return draft


def by_solving(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Solve even a normalisation; and split on the sign of a variable of which only the square is known."""
    equations = [fact for fact in draft.region.facts if fact.head == "==" and fact.free & claim.free]
    for fact in equations if draft.depth else ():
        for name in sorted(fact.free, reverse=True):
            for bound in (bound for bound in bounds_on(name, draft.region) if bound.head == "=="):
                yield from draft.guessing(substituted, draft.deeper(), name, draft.as_read(bound.args[1]), scale=4)
                return
            if solved := square_root_for(draft, fact, name):
                yield from draft.guessing(substituted, solved[0].deeper(), name, solved[1], scale=4)
                return
            if square_root_for(draft.within(draft.region.assuming(positive(Symbol(name), False))), fact, name):
                yield from draft.guessing(draft.deeper().by_sign, Symbol(name), scale=8)
                return


def by_homogenising(draft: Draft, claim: Call) -> Iterator[Proof]:
    """If a fact compares two homogeneous sums, their ratio can fill up each term of the claim to one degree."""
    facts = (
        fact for fact in draft.region.facts if claim.free <= fact.free and not is_range(fact) and fact.head != "!="
    )
    for fact in facts if draft.depth == 0 and len(claim.free) > 1 else ():
        with attempt():
            known = difference(*fact.args) if fact.head == "==" else gap_of(fact)
            top, bottom = expanded(known, draft.region.signs)
            if fact.head == "==" or (bottom == UNIT and len(fact.free) > 2):
                yield from draft.guessing(_homogenised, draft, claim, top, fact.head == "==", scale=30)


def _homogenised(draft: Draft, claim: Call, known: Terms, is_equation: bool) -> Proof:
    terms = irreducible_terms(draft, claim)
    atoms = Indeterminates([terms, known])
    poly, constraint = atoms.poly(terms), atoms.poly(known)
    if len(graded(constraint)) != 2 or constraint.total_degree() < 2 or len(graded(poly)) < 2:
        raise Stuck
    (bottom, low), (top, high) = graded(constraint).items()
    low, high = (low, -high) if 1 in draft.seen_signs(atoms.tree(low)) else (-low, high)
    multiplier = poly.context().constant(1)
    if top - bottom == 2 and is_equation and len({degree % 2 for degree in graded(poly)}) == 2:
        multiplier = poly.compose(*(-x for x in poly.context().gens()))  # its conjugate: the product is even or odd
        multiplier *= 1 if 1 in draft.seen_signs(atoms.tree(multiplier)) else -1
    even, filling = _filled(poly * multiplier, low, high, top - bottom)
    multiplier *= filling
    excess = (poly * multiplier - even) / constraint
    divisor, form, share = map(atoms.tree, (multiplier, even, excess))
    needed = [
        positive(divisor, True),
        *([] if is_equation else [positive(share, False)]),
        positive(form, is_strict(claim)),
    ]
    if len(even) > MAX_TERMS or not all(map(draft.is_plausible, needed)):
        raise Stuck
    for fact in (*needed, *([Call("==", (sum_tree(known), ZERO))] if is_equation else [])):
        draft = draft.having(fact)
    inverse = [] if divisor == ONE else [call("/", ONE, divisor)]
    reduced = positive(sum_tree(terms), is_strict(claim))
    return rewritten(draft, reduced, call("+", times(form, *inverse), times(sum_tree(known), share, *inverse)))


def _filled(poly: Poly, low: Poly, high: Poly, step: int) -> tuple[Poly, Poly]:
    """A homogeneous polynomial that equals this one times the second, a power of `low`, wherever high == low."""
    parts = graded(poly)
    if any((degree - min(parts)) % step for degree in parts):
        raise Stuck
    most = (max(parts) - min(parts)) // step
    if len(poly) * (len(high) + len(low)) ** min(most, 2) > 100 * MAX_TERMS or most * step > 24:
        raise Stuck
    lacking = {degree: (max(parts) - degree) // step for degree in parts}
    return sum(parts[d] * high**count * low ** (most - count) for d, count in lacking.items()), low**most
