"""A claim that is a universal fact's body, with the claim's variables for the bound ones."""

from collections.abc import Iterator, Sequence

from ...language.abstract.domains import parts_of
from ...language.heads import ALL, ANY
from ...language.tree import Call, Node, Symbol, variables, walk
from ..reals.drafts import attempt
from .algebra import head_of, is_closed, leaves
from .facts import Fact
from .matching import Pool, places
from .place import Effort, Place

MAX_TERMS = 24

Path = tuple[Node | int | None, ...]  # a value for an `all`, None for an implication, a place for `and` or `or`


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


def at_written_term(place: Place, claim: Call) -> Fact | None:
    """The claim is a fact about every real number, at a part of the claim that its normal form has expanded."""
    algebra, written = place.algebra, place.algebra.written.get(claim)
    parts = (part for part in walk(written) if head_of(part) in ("+", "*", "/") and is_closed(part)) if written else ()
    terms = [part for part in dict.fromkeys(parts) if algebra.shapes.is_number(part)][:MAX_TERMS]
    own = {leaf for leaf in leaves(claim) if not algebra.is_scalar(leaf)}
    for fact in place.facts(ALL):
        if parts_of(fact.formula.args[1])[0].startswith("reals") and own and own <= leaves(fact.formula.args[0]):
            for term in terms:
                with attempt():
                    if algebra.at(fact.formula, term) == claim:
                        return place.instance(fact, term, Effort.FULL)
    return None


def _inner(formula: Call) -> Sequence[Node]:
    if formula.head in ("and", "or"):
        return formula.args
    return {ALL: formula.args[:1], "implies": formula.args[1:]}.get(formula.head, ())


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
                turn = None if formula.head == "implies" else position
                yield from ((turn, *path) for path in _paths(place, part, claim, names))


def _followed(place: Place, fact: Fact | None, path: Path, effort: int) -> Fact | None:
    for turn in path:
        if not fact:
            break
        if isinstance(turn, int):
            fact = place.detached(fact, Effort.PLAIN, turn) if fact.formula.head == "or" else fact.parts[turn]
        else:
            fact = place.detached(fact, effort) if turn is None else place.instance(fact, turn, Effort.LIGHT)
    return fact
