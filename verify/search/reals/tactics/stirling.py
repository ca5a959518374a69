"""Replacing each factorial, gamma or digamma by its standard bound, which leaves a claim for calculus."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from ....checker.interface.algebra import Terms, expanded, scaled, sum_tree
from ....checker.interface.proofs import Proof, positive, stated_by
from ....language.functions import instantiate
from ....language.tree import Call, Node, Symbol, number
from ....numeric.gaps import is_strict, relation_gap
from ..bounding import Spare, given_away, remainder
from ..drafts import Draft, Stuck
from ..properties import calls, telling
from .algebraic import increasing, irreducible_terms
from .induction import balanced_sides

FIRST_FEW = 3
# What more may be given away, to leave a simpler claim: of a lower bound, and of an upper one.
_SIMPLER = [
    (["1/(12*x) - 1/(360*x**3)", "log(x)/2"], ["1/12 - 1/(12*x)"]),
    (["1/(12*x) - 1/(360*x**3)"], []),
    ([], []),
]


def by_stirling(draft: Draft, claim: Call) -> Iterator[Proof]:
    special = [part for part in calls(claim, "factorial", "loggamma", "digamma") if part.free]
    if not special or draft.depth > 1:
        return
    for part in (part for part in special if part.head == "factorial" and draft.region.signs(part.args[0]) != {1}):
        yield draft.by_sign(part.args[0])
    if any(base.head not in ("factorial", "exp") for base in _special_atoms(irreducible_terms(draft, claim))):
        for simpler in _SIMPLER:
            yield from draft.guessing(_bounded, replace(draft, depth=draft.depth + 1), claim, simpler, scale=6)
        for name in sorted(claim.free & draft.region.integers) if draft.depth else ():
            low = draft.region.enclose(Symbol(name)).low  # the bounds are loosest there
            if isinstance(low, Fraction) and low < FIRST_FEW:
                yield from draft.guessing(draft.by_cases, Call("<=", (Symbol(name), number(low))), scale=4)
    else:
        signed, sides = balanced_sides(draft, claim)
        yield from draft.guessing(increasing, signed, claim, sides, "log", scale=12)


def _special_atoms(terms: Terms) -> list[Call]:
    bases = dict.fromkeys(base for powers in terms for base, _ in powers)
    return [
        base
        for base in bases
        if isinstance(base, Call) and base.free and calls(base, "factorial", "loggamma", "digamma")
    ]


def _bounded(draft: Draft, claim: Call, simpler: tuple[list[str], list[str]]) -> Proof:
    terms = irreducible_terms(draft, claim)
    reduced, spare, bounds, further = positive(sum_tree(terms), is_strict(claim)), list[Spare](), [], list[Spare]()
    for atom in _special_atoms(terms):
        own = (atom, Fraction(1))
        weights = {tuple(p for p in powers if p != own): c for powers, c in terms.items() if own in powers}
        is_upper = 1 not in draft.seen_signs(sum_tree(weights))
        weight, (name, x) = sum_tree(scaled(weights, -1 if is_upper else 1)), _property_of(atom)
        bound = stated_by(name, [x], draft.region)[is_upper]
        bounds.append(((name, [x]), bound))
        spare.append((weight, relation_gap(bound)))
        further += [(weight, instantiate(text, [x])) for text in simpler[is_upper] if name != "digamma"]
    if _special_atoms(expanded(remainder(draft, reduced, spare + further), draft.region.signs)[0]):
        raise Stuck
    for use, bound in bounds:
        draft = telling(draft, use, bound)
    for _, amount in further:
        draft = replace(replace(draft, depth=0).having(positive(amount, strict=False)), depth=draft.depth)
    return given_away(draft, reduced, spare + further)


def _property_of(atom: Call) -> tuple[str, Node]:
    match atom:
        case Call("log", (Call("factorial", (x,)),)):
            return "Stirling", x
        case Call("loggamma" | "digamma" as head, (x,)):
            return "Stirling for gamma" if head == "loggamma" else head, x
    raise Stuck
