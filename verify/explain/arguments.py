"""The pieces in which a deduction is told: a fact with its source, and the argument for a claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..checker.interface.abstract import Context
from ..documents.blocks import Line, Part
from ..language.abstract.shapes import at_member, label_of
from ..language.binding import fresh, generator, map_arguments
from ..language.heads import ALL, BINDERS, CHANCE, DOMAIN, INTEGRAL, LOOPS, MEAN, REDUCTIONS, RELATIONS, SUM_OF
from ..language.tree import ONE, ZERO, Call, Node, variables, walk
from ..numeric.simplify import length
from .narration import Told, counted, deeper, introducing
from .tidying import MIRRORED

CLAIM, ASSUMED = "the claim", ("assumption",)
SHORT_ASSUMPTIONS = 70  # characters

Phrase = tuple[Part, ...]


class Untold(Exception):
    """It has no short telling."""


@dataclass(frozen=True)
class Argument:
    """Either a phrase such as "by convexity", or lines. It has neither if there is nothing to say."""

    by: Phrase = ()
    lines: list[Told] = field(default_factory=list)

    def after(self, *words: Part) -> list[Told]:
        if self.by:
            return [Line((*words, ", ", *self.by, "."))]
        return introducing(words, 0, deeper(self.lines, 1))


@dataclass(frozen=True)
class Fact:
    formula: Node
    source: Phrase = ()  # a noun, such as "step 2"
    is_stated: bool = False  # the page has it already
    is_routine: bool = False
    is_evident: bool = False  # it needs no reason, but is worth a mention
    working: list[Told] = field(default_factory=list)
    lead: Phrase = ()  # from its working to it
    proof: Argument | None = None  # that follows it

    @property
    def by(self) -> Phrase:
        return ("by ", *self.source) if self.source else ()

    def lines(self, name: Part | None = None) -> list[Told]:
        if self.lead or self.working:
            return [*self.working, *([Line((*self.lead, name or self.formula, "."))] if self.lead else [])]
        if self.source:
            return [Line(("By ", *self.source, ", ", self.formula, "."))]
        return (self.proof or Argument()).after("We have ", self.formula)


def as_call(formula: Node) -> Call:
    if not isinstance(formula, Call):
        raise Untold
    return formula


def citing(facts: Sequence[Fact]) -> list[Part]:
    """The facts that the page has already: steps by their numbers, and short assumptions as they stand."""
    stated = [fact for fact in facts if fact.is_stated and fact.source]
    names = dict.fromkeys(fact.source[0] for fact in stated)
    steps = sorted(int(name.split()[1]) for name in names if isinstance(name, str) and name.startswith("step "))
    assumed = list(dict.fromkeys(fact.formula for fact in stated if fact.source == ASSUMED))
    is_long = sum(map(length, assumed)) > SHORT_ASSUMPTIONS
    others = [name for name in names if (name,) != ASSUMED and not str(name).startswith("step ")]
    quoted = ["the assumptions"] if is_long else counted("the assumption", assumed)
    return [*counted("step", list(map(str, steps))), *quoted, *others]


def recalled(context: Context, fact: Fact, cited: list[Part], goal: Node, name: Part) -> Argument:
    """The fact is the goal, perhaps rearranged."""
    if fact.lead or fact.working:
        return Argument(lines=fact.lines(name))
    sides = [
        {context.normal.term(side) if each.head in RELATIONS else side for side in each.args}
        for each in map(as_call, (fact.formula, goal))
    ]
    if name == CLAIM and not fact.is_stated and fact.source and sides[0] == sides[1]:
        return Argument(lines=[Line(("By ", *fact.source, ", ", fact.formula, ", which is the claim."))])
    if fact.is_stated or sides[0] == sides[1]:
        return fact.proof or Argument(by=("by ", *cited) if cited else fact.by)
    return Argument(lines=[*fact.lines(), Line(("Expanding and rearranging gives ", name, "."))])


def is_alike(formula: Node, other: Node) -> bool:
    node = as_call(formula)
    return formula == other or (node.head in MIRRORED and Call(MIRRORED[node.head], node.args[::-1]) == other)


def loop_labels(*written: Node) -> dict[frozenset[str], str]:
    """What the author calls a member of a collection, by that collection's variables."""
    loops = [
        part for tree in written for part in walk(tree) if isinstance(part, Call) and part.head in (*LOOPS, *REDUCTIONS)
    ]
    return {variables(loop.args[1]): label_of(loop) for loop in reversed(loops) if not loop.args[3:]}


def relabelled(tree: Node, labels: Mapping[frozenset[str], str]) -> Node:
    """With the author's names for the variables that a law binds, and the mean of an indicator as a chance."""
    if not isinstance(tree, Call) or tree.head == DOMAIN:
        return tree
    if tree.head in (*LOOPS, *REDUCTIONS) and len(tree.args) == 3 and label_of(tree) in ("x", "y", "z"):
        own = fresh(labels.get(variables(tree.args[1]), label_of(tree)) if variables(tree.args[1]) else label_of(tree))
        tree = generator(tree.head, at_member(tree, own), tree.args[1], [own])
    match node := map_arguments(tree, lambda part: relabelled(part, labels)):
        case Call(head, (Call("if", (event, yes, no)), source, *bound)) if (head, yes, no) == (MEAN, ONE, ZERO):
            return node if getattr(source, "head", "") == "range" else Call(CHANCE, (event, source, *bound))
    return node


def pointwise(goal: Node, premise: Node) -> Node:
    """The law's premise, with the goal for its body, and each of the goal's sums or means as one of its terms."""
    if not (isinstance(premise, Call) and premise.head == ALL and getattr(goal, "head", "") in RELATIONS):
        return premise
    member = fresh(label_of(premise))

    def term(tree: Node) -> Node:
        if isinstance(tree, Call) and tree.head in (SUM_OF, MEAN, INTEGRAL):
            return at_member(tree, member)
        return (
            Call(tree.head, tuple(map(term, tree.args)))
            if isinstance(tree, Call) and tree.head not in BINDERS
            else tree
        )

    return generator(ALL, term(goal), premise.args[1], [member])
