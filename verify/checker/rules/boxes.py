"""The rule "boxes": cut the variables' ranges into boxes, on each of which an enclosure settles the matter."""

from collections.abc import Sequence
from fractions import Fraction

from ...language.expansion import read_rational
from ...language.heads import RELATIONS
from ...language.tree import Call, Node, Symbol, call, difference, variables
from ..arithmetic.intervals import Interval, enclose_operation
from ..arithmetic.taylor import ORDERS, Box, least_value
from ..outcomes import CertificateError
from ..region import BITS, Region, is_range
from ..work import spend

SETTLED = "."
MAX_WORDS = 100_000


class Boxes:
    """For the fact that `gap` is positive, or if not `strict`, that it is not negative."""

    def __init__(self, gap: Node, strict: bool, names: Sequence[str], region: Region) -> None:
        self.whole = {name: region.enclose(Symbol(name)) for name in names}
        if len(self.whole) not in ORDERS:
            raise CertificateError(f"a box has from 1 to {max(ORDERS)} variables")
        self._gap, self._region = gap, region
        self._allowed = RELATIONS[">" if strict else ">="]
        # The box itself holds the bounds on single variables.
        self._facts = [f for f in region.facts if f.free & self.whole.keys() and not is_range(f)]

    def check(self, cuts: str) -> None:
        """`cuts` lists a tree of boxes from the root: `x=1/2` is followed by its lower and its upper part."""
        pending: list[Box] = [self.whole]
        words = cuts.split(maxsplit=MAX_WORDS)
        if len(words) > MAX_WORDS:
            raise CertificateError(f"there are more than {MAX_WORDS:,} cuts and boxes")
        for word in words:
            if not pending:
                raise CertificateError("there are more cuts than boxes")
            box, (name, _, at) = pending.pop(), word.partition("=")
            if name in box:
                pending += reversed(self.parts(box, name, read_rational(at)))
            elif word != SETTLED or not (self.is_positive(box) or self.is_evident(box) or self.is_outside(box)):
                raise CertificateError("the fact is not evident on one of the boxes")
        if pending:
            raise CertificateError("the boxes do not cover the region")

    def parts(self, box: Box, name: str, at: Fraction) -> list[Box]:
        spend(4)
        parts = [box[name] & Interval(high=at), box[name] & Interval(low=at)]
        if any(part.is_empty for part in parts):
            raise CertificateError(f"a cut lies outside the range of {name}")
        return [{**box, name: part.integers() if name in self._region.integers else part} for part in parts]

    def is_positive(self, box: Box) -> bool | None:
        """By Taylor's theorem. None if that gives no bound."""
        least = least_value(self._gap, box, self._region.enclose)
        return None if least is None else bool(least > 0)

    def is_evident(self, box: Box) -> bool:
        return self._enclose(self._gap, box, {}).signs <= self._allowed

    def is_outside(self, box: Box) -> bool:
        """Whether some fact of the region fails on the whole box."""
        for fact in self._facts:
            gap, wanted = difference(*fact.args), RELATIONS[fact.head]
            if not self._enclose(gap, box, {}).signs & wanted:
                return True
            for sign in {1, -1} - wanted:
                least = least_value(gap if sign > 0 else call("-", gap), box, self._region.enclose)
                if least is not None and least > 0:
                    return True
        return False

    def _enclose(self, tree: Node, box: Box, done: dict[Node, Interval]) -> Interval:
        """At the points of the box that are in the region."""
        if variables(tree).isdisjoint(box):
            return self._region.enclose(tree)
        if not isinstance(tree, Call):
            return box[min(variables(tree))]
        if tree not in done:
            done[tree] = enclose_operation(tree.head, [self._enclose(a, box, done) for a in tree.args], BITS)
        return done[tree]
