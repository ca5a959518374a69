"""Readings, symbols and places, as a finding shows them."""

import re
from collections.abc import Iterable, Sequence

from ...language.heads import ENTRY
from ...language.tree import Call, Node, Symbol
from ...notation.latex import to_latex
from ...notation.reader.heads import DERIVATIVE, EVERYWHERE, EXPECTATION, PROBABILITY, plain_text
from ...notation.reader.tex import Place

_SHOWN = {EXPECTATION: "E", PROBABILITY: "Pr"}


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if items[1:] else "".join(items)


def places_text(places: Iterable[Place], here: Place) -> str:
    ordered = sorted({(place.file != here.file, place.file, place.line) for place in places})
    numbers = [f"{file}:{line}" if is_elsewhere else str(line) for is_elsewhere, file, line in ordered]
    return f"line{'s' * bool(numbers[1:])} {listed(numbers)}"


def shown_reading(tree: Node) -> str:
    """In the plain language, but for E(...), Pr(...) and primes. A term in <angle brackets> is not read."""
    return plain_text(_shown(tree))


def _shown(tree: Node) -> Node:
    if not isinstance(tree, Call):
        return Symbol(tree.name.rstrip("_#"), label=tree.label) if isinstance(tree, Symbol) else tree
    args = tuple(map(_shown, tree.args))
    if tree.head == DERIVATIVE:
        return Call(plain_text(args[0]) + "'" * int(plain_text(args[1])), args[2:])
    if tree.head == "()":
        return Call(plain_text(args[0]), args[1:])
    return Symbol('"all values"') if tree.head == EVERYWHERE else Call(_SHOWN.get(tree.head, tree.head), args)


def author_symbol(term: Node | str) -> str:
    """In LaTeX, if it is a name or an entry."""
    if isinstance(term, Call) and term.head == ENTRY:
        return f"{author_symbol(term.args[0])}_{{{shown_reading(term.args[1]).replace(' ', '')}}}"
    if isinstance(term, Call | str | Symbol) and not isinstance(term, Call):
        name = (term if isinstance(term, str) else term.name).rstrip("_").replace("π", "pi")
        return re.sub(r"\\mathtt\{e\}", "e", to_latex(Symbol(name)))
    return shown_reading(term)
