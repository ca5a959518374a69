"""A proof that is too long to read keeps its outline, or else only names its methods. The rest becomes an aside."""

from dataclasses import replace
from itertools import pairwise

from ..checker.interface.proofs import Theorem
from ..documents.blocks import Line, Part
from ..documents.terminal import terminal_text
from ..language.tree import Node
from ..numeric.simplify import length
from .narration import Told, all_steps, as_aside, deeper, is_short, listed
from .notation import formulas_in

MAX_LINES, MAX_WIDTH = 24, 260
MAX_FORMULA = 140  # characters, in the working of a claim that is shorter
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
        main[part] = [_referring(heading)]
    return [*main, *asides] if len(main) + len(asides) != len(lines) else lines


def with_wide_working_folded(lines: list[Told], claim: Node) -> list[Told]:
    """A line stays, and the working below it becomes an aside, if that has a formula too long to read."""
    main, asides = [line for line in lines if not line.is_aside], list[Told]()
    width = max(MAX_FORMULA, length(claim))
    for place in reversed(range(len(main))):
        heading = main[place]
        end = next((k for k in range(place + 1, len(main)) if main[k].depth <= heading.depth), len(main))
        own = [line for line in main[place + 1 : end] if line.depth == heading.depth + 1]
        if isinstance(heading, Line) and heading.parts[-1] == ":" and any(length(f) > width for f in formulas_in(own)):
            asides[:0] = as_aside(deeper(main[place:end], -heading.depth))
            main[place:end] = [_referring(heading)]
    return [*main, *asides, *(line for line in lines if line.is_aside)] if asides else lines


def _referring(heading: Line) -> Line:
    is_case = heading.parts[0] in ("If ", "For ") and ", it reads " not in heading.parts
    return replace(heading, parts=(*heading.parts[:-1], ", see the details." if is_case else " (see the details)."))


def _longest_part(lines: list[Told], depth: int) -> slice | None:
    """A line that stands at this depth, with those that are indented below it."""
    starts = [place for place, line in enumerate(lines) if line.depth <= depth]
    parts = (slice(start, end) for start, end in pairwise([*starts, len(lines)]) if end > start + 1)
    headed = [part for part in parts if isinstance(lines[part.start], Line)]
    return max(headed, key=lambda part: len(terminal_text(lines[part.start : part.stop])), default=None)
