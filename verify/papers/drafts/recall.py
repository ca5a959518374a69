"""The checked lines that may serve a line, each at the values of its variables that bring it nearest."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from ...language.binding import substitute
from ...language.errors import InputError
from ...language.heads import APPLY, ENTRY
from ...language.tree import Call, Node, Number, Symbol, binder_parts, is_binder, is_whole, variables, walk
from ...notation.reader.heads import EXPECTATION, PROBABILITY
from ...notation.reader.sorts import NUMBER
from .conditions import free_indices, is_arithmetic, names_in, sides_of
from .facts import Fact
from .premises import Premise, lowest_indices, sums_over_an_index
from .setting import Setting
from .unfolding import tidied

MAX_FACTS = 8  # that one line is proved from
MAX_MATCHES = 2  # of one fact
PROOF_BONUS = 0.25  # to the share of its parts that a fact has in common with the line

Values = dict[str, Node]
Solve = Callable[[Node, str, bool], Sequence[Node]]  # where a term is 0, or else where its derivative is


class Recall:
    def __init__(self, setting: Setting, solve: Solve) -> None:
        self._setting, self._solve = setting, solve
        self._given = {premise.content: premise for premise in setting.given}
        self._own = names_in(setting.claim)
        self._integers = setting.symbols.integers | setting.sorts.integers

    def premises(self, facts: Sequence[Fact], in_its_proof: Sequence[Fact]) -> dict[Premise, Fact]:
        """The most alike first. Each fact is left with only those of its premises that are given here."""
        found, own, nearness = dict[Premise, Fact](), _shapes(self._setting.claim), dict[Premise, float]()
        for fact in reversed(facts):
            is_in_its_proof = any(fact is other for other in in_its_proof)
            with suppress(InputError):
                for premise, rest in self._instances(fact, is_in_its_proof):
                    shapes, found[premise] = _shapes(premise.formula), rest
                    nearness[premise] = len(own & shapes) / len(own | shapes) + PROOF_BONUS * is_in_its_proof
        return {premise: found[premise] for premise in sorted(found, key=lambda p: -nearness[p])[:MAX_FACTS]}

    def _instances(self, fact: Fact, is_in_its_proof: bool) -> Iterator[tuple[Premise, Fact]]:
        is_local = len(lowest_indices([fact.formula])) == 1 and not sums_over_an_index(fact.formula)
        over = free_indices(fact.formula) if is_local else frozenset()  # it then holds at every index
        general = Premise(fact.formula, tuple(sorted(over)), place=fact.places[-1], is_checked=True)
        matches = list(islice(self._matches(fact, over), MAX_MATCHES))
        for values in matches or [{}]:
            for chosen in self._choices(fact, general, values) if is_in_its_proof else [values]:
                if found := self._at(fact, general, chosen):
                    yield found
                    break

    def _matches(self, fact: Fact, over: frozenset[str]) -> Iterator[Values]:
        """Values of its numbers at which one of its sums, means or values of a function is one of the line's."""
        setting = self._setting
        numbers = {name for name, sort in fact.sorts.items() if sort == NUMBER} - fact.random - over
        seen: list[Values] = []
        for pattern, term in product(_wholes(fact.formula), _wholes(setting.claim)):
            values: Values = {}
            if _matched(pattern, term, numbers, values) and all(
                variables(value).isdisjoint(setting.symbols.random) and not setting.sorts.is_vector(value)
                for value in values.values()
            ):
                values = {name: value for name, value in values.items() if value != Symbol(name)}
                yield from [values] * (values not in seen)
                seen.append(values)

    def _choices(self, fact: Fact, general: Premise, values: Values) -> Iterator[Values]:
        """A number that only the proof has is taken to solve its equation, or else to make the bound tightest."""
        formula, *premises = (self._moved(own, values) for own in (general, *fact.premises))
        plain = [own for own in premises if is_arithmetic(own.formula) and not own.over]
        extra = formula.names.union(*(own.names for own in plain)) - self._setting.names - values.keys()
        for name in sorted(extra - fact.integers - fact.random) if len(extra) == 1 else ():
            equations = [own.formula for own in plain if name in own.names and getattr(own.formula, "head", "") == "=="]
            terms = [Call("+", (left, Call("-", (right,)))) for left, right in map(sides_of, equations)]
            sides = [side for side in sides_of(formula.formula) if name in variables(side)]
            for term in terms[:1] or (sides if len(sides) == 1 and is_arithmetic(sides[0]) else ()):
                yield from (values | {name: value} for value in self._solve(term, name, not terms))
        yield values

    def _moved(self, premise: Premise, values: Mapping[str, Node]) -> Premise:
        """With the values put in, and then the definitions that hold here."""
        own = {name: value for name, value in values.items() if name not in premise.over}
        if any(not variables(value).isdisjoint(premise.over) for name, value in own.items() if name in premise.names):
            raise InputError("a value would be captured")
        formula, *guards = (
            tidied(substitute(tree, own)) if own else tree for tree in (premise.formula, *premise.guards)
        )
        return self._setting.unfolded(replace(premise, formula=formula, guards=tuple(guards)))

    def _at(self, fact: Fact, general: Premise, values: Values) -> tuple[Premise, Fact] | None:
        setting, over = self._setting, frozenset(general.over)
        moved, kept = self._moved(general, values), self._own - over - values.keys()
        is_alike = all(setting.sorts.text(name) == sort for name, sort in fact.sorts.items() if name in kept)
        is_alike &= all(is_whole(values.get(name, Symbol(name)), self._integers | over) for name in fact.integers)
        is_alike &= fact.random == setting.symbols.random & (variables(fact.formula) - values.keys())
        if not (is_alike and moved.names & self._own and moved.names <= setting.names and set(moved.over) == over):
            return None
        guards, given = list[Node](), list[Premise]()
        for premise in fact.premises:  # each is given here too, or else becomes a guard
            if premise.basis:
                if not all(c in setting.assumed and c.mentions.isdisjoint(values) for c in premise.basis):
                    return None
                given.append(premise)
                continue
            own = self._moved(replace(premise, over=(*premise.over, *premise.names & over)), values)
            if own.content in self._given and not premise.names & over:
                given.append(self._given[own.content])
                continue
            is_general = premise.over or premise.guards or own.is_a_class
            if is_general or premise.names & fact.random or not own.names <= setting.names:
                return None
            guards.append(own.formula)
        return replace(moved, guards=tuple(guards), subjects=moved.names), replace(fact, premises=tuple(given))


def _wholes(tree: Node) -> Iterator[Call]:
    """Its outermost terms that algebra cannot look into."""
    if isinstance(tree, Call) and (is_binder(tree) or tree.head in (EXPECTATION, PROBABILITY, APPLY)):
        yield tree
    elif isinstance(tree, Call):
        yield from (part for argument in tree.args for part in _wholes(argument))


def _matched(pattern: Node, term: Node, names: set[str], values: Values, bound: frozenset[str] = frozenset()) -> bool:
    """Whether the term is the pattern at some values of the names, which are added to `values`."""
    if isinstance(pattern, Symbol) and pattern.name in names - bound:
        return variables(term).isdisjoint(bound) and values.setdefault(pattern.name, term) == term
    if not (isinstance(pattern, Call) and isinstance(term, Call)):
        return pattern == term
    if (pattern.head, len(pattern.args)) != (term.head, len(term.args)):
        return False
    if is_binder(pattern):  # only the values matter, so a bound variable may have another name
        own, others = (binder_parts(tree)[2] for tree in (pattern, term))
        bound = bound.union(*map(variables, (*own, *others)))
        body = substitute(
            pattern.args[0], {a.name: b for a, b in zip(own, others, strict=True) if isinstance(a, Symbol)}
        )
        pairs = zip((body, *binder_parts(pattern)[1]), (term.args[0], *binder_parts(term)[1]), strict=True)
    else:
        pairs = zip(pattern.args, term.args, strict=True)
    return all(_matched(a, b, names, values, bound) for a, b in pairs)


def _shapes(tree: Node) -> set[Node]:
    """Its parts, with no regard to their indices."""

    def blurred(part: Node) -> Node:
        if not isinstance(part, Call):
            return part
        return blurred(part.args[0]) if part.head == ENTRY else Call(part.head, tuple(map(blurred, part.args)))

    return {part for part in walk(blurred(tree)) if not isinstance(part, Number)}
