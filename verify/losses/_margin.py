"""`verify.margin_loss`: a margin loss, and what is known of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

from .._reading import point_text
from ..language._errors import InputError
from ..search._symbolic import Expr
from . import _cost, _enclosures, _shapes
from ._candidates import unbounded_end
from ._enclosures import Bounds, Enclosure
from ._evidence import Argument, Desk, Line, together
from ._family import Family, read_family
from ._formulas import Piece, filled, joined, mirrored, read_constant
from ._loss import NO_CLOSED_FORM, Loss, Row, as_sympy, as_text
from ._theory import Pieces, Theory, definitions, simplified

SHOWN = ("1/10", "1/2", "9/10")  # shares of the largest regret, at which psi is printed if it has no closed form


def margin_loss(
    loss: str,
    vars: Mapping[str, str] | None = None,
    *,
    scores: str = "(-oo, oo)",
    cost: str | float | Fraction = "1/2",
    timeout: float = 60,
) -> MarginLoss:
    """The theory of a loss of the margin `u`, such as "max(0, 1 - u)".

    `vars` gives the domains of its parameters, `scores` restricts the scores, and `cost` moves the threshold.
    Raises InputError if the loss has a stray variable, is undefined somewhere, or is unbounded below.
    """
    return MarginLoss(read_family(loss, ["u"], vars, scores), _cost.read_cost(cost), timeout)


class MarginLoss(Loss):
    """Formulas are SymPy expressions, or None if no closed form was confirmed.

    Those in `eta`, the probability of the class +1, are for `eta` from the threshold to 1.
    """

    def __init__(self, family: Family, cost: _cost.Cost, timeout: float) -> None:
        super().__init__(family, Desk(definitions(family), family.parameters, timeout))
        self._cost, self._theory = cost, Theory(family, self._desk)
        self._require_defined({"u": family.scores})
        is_bounded = isinstance(family.evident_floor({"u": family.scores}), Fraction)
        if not is_bounded and (found := self._desk.propose(unbounded_end, family)):
            at = f" at {point_text(found[0])}," if found[0] else ""
            raise InputError(
                f"the risk is unbounded below:{at} the loss tends to -oo as u tends to {found[1]}."
                " Restrict the scores, as in [-1, 1]"
            )

    @property
    def calibrated(self) -> bool | None:
        """Whether it is classification-calibrated, for all its parameters; None if that is not decided."""
        found = self._theory.calibrated
        return None if found is None else found.value is None

    @property
    def witness(self) -> dict[str, str] | None:
        """If it is not calibrated: parameters, a class probability, and a wrong score that no right one beats."""
        point = self._theory.calibrated and self._theory.calibrated.value
        return {**point, "eta": self._cost.chance(point["eta"])} if point else None

    @property
    def risk(self) -> Expr:
        return as_sympy(self._risk)

    @property
    def minimiser(self) -> Expr | None:
        """None too if the minimum is not attained."""
        return as_sympy(as_text(self._minimiser, "eta"))

    @property
    def attained(self) -> bool | None:
        """Whether some score attains the minimum, short of a tie and of a certain class."""
        found = self._theory.minimum
        return None if found is None else not any(minimum.approach for minimum in found.value)

    @property
    def minimum(self) -> Expr | None:
        return as_sympy(as_text(self._minimum, "eta"))

    @property
    def wrong_sign_minimum(self) -> Expr | None:
        return as_sympy(as_text(self._wrong_sign_minimum, "eta"))

    @property
    def psi(self) -> Expr | None:
        """The least excess risk of a wrong score whose regret is at least `eps`."""
        return as_sympy(as_text(self._psi, "eps"))

    @property
    def envelope(self) -> Expr | None:
        """The largest convex function below psi."""
        return as_sympy(as_text(self._envelope, "eps"))

    @property
    def bound(self) -> Expr | None:
        """At least the excess classification risk of any scoring function whose excess risk is `excess`."""
        return as_sympy(self._bound and self._bound.value)

    def psi_at(self, eps: str | float | Fraction) -> Enclosure | None:
        """Certified bounds, with or without a closed form; None if they are not decided."""
        if self.parameters:
            raise InputError(f"psi depends on {', '.join(self.parameters)}: first give values, with at()")
        regret, largest = read_constant("eps", eps), self._cost.largest_regret
        self._require(f"0 <= ({regret}) <= {largest}", f"eps must be between 0 and {largest}, not {regret}")
        found = self._closed_form_at(regret) or self._gap_at(regret)
        if not found:
            return None
        certificates = tuple(step.result.certificate for step in found.steps if step.result.certificate)
        return Enclosure(max(found.value[0], Fraction(0)), found.value[1], certificates)

    def _definitions(self) -> dict[str, str]:
        derived = {
            "u_star(eta)": as_text(self._minimiser, "eta"),
            "C_min(eta)": as_text(self._minimum, "eta"),
            "C_wrong(eta)": as_text(self._wrong_sign_minimum, "eta"),
            "psi(eps)": as_text(self._psi, "eps"),
        }
        risk = {} if self._cost.is_even else {"C(eta, u)": self._cost.risk}
        return {**self._desk.where, **risk, **{head: body for head, body in derived.items() if body}}

    @property
    def _risk(self) -> str:
        weights = ("", "") if self._cost.is_even else (f"{weight}*" for weight in self._cost.weights)
        risk = "{}eta*ahead + {}(1 - eta)*behind".format(*weights)
        return filled(risk, ahead=self.loss, behind=mirrored(self.loss))

    @cached_property
    def _minimiser(self) -> Pieces | None:
        if not (self.attained and (found := self._theory.minimum)):
            return None
        scores = [Piece(minimum.low, minimum.high, minimum.score) for minimum in found.value]
        return self._in_chance(Argument(scores, ()), is_risk=False)

    @cached_property
    def _minimum(self) -> Pieces | None:
        return self._in_chance(self._theory.minimum, is_risk=True)

    @cached_property
    def _wrong_sign_minimum(self) -> Pieces | None:
        return self._in_chance(self._theory.wrong_sign_minimum, is_risk=True)

    @cached_property
    def _psi(self) -> Pieces | None:
        psi = self._theory.psi
        return self._in_regret(psi) if self._cost.is_even or self._is_convex else None

    @cached_property
    def _envelope(self) -> Pieces | None:
        return self._in_regret(self._theory.envelope)

    @property
    def _is_convex(self) -> bool:
        theory = self._theory
        envelope = theory.envelope and as_text(theory.envelope, "eps")
        return bool(theory.zero_is_best_wrong or (envelope and envelope == as_text(theory.psi, "eps")))

    @cached_property
    def _bound(self) -> Argument[str] | None:
        below = self._envelope or self._psi if self.calibrated else None
        found = below and self._desk.propose(_shapes.power_below, below.value, self._family.members[0])
        if not (below and found):
            return None
        power, inverse = found
        lines = [Line("A power lies below:", f"({p.formula}) >= {power}", {"eps": p.inside}) for p in below.value]
        undone = f"{filled(inverse, excess=power)} == eps and {power} > 0"
        lines.append(Line("This undoes the power:", undone, {"eps": "(0, oo)"}))
        argued = (
            "At each input, the excess risk is at least this power of the regret. The power is convex, so by Jensen's"
            " inequality the same holds of the averages over the inputs."
        )
        return self._desk.argue(inverse, lines, argued)

    def _in_chance(self, plain: Pieces | None, is_risk: bool) -> Pieces | None:
        if plain is None or self._cost.is_even:
            return plain
        knots = map(self._cost.chance, ["1/2", *(piece.high for piece in plain.value)])
        return self._weighted(plain, self._cost.of_chance("plain", is_risk), "eta", list(knots))

    def _in_regret(self, plain: Pieces | None) -> Pieces | None:
        if plain is None or self._cost.is_even:
            return plain
        knots, multiple = map(self._cost.regret, ["0", *(piece.high for piece in plain.value)]), self._cost.multiple
        found = self._weighted(plain, f"{multiple}*plain(eps/{multiple})", "eps", list(knots))
        return found and replace(found, argued=f"{found.argued} {_cost.ARGUED}".strip())

    def _weighted(self, plain: Pieces, formula: str, variable: str, knots: Sequence[str]) -> Pieces | None:
        line = Line("With the weights:", formula, where={f"plain({variable})": joined(plain.value, variable)})
        found = simplified(self._desk, self._family, line, variable, knots)
        return found and together(found.value, plain, found)

    def _closed_form_at(self, regret: str) -> Bounds | None:
        psi = self._psi
        found = psi and _enclosures.of_constant(self._desk.afresh(), filled(joined(psi.value, "eps"), eps=regret))
        return found and together(found.value, self._theory.minimum, self._wrong_sign_minimum, psi, found)

    def _gap_at(self, regret: str) -> Bounds | None:
        theory, desk = self._theory, self._desk.afresh()
        if not (theory.gap_never_falls if self._cost.is_even else theory.zero_is_best_wrong):
            return None
        multiple = filled(self._cost.multiple, eps=regret)
        eta = filled("(1 + eps/multiple)/2", eps=regret, multiple=multiple)
        least = _enclosures.of_least_risk(desk, self._family, eta, wrong=False)
        if theory.zero_is_best_wrong:
            wrong = _enclosures.of_constant(desk, "phi(0)")
        else:
            wrong = least and _enclosures.of_least_risk(desk, self._family, eta, wrong=True)
        if not (least and wrong):
            return None
        gaps = wrong.value[0] - least.value[1], wrong.value[1] - least.value[0]
        low, high = (_enclosures.of_constant(desk, f"({multiple})*({gap})") for gap in gaps)
        used = (theory.zero_is_best_wrong or theory.gap_never_falls, least, wrong, low, high)
        return together((low.value[0], high.value[1]), *used) if low and high else None

    @cached_property
    def _values(self) -> dict[str, Enclosure | None]:
        if self._psi or self.parameters:
            return {}
        values: dict[str, Enclosure | None] = {}
        for regret in (str(Fraction(share) * self._cost.largest_regret) for share in SHOWN):
            values[regret] = self.psi_at(regret) if all(values.values()) else None
        return values

    def _arguments(self) -> dict[str, Argument[Any] | None]:
        return {
            "calibrated": self._theory.calibrated,
            "minimum": self._minimum,
            "minimiser": self._minimiser,
            "wrong_sign_minimum": self._wrong_sign_minimum,
            "psi": self._psi,
            "envelope": self._envelope,
            "bound": self._bound,
        }

    def _fields(self) -> dict[str, Any]:
        return {
            "scores": self._family.scores,
            "cost": str(self._cost.threshold),
            "calibrated": self.calibrated,
            "witness": self.witness,
            "risk": self._risk,
            "attained": self.attained,
            "minimiser": as_text(self._minimiser, "eta"),
            "minimum": as_text(self._minimum, "eta"),
            "wrong_sign_minimum": as_text(self._wrong_sign_minimum, "eta"),
            "psi": as_text(self._psi, "eps"),
            "psi_at": {eps: found and [str(found.low), str(found.high)] for eps, found in self._values.items()},
            "envelope": as_text(self._envelope, "eps"),
            "bound": self._bound and self._bound.value,
        }

    def _rows(self) -> list[Row]:
        fields, least = self._fields(), self._theory.minimum
        limits = dict.fromkeys(minimum.score for minimum in least.value if minimum.approach) if least else {}
        unattained = f"not attained: the risk approaches its infimum as u tends to {' or '.join(limits)}"

        def row(label: str, name: str, field: str, otherwise: str = NO_CLOSED_FORM) -> Row:
            return Row(label, name, fields[field], "" if fields[field] else otherwise)

        verdict = {True: "yes", None: "not decided"}.get(self.calibrated)
        rows = [
            Row("loss", "phi(u)", self.loss, "" if self._family.reach == "oo" else f"for u in {fields['scores']}"),
            *self._parameter_rows(),
            Row("conditional risk", "C(eta, u)", self._risk, f"for eta in [{fields['cost']}, 1]"),
            row("minimiser", "u_star(eta)", "minimiser", unattained if limits else NO_CLOSED_FORM),
            row("minimum", "C_min(eta)", "minimum"),
            row("wrong-sign minimum", "C_wrong(eta)", "wrong_sign_minimum"),
            Row("calibrated", remark=verdict or f"no: a wrong score is best at {point_text(self.witness or {})}"),
            row("calibration function", "psi(eps)", "psi"),
            *(Row("to 1e-9", f"psi({eps})", str(value)) for eps, value in self._values.items() if value),
        ]
        if not self._is_convex and self._theory.psi:
            rows.append(row("convex envelope", "envelope(eps)", "envelope"))
        if self.calibrated:
            remark = f"{'psi' if self._is_convex else 'envelope'}(regret) <= excess"
            rows.append(
                Row("excess-risk bound", remark=remark + (f", so regret <= {fields['bound']}" if self._bound else ""))
            )
        return rows

    def _with(self, family: Family) -> Self:
        return type(self)(family, self._cost, self._desk.timeout)

    def _domains(self) -> dict[str, str]:
        cost = self._cost
        return {"eta": f"({cost.threshold}, 1)", "u": self._family.scores, "eps": f"[0, {cost.largest_regret})"}
