"""Sums, products and powers as they are written on paper, where a product has no sign."""

from abc import ABC, abstractmethod
from collections.abc import Collection

from ..language._errors import InputError
from ..language._parser import parse
from ..language._printing import to_text
from ..language._tree import RELATIONS, ZERO, Call, Node, Number, Symbol, call
from ._cursor import Cursor
from ._doubts import Doubts
from ._names import Names

EULER = Symbol("E")
ACCENTS = (r"\hat", r"\bar", r"\tilde", r"\mathcal", r"\mathfrak")
_STARTS = ("(", "[", "{", r"\{", r"\lvert", r"\lVert", r"\langle", r"\cases", r"\frac", r"\binom", r"\sqrt", r"\surd")
_BRACE_IT = "Put the whole exponent in braces"
_BIG = (r"\sum", r"\lim")


class Expressions(ABC):
    """`local` holds a definition's parameters. In LaTeX, no raised text can have lost its place."""

    def __init__(self, at: Cursor, names: Names, doubts: Doubts, is_latex: bool, local: Collection[str]) -> None:
        self.at, self.names, self.doubts = at, names, doubts
        self._is_latex, self._local = is_latex, set(local)
        self._bound: list[str] = []

    @abstractmethod
    def _atom(self) -> Node: ...

    def formula(self) -> Node:
        return self._joined("or", "and")

    def _joined(self, word: str, *tighter: str) -> Node:
        parts: list[Node] = []
        while not parts or self.at.take(word) or self.at.take_all(",", word):
            parts.append(self._joined(*tighter) if tighter else self.comparison())
        return parts[0] if len(parts) == 1 else Call(word, tuple(parts))

    def comparison(self) -> Node:
        left, links = self.sum(), list[Call]()
        while relation := self.at.take(*RELATIONS):
            right = self.sum()
            links.append(Call(relation, (left, right)))
            left = right
        if {"<", ">"} <= {link.head[0] for link in links}:
            raise InputError("a chain runs in both directions; write 'for' before a condition, or 'and' between claims")
        return Call("and", tuple(links)) if links[1:] else links[0] if links else left

    def sum(self) -> Node:
        terms: list[Node] = []
        while (sign := self.at.take("+", "-")) or not terms:
            term = self._term()
            terms.append(call("-", term) if sign == "-" else term)
        return call("+", *terms)

    def _term(self) -> Node:
        tree = self._times_adjacent(self._signed())
        while self.at.peek().text in ("*", "/") and not self._rebinds(1):
            operator, right = self.at.advance().text, self._signed()
            if operator == "/" and self._is_factor_next() and self.doubts.second("Bracket the denominator"):
                right = self._times_adjacent(right)
            tree = self._times_adjacent(call(operator, tree, right))
        return tree

    def _times_adjacent(self, tree: Node) -> Node:
        while self._is_factor_next():
            before, after = self.at.peek(-1), self.at.peek()
            factor = self._factor()
            may_be_script = not self._is_latex or before.kind in ("name", "number")
            if after.kind == "number" and isinstance(factor, Number) and may_be_script:
                tree = self._before_number(tree, factor, is_name=before.kind == "name" and not after.spaced)
            elif (
                after.text == r"\frac"
                and before.kind == "number"
                and isinstance(tree, Number)
                and isinstance(factor, Number)
            ):
                tree = call("+" if self.doubts.second("Write the + or the *") else "*", tree, factor)
            else:
                tree = call("*", tree, factor)
        return tree

    def _before_number(self, tree: Node, number: Number, is_name: bool) -> Node:
        """As in x2, whose 2 may have been raised or lowered."""
        *earlier, last = tree.args if isinstance(tree, Call) and tree.head == "*" else (tree,)
        if not self.doubts.second("Write ^ for a power, _ for a subscript, or * for a product"):
            last = Call("**", (last, number))
        elif is_name and isinstance(last, Symbol):
            last = Symbol(f"{last.name}_{to_text(number)}")
        else:
            return call("*", tree, number)
        return call("*", *earlier, last) if earlier else last

    def _is_factor_next(self) -> bool:
        token = self.at.peek()
        is_start = token.kind in ("number", "name", "function") or token.text in (*_STARTS, *_BIG, *ACCENTS, r"\mathbb")
        return is_start and not self._rebinds(0)

    def _rebinds(self, ahead: int) -> bool:
        """A second sum over the same index ends the term of the first."""
        operator, script, *index = (self.at.peek(ahead + k).text for k in range(4))
        return operator in (r"\sum", "max", "min") and script == "_" and index[index[0] == "{"] in self._bound[-1:]

    def _signed(self) -> Node:
        if sign := self.at.take("+", "-"):
            operand = self.at.nested(self._signed)
            return call("-", operand) if sign == "-" else operand
        return self._factor()

    def _factor(self) -> Node:
        is_name = self.at.peek().kind == "name" or self.at.peek().text in ACCENTS
        base = self.at.nested(self._atom)
        tree = self._with_scripts(base)
        return self._after_name(base, tree) if is_name and isinstance(base, Symbol) else tree

    def _with_scripts(self, tree: Node) -> Node:
        if self.at.take("_"):
            if not self.at.take_script("+"):
                raise self.at.unexpected("the + of a positive part")
            tree = Call("max", (tree, ZERO))
        if self.at.take("^"):
            tree = self._power(tree)
        return Call("factorial", (tree,)) if self.at.take("!") else tree

    def _power(self, base: Node) -> Node:
        if self.at.take_script("+"):
            return Call("max", (base, ZERO))
        if [self.at.peek(k).text for k in (0, 1, 3, 4)] == list("{()}"):
            raise InputError("a superscript in brackets is a label: write it as a subscript, or drop the brackets")
        is_enclosed = self.at.peek().text in ("{", "(")
        exponent, after = self._exponent(), self.at.peek()
        may_go_on = not (is_enclosed or self._is_latex or after.spaced) and after.kind == "name"
        if may_go_on and (base == EULER or not isinstance(exponent, Number)) and self.doubts.second(_BRACE_IT):
            exponent = self._times_adjacent(exponent)
        if base == Symbol("e") and self.doubts.second(r"Rename the variable e, or write \exp"):
            base = EULER
        return Call("exp", (exponent,)) if base == EULER else Call("**", (base, exponent))

    def _exponent(self) -> Node:
        if self.at.take("-"):
            return call("-", self.at.nested(self._exponent))
        token = self.at.peek()
        if self._is_latex and token.text.isdigit() and token.text[1:] and self.doubts.second(_BRACE_IT):
            self.at.split_digit()
            self.at.tokens.insert(self.at.position + 1, token._replace(kind="mark", text="*"))
        return self.argument()

    def argument(self) -> Node:
        """Of a command: one token, or a group."""
        token = self.at.peek()
        if token.kind != "name":
            return self.at.nested(self._atom)
        return self._value(self.names.spelling(self.at.advance().text))

    def _value(self, name: str) -> Symbol:
        if name == "E" and (self._is_latex or self.at.peek().text in ("[", "(")):
            raise InputError("E is Euler's number in the plain language: write e for that, and mean for an expectation")
        return EULER if name == "e" and not self._is_given(name) else Symbol(name)

    def _is_given(self, name: str) -> bool:
        return name in self.names.given or name in self._local or name in self._bound

    def _after_name(self, name: Symbol, tree: Node) -> Node:
        """A name before a bracket is a factor only if something else shows that it is a number."""
        if self.at.peek().text != "(" or name.name in ("pi", "E"):
            self.names.values.add(name.name)
        elif not (self._is_given(name.name) or name.name in self.names.values):
            items = self._items()
            if items[1:] and self.names.is_settled:
                raise InputError(f"the function {name.name} is not defined: define it with where")
            if items[1:] or self.doubts.second(
                f"Define {name.name} with where, or declare it, or write * for a product"
            ):
                return Call(to_text(tree), items)
            return call("*", tree, self._with_scripts(items[0]))
        return tree

    def _items(self) -> tuple[Node, ...]:
        """What a pair of brackets holds."""
        closing = {"(": ")", "[": "]", "{": "}", r"\{": r"\}"}[self.at.advance().text]
        items: list[Node] = []
        while not items or self.at.take(",", ";"):
            items.append(self.at.nested(self.formula))
        self.at.expect(closing)
        return tuple(items)

    def _number(self) -> Node:
        text = self.at.advance().text
        e, sign, digits = (self.at.peek(k) for k in range(3))
        is_tight = e.text == "e" and sign.text in ("+", "-") and not (e.spaced or sign.spaced or digits.spaced)
        if is_tight and digits.text.isdigit() and self.doubts.second("Write a power of 10, or * for a product"):
            self.at.position += 3
            text += f"e{sign.text}{digits.text}"
        return parse(text)
