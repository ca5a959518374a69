"""Why the term under a mean over the rows has its sign, where one line can say it."""

from collections.abc import Sequence
from contextlib import suppress

from ..checker.interface.algebra import derivative
from ..checker.interface.proofs import Region, Theorem, resolve
from ..derived.samples.premises import Premise
from ..documents.blocks import Equal, Line, Part, Span
from ..language.binding import substitute
from ..language.formulas import times
from ..language.tree import ZERO, Call, Node, Number, Symbol, call, difference, number, variables
from ..numeric.simplify import tidy
from .conclusions import is_reordered
from .narration import gap_of, last_region, listed
from .phrasing import UNCLEAR, Phrasing
from .tidying import tidied
from .values import by_factors

Row = tuple[Premise, Theorem]


def completed_square(term: Node, label: Symbol, rows: Sequence[Row], region: Region) -> Node | None:
    """As a square in the label, and a rest that is evidently not negative on every row."""
    with suppress(*UNCLEAR):
        slope = derivative(resolve(term, region), label.name)
        bend = tidy(derivative(slope, label.name), region)
        if isinstance(bend, Number) and bend.value > 0 and rows:
            square = times(bend.value / 2, Call("**", (tidy(call("/", slope, bend), region), number(2))))
            rest = by_factors(difference(term, square), last_region(rows[0][1]))
            if label.name not in variables(rest) and all(
                -1 not in p.goal.advanced().region.signs(rest) for _, p in rows
            ):
                return tidied(call("+", square, rest))
    return None


def factored_by_label(term: Node, rows: Sequence[Row]) -> list[Line]:
    """Of rows whose signs are evident: the term in the form that shows it, unless it has that form already."""
    forms: dict[Node, list[Part]] = {}
    with suppress(*UNCLEAR):
        for premise, proof in rows:
            region, gap = last_region(proof), gap_of(proof.goal.claim)
            if not region.is_zero(resolve(difference(substitute(term, premise.case), gap), region)):
                return []
            label = [Equal((Symbol(name), value)) for name, value in premise.case.items() if not variables(value)]
            forms.setdefault(Phrasing(proof.statement).signed(resolve(gap, region), region), []).extend(label)
        if len(forms) == 1 and not is_reordered(form := next(iter(forms)), term):
            return [Line(("The term under the mean is ", Call(">=", (form, ZERO)), "."))]
        if len(forms) == 2 and all(forms.values()) and getattr(term, "head", "") == "+":
            cases = [Span((Call(">=", (form, ZERO)), " if ", *listed(labels))) for form, labels in forms.items()]
            return [Line(("The term under the mean is ", *listed(cases), "."))]
    return []
