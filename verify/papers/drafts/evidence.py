"""How much a counterexample says. It says little if some unknown of the line is free to be anything."""

from collections.abc import Sequence

from ...language.heads import APPLY, ENTRY
from ...language.tree import Call, Node, Number, walk
from ...notation.reader.heads import EXPECTATION, GRADIENT, PROBABILITY, is_opaque
from ...notation.reader.sorts import NUMBER, VECTOR
from .conditions import names_in, sides_of
from .line import Line
from .setting import Setting


def speaks_for_itself(setting: Setting, meets_the_remarks: bool) -> bool:
    """Whether the line is about numbers and vectors alone, and each of unclear meaning stands on both sides."""
    heads = {part.head for part in walk(setting.claim) if isinstance(part, Call)}
    is_plain = not heads & {APPLY, ENTRY, GRADIENT, EXPECTATION, PROBABILITY}
    is_plain &= all(setting.sorts.text(name) in (NUMBER, VECTOR) for name in names_in(setting.claim))
    unclear, unread = setting.undeclared(), setting.unread()
    if meets_the_remarks:
        unclear.difference_update(*(c.subjects for c in unread if c.likely))
    unclear.update(*(c.subjects for c in unread if c.declares and not (c.likely and meets_the_remarks)))
    left, right = map(names_in, sides_of(setting.claim))
    return is_plain and unclear.isdisjoint(left ^ right)


def may_be_mended(claim: Node) -> bool:
    """Whether its sides have enough in common for a one-token change to make it provable."""
    left, right = map(names_in, sides_of(claim))
    first, second = ({part for part in walk(side) if is_opaque(part)} for side in sides_of(claim))
    return (2 * len(left & right) >= len(left | right) or not (left and right)) and first == second


def is_asserted(line: Line, claims: Sequence[Node]) -> bool:
    """With no repair, a lone relation may be a condition, and a link may use a value that was fixed unseen."""
    if line.is_conclusion:
        return True
    are_alike = [names_in(left) == names_in(right) for left, right in map(sides_of, claims)]
    return any(are_alike) and not (line.meaning == "==" and line.is_alone)


def share_a_side(earlier: Line, line: Line) -> bool:
    own, other = (sides_of(each.readings[0]) for each in (earlier, line))
    return any(side in other and not isinstance(side, Number) for side in own)
