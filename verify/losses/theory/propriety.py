"""The theory of a scoring rule. Each property is an argument, or None if it is not decided."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain

from ...checker.outcomes import Verdict
from ...language.printing import to_text
from ...notation import statement_latex
from ..family import Family
from ..formulas import Piece, between, expanded, filled, joined, only_where, substituted, within
from ..proposals import curves, savage
from ..proposals.savage import Dual
from .margin_theory import Pieces, simplified, with_knots
from .prover import Argument, Line, Prover, together

Answer = Argument[Mapping[str, str] | None]  # the counterexample, if the answer is no

PREDICTIONS = {"p": "(0, 1)"}
LABELS = {"y": "integers [0, 1]"}
PAIRS = {"eta": "(0, 1)", "p": "(0, 1)"}
DUAL = "ell(p, 0) - ell(p, 1)"
SAVAGE = "-L(p, p)"
MAX_FLAT_POINTS = 3

_SLOPE = Line("The slope of the expected loss:", f"diff(L(p, eta), p) == (p - eta)*diff({DUAL}, p)", PAIRS)
_PROPER = Line("No prediction does better than the truth:", "L(p, eta) >= L(eta, eta)", PAIRS)
_STRICT = Line("Every other prediction does worse than the truth:", "L(p, eta) > L(eta, eta)", PAIRS, ("p != eta",))


def definitions(family: Family) -> dict[str, str]:
    return {"ell(p, y)": family.formula, "L(p, eta)": "eta*ell(p, 1) + (1 - eta)*ell(p, 0)"}


class Propriety:
    def __init__(self, family: Family, prover: Prover) -> None:
        self.family, self.prover = family, prover

    @cached_property
    def proper(self) -> Answer | None:
        return self._by_slope() or self._directly(_PROPER)

    @cached_property
    def strictly_proper(self) -> Answer | None:
        if self.proper and self.proper.value:
            return self.proper
        return self._by_slope() or self._directly(_STRICT)

    @cached_property
    def phi(self) -> Pieces | None:
        found = self._simplified("Savage's function is the least expected loss, negated:", SAVAGE)
        return found and together(found.value, found, "As an upper envelope of straight lines, it is convex.")

    @cached_property
    def dual(self) -> Pieces | None:
        return self._simplified("The dual map is the difference of the two losses:", DUAL)

    @cached_property
    def conjugate(self) -> Argument[Sequence[Dual]] | None:
        """With the prediction map, on all the reals."""
        dual = self._dual_if_strict
        inner = self.prover.propose(savage.conjugate, self.family, dual) if dual else None
        argued = (
            "The loss is proper, so the supremum that defines the conjugate is at the prediction whose dual score is"
            " the given one. It equals that prediction's loss on the label 0."
        )
        if not (inner and (found := self.prover.argue(inner, chain(*map(_conjugate_lines, inner)), argued))):
            return None
        outer = (Line("", f"{piece.low} < {piece.high}") for piece in (inner[0], inner[-1]) if "oo" not in piece.inside)
        if self.family.parameters and not all(map(self.prover.decide, outer)):
            return None  # what lies beyond would be joined to a piece that is empty
        below, above = self._beyond(inner[0], 0), self._beyond(inner[-1], 1)
        return together([*below.value, *inner, *above.value], found, below, above) if below and above else None

    @cached_property
    def smoothness(self) -> Argument[str] | None:
        found = self._dual_if_strict and self.prover.propose(
            savage.curvature, self._dual_if_strict, self.family.members[0]
        )
        if not found:
            return None
        lines = []
        for slope in found.slopes:
            bound = "" if slope.formula == found.least else f" >= {found.least}"
            claim = f"diff({DUAL}, p) == {slope.formula}{bound}"
            lines.append(Line("The slope of the dual map:", claim, {"p": slope.inside}))
        reciprocal = "" if (found.least, found.smoothness) == ("0", "oo") else f" == 1/({found.smoothness})"
        reached = f"{filled(found.lowest.formula, p=found.at)} == {found.least}{reciprocal}"
        low, high = found.lowest.low, found.lowest.high
        # For some parameters, the piece or the point may have left the predictions.
        is_inside = within(found.at, f"[{low}, {high}]") + within(found.at, "[0, 1]") + within(low, f"(-oo, {high})")
        lines.append(Line("", reached + is_inside + within(low, "(-oo, 1)") + within(high, "(0, oo)")))
        argued = (
            f"The infimum of that slope is ${statement_latex.formula(found.least)}$. The prediction map undoes the"
            " dual map, so the supremum of its slope is the reciprocal."
        )
        return self.prover.argue(found.smoothness, lines, argued)

    @property
    def _dual_if_strict(self) -> Sequence[Piece] | None:
        """Otherwise the dual map has no inverse."""
        if not (self.strictly_proper and not self.strictly_proper.value and self.dual):
            return None
        return [piece for piece in self.dual.value if piece.low != piece.high]

    def _simplified(self, words: str, formula: str) -> Pieces | None:
        knots = self.prover.propose(savage.knots, self.family) if self.proper and not self.proper.value else None
        found = simplified(self.prover, self.family, Line(words, formula), "p", knots) if knots else None
        return found and (
            with_knots(self.prover, found, "p", partial(_equals, formula)) or self._with_points(found, formula)
        )

    def _with_points(self, found: Pieces, formula: str) -> Pieces:
        """Where a knot has a value of its own, that is given by the definition itself."""
        pieces: list[Piece] = []
        for piece in found.value[:-1]:
            value = filled(to_text(expanded(formula, self.prover.where)), p=piece.high)
            pieces += [replace(piece, has_high=False), Piece(piece.high, piece.high, value)]
        return together([*pieces, found.value[-1]], found)

    def where_certified(self, found: Pieces, definition: str, may_extend: bool) -> str:
        """The closed form, with no value where it is not shown to equal its definition."""
        formula = joined(found.value, "p")
        if may_extend and not self.family.has_kinks and self.prover.decide(Line("", f"{definition} == ({formula})")):
            return formula
        ends = (self.prover.decide(Line("", _equals(definition, end, filled(formula, p=end)))) for end in "01")
        return only_where((formula, between("0", "p", "1", *map(bool, ends))))

    def _by_slope(self) -> Answer | None:
        if self.family.has_kinks or not self.prover.decide(_SLOPE):
            return None
        rises = Line("Its second factor is positive:", f"diff({DUAL}, p) > 0", PREDICTIONS)
        for _ in range(MAX_FLAT_POINTS):
            if not (flat := self.prover.decide(rises, Verdict.REFUTED)) or not flat.result.witness:
                break
            rises = replace(rises, assume=(*rises.assume, f"p != {flat.result.witness['p']}"))
        argued = "So the expected loss falls until the prediction reaches the truth, and rises after that."
        return self.prover.argue(None, [_SLOPE, rises], argued)

    def _directly(self, line: Line) -> Answer | None:
        hint = self.prover.propose(curves.better_lie, self.family) if line is _PROPER else None
        line = replace(line, hints=hint and {"counterexample": hint})
        if step := self.prover.decide(line, Verdict.REFUTED):
            return Argument(step.result.witness, (replace(step, words="The definition asks for this, and it fails:"),))
        return self.prover.argue(None, [line])

    def _beyond(self, inner: Dual, prediction: int) -> Argument[list[Dual]] | None:
        end, side = (inner.high, "<") if prediction else (inner.low, ">")
        if end in ("oo", "-oo"):
            return Argument([])
        line = self.prover.propose(savage.beyond, inner, end, prediction, self.family.members[0])
        if not line:
            return None
        meets = f"({filled(inner.conjugate, s=end)}) + {prediction}*(s - ({end})) == {line}"
        bounded = f"{DUAL} {side} {end}"
        lines = [
            Line(f"The dual scores have {'an upper' if prediction else 'a lower'} bound:", bounded, PREDICTIONS),
            Line("", meets),
        ]
        span = (end, "oo") if prediction else ("-oo", end)
        argued = f"Past it, the supremum is at the prediction {prediction}, which is then the conjugate's slope."
        return self.prover.argue([Dual(*span, str(prediction), line)], lines, argued)


def _equals(definition: str, p: str, value: str) -> str:
    return f"{substituted(definition, p=p)} == ({value})"


def _conjugate_lines(piece: Dual) -> Iterator[Line]:
    scores, where = {"s": piece.inside}, {"pred(s)": piece.formula}
    undoes = "0 < pred(s) < 1 and ell(pred(s), 0) - ell(pred(s), 1) == s"
    yield Line("This prediction map undoes the dual map:", undoes, scores, where=where)
    yield Line("Its loss on the label 0:", f"ell(pred(s), 0) == {piece.conjugate}", scores, where=where)
