"""The theory of a margin loss at the threshold 1/2. Each property is an argument, or None if it is not decided.

Throughout, the class +1 has the probability eta >= 1/2, so that a wrong score is u <= 0.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from ...notation import statement_latex
from ..family import Family
from ..formulas import Piece, estimate, filled, joined, within
from ..proposals import candidates, curves, shapes
from ..proposals.algebra import restated
from ..proposals.candidates import Minimum
from .convexity import convexity, falls_through_a_seam
from .prover import Argument, Line, Prover, together

Pieces = Argument[Sequence[Piece]]
Minima = Argument[Sequence[Minimum]]
Calibration = Argument[Mapping[str, str] | None]  # the witness, if the loss is not calibrated

RISK = "eta*phi(u) + (1 - eta)*phi(-u)"
WITNESS_CHANCES = ["3/4", "9/10", "2/3", "3/5", "11/20", "51/100", "1", "501/1000"]
MAX_WITNESSES = 4

_CONTINUOUS = "A least risk is continuous in the class probability, so its formula extends to the ends of its range."
_FLAT_IS_CONVEX = (
    "A least risk is an infimum of straight lines, so it is concave in the class probability. The gap is then a"
    " constant less a concave function: it is convex. It starts at 0 and is never negative, so it never falls."
)


def definitions(family: Family) -> dict[str, str]:
    return {"phi(u)": family.formula, "C(eta, u)": RISK}


def simplified(prover: Prover, family: Family, line: Line, variable: str, knots: Sequence[str]) -> Pieces | None:
    """The line's claim is a formula. This is a shorter one, in pieces that are proved equal to it."""
    pieces = prover.propose(restated, line.claim, {**prover.where, **line.where}, variable, knots, family.members[0])
    lines = (replace(line, claim=f"{line.claim} == ({p.formula})", vars={variable: p.inside}) for p in pieces or ())
    return prover.argue(pieces, lines) if pieces and spans(prover, pieces, knots[0], knots[-1]) else None


def spans(prover: Prover, pieces: Sequence[Piece], low: str, high: str) -> bool:
    """Whether the pieces leave no gap from `low` to `high`, for any value of the parameters."""
    joints = [(pieces[0].low, low), *((b.low, a.high) for a, b in pairwise(pieces)), (high, pieces[-1].high)]
    return all(left == right or prover.decide(Line("", f"{left} <= {right}")) for left, right in joints)


def with_knots(prover: Prover, found: Pieces, variable: str, holds: Callable[[str, str], str]) -> Pieces | None:
    """Give each knot to a piece whose formula is right there. `holds` is the claim that a value is right at a point."""
    pieces, steps = list(found.value), []
    for place, (left, right) in enumerate(pairwise(found.value)):
        lines = (Line("", holds(left.high, filled(piece.formula, **{variable: left.high}))) for piece in (left, right))
        side, step = next(((side, step) for side, step in enumerate(map(prover.decide, lines)) if step), (0, None))
        if not step:
            return None
        pieces[place] = replace(left, has_high=side == 0)
        steps.append(step)
    return together(pieces, found, *steps)


class Theory:
    def __init__(self, family: Family, prover: Prover) -> None:
        self.family, self.prover = family, prover

    @cached_property
    def zero_is_best_wrong(self) -> Argument[bool] | None:
        lines = [
            Line(
                "At a tie, no wrong score does better than 0:", "C(1/2, u) >= phi(0)", {"u": self.family.wrong_scores}
            ),
            Line("The same holds if the label is certain:", "C(1, u) >= phi(0)", {"u": self.family.wrong_scores}),
        ]
        argued = (
            "The risk is a straight line in the class probability, so what holds at 1/2 and at 1 holds in between:"
            " the best wrong score is 0."
        )
        return self.prover.argue(True, lines, argued)

    @cached_property
    def convex(self) -> Argument[bool] | None:
        family = self.family
        kinks_may_leave = family.has_kinks and family.is_closed and family.parameters
        everywhere = convexity(self.prover, replace(family, scores="(-oo, oo)")) if kinks_may_leave else None
        return everywhere or convexity(self.prover, family)

    @cached_property
    def minimum(self) -> Minima | None:
        return self._minima(wrong=False)

    @cached_property
    def wrong_sign_minimum(self) -> Minima | None:
        if not (flat := self.zero_is_best_wrong):
            return self._minima(wrong=True)
        at_zero = simplified(self.prover, self.family, Line("Its risk is", "C(eta, 0)"), "eta", ["1/2", "1"])
        found = [Minimum(piece.low, piece.high, piece.formula, "0") for piece in at_zero.value] if at_zero else []
        return at_zero and together(found, flat, at_zero)

    @cached_property
    def gap(self) -> Pieces | None:
        """The least excess risk of a wrong score, when the classes' probabilities differ by exactly eps."""
        if not ((least := self.minimum) and (wrong := self.wrong_sign_minimum)):
            return None
        where = {"C_min(eta)": joined(least.value, "eta"), "C_wrong(eta)": joined(wrong.value, "eta")}
        knots = [filled("2*eta - 1", eta=piece.high) for piece in (*least.value, *wrong.value)]
        line = Line("That gap is", "C_wrong((1 + eps)/2) - C_min((1 + eps)/2)", where=where)
        return simplified(self.prover, self.family, line, "eps", ["0", *knots])

    @cached_property
    def gap_never_falls(self) -> Argument[bool] | None:
        """Then the calibration function is the gap."""
        if self.zero_is_best_wrong:
            return together(True, _FLAT_IS_CONVEX)
        order = Line("A wrong score costs at least as much as its mirror image:", "phi(-u) >= phi(u)")
        argued = "So as the regret grows, no wrong score's risk falls, and the least risk does not rise."
        if found := self.prover.argue(True, [replace(order, vars={"u": self.family.right_scores})], argued):
            return found
        pieces = self.gap.value if self.gap else ()
        slopes = (Line("The gap does not fall:", f"diff({p.formula}, eps) >= 0", {"eps": p.inside}) for p in pieces)
        return self.prover.argue(True, slopes) if pieces else None

    @cached_property
    def calibrated(self) -> Calibration | None:
        return self._by_slope() or self._by_witness(WITNESS_CHANCES) or self._by_tie() or self._by_gap()

    @cached_property
    def vanishes(self) -> Calibration | None:
        """If a wrong score is best even at a certain class, the calibration function is 0."""
        may_vanish = not self.family.parameters and self.calibrated and self.calibrated.value
        found = self._by_witness(["1"]) if may_vanish else None
        argued = "That is the largest regret, so it counts for every smaller one too."
        return found and together(found.value, found, argued)

    @cached_property
    def psi(self) -> Pieces | None:
        if self.vanishes:
            return together([Piece("0", "1", "0")], self.vanishes)
        if (gap := self.gap) and (rising := self.gap_never_falls):
            return together(gap.value, gap, rising)
        return None

    @cached_property
    def envelope(self) -> Pieces | None:
        if not (psi := self.psi):
            return None
        if self.vanishes or self.zero_is_best_wrong:
            return Argument(psi.value)
        found = self.prover.propose(shapes.envelope, psi.value, self.family.members[0])
        if not (found and spans(self.prover, [piece for piece, _ in found], "0", "1")):
            return None
        lines = (replace(line, where={"psi(eps)": joined(psi.value, "eps")}) for line in _envelope_lines(found))
        argued = (
            "The result is convex, and nowhere above the calibration function. Where it is below, it is a chord"
            " between two of that function's points, so nothing larger is convex."
        )
        return self.prover.argue([piece for piece, _ in found], lines, argued)

    def _minima(self, wrong: bool) -> Minima | None:
        found, arguments = self.prover.propose(candidates.minima, self.family, wrong), []
        for minimum in found or ():
            argument = self._by_stationarity(minimum, wrong) or self.prover.argue(None, self._bounds(minimum, wrong))
            if not argument:
                return None
            arguments.append(argument)
        return together(found, *arguments, _CONTINUOUS) if found and spans(self.prover, found, "1/2", "1") else None

    def _by_stationarity(self, minimum: Minimum, wrong: bool) -> Argument[None] | None:
        if not (minimum.is_stationary and self.convex):
            return None
        where, chances = {"u_star(eta)": minimum.score}, {"eta": minimum.inside}
        level, scores = "diff(C(eta, u), u) == 0", self.family.wrong_scores if wrong else self.family.scores
        lines = [
            Line(
                r"The risk is stationary at this score, which we call $u_\ast$:",
                level,
                chances,
                (f"u == {minimum.score}",),
            ),
            Line("Its value there is", f"C(eta, u_star(eta)) == {minimum.formula}", chances, where=where),
            *_allowed(minimum, scores),
        ]
        found = self.prover.argue(None, lines, "A stationary point of a convex function is a global minimum.")
        return found and together(None, self.convex, found)

    def _bounds(self, minimum: Minimum, wrong: bool) -> Iterator[Line]:
        scores, kind = (self.family.wrong_scores, "wrong score") if wrong else (self.family.scores, "score")
        chances, least, score = {"eta": minimum.inside}, f"({minimum.formula})", minimum.score
        if approach := minimum.approach:
            claim = f"limit(C(eta, v), v, {score}) == {least}"
            if self.family.has_kinks:
                tail = f"C(eta, u) == ({approach.formula}){within('u', scores)}"
                yield Line("On these scores the risk has no kink:", tail, chances | {"u": approach.inside})
                claim = f"limit({filled(approach.formula, u='v')}, v, {score}) == {least}"
                claim += "" if "oo" in approach.inside else f" and {approach.low} < {approach.high}"
            yield Line("The risk approaches a limit:", claim, chances)
            yield Line(f"Every {kind} does worse:", f"C(eta, u) > {least}", chances | {"u": scores})
            return
        yield Line(f"Try the {kind} ${statement_latex.formula(score)}$:", f"C(eta, {score}) == {least}", chances)
        yield from _allowed(minimum, scores)
        hints = {"anchor": {"u": score}}
        yield Line(f"No {kind} does better:", f"C(eta, u) >= {least}", chances | {"u": scores}, hints=hints)

    def _by_slope(self) -> Calibration | None:
        if not (flat := self.zero_is_best_wrong):
            return None
        smoothly = [Line("The loss is falling at 0:", "diff(phi(u), u) < 0", {"u": "[0, 0]"})]
        argued = (
            "The likelier class has the larger weight, so the risk is falling at 0 too. Short of a tie, then, a small"
            " positive score does better than 0, which is the best wrong score."
        )
        found = self.prover.argue(None, falls_through_a_seam(self.prover, self.family) or smoothly, argued)
        return found and together(None, flat, found)

    def _by_tie(self) -> Calibration | None:
        found = self.prover.propose(curves.good_score_at_a_tie, self.family.at(self.family.members[0]))
        if not found:
            return None
        score, floor = found
        claim = f"phi(u) >= {floor} > C(1/2, {score}){within(score, self.family.scores)}"
        line = Line("A wrong score loses more than this score risks at a tie:", claim, {"u": self.family.wrong_scores})
        argued = (
            "Both least risks are concave in the class probability, and they agree at a tie, where the unrestricted"
            " one is largest. The wrong-sign one is higher at a certain class than at a tie, and so in between too."
        )
        return self.prover.argue(None, [line], argued)

    def _by_gap(self) -> Calibration | None:
        if not (self.gap and self.gap_never_falls):
            return None
        first = self.gap.value[0]
        if first.formula == "0":
            return self._by_zero_gap(first)
        line = Line("The gap is positive from the start:", f"({first.formula}) > 0", {"eps": first.inside})
        starts = Line("", f"{first.high} > 0")
        return self.prover.argue(None, [line, *([starts] if self.family.parameters else [])], "And it never falls.")

    def _by_zero_gap(self, flat: Piece) -> Calibration | None:
        """The best wrong score may be only a limit, which `_by_witness` cannot name."""
        wrong = self.wrong_sign_minimum
        if self.family.parameters or not wrong:
            return None
        start = wrong.value[0]
        for eta in WITNESS_CHANCES:
            if estimate(eta, {}) < min(estimate(end, {}) for end in (start.high, f"(1 + ({flat.high}))/2")):
                line = Line("", f"2*({eta}) - 1 < {flat.high} and {eta} < {start.high}")
                point = {"eta": eta, "u": filled(start.score, eta=eta)}
                found = self.prover.argue(None, [line], "The gap is 0 at first, so there the wrong sign costs nothing.")
                return found and together(point, self.minimum, wrong, self.gap, found)
        return None

    def _by_witness(self, chances: list[str]) -> Calibration | None:
        found = self.prover.propose(curves.wrong_best_scores, self.family, chances) or []
        for member, eta, score in found[:MAX_WITNESSES]:
            line = Line(
                "No score of the right sign does better than this one:",
                f"C({eta}, u) >= C({eta}, {score}){within(score, self.family.wrong_scores)}",
                {"u": self.family.right_scores},
                assume=tuple(f"{name} == {value}" for name, value in member.items()),
            )
            argued = "So at this class probability, the wrong sign costs nothing."
            if argument := self.prover.argue({**member, "eta": eta, "u": score}, [line], argued):
                return argument
        return None


def _allowed(minimum: Minimum, scores: str) -> list[Line]:
    """That its score is among these, unless that goes without saying."""
    clauses = within(minimum.score, scores).removeprefix(" and ")
    return [Line("", clauses, {"eta": minimum.inside})] if clauses else []


def _envelope_lines(found: Sequence[tuple[Piece, bool]]) -> Iterator[Line]:
    for piece, is_bridge in found:
        inside, formula = {"eps": piece.inside}, piece.formula
        if is_bridge:
            meets = (f"{filled(formula, eps=end)} == psi({end})" for end in (piece.low, piece.high))
            yield Line("A straight line passes below:", f"{formula} <= psi(eps)", inside)
            yield Line("", f"diff(diff({formula}, eps), eps) == 0 and 0 <= {piece.low} < {piece.high} <= 1", inside)
            yield Line("It meets the function at both ends:", " and ".join(meets))
        else:
            claim = f"psi(eps) == {formula} and diff(diff({formula}, eps), eps) >= 0"
            yield Line("Here the function is convex already:", claim, inside)
    for (left, _), (right, _) in pairwise(found):
        claim = f"diff({left.formula}, eps) <= diff({right.formula}, eps) and {left.low} < eps < {right.high}"
        yield Line("The slope does not fall at the joint:", claim, assume=(f"eps == {left.high}",))
