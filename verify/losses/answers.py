"""Marking a student's answer, in words that never give the right one away."""

import base64
import json
import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import Self

from ..checker.outcomes import Verdict
from ..engine.proving import prove
from ..engine.result import Result
from ..language.errors import InputError
from ..language.statement import located
from ..language.tree import variables
from ..notation.text import point_text
from .formulas import expanded, read_formula

MIN_DIGITS = 3  # significant ones, of a decimal that stands for a rounded value
MAX_PLACES = 12  # beyond these, a float's own error could count against it
MAX_KEY_BYTES = 100_000

_DECIMAL = re.compile(r"-?\d*\.\d+")


class Marked(Result):
    """A result whose `reason` speaks to the student, and which displays nothing else."""

    def __repr__(self) -> str:
        return self.reason

    def _repr_markdown_(self) -> str:
        from ..documents.markdown import text

        return text(self.reason)

    _repr_latex_ = None  # type: ignore[assignment]


@dataclass(frozen=True)
class Key:
    """What an answer must equal, and what each known slip would give, with the words that name it."""

    asked: str
    vars: Mapping[str, str] = field(default_factory=dict)
    where: Mapping[str, str] = field(default_factory=dict)
    slips: Mapping[str, str] = field(default_factory=dict)

    def sealed(self) -> str:
        """As a code that cannot be read at a glance. It is no secret from a student who sets out to decode it."""
        packed = json.dumps([self.asked, dict(self.vars), dict(self.where), dict(self.slips)], separators=(",", ":"))
        return base64.urlsafe_b64encode(zlib.compress(packed.encode(), 9)).decode().rstrip("=")

    @classmethod
    def unsealed(cls, code: str) -> Self:
        with suppress(ValueError, TypeError, AttributeError, zlib.error):
            packed = base64.urlsafe_b64decode("".join(code.split()) + "==")
            unpacking = zlib.decompressobj()
            asked, *tables = json.loads(unpacking.decompress(packed, MAX_KEY_BYTES))
            texts = [asked, *(text for table in tables for entry in table.items() for text in entry)]
            if unpacking.eof and len(tables) == 3 and all(isinstance(text, str) for text in texts):
                return cls(asked, *tables)
        raise InputError("this is not the code of an exercise: copy the whole of it from the lesson")

    def check(self, answer: object) -> Marked:
        given = read_formula("the answer", answer, self.vars)
        return self.marked(self.compared(given), given)

    def compared(self, answer: str) -> Result:
        with located("the answer"):  # read without the definitions, so that a question is not its own answer
            if strays := variables(expanded(answer)) - self.vars.keys():
                raise InputError(f"{min(strays)} is not a variable of the question")
        return self._equals(self.asked, answer)

    def marked(self, result: Result, answer: str) -> Marked:
        """`result` is the verdict on the answer as an exact value."""
        if result:
            return _saying(result, "Right.")
        if result.verdict is Verdict.UNDEFINED:
            return _saying(result, f"Not right: your answer has no value{_at(result)}.")
        if result.verdict is not Verdict.REFUTED:
            return _saying(result, f"Not decided. {result.reason}")
        if rounded := self._rounds_to(self.asked, answer):
            if len(Decimal(answer).as_tuple().digits) >= MIN_DIGITS:
                return _saying(rounded, f"Right, to {min(_places(answer), MAX_PLACES)} decimal places.")
            return _saying(result, f"Too rough: give the exact value, or at least {MIN_DIGITS} significant digits.")
        for slip, words in self.slips.items():
            with suppress(InputError):
                if self._equals(slip, answer) or self._rounds_to(slip, answer):
                    return _saying(result, f"Not right. {words}")
        return _saying(result, f"Not right{_at(result)}.")

    def _equals(self, value: str, answer: str) -> Result:
        return prove(f"({value}) == ({answer})", self.vars, where=self.where)

    def _rounds_to(self, value: str, answer: str) -> Result | None:
        if not _DECIMAL.fullmatch(answer) or not Decimal(answer):
            return None
        half = Fraction(1, 2 * 10 ** min(_places(answer), MAX_PLACES))
        return prove(f"abs(({value}) - ({answer})) <= {half}", self.vars, where=self.where) or None


def _places(decimal: str) -> int:
    return len(decimal.partition(".")[2])


def _at(result: Result) -> str:
    return f" at {point_text(result.witness)}" if result.witness else ""


def _saying(result: Result, words: str) -> Marked:
    return replace(Marked(**vars(result)), reason=words)
