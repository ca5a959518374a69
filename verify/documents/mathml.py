"""LaTeX as MathML, which a browser sets with no script and no font from the network."""

from functools import cache

from math_core import LatexError, LatexToMathML


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)


def to_mathml(latex: str, is_display: bool = False) -> str | None:
    """None if it is not a well-formed formula."""
    try:
        return str(_converter().convert_with_local_state(latex, displaystyle=is_display))
    except (LatexError, UnicodeError):
        return None
