"""Naming what the other tactics cannot work with: a sum under a high power, or a floor."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

from ....checker.interface.proofs import Proof, larger_first, new_name
from ....language.binding import replaced
from ....language.heads import POWERS
from ....language.printing import to_text
from ....language.tree import (
    ONE,
    ZERO,
    Call,
    Node,
    Symbol,
    call,
    difference,
    is_whole,
    rational_value,
    variables,
    walk,
)
from ....numeric.gaps import is_strict
from ..bounding import lemma_of, restated, using
from ..drafts import Draft, Stuck
from ..properties import calls

MAX_NAMES = 6
HIGH_POWER = 5


def by_naming(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Give each sum under a high power a name, and keep of it only its place among the others, 0 and 1."""
    powers = [part for part in walk(claim) if isinstance(part, Call) and part.head in POWERS and part.free]
    is_high = any(
        _is_compound(p.args[0]) and abs(rational_value(p.args[1]) or ZERO.value) >= HIGH_POWER for p in powers
    )
    if is_high and draft.depth == 0 and len(claim.free) > 1:
        yield from draft.guessing(_named, replace(draft, depth=1), claim, scale=10)


def by_naming_floors(draft: Draft, claim: Call) -> Iterator[Proof]:
    """An integer variable between the same bounds can be moved and differentiated, which a floor cannot."""
    floors = [part for part in reversed(calls(claim, "floor")) if part.free]
    taken = draft.prover.statement.domains
    names = {part: Symbol(new_name(f"k{place + 1}", taken)) for place, part in enumerate(floors)}

    def general(tree: Node) -> Node:
        for part, name in names.items():
            tree = replaced(tree, part, name)
        return tree

    if floors:
        facts, values = list(map(general, draft.region.facts)), {k.name: part for part, k in names.items()}
        yield from draft.guessing(restated, draft, general(claim), facts, values, draft.depth + 1, scale=6)


def _is_compound(tree: Node) -> bool:
    return isinstance(tree, Call) and bool(tree.free)


def _named(draft: Draft, claim: Call) -> Proof:
    names: dict[Node, Symbol] = {}

    def outline(tree: Node, is_inside: bool = False) -> Node:
        if not variables(tree):
            return tree
        if is_inside or not isinstance(tree, Call):
            return names.setdefault(tree, Symbol(f"x{len(names) + 1}"))
        if tree.head in POWERS:
            return Call(tree.head, tuple(outline(argument, True) for argument in tree.args))
        is_product = tree.head in ("*", "/") and all(map(variables, tree.args))
        is_function = tree.head not in "+-*/"
        return call(tree.head, *(outline(a, is_function or (is_product and _is_sum(a))) for a in tree.args))

    stated = Call(">" if is_strict(claim) else ">=", tuple(map(outline, larger_first(claim))))
    if len(names) > MAX_NAMES or not any(map(_is_compound, names)) or not draft.probes.size:
        raise Stuck
    assume: list[str] = []
    for left, right in (*product(names, (ZERO, ONE)), *combinations(names, 2)):
        draft, head = _compared(draft, left, right)
        assume += [to_text(Call(head, (names[left], names.get(right, right))))] if head else []
    domains = {x.name: "integers" if is_whole(tree, draft.region.integers) else "reals" for tree, x in names.items()}
    lemma = lemma_of(to_text(stated), *assume, **domains)
    return using(draft, lemma, {x.name: tree for tree, x in names.items()}, depth=draft.depth).finished()


def _is_sum(tree: Node) -> bool:
    return isinstance(tree, Call) and tree.head == "+"


def _compared(draft: Draft, left: Node, right: Node) -> tuple[Draft, str | None]:
    """With the order of two trees, if they seem to have one and it is quick to prove."""
    seen = draft.seen_signs(difference(left, right))
    if seen and not {-1, 1} <= seen:
        side = "<" if -1 in seen else ">"
        facts = [Call(head, (left, right)) for head in [side, side + "="][0 in seen :]]
        for fact in sorted(facts, key=lambda fact: not draft.region.truth(fact)):
            quick = replace(draft, depth=0)
            for proof in quick.guessing(quick.aiming_at(fact).continued):
                return draft.including(fact, proof), fact.head
    return draft, None
