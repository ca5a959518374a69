"""One relation of a draft, read."""

from dataclasses import dataclass, field

from ...language.errors import InputError
from ...language.heads import RELATIONS
from ...language.tree import Call, Node
from ...notation.reader.tex import Lexemes, Place, spelled
from .chains import DEFINES, IS_DEFINED
from .conditions import Condition, names_in
from .findings import Status
from .mentions import cause_of
from .terms import Terms

MAY_DEFINE = "whether it defines its left side anew"


@dataclass
class Line:
    """A link of a chain. It has a `status` already if there is nothing to judge."""

    place: Place
    left: Lexemes
    sign: Lexemes
    right: Lexemes
    meaning: str
    is_displayed: bool
    unit: int  # its statement and proof, or its section
    chain: Place  # where its chain begins
    is_conclusion: bool = False
    is_alone: bool = True  # the only link of its chain
    status: Status | None = None
    reason: str = ""
    readings: tuple[Call, ...] = ()  # of an ambiguous line, two
    conditions: tuple[Condition, ...] = ()
    cautions: list[str] = field(default_factory=list)  # each is a reason why it cannot be called wrong
    otherwise: Status | None = None  # what it is unless it is proved, if the draft may not assert it
    step: Call | None = None  # after an arrow, what is claimed: that the line before implies it
    equation: Call | None = None  # the one that it claims to solve
    numbers: frozenset[str] = frozenset()  # as they are declared here
    functions: frozenset[str] = frozenset()
    has_other_norms: bool = False

    @property
    def text(self) -> str:
        return f"{spelled(self.left)} {spelled(self.sign)} {spelled(self.right)}".strip()

    @property
    def names(self) -> frozenset[str]:
        return frozenset().union(*map(names_in, self.readings))

    @property
    def claims(self) -> tuple[Call, ...]:
        return (self.step,) if self.step else self.readings

    def skip(self, cause: str) -> None:
        self.status, self.reason = Status.SKIPPED, f"{self.reason} It is not read: {cause}.".strip()

    def read(self, terms: Terms) -> None:
        self.numbers, self.functions = frozenset(terms.usage.numbers), frozenset(terms.usage.functions)
        self.has_other_norms = terms.usage.has_other_norms
        meaning = "==" if self.meaning in (DEFINES, IS_DEFINED) else self.meaning
        try:
            if meaning not in RELATIONS:
                raise InputError(f"the relation {meaning} is not in the language")
            sides = [self._both_readings(spelled(side), terms) for side in (self.left, self.right)]
            self.readings = tuple(dict.fromkeys(Call(meaning, pair) for pair in zip(*sides, strict=True)))
        except (InputError, RecursionError) as error:
            self.skip(cause_of(error))

    def _both_readings(self, text: str, terms: Terms) -> tuple[Node, Node]:
        if not text:
            raise InputError("one of its sides is missing")
        tree, guesses, doubt = terms.read(text, lambda reader: reader.sum())
        self.cautions += guesses
        return tree, terms.read(text, lambda reader: reader.sum(), second=True)[0] if doubt else tree
