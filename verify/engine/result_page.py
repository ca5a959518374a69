"""A result as a page: the statement, its verdict, and its proof or its counterexample."""

from collections.abc import Iterator
from typing import Any

from ..checker.outcomes import Verdict
from ..documents.blocks import Block, Folded, Heading, Line, Words, strong, text_table
from ..documents.statements import statement_blocks
from ..notation.text import point_text, step_text
from .dispatch import explanation, not_in_words
from .result import REASONS, Result
from .worker import WorkFailed


def worked(result: Result, details: bool) -> list[Block]:
    """Its certificate in words. Without `details`, it leaves out what a page would fold away."""
    try:
        blocks = explanation(result.certificate or {}) or []
    except WorkFailed as failure:
        return not_in_words(failure)
    return [block for block in blocks if details or not isinstance(block, Folded)]


def result_blocks(result: Result, details: bool, level: int = 1) -> Iterator[Block]:
    yield Heading(result.verdict.capitalize(), level)
    yield from statement_blocks(result.statement)
    remark = result.reason.removeprefix(REASONS[result.verdict] if result.certificate else "").strip()
    yield from [Line((Words(remark),))] if remark else []
    for kind, lines in open_lines(result).items():
        rows = (
            (n, step_text(line), line["verdict"], point_text(line["witness"] or {}, result.statement))
            for n, line in enumerate(lines, 1)
        )
        yield text_table([(kind, "statement", "verdict", "counterexample"), *rows])
    if result.certificate:
        yield Line((strong("Proof." if result else "Counterexample."),))
        yield from worked(result, details)


def open_lines(result: Result) -> dict[str, list[dict[str, Any]]]:
    """The links and the steps, unless a proof shows them all."""
    lines = {"link": [] if result else result.links or [], "step": result.steps or []}
    return {kind: own for kind, own in lines.items() if own and not (result and all(map(_is_proved, own)))}


def _is_proved(line: dict[str, Any]) -> bool:
    return bool(line["verdict"] == Verdict.PROVED)
