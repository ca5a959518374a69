"""What stands in the place of a proof that is too long to read: its methods. The proof itself becomes an aside."""

from ..checker.interface.proofs import Theorem
from ..documents.blocks import Line, Part
from .narration import Told, all_steps, as_aside, is_short, listed

MAX_LINES, MAX_WIDTH = 20, 260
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
    if is_short([line for line in lines if not line.is_aside], MAX_LINES, MAX_WIDTH):
        return lines
    rules = {inference.step["rule"] for inference in all_steps(proof)}
    methods: list[Part] = [words for rule, words in _METHODS.items() if rule in rules]
    return [
        Line(("The proof is long. It uses ", *listed(methods or ["algebra"]), ".", SEE_DETAILS), depth),
        *as_aside(lines),
    ]
