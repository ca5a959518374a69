"""Ways to reduce a comparison to others: term by term, by a bound on a supremum, by cases, and by induction."""

from collections.abc import Iterable, Iterator
from itertools import permutations, product

from ...checker.interface.abstract import polynomials
from ...language.abstract.domains import INTEGERS, vector_length
from ...language.abstract.formulas import for_all, implies
from ...language.binding import generator, replaced, substitute
from ...language.formulas import conjunction, conjuncts
from ...language.heads import APPLY, MEAN, SUM_OF, SUPREMUM
from ...language.tree import (
    ONE,
    ZERO,
    Call,
    Node,
    Number,
    Symbol,
    call,
    difference,
    number,
    rational_value,
    variables,
    walk,
)
from ..reals.drafts import attempt
from . import sums
from .algebra import (
    Polynomial,
    bound_on,
    cancelled,
    closed_terms,
    head_of,
    is_closed,
    linear_part,
    range_length,
    tree_of,
)
from .facts import Fact, Steps
from .gathering import Gathering
from .matching import places
from .place import Effort, Place, found

MAX_ORDER = 3  # of a recurrence
MAX_CASES = 2


def bounding_facts(place: Place, claim: Call, effort: int, only: Node | None = None) -> Iterator[list[Fact]]:
    """Each list may be what the claim needs: it bounds a supremum, a norm, an absolute value or a maximum."""
    algebra = place.algebra
    for base in [only] if only else algebra.atoms(claim) if claim.head in (">=", ">") else ():
        parts = linear_part(algebra.gap(claim), base)
        if not (parts and isinstance(base, Call) and base.head in (SUPREMUM, "norm", "abs", "max", "min", "sqrt")):
            continue
        slope = parts[0]
        value = polynomials.constant_value(slope)
        if (value > 0 if value else place.prove(Call("<", (tree_of(slope), ZERO)), Effort.PLAIN) is None) != (
            base.head == "min"
        ):
            continue
        bound = bound_on(algebra, claim, base) or ZERO
        match base.head:
            case "abs":
                facts = [place.law("magnitude", effort + 1, u=base.args[0], r=bound)]
            case "max" | "min":
                name = "larger" if base.head == "max" else "smaller"
                facts = [place.law(name, effort + 1, u=base.args[0], v=base.args[1], r=bound)]
            case "norm":
                facts = [place.law("square bound", effort, u=base.args[0], r=bound)]
            case "sqrt":
                facts = [place.law("root", effort, u=base.args[0], r=bound)]
            case _:
                facts = [place.law("least bound", effort + 1, e=algebra.terms_of(base), r=bound)]
        if facts[0]:
            yield list(found(*facts))


def termwise_facts(place: Place, claim: Call, effort: int) -> Iterator[list[Fact]]:
    """Each list holds the claim's sums or means over one collection, compared term by term."""
    algebra, gap = place.algebra, cancelled(place.algebra.gap(claim))
    loops = [base for base in algebra.atoms(claim) if isinstance(base, Call) and base.head in (SUM_OF, MEAN)]
    swaps = {loop: fact for loop in loops if (fact := sums.exchanged(place, loop))}
    others = {loop: _other_side(place, loop, fact) for loop, fact in swaps.items()}
    sources = [*(loop.args[1] for loop in loops), *(each.args[1] for each in others.values() if each)]
    for source in list(dict.fromkeys(sources))[:3]:
        own = [loop for loop in loops if loop.args[1] == source]
        turned = {loop: other for loop, other in others.items() if other and other.args[1] == source}
        needed = {loop: other for loop, other in turned.items() if loop not in own}
        for chosen in (
            {**{loop: loop for loop in own}, **needed},
            *([{**{loop: loop for loop in own}, **turned}] if turned != needed else []),
        ):
            head = MEAN if all(loop.head == MEAN for loop in chosen.values()) else SUM_OF
            variable = algebra.shapes.new("i", algebra.shapes.member(source))
            for body in bodies(place, gap, chosen, head, variable):
                terms = algebra.function(source, tree_of(cancelled(body)), variable)
                for relation in dict.fromkeys((claim.head, ">=" if claim.head == ">" else claim.head)):
                    if fact := sums.termwise(place, head, terms, effort, relation):
                        yield [fact, *swaps.values()]
        yield from two_copies(place, claim, own, effort)


def over_the_shorter_range(place: Place, claim: Call, effort: int) -> Iterator[list[Fact]]:
    """A sum on the larger side loses its last terms, if none is negative, so as to meet a sum of other terms."""
    algebra = place.algebra
    loops = [base for base in algebra.atoms(claim) if isinstance(base, Call) and base.head == SUM_OF]
    for longer, shorter in permutations(loops, 2) if len(loops) == 2 and claim.head != "==" else ():
        if longer.args[1] == shorter.args[1] or coefficient_sign(place, claim, longer) <= 0:
            continue
        first = Call(SUM_OF, (longer.args[0], shorter.args[1], *longer.args[2:]))
        if first != shorter and (cut := place.stated(Call(">=", (longer, first)), Effort.FULL)):
            for facts in termwise_facts(place, algebra.normal(replaced(claim, longer, first)), effort):
                yield [cut, *facts]


def _other_side(place: Place, loop: Call, exchange: Fact) -> Call | None:
    equation = exchange.parts[0].formula if exchange.parts else None
    others = (
        [base for base in place.algebra.atoms(equation) if base != loop] if equation and equation.head == "==" else []
    )
    return others[0] if len(others) == 1 and isinstance(others[0], Call) else None


def bodies(place: Place, gap: Polynomial, loops: dict[Call, Call], head: str, variable: Symbol) -> Iterator[Polynomial]:
    """Terms whose sum or mean is the gap, or is most of it."""
    algebra, inside, rest = place.algebra, list[Polynomial](), Polynomial()
    length = range_length(next(iter(loops.values())))
    count = algebra.polynomial(length or ONE)
    for monomial, c in gap.items():
        if not (own := [base for base, _ in monomial if base in loops]):
            rest[monomial] = c
            continue
        base = max(own, key=lambda each: each.size)
        assert isinstance(base, Call)
        others = {tuple((b, n - (b == base)) for b, n in monomial if n > (b == base)): c}
        share = algebra.inverse(count) if loops[base].head != head else polynomials.constant(1)
        inside.append(polynomials.multiplied(others, share, algebra.polynomial(algebra.at(loops[base], variable))))
    body = polynomials.added(inside)
    if head == MEAN or not rest:
        yield polynomials.added([body, rest])
        return
    parts = linear_part(rest, length) if length else None
    yield polynomials.added([body, parts[0]]) if parts else body
    if not parts or parts[1]:
        yield polynomials.added([body, polynomials.multiplied(rest, algebra.inverse(count))])


def under_loops(place: Place, polynomial: Polynomial, loops: Iterable[Call], head: str, variable: Symbol) -> Polynomial:
    """The first of `bodies`, where no two loops change places."""
    return next(bodies(place, polynomial, {loop: loop for loop in loops}, head, variable))


def two_copies(place: Place, claim: Call, loops: list[Call], effort: int) -> Iterator[list[Fact]]:
    """A product of two means is a mean over pairs, as a double mean is, and its terms can be made symmetric."""
    algebra, gap = place.algebra, cancelled(place.algebra.gap(claim))
    nested = {loop: sums.nested_terms(algebra, loop) for loop in loops}
    doubles = {
        loop: own[1]
        for loop, own in nested.items()
        if own and (own[0].head, own[0].args[1]) == (loop.head, loop.args[1])
    }
    degrees = {monomial: sum(n * (1 + (base in doubles)) for base, n in monomial if base in loops) for monomial in gap}
    if claim.head != ">=" or max(degrees.values(), default=0) != 2 or len({loop.head for loop in loops}) > 1:
        return
    head, source, length = loops[0].head, loops[0].args[1], range_length(loops[0])
    x, y = (algebra.shapes.new(label, algebra.shapes.member(source)) for label in "ij")
    share = algebra.inverse(algebra.polynomial(length)) if head == SUM_OF and length else polynomials.constant(1)
    terms = []
    for monomial, c in gap.items():
        outside = {tuple(power for power in monomial if power[0] not in loops): c}
        own = [base for base, n in monomial if isinstance(base, Call) and base in loops for _ in range(n)]
        for pair in ((x, y), (y, x)):
            factors = (algebra.polynomial(algebra.at(loop, each)) for loop, each in zip(own, pair, strict=False))
            if own and own[0] in doubles:
                factors = (
                    algebra.polynomial(Call(APPLY, (Call(APPLY, (doubles[own[0]], pair[0])), pair[1]))) for _ in own
                )
            terms.append(polynomials.multiplied(outside, *factors, *[share] * (2 - degrees[monomial])))
    body = tree_of(polynomials.added(terms))
    if not place.stated(for_all(x, source, for_all(y, source, Call(">=", (body, ZERO)))), effort):
        return
    inner = algebra.normal(for_all(x, source, Call(">=", (generator(head, body, source, [y]), ZERO))))
    if inner.head == "all for":
        step, own_variable, inside = place.fixing(inner)
        terms_at = algebra.function(source, substitute(body, {x.name: own_variable}), y)
        if each := sums.termwise(inside, head, terms_at, effort):
            proof = [step | {"proof": [{"rule": "recall", "of": each}]}]
            known = place.having([place.proved(inner, proof)])
            outer = algebra.function(source, generator(head, body, source, [y]), x)
            yield list(
                found(
                    sums.termwise(known, head, outer, Effort.FULL), *(sums.exchanged(place, loop) for loop in doubles)
                )
            )


def by_cases(gathering: Gathering, effort: int) -> Steps | None:
    place, algebra, claim = gathering.place, gathering.algebra, gathering.claim
    for test, facts in list(_tests(gathering))[:MAX_CASES]:
        memory = place.known.memory  # so that a case that was proved is not proved again
        name, proofs = memory.setdefault(("cases", test), algebra.name()), dict[str, Steps | None]()
        for part, case in (("holds", test), ("fails", algebra.opposite(test))):
            own = place.having([Fact(algebra.normal(case), name), *facts])
            inside = memory.setdefault(("case", test, part, *facts), own)
            inside = _pinched(inside) if test in gathering.boundaries and head_of(test) == ">" else inside
            proofs[part] = inside.prove(claim, effort)
            if proofs[part] is None:
                break
        else:
            return [{"rule": "either", "on": test, "name": name, **proofs}]
    return None


def _pinched(place: Place) -> Place:
    """With the equations between real variables that its inequalities leave, as a <= x <= b <= a does."""
    if "pinched" not in place.known.memory:
        algebra, gaps = place.algebra, (fact.formula.args[0] for fact in place.facts(">="))
        real = (gap for gap in gaps if algebra.is_scalar(gap) and not algebra.shapes.is_whole(gap))
        facts = list(found(*(place.stated(Call("==", (gap, ZERO)), Effort.PLAIN) for gap in real)))
        place.known.memory["pinched"] = place.having(facts) if facts else place
    return place.known.memory["pinched"]  # type: ignore[no-any-return]


def _tests(gathering: Gathering) -> Iterator[tuple[Node, list[Fact]]]:
    """Conditions that are not decided, each with the facts that wait for it."""
    algebra, known = gathering.algebra, gathering.facts
    ground = gathering.ground()

    def is_open(test: Node) -> bool:
        return not any(gathering.place.prove(case, Effort.PLAIN) is not None for case in (test, algebra.opposite(test)))

    tests: dict[Node, list[Fact]] = {term.args[0]: [] for term in closed_terms([ground.claim]) if term.head == "if"}
    for fact in gathering.headed("or", "implies"):
        if gathering.pool.novelty(fact.formula) == 0 and not any(
            part in known for part in fact.formula.args[fact.formula.head != "or" :]
        ):
            tests.setdefault(fact.formula.args[0], []).append(fact)
    tests |= {test: [] for test in gathering.boundaries if test not in tests}
    yield from ((test, facts) for test, facts in tests.items() if is_open(test))


def by_induction(
    place: Place, claim: Call, effort: int, only: Symbol | None = None, is_nested: bool = False
) -> Steps | None:
    """On an integer that is an index, a length or an exponent. The other facts about it stay as they are."""
    algebra, body = place.algebra, claim
    if claim.head == "all for" and not (is_nested or only):
        step, variable, inside = place.fixing(claim)
        own = algebra.normal(algebra.at(claim, variable))
        if algebra.shapes.is_whole(variable) and (proof := by_induction(inside, own, effort, is_nested=True)):
            return [step | {"proof": proof}]
        if place.prover.is_brief and not variables(claim.args[0]) & variables(claim.args[1]):
            return None
    while body.head == "all for" and isinstance(inner := body.args[0], Call):
        body = inner
    counting = [
        value
        for (name, _), value in places(body)
        if not isinstance(name, str) or name in ("length", "**", "factorial", "binomial")
    ]
    names = sorted(
        {name for value in counting if algebra.is_scalar(value) for name in variables(value) if name[0] != "#"}
    )
    candidates = [
        Symbol(name) for name in names if algebra.shapes.is_whole(Symbol(name)) and only in (None, Symbol(name))
    ]
    if is_nested:
        lengths = frozenset[str]().union(*(variables(value) for (name, _), value in places(claim) if name == "length"))
        candidates = [
            each
            for each in candidates
            if _has_recurrence(place, claim, each) or each.name in lengths - algebra.statement.domains.keys()
        ]
    if effort < Effort.MOVES:  # a vector's length is seldom the variable of an induction
        sizes = (
            vector_length(part) for name in algebra.statement.domains for part in walk(algebra.shapes.of(Symbol(name)))
        )
        late = set(filter(None, sizes))
        candidates = [each for each in candidates if each not in late or len(candidates) == 1 - is_nested]
    recurring = [each for each in candidates if _has_recurrence(place, claim, each)]
    candidates = recurring if recurring and place.prover.is_brief else candidates
    for variable in sorted(candidates, key=lambda each: (each not in recurring, -_recurrences(place, each)))[:2]:
        k = algebra.shapes.new("k", INTEGERS)
        orders = dict.fromkeys((1, _order(place, claim, variable)))
        for order, start in product(orders, _starts(place, claim, variable)):
            with attempt():
                statement = algebra.function(INTEGERS, induction_hypothesis(claim, variable, k, order), k)
                premise = place.parts_of_law("induction", P=statement, m=start, n=variable)[0]
                algebra.inductive.update(conjuncts(algebra.normal(premise)))
                if fact := place.law("induction", effort, P=statement, m=start, n=variable):
                    return [{"rule": "recall", "of": next((p for p in fact.parts if p.formula == claim), fact)}]
    return None


def induction_hypothesis(claim: Node, variable: Symbol, k: Symbol, order: int) -> Node:
    """The claim at k. A recurrence that reaches further back than one step needs the next ones too, up to the end."""
    later = (call("+", k, number(step)) for step in range(1, order))
    own = (implies(Call("<=", (time, variable)), substitute(claim, {variable.name: time})) for time in later)
    return conjunction([substitute(claim, {variable.name: k}), *own])


def _order(place: Place, claim: Call, variable: Symbol) -> int:
    """The least of its sequences' recurrences."""
    algebra, orders = place.algebra, list[int]()
    own = {where for where, value in places(claim) if variable.name in variables(value)}
    for fact in place.facts("all for"):
        t, body = algebra.opened(fact.formula)
        for sequence in own:
            times = {value for where, value in places(body) if where == sequence and t.name in variables(value)}
            offsets = [rational_value(algebra.term(difference(time, t))) for time in times if algebra.is_scalar(time)]
            if len(steps := [offset for offset in offsets if offset is not None]) > 1:
                orders.append(int(max(steps) - min(steps)))
    return min(min(orders, default=1), MAX_ORDER)


def _has_recurrence(place: Place, claim: Call, variable: Symbol) -> bool:
    """Whether it is the index of a sequence of which some fact ties two entries."""
    own = {where for where, value in places(claim) if variable.name in variables(value)}
    for fact in place.facts("all for"):
        indexed = [where for where, value in places(fact.formula) if where in own and not is_closed(value)]
        if len(indexed) > len(set(indexed)):
            return True
    return False


def _recurrences(place: Place, variable: Symbol) -> int:
    """How many universal facts run up to it."""
    return sum(
        variable.name in variables(fact.formula.args[1]) and "+" in map(head_of, (v for _, v in places(fact.formula)))
        for fact in place.facts("all for")
    )


def _starts(place: Place, claim: Call, variable: Symbol) -> list[Node]:
    algebra, starts = place.algebra, list[Node]()
    for fact in place.facts(">="):
        parts = linear_part(algebra.gap(fact.formula), variable)
        if parts and parts[0] == polynomials.constant(1):
            starts.append(tree_of(polynomials.scaled(parts[1], -1)))
    whole = [start for start in starts if algebra.shapes.is_whole(start) and variable.name not in variables(start)]
    numbers = sorted((start for start in whole if isinstance(start, Number)), key=lambda start: -start.value)
    alike = {value for where, value in places(claim) if (where, variable) in places(claim)}
    own = variables(claim) - algebra.statement.domains.keys()
    return [
        *(start for start in whole if variables(start) & own or (start in alike and variables(start))),
        *numbers,
    ][:2]


def coefficient_sign(place: Place, claim: Call, base: Node) -> int:
    """Of an atom in the claim's gap, or 0 if that is not known."""
    if not (parts := linear_part(place.algebra.gap(claim), base)):
        return 0
    if (value := polynomials.constant_value(parts[0])) is not None:
        return 1 if value > 0 else -1
    if len(parts[0]) == 1 and all(head_of(factor) == "exp" for monomial in parts[0] for factor, _ in monomial):
        return 1 if min(parts[0].values()) > 0 else -1
    is_plain = place.algebra.is_scalar(slope := tree_of(parts[0]))
    cases = ((1, ">="), (-1, "<")) if is_plain else ()
    return next((sign for sign, head in cases if place.prove(Call(head, (slope, ZERO)), Effort.LIGHT) is not None), 0)
