"""A proof that is too long to read keeps its outline, or else only names its methods. The rest becomes an aside."""

from dataclasses import replace
from itertools import pairwise

from ..checker.interface.proofs import Theorem
from ..documents.blocks import Line, Part
from ..documents.terminal import terminal_text
from ..numeric.simplify import length
from .narration import Told, all_steps, as_aside, deeper, is_short, listed

MAX_LINES, MAX_WIDTH = 24, 260
SEE_DETAILS = " The details give the calculation."

_METHODS = {
    "cases": "a division into cases",
    "change": "a change of variable",
    "anchor": "the signs of derivatives",
    "concave": "concavity",
    "induction": "induction",
    "termwise": "inequalities that hold term by term",
    "lengths": "a calculation for each length",
    "averages": "inequalities that hold row by row",
    "boxes": "interval arithmetic",
    "differences": "an expansion in the differences of the variables",
    "rewrite": "sums of products of terms that are not negative",
}


def summed_up_if_long(lines: list[Told], proof: Theorem, depth: int) -> list[Told]:
    main, width = [line for line in lines if not line.is_aside], max(MAX_WIDTH, 2 * length(proof.goal.claim))
    asides = [line for line in lines if line.is_aside]
    while not is_short(main, MAX_LINES, width):
        if not (part := _longest_part(main, depth)):
            rules = {inference.step["rule"] for inference in all_steps(proof)}
            methods: list[Part] = [words for rule, words in _METHODS.items() if rule in rules] or ["algebra"]
            return [Line(("The proof is long. It uses ", *listed(methods), ".", SEE_DETAILS), depth), *as_aside(lines)]
        asides += as_aside(deeper(main[part], -depth))
        heading = main[part.start]
        assert isinstance(heading, Line)
        is_case = heading.parts[0] in ("If ", "For ") and ", it reads " not in heading.parts
        main[part] = [
            replace(heading, parts=(*heading.parts[:-1], ", see the details." if is_case else " (see the details)."))
        ]
    return [*main, *asides] if len(main) + len(asides) != len(lines) else lines


def _longest_part(lines: list[Told], depth: int) -> slice | None:
    """A line that stands at this depth, with those that are indented below it."""
    starts = [place for place, line in enumerate(lines) if line.depth <= depth]
    parts = (slice(start, end) for start, end in pairwise([*starts, len(lines)]) if end > start + 1)
    headed = [part for part in parts if isinstance(lines[part.start], Line)]
    return max(headed, key=lambda part: len(terminal_text(lines[part.start : part.stop])), default=None)
