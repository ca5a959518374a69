"""The formulas of a page, in LaTeX and as plain text."""

import re

from ..language.heads import ALL, ANY
from ..language.printing import to_text
from ..language.tree import Call, Node
from ..notation.latex import to_latex
from .blocks import Equal, Math

RELATIONS = {"<": r"\lt", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": r"\gt"}

_LOW_BRACKETS = re.compile(r"\\left\(((?:(?!\\(?:left|right|middle|d?frac|sum|prod|int|begin|binom)).)*)\\right\)")


def as_math(formula: Node | Equal | Math) -> Math:
    if isinstance(formula, Math):
        return formula
    return Math(_latex(formula), as_text(formula))


def as_text(formula: Node | Equal | Math) -> str:
    if isinstance(formula, Equal):
        forms = (f"~ {form}" if isinstance(form, str) else f"= {to_text(form)}" for form in formula.forms)
        return " ".join(forms).removeprefix("= ") + f" {formula.sign} 0" * bool(formula.sign)
    return formula.text if isinstance(formula, Math) else to_text(formula)


def _latex(formula: Node | Equal) -> str:
    if not isinstance(formula, Equal):
        return standing_alone(formula)
    sides = (rf"\approx {_scientific(f)}" if isinstance(f, str) else f"= {to_latex(f)}" for f in formula.forms)
    return " ".join(sides).removeprefix("= ") + (f" {RELATIONS[formula.sign]} 0" if formula.sign else "")


def standing_alone(formula: Node) -> str:
    """A quantifier needs no brackets if nothing stands beside it."""
    latex = to_latex(formula)
    is_quantified = isinstance(formula, Call) and formula.head in (ALL, ANY)
    return latex.removeprefix(r"\left(").removesuffix(r"\right)") if is_quantified else latex


def _scientific(decimal: str) -> str:
    return re.sub(r"e\+?(-?\d+)", r" \\cdot 10^{\1}", decimal)


def snug(latex: str) -> str:
    """With plain brackets around what is not tall. They take less room, and let a line break between them."""
    while (shorter := _LOW_BRACKETS.sub(r"(\1)", latex)) != latex:
        latex = shorter
    return latex
