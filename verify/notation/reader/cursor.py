"""A place in a line of tokens."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import TypeVar

from ...language.errors import InputError, TooLarge
from ...language.parser import MAX_NESTING
from .tokens import END, GIVEN, Token, depths, is_unknown_macro

_Read = TypeVar("_Read")
_ADVICE = {
    (r"\approx", "≈", r"\lesssim", "≲", r"\sim", r"\ll", r"\gg"): "state an inequality, with its constant",
    (r"\pm", r"\mp", "±"): "state each sign by itself",
    (r"\sec", r"\csc", r"\cot"): r"write 1/\cos x, 1/\sin x or \cos x/\sin x",
    (r"\dots",): r"write \sum",
    (r"\infty",): "infinity can only be an end of a domain or of an integral, or the point of a limit",
    (GIVEN,): r"its bars do not pair up: write \lvert and \rvert; conditional means are not in the language",
    (r"\arg", r"\argmin", r"\argmax"): "argmin and argmax are not in the language: state the bound for every value",
    (r"\preceq", r"\succeq", r"\prec", r"\succ", r"\otimes", r"\det"): "matrices are not in the language",
}


class Cursor:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = list(tokens)
        self.position = self._nesting = 0

    def peek(self, ahead: int = 0) -> Token:
        place = self.position + ahead
        return self.tokens[place] if 0 <= place < len(self.tokens) else END

    def advance(self) -> Token:
        self.position += 1
        return self.peek(-1)

    def take(self, *texts: str) -> str | None:
        return self.advance().text if self.peek().text in texts else None

    def take_all(self, *texts: str) -> bool:
        """These tokens in a row, or none of them."""
        is_there = all(self.peek(k).text == text for k, text in enumerate(texts))
        self.position += len(texts) * is_there
        return is_there

    def take_script(self, *texts: str) -> str | None:
        """One of these tokens, alone or in braces."""
        return self.take(*texts) or next((text for text in texts if self.take_all("{", text, "}")), None)

    def group(self) -> list[Token]:
        """The bracket that comes next and what it holds, without the closing one."""
        length = sum(1 for _ in takewhile(lambda depth: depth > 0, depths(self.tokens[self.position :])))
        return self.tokens[self.position : self.position + length]

    def script(self) -> list[Token]:
        """What the _ or ^ that comes next holds."""
        return Cursor(self.tokens[self.position + 1 :]).group()[1:] if self.peek(1).text == "{" else [self.peek(1)]

    def split_digit(self) -> None:
        """As TeX does in \\frac12, take only the first digit of a number as the next token."""
        token = self.peek()
        if token.kind == "number" and token.text.isdigit() and token.text[1:]:
            self.tokens[self.position : self.position + 1] = [
                Token("number", t) for t in (token.text[0], token.text[1:])
            ]

    def expect(self, text: str) -> None:
        if not self.take(text):
            raise self.unexpected(f"'{text}'")

    def nested(self, rule: Callable[[], _Read]) -> _Read:
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise TooLarge(f"it is nested more than {MAX_NESTING} deep")
        try:
            return rule()
        finally:
            self._nesting -= 1

    def unexpected(self, wanted: str) -> InputError:
        token, before = self.peek(), " ".join(self.peek(k).text for k in range(-6, 0)).strip()
        found = "the end" if token.kind == "end" else f"'{token.text[:30]}'"
        own_macro = f" (if it is your own macro, write it out, declare {token.text[1:30]}, or define it with where)"
        listed = (f" ({advice})" for marks, advice in _ADVICE.items() if token.text in marks)
        advice = next(listed, own_macro if is_unknown_macro(token) else "")
        return InputError(f"expected {wanted}{f' after {before[-60:]}' if before else ''}, found {found}{advice}")
