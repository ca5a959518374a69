"""What a pair of brackets seems to hold, judged by its tokens alone."""

import re
from collections.abc import Sequence

from ...language.errors import InputError
from .cursor import Cursor
from .tokens import OPENING, Token

ACCENTS = (r"\hat", r"\bar", r"\tilde", r"\mathcal", r"\mathfrak")
BRACKETS = ("(", "[", r"\{")
MAX_NAME_TOKENS = 16
_LONE = re.compile(r"(a|~a|~\{a\})(_a|_\{[a+-]+\}|'|\^\*|\^\{\*\})*")  # a for a name or a number, ~ for an accent


def lone_argument(at: Cursor) -> tuple[str, ...]:
    """The texts inside the brackets that come next, if those hold one name or number."""
    closing, shape = OPENING[at.peek().text], ""
    for token in (at.peek(k) for k in range(1, MAX_NAME_TOKENS)):
        if token.text == closing:
            return tuple(at.peek(k + 1).text for k in range(len(shape))) if _LONE.fullmatch(shape) else ()
        shape += "a" if token.kind in ("name", "number") else "~" if token.text in ACCENTS else token.text[:1]
    return ()


def lone_term(at: Cursor) -> tuple[str, ...]:
    """The texts inside the brackets that come next, if those hold no sum and no fraction."""
    texts = tuple(token.text for token in at.group()[1:])
    return () if {"+", "-", "/", r"\frac"} & set(texts[1:]) or texts[:1] == (r"\frac",) else texts


def refuse_commas_in_numbers(tokens: Sequence[Token], commas: Sequence[int]) -> None:
    """`commas` has the places of those that part the items of one pair of brackets."""
    stands_out = any(tokens[place + 1].spaced for place in commas)
    for left, comma, right in (tokens[place - 1 : place + 2] for place in commas):
        if left.kind == right.kind == "number" and not (comma.spaced or right.spaced):
            is_group = len(right.text.partition(".")[0]) == 3 and left.text != "0"
            if stands_out or (is_group and len(commas) > 1) or (right.text[0] == "0" and right.text[1:2].isdigit()):
                raise InputError(
                    f"it is ambiguous: {left.text},{right.text} could be one number or two."
                    " Write a number without a comma, or put a space after it"
                )
