"""What is known of one statement."""

from dataclasses import dataclass, field, fields
from typing import Any

from .checker._outcomes import Verdict

FORMAT = "calverify-result"
VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Result:
    verdict: Verdict
    statement: dict[str, Any]
    """How the claim was read: `claim`, `vars` (undeclared ones included), `assume` and `where`."""
    reason: str
    """One sentence on why the verdict is what it is."""
    witness: dict[str, Any] | None = None
    """For `refuted` and `undefined`: each variable's value as statement text, or as a sample."""
    subexpression: str | None = None
    """For `undefined`: what has no value at the witness."""
    certificate: dict[str, Any] | None = field(default=None, repr=False)
    search: dict[str, Any] | None = field(default=None, repr=False)
    """What the search for a counterexample tried, and its closest call."""

    def __bool__(self) -> bool:
        """True only for `proved`, so that `assert verify.prove(...)` cannot pass by accident."""
        return self.verdict is Verdict.PROVED

    def to_json(self) -> dict[str, Any]:
        parts = {part.name: getattr(self, part.name) for part in fields(self)}
        return {"format": FORMAT, "version": VERSION, **parts, "verdict": self.verdict.value}


@dataclass(frozen=True)
class Finding:
    result: Result
    figure: bytes | None = None
