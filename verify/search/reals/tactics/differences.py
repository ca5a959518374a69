"""Polynomials on a cone: expand in the distances to its faces, and cut it until no coefficient is negative.

This is successive difference substitution. It settles most symmetric and cyclic inequalities, tight or not.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, islice

from flint import fmpq, fmpq_mat

from ....checker.interface.algebra import to_fraction, to_rational
from ....checker.interface.proofs import SETTLED, Cone, Proof, positive, spend
from ....language.formulas import times
from ....language.printing import to_text
from ....language.tree import ONE, Call, Node, Symbol, call, number
from ....numeric.gaps import is_strict
from ....numeric.simplify import tidy
from ..bounding import lemma_of, using
from ..drafts import Draft, Stuck, attempt
from .algebraic import gap_of, irreducible_terms, rewritten
from .polynomials import Indeterminates, Poly, graded, ring_of, tree_of
from .positivstellensatz.combinations import may_follow_by_algebra, numerator

MAX_ATOMS = 8
MAX_CUT_VARIABLES = 5
MAX_TERMS = 2_500
MAX_BASES, BASES_TRIED = 250, 3
MAX_LEVELS = 14
SHORT_BOUND = 10**9  # a longer denominator is that of a rounded end


@dataclass(frozen=True)
class _Face:
    """A linear form in the atoms and 1, which is not negative."""

    row: tuple[fmpq, ...]
    tree: Node
    strict: bool


@dataclass(frozen=True)
class _Chart:
    """The gap, but for a positive factor, as a homogeneous polynomial in some values that are not negative."""

    cone: Cone
    values: Sequence[Node]


def by_differences(draft: Draft, claim: Call) -> Iterator[Proof]:
    if draft.depth == 0 and len(claim.free) > 1 and may_follow_by_algebra(draft, claim):
        terms = irreducible_terms(draft, claim)
        atoms = Indeterminates([terms])
        if len(terms) < 3:
            return
        if 1 < len(atoms.trees) <= MAX_ATOMS:
            for chart in _charts(draft, atoms, atoms.poly(terms)):
                for cut in (_in_order, _greedily):
                    yield from draft.guessing(_proof, draft, claim, _without_unused(chart), cut, scale=12)


def _proof(draft: Draft, claim: Call, chart: _Chart, cut: "_Strategy") -> Proof:
    strict, poly = is_strict(claim), chart.cone.poly
    cuts = " ".join(_Cutting(strict, cut, len(chart.values)).words(chart.cone, None, 0))
    if cuts == SETTLED:
        form = call("+", *(times(to_fraction(c), *_powers(chart.values, degrees)) for degrees, c in poly.terms()))
    else:
        names = [f"x{place + 1}" for place in range(len(chart.values))]
        stated = positive(tree_of(poly, list(map(Symbol, names))), strict)
        domains = {
            name: "(0, oo)" if strict and i in chart.cone.positive else "[0, oo)" for i, name in enumerate(names)
        }
        step = {"rule": "differences", "fact": to_text(stated), "variables": names, "cuts": cuts}
        draft = using(draft, lemma_of(to_text(stated), **domains), dict(zip(names, chart.values, strict=True)), [step])
        if draft.region.truth(claim):
            return draft.finished()
        form = draft.region.facts[-1].args[0]
    factor = tidy(call("/", gap_of(claim), draft.as_read(form)), draft.region)
    if cuts == SETTLED and factor != ONE:
        draft = draft.adding("rewrite", positive(form, strict), **{"as": to_text(form)})
    return rewritten(draft, claim, times(factor, form))


def _powers(values: Sequence[Node], degrees: Sequence[int]) -> list[Node]:
    pairs = zip(values, map(int, degrees), strict=True)
    return [
        value if degree == 1 else call("**", value, number(degree))
        for value, degree in pairs
        if degree and value != ONE
    ]


def _without_unused(chart: _Chart) -> _Chart:
    poly = chart.cone.poly
    used = [place for place, degree in enumerate(poly.degrees()) if degree > 0]
    terms = {tuple(degrees[place] for place in used): c for degrees, c in poly.terms()}
    positive = frozenset(new for new, old in enumerate(used) if old in chart.cone.positive)
    return _Chart(Cone(ring_of(len(used)).from_dict(terms), positive), [chart.values[place] for place in used])


def _charts(draft: Draft, atoms: Indeterminates, poly: Poly) -> Iterator[_Chart]:
    count, degree = len(atoms.trees), int(poly.total_degree())
    whole = ring_of(count + 1).from_dict({(*d, degree - sum(d)): c for d, c in poly.terms()})
    is_dense = math.comb(degree + count, count) > 20 * MAX_TERMS
    for faces, inverse in _bases(_faces(draft, atoms), count + 1):
        if is_dense and any(sum(map(bool, face.row)) > 1 for face in faces):
            continue
        spend(20 + len(poly))
        new = whole.context().gens()
        moved = whole.compose(*(sum(c * x for c, x in zip(row, new, strict=True)) for row in inverse.tolist()))
        if len(moved) <= MAX_TERMS and max(moved.degrees()[len(faces) :], default=0) <= 0:
            positive = frozenset(place for place, face in enumerate(faces) if face.strict)
            yield _Chart(Cone(moved, positive), [*(face.tree for face in faces), *[ONE] * (count + 1 - len(faces))])
    if count <= 3 and len(graded(poly)) > 1 and all(draft.region.signs(atom) == {1} for atom in atoms.trees):
        yield from _with_product_one(atoms.trees, poly)


def _faces(draft: Draft, atoms: Indeterminates) -> list[_Face]:
    region, count = draft.region, len(atoms.trees)
    found: dict[tuple[fmpq, ...], tuple[Node, bool]] = {(*[fmpq(0)] * count, fmpq(1)): (ONE, True)}

    def add(form: Poly, strict: bool) -> None:
        if form.total_degree() == 1:
            entries = form.to_dict()
            row = [entries.get(tuple(int(i == place) for i in range(count)), fmpq(0)) for place in range(count + 1)]
            scale = abs(next(filter(None, row)))
            key = tuple(entry / scale for entry in row)
            found[key] = atoms.tree(form / scale), strict or (key in found and found[key][1])

    for atom, x in zip(atoms.trees, ring_of(count).gens(), strict=True):
        values = region.enclose(atom)
        for end, sign, is_open in ((values.low, 1, values.low_open), (values.high, -1, values.high_open)):
            if isinstance(end, Fraction) and (end.denominator < SHORT_BOUND or end * sign > 0):
                add(sign * (x - (to_rational(end) if end.denominator < SHORT_BOUND else 0)), is_open)
    for fact in (fact for fact in region.facts if fact.head[0] in "<>"):
        with attempt():
            add(atoms.poly(numerator(draft, gap_of(fact))), is_strict(fact))
    return [_Face(row, tree, strict) for row, (tree, strict) in found.items()]


def _bases(faces: list[_Face], size: int) -> list[tuple[Sequence[_Face], fmpq_mat]]:
    """Independent faces that imply the most others, and the matrix that gives the atoms from them and free ones."""
    rows = fmpq_mat([list(face.row) for face in faces])
    reduced, rank = rows.rref()
    pivots = [next(place for place, entry in enumerate(row) if entry) for row in reduced.tolist()[:rank]]
    free = [[int(i == place) for i in range(size)] for place in range(size) if place not in pivots]
    found = []
    for chosen in islice(combinations(faces[::-1], rank), MAX_BASES):
        spend(3)
        matrix = fmpq_mat([*(list(face.row) for face in chosen), *free])
        if matrix.det():
            inverse = matrix.inv()
            found.append((sum(min(row) < 0 for row in (rows * inverse).tolist()), chosen, inverse))
    found.sort(key=lambda entry: entry[0])
    return [
        (chosen, inverse) for left_out, chosen, inverse in found[:BASES_TRIED] if bool(left_out) == bool(found[0][0])
    ]


def _with_product_one(atoms: Sequence[Node], poly: Poly) -> Iterator[_Chart]:
    """As if abc = 1 had been solved for c: a = x/y, b = y/z, or a = x**3/(x*y*z), b = y**3/(x*y*z)."""
    count, scale = len(atoms), _tight_on_the_diagonal(poly)
    scaled = [call("/", atom, number(scale)) if scale != 1 else atom for atom in atoms]
    poly = poly.compose(*(x * to_rational(scale) for x in poly.context().gens()))

    def chart(exponents: list[list[int]], values: list[Node]) -> _Chart:
        terms = {
            tuple(
                sum(int(d) * row[place] for d, row in zip(degrees, exponents, strict=True))
                for place in range(count + 1)
            ): c
            for degrees, c in poly.terms()
        }
        least = [min(column) for column in zip(*terms, strict=True)]
        shifted = {tuple(d - low for d, low in zip(degrees, least, strict=True)): c for degrees, c in terms.items()}
        return _Chart(Cone(ring_of(count + 1).from_dict(shifted), frozenset(range(count + 1))), values)

    places = range(count + 1)
    for order in (list(range(count)), list(reversed(range(count)))):
        ratios = [[(place == order[atom]) - (place == order[atom] + 1) for place in places] for atom in range(count)]
        yield chart(ratios, [times(*(scaled[i] for i in range(count) if order[i] >= place)) for place in places])
    roots = [call("**", value, number(Fraction(1, count + 1))) for value in scaled]
    powers = [[(count + 1) * (place == atom) - 1 for place in places] for atom in range(count)]
    yield chart(powers, [*roots, call("/", ONE, times(*roots))])


def _tight_on_the_diagonal(poly: Poly) -> Fraction:
    """A positive rational at which the polynomial is 0 if every atom has that value, or else 1."""
    [x] = ring_of(1).gens()
    diagonal = poly.compose(*[x] * poly.context().nvars())
    for factor, _ in diagonal.factor()[1]:
        if factor.total_degree() == 1 and (root := to_fraction(-factor(0) / factor.leading_coefficient())) > 0:
            return root
    return Fraction(1)


# From a cone, and the places that have yet to be put in order, to the places of the next cut.
_Strategy = Callable[[Cone, list[int] | None], list[int]]


def _in_order(cone: Cone, unordered: list[int] | None) -> list[int]:
    """The barycentric subdivision."""
    return unordered if unordered and len(unordered) > 1 else list(range(cone.poly.context().nvars()))


def _greedily(cone: Cone, _unordered: list[int] | None) -> list[int]:
    def negatives(places: list[int]) -> int:
        return sum(c < 0 for part in cone.parts(places) for c in part.poly.coeffs())

    return min(map(list, combinations(range(cone.poly.context().nvars()), 2)), key=negatives)


class _Cutting:
    def __init__(self, strict: bool, strategy: _Strategy, count: int) -> None:
        self._strict, self._strategy = strict, strategy
        self._left = (
            (12 if strategy is _in_order else 3) * math.factorial(count) if 1 < count <= MAX_CUT_VARIABLES else 0
        )

    def words(self, cone: Cone, unordered: list[int] | None, level: int) -> list[str]:
        if cone.is_settled(self._strict):
            return [SETTLED]
        self._left -= 1
        at_corners = (c for degrees, c in cone.poly.terms() if sum(map(bool, degrees)) == 1)
        if self._left < 0 or level > MAX_LEVELS or len(cone.poly) > MAX_TERMS or any(c < 0 for c in at_corners):
            raise Stuck
        places = self._strategy(cone, unordered)
        words = ["".join(str(place + 1) for place in places)]
        for least, part in zip(places, cone.parts(places), strict=True):
            words += self.words(part, [place for place in places if place != least], level + 1)
        return words
