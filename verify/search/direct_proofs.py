"""The proofs that need no idea: factor the gap, or first apply one increasing function to both sides as they stand."""

from collections.abc import Iterator

from ..checker.interface.algebra import factored
from ..checker.interface.proofs import Goal, Proof, Region, Step, larger_first, resolve
from ..language.binding import map_arguments, substitute
from ..language.printing import to_text
from ..language.tree import HALF, ZERO, Call, Node, Number, Symbol, call, difference, number, rational_value, walk
from ..numeric.gaps import relation_gap
from ..numeric.simplify import tidy
from .reals.drafts import attempt


def direct_proofs(goal: Goal) -> Iterator[Proof]:
    """They are only proposed: most do not check."""
    with attempt():
        claim = resolve(goal.claim, goal.region)
        if not isinstance(claim, Call) or claim.head not in ("<", "<=", ">", ">="):
            return
        yield from ([step] for step in _from_a_bound_on_size(claim, goal.region))
        has_roots = any(map(_is_root, walk(claim)))
        if ZERO in claim.args:
            claim = Call(claim.head, tuple(tidy(side, goal.region) for side in claim.args))
        yield from ([step] for step in (_factoring(claim, goal.region) if has_roots else ()))
        if ZERO in claim.args:
            return
        if any(isinstance(part, Call) and part.head in ("exp", "log") for part in walk(claim)):
            yield from ([_increasing(claim, function)] for function in ("exp", "log"))
        if has_roots:
            yield [_increasing(claim, "square")]
            squares = Call(
                claim.head.replace("<", ">"), tuple(call("**", side, number(2)) for side in larger_first(claim))
            )
            yield from ([step, _increasing(claim, "square")] for step in _factoring(squares, goal.region))


def _from_a_bound_on_size(claim: Call, region: Region) -> Iterator[Step]:
    """If the claim compares the squares of the sides of a known bound on an absolute value."""
    for fact in region.facts:
        if fact.head[0] in "<>" and any(getattr(side, "head", "") == "abs" for side in fact.args):
            larger, smaller = larger_first(fact)
            product = call("*", difference(larger, smaller), call("+", larger, smaller))
            inside = [
                side.args[0] if isinstance(side, Call) and side.head == "abs" else side for side in (larger, smaller)
            ]
            squares = difference(*(call("**", side, number(2)) for side in inside))
            form = call("*", product, tidy(call("/", relation_gap(claim), squares), region))
            yield {
                "rule": "rewrite",
                "fact": to_text(Call(claim.head.replace("<", ">"), larger_first(claim))),
                "as": to_text(form),
            }


def _increasing(claim: Call, function: str) -> Step:
    return {"rule": "increasing", "fact": to_text(claim), "function": function}


def _is_root(tree: Node) -> bool:
    exponent = rational_value(tree.args[1]) if isinstance(tree, Call) and tree.head == "**" else None
    return exponent is not None and exponent.denominator == 2


def _factoring(claim: Call, region: Region) -> Iterator[Step]:
    """As a polynomial in the roots of its variables, so that x - 2*sqrt(x) + 1 is seen to be a square."""
    with attempt():
        gap = factored(relation_gap(claim), region.signs).tree()
        roots = {name for part in walk(gap) if _is_root(part) and isinstance(part, Call) for name in part.free}
        if all(-1 not in region.signs(Symbol(name)) for name in roots):
            positive = Region(tuple(Call(">=", (Symbol(name), ZERO)) for name in sorted(roots)))
            squared = substitute(gap, {name: call("**", Symbol(name), number(2)) for name in roots})
            form = _in_roots(factored(squared, positive.signs).tree(), roots)
            yield {
                "rule": "rewrite",
                "fact": to_text(Call(claim.head.replace("<", ">"), larger_first(claim))),
                "as": to_text(form),
            }


def _in_roots(tree: Node, names: set[str]) -> Node:
    match tree:
        case Symbol(name) if name in names:
            return call("**", tree, HALF)
        case Call("**", (Symbol(name) as base, Number(value))) if name in names:
            return base if value == 2 else call("**", base, Number(value / 2))
    return map_arguments(tree, lambda part: _in_roots(part, names)) if isinstance(tree, Call) else tree
