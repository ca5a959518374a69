"""A metric of a distribution or a sample, unfolded to the supremum that defines it."""

from collections.abc import Mapping

from ....language.abstract.definedness import has_value
from ....language.abstract.shapes import Shapes
from ....language.abstract.terms import OF_DISTRIBUTIONS
from ....language.binding import substitute
from ....language.parser import parse
from ....language.printing import to_text
from ....language.tree import Call, Node, Symbol
from ...metrics.definitions import BUILT_IN, H, V, Y
from ...outcomes import CertificateError
from .laws import scope_for


def metric_law(_name: str, values: Mapping[str, Node], shapes: Shapes) -> tuple[Node, Node]:
    """Its payoffs are bounded, and h = 0 is allowed. So the supremum, and each mean in it, is finite."""
    use = values.get("metric")
    if not (isinstance(use, Call) and use.head in OF_DISTRIBUTIONS):
        raise CertificateError(f"only {', '.join(OF_DISTRIBUTIONS)} unfold")
    metric = BUILT_IN[use.head]
    assert metric.functions
    payoff = to_text(substitute(metric.payoff, {V.name: Symbol("v"), Y.name: Symbol("y"), H.name: parse("h(v)")}))
    p, q = (to_text(substitute(metric.functions.position, {V.name: Symbol(name)})) for name in "pq")
    places, bound = '"(0, 1)"' if metric.functions.infinite_ends else '"[0, 1]"', to_text(metric.functions.bound)
    functions = f'"function([0, 1], [-{bound}, {bound}])"'
    is_allowed = f"all(abs(h(p) - h(q)) <= abs({p} - {q}) for p in {places} for q in {places})"
    mean = f"mean({payoff} for v, y in S)"
    best = f"sup({mean} for h in {functions} if {is_allowed})"
    scope = scope_for([use], shapes)
    text = f"metric == {best} and is_finite({best}) and all(is_finite({mean}) for h in {functions})"
    return has_value(use, shapes), scope.expand(parse(text), "formula", {"metric": use, "S": use.args[0]})
