"""The lesson on a margin loss: two minima, their gap, and what follows."""

from fractions import Fraction

from ...notation.statement_latex import conditions, formula
from ..formulas import filled, joined, substituted
from ..theory.cost import Cost
from ..theory.weighted import Weighted
from . import plots
from .author import Author
from .examples import decimal, risk_between_kinks, risk_slope, slope_at_zero
from .lesson import Lesson

CHANCES = [Fraction(n, 100) for n in (80, 90, 75, 60, 70, 64, 96, 55, 65, 85, 95, 98)]
REGRETS = [Fraction(n, 100) for n in (60, 80, 50, 20, 40, 28, 96, 10, 30, 70, 90, 25)]
MAX_PIECES = 5  # of a risk that is written out


class MarginLesson(Author):
    def __init__(self, found: Weighted, seed: int, title: str) -> None:
        self._weighted, self._theory = found, found.theory
        self._plain = found if found.cost.is_even else Weighted(found.theory, Cost(Fraction(1, 2)))
        title = title or "The calibration function of a margin loss"
        super().__init__(found.theory.family, found.theory.prover, self._plain.formulas, seed, title)
        self._chances = self._numbers(["u_star(eta)", "C_min(eta)"], "eta", CHANCES)
        self._regrets = self._numbers(["psi(eps)"], "eps", REGRETS)

    def written(self) -> Lesson:
        self._definitions()
        self._least_risk()
        self._wrong_sign()
        self._calibration_function()
        self._consequences()
        if not self._weighted.cost.is_even:
            self._threshold()
        self._pitfalls()
        self._exercises()
        return self.lesson

    def _definitions(self) -> None:
        lesson, family = self.lesson, self._theory.family
        lesson.say("""A classifier is judged by its mistakes, but it is trained on a loss that stands in for them.
        Does a small loss force few mistakes? For one loss, this lesson works out what a mistake must cost.""")
        lesson.section("Definitions")
        lesson.say(r"""A label $Y$ is $+1$ or $-1$. We give a score $u$, whose sign is our guess, and pay
        $\phi(Yu)$. The product $Yu$ is the margin: it is positive when the guess is right. Our loss is""")
        lesson.define("phi(u)")
        if family.reach != "oo":
            lesson.say(f"Only the scores ${conditions({'u': family.scores}, ())}$ are allowed.")
        self._introduce_parameters()
        lesson.figure(plots.margin_loss(self._single), "The loss, as a function of the margin.")
        lesson.say(r"If the label is $+1$ with probability $\eta$, the expected loss is the conditional risk:")
        lesson.define("C(eta, u)")
        self._show(
            r"""Swapping the classes only flips the score. So we may take $\eta \ge 1/2$, and then a score is wrong
            if $u \le 0$. The score 0 makes no guess, and counts as wrong.""",
            "C(1 - eta, -u) == C(eta, u)",
            {"eta": "[0, 1]", "u": family.scores},
        )
        lesson.say(r"""A wrong guess errs with probability $\eta$, and the right one with $1 - \eta$. The difference
        $2\eta - 1$ is the regret of the wrong guess. The excess risk of a score is its risk less the least risk.""")
        lesson.say(
            r"""The calibration function $\psi(\varepsilon)$ is the least excess risk of a wrong score whose regret
            is at least $\varepsilon$. The loss is calibrated if $\psi(\varepsilon) \gt 0$ whenever
            $\varepsilon \gt 0$.""",
            label="Definition",
        )

    def _least_risk(self) -> None:
        lesson, found, eta = self.lesson, self._theory.minimum, self._chances[0]
        lesson.section("The least risk")
        if self._theory.family.has_kinks:
            self._kinks()
        else:
            self._slope()
        if not found:
            lesson.say("No closed form was confirmed for the least risk.")
        elif not all(minimum.is_stationary for minimum in found.value):
            lesson.say("The risk is lowest where it is level, at a kink, or towards an end. Compare those candidates.")
        self._argue(found)
        if found:
            heads = [head for head in ("u_star(eta)", "C_min(eta)") if head in self._where]
            names = "A best score and the least risk are" if len(heads) > 1 else "The infimum is not attained. It is"
            lesson.say(rf"{names}, for $1/2 \lt \eta \lt 1$:", label="Result")
            lesson.define(*heads)
        dots = " The dots are the minima." if "u_star(eta)" in self._where else ""
        lesson.figure(plots.risks(self._single, self._where), f"The risk of each score.{dots}")
        label = "Worked example"
        if self._show(rf"At $\eta = {eta}$ the best score is", self._worked("u_star", "eta", eta), label=label):
            self._show("and its risk is", self._worked("C_min", "eta", eta))
        elif not self._show(rf"At $\eta = {eta}$ the infimum is", self._worked("C_min", "eta", eta), label=label):
            self._show(rf"At $\eta = {eta}$, one right score risks", self._risk(eta, self._score), label=label)

    def _kinks(self) -> None:
        pieces = self._general.propose(risk_between_kinks, self._theory.family) or []
        words = "Between its kinks, the risk has simpler formulas:"
        for piece in pieces if len(pieces) <= MAX_PIECES else ():
            if self._show(words, f"C(eta, u) == {piece.formula}", {"eta": "(0, 1)", "u": piece.inside}):
                words = ""

    def _slope(self) -> None:
        slope = self._general.propose(risk_slope, self._theory.family)
        scores = {"eta": "(0, 1)", "u": f"({self._theory.family.scores[1:-1]})"}
        self._show("Differentiate the risk in the score:", slope and f"diff(C(eta, u), u) == {slope}", scores)

    def _wrong_sign(self) -> None:
        lesson, found, eta = self.lesson, self._theory.wrong_sign_minimum, self._chances[0]
        lesson.section("The least risk of a wrong score")
        lesson.say(r"Now minimise again, over $u \le 0$ only." if found else "No closed form was confirmed for it.")
        self._argue(found)
        if found:
            lesson.say("No wrong score risks less than", label="Result")
            lesson.define("C_wrong(eta)")
        if found and self._theory.minimum:
            working = self._difference(f"C_wrong({eta})", f"C_min({eta})")
            self._show(rf"At $\eta = {eta}$, the wrong sign costs at least", working, label="Worked example")

    def _calibration_function(self) -> None:
        lesson, theory, eps = self.lesson, self._theory, self._regrets[0]
        lesson.section("The calibration function")
        lesson.say(r"""The regret is exactly $\varepsilon$ at $\eta = (1 + \varepsilon)/2$. There, the least excess
        risk of a wrong score is the gap between our two minima.""")
        self._argue(theory.psi or theory.gap_never_falls)
        curves = {"ψ": "psi(eps)"} if theory.psi else {}
        if theory.psi:
            smallest = "" if theory.vanishes else r"No regret above $\varepsilon$ has a smaller gap. "
            lesson.say(rf"{smallest}So for $0 \le \varepsilon \lt 1$, and in the limit at 1,", label="Theorem")
            lesson.define("psi(eps)")
            self._show(f"At the regret ${eps}$:", self._worked("psi", "eps", eps), label="Worked example")
        else:
            self._enclosures()
        if theory.envelope and not self._plain.is_convex:
            lesson.say("This function is not convex. Averaging needs the largest convex one below it, its envelope.")
            self._argue(theory.envelope)
            envelope = joined(theory.envelope.value, "eps")
            lesson.say(f"The convex envelope is ${formula(envelope)}$.", label="Result")
            curves["convex envelope"] = substituted(envelope, **self._member)
        caption = "The dots come from trying thousands of scores, and use no formula of ours."
        lesson.figure(plots.calibration(self._single, curves, self._where), caption)

    def _enclosures(self) -> None:
        rows = []
        for eps in () if self._member else sorted(self._regrets[:3]):
            if not (found := self._plain.psi_at(eps)):
                break
            self._argue(found, silently=True)
            rows.append([eps, f"{float(sum(found.value) / 2):.9f}"])
        if rows:
            self.lesson.say("""Without a formula, we trap each minimum: one score bounds it from above, and the checker
            proves a bound from below for every score. These values are certified to within $10^{-9}$.""")
            self.lesson.table([[r"$\varepsilon$", r"$\psi(\varepsilon)$"], *rows])

    def _consequences(self) -> None:
        lesson, found = self.lesson, self._theory.calibrated
        lesson.section("Is the loss calibrated?")
        self._argue(found)
        if not found:
            lesson.say("That was not decided, either way.")
        elif found.value:
            at = rf"$\eta = {formula(found.value['eta'])}$, no right score beats ${formula(found.value['u'])}$"
            lesson.say(
                f"The loss is not calibrated: at {at}. A learner may minimise it and still guess wrong.", label="Result"
            )
        else:
            convex = r"$\psi$" if self._plain.is_convex else r"the convex envelope of $\psi$"
            lesson.say(
                f"""The loss is calibrated. Now let the score depend on an input, and average over the inputs. By
                Jensen's inequality, {convex} at the average regret is at most the average excess risk.""",
                label="Result",
            )
        if bound := self._plain.bound:
            self._argue(bound)
            lesson.say(f"Every classifier has ${formula(f'regret <= {bound.value}')}$.", label="Corollary")

    def _threshold(self) -> None:
        lesson, cost = self.lesson, self._weighted.cost
        lesson.section("Moving the threshold")
        lesson.say(rf"""Let a false positive cost $c = {formula(str(cost.threshold))}$, and a false negative $1 - c$.
        Then $+1$ is the better guess if $\eta \gt c$, and we take the regret to be $2\lvert \eta - c\rvert$. Weight
        the loss alike, so that the risk is ${formula(cost.risk)}$. That is a multiple of the risk above, at
        another class probability. Each result carries over by that change of variable.""")
        weighted = self._weighted
        for name, variable, found in (
            (r"For $\eta \gt c$, a best score", "eta", weighted.minimiser),
            ("The least risk", "eta", weighted.minimum),
            ("The calibration function", "eps", weighted.psi),
        ):
            if found:
                self._argue(found, silently=True)
                lesson.say(rf"{name} is now $\displaystyle {formula(joined(found.value, variable))}$.")
        lesson.say("The rest of this lesson goes back to the threshold 1/2.")

    def _pitfalls(self) -> None:
        eta, theory = self._chances[0], self._theory
        self.lesson.section("Pitfalls")
        self.lesson.say(
            r"""Multiplying the loss by 3 moves no best score, but it multiplies both minima, and so $\psi$, by 3.
            A steeper $\psi$ does not by itself make a better loss.""",
            label="Losing the scale",
        )
        self.lesson.say(
            "The price of a wrong score is not its risk. It is its risk less the least risk, which seldom is 0.",
            label="Forgetting to subtract",
        )
        self._show(
            rf"""The score 0 counts as wrong. Without it, the wrong scores may have no best one. At $\eta = {eta}$,
            each of them does worse than 0:""",
            f"C({eta}, u) > C({eta}, 0)" if theory.zero_is_best_wrong else None,
            {"u": theory.family.wrong_scores[:-1] + ")"},
            label="Leaving out 0",
        )
        if theory.minimum and not all(minimum.is_stationary for minimum in theory.minimum.value):
            self.lesson.say(
                """Setting the slope to 0 does not find every minimum of this risk. Try each kink and each end of the
                scores too, infinite ends included.""",
                label="Only differentiating",
            )
        if theory.calibrated and not theory.calibrated.value:
            self.lesson.say(
                """The bound is about the excess over the best of all scoring functions. The best of a small family,
                such as the linear ones, may have a large excess.""",
                label="Expecting too much",
            )

    def _exercises(self) -> None:
        (eta, other), eps = self._chances[1:3], self._regrets[1]
        self.lesson.section("Exercises")
        wrong = decimal(filled("-u", u=self._score))
        self._ask(
            rf"At $\eta = {eta}$, what is the risk of the wrong score ${formula(wrong)}$?", self._risk(eta, wrong)
        )
        if (least := self._theory.minimum) and all(minimum.is_stationary for minimum in least.value):
            self._ask(rf"Find the best score at $\eta = {eta}$.", self._worked("u_star", "eta", eta))
        self._ask(rf"Find the infimum of the risk at $\eta = {other}$.", self._worked("C_min", "eta", other))
        self._ask(rf"Calculate $\psi({eps})$.", self._worked("psi", "eps", eps))
        if not self._theory.minimum:
            self._ask(
                rf"At $\eta = {other}$, by how much is the risk of the score ${formula(wrong)}$ above that of 0?",
                self._difference(f"C({other}, {wrong})", f"C({other}, 0)"),
            )
            self._ask(
                rf"At $\eta = {other}$, what is the slope of the risk at the score 0?",
                self._general.afresh().propose(slope_at_zero, self._single, other),
                "If the slope is negative, a small positive score does better than 0.",
                {"u": "[0, 0]"},
            )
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
            )

    @property
    def _score(self) -> str:
        """A positive one that is allowed."""
        reach = self._single.reach
        return "1" if reach == "oo" else decimal(filled("x/2", x=reach))

    def _risk(self, eta: str, score: str) -> str | None:
        mirror = decimal(filled("-u", u=score))
        return self._working(f"C({eta}, {score})", f"{eta}*phi({score}) + {decimal(1 - Fraction(eta))}*phi({mirror})")
