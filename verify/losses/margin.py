"""`verify.margin_loss`: a margin loss, and what is known of it."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from ..checker.outcomes import Verdict
from ..engine.proving import prove
from ..engine.result import Result
from ..language.errors import InputError
from ..language.parser import parse
from ..language.printing import to_text
from ..language.tree import Call, walk
from ..notation.sympy_bridge import Expr
from ..notation.text import point_text
from .family import Family, read_family
from .formulas import filled, mirrored, read_constant, within
from .proposals.candidates import unbounded_end
from .proposals.curves import most_general
from .slips import MARGIN_SLIPS
from .theory.cost import Cost, read_cost
from .theory.enclosures import Enclosure
from .theory.loss import NO_CLOSED_FORM, Loss, Row, as_sympy, as_text
from .theory.margin_theory import Theory, definitions
from .theory.prover import Argument, Prover
from .theory.weighted import Weighted

if TYPE_CHECKING:
    from .lessons.lesson import Lesson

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
    family = read_family(loss, ["u"], vars, scores)
    if family.reach != "oo" and not prove(f"{family.reach} > 0", family.parameters):
        raise InputError(f"the scores {family.scores} must hold both signs, so {family.reach} must be positive")
    return MarginLoss(most_general(family), read_cost(cost), timeout)


class MarginLoss(Loss):
    """Formulas are SymPy expressions, or None if no closed form was confirmed.

    Those in `eta`, the probability of the class +1, are for `eta` from the threshold to 1.
    """

    _slips = MARGIN_SLIPS

    def __init__(self, family: Family, cost: Cost, timeout: float) -> None:
        super().__init__(family, Prover(definitions(family), family.parameters, timeout))
        self._cost, self._theory = cost, Theory(family, self._prover)
        self._found = Weighted(self._theory, cost)
        self._require_defined({"u": family.scores})
        is_bounded = isinstance(family.evident_floor({"u": family.scores}), Fraction)
        if not is_bounded and (found := self._prover.propose(unbounded_end, family)):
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
        """If it is not calibrated: parameters, a class probability, and a wrong score that no right one beats.

        The score is a limit, such as "-oo", if the least risk is only approached.
        """
        point = self._theory.calibrated and self._theory.calibrated.value
        return {**point, "eta": self._cost.chance(point["eta"])} if point else None

    @property
    def risk(self) -> Expr:
        return as_sympy(self._risk)

    @property
    def minimiser(self) -> Expr | None:
        """None too if the minimum is not attained."""
        return as_sympy(as_text(self._found.minimiser, "eta"))

    @property
    def attained(self) -> bool | None:
        """Whether some score attains the minimum, short of a tie and of a certain class."""
        found = self._theory.minimum
        return None if found is None else not any(minimum.approach for minimum in found.value)

    @property
    def minimum(self) -> Expr | None:
        return as_sympy(as_text(self._found.minimum, "eta"))

    @property
    def wrong_sign_minimum(self) -> Expr | None:
        return as_sympy(as_text(self._found.wrong_sign_minimum, "eta"))

    @property
    def psi(self) -> Expr | None:
        """The least excess risk of a wrong score whose regret is at least `eps`."""
        return as_sympy(as_text(self._found.psi, "eps"))

    @property
    def envelope(self) -> Expr | None:
        """The largest convex function below psi."""
        return as_sympy(as_text(self._found.envelope, "eps"))

    @property
    def bound(self) -> Expr | None:
        """At least the excess classification risk of any scoring function whose excess risk is `excess`."""
        return as_sympy(self._found.bound and self._found.bound.value)

    def psi_at(self, eps: str | float | Fraction) -> Enclosure | None:
        """Certified bounds, with or without a closed form; None if they are not decided."""
        if self.parameters:
            raise InputError(f"psi depends on {', '.join(self.parameters)}: first give values, with at()")
        regret, largest = read_constant("eps", eps), self._cost.largest_regret
        self._require(f"0 <= ({regret}) <= {largest}", f"eps must be between 0 and {largest}, not {regret}")
        found = self._found.psi_at(regret)
        if not found:
            return None
        certificates = tuple(step.result.certificate for step in found.steps if step.result.certificate)
        return Enclosure(max(found.value[0], Fraction(0)), found.value[1], certificates)

    def lesson(self, seed: int = 0, *, title: str = "") -> Lesson:
        """The derivation as a lesson. The seed varies the numbers in its examples and exercises."""
        from .lessons.margin_lesson import MarginLesson

        return MarginLesson(self._found, seed, title).written()

    def _definitions(self, may_extend: bool = True) -> dict[str, str]:
        return self._found.definitions

    def _reconsidered(
        self, result: Result, asked: str, answer: str, vars: Mapping[str, str], where: Mapping[str, str]
    ) -> Result:
        """There may be several best scores, and u_star is only one of them."""
        question, scores = parse(asked), self._family.scores
        for part in walk(question):
            if isinstance(part, Call) and part.head == "u_star":
                eta = to_text(part.args[0])
                if part == question:
                    return prove(f"C({eta}, {answer}) == C_min({eta}){within(answer, scores)}", vars, where=where)
                other = [f"v != {to_text(part)}"]
                with suppress(InputError):  # the class probability is a loop's variable
                    tie = prove(f"C({eta}, v) > C_min({eta})", {**vars, "v": scores}, other, where)
                    if result.verdict is Verdict.REFUTED and tie.verdict is Verdict.REFUTED:
                        reason = f"More than one score is best at eta = {eta}, so {asked} has no one value."
                        return Result(verdict=Verdict.UNKNOWN, statement=result.statement, reason=reason)
        return result

    @property
    def _risk(self) -> str:
        weights = ("", "") if self._cost.is_even else (f"{weight}*" for weight in self._cost.weights)
        risk = "{}eta*ahead + {}(1 - eta)*behind".format(*weights)
        return filled(risk, ahead=self.loss, behind=mirrored(self.loss))

    @cached_property
    def _values(self) -> dict[str, Enclosure | None]:
        if self._found.psi or self.parameters:
            return {}
        values: dict[str, Enclosure | None] = {}
        for regret in (str(Fraction(share) * self._cost.largest_regret) for share in SHOWN):
            values[regret] = self.psi_at(regret) if all(values.values()) else None
        return values

    def _arguments(self) -> dict[str, Argument[Any] | None]:
        return {
            "calibrated": self._theory.calibrated,
            "minimum": self._found.minimum,
            "minimiser": self._found.minimiser,
            "wrong_sign_minimum": self._found.wrong_sign_minimum,
            "psi": self._found.psi,
            "envelope": self._found.envelope,
            "bound": self._found.bound,
        }

    def _fields(self) -> dict[str, Any]:
        return {
            "scores": self._family.scores,
            "cost": str(self._cost.threshold),
            "calibrated": self.calibrated,
            "witness": self.witness,
            "risk": self._risk,
            "attained": self.attained,
            "minimiser": as_text(self._found.minimiser, "eta"),
            "minimum": as_text(self._found.minimum, "eta"),
            "wrong_sign_minimum": as_text(self._found.wrong_sign_minimum, "eta"),
            "psi": as_text(self._found.psi, "eps"),
            "psi_at": {eps: found and [str(found.low), str(found.high)] for eps, found in self._values.items()},
            "envelope": as_text(self._found.envelope, "eps"),
            "bound": self._found.bound and self._found.bound.value,
        }

    def _rows(self) -> list[Row]:
        fields, least = self._fields(), self._theory.minimum
        limits = dict.fromkeys(minimum.score for minimum in least.value if minimum.approach) if least else {}
        unattained = f"not attained: the risk approaches its infimum as u tends to {' or '.join(limits)}"

        def row(label: str, name: str, field: str, otherwise: str = NO_CLOSED_FORM) -> Row:
            return Row(label, name, fields[field], "" if fields[field] else otherwise)

        witness = point_text(self.witness or {})
        verdict = {True: "yes", None: "not decided"}.get(self.calibrated)
        rows = [
            Row("loss", "phi(u)", self.loss, "" if self._family.reach == "oo" else f"for u in {fields['scores']}"),
            *self._parameter_rows(),
            Row("conditional risk", "C(eta, u)", self._risk, f"for eta in [{fields['cost']}, 1]"),
            row("minimiser", "u_star(eta)", "minimiser", unattained if limits else NO_CLOSED_FORM),
            row("minimum", "C_min(eta)", "minimum"),
            row("wrong-sign minimum", "C_wrong(eta)", "wrong_sign_minimum"),
            Row("calibrated", remark=verdict or f"no: no right score beats the wrong one at {witness}"),
            row("calibration function", "psi(eps)", "psi"),
            *(Row("to 1e-9", f"psi({eps})", str(value)) for eps, value in self._values.items() if value),
        ]
        if not self._found.is_convex and self._theory.psi:
            rows.append(row("convex envelope", "envelope(eps)", "envelope"))
        if self.calibrated:
            remark = f"{'psi' if self._found.is_convex else 'envelope'}(regret) <= excess"
            rows.append(
                Row(
                    "excess-risk bound",
                    remark=remark + (f", so regret <= {fields['bound']}" if self._found.bound else ""),
                )
            )
        return rows

    def _with(self, family: Family) -> Self:
        return type(self)(family, self._cost, self._prover.timeout)

    def _domains(self) -> dict[str, str]:
        cost = self._cost
        return {"eta": f"({cost.threshold}, 1)", "u": self._family.scores, "eps": f"[0, {cost.largest_regret})"}
