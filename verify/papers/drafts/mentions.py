"""A formula as its sentence has it: cut into chains, and with the words around it."""

import re
from dataclasses import dataclass

from ...language.errors import InputError
from ...notation.reader.tex import Place, spelled
from .chains import Chain, chains_of
from .document import SLOT, Formula, Sentence


@dataclass
class Mention:
    sentence: Sentence
    number: int
    chains: list[Chain]
    flaw: str  # why it has no chains
    before: str  # the words since the formula before it, in lower case
    after: str  # the rest of the sentence
    start: int  # of its slot in the sentence

    @property
    def formula(self) -> Formula:
        return self.sentence.formulas[self.number]

    @property
    def place(self) -> Place:
        return self.formula.place

    @property
    def is_display(self) -> bool:
        return self.formula.is_display

    @property
    def has_a_sign(self) -> bool:
        return any(chain.signs for chain in self.chains)

    @property
    def leading(self) -> str:
        """The sentence up to it, as far back as matters."""
        return self.sentence.text[max(self.start - 400, 0) : self.start].lower()

    @property
    def follows_a_display(self) -> bool:
        return self.number > 0 and self.sentence.formulas[self.number - 1].is_display

    def follows(self, words: str) -> bool:
        return bool(re.search(rf"\b(?:{words})\s*$", self.before))


def mentions_in(sentence: Sentence) -> list[Mention]:
    text, position, found = sentence.text.lower(), 0, list[Mention]()
    for number, slot in enumerate(re.finditer(SLOT, text)):
        formula, chains = sentence.formulas[number], list[Chain]()
        flaw = formula.flaw
        try:
            chains = [] if flaw else chains_of(formula.lexemes)
        except (InputError, RecursionError) as error:
            flaw = cause_of(error)
        before, after = text[position : slot.start()][-400:], text[slot.end() : slot.end() + 400]
        found.append(Mention(sentence, number, chains, flaw, before, after, slot.start()))
        position = slot.end()
    return found


def cause_of(error: BaseException) -> str:
    return "it is nested too deep" if isinstance(error, RecursionError) else " ".join(str(error).split()).rstrip(".")


def quoted(words: str, sentence: Sentence) -> str:
    """With its formulas in their slots."""
    return re.sub(SLOT, lambda slot: f"${spelled(sentence.formulas[int(slot[1])].lexemes[:60])}$", words).strip(" ,")
