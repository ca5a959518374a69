"""Candidate inequalities between means, which the definitions and the claim suggest and which hold on random rows."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, islice, permutations, product

import numpy as np

from ...checker.interface.algebra import derivative
from ...checker.interface.proofs import larger_first
from ...checker.interface.samples import Quantity, RowPoint, written
from ...checker.outcomes import Undecided
from ...language.binding import replaced
from ...language.formulas import times
from ...language.heads import RELATIONS
from ...language.tree import ONE, ZERO, Call, Node, Number, call, difference, number, relations, variables, walk
from ...numeric.gaps import relation_gap
from .integrands import RowTable, Term, least_factor
from .trial_functions import TrialFunction, TrialFunctions

MAX_BRANCHES = 8
MAX_CHOICES = 100
TOLERANCE = 1e-9

_SIGN_OF_WEIGHT = {"trial": 1, "calibrated": -1}


@dataclass(frozen=True)
class Candidate:
    """On every row, the fact should hold with each term's value replaced by its integrand, to the first order."""

    fact: Call
    terms: tuple[tuple[Node, Term], ...]  # each with its weight
    centre: RowPoint | None = None

    @property
    def constant(self) -> Node:
        gap = relation_gap(self.fact)
        return call("+", gap, *(call("-", times(weight, term.value)) for weight, term in self.terms))


class RowInequalities:
    def __init__(self, table: RowTable) -> None:
        self._table, self._trials = table, TrialFunctions(table)
        self._quantities = [quantity for quantity in table.rows.point_of if quantity.use.head != "size"]

    def ranges(self, quantity: Quantity) -> Iterator[Candidate]:
        table, q, functions = self._table, quantity.symbol, quantity.functions
        if quantity.bounded:
            if np.all(table.draws(q) >= 0):
                yield Candidate(Call(">=", (q, ZERO)), ((ONE, table.value(quantity)),))
            return
        below = self._trials.term(TrialFunction(quantity, ZERO, ONE)) if functions else table.value(quantity)
        for sign, term in ((1, below), (-1, table.value(quantity))):
            units = [ONE, *([functions.bound] if functions and sign < 0 else [])]
            for unit in units:
                if (end := least_factor(-sign * table.draws(term.integrand), table.draws(unit))) is not None:
                    bound = times(-sign * end, unit) if end else ZERO
                    is_open = table.rows.quantities.samples[quantity.sample].kind == "interior_sample" and not functions
                    is_open = is_open and bool(np.all(sign * (table.draws(term.integrand) - table.draws(bound)) > 0))
                    fact = Call((">" if sign > 0 else "<") + ("" if is_open else "="), (q, bound))
                    yield Candidate(fact, ((number(sign), term),))
                    break

    def comparisons(self) -> Iterator[Candidate]:
        """Bounds on one quantity by another."""
        root = self._table.rows.quantities.root
        for smaller, larger in permutations(self._quantities, 2):
            for above in self._table.above(smaller) if root(smaller.sample) == root(larger.sample) else ():
                yield from filter(self._is_plausible, self._compared(smaller, above, larger))

    def _compared(self, smaller: Quantity, above: Term, larger: Quantity) -> Iterator[Candidate]:
        trials = self._trials.suggested(larger, smaller, above) if larger.functions else []
        belows: list[tuple[Term, TrialFunction | None]] = [(self._trials.term(trial), trial) for trial in trials]
        if not larger.functions:
            is_priced = above.fields["kind"] == "prices" and larger in self._table.rows.prices
            belows = [(self._table.priced(larger, smaller) if is_priced else self._table.value(larger), None)]
        for below, trial in belows:
            for centre in self._table.centres(above, below):
                for sign in (1, -1) if smaller.metric and not smaller.functions else (1,):
                    yield from self._linear(sign, above, below, trial.scale if trial else ONE, centre)
                yield from self._square(smaller, above, below, trial, centre)

    def _linear(self, sign: int, above: Term, below: Term, scale: Node, centre: RowPoint | None) -> Iterator[Candidate]:
        """sign*M <= k*N, perhaps less a multiple of N**2; or sign*M <= N + k*cost."""
        table, smaller, n = self._table, above.value if sign > 0 else call("-", above.value), below.value
        low = sign * table.draws(table.centred(above.integrand, centre))
        high = table.draws(call("/", table.centred(below.integrand, centre), scale))

        def weight(factor: Fraction | int) -> Node:
            return number(factor) if scale == ONE else call("/", number(factor), scale)

        if factor := least_factor(low, high):
            k = weight(factor)
            yield Candidate(Call("<=", (smaller, times(k, n))), ((k, below), (number(-sign), above)), centre)
            if below.fields["kind"] == "trial" and (room := least_factor(high**2, float(factor) * high - low)):
                parts = {"k": k, "n": n, "c": call("/", weight(1 / room), scale)}
                tangent = written("k - 2*c*n", **parts), below
                fact = Call("<=", (smaller, written("k*n - c*n**2", **parts)))
                yield Candidate(fact, (tangent, (number(-sign), above)), centre)
            return
        for cost, multiple in product(table.costs(), (1, 2, 4)):
            if cost.value not in (n, above.value) and (
                price := least_factor(low - multiple * high, table.draws(cost.integrand))
            ):
                fact = Call("<=", (smaller, call("+", times(weight(multiple), n), times(price, cost.value))))
                paid = [(number(price), cost)] if cost.fields else []
                yield Candidate(fact, ((weight(multiple), below), *paid, (number(-sign), above)), centre)

    def _square(
        self, smaller: Quantity, above: Term, below: Term, trial: TrialFunction | None, centre: RowPoint | None
    ) -> Iterator[Candidate]:
        """M**2 <= k*N: by Jensen's inequality, or by a trial that is scaled by M itself."""
        table, m = self._table, above.value
        low = table.draws(table.centred(above.integrand, centre))
        factor = least_factor(low**2, table.draws(table.centred(below.integrand, centre)))
        if trial and (curvature := self._trials.curvature(trial.quantity)):
            slope, bend, estimate = curvature
            gain = table.draws(table.centred(times(slope, trial.shape), centre))
            ratio, height = least_factor(low, gain), least_factor(abs(table.draws(trial.shape)))
            if ratio and height:
                # The trial t*M*shape earns at least M**2*(t/ratio - bend*height**2*t**2).
                best = 1 / (2 * ratio * bend * height**2)
                excess = least_factor(abs(table.draws(m)) * float(best), table.draws(trial.scale))
                t = best / max(excess or 1, 1)
                below = self._trials.term(replace(trial, scale=times(t, m)), estimate)
                fact = Call("<=", (times(t / ratio - bend * (height * t) ** 2, written("m**2", m=m)), below.value))
                yield Candidate(fact, ((ONE, below), (times(-t / ratio, m), above)), centre)
        elif factor:
            fact = Call("<=", (written("m**2", m=m), times(factor, below.value)))
            yield Candidate(fact, ((number(factor), below), (times(-2, m), above)), centre)

    def products(self) -> Iterator[Candidate]:
        """Cauchy and Schwarz: C**2 <= A*B follows from the first lemma where B > 0, and from the second elsewhere."""
        table = self._table
        means = [table.value(quantity) for quantity in self._quantities if not quantity.functions]
        for (a, b), quantity in product(combinations(means, 2), self._quantities):
            c = table.value(quantity)
            if c in (a, b):
                continue
            parts = {"a": a.value, "b": b.value, "c": c.value}
            for fact, weights in (
                ("b*c**2 <= a*b**2", ("b**2", "c**2", "-2*b*c")),
                ("(a + 2)*c**2 <= (a + 1)**2*b", ("c**2", "(a + 1)**2", "-2*(a + 1)*c")),
            ):
                terms = tuple(zip((written(weight, **parts) for weight in weights), (a, b, c), strict=True))
                stated = relations(written(fact, **parts))[0]
                yield from filter(self._is_plausible, (Candidate(stated, terms, p) for p in table.centres(a, b, c)))

    def tangents(self, claim: Node, assumptions: Sequence[Node]) -> Iterator[Candidate]:
        """The claim's own relations, with each quantity weighted by the gap's derivative in it."""
        for relation in relations(claim):
            heads = {"==": ("==", "<=", ">="), "!=": ()}.get(relation.head, (relation.head,))
            for head, branch in product(heads, islice(branches(relation), MAX_BRANCHES)):
                with suppress(Undecided):
                    facts = relaxations(without_roots(Call(head, branch.args)), assumptions)
                    candidates = (c for fact in facts for c in islice(self._tangents(fact), MAX_CHOICES))
                    yield from islice(filter(self._is_plausible, candidates), 1)

    def _tangents(self, fact: Call) -> Iterator[Candidate]:
        table, gap = self._table, Candidate(fact, ()).constant
        weights = {q: derivative(gap, q.symbol.name) for q in self._quantities if q.symbol.name in variables(gap)}
        sources = [(q, term) for q, w in weights.items() if np.any(table.draws(w) < 0) for term in table.above(q)]
        means = [q for q in weights if q.metric and not q.functions]
        if len(means) > 1:
            together = call("+", *(times(-1, weights[q], table.value(q).integrand) for q in means))
            sources.append((means[0], Term(together, ZERO, {})))
        inner = frozenset().union(*(variables(table.value(quantity).integrand) for quantity in weights))
        options: list[Sequence[Term | None]] = []
        for quantity, weight in weights.items():
            terms: list[Term | None] = [table.value(quantity)]
            if fact.head != "==" and not np.any(table.draws(weight) > 0):
                terms = list(table.above(quantity))
            elif fact.head != "==" and quantity.functions:
                suggested = [(s, trial) for s, term in sources for trial in self._trials.suggested(quantity, s, term)]
                terms += [self._trials.term(trial) for _, trial in suggested]
                terms.append(self._trials.term(TrialFunction(quantity, ZERO, ONE)))
            options.append([*terms, None] if quantity.symbol.name in inner else terms)
        for choice in product(*options):
            chosen = tuple((weight, term) for weight, term in zip(weights.values(), choice, strict=True) if term)
            for centre in table.centres(*(term for _, term in chosen)) if chosen else ():
                yield Candidate(fact, chosen, centre)

    def _is_plausible(self, candidate: Candidate) -> bool:
        table, draws = self._table, self._table.draws
        for weight, term in candidate.terms:
            if np.any(_SIGN_OF_WEIGHT.get(str(term.fields["kind"]), 0) * draws(weight) < -TOLERANCE):
                return False
        weighted = (times(weight, table.centred(term.integrand, candidate.centre)) for weight, term in candidate.terms)
        head = "==" if candidate.fact.head == "==" else ">="
        return bool(
            draws.holds(Call(head, (call("+", *weighted, candidate.constant), ZERO)), TOLERANCE, TOLERANCE).all()
        )


def relaxations(fact: Call, assumptions: Sequence[Node]) -> Iterator[Call]:
    """The fact, and then the fact with a multiple of what an assumption leaves to spare taken from its room."""
    yield fact
    usable = [part for part in assumptions if isinstance(part, Call) and part.head in RELATIONS.keys() - {"!="}]
    for assumption, factor in product(usable if fact.head != "==" else (), (1, 2, 4)):
        spare = difference(*(assumption.args[::-1] if assumption.head == "==" else larger_first(assumption)))
        larger, smaller = larger_first(fact)
        yield Call("<=", (call("+", smaller, times(factor, spare)), larger))


def branches(tree: Call) -> Iterator[Call]:
    """The tree with each abs, min and max replaced by one of the values that it may take."""
    for part in walk(tree):
        if isinstance(part, Call) and part.head in ("abs", "min", "max"):
            for value in (part.args[0], call("-", part.args[0])) if part.head == "abs" else part.args:
                yield from branches(Call(tree.head, tuple(replaced(side, part, value) for side in tree.args)))
            return
    yield tree


def without_roots(fact: Call) -> Call:
    """A root has no tangent at 0. So cancel it with a square, and square both sides if it is a factor of one."""
    for part in walk(fact):
        match part:
            case Call("**", (Call("sqrt", (inner,)), Number(exponent))) if exponent == 2:
                return without_roots(Call(fact.head, tuple(replaced(side, part, inner) for side in fact.args)))
    squares = tuple(map(_squared, fact.args))
    return Call(fact.head, squares) if _roots(*squares) < _roots(*fact.args) else fact


def _squared(tree: Node) -> Node:
    match tree:
        case Call("sqrt", (inner,)):
            return inner
        case Call("*" | "/" as head, parts):
            return Call(head, tuple(map(_squared, parts)))
    return call("**", tree, number(2))


def _roots(*trees: Node) -> int:
    return sum(isinstance(part, Call) and part.head == "sqrt" for tree in trees for part in walk(tree))
