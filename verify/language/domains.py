"""What a variable ranges over."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Union

from .errors import InputError, suggestion
from .parser import is_name, parse
from .printing import to_text
from .tree import ONE, ZERO, Call, Node, Symbol, call, variables

if TYPE_CHECKING:
    from .abstract.domains import Structures

MAX_ENTRIES = 5_000  # of a vector

_INTERVAL = re.compile(r"(integers\s*)?([\[(])(.*)([\])])", re.DOTALL)
_RELATED = re.compile(r"(replace_one|same_labels)\s*\(\s*(\w+)\s*\)")
_VECTORS = re.compile(r"(vector|simplex)\s*(\(.*\))", re.DOTALL)
_STRUCTURED = re.compile(r"(?a:\w+)|(vector|sequence|function|subset|distribution|matrix)\s*\(.*", re.DOTALL)
_WHOLE_LINE = {"reals": "(-oo, oo)", "integers": "integers (-oo, oo)"}
_SAMPLES = ("sample", "interior_sample")


@dataclass(frozen=True)
class Range:
    """An interval of reals or of integers. An end that is None is infinite."""

    low: Node | None = None
    high: Node | None = None
    low_open: bool = True
    high_open: bool = True
    whole: bool = False
    sort = "number"

    @property
    def uses(self) -> frozenset[str]:
        return frozenset().union(*(variables(end) for end in (self.low, self.high) if end))

    def constraints(self, name: str) -> list[Node]:
        ends = ((">", self.low, self.low_open), ("<", self.high, self.high_open))
        return [Call(side + ("" if is_open else "="), (Symbol(name), end)) for side, end, is_open in ends if end]

    def text(self) -> str:
        low, high = to_text(self.low) if self.low else "-oo", to_text(self.high) if self.high else "oo"
        return ("integers " if self.whole else "") + self.bracketed(low, high)

    def bracketed(self, low: str, high: str) -> str:
        return f"{'(' if self.low_open else '['}{low}, {high}{')' if self.high_open else ']'}"


@dataclass(frozen=True)
class Samples:
    """Finite samples: all of them, or those that differ from the sample `parent` in a stated way."""

    kind: str
    parent: str | None = None
    sort = "sample"

    @property
    def uses(self) -> frozenset[str]:
        return frozenset({self.parent} if self.parent else ())

    def text(self) -> str:
        return f"{self.kind}({self.parent})" if self.parent else self.kind


@dataclass(frozen=True)
class Vectors:
    """Lists of `length` reals. Those of a simplex are positive, and sum to 1."""

    kind: str
    length: Node
    sort = "vector"

    @property
    def uses(self) -> frozenset[str]:
        return variables(self.length)

    def constraints(self, _name: str) -> list[Node]:
        """For there to be such a vector."""
        return [Call(">=", (self.length, ONE if self.kind == "simplex" else ZERO))]

    def text(self) -> str:
        return f"{self.kind}({to_text(self.length)})"


Domain = Union[Range, Samples, Vectors, "Structures"]


def no_domain(text: str) -> InputError:
    examples = "(0, 1], integers [1, oo), simplex(K) or sample"
    return InputError(f"{text[:60]!r} is not a domain such as {examples}" + suggestion(text, (*_SAMPLES, "space")))


def parse_domain(text: str) -> Domain:
    text = _WHOLE_LINE.get(text.strip(), text.strip())
    if text in _SAMPLES:
        return Samples(text)
    if (related := _RELATED.fullmatch(text)) and is_name(related[2]):
        return Samples(related[1], related[2])
    if _STRUCTURED.fullmatch(text) and (not text.startswith("vector") or "," in text):
        from .abstract.domains import parse_structures

        return parse_structures(text)
    if vectors := _VECTORS.fullmatch(text):
        return Vectors(vectors[1], parse(vectors[2]))
    interval = _INTERVAL.fullmatch(text)
    ends = parse(f"({interval[3]})") if interval else None
    if not (interval and isinstance(ends, Call) and ends.head == "," and len(ends.args) == 2):
        raise no_domain(text)
    infinite = [Symbol("oo"), Symbol("inf")]
    minus_infinite = [call("-", end) for end in infinite]
    low, high = ends.args
    if low in infinite or high in minus_infinite:
        raise InputError(f"{text} is empty")
    return Range(
        low=None if low in minus_infinite else low,
        high=None if high in infinite else high,
        low_open=interval[2] == "(" or low in minus_infinite,
        high_open=interval[4] == ")" or high in infinite,
        whole=bool(interval[1]),
    )
