"""Text to tree. Python's own parser will not do: it reads `x^2+1` as `x^(2+1)` and rejects `lambda`."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from .errors import InputError, TooLarge
from .heads import APPLY, BINDERS, ENTRY, FILTER, INTEGRAL, RELATIONS, VECTOR_OF
from .tree import Call, Node, Number, Symbol, call, number

MAX_LENGTH = 20_000
MAX_NESTING = 40
MAX_DIGITS = 3_900
KEYWORDS = frozenset({"and", "or", "not", "if", "else", "for", "in"})

_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE](?P<exponent>[-+]?[0-9]+))?)"
    r"|(?P<name>[^\W\d]\w*)"
    r"|(?P<mark>\*\*|<=|>=|==|!=|\S)"
)
_QUOTES = ('"', "'", "\u201c", "\u201d", "\u2018", "\u2019")


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def parse(text: str) -> Node:
    """The tree of an expression or formula, exactly as written."""
    if len(text) > MAX_LENGTH:
        raise TooLarge(f"the text has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    return _parsed(text)


@lru_cache(maxsize=4096)
def _parsed(text: str) -> Node:
    return Parser(text).whole()


def is_name(text: str) -> bool:
    return text.isidentifier() and text not in KEYWORDS


class Parser:
    """Recursive descent, one method for each of Python's precedence levels."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = [self._token(match) for match in _TOKEN.finditer(text)]
        self._tokens.append(_Token("end", "", len(text.rstrip())))
        self._position, self.next = 0, self._tokens[0]
        self._nesting = 0

    def whole(self) -> Node:
        tree = self.expression()
        if self.next.kind != "end":
            raise self.unexpected("an operator")
        return tree

    def _token(self, match: re.Match[str]) -> _Token:
        text, start = match.group(), match.start()
        if match["number"]:
            if len(text) > MAX_DIGITS or abs(int(match["exponent"] or 0)) > MAX_DIGITS:
                raise TooLarge(f"a number has more than {MAX_DIGITS:,} digits")
            return _Token("number", text, start)
        if match["name"] and not text.isidentifier():
            odd = next(i for i in range(len(text)) if not text[: i + 1].isidentifier())
            raise self.error(f"unexpected {text[odd]!r}", start + odd)
        return _Token("name" if is_name(text) else "mark", text, start)

    @property
    def following(self) -> _Token:
        return self._tokens[min(self._position + 1, len(self._tokens) - 1)]

    def take(self, *marks: str) -> str | None:
        return self._advance() if self.next.text in marks else None

    def _advance(self) -> str:
        text, self.next, self._position = self.next.text, self.following, self._position + 1
        return text

    def expect(self, mark: str) -> None:
        if not self.take(mark):
            raise self.unexpected(f"'{mark}'")

    def nested(self, rule: Callable[[], Node]) -> Node:
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise TooLarge(f"the text is nested more than {MAX_NESTING} deep")
        tree = rule()
        self._nesting -= 1
        return tree

    def expression(self) -> Node:
        taken = self.disjunction()
        if not self.take("if"):
            return taken
        condition = self.disjunction()
        self.expect("else")
        return Call("if", (condition, taken, self.nested(self.expression)))

    def disjunction(self) -> Node:
        return self._joined("or", lambda: self._joined("and", self._comparison))

    def _joined(self, word: str, operand: Callable[[], Node]) -> Node:
        parts = [operand()]
        while self.take(word):
            parts.append(operand())
        return parts[0] if len(parts) == 1 else Call(word, tuple(parts))

    def _comparison(self) -> Node:
        if self.take("not"):
            return Call("not", (self.nested(self._comparison),))
        left = self._sum()
        is_negated = self.following.text == "in" and self.take("not")
        if self.take("in"):
            membership = Call("in", (left, self._sum()))
            return Call("not", (membership,)) if is_negated else membership
        links: list[Node] = []
        while relation := self.take(*RELATIONS):
            right = self._sum()
            links.append(Call(relation, (left, right)))
            left = right
        if not links:
            return left
        return links[0] if len(links) == 1 else Call("and", tuple(links))

    def _sum(self) -> Node:
        sign = self.take("+", "-")
        terms = []
        while True:
            term = self._product()
            terms.append(call("-", term) if sign == "-" else term)
            if not (sign := self.take("+", "-")):
                return call("+", *terms)

    def _product(self) -> Node:
        tree = self._signed()
        while operator := self.take("*", "/"):
            tree = call(operator, tree, self._signed())
        return tree

    def _signed(self) -> Node:
        if sign := self.take("+", "-"):
            operand = self.nested(self._signed)
            return call("-", operand) if sign == "-" else operand
        is_named, base = self.next.kind == "name", self.operand()
        while opening := self.take("[", *"(" * (is_named or getattr(base, "head", "") in (ENTRY, APPLY, "if"))):
            base = Call(ENTRY if opening == "[" else APPLY, (base, self.nested(self.expression)))
            self.expect("]" if opening == "[" else ")")
        return Call("**", (base, self.nested(self._signed))) if self.take("**", "^") else base

    def operand(self) -> Node:
        token = self.next
        if self.take("("):
            items = self._items(")")
            return items[0] if len(items) == 1 else Call(",", items)
        if self.take("["):
            first = self.nested(self.expression)
            return (
                self._generator(VECTOR_OF, first, "]")
                if self.next.text == "for"
                else Call(",", self._items("]", first))
            )
        if self.take(*_QUOTES):
            from .abstract.domains import read_quoted

            return read_quoted(self, _QUOTES)
        if token.kind not in ("number", "name"):
            raise self.unexpected("a number, a name or '('")
        if self._advance().isdecimal():
            return number(int(token.text))
        if token.kind == "number":
            return Number(Fraction(token.text.replace("_", "")), token.text)
        return self._call(token.text) if self.take("(") else Symbol(token.text)

    def _call(self, name: str) -> Node:
        if name == "intervals" and self.take(")"):
            return Call(name)
        first = self.nested(self.expression)
        if self.next.text != "for":
            return Call(name, self._items(")", first))
        if f"{name} for" in BINDERS.keys() - {FILTER, INTEGRAL}:
            return self._generator(f"{name} for", first, ")")
        return Call(name, (self._generator(VECTOR_OF, first, ")"),))

    def _items(self, closing: str, first: Node | None = None) -> tuple[Node, ...]:
        items = [first or self.nested(self.expression)]
        while self.take(",") and self.next.text != closing:
            items.append(self.nested(self.expression))
        self.expect(closing)
        return tuple(items)

    def _generator(self, head: str, body: Node, closing: str) -> Node:
        from .loop_parser import read_loop

        return read_loop(self, head, body, closing)

    def unexpected(self, wanted: str) -> InputError:
        from .advice import unexpected_token

        return self.error(unexpected_token(wanted, self.next.kind, self.next.text), self.next.start)

    def error(self, problem: str, column: int) -> InputError:
        from .advice import syntax_error

        return syntax_error(problem, self._text, column)
