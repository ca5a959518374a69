"""What GitHub asks of the math in a Markdown page."""

import re
from collections.abc import Sequence

# It sets formulas up to this cost on a page, and shows an error for each of the rest.
MAX_COST = 2_000

_SINGLE = r"\{([0-9A-Za-z]|\\[A-Za-z]+)\}"


def cost(latex: str) -> int:
    return 1 + latex.count("{")


def accepted(latex: str) -> str:
    """The same formula without \\operatorname, which it refuses, or a < that it could take for a tag."""
    latex = re.sub(r"\\operatorname\*?\s*\{([^{}]*)\}", r"\\mathop{\\mathrm{\1}}", latex)
    latex = re.sub(r"\\operatorname\*?", r"\\mathrm", latex)
    signs = {"<": r"\lt ", ">": r"\gt "}
    return re.sub(r"\\text\{[^{}]*\}|\\.|([<>]) ?", lambda found: signs.get(found[1], found[0]), latex)


def with_fewer_braces(latex: str) -> str:
    latex = re.sub(rf"([_^]){_SINGLE}", r"\1\2 ", latex)
    latex = re.sub(rf"\\frac{_SINGLE}{_SINGLE}", r"\\frac \1 \2 ", latex)
    latex = re.sub(rf"\\(frac|sqrt|mathbb|mathrm){_SINGLE}", r"\\\1 \2 ", latex)
    return " ".join(latex.split())


def affordable(formulas: Sequence[tuple[int, str]]) -> set[int]:
    """The positions of the formulas to set, given each one's rank. Those of the lowest rank come first."""
    chosen, left = set(), MAX_COST
    for position in sorted(range(len(formulas)), key=lambda position: formulas[position][0]):
        left -= cost(formulas[position][1])
        if left < 0:
            break
        chosen.add(position)
    return chosen
