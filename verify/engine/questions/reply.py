"""The answer to a question, and the results on which it rests."""

from dataclasses import dataclass, field
from typing import Any

from ...notation.text import point_text
from ..result import Result, result_from_json

FORMAT = "calverify-ask"
VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Reply:
    answer: bool | None
    """True for yes, or for a value that is certified; False for no; None if it is not decided."""
    summary: str
    results: list[Result] = field(repr=False)
    """Each statement behind the summary, with its verdict and its certificate."""
    value: str | None = None
    """The constant, the extreme value or the range, as statement text."""

    def __bool__(self) -> bool:
        return self.answer is True

    def to_json(self) -> dict[str, Any]:
        parts = {"answer": self.answer, "value": self.value, "summary": self.summary}
        return {"format": FORMAT, "version": VERSION, **parts, "results": [found.to_json() for found in self.results]}


def yes_or_no(result: Result, quality: str) -> Reply:
    if result:
        return Reply(answer=True, summary=f"Yes: it is {quality}.", results=[result])
    if result.subexpression:
        return without_value(result)
    if result.certificate:
        return Reply(answer=False, summary=f"No: it is not {quality}.", results=[result])
    return Reply(answer=None, summary=f"It is not decided whether it is {quality}. {result.reason}", results=[result])


def without_value(result: Result) -> Reply:
    summary = f"No: {result.subexpression} has no value at {point_text(result.witness or {})}. Narrow the domain."
    return Reply(answer=False, summary=summary, results=[result])


def both_sides(result: Result) -> list[Result]:
    """A sharpest constant's own result, and the counterexample just beyond it."""
    beyond = (result.best or {}).get("counterexample")
    is_another = beyond and beyond["certificate"] != result.certificate
    return [result, result_from_json(beyond)] if beyond and is_another else [result]
