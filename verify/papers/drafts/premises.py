"""What a line may be proved from, and its instances at the indices that the line uses."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from ...language.binding import substitute
from ...language.heads import APPLY, ENTRY
from ...language.tree import ZERO, Call, Node, Number, Symbol, binder_parts, is_binder, variables, walk
from ...notation.reader.heads import GRADIENT
from ...notation.reader.indices import shifted
from ...notation.reader.tex import Place
from ...notation.reader.usage import root_name
from .conditions import ANY_INDEX, Condition, is_arithmetic, names_in
from .laws import Family
from .unfolding import rebuilt, tidied

MAX_INSTANCES = 3  # of one premise


@dataclass(frozen=True)
class Premise:
    """A formula that holds for all values of the names in `over` that meet the guards."""

    formula: Node
    over: tuple[str, ...] = ()
    guards: tuple[Node, ...] = ()
    place: Place | None = None
    subjects: frozenset[str] = frozenset()
    is_checked: bool = False  # an earlier line, and no hypothesis
    is_an_instance: bool = False  # of a premise that is also given whole
    basis: tuple[Condition, ...] = ()  # the words of which it is one consequence, as of "independent"
    family: Family | None = None  # it says only that a sequence is independent and identically distributed
    is_rule: bool = False  # it gives an entry of a sequence from earlier ones

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset().union(*map(names_in, (self.formula, *self.guards))).difference(self.over)

    @property
    def content(self) -> tuple[object, ...]:
        return self.formula, self.over, self.guards

    @property
    def is_a_class(self) -> bool:
        """Whether it puts a function in one, as "convex" does."""
        return getattr(self.formula, "head", "").startswith("is_")

    @cached_property
    def is_a_bound(self) -> bool:
        """Whether it is an inequality between numbers."""
        return is_arithmetic(self.formula) and not self.over and getattr(self.formula, "head", "") != "=="

    @cached_property
    def indices(self) -> list[str]:
        """The names in `over` that count."""
        used = {name for entry in entries(self.formula) for name in variables(entry.args[1])}
        return [name for name in self.over if name in used]

    def at(self, name: str, value: Node) -> "Premise":
        formula, *guards = (tidied(substitute(tree, {name: value})) for tree in (self.formula, *self.guards))
        return replace(self, formula=formula, guards=tuple(guards), over=tuple(own for own in self.over if own != name))


def entries(tree: Node) -> Iterator[Call]:
    return (part for part in walk(tree) if isinstance(part, Call) and part.head == ENTRY)


def free_entries(tree: Node, bound: frozenset[str] = frozenset()) -> Iterator[Call]:
    """Those whose index no sum runs over."""
    if not isinstance(tree, Call):
        return
    inner = bound.union(*map(variables, binder_parts(tree)[2])) if is_binder(tree) else bound
    for place, argument in enumerate(tree.args):
        yield from free_entries(argument, bound if place else inner)
    if tree.head == ENTRY and tree.free.isdisjoint(bound):
        yield tree


def outside_indices(tree: Node) -> frozenset[str]:
    if not isinstance(tree, Call) or tree.head == ENTRY:
        return frozenset() if isinstance(tree, Call) else variables(tree)
    return frozenset().union(*map(outside_indices, tree.args))


def sums_over_an_index(tree: Node) -> bool:
    return len(list(entries(tree))) > len(list(free_entries(tree)))


def split(index: Node) -> tuple[Node, int]:
    """What varies in an index, and the number that is added to it."""
    last = index.args[-1] if isinstance(index, Call) and index.head == "+" else index
    offset = last.value if isinstance(last, Number) else Fraction(0)
    return (shifted(index, -int(offset)), int(offset)) if offset.denominator == 1 else (index, 0)


def offsets(tree: Node, index: str) -> list[int]:
    return [offset for base, offset in (split(entry.args[1]) for entry in entries(tree)) if base == Symbol(index)]


def lowest_indices(trees: Iterable[Node]) -> dict[Node, int]:
    lowest: dict[Node, int] = {}
    for base, offset in (split(entry.args[1]) for tree in trees for entry in free_entries(tree)):
        lowest[base] = min(offset, lowest.get(base, offset))
    return lowest


def indices_of(tree: Node) -> dict[str, set[Node]]:
    """Of each sequence in it."""
    found: dict[str, set[Node]] = {}
    for entry in entries(tree):
        found.setdefault(root_name(entry), set()).add(entry.args[1])
    return found


def stepped_back(tree: Node, rules: Sequence[Premise], lowest: dict[Node, int], depth: int = 6) -> Node:
    """With each entry that an update rule gives from the earliest ones in use replaced by its value."""
    if not isinstance(tree, Call) or is_binder(tree) or not depth:
        return tree
    for rule in rules if tree.head == ENTRY else ():
        assert isinstance(rule.formula, Call)
        (head, body), (base, offset) = rule.formula.args, split(tree.args[1])
        if isinstance(head, Call) and head.args[0] == tree.args[0] and (own := offsets(head, rule.over[0])):
            shift = offset - own[0]
            if offset > lowest.get(base, offset) and shift + min(offsets(rule.formula, rule.over[0])) >= lowest[base]:
                value = tidied(substitute(body, {rule.over[0]: shifted(base, shift)}))
                return stepped_back(value, rules, lowest, depth - 1)
    return rebuilt(tree, (stepped_back(argument, rules, lowest, depth) for argument in tree.args))


def instances(premise: Premise, trees: Sequence[Node]) -> list[Premise]:
    """At each value of its index for which it speaks of the trees' own entries; the best matches first."""
    if not premise.indices:
        return _at_points(premise, trees)
    index, present = premise.indices[0], {entry for tree in trees for entry in free_entries(tree)}
    own = [(root_name(entry), *split(entry.args[1])) for entry in entries(premise.formula)]
    values = {
        shifted(entry.args[1], -offset)
        for entry in present
        for root, base, offset in own
        if root == root_name(entry) and base == Symbol(index)
    }
    found = [premise.at(index, value) for value in sorted(values, key=repr)]
    lowest = lowest_indices(trees)
    found = [
        own
        for own in found
        if all(
            offset >= lowest.get(base, 0)
            for base, offset in lowest_indices([own.formula]).items()
            if base in lowest or base == ZERO
        )
    ]
    found = [own for own in found if not premise.is_checked or set(entries(own.formula)) <= present]
    found.sort(key=lambda instance: len(set(entries(instance.formula)) - present))
    return [last for instance in found[:MAX_INSTANCES] for last in instances(instance, trees)]


def _at_points(premise: Premise, trees: Sequence[Node]) -> list[Premise]:
    """One that holds for every argument of a function: itself, and at the arguments that the trees give it."""
    found = [premise]
    for name in premise.over:
        functions = {own.args[0] for own in _applications(premise.formula) if own.args[1:] == (Symbol(name),)}
        given = (
            own.args[1]
            for tree in trees
            for own in _applications(tree)
            if own.args[0] in functions and own.free <= variables(tree)
        )
        points = list(dict.fromkeys(given))[:MAX_INSTANCES]
        found = [own.at(name, point) for own in found for point in points]
    return [
        premise,
        *(
            replace(own, is_an_instance=True)
            for own in found
            if premise.over and len(set(getattr(own.formula, "args", ()))) > 1
        ),
    ]


def along_sequences(premise: Premise, claim: Node) -> list[Premise]:
    """One that holds for every argument of a function, at every entry of each sequence that the claim gives it."""
    if premise.indices or len(premise.over) != 1:
        return [premise]
    functions = {own.args[0] for own in _applications(premise.formula) if own.args[1:] == (Symbol(premise.over[0]),)}
    points = (own.args[1] for own in _applications(claim) if own.args[0] in functions)
    sequences = dict.fromkeys(own.args[0] for own in points if isinstance(own, Call) and own.head == ENTRY)
    entries = (Call(ENTRY, (sequence, ANY_INDEX)) for sequence in sequences if isinstance(sequence, Symbol))
    return [replace(premise.at(premise.over[0], entry), over=(ANY_INDEX.name,)) for entry in entries]


def _applications(tree: Node) -> Iterator[Call]:
    return (part for part in walk(tree) if isinstance(part, Call) and part.head in (APPLY, GRADIENT))
