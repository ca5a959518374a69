"""The lesson on a margin loss: two minima, their gap, and what follows."""

from fractions import Fraction

from ...notation.statement_latex import conditions, formula
from ..formulas import joined, substituted
from ..theory.cost import Cost
from ..theory.weighted import Weighted
from . import plots
from .lesson import Lesson
from .margin_practice import MarginPractice
from .working import derivative

CHANCES = [Fraction(n, 100) for n in (80, 90, 75, 60, 70, 64, 96, 55, 65, 85, 95, 98)]
REGRETS = [Fraction(n, 100) for n in (60, 80, 50, 20, 40, 28, 96, 10, 30, 70, 90, 25)]
_PSI = (
    r"\psi(\varepsilon) = \inf \left\lbrace C(\eta, u) - C_{\mathrm{min}}(\eta) \;:\;"
    r" 2\eta - 1 \ge \varepsilon,\ u \le 0 \right\rbrace"
)
_REGRET, _EXCESS = r"R(f) - R^\ast", r"R_\phi(f) - R_\phi^\ast"
REFERENCES = (
    "P. L. Bartlett, M. I. Jordan and J. D. McAuliffe (2006). Convexity, classification, and risk bounds. Journal of"
    " the American Statistical Association 101, 138-156.",
    "T. Zhang (2004). Statistical behavior and consistency of classification methods based on convex risk"
    " minimization. Annals of Statistics 32, 56-85.",
)


class MarginLesson(MarginPractice):
    def __init__(self, found: Weighted, seed: int, title: str) -> None:
        self._weighted, self._theory = found, found.theory
        self._plain = found if found.cost.is_even else Weighted(found.theory, Cost(Fraction(1, 2)))
        title = title or f"The calibration function of the loss {found.theory.family.formula.replace('**', '^')}"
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
        self._references(REFERENCES)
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
        lesson.figure(plots.margin_loss(self._single), "The loss and the 0-1 loss, as functions of the margin.")
        lesson.say(r"If the label is $+1$ with probability $\eta$, the expected loss is the conditional risk:")
        lesson.define("C(eta, u)")
        self._show(
            r"""Swapping the classes only flips the score. So we may take $\eta \ge 1/2$, and then a score is wrong
            if $u \le 0$. The score 0 makes no guess, and counts as wrong.""",
            "C(1 - eta, -u) == C(eta, u)",
            {"eta": "[0, 1]", "u": family.scores},
        )
        lesson.say(r"""A wrong guess errs with probability $\eta$, and the right one with $1 - \eta$. The difference
        $2\eta - 1$ is the regret of the wrong guess. The least risk is $C_{\mathrm{min}}(\eta) = \inf_u C(\eta, u)$,
        and the excess risk of a score is $C(\eta, u) - C_{\mathrm{min}}(\eta)$.""")
        lesson.say(
            r"The calibration function is the least excess risk at a regret of $\varepsilon$ or more:",
            label="Definition",
        )
        lesson._display(_PSI)
        lesson.say(r"The loss is classification-calibrated if $\psi(\varepsilon) \gt 0$ for every $\varepsilon \gt 0$.")

    def _calibration_function(self) -> None:
        lesson, theory, eps = self.lesson, self._theory, self._regrets[0]
        lesson.section("The calibration function")
        lesson.say(r"""The regret is exactly $\varepsilon$ at $\eta = (1 + \varepsilon)/2$. There, the least excess
        risk of a wrong score is the gap between our two minima.""")
        self._argue(theory.gap if theory.psi and not theory.vanishes else None)
        self._argue(theory.psi or theory.gap_never_falls, silently=self._gap_rises())
        curves = {"ψ": "psi(eps)"} if theory.psi else {}
        if theory.psi:
            lesson.say(r"For $0 \le \varepsilon \lt 1$, and in the limit at 1,", label="Theorem")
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

    def _gap_rises(self) -> bool:
        """Shown by its derivative, if it has one formula."""
        pieces = self._theory.gap.value if self._theory.psi and self._theory.gap and not self._theory.vanishes else ()
        if len(pieces) != 1:
            return False
        slope = self._general.afresh().propose(derivative, pieces[0].formula, self._theory.family)
        words = "The definition also allows larger regrets. They give no smaller gap, since its derivative is"
        return bool(slope) and self._show(words, f"diff({pieces[0].formula}, eps) == {slope} >= 0", {"eps": "(0, 1)"})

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
        is_plain = self._is_calibrated and self._theory.psi
        words = "The formula shows that a wrong score always has an excess risk:"
        self._argue(found, silently=bool(is_plain and self._show(words, "psi(eps) > 0", {"eps": "(0, 1)"})))
        if not found:
            lesson.say("That was not decided, either way.")
        elif found.value:
            at = rf"$\eta = {formula(found.value['eta'])}$, no right score beats ${formula(found.value['u'])}$"
            lesson.say(
                f"The loss is not calibrated: at {at}. A learner may minimise it and still guess wrong.", label="Result"
            )
        else:
            lesson.say("The loss is classification-calibrated.", label="Result")
            self._excess_risk_bound()

    def _excess_risk_bound(self) -> None:
        lesson, is_convex = self.lesson, self._plain.is_convex
        lesson.section("The excess-risk bound")
        lesson.say(r"""Now let the score $f(X)$ depend on an input. Write $R(f)$ for the probability of a wrong guess,
        and $R_\phi(f) = \mathbb{E}\,\phi(Yf(X))$ for the risk. Their infima over all $f$ are $R^\ast$ and
        $R_\phi^\ast$. Then $R(f) - R^\ast$ is the mean regret, and $R_\phi(f) - R_\phi^\ast$ the mean excess risk.""")
        name = r"\psi" if is_convex else r"\psi^{\ast\ast}"
        convex = r"$\psi$ is convex" if is_convex else rf"the convex envelope ${name}$ of $\psi$ is convex"
        lesson.say(
            rf"""At each input, ${name}$ of the regret is at most the excess risk. Since {convex}, Jensen's inequality
            gives the bound of Zhang (2004) and of Bartlett, Jordan and McAuliffe (2006):""",
            label="Theorem",
        )
        lesson._display(rf"{name}\left({_REGRET}\right) \le {_EXCESS}")
        if bound := self._plain.bound:
            self._argue(bound)
            solved, excess = formula(bound.value), formula("excess")
            is_bare = solved == excess or f"{{{excess}}}" in solved
            lesson.say("For every scoring function,", label="Corollary")
            lesson._display(
                rf"{_REGRET} \le " + solved.replace(excess, _EXCESS if is_bare else rf"\left({_EXCESS}\right)")
            )

    def _threshold(self) -> None:
        lesson, cost = self.lesson, self._weighted.cost
        lesson.section("Moving the threshold")
        lesson.say(rf"""Let a false positive cost $c = {formula(str(cost.threshold))}$, and a false negative $1 - c$.
        Then $+1$ is the better guess if $\eta \gt c$, and we take the regret to be $2\lvert \eta - c\rvert$. Weight
        the loss alike, so that the risk is ${formula(cost.risk)}$. That is a multiple of the risk above, at
        another class probability. Each result carries over by that change of variable.""")
        weighted = self._weighted
        for name, variable, found in (
            (r"For $\eta \gt c$, a minimiser", "eta", weighted.minimiser),
            ("The least risk", "eta", weighted.minimum),
            ("The calibration function", "eps", weighted.psi),
        ):
            if found:
                self._argue(found, silently=True)
                lesson.say(rf"{name} is now $\displaystyle {formula(joined(found.value, variable))}$.")
        lesson.say("The rest of this lesson goes back to the threshold 1/2.")
