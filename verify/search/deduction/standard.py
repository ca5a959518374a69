"""The stored lemmas of `verify.lemmas`, cited where a claim has their shape."""

from collections.abc import Iterator
from fractions import Fraction

from ...checker.interface.abstract import cited_fact, declaring, polynomials
from ...checker.interface.proofs import read_stated
from ...language.binding import replaced
from ...language.heads import ALL, ENTRY, MEAN, SUM_OF, SUPREMUM
from ...language.printing import to_text
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, number, variables, walk
from ..reals.drafts import attempt
from ..stock import PREFIX, stated
from .algebra import Algebra, Polynomial, head_of, is_closed, is_comparison, is_indicator, leaves, linear_part, tree_of
from .facts import Fact
from .gathering import Gathering
from .place import Effort, Place, found


def cited(place: Place, id: str, **values: Node) -> Fact | None:
    """With its conditions met."""
    algebra, key = place.algebra, ("cited", id, *values.items())
    if (known := place.known.recalled(key)) is not None or not (lemma := stated(id)):
        return known  # type: ignore[no-any-return]
    statement, at = algebra.statement, {name: to_text(value) for name, value in values.items()}
    for name in frozenset[str]().union(*map(variables, values.values())) - statement.domains.keys():
        statement = declaring(statement, name, algebra.shapes.of(Symbol(name)))
    with attempt():
        formula = cited_fact(statement, read_stated({"statement": lemma}), at)
        fact = place.made({"rule": "apply", "lemma": PREFIX + id, "at": at}, formula)
        place.known.memory[key] = place.detached(fact, Effort.FULL) if fact.formula.head == "implies" else fact
    return place.known.memory.get(key)


def of_draws(algebra: Algebra, source: Node) -> dict[str, Node]:
    assert isinstance(source, Call)
    each, count = source.args
    return {"X": algebra.shapes.carrier(each), "D": each, "n": count}


def by_place(algebra: Algebra, loop: Node, draws: Symbol, count: Node) -> tuple[Symbol, Node, Symbol] | None:
    """Of a sum or a mean with one term for each draw: a variable for the draw, the term, and the place."""
    if not (
        isinstance(loop, Call) and loop.head in (SUM_OF, MEAN, ALL) and loop.args[1] == Call("range", (ZERO, count))
    ):
        return None
    index, body = algebra.shapes.opened(loop)
    entry = Call(ENTRY, (draws, index))
    draw = algebra.shapes.new("x", algebra.shapes.of(entry))
    term = replaced(body, entry, draw)
    return None if draws.name in variables(term) else (draw, term, index)


def ends(place: Place, function: Call) -> tuple[Node, Node] | None:
    """Bounds on a function's values, from those that are known of each of its parts."""
    algebra = place.algebra
    _, variable, inside = place.fixing(function)
    if head_of(body := algebra.at(function, variable)) == "function for" and isinstance(body, Call):
        return ends(inside, body)
    gathering = Gathering(inside, Call(">=", (body, ZERO)))
    gathering.instantiate(Effort.LIGHT)
    own = {each for each in inside.fixed if each not in place.fixed} | {variable}
    rows = [formula for _, formula in gathering.ground(with_equations=False, with_bounds=True).comparisons()]
    low, high = list[Polynomial](), list[Polynomial]()
    for monomial, c in algebra.polynomial(body).items():
        varying = [power for power in monomial if any(variables(each) & variables(power[0]) for each in own)]
        scale = {tuple(power for power in monomial if power not in varying): c}
        known = _ends_of(algebra, varying[0][0], rows) if len(varying) == 1 == varying[0][1] else None
        if varying and not known:
            return None
        pair = [polynomials.multiplied(scale, end) for end in known] if known else [scale] * 2
        is_falling = known and place.prove(Call("<=", (tree_of(scale), ZERO)), Effort.LIGHT) is not None
        low.append(pair[bool(is_falling)])
        high.append(pair[not is_falling])
    return tree_of(polynomials.added(low)), tree_of(polynomials.added(high))


def _ends_of(algebra: Algebra, base: Node, rows: list[Call]) -> tuple[Polynomial, Polynomial] | None:
    sides: dict[bool, Polynomial] = {}
    for row in filter(is_comparison, rows):
        for term in (base, Call("abs", (base,))):
            parts = linear_part(algebra.gap(row), term)
            slope = polynomials.constant_value(parts[0]) if parts else None
            if parts and slope and algebra.is_scalar(rest := tree_of(parts[1])) and base not in leaves(rest):
                end = polynomials.scaled(parts[1], -1 / slope)
                if term == base:
                    sides.setdefault(slope > 0, end)
                elif slope < 0:
                    sides = {True: polynomials.scaled(end, -1), False: end} | sides
    return (sides[True], sides[False]) if len(sides) == 2 else None


def moments(place: Place, mean: Call) -> Iterator[Fact]:
    """What the lemmas say of a mean over draws or signs."""
    algebra, source = place.algebra, mean.args[1]
    if mean.head != MEAN or not isinstance(source, Call) or source.head not in ("iid", "signs"):
        return
    if place.known.recalled(("moments", mean)):
        return
    draws, body = algebra.shapes.opened(mean)
    count = source.args[-1]
    if not isinstance(body, Call):
        return
    is_square = body.head == "**" and algebra.polynomial(body.args[1]) == polynomials.constant(2)
    if source.head == "iid":
        yield from _of_a_square(place, source, body.args[0], draws) if is_square else ()
        yield from _of_every_draw(place, mean, body.args[0], draws) if is_indicator(body) else ()
    elif body.head == SUPREMUM and head_of(body.args[1]) == "range":
        yield from _largest(place, body, draws, count)
    elif is_square or body.head == "exp":
        signed = signed_terms(algebra, algebra.polynomial(body.args[0]), draws, count)
        if signed and signed[2] == SUM_OF:
            id, exponent = ("square-of-a-signed-sum", {}) if is_square else ("signed-sum", {"t": signed[1]})
            yield from found(cited(place, id, n=count, a=signed[0], **exponent))


def _of_a_square(place: Place, source: Call, total: Node, draws: Symbol) -> Iterator[Fact]:
    algebra, values = place.algebra, of_draws(place.algebra, source)
    if (each := by_place(algebra, total, draws, values["n"])) and each[2].name not in variables(each[1]):
        id = "square-of-a-sum" if head_of(total) == SUM_OF else "square-of-an-average"
        yield from found(cited(place, id, **values, Z=algebra.function(values["X"], each[1], each[0])))


def _of_every_draw(place: Place, chance: Call, event: Node, draws: Symbol) -> Iterator[Fact]:
    algebra, values = place.algebra, of_draws(place.algebra, chance.args[1])
    each = by_place(algebra, event, draws, values["n"]) if head_of(event) == ALL else None
    if each and each[2].name not in variables(each[1]):
        indicator = algebra.function(values["X"], Call("if", (each[1], ONE, ZERO)), each[0])
        for fact in found(cited(place, "every-draw", **values, Z=indicator)):
            [theirs] = (base for base in algebra.atoms(fact.formula) if head_of(base) == MEAN)
            inside = place.having([fact])
            inside.known.memory.update({("moments", each): True for each in (chance, theirs)})
            if same := inside.stated(Call("==", (chance, theirs)), Effort.FULL):
                yield from found(
                    place.having([fact, same]).stated(replaced(fact.formula, theirs, chance), Effort.PLAIN)
                )


def signed_terms(algebra: Algebra, terms: Polynomial, signs: Symbol, count: Node) -> tuple[Call, Node, str] | None:
    """Of a multiple of a sum or a mean with random signs: its weights, the multiple of their sum, and which it is."""
    if len(terms) != 1:
        return None
    [(monomial, c)] = terms.items()
    inside = [base for base, power in monomial if signs.name in variables(base) for _ in range(power)]
    if len(inside) != 1 or not (each := by_place(algebra, inside[0], signs, count)):
        return None
    sign, term, index = each
    parts = linear_part(algebra.polynomial(term), sign)
    if not parts or parts[1] or sign.name in variables(tree_of(parts[0])):
        return None
    scale = tree_of({tuple(power for power in monomial if power[0] != inside[0]): Fraction(c)})
    weights = algebra.function(Call("range", (ZERO, count)), tree_of(parts[0]), index)
    return weights, scale, head_of(inside[0])


def _largest(place: Place, maximum: Call, signs: Symbol, count: Node) -> Iterator[Fact]:
    """Massart's lemma."""
    algebra, (member, body) = place.algebra, place.algebra.shapes.opened(maximum)
    signed = signed_terms(algebra, algebra.polynomial(body), signs, count)
    if signed and signed[1:] == (ONE, MEAN) and isinstance(maximum.args[1], Call):
        family = algebra.function(maximum.args[1], signed[0], member)
        if known := ends(place, family):
            is_even = place.prove(Call(">=", (call("+", *known), ZERO)), Effort.LIGHT) is not None
            size = known[1] if is_even else call("-", known[0])
            yield from found(cited(place, "massart", n=count, K=maximum.args[1].args[1], a=family, c=size))


def by_second_moments(place: Place, claim: Call) -> Iterator[Fact]:
    """For a mean of a size, or a squared mean, in the claim as it was written."""
    algebra, written = place.algebra, place.algebra.written.get(claim)
    parts = [part for part in walk(written) if isinstance(part, Call) and is_closed(part)] if written else []
    squared = [part.args[0] for part in parts if part.head == "**" and part.args[1] == number(2)]
    for mean in dict.fromkeys(part for part in parts if part.head == MEAN and head_of(part.args[1]) != "range"):
        draw, body = algebra.shapes.opened(mean)
        whole = algebra.shapes.carrier(mean.args[1])
        if isinstance(body, Call) and body.head == "abs" and (mean in squared or "sqrt" in map(head_of, parts)):
            size = algebra.function(whole, body.args[0], draw)
            yield from found(cited(place, "mean-size", W=whole, P=mean.args[1], Z=size))
        elif mean in squared and algebra.shapes.is_number(body) and len(algebra.polynomial(body)) > 1:
            e, g = (algebra.function(mean.args[1], each, draw) for each in (ONE, body))
            yield from found(place.law("cauchy-schwarz for means", Effort.FULL, e=e, g=g))
