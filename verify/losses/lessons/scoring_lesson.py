"""The lesson on a scoring rule: whether honesty pays, and if so, the convex function behind it."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from ...notation.statement_latex import formula
from ..slips import SCORING_SLIPS
from ..theory.propriety import LABELS, PAIRS, PREDICTIONS, Propriety
from . import plots
from .author import Author
from .examples import decimal
from .lesson import Lesson
from .working import expected_loss_slope

if TYPE_CHECKING:
    from ..theory.dual_bounds import DualBounds

CHANCES = [Fraction(n, 100) for n in (80, 60, 75, 90, 70, 20, 40, 25, 10, 30)]
_SLOPE = "diff(L(p, eta), p)"
REFERENCES = (
    "L. J. Savage (1971). Elicitation of personal probabilities and expectations. Journal of the American Statistical"
    " Association 66, 783-801.",
    "T. Gneiting and A. E. Raftery (2007). Strictly proper scoring rules, prediction, and estimation. Journal of the"
    " American Statistical Association 102, 359-378.",
)


class ScoringLesson(Author):
    _slips = SCORING_SLIPS

    def __init__(self, theory: Propriety, where: Mapping[str, str], seed: int, title: str) -> None:
        formula_text = theory.family.formula.replace("**", "^")
        super().__init__(theory.family, theory.prover, dict(where), seed, title or f"The scoring rule {formula_text}")
        self._theory, self._chances = theory, self._numbers(["phi(p)", "dual(p)"], "p", CHANCES)

    def written(self, test: DualBounds | None) -> Lesson:
        self._definitions()
        self._propriety()
        if self._theory.phi and self._theory.dual:
            self._savage()
        if self._theory.conjugate or self._theory.smoothness:
            self._dual_scores(test)
        self._pitfalls()
        self._exercises()
        self._why_questions()
        self._references(REFERENCES)
        return self.lesson

    def _definitions(self) -> None:
        lesson = self.lesson
        lesson.say("""A forecaster states a probability, and pays a loss once the outcome is known. Does it pay to state
        the true probability? This lesson settles that for one loss.""")
        lesson.section("Definitions")
        lesson.say(r"The label $y$ is 0 or 1, and the prediction $p$ is strictly between them. Our loss is")
        lesson.define("ell(p, y)")
        self._introduce_parameters()
        lesson.say(r"If the label is 1 with probability $\eta$, the prediction $p$ has the expected loss")
        lesson.define("L(p, eta)")
        lesson.say(
            r"""The loss is proper if no $p$ has a smaller expected loss than $p = \eta$, whatever $\eta$ is. It is
            strictly proper if every other $p$ has a larger one.""",
            label="Definition",
        )

    def _propriety(self) -> None:
        lesson, proper, strictly = self.lesson, self._theory.proper, self._theory.strictly_proper
        lesson.section("Is the loss proper?")
        self._slope()
        self._argue(proper)
        self._argue(strictly)
        eta, p = self._chances[0], "0.5"
        if not proper:
            lesson.say("That was not decided, either way.")
        elif strictly and strictly.value:
            point = ", ".join(formula(f"{name} == {value}") for name, value in strictly.value.items())
            verdict = "is not proper: a lie does better" if proper.value else "is proper, but not strictly: a lie ties"
            lesson.say(f"The loss {verdict} at ${point}$.", label="Result")
            eta, p = (decimal(strictly.value[name]) for name in ("eta", "p"))
        else:
            lesson.say(f"The loss is {'strictly ' if strictly else ''}proper.", label="Result")
        if self._show(
            rf"At $\eta = {formula(eta)}$, the truth costs", self._expected(eta, eta), label="Worked example"
        ):
            self._show(f"while the prediction ${formula(p)}$ costs", self._expected(p, eta))
        figure = plots.expected_losses(self._where, list(dict.fromkeys(["0.5", eta, self._chances[1]])))
        lesson.figure(figure, "The dots mark the truth. For a proper loss, each is a lowest point of its curve.")

    def _slope(self) -> None:
        family = self._theory.family
        slope = None if family.has_kinks else self._general.afresh().propose(expected_loss_slope, family)
        words = "Differentiate the expected loss in the prediction:"
        if self._show(words, slope and f"{_SLOPE} == {slope}", PAIRS):
            self.lesson.say(r"For a proper loss, that never has the opposite sign to $p - \eta$.")

    def _savage(self) -> None:
        lesson, (eta, p) = self.lesson, self._chances[:2]
        lesson.section("Savage's form")
        self._argue(self._theory.phi)
        self._argue(self._theory.dual)
        lesson.say(r"We call these two $\phi$ and $\mathrm{dual}$:")
        lesson.define("phi(p)", "dual(p)")
        if not self._theory.family.has_kinks:
            self._show(r"The dual map is the slope of $\phi$:", "diff(phi(p), p) == dual(p)", PREDICTIONS)
        self._show(
            r"The loss is the tangent to $\phi$ at the prediction, read off at the label and negated:",
            "ell(p, y) == -phi(p) - dual(p)*(y - p)",
            PREDICTIONS | LABELS,
            label="Theorem",
        )
        self._show(
            r"So the regret of a lie is the height of $\phi$ above that tangent, at the true probability:",
            "L(p, eta) - L(eta, eta) == phi(eta) - (phi(p) + dual(p)*(eta - p))",
            PAIRS,
        )
        lesson.figure(plots.tangent(self._where, p, eta), "A convex function is never below its tangents.")
        self._show(
            rf"Stating ${p}$ when the truth is ${eta}$ has the regret",
            self._working(f"L({p}, {eta}) - L({eta}, {eta})", f"phi({eta}) - phi({p}) - dual({p})*({eta} - {p})"),
            label="Worked example",
        )

    def _dual_scores(self, test: DualBounds | None) -> None:
        lesson, theory = self.lesson, self._theory
        lesson.section("Dual scores")
        lesson.say(r"""A model often gives a real score $s$ in place of a probability. The conjugate $\psi(s)$ is the
        supremum of $sp - \phi(p)$ over $p$, and the prediction map gives the $p$ that reaches it.""")
        self._argue(theory.conjugate)
        if theory.conjugate:
            lesson.say("On the whole line:", label="Result")
            lesson.define("psi(s)", "pred(s)")
            lesson.say(r"In terms of the score $s = \mathrm{dual}(p)$, the loss is $\psi(s) - sy$, which is convex.")
        lesson.say(r"""The prediction map is the slope of $\psi$. If its own slope is at most $\lambda$, then $\psi$ is
        called $\lambda$-smooth.""")
        self._argue(theory.smoothness)
        if theory.smoothness and theory.smoothness.value == "oo":
            lesson.say(r"$\psi$ is not $\lambda$-smooth for any $\lambda$.", label="Result")
        elif theory.smoothness:
            lesson.say(
                rf"$\psi$ is $\lambda$-smooth with $\lambda = {formula(theory.smoothness.value)}$.", label="Result"
            )
        if test:
            lesson.say(rf"""This constant ties the dual smooth calibration error to the dual post-processing gap:
            $\mathrm{{smCE}}^2/2 \le \lambda\,\mathrm{{pGap}} \le \mathrm{{smCE}}$. We do not prove that here.
            It held on {test.samples - test.violations} of {test.samples} random samples.""")

    def _pitfalls(self) -> None:
        self.lesson.section("Pitfalls")
        if self._theory.proper and self._theory.proper.value:
            self.lesson.say(
                """A loss may reward moving towards the label, for each label, and still not be proper. What counts is
                the expected loss, at every true probability.""",
                label="Looking at one label",
            )
        else:
            self.lesson.say(
                "One lie that pays shows that a loss is not proper. No number of examples shows that it is.",
                label="Trusting examples",
            )
        if self._theory.phi:
            self.lesson.say(
                r"The least expected loss $L(p, p)$ is concave. Savage's convex $\phi$ is its negative.",
                label="Losing a sign",
            )
        self._show(
            "Even the truth has a loss, so compare a forecaster with the truth and not with 0:",
            self._expected(self._chances[0], self._chances[0]),
            label="Reading the loss as the regret",
        )

    def _exercises(self) -> None:
        eta, p, other = self._chances[1:4]
        self.lesson.section("Exercises")
        self._ask(rf"What is the expected loss of the prediction ${p}$ at $\eta = {eta}$?", self._expected(p, eta))
        self._ask(
            f"By how much does that exceed the expected loss of the prediction ${eta}$?",
            self._difference(f"L({p}, {eta})", f"L({eta}, {eta})"),
            slips={f"L({p}, {eta})": "That is the expected loss. Subtract that of the true prediction."},
        )
        self._ask(rf"Calculate $\phi({other})$.", self._worked("phi", "p", other))
        self._ask(f"What is the dual score of the prediction ${other}$?", self._worked("dual", "p", other))
        if self._where.get("lambda"):
            self._ask(
                r"What is the smoothness $\lambda$ of the loss $2\ell$?",
                self._working("lambda/2"),
                "The dual map doubles, and so does its least slope.",
            )

    def _why_questions(self) -> None:
        if self._theory.proper and self._theory.proper.value:
            self.lesson.question(
                "Why should the outputs of a model that is trained on this loss not be read as probabilities?",
                r"At some $\eta$ another prediction has a smaller expected loss, so training moves away from $\eta$.",
            )
        elif self._theory.phi:
            self.lesson.question(
                r"Why must the least expected loss $L(\eta, \eta)$ of a proper loss be concave in $\eta$?",
                r"It is the minimum over $p$ of $L(p, \eta)$, and each of those is a straight line in $\eta$.",
            )
        self.lesson.question(
            "Why does adding a function of the label alone not change whether a loss is proper?",
            "It adds the same amount to the expected loss of every prediction, so the minimisers stay as they were.",
        )

    def _expected(self, p: str, eta: str) -> str | None:
        return self._working(f"L({p}, {eta})", f"({eta})*ell({p}, 1) + (1 - ({eta}))*ell({p}, 0)")
