"""The pitfalls and the exercises of a margin loss. Each appears only if it applies to the loss at hand."""

from collections.abc import Sequence
from fractions import Fraction

from ...language.parser import parse
from ...language.tree import variables
from ...notation.statement_latex import formula
from ..formulas import filled
from ..slips import MARGIN_SLIPS
from ..theory.weighted import Weighted
from . import working
from .examples import decimal, slope_at_zero
from .least_risks import LeastRisks


class MarginPractice(LeastRisks):
    _plain: Weighted
    _regrets: Sequence[str]
    _slips = MARGIN_SLIPS

    @property
    def _is_stationary(self) -> bool:
        least = self._theory.minimum
        return bool(least and all(minimum.is_stationary for minimum in least.value))

    @property
    def _is_calibrated(self) -> bool:
        return bool(self._theory.calibrated and not self._theory.calibrated.value)

    def _pitfalls(self) -> None:
        lesson, eta, theory = self.lesson, self._chances[0], self._theory
        lesson.section("Pitfalls")
        at_zero = self._general.afresh().propose(working.loss_at_zero, self._single)
        if at_zero and at_zero[0] not in ("0", "1") and self._where.get("psi(eps)", "0") != "0":
            scale = formula(at_zero[0])
            lesson.say(
                rf"""Our loss has $\phi(0) = {scale}$, while many texts scale theirs to $\phi(0) = 1$. That moves no
                minimiser, but it divides both minima, and so $\psi$, by ${scale}$. Keep one scale throughout.""",
                label="Losing the scale",
            )
        if theory.minimum and theory.wrong_sign_minimum:
            both = self._working(f"C_wrong({eta})"), self._difference(f"C_wrong({eta})", f"C_min({eta})")
            self._show(
                rf"A wrong score is charged its excess risk, and not its risk. At $\eta = {eta}$, compare",
                " and ".join(f"({working})" for working in both) if all(both) else None,
                label="Forgetting to subtract",
            )
        self._show(
            rf"""The score 0 counts as wrong. Without it, the wrong scores have no minimiser. At $\eta = {eta}$, each of
            them does worse than 0:""",
            f"C({eta}, u) > C({eta}, 0)" if theory.zero_is_best_wrong else None,
            {"u": theory.family.wrong_scores[:-1] + ")"},
            label="Leaving out 0",
        )
        for applies, label, words in self._warnings():
            if applies:
                lesson.say(words, label=label)

    def _warnings(self) -> list[tuple[object, str, str]]:
        theory, best = self._theory, self._where.get("u_star(eta)")
        return [
            (
                best and not self._is_stationary,
                "Only differentiating",
                "Setting the derivative to 0 misses a minimum of this risk. Try each kink and each end too.",
            ),
            (
                theory.minimum and not best,
                "Writing min for inf",
                "No score attains the least risk of this loss, so training can drive the scores on without end.",
            ),
            (
                best and self._is_calibrated and "eta" not in variables(parse(best)),
                "Reading the score as a probability",
                r"The minimiser is the same for every $\eta \gt 1/2$. It tells the likelier class, and no more.",
            ),
            (
                theory.wrong_sign_minimum and not theory.zero_is_best_wrong,
                "Assuming that 0 is the best wrong score",
                r"That holds for a convex loss with $\phi'(0) \lt 0$. Here it is not known to, so minimise afresh.",
            ),
            (
                theory.envelope and not self._plain.is_convex,
                "Averaging without convexity",
                r"Jensen's inequality does not apply to this $\psi$. The bound on the excess risk needs its envelope.",
            ),
            (
                theory.calibrated and not self._is_calibrated,
                "Trusting a small loss",
                "A scoring function can have the least possible risk under this loss, and still not classify well.",
            ),
            (
                self._is_calibrated,
                "Expecting too much",
                r"""$R_\phi^\ast$ is the least risk of all scoring functions. The best of a small family, such as the
                linear ones, may have a large excess.""",
            ),
        ]

    def _exercises(self) -> None:
        (eta, other), eps = self._chances[1:3], self._regrets[1]
        self.lesson.section("Exercises")
        wrong = decimal(filled("-u", u=self._score))
        self._ask(rf"At $\eta = {eta}$, what is the risk of the score ${formula(wrong)}$?", self._risk(eta, wrong))
        if self._is_stationary:
            self._ask(rf"Find the score with the least risk at $\eta = {eta}$.", self._worked("u_star", "eta", eta))
        self._ask(rf"Find the infimum of the risk at $\eta = {other}$.", self._worked("C_min", "eta", other))
        self._ask(rf"Calculate $\psi({eps})$.", self._worked("psi", "eps", eps))
        if not self._theory.minimum:
            self._without_closed_forms(other, wrong)
        if (psi := self._where.get("psi(eps)")) and psi != "0":
            factor, chance = 2 + self._seed % 4, decimal(Fraction(1, 2) - Fraction(self._regrets[2]) / 2)
            self._ask(
                rf"At $\eta = {chance}$, below 1/2, what is the least excess risk of a positive score?",
                self._worked("psi", "eps", self._regrets[2]) if self._theory.zero_is_best_wrong else None,
                rf"Swap the classes. The regret of the wrong guess is $1 - 2 \cdot {chance} = {self._regrets[2]}$.",
            )
            self._ask(
                rf"Give the calibration function of the loss ${factor}\phi(u) + 1$, as a formula in eps.",
                f"{factor}*psi(eps) == {factor}*({psi})",
                f"Both minima are multiplied by {factor}, and the added 1 cancels in their difference.",
                {"eps": "(0, 1)"},
                {
                    f"{factor}*psi(eps) + 1": "A constant that is added to the loss is added to both minima.",
                    "psi(eps)": "That is the function of the old loss. What does the factor do to both minima?",
                },
            )
        self._why_questions()

    def _without_closed_forms(self, eta: str, wrong: str) -> None:
        self._ask(
            rf"At $\eta = {eta}$, by how much is the risk of the score ${formula(wrong)}$ above that of 0?",
            self._difference(f"C({eta}, {wrong})", f"C({eta}, 0)"),
        )
        self._ask(
            rf"At $\eta = {eta}$, what is the derivative of the risk at the score 0?",
            self._general.afresh().propose(slope_at_zero, self._single, eta),
            "If it is negative, a small positive score does better than 0.",
            {"u": "[0, 0]"},
        )

    def _why_questions(self) -> None:
        lesson, theory, best = self.lesson, self._theory, self._where.get("u_star(eta)")
        if theory.zero_is_best_wrong and theory.convex and self._is_calibrated:
            lesson.question(
                r"Why is 0 the best of the wrong scores, even at $\eta = 1/2$?",
                r"""By convexity, $C(\eta, u) \ge \phi((2\eta - 1)u)$. For $u \le 0$ that margin is not positive, and a
                convex loss that falls at 0 is at least $\phi(0)$ to the left of it. The score 0 has that risk.""",
            )
        if self._is_stationary and self._check("diff(phi(u), u) < 0", {"u": theory.family.scores}):
            lesson.question(
                r"At $\eta = 1$, why is the least risk an infimum that no score attains?",
                r"The risk is then $\phi(u)$, which keeps falling as $u$ grows. Every score is beaten by a larger one.",
            )
        if best and "eta" not in variables(parse(best)):
            lesson.question(
                r"Why can $\eta$ not be estimated from a score that minimises this loss?",
                rf"The score ${formula(best)}$ is a minimiser for every $\eta \gt 1/2$, so it cannot tell them apart.",
            )
        elif best and self._is_stationary:
            lesson.question(
                r"Why can $\eta$ be recovered from the minimiser, and how?",
                r"""There the derivative $\eta\phi'(u) - (1 - \eta)\phi'(-u)$ is 0. That is linear in $\eta$, and gives
                $\eta = \phi'(-u)/(\phi'(u) + \phi'(-u))$ wherever the denominator is not 0.""",
            )
        if theory.calibrated and not self._is_calibrated:
            lesson.question(
                "Why does minimising this loss not guarantee a good classifier?",
                r"""At some $\eta \gt 1/2$ no right score has a smaller risk than a wrong one. So a minimiser may take
                the wrong sign there, and pay the regret $2\eta - 1$ with no excess risk.""",
            )
        lesson.question(
            r"Why does the definition of $\psi(\varepsilon)$ allow every regret of at least $\varepsilon$?",
            r"""An infimum over a smaller set is no smaller, so $\psi$ then never falls. An excess risk below
            $\psi(\varepsilon)$ thus forces a regret below $\varepsilon$.""",
        )
