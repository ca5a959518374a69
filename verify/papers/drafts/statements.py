"""A claim and its premises as a statement of the plain language, at one of four levels of detail."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

from ...language.binding import substitute
from ...language.domains import Range
from ...language.errors import InputError
from ...language.expansion import NOT_VARIABLES
from ...language.heads import APPLY, ENTRY, MEAN
from ...language.tree import (
    ZERO,
    Call,
    Node,
    Number,
    Symbol,
    binder_parts,
    call,
    is_binder,
    number,
    rational_value,
    variables,
    walk,
)
from ...notation.reader.heads import (
    ALL,
    CHANCE,
    DERIVATIVE,
    EVERYWHERE,
    EXPECTATION,
    GRADIENT,
    INNER,
    NORM,
    PROBABILITY,
    is_opaque,
    plain_text,
)
from ...notation.reader.indices import shifted
from ...notation.reader.randomness import Law, almost_surely, averages, negated, outside_averages
from ...notation.reader.sorts import NUMBER, VECTOR, Sorts
from ...notation.reader.usage import root_name
from .bounds import bound_on, narrows
from .conditions import names_in, sides_of
from .draws import Draws
from .hiding import Hiding
from .naming import plain_names, with_names
from .premises import (
    Premise,
    along_sequences,
    entries,
    instances,
    lowest_indices,
    offsets,
    outside_indices,
    split,
    stepped_back,
    sums_over_an_index,
)

_SLOPED = ("is_convex", "is_smooth")  # the classes of functions that have a gradient


Sourced = list[tuple[Premise, Premise]]  # each as it is stated, and as it was offered


class Level(IntEnum):
    ALGEBRA = 0  # every entry, value of a function, sum and mean is an unknown
    ONE_STEP = 1  # only the entries are, once the update rules are put in
    SEQUENCES = 2  # sums stay, and each norm, value of a function and mean is an entry of an unknown sequence
    WHOLE = 3


@dataclass(frozen=True)
class Symbols:
    """What is known of the names at a line."""

    kinds: Mapping[str, str]  # NUMBER or VECTOR, of a name's values
    likely_vectors: Collection[str]
    integers: frozenset[str]
    random: frozenset[str]
    from_zero: Collection[str]  # the sequences that start at 0; the others start at 1


@dataclass
class Stated:
    arguments: dict[str, Any]  # of `read_statement`
    premises: list[Premise]  # those that it holds
    hidden: dict[str, Call]  # what each unknown stands for
    is_exact: bool  # whether a counterexample to it is one to the claim, given all the premises that were offered
    originals: dict[str, str] = field(default_factory=dict)  # of the names that had to change

    @property
    def has_a_lone_unknown(self) -> bool:
        """Little can be proved of a hidden number that stands in the claim, and nowhere else."""
        claim, domains = self.arguments["claim"], self.arguments["vars"]
        words = Counter(re.findall(r"\w+", " ".join((claim, *self.arguments["assume"]))))
        is_free = {name: domains.get(name) in (NUMBER, f"sequence({NUMBER})", "[0, 1]") for name in self.hidden}
        return any(is_free.get(name) and words[name] == 1 for name in re.findall(r"\w+", claim))


def sorts_of(trees: Sequence[Node], symbols: Symbols) -> Sorts:
    try:
        return Sorts(trees, symbols.kinds, symbols.likely_vectors)
    except InputError:  # the name may be a vector only in another section
        return Sorts(trees, symbols.kinds)


def stated(claim: Node, premises: Sequence[Premise], symbols: Symbols, level: Level) -> Stated:
    """Raises InputError if the claim has no such statement. A premise that has none is left out."""
    return _Builder(claim, premises, symbols, level).built()


class _Builder:
    def __init__(self, claim: Node, premises: Sequence[Premise], symbols: Symbols, level: Level) -> None:
        self._claim, self._symbols, self._level, self._is_exact = claim, symbols, level, True
        self._slopes: dict[str, Node] = {}
        self._sorts = sorts_of([claim], symbols)
        self._sorts.resolved(claim, is_final=False)
        self._premises = self._well_sorted(self._with_one_family(premises))
        self._first = (
            0
            if any(root_name(e) in symbols.from_zero for tree in _trees(claim, premises) for e in entries(tree))
            else 1
        )
        self._sloped = {
            root_name(part.args[0])
            for p in premises
            for part in walk(p.formula)
            if isinstance(part, Call) and part.head in _SLOPED
        }

    def _with_one_family(self, premises: Sequence[Premise]) -> list[Premise]:
        """Independent draws are stated as such only if nothing else is random. They then need no other premise."""
        families = [premise for premise in premises if premise.family]
        others = [premise for premise in premises if not premise.family]
        names = {name for tree in _trees(self._claim, others) for own in averages(tree) for name in own.free}
        is_alone = len(families) == 1 and names & self._symbols.random == families[0].subjects
        if (
            self._level is Level.WHOLE
            and is_alone
            and self._sorts.text(min(families[0].subjects)) == f"sequence({NUMBER})"
        ):
            return [*(premise for premise in others if not premise.basis), *families]
        return others

    def _well_sorted(self, premises: Sequence[Premise]) -> list[Premise]:
        for attempt in ([list(premises)], [[premise] for premise in premises]):
            kept: list[Premise] = []
            for more in attempt:
                try:
                    sorts = sorts_of(trees := _trees(self._claim, [*kept, *more]), self._symbols)
                    for tree in trees:
                        sorts.resolved(tree, is_final=False)
                except InputError:
                    continue
                self._sorts, kept = sorts, [*kept, *more]
            if len(kept) == len(premises):
                break
        self._is_exact = len(kept) == len(premises)
        return kept

    def built(self) -> Stated:
        claim, sourced = self._claim, [(premise, premise) for premise in self._premises]
        lowest = lowest_indices([claim])
        if self._level < Level.SEQUENCES:
            claim, sourced = self._at_its_indices(lowest)
        elif self._level is Level.SEQUENCES:
            self._is_exact, sourced = False, [(own, p) for p in self._premises for own in along_sequences(p, claim)]
        sorts = sorts_of(trees := _trees(claim, [own for own, _ in sourced]), self._symbols)
        taken, by_index = frozenset().union(*map(variables, trees)), self._level >= Level.SEQUENCES
        hiding = Hiding(lambda tree: self._is_hidden(tree, sorts), sorts, taken, by_index)
        if (shown := hiding.of(claim)) is None:
            raise InputError("a term that is not read depends on a quantified variable")
        kept = list(self._with_hidden_terms(sourced, hiding, sorts))
        kept = _without_loose_ends(shown, kept, hiding.terms) if self._level is Level.ALGEBRA else kept
        self._is_exact &= all(term.head == ENTRY and self._level is Level.ONE_STEP for term in hiding.terms.values())
        kinds = {
            name: sorts.of(Symbol(name)).leaf.kind or NUMBER for tree in trees for name in variables(tree)
        } | hiding.kinds
        kinds = {name: kind for name, kind in kinds.items() if kind in (NUMBER, VECTOR)}
        starts = [
            Premise(Call(">=", (base, number(self._first - low))))
            for base, low in lowest.items()
            if isinstance(base, Symbol)
        ]
        own = [*(premise for premise, _ in kept), *starts, *hiding.signs]
        arguments, originals = self._arguments(shown, own, kinds, self._symbols.integers | self._sorts.integers)
        used = list(dict.fromkeys(source for _, source in kept))
        used += [
            premise for premise in self._premises if premise.is_rule and premise not in used and claim != self._claim
        ]
        return Stated(arguments, used, hiding.terms, self._is_exact, originals)

    def _at_its_indices(self, lowest: dict[Node, int]) -> tuple[Node, Sourced]:
        """A counterexample then carries over if the line reads alike at every index, since it may be the first."""
        roots = [root_name(p.formula.args[0]) for p in self._premises if p.is_rule and isinstance(p.formula, Call)]
        rules = [
            p
            for p in self._premises
            if p.is_rule
            and len(p.over) == 1
            and isinstance(p.formula, Call)
            and roots.count(root_name(p.formula.args[0])) == 1
        ]
        claim = stepped_back(self._claim, rules, lowest)
        others = [premise for premise in self._premises if premise not in rules]
        sourced = [
            (
                replace(own, formula=stepped_back(own.formula, rules, lowest), guards=self._open_guards(own, lowest)),
                premise,
            )
            for premise in others
            for own in instances(premise, [self._claim, claim])
            if self._level is Level.ALGEBRA or not own.is_an_instance
        ]
        if self._level is Level.ONE_STEP and sums_over_an_index(claim):
            raise InputError("it sums over an index")
        is_counted = any(variables(base) & outside_indices(claim) for base in lowest)
        is_constrained = any(
            any(entries(premise.formula)) and (rules or not narrows(premise, {})) for premise in others
        )
        self._is_exact &= not (
            is_constrained or (len(lowest) > 1 and ZERO not in lowest) or (rules and (is_counted or len(lowest) > 1))
        )
        self._is_exact &= not (rules and lowest.get(ZERO, 0) > self._first) and len(lowest) <= 1
        return claim, sourced

    def _open_guards(self, premise: Premise, lowest: dict[Node, int]) -> tuple[Node, ...]:
        """Without the lower bounds on an index that hold wherever the claim's entries exist."""

        def holds(guard: Node) -> bool:
            if not (isinstance(guard, Call) and guard.head == ">=" and isinstance(guard.args[1], Number)):
                return False
            base, offset = split(guard.args[0])
            least = (
                0
                if base == ZERO
                else self._first - lowest[base]
                if isinstance(base, Symbol) and base in lowest
                else None
            )
            return least is not None and least + offset >= guard.args[1].value

        return tuple(guard for guard in premise.guards if not holds(guard))

    def _is_hidden(self, tree: Call, sorts: Sorts) -> bool:
        head = tree.head
        if head in (GRADIENT, DERIVATIVE) and (
            root_name(tree.args[0]) not in self._sloped or (head == DERIVATIVE and tree.args[1] != number(1))
        ):
            return True
        if self._level is Level.SEQUENCES and head in (APPLY, GRADIENT, NORM, INNER, EXPECTATION, PROBABILITY):
            return True
        if head in (EXPECTATION, PROBABILITY):
            estimates = (name for name in tree.free if sorts.of(Symbol(name)).parts and "function" in sorts.text(name))
            return (
                self._level is Level.ALGEBRA
                or tree.free.isdisjoint(self._symbols.random)
                or any(name.endswith(("_", "hat")) for name in estimates)
            )
        if head in (MEAN, CHANCE) and self._level is not Level.ALGEBRA:  # an estimate depends on the draw unseen
            inside = variables(tree.args[0])
            return inside.isdisjoint(map(root_name, tree.args[2:])) or any(
                "_hat" in name or name in self._symbols.random for name in tree.free
            )
        if head == "diff":
            return any(
                isinstance(part, Call) and part.head in (APPLY, GRADIENT, EXPECTATION) for part in walk(tree.args[0])
            )
        if head == ENTRY:
            return self._level < Level.SEQUENCES
        is_abstract = head in (APPLY, GRADIENT, DERIVATIVE) or (is_binder(tree) and head not in ("limit", ALL))
        return is_opaque(tree) or (is_abstract and self._level is Level.ALGEBRA)

    def _is_wanted(self, premise: Premise, sorts: Sorts) -> bool:
        if self._level is Level.SEQUENCES:
            return not (premise.is_a_class or any(map(sorts.is_vector, sides_of(premise.formula))))
        return self._level is not Level.ALGEBRA or not (premise.is_a_class or premise.over)

    def _with_hidden_terms(self, sourced: Sourced, hiding: Hiding, sorts: Sorts) -> Iterator[tuple[Premise, Premise]]:
        for premise, source in sourced:
            is_wanted = self._is_wanted(premise, sorts)
            trees = (
                [hiding.of(tree, premise.over, premise.indices) for tree in (premise.formula, *premise.guards)]
                if is_wanted
                else [None]
            )
            formula, *guards = [tree for tree in trees if tree is not None] or [ZERO]
            if None in trees:
                self._is_exact = False
            else:
                yield replace(premise, formula=formula, guards=tuple(guards)), source

    def _arguments(
        self, claim: Node, premises: list[Premise], kinds: dict[str, str], integers: Collection[str]
    ) -> tuple[dict[str, Any], dict[str, str]]:
        averaged = {
            name for tree in _trees(claim, premises) for own in averages(tree) for name in own.free
        } & self._symbols.random
        ranges: dict[str, Range] = {}
        formulas: list[Node] = []
        reach = Call(
            "and", (claim, *(premise.formula for premise in premises if premise.is_checked and not premise.over))
        )
        for premise in premises:
            if not (premise.family or narrows(premise, ranges)):
                formulas += self._closed(premise, reach, averaged)
        sorts = Sorts([claim, *formulas, *_trees(claim, premises)], kinds)

        def domain(name: str) -> str:
            own = replace(ranges.get(name, Range()), whole=name in integers)
            return sorts.text(name, "integers" if own == Range(whole=True) else "" if own == Range() else own.text())

        law: Law | Draws = Law({name: domain(name) for name in averaged})
        of_the_law = list[Node]()
        for name, coins in (premise.family for premise in premises if premise.family and averaged):
            values = domain(name).removeprefix("sequence(").removesuffix(")")
            law = Draws(name, values, self._first, self._top(reach), coins)
            of_the_law += law.conditions
        trees = [self._with_derivatives(law.bound(sorts.resolved(tree))) for tree in (claim, *dict.fromkeys(formulas))]
        trees += of_the_law
        names = sorted({name for tree in trees for name in names_in(tree) if name[0] != '"'} - law.domains.keys())
        domains = {name: domain(name) for name in names} | law.domains
        renamed = plain_names(
            {*domains, *(part.name for tree in trees for part in walk(tree) if isinstance(part, Symbol))}
        )
        claim_text, *assume = (plain_text(with_names(tree, renamed)) for tree in trees)
        where = {head: plain_text(with_names(body, renamed)) for head, body in self._slopes.items()}
        arguments = {
            "claim": claim_text,
            "vars": {renamed.get(n, n): own for n, own in domains.items()},
            "assume": assume,
            "where": where,
        }
        return arguments, {new: old for old, new in renamed.items()}

    def _with_derivatives(self, tree: Node) -> Node:
        """The plain language takes a derivative at a variable, so any other point needs a definition."""
        if not isinstance(tree, Call):
            return tree
        if tree.head != "diff":
            return Call(tree.head, tuple(map(self._with_derivatives, tree.args)))
        body, variable, point = tree.args
        is_plain = (
            isinstance(point, Symbol)
            and (point == variable or point.name not in variables(body))
            and point.name not in NOT_VARIABLES
        )
        own = point if is_plain else Symbol("at")
        written = Call("diff", (self._with_derivatives(substitute(body, {root_name(variable): own})), own))
        if is_plain:
            return written
        self._slopes[f"slope_{len(self._slopes) + 1}(at)"] = written
        return Call(f"slope_{len(self._slopes)}", (self._with_derivatives(point),))

    def _closed(self, premise: Premise, claim: Node, averaged: Collection[str]) -> list[Node]:
        """As formulas with no free index. One about a random variable holds almost surely."""
        formula, guards = premise.formula, list(premise.guards)
        is_drawn = not outside_averages(formula).isdisjoint(averaged)
        is_bare = not outside_averages(claim).isdisjoint(outside_averages(formula).intersection(averaged))
        forms = [almost_surely(formula)] * is_drawn + [formula] * (is_bare or not is_drawn)
        collections = {name: self._range(name, premise, claim, guards) for name in premise.indices}
        closed = []
        for form in forms:
            form = _implied(guards, form) if premise.over else _unless(guards, form)
            for name in reversed(premise.over):
                form = Call(ALL, (form, collections.get(name) or Call(EVERYWHERE, (Symbol(name),)), Symbol(name)))
            closed.append(form)
        return closed

    def _range(self, index: str, premise: Premise, claim: Node, guards: list[Node]) -> Node:
        """From its guards, which it takes out of the list; or else as far as the claim's own entries reach."""
        shifts = offsets(premise.formula, index) or [0]
        ends: dict[str, Node] = {}
        for guard in list(guards):
            sign, end = bound_on(Symbol(index), guard)
            if (
                sign
                and sign[0] not in ends
                and names_in(end) <= self._symbols.integers | self._sorts.integers
                and (rational_value(end) or 0) % 1 == 0
            ):
                ends[sign[0]] = shifted(end, int(sign in (">", "<=")))
                guards.remove(guard)
        first, last = number(self._first - min(shifts)), shifted(self._top(claim), 1 - max(shifts))
        return Call("range", (ends.get(">", first), ends.get("<", last)))

    def _top(self, claim: Node) -> Node:
        """An index that is at least each of the claim's."""
        tops = _highest_indices(claim, self._first)
        return call(
            "+", *(shifted(base, max(offset, 0) if tops.keys() - {base} else offset) for base, offset in tops.items())
        )


def _without_loose_ends(claim: Node, sourced: Sourced, hidden: Collection[str]) -> Sourced:
    """Of several earlier lines, one with an unknown that nothing else has is seldom of use."""
    if len({source for _, source in sourced if source.is_checked}) < 2:
        return sourced

    def is_tied(own: Premise, source: Premise) -> bool:
        others = (other.names for other, its in sourced if its is not source)
        return own.names.intersection(hidden) <= variables(claim).union(*others)

    kept = [(own, source) for own, source in sourced if not source.is_checked or is_tied(own, source)]
    return kept if len(kept) == len(sourced) else _without_loose_ends(claim, kept, hidden)


def _trees(claim: Node, premises: Sequence[Premise]) -> list[Node]:
    return [claim, *(tree for premise in premises for tree in (premise.formula, *premise.guards))]


def _highest_indices(claim: Node, first: int) -> dict[Node, int]:
    highest: dict[Node, int] = {}

    def visit(tree: Node, last: dict[str, Node]) -> None:
        if not isinstance(tree, Call):
            return
        if is_binder(tree) and isinstance(ends := tree.args[1], Call) and ends.head == "range":
            last = last | {root_name(binder_parts(tree)[2][0]): shifted(substitute(ends.args[1], last), -1)}
        if tree.head == ENTRY:
            base, offset = split(shifted(substitute(tree.args[1], last), 0))
            highest[base] = max(offset, highest.get(base, offset))
        for argument in tree.args:
            visit(argument, last)

    visit(claim, {})
    if highest.keys() - {ZERO} and highest.get(ZERO, 0) <= first:
        highest.pop(ZERO, None)
    return highest or {ZERO: first + 1}


def _implied(guards: Sequence[Node], formula: Node) -> Node:
    if not guards:
        return formula
    return Call("implies", (Call("and", tuple(guards)) if guards[1:] else guards[0], formula))


def _unless(guards: Sequence[Node], formula: Node) -> Node:
    """The same, in the form that the prover for reals takes."""
    return Call("or", (*map(negated, guards), formula)) if guards else formula
