"""A sum against an integral: each term is compared with the integral over one cell of a grid."""

from collections.abc import Iterator

from ....language.abstract.domains import REALS
from ....language.abstract.formulas import for_all
from ....language.binding import replaced, substitute
from ....language.heads import INTEGRAL, MEAN, SUM_OF
from ....language.tree import ONE, ZERO, Call, Node, Symbol, call, variables
from ...reals.drafts import attempt
from ..algebra import cancelled, head_of, linear_part, range_length, tree_of
from ..facts import Fact
from ..matching import Pool
from ..place import Effort, Place, found
from .comparisons import pointwise_facts
from .facts import summed_cells
from .pieces import sign, split
from .premises import ordered
from .terms import ENDLESS, Integral, integrals_in

MAX_GRIDS = 6


def grid_facts(place: Place, claim: Call) -> Iterator[list[Fact]]:
    """Each list may be what the claim needs."""
    algebra = place.algebra
    atoms = algebra.atoms(claim) if claim.head in (">=", ">") else []
    totals = [each for each in atoms if isinstance(each, Call) and each.head == SUM_OF and range_length(each)]
    means = [each for each in atoms if isinstance(each, Call) and each.head == MEAN and range_length(each)]
    if means and integrals_in(algebra, atoms) and (average := place.law("average", e=algebra.terms_of(means[0]))):
        as_sum = Call("/", (Call(SUM_OF, means[0].args), range_length(means[0]) or ONE))
        other = algebra.normal(replaced(claim, means[0], as_sum))
        for facts in filter(None, grid_facts(place, other)):
            yield from ([average, stated] for stated in found(place.having(facts).stated(other, Effort.FULL)))
    for integral in integrals_in(algebra, atoms)[:2]:
        for source in list(dict.fromkeys(total.args[1] for total in totals))[:2]:
            own = [total for total in totals if total.args[1] == source and head_of(total.args[0]) != INTEGRAL]
            yield from _compared(place, claim, integral, own) if own else ()


def _compared(place: Place, claim: Call, integral: Integral, totals: list[Call]) -> Iterator[list[Fact]]:
    place = place.known.memory.setdefault(("grid", claim), place.having([]))  # so that the index is a new variable
    _, index, inside = place.fixing(totals[0])
    term = call("+", *(_share(place, claim, total, place.algebra.at(total, index)) for total in totals))
    gap, allowance = place.algebra.gap(claim), list[Node]()
    if place.facts("is_lipschitz", "is_smooth"):  # each cell then has its share of the error
        rest = {m: c for m, c in gap.items() if not any(base in (*totals, integral.tree) for base, _ in m)}
        allowance.append(Call("/", (tree_of(rest), range_length(totals[0]) or ONE)))
    for cell in _cells(inside, integral, index, term):
        with attempt():
            own = call("+", _share(place, claim, integral.tree, cell.tree), term, *allowance)
            yield _on_grid(place, integral, totals[0], cell, own)


def _share(place: Place, claim: Call, base: Node, instead: Node) -> Node:
    parts = linear_part(place.algebra.gap(claim), base)
    return call("*", tree_of(parts[0]), instead) if parts else ZERO


def _cells(place: Place, integral: Integral, index: Symbol, term: Node) -> Iterator[Integral]:
    """Each lies on one side of a point at which the term reads the integrand, or has the length 1."""
    algebra, pool = place.algebra, Pool(place.algebra, [place.algebra.term(term)])
    points = [each for each in pool.candidates(integral.tree) if index.name in variables(each)][:2]
    grids = [substitute(point, {index.name: call("+", index, k)}) for point in points for k in (ZERO, call("-", ONE))]
    grids += [] if integral.low in ENDLESS else [call("+", integral.low, index)]
    ranked = sorted(
        dict.fromkeys(map(algebra.term, grids)),
        key=lambda grid: algebra.term(substitute(grid, {index.name: ZERO})) not in integral.ends,
    )
    for grid in ranked[:MAX_GRIDS]:
        after = substitute(grid, {index.name: call("+", index, ONE)})
        for ends in ((grid, after), (after, grid)):
            if ordered(place, *ends):
                yield integral.over(*ends)
                break


def _with_plain_ends(place: Place, whole: Integral, wanted: Integral) -> Fact | None:
    """That they are the same, if the end of n cells of the length 1/n has only to be cancelled."""
    algebra = place.algebra
    plain = tree_of(cancelled(algebra.polynomial(whole.high)))
    if plain == whole.high or (whole.low, plain) != wanted.ends:
        return None
    end = algebra.shapes.new("b", REALS)
    e = algebra.function(REALS, whole.over(whole.low, end).tree, end)
    return place.law("congruence", Effort.FULL, e=e, x=whole.high, y=plain)


def _on_grid(place: Place, integral: Integral, total: Call, cell: Integral, gap: Node) -> list[Fact]:
    algebra, source = place.algebra, total.args[1]
    step, index, inside = place.fixing(total)
    sides = (cell.ends, (integral.low, cell.low), (cell.high, integral.high))
    known = list(found(*(ordered(inside, *pair) for pair in sides)))
    inside, each = inside.having(known), algebra.normal(Call(">=", (gap, ZERO)))
    proofs = (inside.having(facts).prove(each, Effort.FULL) for facts in pointwise_facts(inside, each) if facts)
    if (proof := next((proof for proof in proofs if proof is not None), None)) is None:
        return []
    universal = algebra.normal(for_all(index, source, each))
    cellwise = place.made({"rule": "state", "fact": universal, "proof": [step | {"proof": proof}]}, universal)
    summed = place.having([cellwise]).law(
        "sum", Effort.PLAIN, [{"rule": "recall", "of": cellwise}], e=algebra.function(source, gap, index)
    )
    if not (summed and (cells := summed_cells(place, cell, index, range_length(total) or ZERO))):
        return []
    fact, whole = cells
    if same := _with_plain_ends(place, whole, integral):
        return [summed, fact, same]
    place, points = place.having([fact]), [*integral.ends, *whole.ends]
    order = list(
        found(*(ordered(place, *pair) for pair in ((integral.low, whole.low), whole.ends, (whole.high, integral.high))))
    )
    place, facts = place.having(order), [summed, fact]
    for each_integral in (integral, whole):
        equations, pieces = split(place, each_integral, points)
        signs = (
            sign(place.having(equations), piece)
            for piece in pieces
            if equations and piece.ends not in (whole.ends, integral.ends)
        )
        facts += [*equations, *found(*signs)]
    return facts
