"""All that bears on one line: its hypotheses, what was only remarked, what was not read, and earlier results."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain, product

from ...language.binding import substitute
from ...language.errors import InputError
from ...language.heads import APPLY
from ...language.tree import ONE, ZERO, Call, Node, Symbol, number, variables
from ...notation.reader.randomness import averages, outside_averages
from ...notation.reader.sorts import NUMBER, VECTOR
from ...notation.reader.tex import Place
from ...notation.reader.usage import Usage, root_name
from .bounds import narrows
from .conditions import (
    EVERYTHING,
    FUNCTION,
    IDENTICAL,
    INDEPENDENT,
    INTEGER,
    POINT,
    RANDOM,
    Condition,
    free_indices,
    is_arithmetic,
    names_in,
    sides_of,
)
from .facts import Fact
from .laws import SIGNS, Family, Laws
from .line import Line
from .premises import Premise, indices_of, outside_indices
from .statements import Symbols, sorts_of
from .terms import SEQUENCE_MARK
from .unfolding import Definitions

_COUNTS, _SIZES = set("nmNTKkd"), set("nmNMTKd")
_USUALLY_RANDOM = set("XYZWSUV")


class Setting:
    def __init__(self, line: Line, reading: Node, usage: Usage, tosses: int | None = None) -> None:
        """With `tosses`, it is the special case in which a sum of coins has so many."""
        self._conditions, self.definitions = line.conditions, Definitions(line.conditions)
        self.claim = self.definitions.unfolded(reading)
        self.defined = [self.definitions.sources[name] for name in sorted(self.definitions.used)]
        self._written = names_in(reading) | self.definitions.used
        self._counts = frozenset(usage.counts)
        self._dropped: list[Condition] = []
        self.given = [own for c in line.conditions if not c.is_remark for own in self._premises(c)]
        self._remarks = {own: c for c in line.conditions if c.is_remark for own in self._premises(c)}
        self._remarks |= {
            own: c for c in line.conditions if c.likely for own in self._premises(replace(c, formula=c.likely))
        }
        kinds = {name: c.kind for c in line.conditions if c.kind and not c.is_remark for name in c.subjects}
        self._declared = {
            kind: {n for c in line.conditions if c.kind == kind and not c.is_remark for n in c.subjects}
            for kind in (NUMBER, VECTOR, INTEGER, RANDOM, FUNCTION)
        }
        leaves = {
            name: VECTOR if name in self._declared[VECTOR] else NUMBER
            for name in kinds
            if name in self._declared[NUMBER] | self._declared[VECTOR] | self._declared[INTEGER]
        }
        self.symbols = Symbols(leaves, usage.vectors, frozenset(self._declared[INTEGER]), frozenset(), usage.from_zero)
        self.sorts = sorts_of([self.claim], self.symbols)
        self.symbols = replace(self.symbols, random=self._random([self.claim, *(p.formula for p in self.given)]))
        self.assumed = given = [c for c in line.conditions if not c.is_remark]
        laws = {name: c.law for c in given if c.law for name in c.subjects}
        independent = {name for c in given if c.kind == INDEPENDENT for name in c.subjects}
        self.laws = Laws(
            laws, independent, self.symbols.random.difference(*map(variables, chain(*laws.values()))), tosses
        )
        self.claim = self.restated(reading)
        self.given += [
            Premise(Call("==", (own, number(tosses))), subjects=names_in(own)) for own in self.laws.fixed if tosses
        ]
        self.sorts = sorts_of([self.claim], self.symbols)
        ranged = {name for c in given if c.formula and is_arithmetic(c.formula) for name in c.subjects}
        unranged = sorted(self._counts & _SIZES - ranged - self.definitions.sources.keys())
        self.counts = [Premise(Call(">=", (Symbol(name), ONE)), subjects=frozenset({name})) for name in unranged]
        self.given += self.counts
        self.given += self._of_independence()
        self.premises = self.needed(self.given, names_in(self.claim).union(*map(names_in, self.laws.fixed)))

    def _of_independence(self) -> Iterator[Premise]:
        own = names_in(self.claim)
        basis = tuple(c for c in self.assumed if (c.law or c.kind in (INDEPENDENT, IDENTICAL)) and c.subjects & own)
        for formula in self.laws.products(self.claim):
            yield Premise(formula, place=basis[0].place, subjects=basis[0].subjects, basis=basis)
        for name in sorted(name for name in own.intersection(self.laws.independent) if name.endswith(SEQUENCE_MARK)):
            coins = self.laws.of.get(name)
            if (
                coins.tosses == ONE and coins.low in (ZERO, SIGNS.low)
                if coins
                else any(c.kind == IDENTICAL and name in c.subjects for c in basis)
            ):
                coins = coins and coins._replace(chance=self.definitions.unfolded(coins.chance))
                formula = Call(
                    "==", (coins.chance if coins else ZERO,) * 2
                )  # so that it brings in the names of its law
                yield Premise(
                    formula, place=basis[0].place, subjects=frozenset({name}), basis=basis, family=Family(name, coins)
                )

    def restated(self, reading: Node) -> Node:
        """A claim in this setting."""
        unfolded = self.definitions.unfolded(reading)
        finite = self.laws.written_out(unfolded)
        return unfolded if finite == unfolded else self.definitions.unfolded(finite)

    def _premises(self, condition: Condition) -> Iterator[Premise]:
        used = set(self.definitions.used)
        for written in _premises_of(condition):
            try:
                yield self.unfolded(written)
            except InputError:
                self._dropped.append(condition)
        own = condition.definition
        self._dropped += [condition] * bool(own and condition.is_remark and (own.indices or own.parameters))
        self.definitions.used = used

    def unfolded(self, premise: Premise) -> Premise:
        names = self.definitions.apart(premise.indices)
        over = tuple(root_name(names.get(name, Symbol(name))) for name in premise.over)
        written, *others = (substitute(tree, names) for tree in (premise.formula, *premise.guards))
        formula, *guards = (self.definitions.unfolded(tree, frozenset(over)) for tree in (written, *others))
        subjects = premise.subjects if premise.subjects <= variables(formula) else names_in(formula).difference(over)
        is_rule = premise.is_rule and sides_of(formula)[0] == sides_of(written)[0]
        return replace(premise, formula=formula, over=over, guards=tuple(guards), subjects=subjects, is_rule=is_rule)

    def _random(self, trees: Sequence[Node]) -> frozenset[str]:
        """A constant that is taken for random does no harm to a proof; the other mistake would."""
        inside = {name for tree in trees for own in averages(tree) for name in own.free} - {"E", "pi", "oo"}
        with suppress(InputError):
            sorts = sorts_of(trees, self.symbols)
            inside = {
                name
                for name in inside - sorts.integers
                if "function" not in sorts.text(name) or name in self._declared[RANDOM]
            }
        outside, declared = (
            outside_averages(self.claim),
            {name for c in self._conditions if c.declares and not c.is_unread and not c.formula for name in c.subjects},
        )
        fixed = {
            name
            for name in self._declared[NUMBER] | self._declared[INTEGER] | declared - self._declared[VECTOR]
            if not (name[0].isupper() or name.endswith("_"))
        }
        guessed = {
            name
            for name in inside - fixed
            if name[0] in _USUALLY_RANDOM or not (name in outside or name.endswith("_star"))
        }
        return frozenset(guessed | inside & self._declared[RANDOM])

    def needed(self, premises: Iterable[Premise], names: Collection[str], by_any_name: bool = True) -> list[Premise]:
        """Those about one of the names, or about a name that another of them brings in."""
        offered, reached, found, count = list(premises), set(names), set[Premise](), -1
        ranged = frozenset().union(*(premise.subjects for premise in offered if premise.is_a_bound))
        while count < len(found):
            count = len(found)
            for premise in offered:
                if reached & premise.subjects or (
                    by_any_name and premise.is_a_bound and reached & premise.names - ranged
                ):
                    found.add(premise)
                    reached |= premise.names
        return [premise for premise in offered if premise in found]

    @property
    def names(self) -> frozenset[str]:
        return names_in(self.claim).union(*(premise.names for premise in self.premises))

    @property
    def bounds(self) -> list[Premise]:
        return [premise for premise in self.premises if premise.is_a_bound or narrows(premise, {})]

    @cached_property
    def near(self) -> list[Premise]:
        """Those that speak of nothing but the line's own names, and of what its update rules bring in."""
        own = names_in(self.claim)
        steps_back = any(len(indices) > 1 for indices in indices_of(self.claim).values())
        steps_back |= not free_indices(self.claim).isdisjoint(outside_indices(self.claim))
        rules = self.needed((premise for premise in self.premises if premise.is_rule), own, by_any_name=False)
        own = own.union(*(rule.names for rule in rules if steps_back))
        return [premise for premise in self.premises if premise.names <= own and not premise.family]

    @property
    def particulars(self) -> list[Premise]:
        """Those that are about no class of functions, and no update rule."""
        classes = [own for own in self.premises if own.is_a_class or own.is_rule]
        general = [own for own in self.premises if own.over and getattr(own.formula, "head", "") != "=="]
        return [own for own in self.premises if own in self.bounds or own not in (*classes, *general)]

    def demands(self) -> tuple[list[Premise], list[Condition]]:
        """All that a counterexample has to meet: also the remarks, and any hypothesis that ties two of the names."""
        names = self.names
        others = [premise for premise in self.given if not premise.is_rule]
        ties = [p for p in others if len(p.names & names_in(self.claim)) > (not is_arithmetic(p.formula))]
        remarks = [p for p in self._remarks if p.names & names and (p.names <= names or p.subjects & names)]
        premises = self.needed(
            [*self.given, *remarks], names.union(*(premise.subjects for premise in (*ties, *remarks)))
        )
        return premises, list(dict.fromkeys(self._remarks[premise] for premise in premises if premise in self._remarks))

    def conventions(self) -> tuple[list[Premise], frozenset[str]]:
        """What an author takes for granted: a parameter with no stated range is positive, and a count is whole."""
        numbers = {name for name in names_in(self.claim) - self.symbols.random if self.sorts.text(name) == NUMBER}
        counts = (
            (numbers & (_COUNTS | self._counts)) | (numbers & self.sorts.integers) | (numbers & self._declared[INTEGER])
        )
        lower = [
            Call(">=", (Symbol(name), ONE)) if name in counts else Call(">", (Symbol(name), ZERO))
            for name in sorted(numbers & self.unbounded() - {name for own in self.counts for name in own.names})
        ]
        return [Premise(bound, subjects=variables(bound)) for bound in lower], frozenset(counts)

    def unbounded(self) -> set[str]:
        """The names that the draft gives no range, not even that of all reals."""
        bounded = {name for c in self._conditions if c.kind == NUMBER and not c.is_remark for name in c.subjects}
        return set(names_in(self.claim) - bounded)

    def undeclared(self) -> set[str]:
        known = {name for c in self._conditions if not (c.is_remark or c.is_unread) for name in c.subjects}
        known.update(self._counts, *(p.names for p in self.given if not p.is_rule and not p.is_a_bound))
        return set(names_in(self.claim) - known - self.sorts.integers)

    def unread(self, stated_draws: Collection[str] = ()) -> list[Condition]:
        own = names_in(self.claim)
        drawn = {name for c in self._conditions if c.law for name in c.subjects} - own  # its means are written out
        names = own.union(
            self._written, {EVERYTHING}, *(p.names for p in self.needed(self.given, own, by_any_name=False))
        )
        listings = [(c, c.listing.vector) for c in self._conditions if c.listing and c.subjects & names]
        names = names.union(*(c.subjects for c, _ in listings))
        whole = own.union(self.definitions.sources, *(p.names for p in (*self.given, *self._remarks)))
        unread = [c for c, vector in listings if vector in whole]  # nothing ties it to its entries there
        unread += [
            c
            for c in self._conditions
            if (c.is_unread or c.is_partial or c in self._dropped) and c.subjects & names - drawn
        ]
        return [c for c in unread if not (c.is_of_a_law and c.subjects.issubset(stated_draws))]

    def fact(self, premises: Iterable[Premise], place: Place) -> Fact:
        names = names_in(self.claim)
        sorts = {name: self.sorts.text(name) for name in names}
        own = tuple(dict.fromkeys(premises))
        integers = (self.symbols.integers | self.sorts.integers) & names.union(*(premise.names for premise in own))
        return Fact(self.claim, own, (place,), sorts, frozenset(integers), self.symbols.random & names)


def _premises_of(condition: Condition) -> Iterator[Premise]:
    """As they are written. A definition is one only if it is a remark, since any other is put in."""
    c, own = condition, condition.definition
    if own and c.is_remark and not (own.indices or own.parameters):
        yield Premise(Call("==", (Symbol(own.name), own.body)), place=c.place, subjects=c.subjects)
    for name, bound in product(sorted(c.subjects), c.values.constraints("#") if c.values else ()):
        formula = substitute(bound, {"#": Call(APPLY, (Symbol(name), POINT))})
        yield Premise(formula, (POINT.name,), place=c.place, subjects=c.subjects)
    if c.formula:
        is_rule = c.declares and bool(c.over) and getattr(c.formula, "head", "") == "=="
        yield Premise(c.formula, c.over, c.guards, c.place, c.subjects, is_rule=is_rule)
