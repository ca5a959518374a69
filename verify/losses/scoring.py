"""`verify.scoring_rule`: a loss of a predicted probability, and what is known of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import sympy as sp

from ..notation.sympy_bridge import Expr
from ..notation.text import point_text
from .family import Family, read_family
from .formulas import estimate, filled, joined
from .slips import SCORING_SLIPS
from .theory.loss import NO_CLOSED_FORM, Loss, Row, as_sympy, as_text
from .theory.propriety import DUAL, LABELS, PAIRS, PREDICTIONS, SAVAGE, Answer, Propriety, definitions
from .theory.prover import Argument, Prover

if TYPE_CHECKING:
    from .lessons.lesson import Lesson
    from .theory.dual_bounds import DualBounds


def scoring_rule(loss: str, vars: Mapping[str, str] | None = None, *, timeout: float = 60) -> ScoringRule:
    """The theory of a loss of a prediction `p` in (0, 1) and a label `y` of 0 or 1, such as "(y - p)**2".

    `vars` gives the domains of its parameters. Raises InputError if the loss has a stray variable, or is
    undefined somewhere.
    """
    return ScoringRule(read_family(loss, ["p", "y"], vars, "(-oo, oo)"), timeout)


class ScoringRule(Loss):
    """Formulas are SymPy expressions, or None if the rule is not proper or no closed form was confirmed."""

    _slips = SCORING_SLIPS

    def __init__(self, family: Family, timeout: float) -> None:
        super().__init__(family, Prover(definitions(family), family.parameters, timeout))
        self._theory = Propriety(family, self._prover)
        self._require_defined(PREDICTIONS | LABELS)

    @property
    def proper(self) -> bool | None:
        """Whether no prediction beats the true probability, for all its parameters; None if that is not decided."""
        return _truth(self._theory.proper)

    @property
    def strictly_proper(self) -> bool | None:
        return _truth(self._theory.strictly_proper)

    @property
    def witness(self) -> dict[str, str] | None:
        """A true probability `eta`, and a prediction `p` that does better; or for a proper rule, as well."""
        found = self._theory.strictly_proper
        return dict(found.value) if found and found.value else None

    @property
    def risk(self) -> Expr:
        """The expected loss of the prediction `p`, if the label is 1 with probability `eta`."""
        return as_sympy(f"eta*({filled(self.loss, y=1)}) + (1 - eta)*({filled(self.loss, y=0)})")

    @property
    def phi(self) -> Expr | None:
        """Savage's convex function of `p`."""
        return as_sympy(as_text(self._theory.phi, "p"))

    @property
    def dual(self) -> Expr | None:
        return as_sympy(as_text(self._theory.dual, "p"))

    @property
    def conjugate(self) -> Expr | None:
        """Of phi, in the dual score `s`."""
        return as_sympy(self._conjugate)

    @property
    def prediction(self) -> Expr | None:
        """The map from a dual score `s` to a probability."""
        return as_sympy(as_text(self._theory.conjugate, "s"))

    @property
    def smoothness(self) -> Expr | None:
        """The least lambda for which the conjugate is lambda-smooth; infinite if there is none."""
        found = self._theory.smoothness
        return sp.oo if found and found.value == "oo" else as_sympy(found and found.value)

    @cached_property
    def dual_bounds(self) -> DualBounds | None:
        """smCE**2/2 <= lambda*pGap <= smCE on random samples, for a single loss that is smooth. Not a proof."""
        found = self._theory.smoothness
        if self.parameters or not found or found.value == "oo":
            return None
        from .theory.dual_bounds import on_random_samples  # loads cvxpy

        return self._prover.afresh().propose(on_random_samples, self._prover.where, float(estimate(found.value, {})))

    def lesson(self, seed: int = 0, *, title: str = "") -> Lesson:
        """The derivation as a lesson. The seed varies the numbers in its examples and exercises."""
        from .lessons.scoring_lesson import ScoringLesson

        return ScoringLesson(self._theory, self._formulas(), seed, title).written(self.dual_bounds)

    def _definitions(self, may_extend: bool = True) -> dict[str, str]:
        theory = self._theory
        found = {"phi(p)": (theory.phi, SAVAGE), "dual(p)": (theory.dual, DUAL)}
        return self._formulas() | {
            head: theory.where_certified(pieces, definition, may_extend)
            for head, (pieces, definition) in found.items()
            if pieces
        }

    def _formulas(self) -> dict[str, str]:
        theory = self._theory
        derived = {
            "phi(p)": as_text(theory.phi, "p"),
            "dual(p)": as_text(theory.dual, "p"),
            "psi(s)": self._conjugate,
            "ell_psi(s, y)": self._conjugate and "psi(s) - s*y",
            "pred(s)": as_text(theory.conjugate, "s"),
            "lambda": theory.smoothness and theory.smoothness.value,
        }
        return {**self._prover.where, **{head: body for head, body in derived.items() if body and body != "oo"}}

    @property
    def _conjugate(self) -> str | None:
        found = self._theory.conjugate
        return found and joined([replace(piece, formula=piece.conjugate) for piece in found.value], "s")

    def _arguments(self) -> dict[str, Argument[Any] | None]:
        topics = ("proper", "strictly_proper", "phi", "dual", "conjugate", "smoothness")
        return {topic: getattr(self._theory, topic) for topic in topics}

    def _fields(self) -> dict[str, Any]:
        theory = self._theory
        return {
            "proper": self.proper,
            "strictly_proper": self.strictly_proper,
            "witness": self.witness,
            "phi": as_text(theory.phi, "p"),
            "dual": as_text(theory.dual, "p"),
            "conjugate": self._conjugate,
            "prediction": as_text(theory.conjugate, "s"),
            "smoothness": theory.smoothness and theory.smoothness.value,
            "dual_bounds": self.dual_bounds and asdict(self.dual_bounds),
        }

    def _rows(self) -> list[Row]:
        fields, at = self._fields(), point_text(self.witness or {})
        strictness = {
            True: "yes, strictly",
            False: f"yes, but not strictly: the prediction p ties with the truth at {at}",
        }
        verdicts = {
            True: strictness.get(fields["strictly_proper"], "yes; whether strictly is not decided"),
            False: f"no: the prediction p does better than the truth at {at}",
            None: "not decided",
        }
        rows = [Row("loss", "ell(p, y)", self.loss), *self._parameter_rows()]
        rows.append(Row("proper", remark=verdicts[self.proper]))
        table = [("Savage's function", "phi(p)", "phi"), ("dual map", "dual(p)", "dual")] if self.proper else []
        if self.strictly_proper:
            table += [("conjugate", "psi(s)", "conjugate"), ("prediction map", "pred(s)", "prediction")]
            table += [("smoothness", "lambda", "smoothness")]
        rows += [Row(label, name, fields[key], "" if fields[key] else NO_CLOSED_FORM) for label, name, key in table]
        if test := self.dual_bounds:
            outcome = f"{'supported' if test.supported else 'NOT supported'}: it fails on {test.violations}"
            remark = f"smCE**2/2 <= lambda*pGap <= smCE is {outcome} of {test.samples} random samples"
            rows.append(Row("dual bounds", remark=remark))
        return rows

    def _with(self, family: Family) -> Self:
        return type(self)(family, self._prover.timeout)

    def _domains(self) -> dict[str, str]:
        return PAIRS | LABELS | {"s": "(-oo, oo)"}


def _truth(answer: Answer | None) -> bool | None:
    return None if answer is None else answer.value is None
