"""A point that is given as a hint, in the form that a certificate needs."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from ...checker.interface.abstract import MAX_DIMENSION, Instance, locals_of
from ...checker.outcomes import Undecided, Undefined
from ...language.abstract.domains import DISTRIBUTIONS, FUNCTIONS, PAIRS, SPACE, SUBSETS, parts_of
from ...language.abstract.shapes import Shapes
from ...language.errors import InputError, suggestion
from ...language.statement import Statement
from ...language.tree import Node, Symbol, walk
from ..metric_evidence.evidence import recording
from .gradients import with_gradients


def read_point(given: object, statement: Statement) -> tuple[dict[str, Any], int]:
    """The point, and the dimension of its space. Raises InputError if it is malformed."""
    names = statement.domains
    if not isinstance(given, Mapping):
        raise InputError(f"give a dict with a value for each of {', '.join(names)}")
    for name in sorted(given.keys() - names.keys(), key=str):
        raise InputError(f"{name} is not a variable of the statement" + suggestion(str(name), list(names)))
    if missing := [name for name in names if name not in given]:
        raise InputError(f"give a value for each of {', '.join(names)}: there is none for {', '.join(missing)}")
    shapes, point = Shapes(locals_of(statement)), _as_text(dict(given))
    if (dimension := max(_dimensions(point, shapes), default=1)) > MAX_DIMENSION:
        raise InputError(f"its space has the dimension {dimension}; the limit is {MAX_DIMENSION}")
    for name, value in point.items():
        shape = shapes.of(Symbol(name))
        is_on_space = any(parts_of(part)[0] == FUNCTIONS and parts_of(part)[1][0] == SPACE for part in walk(shape))
        own = _with_coordinates(value, shape, shapes, []) if dimension == 1 else value
        point[name] = with_gradients(own, dimension, is_on_space)
    with suppress(Undecided, Undefined):  # well formed, though the checker will not accept it
        Instance(statement, point, dimension, recording())
    return point, dimension


def _as_text(value: Any) -> Any:
    """A decimal stands for the number that was typed."""
    if isinstance(value, dict):
        return {key: _as_text(part) for key, part in value.items()}
    return list(map(_as_text, value)) if isinstance(value, list) else str(value) if type(value) is float else value


def _dimensions(point: Mapping[str, Any], shapes: Shapes) -> Iterator[int]:
    for name, value in point.items():
        lengths = list[int]()
        _with_coordinates(value, shapes.of(Symbol(name)), shapes, lengths)
        yield from filter(None, lengths)


def _with_coordinates(value: Any, shape: Node, shapes: Shapes, lengths: list[int]) -> Any:
    """In one dimension a vector may be written as a number. What is malformed is left for the checker to refuse.

    `lengths` gains the least dimension that each of its parts needs.
    """
    kind, args = parts_of(shape)

    def member(entry: Any, place: int = -1) -> Any:
        return _with_coordinates(entry, shapes.member(args[place]), shapes, lengths)

    def entries(listed: Any) -> Any:
        return list(map(member, listed)) if isinstance(listed, list) else listed

    def atom(row: Any) -> Any:
        is_atom = isinstance(row, list) and len(row) in (2, 3)
        return [member(row[:2] if row[2:] else row[0]), row[-1]] if is_atom and (row[2:] == [] or is_of_pairs) else row

    if shape == SPACE:
        lengths.append(len(value) if isinstance(value, list) else 1)
        return value if isinstance(value, list) else [value]
    if kind == PAIRS and isinstance(value, list) and len(value) == 2:
        return [member(entry, place) for place, entry in enumerate(value)]
    if kind == DISTRIBUTIONS and isinstance(value, list):
        is_of_pairs = parts_of(args[0])[0] == PAIRS
        return list(map(atom, value))
    if kind not in (FUNCTIONS, SUBSETS):
        return value
    if not isinstance(value, Mapping):
        return entries(value)
    ways: dict[str, Callable[[Any], Any]] = {"list": entries, "tail": member, "constant": member, "is": member}
    if args[0] == SPACE:
        name = str(value.get("of"))
        lengths += [int(place) + 1 for place in re.findall(rf"\b{re.escape(name)}\s*\[(\d\d?)\]", str(value.get("is")))]
        own = {key: _indexed(value[key], name) for key in ("is", "grad") if key in value}
        slopes = {"grad": _with_coordinates(own["grad"], SPACE, shapes, lengths)} if "grad" in own else {}
        value = {**value, **own, **slopes}
    return {key: ways[key](part) if key in ways else part for key, part in value.items()}


def _indexed(formula: Any, name: str) -> Any:
    """One that reads u as a vector anywhere is left as it is."""
    u = re.escape(name)
    if not isinstance(formula, str) or re.search(rf"\b{u}\s*\[|\b(norm|inner)\b", formula):
        return formula
    return re.sub(rf"\b{u}\b", lambda _: f"{name}[0]", formula)
