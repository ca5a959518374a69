"""A chain of relations as one aligned display, with a reason on each line."""

from collections.abc import Callable

from ..language.tree import Node
from ..notation.latex import to_latex, with_all_subscripts
from ..notation.statement_latex import width
from .blocks import Anchor, Chain, Link, Part, Span, Words
from .formulas import RELATIONS, as_math

_BESIDE = 22  # symbols, past which the first expression takes a line of its own


def chain_latex(chain: Chain, text: Callable[[str], str]) -> str:
    """`text` escapes words for a \\text command."""

    def reason(part: Part) -> str:
        match part:
            case str(words) | Words(words) | Link(words):
                return rf"\text{{{text(words)}}}"
            case Span(parts):
                return "".join(map(reason, parts))
            case Anchor():
                return ""
        return as_math(part).latex

    def latex(side: Node) -> str:
        return to_latex(with_all_subscripts(side) if chain.has_subscripts else side)

    rows = [
        f"&{RELATIONS[relation]} {latex(side)}" + (f" && {reason(Span(why))}" if why else "")
        for relation, side, why in chain.links
    ]
    first = latex(chain.first)
    lines = [f"{first} {rows[0]}", *rows[1:]] if width(first) <= _BESIDE else [f"&{first}", *rows]
    return r"\begin{aligned} " + r" \\ ".join(lines) + r" \end{aligned}"
