"""Constant bounds on a name, which a statement holds in that name's domain."""

from dataclasses import replace

from ...language.domains import Range
from ...language.heads import APPLY, ENTRY
from ...language.tree import ZERO, Call, Node, Symbol, rational_value, variables
from ...notation.reader.usage import peeled, root_name
from .conditions import is_a_name
from .premises import Premise

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def bound_on(subject: Node, formula: Node) -> tuple[str, Node]:
    """The sign and the other side, with the subject on the left; or no sign."""
    if isinstance(formula, Call) and formula.head in _MIRRORED:
        left, right = formula.args
        if subject in (left, right) and not variables(left) & variables(right):
            return (formula.head, right) if left == subject else (_MIRRORED[formula.head], left)
    return "", ZERO


def narrows(premise: Premise, ranges: dict[str, Range]) -> bool:
    """Whether it bounds all values of one name by a constant. If so, that name's range is made to hold it."""
    for side in premise.formula.args if isinstance(premise.formula, Call) and not premise.guards else ():
        (name, generic), (sign, end) = peeled(side, (ENTRY, APPLY)), bound_on(side, premise.formula)
        are_generic = all(isinstance(own, Symbol) for own in generic)
        if sign and is_a_name(name) and are_generic and sorted(map(root_name, generic)) == sorted(premise.over):
            value, own = rational_value(end), ranges.get(root_name(name), Range())
            if value is None:
                return False
            known = own.low if sign[0] == ">" else own.high
            gain = 1 if known is None else (value - (rational_value(known) or 0)) * (1 if sign[0] == ">" else -1)
            if gain > 0 or (gain == 0 and "=" not in sign):
                lower, upper = (
                    replace(own, low=end, low_open=sign == ">"),
                    replace(own, high=end, high_open=sign == "<"),
                )
                ranges[root_name(name)] = lower if sign[0] == ">" else upper
            return True
    return False
