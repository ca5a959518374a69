"""Moves that lose nothing, so that the search never needs to take them back."""

import math
from fractions import Fraction
from itertools import product

from ...checker.interface.algebra import factored, sum_tree
from ...checker.interface.proofs import Proof, is_range
from ...language.domains import Range
from ...language.heads import POWERS, RELATIONS
from ...language.printing import to_text
from ...language.tree import (
    ZERO,
    Call,
    Node,
    Symbol,
    call,
    difference,
    negation,
    number,
    rational_value,
    variables,
    walk,
)
from ...numeric.probes import TRANSCENDENTAL
from ...numeric.simplify import bounds_on, length, roots
from .drafts import Draft, attempt
from .properties import calls, with_properties
from .tactics.algebraic import split_on_sign
from .tactics.constraints import is_normalisation, square_root_for, substituted

RELATION_FOR = {signs: head for head, signs in RELATIONS.items()}
MAX_FACTORS = 6
FEW_VALUES = 8
MAX_SOLVED_SIZE = 12


def simplified(draft: Draft, claim: Call | None) -> Proof | None:
    """A proof that begins with one such move, or None if there is none to make."""
    region = draft.region
    for name, domain in reversed(list(draft.prover.statement.domains.items())):
        if isinstance(domain, Range) and name not in region.values and (value := _only_value(draft, name)):
            return substituted(draft, name, value)
    for fact in (fact for fact in region.facts if fact.head == "==" and not is_normalisation(draft, fact)):
        names = (name for name in sorted(fact.free) if name in draft.prover.statement.domains)
        options = [(name, *solved) for name in names if (solved := square_root_for(draft, fact, name))]
        if options:  # a root is best kept out of functions; and with the fewest steps, it is evidently defined
            inside = variables(Call(",", tuple(calls(draft.goal.claim, *TRANSCENDENTAL))))
            name, shown, value = min(options, key=lambda o: (o[0] in inside, len(o[1].steps), length(o[2])))
            return substituted(shown, name, value)
    if (proof := with_properties(draft, claim)) is not None:
        return proof
    for name in sorted(region.integers & claim.free) if claim else ():
        values = region.enclose(Symbol(name))
        if isinstance(values.low, Fraction) and values.high < values.low + FEW_VALUES:
            return draft.by_cases(Call("<=", (Symbol(name), number(values.low))))
    parts = [part for relation in (*region.facts, *([claim] if claim else [])) for part in walk(relation)]
    if unsigned := [part.args[0] for part in parts if isinstance(part, Call) and _needs_sign(draft, part)]:
        return _with_sign(draft, min(unsigned, key=length))
    for fact in region.facts:
        if fact.head == "!=" and {-1, 1} <= draft.seen_signs(difference(*fact.args)):
            return draft.by_cases(Call(">", fact.args))  # the region is in two pieces
        if (proof := _unpacked(draft, fact)) is not None:
            return proof
    for fact in region.facts:
        if bound := _implied_bound(draft, fact):
            return draft.by_cases(bound)
    has_sinusoid = claim and any(isinstance(part, Call) and part.head in ("sin", "cos", "asin") for part in walk(claim))
    for name in sorted(claim.free) if claim and has_sinusoid else ():
        if chained := _chained_bound(draft, name):
            return chained.continued()
    return None


def _chained_bound(draft: Draft, name: str) -> Draft | None:
    """Such as x < pi, from x < y and y <= pi. An enclosure passes on only a rational that is a little larger."""
    for near in (bound for bound in bounds_on(name, draft.region) if isinstance(bound.args[1], Symbol)):
        for far in bounds_on(min(variables(near.args[1])), draft.region):
            end = far.args[1]
            if far.head[0] == near.head[0] != "=" and not variables(end) and rational_value(end) is None:
                bound = Call(min(near.head, far.head, key=len), (Symbol(name), end))
                if not draft.region.truth(bound):
                    form = call("+", difference(*near.args), difference(*far.args))
                    return draft.adding("rewrite", bound, **{"as": to_text(form)})
    return None


def _needs_sign(draft: Draft, part: Call) -> bool:
    """Whether the normal form can do nothing with it until it knows the sign of its first argument."""
    if part.head in POWERS and rational_value(part.args[1]) is None:
        return draft.region.signs(part.args[0]) == {0, 1}
    return part.head == "abs" and bool(part.free) and {-1, 1} <= draft.region.signs(part.args[0])


def _with_sign(draft: Draft, tree: Node) -> Proof:
    seen = draft.seen_signs(tree) - {0}
    if len(seen) == 1 and {-1, 1} <= draft.region.signs(tree):
        signed = None
        with attempt():
            signed = draft.having(Call(">=" if 1 in seen else "<=", (tree, ZERO)))
        if signed and not {-1, 1} <= signed.region.signs(tree):
            return signed.continued()
    return split_on_sign(draft, tree)


def _only_value(draft: Draft, name: str) -> Node | None:
    exact = draft.region.enclose(Symbol(name)).exact
    if exact is not None:
        return number(exact)
    is_spared = any(name in fact.free and is_normalisation(draft, fact) for fact in draft.region.facts)
    for bound in bounds_on(name, draft.region):
        if bound.head == "==" and not (is_spared and len(bound.free) > 2):
            with attempt():
                return draft.as_read(bound.args[1])
    return None


def _implied_bound(draft: Draft, fact: Call) -> Call | None:
    """Such as x > 0, from exp(x) > 1: its opposite evidently contradicts the facts."""
    region = draft.region
    if len(fact.free) != 1 or is_range(fact) or fact.size > MAX_SOLVED_SIZE:
        return None
    variable = Symbol(min(fact.free))
    for root in roots(difference(*fact.args), variable.name, region):
        seen = draft.seen_signs(difference(variable, root)) - {0}
        for head in ((">", ">=") if 1 in seen else ("<", "<=")) if len(seen) == 1 else ():
            with attempt():
                bound = draft.relation(Call(head, (variable, root)))
                if region.truth(bound) is None and region.assuming(negation(bound)).is_empty:
                    return bound
    return None


def _unpacked(draft: Draft, fact: Call) -> Proof | None:
    """Turn a fact about a product into facts about its factors."""
    region, wanted = draft.region, RELATIONS[fact.head]
    form = None
    with attempt():
        form = factored(difference(*fact.args), region.signs)
    if form is None or len(form.factors) > MAX_FACTORS or [count for _, count in form.factors] in ([], [1]):
        return None
    factors = {sum_tree(terms): count for terms, count in form.factors}
    options = [region.signs(factor) - ({0} if count < 0 else set()) for factor, count in factors.items()]

    def allows(signs: tuple[int, ...]) -> bool:
        total = math.prod(sign ** abs(count) for sign, count in zip(signs, factors.values(), strict=True))
        return (total if form.scale > 0 else -total) in wanted

    allowed = list(filter(allows, product(*options)))
    if not allowed and fact.head == "==":  # no factor is 0, but the fact itself hides that from the checker
        gap, absurd = difference(*fact.args), Call(">", (ZERO, ZERO))
        form_text = to_text(difference(call("**", form.tree(), number(2)), call("*", gap, gap)))
        return draft.adding("rewrite", absurd, **{"as": form_text}).finished()
    if len(allowed) == math.prod(map(len, options)):
        return None
    for position, factor in enumerate(factors):
        signs = frozenset(signs[position] for signs in allowed)
        if signs and signs < options[position] and variables(factor):
            return draft.by_cases(Call(RELATION_FOR[signs], (factor, ZERO)))
    unsettled = [factor for factor, signs in zip(factors, options, strict=True) if len(signs) > 1]
    return draft.by_sign(min(unsettled, key=length)) if unsettled else None
