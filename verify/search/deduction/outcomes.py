"""A mean whose terms take one of two values, as the chance of one of them."""

from ...language.abstract.domains import SIGNS
from ...language.abstract.formulas import FALSE
from ...language.binding import replaced, substitute
from ...language.formulas import TRUE
from ...language.heads import MEAN
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, number, variables
from . import sums
from .algebra import Algebra, indicator, subterms
from .facts import Fact, Step
from .place import Effort, Place
from .weights import LABELS

_OTHER_VALUE: dict[Node, Node] = {LABELS: ZERO, SIGNS: number(-1)}  # beside 1


def as_a_chance(place: Place, mean: Call) -> Fact | None:
    """An equation for it, if it draws a bit or a sign, or reads its draw through one condition alone."""
    algebra, source = place.algebra, mean.args[1]
    if not _split(algebra, source, *algebra.opened(mean)):
        return None
    step, draw, inside = place.fixing_anew(mean)
    if not (split := _split(algebra, source, draw, body := algebra.at(mean, draw))):
        return None
    (test, high, low), other = split, _OTHER_VALUE.get(algebra.shapes.member(source))
    gap = difference(body, call("+", low, call("*", indicator(test), difference(high, low))))
    claim, name, proofs = algebra.normal(Call("==", (gap, ZERO))), algebra.name(), dict[str, object]()
    for part, case, value in (("holds", test, ONE), ("fails", algebra.opposite(test), other)):
        known = Fact(algebra.normal(case), name)
        equation: Step = {"by": known}
        if other is not None and value is not None:
            equation = {"by": inside.having([known]).stated(Call("==", (draw, value)), Effort.FULL), "term": draw}
        if not (by := equation["by"]) or algebra.equated(claim, by.formula, equation.get("term")) != TRUE:
            return None
        proofs[part] = [{"rule": "recall", "equations": [equation]}]
    proof = [{"rule": "either", "on": test, "name": name, **proofs}]
    each = place.generalised(step, draw, source, inside.proved(claim, proof))
    return sums.termwise(place.having([each]), MEAN, algebra.function(source, gap, draw), Effort.LIGHT, "==")


def _split(algebra: Algebra, source: Node, draw: Symbol, body: Node) -> tuple[Node, Node, Node] | None:
    """A condition, and the term where it holds and where it fails."""
    if (other := _OTHER_VALUE.get(algebra.shapes.member(source))) is not None:
        test: Node = algebra.normal(Call("==", (draw, ONE)))
        high, low = (substitute(body, {draw.name: value}) for value in (ONE, other))
    else:
        tests = (term.args[0] for term in subterms(body) if term.head == "if")
        test = next((each for each in tests if draw.name in variables(each) <= variables(body)), TRUE)
        high, low = (algebra.term(replaced(body, test, truth)) for truth in (TRUE, FALSE))
    is_done = algebra.term(body) == algebra.term(indicator(test))
    return None if is_done or draw.name in variables(high) | variables(low) else (test, high, low)
