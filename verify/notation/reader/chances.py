"""Expectations, probabilities and variances."""

from ...language.errors import InputError
from ...language.heads import MEAN, RELATIONS
from ...language.tree import Call, Node, Symbol, call, difference, number
from .brackets import BRACKETS
from .heads import CHANCE, EXPECTATION, IID, PROBABILITY
from .indices import with_entries_from_zero
from .tokens import GIVEN
from .unknowns import Unknowns

_WORDS = {"E": "E", "Exp": "E", "P": "P", "Pr": "P", "Prob": "P", "Var": "V", "var": "V", "V": "V", "Cov": "C"}


class Chances(Unknowns):
    def operator_next(self) -> tuple[str, int]:
        """E, P, V or C, and how many tokens spell it; or no letter."""
        first, second, third = (self.at.peek(k) for k in range(3))
        if first.text == r"\Pr":
            return "P", 1
        if first.text == r"\mathbb":
            letter = third if second.text == "{" else second
            return _WORDS.get(letter.text, ""), 4 if second.text == "{" else 2
        if first.kind != "name" or first.text not in _WORDS or first.text in self.usage.numbers | self.usage.functions:
            word = first.run in ("Pr", "Var", "Cov") and first.text == first.run[0]
            return (
                (_WORDS[first.run], len(first.run))
                if word and self.at.peek(len(first.run)).text in BRACKETS
                else ("", 0)
            )
        if first.run in ("Pr", "Prob", "Var") and len(first.text) == 1:
            return _WORDS[first.run], len(first.run)
        if first.text == "P":
            self.at.advance()
            is_event = second.text in BRACKETS and any(token.text in RELATIONS for token in self.at.group())
            self.at.position -= 1
            return "P" * is_event, 1
        is_set = first.font != "italic" and first.text != "V"
        return _WORDS[first.text] * (is_set or (first.text == "E" and second.text in BRACKETS)), 1

    def _lone_atom(self) -> Node:
        letter, length = self.operator_next()
        if not letter:
            return super()._lone_atom()
        self.at.position += length
        drawn = self._drawn() if self.at.take("_") else ()
        with self.binding(*(part.name for part in drawn[1:] if isinstance(part, Symbol))):
            items = self._operands(letter)

        if drawn and isinstance(drawn[0], Call):  # its draws count from 1 on paper
            items = tuple(with_entries_from_zero(item, drawn[1]) for item in items)

        def over(head: str, term: Node) -> Node:
            return Call(CHANCE if head == PROBABILITY else MEAN, (term, *drawn)) if drawn else Call(head, (term,))

        if len(items) != 1 + (letter == "C"):
            if letter != "P":
                raise InputError("an expectation or a variance is of one term, and a covariance of two")
            items = (Call("and", items),)
        if letter == "P" and not (isinstance(items[0], Call) and items[0].head in (*RELATIONS, "and", "or")):
            raise InputError("a probability is read only of a relation")
        if letter in "EP":
            return over(EXPECTATION if letter == "E" else PROBABILITY, items[0])
        centred = [difference(item, over(EXPECTATION, item)) for item in items]
        return over(EXPECTATION, call("*", *centred) if centred[1:] else Call("**", (centred[0], number(2))))

    def _drawn(self) -> tuple[Node, ...]:
        """The distribution of x ~ D or (x, y) ~ D, and then its variables."""
        if r"\sim" not in (token.text for token in self.at.group()):
            raise InputError(r"the subscript of an expectation is read only in the form x \sim D")
        self.at.expect("{")
        is_pair, names = self.at.take("("), [self.name()]
        while self.at.take(",") if is_pair else False:
            names.append(self.name())
        self.at.expect(")") if is_pair else None
        self.at.expect(r"\sim")
        law: Node = Symbol(self._stem() if self.at.peek(1).text == "^" else self.name())
        if not is_pair and self.at.take("^"):
            law = Call(IID, (law, self.argument()))
            self.usage.indexed.add(names[0])
        self.at.expect("}")
        return law, *map(Symbol, names)

    def _operands(self, letter: str) -> tuple[Node, ...]:
        at = self.at
        if any(token.text == GIVEN for token in at.group()):
            raise InputError("conditional means and probabilities are not in the language")
        if at.peek().text in BRACKETS:
            is_round, start = at.peek().text == "(", at.position
            items = self._items()
            goes_on = at.peek().text == "^" or (self._is_factor_next() and not self.operator_next()[0])
            if not (letter == "E" and is_round and goes_on) or self.doubts.second("Write square brackets after E"):
                return items
            at.position = start
        term = at.nested(self._factor)
        while self._is_factor_next() and not self.operator_next()[0]:
            term = call("*", term, at.nested(self._factor))
        return (term,)
