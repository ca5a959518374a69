"""A claim that is a universal fact's body, with the claim's variables for the bound ones."""

from collections.abc import Iterator, Sequence

from ...language.heads import ALL, ANY
from ...language.tree import Call, Node, Symbol, variables
from ..reals.drafts import attempt
from .algebra import is_closed
from .facts import Fact
from .matching import Pool, places
from .place import Effort, Place

Path = tuple[Node | int | None, ...]  # a value for an `all`, None for an implication, and a place for a conjunction


def renamed(place: Place, claim: Call, effort: int = Effort.LIGHT) -> Fact | None:
    for fact in reversed(place.facts(ALL, "implies")):
        if _may_end_in(fact.formula, claim):
            names: list[Node] = [Symbol(name) for name in sorted(variables(claim) - variables(fact.formula))]
            names += [
                name for name in place.fixed if name not in names and not variables(name) & variables(fact.formula)
            ]
            with attempt():
                for path in _paths(place, fact.formula, claim, names):
                    if instance := _followed(place, fact, path, effort):
                        return instance
    return _at_an_argument(place, claim, effort) if claim.head in (ALL, ANY) else None


def _at_an_argument(place: Place, claim: Call, effort: int) -> Fact | None:
    """What is known of f(u) for all u, of f(2*w). Fixing the claim's variables would only take that apart."""
    arguments = [(where, value) for where, value in places(claim) if isinstance(where[0], Symbol)]
    arguments = [(where, value) for where, value in arguments if isinstance(value, Call) and is_closed(value)]
    for fact in reversed(place.facts(ALL)) if arguments else ():
        with attempt():
            variable, body = place.algebra.opened(fact.formula)
            for value in dict.fromkeys(value for where, value in arguments if (where, variable) in places(body)):
                for path in _paths(place, place.algebra.at(fact.formula, value), claim, place.fixed):
                    if instance := _followed(place, fact, (value, *path), effort):
                        return instance
    return None


def _inner(formula: Call) -> Sequence[Node]:
    return {ALL: formula.args[:1], "implies": formula.args[1:], "and": formula.args}.get(formula.head, ())


def _may_end_in(formula: Node, claim: Call) -> bool:
    """Renaming keeps a formula's size."""
    assert isinstance(formula, Call)
    is_alike = (formula.head, formula.size) == (claim.head, claim.size)
    return is_alike or (formula.size > claim.size and any(_may_end_in(part, claim) for part in _inner(formula)))


def _paths(place: Place, formula: Node, claim: Call, names: list[Node]) -> Iterator[Path]:
    algebra = place.algebra
    if formula == claim:
        yield ()
    elif isinstance(formula, Call) and _may_end_in(formula, claim):
        if formula.head == ALL:
            shape, pool = algebra.shapes.member(formula.args[1]), Pool(algebra)
            for name in (name for name in names if pool.fits(name, shape)):
                rest = [other for other in names if other != name]
                yield from ((name, *path) for path in _paths(place, algebra.at(formula, name), claim, rest))
        else:
            for position, part in enumerate(_inner(formula)):
                turn = position if formula.head == "and" else None
                yield from ((turn, *path) for path in _paths(place, part, claim, names))


def _followed(place: Place, fact: Fact | None, path: Path, effort: int) -> Fact | None:
    for turn in path:
        if isinstance(turn, int):
            fact = fact and fact.parts[turn]
        elif fact:
            fact = place.detached(fact, effort) if turn is None else place.instance(fact, turn, Effort.LIGHT)
    return fact
