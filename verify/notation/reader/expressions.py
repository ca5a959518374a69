"""Sums, products and powers as they are written on paper, where a product has no sign."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ...language.domains import Range
from ...language.errors import InputError
from ...language.heads import RELATIONS
from ...language.parser import parse
from ...language.printing import to_text
from ...language.tree import ZERO, Call, Node, Number, Symbol, call, is_whole, variables
from .brackets import ACCENTS, BRACKETS, lone_argument, lone_term, refuse_commas_in_numbers
from .cursor import Cursor
from .doubts import Doubts
from .ellipsis import with_dots_filled
from .heads import INFINITY
from .names import GREEK, Names
from .tokens import BIG_OPERATORS, OPENING, Token, ends_operand

EULER = Symbol("E")
_STARTS: tuple[str, ...] = (
    "(",
    "[",
    "{",
    r"\{",
    r"\lvert",
    r"\lVert",
    r"\langle",
    r"\cases",
    r"\frac",
    r"\binom",
    r"\sqrt",
    r"\surd",
)
_STARTS += (r"\lfloor", r"\lceil", r"\nabla", r"\arg", r"\Pr", r"\mathbb", *BIG_OPERATORS, *ACCENTS)
_SPECIAL = {"Phi": "normal_cdf", "Gamma": "gamma"}
_BRACE_IT = "Put the whole exponent in braces"
_NUMERAL_FRACTION = re.compile(r"\\frac (\d\d |(\d |\{ \d+ \} )(\d|\{ \d+ \}))")


class Stop(NamedTuple):
    """A place between two factors, at which an operator's term might end."""

    position: int
    tree: Node  # the product so far
    is_marked: bool  # by a sign, a closing bracket or another operator


class Expressions(ABC):
    """`local` holds a definition's parameters. In LaTeX, no raised text can have lost its place."""

    def __init__(self, at: Cursor, names: Names, doubts: Doubts, is_latex: bool, local: Collection[str]) -> None:
        self.at, self.names, self.doubts = at, names, doubts
        self._is_latex, self._local = is_latex, set(local)
        self._bound: list[str] = []
        self._tight_at = -1  # the place of the last denominator or unbracketed argument
        self._operand_at = -1  # the place of the last operator's term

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
            if sign == "+" and terms and self.at.take_all(r"\dots", "+"):
                terms = with_dots_filled(terms, self._term())
                continue
            term = self._term()
            terms.append(call("-", term) if sign == "-" else term)
        return call("+", *terms)

    def end(self) -> Node:
        """Of an interval, or the point of a limit."""
        if self.at.take_all("-", r"\infty"):
            return call("-", INFINITY)
        return INFINITY if self.at.take(r"\infty") or self.at.take_all("+", r"\infty") else self.sum()

    @contextmanager
    def binding(self, *names: str) -> Iterator[None]:
        count = len(self._bound)
        self._bound += names
        try:
            yield
        finally:
            del self._bound[count:]

    def _term(self, stops: list[Stop] | None = None) -> Node:
        stops = [] if stops is None else stops
        tree = self._times_adjacent(self._signed(), stops)
        while self.at.peek().text in ("*", "/") and not self._rebinds(1):
            stops.append(Stop(self.at.position, tree, is_marked=True))
            operator = self.at.advance().text
            right = self._tight() if operator == "/" else self._signed()
            if operator == "/" and self._is_factor_next() and self.doubts.second("Bracket the denominator"):
                right = self._times_adjacent(right, [])
            tree = self._times_adjacent(call(operator, tree, right), stops)
        return tree

    def _tight(self) -> Node:
        self._tight_at = self.at.position
        return self._signed()

    def _times_adjacent(self, tree: Node, stops: list[Stop]) -> Node:
        while self._is_factor_next():
            before, after = self.at.peek(-1), self.at.peek()
            is_closed = before.text in OPENING.values() and before.text != "}"
            stops.append(Stop(self.at.position, tree, is_closed or self._is_operator_next()))
            factor = self._factor()
            may_be_script = not self._is_latex or before.kind in ("name", "number")
            if after.kind == "number" and isinstance(factor, Number) and may_be_script:
                tree = self._before_number(tree, factor, is_name=before.kind == "name" and not after.spaced)
            else:
                tree = call("*", tree, factor)
        return tree

    def _is_operator_next(self) -> bool:
        first, second, third = (self.at.peek(k).text for k in range(3))
        is_derivative = (first, second) == (r"\frac", "{") and third in ("d", r"\partial")
        return first in BIG_OPERATORS or is_derivative or (first in ("max", "min") and second == "_")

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
        is_start = token.kind in ("number", "name", "function") or token.text in _STARTS
        return is_start and not self._rebinds(0)

    def _rebinds(self, ahead: int) -> bool:
        """A second sum over the same index ends the term of the first."""
        operator, script, *index = (self.at.peek(ahead + k).text for k in range(4))
        return (
            operator in (r"\sum", r"\prod", r"\sup", r"\inf", "max", "min")
            and script == "_"
            and index[index[0] == "{"] in self._bound[-1:]
        )

    def _signed(self) -> Node:
        if sign := self.at.take("+", "-"):
            operand = self.at.nested(self._signed)
            return call("-", operand) if sign == "-" else operand
        return self._factor()

    def _factor(self) -> Node:
        before, first = self.at.peek(-1), self.at.peek()
        base = self.at.nested(self._atom)
        if first.text.isdigit() and isinstance(base, Number) and (fraction := self._fraction_of_a_mixed_number()):
            return call("+", base, fraction)
        tree = self._with_scripts(base)
        is_name = first.kind == "name" or first.text in ACCENTS
        return self._after_name(base, tree, before, first) if is_name and isinstance(base, Symbol) else tree

    def _fraction_of_a_mixed_number(self) -> Node | None:
        texts = "".join(self.at.peek(k).text + " " for k in range(7))
        is_one = _NUMERAL_FRACTION.match(texts) and self.doubts.second("Write the + or the *")
        return self.at.nested(self._atom) if is_one else None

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
        self._refuse_a_label()
        is_bare_e = base == Symbol("e") and self.at.peek(-2).font == "italic" and self.at.peek(-2).text == "e"
        is_enclosed, is_t = self.at.peek().text in ("{", "("), self.at.take_script("T")
        exponent, after = Symbol(self.names.spelling("T")) if is_t else self._exponent(), self.at.peek()
        may_transpose = is_t and variables(base) - {"E"} and self._is_factor_next()
        if may_transpose and self.names.is_settled and not self._is_a_number("T"):
            raise InputError(
                f"{to_text(base)}^T could be a transpose or a power: declare the vectors as vector(K), or declare T"
            )
        if base == EULER and "i" in variables(exponent) and self.names.is_settled and not self._is_given("i"):
            raise InputError("i could be the imaginary unit, which the language lacks; if it is a variable, declare it")
        may_go_on = not (is_enclosed or self._is_latex or after.spaced) and after.kind == "name"
        if may_go_on and (base == EULER or not isinstance(exponent, Number)) and self.doubts.second(_BRACE_IT):
            exponent = self._times_adjacent(exponent, [])
        is_whole_power = isinstance(exponent, Number) or is_whole(exponent, self._integers)
        if is_bare_e and not is_whole_power and self.doubts.second(r"Write (e) for the variable, or \exp"):
            base = EULER
        return Call("exp", (exponent,)) if base == EULER else Call("**", (base, exponent))

    def _refuse_a_label(self) -> None:
        if [self.at.peek(k).text for k in (0, 1, 3, 4)] == list("{()}"):
            raise InputError("a superscript in brackets is a label: write it as a subscript, or drop the brackets")

    def _exponent(self) -> Node:
        if self.at.take("-"):
            if self._is_latex and self.at.peek().spaced:
                raise InputError(
                    r"a raised minus could be a negative part, or begin an exponent: write \max, or braces"
                )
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
        name = self.names.spelling(self.at.advance().text)
        self._note_font(name, token)
        return self._value(name, token)

    def _note_font(self, name: str, token: Token) -> None:
        """A word is the same in any font but bold, and so is Euler's number."""
        is_letter = len(token.text) == 1 or token.text in GREEK
        if name not in self._bound and (token.font == "bold" or (is_letter and not self._is_euler(name, token))):
            self.names.fonts[name].add("upright" if token.font == "text" else token.font)

    def _value(self, name: str, token: Token) -> Symbol:
        if name == "E" and (self._is_latex or self._is_factor_next()):
            raise InputError("E is Euler's number in the plain language: write e for that, and mean for an expectation")
        return EULER if self._is_euler(name, token) else Symbol(name)

    def _is_euler(self, name: str, token: Token) -> bool:
        return name == "e" and (token.font in ("upright", "text") or not self._is_given(name))

    def _is_given(self, name: str) -> bool:
        return name in self.names.given or name in self._local or name in self._bound

    @property
    def _integers(self) -> frozenset[str]:
        declared = (name for name, domain in self.names.domains.items() if isinstance(domain, Range) and domain.whole)
        return frozenset({*declared, *self._bound})

    def _is_a_number(self, name: str) -> bool:
        return self._is_given(name) or name in self.names.values or name in ("pi", "E")

    def _after_name(self, name: Symbol, tree: Node, before: Token, first: Token) -> Node:
        """A name beside a factor is a factor too only if something else shows that it is a number."""
        if self.at.peek().text in BRACKETS:
            return self._before_bracket(name.name, tree)
        is_word = first.font != "italic" and len(first.text) > 1 and first.text not in GREEK
        is_operator = is_word or name.name in ("Delta", "Δ") or first.text in ("Sigma", "Σ", "Pi", "Π")
        is_trailing = first.spaced and self.at.peek().kind == "end"
        is_note = is_word and ends_operand(before) and (first.font == "text" or is_trailing)
        if not (is_note or (is_operator and self._is_factor_next())):
            self.names.values.add(name.name)
        elif self.names.is_settled and not self._is_a_number(name.name):
            raise InputError(
                f"{name.name} could be a factor, or {'a remark' if is_note else 'an operator on what follows'}:"
                " declare it, define it with where, or write * for a product"
            )
        return tree

    def _before_bracket(self, name: str, tree: Node) -> Node:
        """A product needs no brackets around one name or number, so those suggest a function."""
        lone = lone_argument(self.at)
        seen = self.names.arguments[name]
        term = lone or lone_term(self.at)
        seen |= {term} if term else set()
        has_script = self.at.peek(len(lone) + 2).text in ("^", "_", "!")
        is_known = self._is_given(name)
        is_applied = (has_script or len(seen) > 1 or not is_known) if lone else (len(seen) > 1 and not is_known)
        if self._is_a_number(name) and not is_applied:
            return tree
        if name in ("O", "o", "O_cal", "O_tilde", "O_cal_tilde", "Omega", "Theta") and not is_known:
            raise InputError(f"{name}(...) could be big-O, which is not in the language: state the constant")
        items = self._items()
        if name in _SPECIAL and tree == Symbol(name) and not (items[1:] or self._is_a_number(name)):
            return self._with_scripts(Call(_SPECIAL[name], items))
        if items[1:] and self.names.is_settled:
            raise InputError(f"the function {name} is not defined: define it with where")
        declare = "" if self._is_given(name) or name in ("pi", "E") else ", or declare it"
        if items[1:] or self.doubts.second(f"Define {name} with where{declare}, or write * for a product"):
            return self._with_scripts(Call(to_text(tree), items))
        return call("*", tree, self._with_scripts(items[0]))

    def _items(self) -> tuple[Node, ...]:
        """What a pair of brackets holds."""
        closing = OPENING[self.at.advance().text]
        items: list[Node] = []
        commas: list[int] = []
        while not items or self.at.take(",", ";"):
            commas += [self.at.position - 1] * bool(items)
            items.append(self.at.nested(self.formula))
        self.at.expect(closing)
        refuse_commas_in_numbers(self.at.tokens, commas)
        return tuple(items)

    def _number(self) -> Node:
        text = self.at.advance().text
        e, sign, digits = (self.at.peek(k) for k in range(3))
        is_tight = e.text in ("e", "E") and sign.text in ("+", "-") and not (e.spaced or sign.spaced or digits.spaced)
        if is_tight and digits.text.isdigit() and self.doubts.second("Write a power of 10, or * for a product"):
            self.at.position += 3
            text += f"e{sign.text}{digits.text}"
        return parse(text)
