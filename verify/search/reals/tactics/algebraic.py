"""Algebraic tactics. Each yields proofs of one resolved relation."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from operator import eq
from typing import TypeGuard

from ....checker.interface.algebra import UNIT, Monomial, Terms, expanded, factored, quotient_tree, scaled, sum_tree
from ....checker.interface.proofs import INCREASING, Goal, Proof, larger_first, positive, signs_term_by_term
from ....language.heads import RELATIONS
from ....language.printing import to_text
from ....language.tree import (
    HALF,
    ONE,
    ZERO,
    Call,
    Node,
    Number,
    Symbol,
    call,
    difference,
    negation,
    number,
    variables,
    walk,
)
from ....numeric.gaps import is_strict, signed_terms
from ....numeric.probes import TRANSCENDENTAL
from ....numeric.simplify import bounds_on, by_powers, length, roots, tidy
from ..drafts import Draft, Stuck, attempt

SHORT_ROOT = 12  # characters
INTEGRALS = ("log", "atan", "asin", "asinh", "erf")  # each is gone from its own derivative


def gap_of(claim: Call) -> Node:
    """What an inequality says is not negative."""
    return difference(*larger_first(claim))


def written_sides(claim: Call) -> tuple[Node, Node]:
    """The larger side and the smaller. If one is 0, the terms that the other subtracts are moved over to it."""
    terms = signed_terms(gap_of(claim))
    sides = [[term for term, sign in terms if sign == side] for side in (1, -1)]
    return (call("+", *sides[0]), call("+", *sides[1])) if ZERO in claim.args and all(sides) else larger_first(claim)


def irreducible_terms(draft: Draft, claim: Call) -> Terms:
    """The gap as a sum, if `by_factors` has nothing to take out of it."""
    form = factored(gap_of(claim), draft.region.signs)
    if [count for _, count in form.factors] != [1]:
        raise Stuck
    return scaled(form.factors[0][0], 1 if form.scale > 0 else -1)


def by_both_sides(draft: Draft, claim: Call) -> Iterator[Proof]:
    if claim.head == "==":
        yield draft.having(Call(">=", claim.args)).having(Call("<=", claim.args)).finished()
    if claim.head == "!=":
        for head in "><":
            with attempt():
                yield draft.having(Call(head, claim.args)).finished()


def by_factors(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Find the sign of each factor."""
    form = factored(difference(*claim.args), draft.region.signs)
    if [count for _, count in form.factors] == [1]:
        return
    factors = sorted(((sum_tree(terms), count) for terms, count in form.factors), key=lambda f: length(f[0]))
    for factor, count in factors:
        if count > 0 and draft.seen_signs(factor) == {0}:
            yield draft.having(Call("==", (factor, ZERO))).finished()
    for factor, count in factors if claim.head != "==" else ():
        known, strict = draft.region.signs(factor), is_strict(claim) and count > 0
        either_sign = count % 2 == 0 or claim.head == "!="
        if (either_sign or not {-1, 1} <= known) and not (strict and 0 in known):
            continue
        seen = draft.seen_signs(factor)
        if {-1, 1} <= seen and not either_sign:
            changing = (f for f, n in factors if n % 2 and {-1, 1} <= draft.seen_signs(f))
            yield split_on_sign(draft, next(changing))
        head = "!=" if either_sign else ("<" if -1 in seen else ">") + ("" if strict else "=")
        draft = draft.having(Call(head, (factor, ZERO)))
    yield draft.finished()


def split_on_sign(draft: Draft, tree: Node) -> Proof:
    """On x >= y rather than on exp(x) >= exp(y), because every rule can use a bound on a variable."""
    bound = next(_equivalent_bounds(draft, tree), None)
    return draft.by_cases(bound) if bound else draft.by_sign(tree)


def _equivalent_bounds(draft: Draft, tree: Node) -> Iterator[Call]:
    has_function = any(isinstance(part, Call) and part.head in TRANSCENDENTAL for part in walk(tree))
    for name in sorted(variables(tree)) if has_function else ():
        for root in (root for root in roots(tree, name, draft.region) if length(root) < SHORT_ROOT):
            side = difference(Symbol(name), root)
            if {-1, 1} <= draft.seen_signs(side) and not {-1, 1} <= draft.seen_signs(call("*", side, tree)):
                with attempt():
                    yield Call(">=", (Symbol(name), draft.as_read(root)))


def by_squaring(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Beside a logarithm, in several variables, it is a guess."""

    def first() -> Proof:
        for proof in _squarings(draft, claim):
            return proof
        raise Stuck

    return draft.guessing(first, scale=2) if len(claim.free) > 1 else _squarings(draft, claim)


def _squarings(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Put the terms with one square root on one side, and compare squares."""
    terms = irreducible_terms(draft, claim)
    radicands = [base for powers in terms for base, exponent in powers if _is_root(base, exponent)]
    for radicand in sorted(dict.fromkeys(radicands), key=length, reverse=True)[:2]:
        with_root = {p: c for p, c in terms.items() if any(b == radicand and _is_root(b, e) for b, e in p)}
        rest = {powers: c for powers, c in terms.items() if powers not in with_root}
        for larger, other in ((rest, with_root), (with_root, rest)):
            sides = sum_tree(larger), sum_tree(scaled(other, -1))
            with attempt():
                yield increasing(draft.having(positive(sides[0], strict=False)), claim, sides, "square")
        if {-1, 1} <= draft.seen_signs(sum_tree(rest)):
            with attempt():
                yield draft.deeper().by_sign(sum_tree(rest))
        with attempt():
            yield (
                draft.having(positive(sum_tree(rest), is_strict(claim)))
                .having(positive(sum_tree(with_root), strict=False))
                .finished()
            )


def _is_root(base: Node, exponent: Fraction) -> bool:
    return exponent.denominator % 2 == 0 and not isinstance(base, Number) and not is_exponential(base)


def by_squaring_first(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Squaring makes things worse only if it squares a function that a derivative would remove."""
    atoms = _varying_atoms(irreducible_terms(draft, claim))
    if not any(atom.head in (*INTEGRALS, "sin", "cos") for atom in atoms):
        yield from _squarings(draft, claim)


def _varying_atoms(terms: Iterable[Monomial]) -> list[Call]:
    return [base for powers in terms for base, _ in powers if isinstance(base, Call) and base.free]


def with_single_angles(draft: Draft, claim: Call, gap: Node) -> Iterator[Proof]:
    """Take apart the angles of sines and cosines. `gap` is the claim's, with no abs left in it."""
    if sum(isinstance(part, Call) and part.head in ("sin", "cos") for part in walk(gap)) > 1:
        form = expanded(gap, draft.region.signs, thorough=True)
        if form != expanded(gap, draft.region.signs):
            fact = positive(quotient_tree(*form), is_strict(claim))
            plain = claim if gap == gap_of(claim) else positive(gap, is_strict(claim))
            yield rewritten(draft.having(fact), plain, fact.args[0])


def by_exponentiating(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Remove logarithms, if there is nothing else but variables that they hold in exponents."""
    terms = irreducible_terms(draft, claim)
    varying = [powers for powers in terms if any(variables(base) for base, _ in powers)]
    logs = [atom for atom in _varying_atoms(terms) if atom.head == "log"]
    exponents = [part.args[0] for log in logs for part in walk(log) if isinstance(part, Call) and part.head == "exp"]
    removable: set[Monomial] = {((base, Fraction(1)),) for base in logs + exponents}
    removable.update(powers for exponent in exponents for powers in expanded(exponent, draft.region.signs)[0])
    if logs and removable.issuperset(varying):
        larger, smaller = (sum_tree({p: abs(c) for p, c in terms.items() if c * sign > 0}) for sign in (1, -1))
        yield increasing(draft, claim, (larger, smaller), "exp")


def by_logarithms(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Compare two terms, of which one holds an exponential."""
    terms = irreducible_terms(draft, claim)
    if any(atom.head in ("sin", "cos", "erf") for atom in _varying_atoms(terms)) and len(claim.free) == 1:
        return  # its derivatives would only grow longer
    groups = _by_exponentials(terms, _is_compound)
    for name in sorted(claim.free) if len(groups) == 1 else ():
        is_alone = all(is_exponential(base) for powers in by_powers(terms, name) for base, _ in powers)
        if is_alone and any(variables(bound.args[1]) for bound in bounds_on(name, draft.region)):
            groups = groups if len(groups) == 2 else _by_exponentials(terms, partial(eq, Symbol(name)))
    if len(groups) == 2:
        larger, smaller = sorted(groups.values(), key=lambda terms: 1 not in draft.seen_signs(sum_tree(terms)))
        sides = sum_tree(larger), sum_tree(scaled(smaller, -1))

        def compared(case: Draft) -> Proof:
            if not case.region.truth(positive(sides[1], strict=True)):
                return case.having(positive(sides[0], is_strict(claim))).continued()
            return increasing(case.having(positive(sides[0], strict=True)), claim, sides, "log")

        if draft.seen_signs(sides[1]) == {1}:
            with attempt():
                yield compared(draft.having(positive(sides[1], strict=True)))
        if draft.seen_signs(sides[0]) == {1}:
            yield draft.by_cases(positive(sides[1], strict=True), compared)


def _by_exponentials(terms: Terms, counts: Callable[[Node], bool]) -> dict[Monomial, Terms]:
    """The terms that share the exponentials whose exponent `counts`."""
    groups: dict[Monomial, Terms] = {}
    for powers, coefficient in terms.items():
        shared = tuple((base, n) for base, n in powers if is_exponential(base) and counts(base.args[0]))
        groups.setdefault(shared, {})[powers] = coefficient
    return groups


def is_exponential(atom: Node) -> TypeGuard[Call]:
    return isinstance(atom, Call) and atom.head == "exp"


def _is_compound(tree: Node) -> bool:
    return isinstance(tree, Call) and bool(tree.free)


def increasing(draft: Draft, claim: Call, sides: tuple[Node, Node], function: str) -> Proof:
    head = ">" if is_strict(claim) else ">="
    images = tuple(map(INCREASING[function], sides))
    draft = draft.having(Call(head, tuple(map(_cancelled, images))))
    if function == "square":  # the normal form may not see that a root has cancelled
        draft = draft.having(Call(head, images))
    return draft.adding("increasing", Call(head, sides), function=function).finished()


def _cancelled(image: Node) -> Node:
    match image:
        case Call("log", (Call("exp", (inner,)),)) | Call("exp", (Call("log", (inner,)),)):
            return inner
        case Call("**", (Call("**", (inner, exponent)), _)) if exponent == HALF:
            return inner
    return ZERO if image == Call("log", (ONE,)) else image


def by_known_fact(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Subtract a multiple of a known inequality, so that one of its terms cancels."""
    draft, gap = draft.deeper(), gap_of(claim)
    terms, bottom = expanded(gap, draft.region.signs)
    for fact in reversed(draft.region.facts) if bottom == UNIT else ():
        with attempt():
            known = gap_of(fact)
            known_terms, known_bottom = expanded(known, draft.region.signs)
            varying = [powers for powers in known_terms if powers]
            if known_bottom != UNIT or (len(varying) < 2 and length(known) < 12):
                continue  # a bound on one variable is the anchor rule's business
            for multiple in dict.fromkeys(terms[p] / known_terms[p] for p in varying if p in terms):
                used = call("*", number(multiple), known) if multiple != 1 else known
                rest = positive(tidy(difference(gap, used), draft.region), is_strict(claim) and not is_strict(fact))
                if multiple > 0 and draft.is_plausible(rest):
                    with attempt():
                        yield rewritten(draft.having(rest), claim, call("+", rest.args[0], used))


def by_contraposition(draft: Draft, claim: Call) -> Iterator[Proof]:
    """The anchor rule forgets an assumption that is not solved for a variable. Its opposite can be a goal, though."""
    for fact in draft.prover.statement.assumptions if draft.depth == 1 and claim.head[0] in "<>" else ():
        known = draft.relation(fact)
        is_solved = any(isinstance(side, Symbol) and side.name not in variables(other) for side, other in _turns(known))
        if known in draft.region.facts and known.head[0] in "<>" and not is_solved and claim.free <= known.free:
            others = replace(draft.region, facts=tuple(other for other in draft.region.facts if other != known))
            opposite = Draft(draft.prover, Goal(others.assuming(negation(claim)), known), draft.depth)
            for refuted in draft.guessing(_steps_to, opposite, negation(known), scale=4):
                yield [*draft.steps, {"rule": "cases", "on": to_text(claim), "holds": [], "fails": refuted}]


def _turns(relation: Call) -> tuple[tuple[Node, ...], ...]:
    return relation.args, relation.args[::-1]


def _steps_to(draft: Draft, fact: Call) -> Proof:
    return list(draft.having(fact).steps)


def rewritten(draft: Draft, claim: Call, gap: Node) -> Proof:
    """Finish by writing the claim's gap in a form whose sign is evident."""
    fact, form = Call(">" if is_strict(claim) else ">=", larger_first(claim)), draft.as_read(gap)
    is_signed = signs_term_by_term(form, draft.region) <= RELATIONS[fact.head]
    if not (is_signed or draft.region.truth(positive(form, is_strict(claim)))):
        raise Stuck
    return draft.adding("rewrite", fact, **{"as": to_text(gap)}).finished()
