"""Sequences, unknown functions and the vectors of a space, told apart by their use."""

import re
from collections.abc import Collection
from itertools import chain

from ...language.errors import InputError
from ...language.heads import APPLY, ENTRY
from ...language.printing import to_text
from ...language.tree import ZERO, Call, Node, Number, Symbol, number, variables, walk
from .atoms import Reader
from .brackets import ACCENTS, BRACKETS, lone_argument
from .cursor import Cursor
from .doubts import Doubts
from .expressions import EULER
from .heads import DERIVATIVE, EVERYWHERE, GRADIENT, INNER, NORM
from .indices import vectors_read
from .names import GREEK, Names
from .tokens import Token
from .usage import Usage, peeled, root_name

INDEX_LETTERS = (*"ijklmnstKNT", "tau")
_USUAL_FUNCTIONS = ("f", "g", "h", "F", "H", "phi", "psi", "Phi", "Psi", "ell")
_BIG_O = re.compile(r"(O|o|Omega|Theta)(_(cal|tilde|bold|p|P))*")
_STEP = re.compile(r"[a-z]([-+]\d)?|\d|T|K|N")
_TRANSPOSES = (r"\top", "T", r"\dagger")


class NoMatrices(InputError):
    """Their products do not commute, so not even the algebra around one is read."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} seems to be a matrix, and matrices are not in the language")


class Unknowns(Reader):
    """It leaves the sorts open: see `sorts.py`. What is declared as vector(K), or is defined, is read as ever."""

    def __init__(
        self, at: Cursor, names: Names, doubts: Doubts, is_latex: bool, local: Collection[str], usage: Usage
    ) -> None:
        super().__init__(at, names, doubts, is_latex, local)
        self.usage = usage

    def _is_declared(self, ahead: int = 0) -> bool:
        name = self.names.spelling(self.at.peek(ahead).text)
        return name in self.names.lengths or name in self.names.functions

    def _lone_atom(self) -> Node:
        return self._gradient() if self.at.take(r"\nabla") else super()._lone_atom()

    def _atom(self) -> Node:
        return super()._atom() if self._is_declared() else self._lone_atom()

    def _factor(self) -> Node:
        start, is_declared = self.at.position, self._is_declared()
        if is_declared or self.at.peek().kind == "number":
            return super()._factor()
        base = self.at.nested(self._atom)
        return self._transposed(base, start) or self._with_scripts(base)

    def _transposed(self, base: Node, start: int) -> Node | None:
        at, back = self.at, self.at.position
        mark = at.take_script(*_TRANSPOSES) if at.take("^") else None
        is_upright = any(token.font != "italic" for token in at.tokens[back : at.position])
        if mark is None or (mark == "T" and not is_upright and not self._is_a_transpose(base)):
            at.position = back
            return None
        if not self._is_factor_next():
            raise NoMatrices("".join(token.text for token in at.tokens[start:back])[:30] + " transposed")
        other = at.nested(self._factor)
        if isinstance(other, Number) or root_name(other) in self.usage.numbers:
            other = self._times_adjacent(other, [])
        for name in map(root_name, (base, other)):
            if name[:1].isupper() and name not in self.usage.vectors:
                self.usage.matrices.add(name)
                raise NoMatrices(name)
        return Call(INNER, (base, other))

    def _is_a_transpose(self, base: Node) -> bool:
        """Of a raised T: unless the draft has a number T, and the base is not known to hold a vector."""
        usage, terms = self.usage, base.args if isinstance(base, Call) and base.head == "+" else (base,)
        is_a_number = any(not variables(term) - usage.numbers - {"E"} for term in terms)
        if is_a_number or not self._is_factor_next() or self.at.peek().text in (r"\lVert", r"\lvert", r"\frac"):
            return False
        has_gradient = any(isinstance(part, Call) and part.head == GRADIENT for part in walk(base))
        is_vector = has_gradient or not variables(base).isdisjoint(usage.vectors - usage.numbers)
        return is_vector or (usage.has_all_values and "T" not in usage.values | usage.numbers)

    def _gradient(self) -> Node:
        if self.at.peek().text == "^":
            raise NoMatrices("a Hessian")
        variable = self.argument() if self.at.take("_") else None
        if self.at.peek().kind != "name" and self.at.peek().text not in ACCENTS:
            raise self.at.unexpected("the name of a function")
        is_defined = self._is_declared()
        function = Symbol(self.name()) if is_defined else self._subject()[0]
        self.usage.applied.add(root_name(function))
        if self.at.peek().text != "(":
            raise self.at.unexpected("the point of the gradient, in brackets,")
        point, *others = self._items()
        if others or (variable is not None and root_name(variable) != root_name(point).rstrip("_")):
            raise InputError("a gradient is read only of a function of one argument")
        if is_defined and not isinstance(point, Symbol):
            raise InputError("the gradient of a defined function is taken at a variable; use diff for any other point")
        return (
            Call("diff", (Call(root_name(function), (point,)), point))
            if is_defined
            else Call(GRADIENT, (function, point))
        )

    def name(self) -> str:
        if self._is_declared():
            return super().name()
        tree, primes = self._subject()
        if not isinstance(tree, Symbol):
            raise InputError(f"{root_name(tree).rstrip('_')} has an index here, and cannot be a bound variable")
        return self.names.spelling(tree.name + "_prime" * primes)

    def _named(self) -> Node:
        if self._is_declared():
            return super()._named()
        first = self.at.peek()
        if len(first.run) > 3 and not self._are_variables(first.run) and self.names.is_settled:
            raise InputError(f"{first.run} could be a word, or a product")
        tree, primes = self._subject()
        name = root_name(tree)
        if _BIG_O.fullmatch(name) and self.at.peek().text in BRACKETS and name not in self.usage.functions:
            raise InputError("big-O is not in the language: state the constant")
        if name in self.usage.declared_matrices or (name in self.usage.matrices and name not in self.usage.numbers):
            raise NoMatrices(name.rstrip("_"))
        if primes and self.at.peek().text == "(" and self._is_applied(tree, has_primes=True):
            return Call(DERIVATIVE, (tree, number(primes), *self._items()))
        tree = _renamed(tree, self.names.spelling(name + "_prime" * primes)) if primes else tree
        if self.at.peek().text in ("(", "[") and self._is_applied(tree):
            return self._application(tree)
        is_a_word = first.kind == "name" and first.font != "italic" and len(first.text) > 1 and first.text not in GREEK
        if is_a_word and self._is_factor_next() and name not in self.usage.numbers:
            raise InputError(f"{name} could be a factor, or an operator on what follows")
        if self.at.peek().text not in BRACKETS and len(self.at.tokens) > 1:
            self.usage.values.add(root_name(tree))
        return self._value(tree.name, first) if isinstance(tree, Symbol) else tree

    def argument(self) -> Node:
        token = self.at.peek()
        if token.kind != "name" or self._is_declared():
            return super().argument()
        self.at.advance()
        name = self._in_its_font(self.names.spelling(token.text), token)
        self.usage.values |= {name} - {"T"} if self.at.peek(-2).text == "^" and self._is_factor_next() else {name}
        return self._value(name, token)

    def _value(self, name: str, token: Token) -> Symbol:
        if name == "e" and (name not in self.usage.numbers or self.at.peek().text == "^") and name not in self._bound:
            return EULER
        return Symbol({"E": "E_", "pi": "π" if "π" in self.usage.numbers else "pi"}.get(name, name))

    def _is_applied(self, tree: Node, has_primes: bool = False) -> bool:
        """Whether the bracket that comes next holds its arguments. A factor may be taken for a function, to no harm."""
        name, usage, group = root_name(tree), self.usage, self.at.group()
        is_lone = bool(lone_argument(self.at) or _is_one_name(group[1:])) and self.at.peek().text == "("
        is_evident = self._has_several_arguments() or (
            is_lone and self.at.peek(len(group) + 1).text not in ("^", "_", "!")
        )
        if name in usage.functions or (is_evident and not (name in usage.numbers and group[1].kind == "number")):
            usage.applied.add(name)
            return True
        if name in usage.numbers or name in ("e", "pi") or (name in self._bound and name not in usage.applied):
            return False
        if name in usage.applied:
            return has_primes or not (name in usage.values and self._stands_alone(name.rstrip("_")))
        return name not in usage.values and (
            name.partition("_")[0] in _USUAL_FUNCTIONS or len(name) > 1 > (name in GREEK)
        )

    def _has_several_arguments(self) -> bool:
        outer = Cursor(self.at.group()[1:])
        while outer.peek().text not in ("", ",", ";"):
            outer.position += len(outer.group()) + 1
        return outer.peek().kind != "end"

    def _stands_alone(self, letter: str) -> bool:
        tokens = [*self.at.tokens, Token("end", "")]
        return any(
            t.text == letter and tokens[k + 1].text not in (*BRACKETS, "_", "^", "'") for k, t in enumerate(tokens)
        )

    def _application(self, function: Node) -> Node:
        parts = (item.args if isinstance(item, Call) and item.head == "," else (item,) for item in self._items())
        return Call(APPLY, (Symbol("π") if function == Symbol("pi") else function, *chain(*parts)))

    def _subject(self) -> tuple[Node, int]:
        """A name with its accents, labels and indices; and the number of its primes."""
        name, indices = self._accented()
        primes, at = 0, self.at
        while True:
            back = at.position
            if at.take("'") or (at.take("^") and at.take_script("'")):
                primes += 1
                continue
            at.position = back
            if at.peek().text == "_" and self._subscript() != ["+"]:
                is_index = self._is_an_index(name)
                at.advance()
                if is_index:
                    indices += self._indices()
                else:
                    name += "_" + self._loose_label()
            elif at.peek().text == "^" and (label := self._raised_label(name)):
                name += "_" + label
            elif at.peek().text == "^" and (raised := self._raised_index(name)):
                if self._is_iterate(name, raised):
                    indices = [*raised, *indices]
                else:
                    name += f"_{to_text(raised[0])}"
            else:
                break
        name = self.names.spelling(name)
        self.usage.bare |= set() if indices or at.peek().text == "^" else {name}
        if not indices:
            return Symbol(name), primes
        name += self.usage.sequence_mark * len(indices)
        self.names.sequences.add(name)
        looks_back = any(isinstance(part, Number) and part.value < 0 for index in indices for part in walk(index))
        self.usage.from_zero |= {name} if ZERO in indices or looks_back else set()
        tree: Node = Symbol(name)
        for index in indices:
            tree = Call(ENTRY, (tree, index))
        return tree, primes

    def _accented(self) -> tuple[str, list[Node]]:
        """An accent may cover the index too."""
        at = self.at
        if not (accent := at.take(*ACCENTS)):
            token = at.peek()
            return self._in_its_font(self._stem(), token), []
        is_braced, indices = at.take("{"), list[Node]()
        if is_braced:
            tree, primes = at.nested(self._subject)
            at.expect("}")
            name = root_name(tree).rstrip("_") + "_prime" * primes
            indices = peeled(tree)[1]
        else:
            name, indices = at.nested(self._accented)
        name = self.names.spelling(f"{name}_{accent[1:].removeprefix('math')}")
        self.usage.indexed |= {name} if indices else set()
        return name, indices

    def _in_its_font(self, name: str, token: Token) -> str:
        """A letter that is seen both bold and not is two names."""
        is_bold = token.font == "bold"
        self.usage.fonts[name].add(is_bold)
        name += "_bold" * (is_bold and len(self.usage.fonts[name]) > 1)
        if is_bold:
            (self.usage.matrices if name[0].isupper() else self.usage.vectors).add(name)
        return name

    def _is_an_index(self, name: str) -> bool:
        tokens = self.at.script()
        texts = [token.text for token in tokens]
        if f"{name}_{''.join(texts)}" in self.names.given:
            return False
        letters = [token for token in tokens if token.kind in ("name", "function")]
        is_counted = all(t.text in INDEX_LETTERS and t.font == "italic" and len(t.run) < 3 for t in letters)
        if any(self._is_local(token.text) for token in letters) or (letters and is_counted):
            self.usage.indexed.add(name)
            return True
        if len(letters) == 1 and letters[0].font == "italic" and name in self.usage.indexed:
            own = name, letters[0].text
            is_offset = len(tokens) == 3 and texts[1] in ("+", "-") and tokens[2].kind == "number"
            self.usage.offsets |= {own} if is_offset else set()
            return own in self.usage.offsets or (len(tokens) == 1 and own[1] in self.usage.counts)
        return name in self.usage.indexed and not letters and any(token.kind == "number" for token in tokens)

    def _is_local(self, name: str) -> bool:
        return self.names.spelling(name) in (*self._bound, *self._local)

    def _indices(self) -> list[Node]:
        at = self.at
        if at.peek().text != "{":
            at.split_digit()
            return [self.argument()]
        if at.peek(1).kind == at.peek(2).kind == "name" and at.peek(3).text == "}":
            indices = [at.advance(), self.argument(), self.argument(), at.advance()]
            return [index for index in indices if isinstance(index, Symbol)]
        return list(self._items())

    def _loose_label(self) -> str:
        """Any subscript, spelled out."""
        group = self.at.group()[1:] if self.at.peek().text == "{" else [self.at.peek()]
        if not group or self.at.peek().text in ACCENTS or self.at.peek().text == r"\mathbb":
            group = [self.at.peek(), *Cursor(self.at.tokens[self.at.position + 1 :]).group()] if group else []
            self.at.position += len(group) + 1
        else:
            self.at.position += len(group) + 2 * (self.at.peek().text == "{")
        spelled = "".join(_SPELLED.get(token.text, token.text.strip("\\{}")) for token in group)
        if not f"_{spelled}".isidentifier() or not spelled:
            raise InputError(f"the subscript {spelled[:30]} is no label and no index")
        return spelled

    def _raised_label(self, name: str) -> str:
        at, back = self.at, self.at.position
        at.advance()
        word = at.peek(at.peek().text == "{")
        is_word = word.kind == "name" and word.font != "italic" and len(word.text) > 1
        is_a_policy = word.text == "pi" and at.peek(3 if at.peek().text == "{" else 1).text == "("  # as in V^pi(s)
        if mark := at.take_script("*", r"\star", "+", *[word.text] * (is_word or is_a_policy)):
            return _SPELLED.get(mark, mark).strip("_")
        at.position = back
        return ""

    def _raised_index(self, name: str) -> list[Node]:
        at = self.at
        tokens = at.script()
        text = "".join(token.text for token in tokens)
        is_step = bool(_STEP.fullmatch(text))
        self.usage.stepped |= {name} if is_step and "+" in text else set()
        is_bracketed = text.startswith("(") and len(Cursor(tokens).group()) == len(tokens) - 1 and name != "e"
        if is_bracketed and name not in self.usage.numbers and _STEP.fullmatch(text[1:-1]):
            at.advance()
            return [self.argument()]
        if is_step and self.usage.is_iterate(name) and text not in ("T", "2"):
            at.advance()
            return [self.argument()]
        self.usage.bare |= set() if is_step and not text.isdigit() else {name}
        return []

    def _is_iterate(self, name: str, raised: list[Node]) -> bool:
        """Numerals alone are labels."""
        self.usage.indexed |= set() if isinstance(raised[0], Number) else {name}
        return name in self.usage.indexed

    def _norm_of(self, inside: Node) -> Node:
        if not variables(inside).isdisjoint(self.names.lengths):
            return super()._norm_of(inside)
        back = self.at.position
        if self.at.take("^") and self.at.take_script("2") and self.at.take("_"):
            self._refuse_another_norm()
            return Call("**", (Call(NORM, (inside,)), number(2)))
        self.at.position = back
        if self.at.take("_"):
            self._refuse_another_norm()
        return Call(NORM, (inside,))

    def _refuse_another_norm(self) -> None:
        if not self.at.take_script("2"):
            is_dual = self.at.take_script("*", r"\star")
            raise InputError(
                f"{'a dual' if is_dual else 'this'} norm is not in the language, whose spaces are Euclidean"
            )

    def _dot(self, left: Node, right: Node) -> Node:
        if not (variables(left) | variables(right)).isdisjoint(self.names.lengths):
            return super()._dot(left, right)
        if self.at.peek().text == "_":
            raise InputError("an inner product with a subscript is not in the language")
        return Call(INNER, (left, right))

    def _unstated_set(self, name: str) -> Node:
        return Call(EVERYWHERE, (Symbol(name),))

    def _reduction(self, head: str) -> Node:
        tree = super()._reduction(head)
        match tree:
            case Call(_, (term, Call("range", (first, last)), Symbol(index))):
                self.usage.ranges[index] = first, last
                self.usage.from_zero |= set(map(root_name, vectors_read(term, index))) if first == ZERO else set()
                self.usage.values |= variables(last)
                self.usage.counts |= variables(last)
                for name in map(root_name, vectors_read(term, index)):
                    self.usage.note_extent(name, first, last)
        return tree


_SPELLED = {"*": "star", r"\star": "star", "+": "_plus_", "-": "_minus_", ",": "_", "'": "prime", "^": "_", ":": "_to_"}


def _renamed(tree: Node, name: str) -> Node:
    return Call(ENTRY, (_renamed(tree.args[0], name), tree.args[1])) if isinstance(tree, Call) else Symbol(name)


def _is_one_name(tokens: list[Token]) -> bool:
    """With whatever scripts it has, but for a power."""
    at = Cursor(tokens)
    while at.take(*ACCENTS):
        pass
    if at.peek().kind != "name" and at.peek().text != "{":
        return False
    at.position += len(at.group()) + 1
    while at.take("_", "^") and at.peek().text != "2":
        at.position += len(at.group()) + 1
    return at.peek().kind == "end"
