"""The one bound that a textbook cites within a longer proof, and does not derive: log(t) <= t - 1."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import permutations

from ..checker.interface.proofs import Region, decide, resolve
from ..documents.blocks import Equal, Part
from ..language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, relations, variables, walk
from .narration import gap_of, ratio
from .phrasing import UNCLEAR
from .tidying import tidied

MAX_BASES = 3


def by_the_tangent(claim: Node, region: Region, taken: Iterable[str] = ()) -> tuple[Part, ...] | None:
    """The reason, if the claim is a multiple of that bound at some t, or of its other form 1 + t <= exp(t)."""
    if [relation.head for relation in relations(claim)] not in (["<="], [">="]):
        return None
    calls = [part for part in walk(claim) if isinstance(part, Call) and part.free]
    bases = list(dict.fromkeys(p.args[0] if p.head == "log" else p for p in calls if p.head in ("log", "exp")))
    if len(bases) > MAX_BASES:
        return None
    pairs = [call(head, *pair) for pair in permutations(bases, 2) for head in "/*"]
    exponents = [base.args[0] for base in bases if isinstance(base, Call) and base.head == "exp"]
    pairs[:0] = [call("exp", difference(*pair)) for pair in permutations(exponents, 2)]
    t = Symbol(next((letter for letter in "tusz" if letter not in {*taken, *variables(claim)}), "t'"))
    for value in dict.fromkeys(tidied(form) for base in (*bases, *pairs) for form in (base, _inverse(base))):
        with suppress(*UNCLEAR):
            gap = difference(difference(value, ONE), call("log", value))
            if decide(Call(">", (value, ZERO)), region) and ratio(gap_of(claim), resolve(gap, region), region):
                if isinstance(value, Call) and value.head == "exp":
                    return "by ", Call("<=", (call("+", ONE, t), call("exp", t))), " at ", Equal((t, value.args[0]))
                return "by ", Call("<=", (call("log", t), difference(t, ONE))), " at ", Equal((t, value))
    return None


def _inverse(tree: Node) -> Node:
    is_exponential = isinstance(tree, Call) and tree.head == "exp"
    return call("exp", call("-", tree.args[0])) if isinstance(tree, Call) and is_exponential else call("/", ONE, tree)
