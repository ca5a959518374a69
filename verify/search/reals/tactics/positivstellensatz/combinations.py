"""Write a gap as a sum of products of what is known to be positive, and of squares.

The claim's opposite is taken as one more fact, and a linear program looks for a sum that is both 0 and positive.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import combinations, groupby

from .....checker.interface.algebra import UNIT, Terms, expanded, primitive, scaled, sum_tree
from .....checker.interface.proofs import Proof, larger_first, positive
from .....language.printing import to_text
from .....language.tree import ZERO, Call, Node, Symbol, call, difference, number, variables, walk
from .....numeric.closed_forms import simplest_between
from .....numeric.gaps import is_strict
from .....numeric.probes import TRANSCENDENTAL, Mismatched
from .....numeric.simplify import length, tidy
from ...drafts import Draft, Stuck, attempt
from ..algebraic import gap_of
from .products import Atoms, Product, products
from .programs import promising_squares, vanishing_sum

MAX_LENGTH = 6_000
MAX_PAIRED_ATOMS = 6
MANY_FUNCTIONS = 4  # with more logarithms and exponentials than this, calculus is tried first
ABSURD = Call(">", (ZERO, ZERO))


def by_combination(draft: Draft, claim: Call) -> Iterator[Proof]:
    """Products of the gap's own degree, and then products with the claim's opposite."""
    depths = (-1, 0, 1) if len(_transcendental_atoms(draft, claim)) <= MANY_FUNCTIONS else (2,)
    if draft.depth in depths and may_follow_by_algebra(draft, claim):
        known = _Known(draft, claim)
        degrees = [known.opposite.degree, known.degree, *([known.degree + 1] if known.has_assumptions else [])]
        factors = known.signed + known.simple_squares() + [known.opposite] * known.has_assumptions
        for degree in dict.fromkeys(degrees):
            yield from draft.guessing(known.combined, factors, degree, scale=3)


def by_squares(draft: Draft, claim: Call) -> Iterator[Proof]:
    """A semidefinite program proposes the squares."""
    is_algebraic = len(_transcendental_atoms(draft, claim)) <= MANY_FUNCTIONS
    if draft.depth == 1 and is_algebraic and may_follow_by_algebra(draft, claim):
        known = _Known(draft, claim)
        for degree in dict.fromkeys((known.opposite.degree, known.degree, known.degree + 1)):
            yield from draft.guessing(known.with_squares, degree, scale=4)


def may_follow_by_algebra(draft: Draft, claim: Call) -> bool:
    probes, own = Mismatched(draft.probes), _transcendental_atoms(draft, claim)
    signs = probes.signs(tidy(gap_of(claim), draft.region))
    atoms = {fact: _transcendental_atoms(draft, fact) if own else own for fact in draft.region.facts}
    return all(signs[index] != -1 for index in probes.meeting(f for f, each in atoms.items() if not each or each & own))


def _transcendental_atoms(draft: Draft, relation: Call) -> set[Node]:
    top, _ = expanded(difference(*relation.args), draft.region.signs)
    bases = (base for powers in top for base, _ in powers)
    return {base for base in bases if isinstance(base, Call) and base.head in TRANSCENDENTAL and base.free}


def numerator(draft: Draft, gap: Node) -> Terms:
    """A sum with the sign of the gap."""
    top, bottom = expanded(gap, draft.region.signs)
    below = draft.region.signs(sum_tree(bottom))
    if {-1, 1} <= below:
        raise Stuck
    return scaled(top, 1 if 1 in below else -1)


class _Known:
    def __init__(self, draft: Draft, claim: Call) -> None:
        self._draft, self._claim = draft, claim
        self.gap = numerator(draft, gap_of(claim))
        facts = self._relevant_facts()
        self.atoms = Atoms([self.gap, *(terms for terms, _ in facts)], draft.region)
        self.opposite = self.atoms.of(scaled(self.gap, -1), strict=not is_strict(claim))
        self._equations = [self.atoms.of(terms) for terms, fact in facts if fact.head == "=="]
        stated = [self.atoms.of(terms, is_strict(fact)) for terms, fact in facts if fact.head != "=="]
        self.has_assumptions = bool(self._equations) or any(len(p.polynomial.keys() - {0}) > 1 for p in stated)
        self.degree = max(product.degree for product in (self.opposite, *self._equations, *stated))
        self.signed = list({frozenset(p.polynomial.items()): p for p in (*stated, *self._about_atoms())}.values())

    def _relevant_facts(self) -> list[tuple[Terms, Call]]:
        """Those that are linked to the claim, but for bounds on a variable, which its enclosure sums up."""
        facts, names = [fact for fact in self._draft.region.facts if fact.head != "!="], set(self._claim.free)
        for _ in facts:
            names.update(*(fact.free for fact in facts if fact.free & names))
        found = []
        for fact in (fact for fact in facts if fact.free & names):
            with attempt():
                terms = numerator(self._draft, difference(*fact.args) if fact.head == "==" else gap_of(fact))
                scale, _ = primitive(terms)
                match [powers for powers in terms if powers]:
                    case [] | [((Symbol(), 1),)]:
                        continue
                found.append((scaled(terms, 1 / abs(scale)), fact))
        return found

    def _about_atoms(self) -> Iterator[Product]:
        """Bounds on each atom, and likely orders between atoms. One that is used is proved afterwards."""
        region = self._draft.region
        atoms = [atom.factors[0] for atom in self.atoms.each()]
        guesses: list[Node] = []
        for atom in atoms:
            values = region.enclose(atom)
            for end, sign in ((values.low, 1), (values.high, -1)):
                if isinstance(end, Fraction):
                    guesses.append(call("*", number(sign), difference(atom, number(_outward(end, sign)))))
            if {-1, 1} <= values.signs and isinstance(atom, Call) and atom.head in ("sin", "cos"):
                seen = self._draft.seen_signs(atom) - {0}  # an end such as pi is rounded outward
                guesses += [call("*", number(sign), atom) for sign in seen if len(seen) == 1]
            if isinstance(atom, Call) and atom.head == "abs":
                guesses += [difference(atom, atom.args[0]), call("+", atom, atom.args[0])]
        for first, second in combinations((a for a in atoms if isinstance(a, Call) and a.free), 2):
            if first.head == second.head and len(atoms) <= MAX_PAIRED_ATOMS and first.free != second.free:
                seen = self._draft.seen_signs(difference(first, second)) - {0}
                guesses += [call("*", number(sign), difference(first, second)) for sign in seen if len(seen) == 1]
        for guess in guesses:
            with attempt():
                terms = numerator(self._draft, guess)
                yield self.atoms.of(scaled(terms, 1 / abs(primitive(terms)[0])), 0 not in region.signs(guess))

    def simple_squares(self) -> list[Product]:
        """Of each atom, of sums and differences of two, and of what the claim itself squares."""
        atoms = [atom.factors[0] for atom in self.atoms.each() if variables(atom.factors[0])]
        roots = [atom for atom in atoms if {-1, 1} <= self._draft.region.signs(atom)]
        for first, second in combinations(atoms if len(atoms) <= MAX_PAIRED_ATOMS else (), 2):
            roots += [difference(first, second), *([call("+", first, second)] if {first, second} & {*roots} else [])]
        roots += [p.args[0] for p in walk(self._claim) if isinstance(p, Call) and p.args[1:] == (number(2),)]
        squares = {}
        for root in roots:
            with attempt():
                square = self.atoms.of(primitive(expanded(root, self._draft.region.signs)[0])[1]).squared()
                squares[square.factors] = square
        return [square for square in squares.values() if square.degree]

    def _zeros(self, degree: float) -> list[Product]:
        identities = [replace(identity, factors=(ZERO,)) for identity in self.atoms.identities()]
        return [
            multiple * zero
            for zero in (*self._equations, *identities)
            for multiple in products(self.atoms.each(), degree - zero.degree)
        ]

    def combined(self, factors: Sequence[Product], degree: float) -> Proof:
        return self._solved(products(factors, degree), degree)

    def with_squares(self, degree: float) -> Proof:
        roots = self.atoms.each()
        blocks = [
            (factor, products(roots, (degree - factor.degree) / 2)) for factor in products(self.signed, degree, 2)
        ]
        proposed = promising_squares(self.atoms.of(self.gap), blocks, self._zeros(degree))
        columns = [
            multiplier * self.atoms.of(primitive(self.atoms.terms(root))[1]).squared()
            for (multiplier, _), block in zip(blocks, proposed, strict=True)
            for root in block
        ]
        return self._solved([*(multiplier for multiplier, _ in blocks), *columns], degree)

    def _solved(self, columns: Sequence[Product], degree: float) -> Proof:
        weighted = vanishing_sum([self.opposite, *columns], self._zeros(degree))
        found = [(weight, product) for weight, product in weighted if ZERO not in product.factors]
        if length(_total(found)) > MAX_LENGTH:
            raise Stuck
        return self._proof(found)

    def _proof(self, found: list[tuple[Fraction, Product]]) -> Proof:
        draft, opposite = self._draft, self.opposite.factors[0]
        for product in self.signed:
            if any(product.factors[0] in used.factors for _, used in found):
                draft = draft.having(positive(product.factors[0], product.strict))
        own = [(weight, product) for weight, product in found if opposite in product.factors]
        if [product.factors for _, product in own] != [(opposite,)]:

            def refuted(case: Draft) -> Proof:
                if case.region.truth(self._claim):
                    return case.finished()
                return case.adding("rewrite", ABSURD, **{"as": to_text(_total(found))}).finished()

            return draft.by_cases(self._claim, refuted)
        rest = [(weight / own[0][0], product) for weight, product in found if opposite not in product.factors]
        is_whole_gap = expanded(gap_of(self._claim), draft.region.signs)[1] == UNIT
        sides = larger_first(self._claim) if is_whole_gap else (sum_tree(self.gap), ZERO)
        fact = Call(">" if is_strict(self._claim) else ">=", sides)
        return draft.adding("rewrite", fact, **{"as": to_text(_total(rest))}).finished()


def _outward(end: Fraction, sign: int) -> Fraction:
    """A short fraction in place of an end that was rounded."""
    if end.denominator < 10**12:
        return end
    return simplest_between(*sorted((end, end - sign * (1 + abs(end)) / 10**6)))


def _total(found: list[tuple[Fraction, Product]]) -> Node:
    terms = []
    for weight, product in found:
        counted = ((factor, len(list(same))) for factor, same in groupby(product.factors))
        factors = [factor if count == 1 else call("**", factor, number(count)) for factor, count in counted]
        factors = [number(weight), *factors] if weight != 1 or not factors else factors
        terms.append(reduce(lambda left, right: call("*", left, right), factors))
    return call("+", *terms) if terms else ZERO
