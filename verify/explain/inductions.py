"""The step of an induction as one chain: the last term splits off, the hypothesis goes in, and algebra remains."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..checker.interface.abstract import Context
from ..documents.blocks import Chain, Line, Part
from ..language.abstract.shapes import at_member
from ..language.binding import replaced, substitute
from ..language.heads import BINDERS, ENTRY, PRODUCT_OF, SUM_OF
from ..language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, variables, walk
from ..numeric.simplify import length
from .arguments import Argument
from .narration import Told, introducing
from .tidying import MIRRORED, tidied
from .unknowns import Reals, proved_link

_Link = tuple[str, Node, tuple[Part, ...]]


@dataclass(frozen=True)
class InductiveStep:
    """`hypothesis` is one relation, at `variable`. Each of `facts` is known there, with the words that say why."""

    context: Context
    hypothesis: Call
    variable: Symbol
    ranges: Sequence[Node]
    facts: Sequence[tuple[Node, tuple[Part, ...]]]

    def chain(self, reals: Reals, depth: int) -> tuple[list[Told], list[Node]] | None:
        """The lines, and the facts that they name. Every link is proved by the rules for reals."""
        head, (start, end) = self.hypothesis.head, self.hypothesis.args
        if not self._grows(start):
            head, start, end = MIRRORED[head], end, start
        first, last = (self._next(side) for side in (start, end))
        opening, named = self._opening(first, head)
        if opening is None:
            return None
        given = [*self.ranges, *(fact for fact, _ in self.facts)]
        middle = self._with_hypothesis(opening[1], start, end)
        if not proved_link(self.context, Call(head, (opening[1], middle)), [*given, self.hypothesis]):
            return None
        target = self._split(last)
        weak = head if head == "==" else head[0] + "="
        if not (link := proved_link(self.context, Call(weak, (middle, target)), given)):
            return None
        links: list[_Link] = [opening, (head, middle, ("by the hypothesis",))]
        reason, working = link.reason(), list[Told]()
        if middle != target:
            links.append(("==" if link.signed_gap() == ZERO else weak, target, reason or ("see below",)))
        if reason is None:
            working = introducing(("Here ", Call(weak, (middle, target))), depth, link.lines(reals, depth + 1))
        links += [("==", last, ())] * (target != last)
        return [Chain(first, tuple(links), depth), *working], named

    def _grows(self, side: Node) -> bool:
        loops = (part for part in walk(side) if isinstance(part, Call) and part.head in (ENTRY, *BINDERS))
        return any(self.variable.name in part.free for part in loops)

    def _next(self, side: Node) -> Node:
        return tidied(substitute(side, {self.variable.name: call("+", self.variable, ONE)}))

    def _opening(self, first: Node, head: str) -> tuple[_Link | None, list[Node]]:
        """By splitting off a last term, or by a recurrence."""
        if (split := self._split(first)) != first:
            return ("==", self._with_inner_sums_split(split), ()), []
        for fact, why in self.facts:
            if isinstance(fact, Call) and fact.head in MIRRORED:
                for own, (side, other) in (fact.head, fact.args), (MIRRORED[fact.head], fact.args[::-1]):
                    if own[0] in ("=", head[0]) and self._is_same(side, first):
                        return (own, other, why), [fact]
        return None, []

    def _split(self, tree: Node) -> Node:
        if not isinstance(tree, Call):
            return tree
        if tree.head not in BINDERS:
            return tidied(Call(tree.head, tuple(map(self._split, tree.args))))
        match tree.args:
            case (body, Call("range", (low, high)), bound) if tree.head in (SUM_OF, PRODUCT_OF):
                last = tidied(difference(high, ONE))
                is_moving = self.variable.name in variables(high) - variables(body) - variables(low)
                if is_moving and proved_link(self.context, Call("<=", (low, last)), self.ranges):
                    shorter = Call(tree.head, (body, Call("range", (low, last)), bound))
                    return tidied(call("+" if tree.head == SUM_OF else "*", shorter, at_member(tree, last)))
        return tree

    def _with_inner_sums_split(self, tree: Node) -> Node:
        """The last term may hold a sum that the goal has too, and that must be split alike."""
        loops = [part for part in walk(self.hypothesis) if isinstance(part, Call) and part.head in (SUM_OF, PRODUCT_OF)]
        for longer in (self._next(loop) for loop in loops if not any(name[0] == "#" for name in loop.free)):
            tree = replaced(tree, longer, self._split(longer))
        return tidied(tree)

    def _with_hypothesis(self, tree: Node, side: Node, bound: Node) -> Node:
        if (direct := replaced(tree, side, bound)) != tree:
            return tidied(direct)
        rest, without = self.context.normal.term(difference(tree, side)), tree
        for loop in (part for part in walk(side) if isinstance(part, Call) and part.head == SUM_OF):
            without = replaced(without, loop, ZERO)
        return tidied(call("+", bound, without if self._is_same(without, rest) else rest))

    def _is_same(self, tree: Node, other: Node) -> bool:
        return self.context.normal.term(tree) == self.context.normal.term(other)


def base_case(context: Context, claim: Node, at: Part, argument: Argument) -> list[Told]:
    """`claim` has the first value in the place of the variable."""
    if not (isinstance(claim, Call) and claim.head in MIRRORED):
        return argument.after("For ", at, ", it reads ", claim)
    left, right = (tidied(context.normal.term(side)) for side in claim.args)
    pairs = zip(claim.args, (left, right), strict=True)
    sides = [min(tidied(_written_out(context, own)), normal, key=length) for own, normal in pairs]
    if left == right:
        return [Line(("For ", at, ", both sides equal ", min(sides, key=length), "."))]
    return (argument if claim.free else Argument()).after("For ", at, ", it reads ", Call(claim.head, tuple(sides)))


def _written_out(context: Context, tree: Node) -> Node:
    if not isinstance(tree, Call) or tree.head in BINDERS:
        return context.normal.term(tree)
    return Call(tree.head, tuple(_written_out(context, part) for part in tree.args))
