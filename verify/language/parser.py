"""Text to tree. Python's own parser will not do: it reads `x^2+1` as `x^(2+1)` and rejects `lambda`."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from .errors import InputError, TooLarge
from .heads import ENTRY, GENERATORS, MEAN, REDUCTIONS, RELATIONS, SUM_OF, VECTOR_OF
from .tree import ONE, ZERO, Call, Node, Number, Symbol, call, variables

MAX_LENGTH = 20_000
MAX_NESTING = 40
MAX_DIGITS = 3_900
KEYWORDS = frozenset({"and", "or", "not", "if", "else", "for", "in"})

_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE](?P<exponent>[-+]?[0-9]+))?)"
    r"|(?P<name>[^\W\d]\w*)"
    r"|(?P<mark>\*\*|<=|>=|==|!=|\S)"
)
_ADVICE = {"=": "write == for equality", "|": "write abs(x)", "!": "write factorial(n)"}


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def parse(text: str) -> Node:
    """The tree of an expression or formula, exactly as written."""
    if len(text) > MAX_LENGTH:
        raise TooLarge(f"the text has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    return _Parser(text).whole()


def is_name(text: str) -> bool:
    return text.isidentifier() and text not in KEYWORDS


class _Parser:
    """Recursive descent, one method for each of Python's precedence levels."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = [self._token(match) for match in _TOKEN.finditer(text)]
        self._tokens.append(_Token("end", "", len(text.rstrip())))
        self._position = 0
        self._nesting = 0

    def whole(self) -> Node:
        tree = self._conditional()
        if self._next.kind != "end":
            raise self._unexpected("an operator")
        return tree

    def _token(self, match: re.Match[str]) -> _Token:
        text, start = match.group(), match.start()
        if match["number"]:
            if len(text) > MAX_DIGITS or abs(int(match["exponent"] or 0)) > MAX_DIGITS:
                raise TooLarge(f"a number has more than {MAX_DIGITS:,} digits")
            return _Token("number", text, start)
        if match["name"] and not text.isidentifier():
            odd = next(i for i in range(len(text)) if not text[: i + 1].isidentifier())
            raise self._error(f"unexpected {text[odd]!r}", start + odd)
        return _Token("name" if is_name(text) else "mark", text, start)

    @property
    def _next(self) -> _Token:
        return self._tokens[self._position]

    def _take(self, *marks: str) -> str | None:
        if self._next.text not in marks:
            return None
        self._position += 1
        return self._tokens[self._position - 1].text

    def _expect(self, mark: str) -> None:
        if not self._take(mark):
            raise self._unexpected(f"'{mark}'")

    def _nested(self, rule: Callable[[], Node]) -> Node:
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise TooLarge(f"the text is nested more than {MAX_NESTING} deep")
        tree = rule()
        self._nesting -= 1
        return tree

    def _conditional(self) -> Node:
        taken = self._disjunction()
        if not self._take("if"):
            return taken
        condition = self._disjunction()
        self._expect("else")
        return Call("if", (condition, taken, self._nested(self._conditional)))

    def _disjunction(self) -> Node:
        return self._joined("or", lambda: self._joined("and", self._comparison))

    def _joined(self, word: str, operand: Callable[[], Node]) -> Node:
        parts = [operand()]
        while self._take(word):
            parts.append(operand())
        return parts[0] if len(parts) == 1 else Call(word, tuple(parts))

    def _comparison(self) -> Node:
        left = self._sum()
        links: list[Node] = []
        while relation := self._take(*RELATIONS):
            right = self._sum()
            links.append(Call(relation, (left, right)))
            left = right
        if not links:
            return left
        return links[0] if len(links) == 1 else Call("and", tuple(links))

    def _sum(self) -> Node:
        sign = self._take("+", "-")
        terms = []
        while True:
            term = self._product()
            terms.append(call("-", term) if sign == "-" else term)
            if not (sign := self._take("+", "-")):
                return call("+", *terms)

    def _product(self) -> Node:
        tree = self._signed()
        while operator := self._take("*", "/"):
            tree = call(operator, tree, self._signed())
        return tree

    def _signed(self) -> Node:
        if sign := self._take("+", "-"):
            operand = self._nested(self._signed)
            return call("-", operand) if sign == "-" else operand
        base = self._atom()
        while self._take("["):
            base = Call(ENTRY, (base, self._nested(self._conditional)))
            self._expect("]")
        return Call("**", (base, self._nested(self._signed))) if self._take("**", "^") else base

    def _atom(self) -> Node:
        token = self._next
        if self._take("("):
            items = self._items(")")
            return items[0] if len(items) == 1 else Call(",", items)
        if self._take("["):
            first = self._nested(self._conditional)
            return (
                self._generator(VECTOR_OF, first, "]")
                if self._next.text == "for"
                else Call(",", self._items("]", first))
            )
        if token.kind not in ("number", "name"):
            raise self._unexpected("a number, a name or '('")
        self._position += 1
        if token.kind == "number":
            value = Fraction(token.text.replace("_", ""))
            return Number(value, None if token.text.isdigit() else token.text)
        return self._call(token.text) if self._take("(") else Symbol(token.text)

    def _call(self, name: str) -> Node:
        if name == "intervals" and self._take(")"):
            return Call(name)
        first = self._nested(self._conditional)
        if self._next.text != "for":
            return Call(name, self._items(")", first))
        if f"{name} for" in GENERATORS:
            return self._generator(f"{name} for", first, ")")
        return Call(name, (self._generator(VECTOR_OF, first, ")"),))

    def _items(self, closing: str, first: Node | None = None) -> tuple[Node, ...]:
        items = [first or self._nested(self._conditional)]
        while self._take(",") and self._next.text != closing:
            items.append(self._nested(self._conditional))
        self._expect(closing)
        return tuple(items)

    def _generator(self, head: str, body: Node, closing: str) -> Node:
        """Several `for` clauses nest, and a last `if` becomes a conditional."""
        clauses: list[tuple[Node, ...]] = []
        while (start := self._next.start) and self._take("for"):
            names = self._names()
            collection = self._nested(self._disjunction)
            earlier = {name for _, *bound in clauses for variable in bound for name in variables(variable)}
            # Inner collections that vary would weigh unequally in a mean, and an empty one has no extreme.
            if clauses and (head not in REDUCTIONS or (head != SUM_OF and earlier & variables(collection))):
                raise self._error("this cannot take a second 'for'; nest one generator in another", start)
            clauses.append((collection, *names))

        def over(term: Node) -> Node:
            for clause in reversed(clauses):
                term = Call(head, (term, *clause))
            return term

        tree = over(body)
        if self._take("if"):
            if head not in (SUM_OF, MEAN):
                raise self._error("only sum and mean take a filter; write a conditional before 'for'", start)
            condition = self._nested(self._disjunction)
            tree, share = (over(Call("if", (condition, term, ZERO))) for term in (body, ONE))
            tree = tree if head == SUM_OF else call("/", tree, share)
        self._expect(closing)
        return tree

    def _names(self) -> list[Symbol]:
        """What stands between `for` and `in`."""
        bracketed = self._take("(")
        names: list[Symbol] = []
        while not names or self._take(","):
            if self._next.kind != "name" or Symbol(self._next.text) in names:
                raise self._unexpected("a new name")
            names.append(Symbol(self._next.text))
            self._position += 1
        for mark in (")", "in") if bracketed else ("in",):
            self._expect(mark)
        return names

    def _unexpected(self, wanted: str) -> InputError:
        token = self._next
        found = "the end" if token.kind == "end" else repr(token.text[:20])
        advice = _ADVICE.get(token.text)
        if token.text == "for":
            advice = "a generator is the only argument, as in sum(e for i in range(n))"
        elif wanted == "an operator" and (token.kind != "mark" or token.text == "("):
            advice = "write * for a product"
        problem = f"expected {wanted}, found {found}" + (f" ({advice})" if advice else "")
        return self._error(problem, token.start)

    def _error(self, problem: str, column: int) -> InputError:
        first = max(0, column - 50)
        excerpt = "".join(c if c.isprintable() else " " for c in self._text[first : column + 30])
        caret = " " * (column - first) + "^"
        return InputError(f"syntax error at column {column + 1}: {problem}\n  {excerpt}\n  {caret}")
