"""Statements and points as plain text."""

from collections.abc import Mapping
from typing import Any

from ..language.heads import MEAN, POWERS
from ..language.metric_uses import metric_calls
from ..language.printing import to_text
from ..language.statement import Statement, read_statement
from ..language.tree import Call, Node, Symbol

ABOUT_E = "Here e is a variable: for Euler's number, write E or exp."
MEASURABILITY = "Whatever stands under a mean or a chance is taken to be measurable."


def note_on_e(statement: Statement) -> str:
    """A sentence to follow the reason, if a power of a variable could be taken for an exponential."""
    powers = (part for part in statement.parts if isinstance(part, Call) and part.head in POWERS)
    return ABOUT_E if any(power.args[0] == Symbol("e") for power in powers) else ""


def reading(statement: Mapping[str, Any]) -> str:
    """How a claim was read, one clause to a line."""
    clauses = {
        "for": [f"{name} in {domain}" for name, domain in statement["vars"].items()],
        "assuming": statement["assume"],
        "where": [f"{head} = {_with_its_range(body)}" for head, body in statement["where"].items()],
    }
    lines = [statement["claim"]]
    for word, parts in clauses.items():
        grouped = [", ".join(parts)] if word == "for" and parts else parts
        lines += [f"  {word} {part}" for part in grouped]
    if (read := with_draws(statement)) is not None:
        lines += [*(f"  assuming {to_text(condition)}" for condition in finite_means(read)), f"  {MEASURABILITY}"]
    return "\n".join(lines)


def with_draws(statement: Mapping[str, Any]) -> Statement | None:
    """The statement, read, if it takes a mean, a chance or a metric over a distribution."""
    read = read_statement(**statement) if "distribution" in str(statement) else None
    sources = (part.args[1] for part in read.parts if isinstance(part, Call) and part.head == MEAN) if read else ()
    is_drawn = any(getattr(source, "head", "") != "range" for source in sources)
    return read if read and (is_drawn or metric_calls(read)) else None


def finite_means(statement: Statement) -> list[Node]:
    """The conditions under which it is read."""
    return [condition.args[0] for condition in statement.finite_means if isinstance(condition, Call)]


def _with_its_range(body: str) -> str:
    """A last branch of 0/0 is how a definition is given no value outside a range."""
    return f"{body.removesuffix(' else 0/0')}, and has no value elsewhere" if body.endswith(" else 0/0") else body


def point_text(point: Mapping[str, Any], statement: Mapping[str, Any] | None = None) -> str:
    """The statement tells a set from a vector, and a vector of one dimension from a list."""
    has_structures = not all(isinstance(value, str) for value in point.values())
    if statement and has_structures and (read := read_statement(**statement)).scope.structures:
        from .instances import instance_texts

        return ", ".join(f"{name} = {text}" for name, text in instance_texts(read, point).items())
    return ", ".join(f"{name} = {value_text(value)}" for name, value in point.items())


def value_text(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(value_text, value))}]"
    if not isinstance(value, Mapping):
        return str(value)
    if "tail" in value:
        return f"({', '.join(map(value_text, (*value.get('list', ()), value['tail'], value['tail'])))}, ...)"
    if "constant" in value:
        return f"({value_text(value['constant'])} everywhere)"
    if "of" in value:
        return f"({value['of']} -> {value_text(value.get('is'))})"
    counts = value.get("count") or [1] * len(value["y_prob"])
    rows = zip(value["y_prob"], value["y_true"], counts, strict=True)
    return f"sample({', '.join(f'({v}, {y})' if count == 1 else f'({v}, {y}, {count})' for v, y, count in rows)})"


def step_text(entry: Mapping[str, Any]) -> str:
    """Its claim; for a citation in a report, also which claim that is, and at which values."""
    at = {name: value for name, value in entry.get("at", {}).items() if name != value}
    each = "".join(f", for each {clause}" for clause in entry.get("each", ()))
    cited = f"{entry['cites']}{f' at {point_text(at)}' if at else ''}{each}: " if "cites" in entry else ""
    return cited + str(entry["claim"])
