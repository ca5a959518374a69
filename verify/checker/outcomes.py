"""The verdicts, and the ways in which a check can stop."""

from enum import StrEnum

from ..language.printing import to_text
from ..language.tree import Call, Node


class Verdict(StrEnum):
    """What is known of a statement. Only the checker gives the first three."""

    PROVED = "proved"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    SUPPORTED = "supported"
    UNKNOWN = "unknown"


class CertificateError(Exception):
    """A certificate establishes nothing. The message says why."""


class UnreadableCertificate(CertificateError):
    """The data is not a certificate that this release can read."""


class Undecided(Exception):
    """The checker cannot tell. `question` is a relation whose truth would let it go on."""

    def __init__(self, reason: str = "", question: Call | None = None, required: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.question = question
        self.required = required  # only the answer "true" would help

    def __str__(self) -> str:
        return f"it is not evident whether {to_text(self.question)}" if self.question else self.reason


class Undefined(Exception):
    """A subexpression has no real value anywhere in the region."""

    def __init__(self, subexpression: Node) -> None:
        super().__init__()
        self.subexpression = subexpression

    def __str__(self) -> str:
        return f"{to_text(self.subexpression)} is undefined"
