"""What has a shape of its own on paper: fractions, roots, bars, cases and limits."""

import math
import re
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import takewhile

from ...language.binding import substitute
from ...language.domains import Range
from ...language.errors import InputError
from ...language.heads import MAXIMUM, MINIMUM, SUM_OF
from ...language.tree import ONE, ZERO, Call, Node, Number, Symbol, call, difference, number, rational_value, variables
from .brackets import ACCENTS, lone_argument
from .cursor import Cursor
from .heads import INFIMUM, INFINITY, INTEGRAL, PRODUCT, SUPREMUM, interval
from .indices import shifted
from .sums import Sums
from .tokens import OPENING, Token, depths

MAX_FALLING = 12  # up to this k, a binomial is written as a polynomial in n
_REDUCTIONS = {r"\sum": SUM_OF, "max": MAXIMUM, "min": MINIMUM, r"\prod": PRODUCT}
_REDUCTIONS |= {r"\sup": SUPREMUM, r"\inf": INFIMUM}
_DIFFERENTIAL = Token("mark", r"\differential")


class Reader(Sums):
    def _atom(self) -> Node:
        tree = self._lone_atom()
        start, is_vector = self.at.position, self._at_entry(tree, ZERO) != tree and not variables(tree) & self._local
        if self.at.take("^") and self.at.take_script(r"\top", *["T"] * is_vector) and self._is_factor_next():
            return self._dot(tree, self._lone_atom())
        self.at.position = start
        return tree

    def _lone_atom(self) -> Node:
        token = self.at.peek()
        if self.at.take_all("1", "_"):
            return Call("if", (self.argument(), ONE, ZERO))
        if token.text in _REDUCTIONS and self.at.peek(1).text in ("_", "^"):
            return self._reduction(_REDUCTIONS[self.at.advance().text])
        if token.text in ("arg", "argmin", "argmax") and not self._is_given(token.text):
            raise InputError("argmin and argmax are not in the language: state the bound for every value")
        if token.kind == "number":
            return self._number()
        if token.kind == "function":
            return self._function()
        if token.kind == "name" or token.text in ACCENTS:
            return self._named()
        lone = lone_argument(self.at) if token.text in ("[", r"\{") and self.at.position != self._operand_at else ()
        if lone and self.at.peek(len(lone) + 2).text not in ("_", "^"):
            brackets = f"{token.text}...{OPENING[token.text]}"
            raise InputError(f"{brackets} around one value could be its whole or its fractional part")
        if token.text in ("(", "[", "{", r"\{"):
            items = self._items()
            return items[0] if len(items) == 1 else Call(",", items)
        if token.text not in _SHAPES:
            raise self.at.unexpected("a number, a name or a bracket")
        self.at.advance()
        return _SHAPES[token.text](self)

    def _two_arguments(self) -> list[Node]:
        parts = []
        for _ in range(2):
            self.at.split_digit()
            parts.append(self.argument())
        return parts

    def _fraction(self) -> Node:
        start = self.at.position - 1
        for d in ("d", r"\partial"):
            for order, raised in ((1, ()), (2, ("^", "2")), (2, ("^", "{", "2", "}"))):
                is_variable_next = self.at.peek(5 + len(raised)).kind == "name" or d != "d"
                if is_variable_next and self.at.take_all("{", d, *raised, "}", "{", d):
                    return self._derivative(order, raised, start)
        top, bottom = self._two_arguments()
        if not self._is_given("d") and all(map(_is_differential, (top, bottom))):
            raise InputError(r"write a derivative as \frac{d}{dx} before its function")
        return call("/", top, bottom)

    def _derivative(self, order: int, raised: Sequence[str], start: int) -> Node:
        variable = Symbol(self.name())
        if not self.at.take_all(*raised, "}"):
            raise self.at.unexpected("the end of the derivative")
        tree = self._operand("diff", variable.name, start)
        if variable.name not in variables(tree):
            for name in sorted(name for name in variables(tree) - {"pi", "E"} if not self._is_given(name)):
                self._refuse(f"{name} could be a constant, or a function of {variable.name}: declare or define it")
        for _ in range(order):
            tree = Call("diff", (tree, variable))
        return tree

    def _binomial(self) -> Node:
        """It is 0 where there are too few to choose from."""
        n, k = self._two_arguments()
        top, left, right = (Call("factorial", (part,)) for part in (n, k, difference(n, k)))
        usual = call("/", top, call("*", left, right))
        count, spare = rational_value(k), rational_value(difference(n, k))
        if count is not None and spare is not None and min(count, spare) >= 0:
            return usual
        if count is not None and count in range(1, MAX_FALLING + 1):
            falling = reduce(lambda product, j: call("*", product, shifted(n, -j)), range(1, int(count)), n)
            return call("/", falling, number(math.factorial(int(count))))
        is_inside = Call("and", (Call("<=", (ZERO, k)), Call("<=", (k, n))))
        return Call("if", (is_inside, usual, call("*", ZERO, top)))  # a negative n has two conventions

    def _root(self) -> Node:
        degree = self._items()[0] if self.at.peek().text == "[" else None
        self.at.split_digit()
        inside = self.argument()
        if degree is None:
            return Call("sqrt", (inside,))
        root, mirrored = (Call("**", (part, call("/", ONE, degree))) for part in (inside, call("-", inside)))
        if not (isinstance(degree, Number) and degree.value % 2 == 1) or (
            isinstance(inside, Number) and inside.value >= 0
        ):
            return root
        return Call("if", (Call(">=", (inside, ZERO)), root, call("-", mirrored)))  # an odd root keeps the sign

    def _surd(self) -> Node:
        """Pasting loses the bar. A root of 1, or of a square, is pointless unless the bar went on."""
        if self.at.peek().text in ("(", "[", "{"):
            return Call("sqrt", self._items())
        inside = self._bare_argument(takes_coefficient=False)
        is_pointless = inside == ONE or (isinstance(inside, Call) and inside.head == "**")
        if is_pointless and self.at.peek().text in ("+", "-") and self.doubts.second("Bracket what is under the root"):
            inside = call("+", inside, self.sum())
        return Call("sqrt", (inside,))

    def _magnitude(self) -> Node:
        is_double, inside = self.at.peek().text == r"\lvert", self.sum()
        self.at.expect(r"\rvert")
        if is_double and isinstance(inside, Call) and inside.head == "abs":
            return self._norm_of(inside.args[0])
        return Call("abs", (inside,))

    def _norm(self) -> Node:
        inside = self.sum()
        self.at.expect(r"\rVert")
        return self._norm_of(inside)

    def _limit(self) -> Node:
        start = self.at.position - 1
        if not self.at.take_all("_", "{"):
            raise self.at.unexpected(r"_{x \to a}")
        variable = Symbol(self.name())
        self.at.expect(r"\to")
        point, side = self._approached()
        self.at.expect("}")
        self.names.summed.add(variable.name)
        body = self._operand("limit", variable.name, start)
        if side:  # the other side is folded onto this one
            distance = Call("abs", (difference(variable, point),))
            step = distance if side == "+" else call("-", distance)
            body = substitute(body, {variable.name: step if point == ZERO else call("+", point, step)})
        return Call("limit", (body, variable, point))

    def _approached(self) -> tuple[Node, str | None]:
        """The point of a limit, and the sign of its side if it is written as in 0^+."""
        tokens = self.at.tokens
        inside = sum(1 for _ in takewhile(lambda depth: depth >= 0, depths(tokens[self.at.position :])))
        written = "".join(token.text for token in tokens[self.at.position : self.at.position + inside])
        if not (mark := re.search(r"\^(\{[-+]\}|[-+])$", written)):
            return self.end(), None
        from_end = self.at.position + inside - len(mark[0]) - len(tokens)
        caret, tokens[from_end] = tokens[from_end], Token("mark", "}")  # so that it is not read as a power
        try:
            point = self.sum()
        finally:
            tokens[from_end] = caret
        self.at.expect("^")
        return point, self.at.take_script("+", "-")

    def _rounded(self) -> Node:
        opening, inside = self.at.peek(-1).text, self.sum()
        self.at.expect(OPENING[opening])
        return Call("floor" if opening == r"\lfloor" else "ceil", (inside,))

    def _integral(self) -> Node:
        ends: dict[str, Node] = {}
        if self.at.take_all("_", "{", r"\mathbb", "{", "R", "}", "}") or self.at.take_all(
            "_", r"\mathbb", "{", "R", "}"
        ):
            ends = {"_": call("-", INFINITY), "^": INFINITY}
        while script := self.at.take("_", "^"):
            is_braced = self.at.take("{")
            self.at.split_digit() if not is_braced else None
            ends[script] = self.end() if is_braced else INFINITY if self.at.take(r"\infty") else self.argument()
            self.at.expect("}") if is_braced else None
        self._lower_the_differential()
        rest, owed = self.at.tokens[self.at.position :], 1
        for place, (token, depth) in enumerate(zip(rest, depths(rest), strict=True)):
            is_differential = token.text in ("d", _DIFFERENTIAL.text) and self.at.peek(place + 1).kind == "name"
            owed += (depth == 0) * ((token.text == r"\int") - is_differential)
            if not owed and place and len(ends) == 2:
                self.at.tokens[self.at.position + place] = _DIFFERENTIAL
                variable = self.names.spelling(self.at.peek(place + 1).text)
                with self.binding(variable):
                    body = self.sum()
                self.at.expect(_DIFFERENTIAL.text)
                self.at.advance()
                return Call(INTEGRAL, (body, interval(Range(ends["_"], ends["^"])), Symbol(variable)))
            if depth < 0 or not owed:
                break
        raise InputError(r"an integral needs both ends and a differential, as in \int_0^1 x \, dx")

    def _lower_the_differential(self) -> None:
        """One that ends the numerator of the integrand, as in dx/x, is put after the fraction."""
        at, start = self.at, self.at.position
        if at.peek().text != r"\frac" or at.peek(1).text != "{":
            return
        middle = start + 2 + len(Cursor(at.tokens[start + 1 :]).group())
        end, (d, name) = middle + 1 + len(Cursor(at.tokens[middle:]).group()), at.tokens[middle - 3 : middle - 1]
        if d.text == "d" and name.kind == "name" and not self._is_given("d"):
            one = [Token("number", "1")] * (middle == start + 5)
            at.tokens[middle - 3 : end] = [*one, *at.tokens[middle - 1 : end], d, name]

    def _indicator(self) -> Node:
        if not self.at.take_script("1", "I"):
            self.at.position -= 1
            raise self.at.unexpected("a number, a name or a bracket")
        self.at.take("_")
        return Call("if", (self.argument(), ONE, ZERO))

    def _cases(self) -> Node:
        """Where no condition holds, there is no value."""
        value = self.sum()
        while self.at.take(",", "&", "if", "for"):
            pass
        condition = None if self.at.take("otherwise") else self.formula()
        while self.at.take(",", ".", ";", "\\\\"):
            pass
        if condition is None:
            self.at.expect(r"\endcases")
            return value
        other = Call("/", (ZERO, ZERO)) if self.at.take(r"\endcases") else self.at.nested(self._cases)
        return Call("if", (condition, value, other))


def _is_differential(tree: Node) -> bool:
    return (
        _is_differential(tree.args[0]) if isinstance(tree, Call) and tree.head in ("*", "**") else tree == Symbol("d")
    )


_SHAPES: dict[str, Callable[[Reader], Node]] = {
    r"\frac": Reader._fraction,
    r"\binom": Reader._binomial,
    r"\sqrt": Reader._root,
    r"\surd": Reader._surd,
    r"\lvert": Reader._magnitude,
    r"\lVert": Reader._norm,
    r"\langle": Reader._inner_product,
    r"\lim": Reader._limit,
    r"\lfloor": Reader._rounded,
    r"\lceil": Reader._rounded,
    r"\int": Reader._integral,
    r"\mathbb": Reader._indicator,
    r"\cases": Reader._cases,
}
