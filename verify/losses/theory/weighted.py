"""The theory of a margin loss at any threshold, carried over from that at 1/2, and the bound that follows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from ..formulas import Piece, between, filled, joined, only_where, substituted, within
from ..proposals import shapes
from . import enclosures
from .cost import ARGUED, Cost
from .enclosures import Bounds
from .loss import as_text
from .margin_theory import Pieces, Theory, simplified, with_knots
from .prover import Argument, Line, together

MAX_BOUNDED = 120  # characters; below a longer formula, a power is seldom proved and is slow to try


class Weighted:
    def __init__(self, theory: Theory, cost: Cost) -> None:
        self.theory, self.cost = theory, cost

    @cached_property
    def minimiser(self) -> Pieces | None:
        return self._in_chance(self._plain_minimiser, is_risk=False)

    @cached_property
    def _plain_minimiser(self) -> Pieces | None:
        found = self.theory.minimum
        if not found or any(minimum.approach for minimum in found.value):
            return None
        scores = [Piece(minimum.low, minimum.high, minimum.score) for minimum in found.value]
        return with_knots(self.theory.prover, Argument(scores), "eta", self._attains)

    @cached_property
    def minimum(self) -> Pieces | None:
        return self._in_chance(self.theory.minimum, is_risk=True)

    @cached_property
    def wrong_sign_minimum(self) -> Pieces | None:
        return self._in_chance(self.theory.wrong_sign_minimum, is_risk=True)

    @cached_property
    def psi(self) -> Pieces | None:
        psi = self.theory.psi
        return self._in_regret(psi) if self.cost.is_even or self.is_convex else None

    @cached_property
    def envelope(self) -> Pieces | None:
        return self._in_regret(self.theory.envelope)

    @property
    def is_convex(self) -> bool:
        theory = self.theory
        envelope = theory.envelope and as_text(theory.envelope, "eps")
        return bool(theory.zero_is_best_wrong or (envelope and envelope == as_text(theory.psi, "eps")))

    @cached_property
    def bound(self) -> Argument[str] | None:
        is_calibrated = self.theory.calibrated and not self.theory.calibrated.value
        below = self.envelope or self.psi if is_calibrated else None
        if below and any(len(piece.formula) > MAX_BOUNDED for piece in below.value):
            return None
        found = below and self.theory.prover.propose(shapes.power_below, below.value, self.theory.family.members[0])
        if not (below and found):
            return None
        power, inverse = found
        is_power = [piece.formula for piece in below.value] == [power]
        words = "" if is_power else "A simple power lies below:"
        lines = [Line(words, f"({piece.formula}) >= {power}", {"eps": piece.inside}) for piece in below.value]
        undone = f"{filled(inverse, excess=power)} == eps and {power} > 0"
        lines.append(Line("", undone, {"eps": "(0, oo)"}))
        argued = "That power is convex, so Jensen's inequality applies to it too, and we can solve for the regret."
        return self.theory.prover.argue(inverse, lines, "" if is_power else argued)

    @property
    def formulas(self) -> dict[str, str]:
        """Each closed form as it is shown, which says nothing of the range on which it holds."""
        derived = {
            "u_star(eta)": as_text(self.minimiser, "eta"),
            "C_min(eta)": as_text(self.minimum, "eta"),
            "C_wrong(eta)": as_text(self.wrong_sign_minimum, "eta"),
            "psi(eps)": as_text(self.psi, "eps"),
        }
        risk = {} if self.cost.is_even else {"C(eta, u)": self.cost.risk}
        return {**self.theory.prover.where, **risk, **{head: body for head, body in derived.items() if body}}

    @property
    def definitions(self) -> dict[str, str]:
        """The same, but each has a value only where that is certified. Swapping the classes covers the lower ones."""
        theory, known = self.theory, self.formulas
        chances = {
            "u_star(eta)": self._plain_minimiser,
            "C_min(eta)": theory.minimum,
            "C_wrong(eta)": theory.wrong_sign_minimum,
        }
        for head, unweighted in chances.items():
            if head in known and unweighted:
                known[head] = self._for_every_chance(known[head], unweighted.value, is_risk=head != "u_star(eta)")
        if self.psi:
            regrets = between("0", "eps", str(self.cost.largest_regret), self._starts_at_once(self.psi.value))
            known["psi(eps)"] = only_where((known["psi(eps)"], regrets))
        return known

    def _for_every_chance(self, formula: str, unweighted: Sequence[Piece], is_risk: bool) -> str:
        """A least risk is continuous, so its formula holds at the ends too. A best score needs a proof there."""
        prover, threshold, above = self.theory.prover, str(self.cost.threshold), joined(unweighted, "eta")
        has_tie, has_ends = (
            is_risk or bool(prover.decide(Line("", self._attains(end, filled(above, eta=end))))) for end in ("1/2", "1")
        )
        has_tie = has_tie and self._starts_at_once(unweighted)
        below = self.cost.with_classes_swapped(above, is_risk)
        alike = Line("", f"({formula}) == ({below})", {"eta": f"(0, {threshold})"})
        if has_tie and len(unweighted) == 1 and prover.decide(alike):
            return only_where((formula, between("0", "eta", "1", has_ends, has_ends)))
        upper, lower = (
            between(threshold, "eta", "1", has_tie, has_ends),
            between("0", "eta", threshold, has_ends, False),
        )
        return only_where((formula, upper), (below, lower))

    def _starts_at_once(self, pieces: Sequence[Piece]) -> bool:
        """Whether the first piece is never empty. Only then does its formula extend to the start of the range."""
        first = pieces[0]
        return not self.theory.family.parameters or bool(
            self.theory.prover.decide(Line("", f"{first.low} < {first.high}"))
        )

    def _attains(self, eta: str, score: str) -> str:
        least = filled(as_text(self.theory.minimum, "eta") or "0/0", eta=eta)
        return f"C({eta}, {score}) == ({least}){within(score, self.theory.family.scores)}"

    def psi_at(self, regret: str) -> Bounds | None:
        return self._closed_form_at(regret) or self._gap_at(regret)

    def _in_chance(self, unweighted: Pieces | None, is_risk: bool) -> Pieces | None:
        if unweighted is None or self.cost.is_even:
            return unweighted
        knots = map(self.cost.chance, ["1/2", *(piece.high for piece in unweighted.value)])
        return self._weighted(unweighted, self.cost.of_chance("unweighted", is_risk), "eta", list(knots))

    def _in_regret(self, unweighted: Pieces | None) -> Pieces | None:
        if unweighted is None or self.cost.is_even:
            return unweighted
        knots, multiple = map(self.cost.regret, ["0", *(piece.high for piece in unweighted.value)]), self.cost.multiple
        found = self._weighted(unweighted, f"{multiple}*unweighted(eps/{multiple})", "eps", list(knots))
        return found and together(found.value, found, ARGUED)

    def _weighted(self, unweighted: Pieces, formula: str, variable: str, knots: Sequence[str]) -> Pieces | None:
        line = Line("With the weights:", formula, where={f"unweighted({variable})": joined(unweighted.value, variable)})
        found = simplified(self.theory.prover, self.theory.family, line, variable, knots)
        if found and not all(piece.has_high for piece in unweighted.value):
            prover = replace(self.theory.prover, where={**self.theory.prover.where, **line.where})
            found = with_knots(
                prover, found, variable, lambda at, value: f"{substituted(formula, **{variable: at})} == ({value})"
            )
        return found and together(found.value, unweighted, found)

    def _closed_form_at(self, regret: str) -> Bounds | None:
        psi = self.psi
        found = psi and enclosures.of_constant(
            self.theory.prover.afresh(), filled(joined(psi.value, "eps"), eps=regret)
        )
        return found and together(found.value, self.theory.minimum, self.wrong_sign_minimum, psi, found)

    def _gap_at(self, regret: str) -> Bounds | None:
        theory, prover = self.theory, self.theory.prover.afresh()
        if not (theory.gap_never_falls if self.cost.is_even else theory.zero_is_best_wrong):
            return None
        multiple = filled(self.cost.multiple, eps=regret)
        eta = filled("(1 + eps/multiple)/2", eps=regret, multiple=multiple)
        least = enclosures.of_least_risk(prover, theory, eta, wrong=False)
        if theory.zero_is_best_wrong:
            wrong = enclosures.of_constant(prover, "phi(0)")
        else:
            wrong = least and enclosures.of_least_risk(prover, theory, eta, wrong=True)
        if not (least and wrong):
            return None
        gaps = wrong.value[0] - least.value[1], wrong.value[1] - least.value[0]
        low, high = (enclosures.of_constant(prover, f"({multiple})*({gap})") for gap in gaps)
        used = (theory.zero_is_best_wrong or theory.gap_never_falls, least, wrong, low, high)
        return together((low.value[0], high.value[1]), *used) if low and high else None
