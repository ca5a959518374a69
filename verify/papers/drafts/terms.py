"""The sides of a draft's relations, read. What cannot be read stays as an unknown with no properties."""

import re
from collections.abc import Callable, Collection
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeVar

from ...language.errors import InputError, TooLarge
from ...language.heads import RELATIONS, SUM_OF
from ...language.parser import MAX_LENGTH
from ...language.tree import ONE, Call, Node, Symbol, call, difference, variables
from ...notation.reader.brackets import ACCENTS, BRACKETS
from ...notation.reader.chances import Chances
from ...notation.reader.cursor import Cursor
from ...notation.reader.doubts import Doubts
from ...notation.reader.heads import EVERYWHERE, OPAQUE, PRODUCT
from ...notation.reader.indices import shifted
from ...notation.reader.layout import in_one_line
from ...notation.reader.names import Names, refuse_twins
from ...notation.reader.tokens import BIG_OPERATORS, OPENING, Token, tokens_of
from ...notation.reader.unknowns import INDEX_LETTERS, NoMatrices
from ...notation.reader.usage import Usage

SEQUENCE_MARK = "_"
_Read = TypeVar("_Read")
_SCALARS = (r"\lvert", r"\lVert", r"\langle", r"\lfloor", r"\lceil")
_ENDS = ("+", "-", ",", "", "&", "\\\\", *RELATIONS, *OPENING.values())
_FAMILY = re.compile(r"(\w+) _ 1( ')? , (?:\1 _ 2(?: ')? , )?\\dots (?:, )?\1 _ \w(?: ')?(?: \\sim (.+))?")
_NO_VALUES = ("big-O",)  # two that look alike need not be equal


@dataclass
class Notes:
    """What a reading has had to leave open."""

    causes: dict[str, str] = field(default_factory=dict)  # of each opaque term, by its head
    guesses: list[str] = field(default_factory=list)


class _Reader(Chances):
    notes: Notes

    def _factor(self) -> Node:
        at, start = self.at, self.at.position
        tokens = list(at.tokens)
        try:
            return super()._factor()
        except TooLarge:
            raise
        except InputError as error:
            at.tokens[:], at.position = tokens, start
            if str(error).startswith(_NO_VALUES) or not self._passes_over(isinstance(error, NoMatrices)):
                raise
            own = at.tokens[start : at.position]
            head = OPAQUE + " ".join(token.text + "\0" * (token.font == "bold") for token in own)
            self.notes.causes.setdefault(head, str(error))
            names = {self.names.spelling(token.text) for token in own if token.kind == "name"}
            opaque = Call(head, tuple(map(Symbol, sorted(names))))
            return self._with_scripts(opaque) if at.peek().text == "^" else opaque

    def _passes_over(self, has_matrix: bool) -> bool:
        """Moves past the factor that comes next, if it is clear where that ends, and that it is no matrix."""
        at, first, (letter, length) = self.at, self.at.peek(), self.operator_next()
        if first.text in _SCALARS or (first.text in BRACKETS and not has_matrix):
            self._past_a_group()
            self._past_scripts(powers=at.peek().text == "^" and self._is_subscript_after())
            return self._is_plain_after()
        is_applied = first.kind == "name" and first.text[0].islower() and first.text != "diag" and self._has_arguments()
        if has_matrix and not (letter or is_applied):
            return self._past_a_form()
        if first.text in (r"\frac", r"\binom", r"\sqrt", "{", r"\cases"):
            for _ in range(1 + (first.text in (r"\frac", r"\binom")) + (first.text[1:] in ("frac", "binom", "sqrt"))):
                self._past_a_group()
            return True
        is_operator = first.text in (*BIG_OPERATORS, r"\nabla", r"\arg", "arg", "argmin", "argmax", "max", "min") and (
            first.kind != "function" or at.peek(1).text == "_"
        )
        if not (letter or is_operator or first.kind in ("name", "function") or first.text in (*ACCENTS, r"\mathbb")):
            return False
        at.position += length if letter else 1
        at.take("min", "max") if first.text.endswith("arg") else None
        self._past_a_group() if first.text in (*ACCENTS, r"\mathbb") and not letter else None
        script = at.position
        self._past_scripts(powers=True)
        bound = {token.text for token in at.tokens[script : at.position] if token.kind == "name"}
        if at.peek().text in BRACKETS and not is_operator:
            self._past_a_group()
            self._past_scripts(powers=False)
            return True
        self._past_a_term()
        self._past_terms_with(bound if is_operator else ())
        return True

    def _has_arguments(self) -> bool:
        at, start = self.at, self.at.position
        is_a_number = self.names.spelling(at.advance().text) in self.usage.numbers | self.usage.values
        self._past_scripts(powers=False)
        has_bracket, has_script, at.position = at.peek().text in BRACKETS, at.position > start + 1, start
        return has_bracket and (has_script or not is_a_number)

    def _is_plain_after(self) -> bool:
        return (
            self.at.peek().text != "^" or self.at.script()[:1] == [] or self.at.script()[0].text not in (r"\top", "T")
        )

    def _is_subscript_after(self) -> bool:
        return self.at.peek(1 + len(self.at.script()) + 2 * (self.at.peek(1).text == "{")).text == "_"

    def _past_a_form(self) -> bool:
        """A product that begins with a transposed vector, as x^T A y does, is a number."""
        at, start = self.at, self.at.position
        self._past_a_term()
        own = at.tokens[start : at.position]
        at.position = start + (at.tokens[start].text == r"\nabla")
        is_capital = at.peek().text[:1].isupper()
        while at.position < start + len(own) and not (
            at.peek().text == "^" and [t.text for t in at.script()] in ([r"\top"], ["T"])
        ):
            self._past_a_group()
        is_form = at.position + 2 < start + len(own) and not is_capital and own[-1].text not in (r"\top", "T")
        at.position = start + len(own)
        return is_form

    def _past_a_group(self) -> None:
        self.at.position = min(self.at.position + len(self.at.group()) + 1, len(self.at.tokens))

    def _past_scripts(self, powers: bool) -> None:
        while self.at.take("_", *"^" * powers) or self.at.peek().text == "'":
            self._past_a_group()

    def _past_a_term(self) -> None:
        while self.at.peek().text not in _ENDS or self.at.peek(-1).text in ("^", "_"):
            if self.at.peek().kind == "end":
                return
            self._past_a_group()

    def _past_terms_with(self, letters: Collection[str]) -> None:
        """On to the last term of this sum that uses one of the letters, and does not bind it itself."""
        at, end = self.at, self.at.position
        while at.take("+", "-"):
            start = at.position
            self._past_a_term()
            own = [token.text for token in at.tokens[start : at.position]]
            binds = (
                k
                for k, text in enumerate(own)
                if text in (*BIG_OPERATORS, "max", "min") and set(own[k + 1 : k + 7]) & {*letters}
            )
            free = own[: next(binds, len(own))]
            is_used = any(text in letters and after != "_" for text, after in pairwise([*free, ""]))
            end = at.position if is_used else end
        at.position = end

    def _operand(self, head: str, variable: str, start: int) -> Node:
        """Authors leave out the brackets around a sum of terms that all use the index."""
        term, at = super()._operand(head, variable, start), self.at
        back = at.position
        self._past_terms_with({variable})
        end, at.position = at.position, back
        if head == "diff" or start == self._tight_at or at.peek().text not in ("+", "-"):
            return term
        if end > back:
            self.notes.guesses.append(f"how far the operator over {variable} reaches")
        elif (
            head == SUM_OF
            and at.peek().text == "-"
            and isinstance(term, Call)
            and term.head == "()"
            and at.peek(1).kind == "name"
        ):
            self.notes.guesses.append(f"whether the sum over {variable} ends at the minus sign")
        with self.binding(variable):
            while at.position < end and (sign := at.take("+", "-")):
                term = call("+", term, self._term()) if sign == "+" else difference(term, self._term())
        return term

    def _raised_label(self, name: str) -> str:
        """The 2 of H^2(P, Q) is part of its name, unless the draft has an H that it could be the square of."""
        at, back, usage = self.at, self.at.position, self.usage
        if at.take("^") and at.take_script("2") and at.peek().text == "(" and self._has_several_arguments():
            is_taken = self.names.spelling(name) in usage.numbers | usage.functions | usage.applied
            if not is_taken:
                return "squared"
        at.position = back
        return super()._raised_label(name)

    def _unstated_range(self, index: str) -> tuple[Node, Node]:
        self.notes.guesses.append(f"the range of {index}")
        return self.usage.ranges.get(index, (ONE, shifted(Symbol(f"count_{index}"), 1)))

    def _index_range(self, head: str, last: Node | None) -> tuple[str, Node | None, Node | None]:
        texts = [token.text for token in self.at.group()]
        if head in (SUM_OF, PRODUCT) and texts[2:3] == [r"\in"] and texts[3:4] not in (["["], [r"\{"]) and last is None:
            self.at.advance()
            index, _, name = self._stem(), self.at.advance(), self.name()  # a finite set, whose members are numbered
            self.at.expect("}")
            self.notes.guesses.append(f"what the set {name} is")
            return index, Symbol(f"first_of_{name}"), Symbol(f"last_of_{name}")
        index, first, last = super()._index_range(head, last)
        if first is None and head != SUM_OF and index not in "ijkt":
            raise InputError(f"the range of {index} is not stated")
        return index, first, last

    def _is_over_a_set(self) -> bool:
        script = self.at.group()[1:] or [self.at.peek()]
        is_lone = (
            len(script) == 1 and script[0].text not in "ijkt" and self.at.peek(len(self.at.group()) + 1).text != "^"
        )
        return is_lone or super()._is_over_a_set()

    def _named_set(self) -> Node:
        name, inside = self.name(), [token.text for token in self.at.group()[1:]]
        if self.at.peek().text == "(" and all(text.isalnum() and text not in self._bound for text in inside):
            self._past_a_group()
            name = "_".join((name, *inside))
        self.notes.guesses.append(f"what the set {name} is")
        return Symbol(name)

    def _unstated_set(self, name: str) -> Node:
        self.notes.guesses.append(f"the range of {name}") if self.at.peek(-1).kind == "name" and self.at.peek(
            -2
        ).text != "^" else None
        return Call(EVERYWHERE, (Symbol(name),))

    def _drawn(self) -> tuple[Node, ...]:
        """A subscript that only names what is drawn, as in E_S, stands for some distribution of it."""
        script = [token.text for token in self.at.group()[1:] or [self.at.peek()]]
        if family := _FAMILY.fullmatch(" ".join(script)):
            name, law = self.names.spelling(family[1]), "".join(filter(str.isalnum, family[3] or family[1]))
            name += "_prime" * bool(family[2])
            self._past_a_group()
            self.notes.guesses.append(f"the distribution of {name}")
            return Symbol(f"law_of_draws_{law}"), Symbol(name + SEQUENCE_MARK)
        if r"\sim" not in script and (
            script[1:] or script[0] in INDEX_LETTERS or self.at.peek(len(self.at.group()) > 0).kind != "name"
        ):
            raise InputError("this expectation may be a conditional one, and those are not in the language")
        named = script[: script.index(r"\sim")] if r"\sim" in script else script
        names = [self.names.spelling(text) for text in named if text not in "(,)"]
        if not 0 < len(names) < 3 or not all(name.isidentifier() for name in names):
            raise InputError("the subscript of this expectation is not read")
        law = "".join(text.strip("\\") for text in script[len(named) + 1 :] if text.strip("\\").isalnum()) or "_".join(
            names
        )
        self._past_a_group()
        self.notes.guesses.append(f"the distribution of {' and '.join(names)}")
        marks = [
            SEQUENCE_MARK * (name + SEQUENCE_MARK in self.names.sequences and name not in self.usage.values)
            for name in names
        ]
        return Symbol(f"law_{law}"), *(Symbol(name + mark) for name, mark in zip(names, marks, strict=True))

    def _norm_of(self, inside: Node) -> Node:
        if self.usage.has_other_norms and self.at.peek().text != "_" and not self._is_subscript_after():
            raise InputError("the draft speaks of dual or arbitrary norms, so this one may not be Euclidean")
        return super()._norm_of(inside)

    def _fraction(self) -> Node:
        tree = super()._fraction()
        if (
            isinstance(tree, Call)
            and tree.head == "/"
            and all("d" in variables(part) for part in tree.args)
            and self.at.peek(-3).text == "d"
        ):
            raise InputError("this derivative is not read")
        return tree

    def _refuse(self, problem: str) -> None:
        if not problem.startswith(("it is ambiguous", "a listed domain")) and "could be a constant" not in problem:
            super()._refuse(problem)

    def _is_given(self, name: str) -> bool:
        return name in self.usage.numbers or name in self.usage.values or super()._is_given(name)

    def _is_nonnegative(self, tree: Node) -> bool:
        """A factor after a maximum is taken for part of its term."""
        return True

    def _before_number(self, tree: Node, number: Node, is_name: bool) -> Node:
        return call("*", tree, number)


class Terms:
    """It reads a draft twice: `usage` is gathered until `settle`, and is relied on after that."""

    def __init__(self) -> None:
        self.names, self.usage, self.causes = Names(is_by_use=True), Usage(SEQUENCE_MARK), dict[str, str]()
        self.has_binary_logarithms = False

    def as_at(self, numbers: Collection[str], functions: Collection[str], has_other_norms: bool) -> "Terms":
        """A copy, for reading at an earlier place what the draft does not say."""
        terms = deepcopy(self)
        terms.usage.numbers, terms.usage.functions, terms.usage.declared_matrices = set(numbers), set(functions), set()
        terms.usage.has_other_norms = has_other_norms
        return terms

    def settle(self) -> None:
        self.names.is_settled = True

    def read(
        self, text: str, rule: Callable[[Chances], _Read], local: Collection[str] = (), second: bool = False
    ) -> tuple[_Read, list[str], str | None]:
        """With what had to be guessed; and, if the text has a second reading, the advice on how to remove it."""
        if len(text) > MAX_LENGTH:
            raise TooLarge(f"it has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
        refuse_twins([text])
        text, logarithms = (
            re.subn(r"\\log(?![_a-zA-Z])", r"\\log_2 ", text) if self.has_binary_logarithms else (text, 0)
        )
        doubts = Doubts(second)
        at = Cursor(_in_one_row(tokens_of(f"${text}$", self.names, True), doubts))
        reader = _Reader(at, self.names, doubts, True, local, self.usage)
        reader.notes = Notes(self.causes, ["the base of the logarithm"] * bool(logarithms))
        reading = rule(reader)
        if at.peek().kind != "end":
            raise at.unexpected("an operator")
        return reading, reader.notes.guesses, doubts.advice

    def term(self, text: str, local: Collection[str] = ()) -> Node:
        """Of a text that has one reading."""
        tree, _, advice = self.read(text, lambda reader: reader.sum(), local)
        if advice:
            raise InputError(f"it is ambiguous. {advice}")
        return tree


def _in_one_row(tokens: list[Token], doubts: Doubts) -> list[Token]:
    """A side is one formula, so no gap in it parts two."""
    at = Cursor(in_one_line([token._replace(parting="") for token in tokens if token.text != r"\quad"], doubts, True))
    while at.peek().kind != "end":  # as in x^2_k, whose subscript is read first
        if at.advance().kind == "name" and at.peek().text == "^":
            start = at.position
            middle = start + 2 + len(Cursor(at.tokens[start + 1 :]).group())
            if at.tokens[middle : middle + 1] and at.tokens[middle].text == "_":
                end = middle + 2 + len(Cursor(at.tokens[middle + 1 :]).group())
                at.tokens[start:end] = [*at.tokens[middle:end], *at.tokens[start:middle]]
    return at.tokens
