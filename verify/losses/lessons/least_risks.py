"""The two minimisations in the lesson on a margin loss, worked line by line."""

from collections.abc import Sequence
from fractions import Fraction

from ...notation.statement_latex import formula
from ..formulas import filled
from ..proposals.candidates import Minimum
from ..theory.margin_theory import Theory
from ..theory.prover import Line
from . import plots, working
from .author import Author
from .examples import decimal, risk_slope

MAX_PIECES = 5  # of a risk that is written out
EXAMPLE = "Worked example"
SLOPE = "diff(C(eta, u), u)"

_LOG_ODDS = "log(eta/(1 - eta))"
_ENTROPY = "-eta*log(eta) - (1 - eta)*log(1 - eta)"


class LeastRisks(Author):
    _theory: Theory
    _chances: Sequence[str]

    def _least_risk(self) -> None:
        lesson, found = self.lesson, self._theory.minimum
        lesson.section("The least risk")
        is_solved = bool(found and len(found.value) == 1 and found.value[0].is_stationary) and self._solve()
        if not is_solved:
            self._slopes()
        if not found:
            lesson.say("No closed form was confirmed for the least risk.")
        elif not all(minimum.is_stationary for minimum in found.value):
            lesson.say("A minimum lies at a stationary point, at a kink or at an end. Compare those candidates.")
        self._argue(found, silently=is_solved)
        if found:
            heads = [head for head in ("u_star(eta)", "C_min(eta)") if head in self._where]
            names = "A minimiser and the least risk are" if len(heads) > 1 else "The infimum is not attained. It is"
            lesson.say(rf"{names}, for $1/2 \lt \eta \lt 1$:", label="Result")
            lesson.define(*heads)
            self._known_forms()
        dots = r" For $\eta \gt 1/2$, a dot marks the minimum." if "u_star(eta)" in self._where else ""
        lesson.figure(plots.risks(self._single, self._where), f"The conditional risk of each score.{dots}")
        eta = self._chances[0]
        if self._show(rf"At $\eta = {eta}$ the minimiser is", self._worked("u_star", "eta", eta), label=EXAMPLE):
            self._show("and its risk is", self._worked("C_min", "eta", eta))
        elif not self._show(rf"At $\eta = {eta}$ the infimum is", self._worked("C_min", "eta", eta), label=EXAMPLE):
            self._show(rf"At $\eta = {eta}$, one right score risks", self._risk(eta, self._score), label=EXAMPLE)

    def _solve(self) -> bool:
        """Differentiate, solve and substitute. False, with nothing written, unless the derivative is confirmed."""
        theory = self._theory
        minimum = theory.minimum.value[0] if theory.minimum else None
        found = minimum and self._general.afresh().propose(working.solution, theory.family, minimum)
        if not (minimum and found):
            return False
        region = {"eta": "(0, 1)", "u": found.scores}
        is_all = found.scores == f"({theory.family.scores[1:-1]})"
        words = "Differentiate the risk in the score" + ("" if is_all else ", on the range where it has one formula")
        if not self._show(f"{words}:", f"{SLOPE} == {found.slope}", region):
            return False
        if theory.convex:
            self._convexity(found, region, is_all)
        self._stationary_point(minimum, found)
        self._substitute(minimum, found)
        if not theory.convex:
            claim, scores = f"C(eta, u) >= {minimum.formula}", {"eta": minimum.inside, "u": theory.family.scores}
            words = "The loss is not known to be convex, so a stationary point need not be a minimum. This one is:"
            self._show(words, claim, scores, hints={"anchor": {"u": minimum.score}})
        return True

    def _convexity(self, found: working.Solution, region: dict[str, str], is_all: bool) -> None:
        bend = f"diff({SLOPE}, u) == {found.bend}"
        is_shown = any(self._show("Differentiate again:", f"{bend} {sign} 0", region) for sign in (">", ">="))
        if not (is_shown and is_all):
            self._argue(self._theory.convex)
        self.lesson.say("The risk is convex in $u$, so a stationary point is a global minimum.")

    def _stationary_point(self, minimum: Minimum, found: working.Solution) -> None:
        """Each equation is checked to be the first one, times a factor that is never 0."""
        prover, chances = self._general.afresh(), {"eta": minimum.inside}
        rows, steps = [], []
        for left, right, factor, reason in found.equations:
            claim = f"{SLOPE} == ({factor})*(({right}) - ({left})) and ({factor}) != 0"
            if step := prover.decide(Line("", claim, chances | {"u": found.scores})):
                rows.append((f"{left} == {right}", reason))
                steps.append(step)
        if solved := prover.decide(Line("", f"{SLOPE} == 0", chances, (f"u == {minimum.score}",))):
            self.lesson.say(r"Set the derivative to 0, and solve for $u$. Call the solution $u_\ast$.")
            has_logs = "log" in minimum.score and "exp" in found.slope
            rows.append((f"u == {minimum.score}", "take logarithms" if has_logs else "solve"))
            self.lesson._solving([(f"{SLOPE} == 0", ""), *rows], [*steps, solved])

    def _substitute(self, minimum: Minimum, found: working.Solution) -> None:
        chances, best = {"eta": minimum.inside}, "u_star(eta)"
        losses = f"phi({best}) == {found.ahead} and phi(-{best}) == {found.behind}"
        middle = f" == eta*({found.ahead}) + (1 - eta)*({found.behind})"
        if not (
            self._show(r"Substitute $u_\ast$ into the two losses,", losses, chances)
            and self._show("and then into the risk:", f"C(eta, {best}){middle} == {minimum.formula}", chances)
        ):
            self._show("Substitute it into the risk:", f"C(eta, {best}) == {minimum.formula}", chances)

    def _slopes(self) -> None:
        family = self._theory.family
        if not family.has_kinks:
            slope = self._general.propose(risk_slope, family)
            scores = {"eta": "(0, 1)", "u": f"({family.scores[1:-1]})"}
            self._show("Differentiate the risk in the score:", slope and f"{SLOPE} == {slope}", scores)
            return
        pieces = self._general.propose(working.slopes_between_kinks, family) or []
        words = "The risk has a simple formula on each of these ranges, and so has its derivative:"
        for piece, slope in pieces if len(pieces) <= MAX_PIECES else ():
            claim = f"C(eta, u) == {piece.formula} and {SLOPE} == {slope}"
            words = "" if self._show(words, claim, {"eta": "(0, 1)", "u": piece.inside}) else words

    def _known_forms(self) -> None:
        for head, form, words in (
            (
                "u_star(eta)",
                _LOG_ODDS,
                r"The minimiser is {} the log-odds $\log(\eta/(1 - \eta))$, so it gives $\eta$.",
            ),
            ("C_min(eta)", _ENTROPY, r"The least risk is {} the binary entropy of $\eta$."),
        ):
            is_closed = head in self._where and not self._member
            ratio = self._general.propose(working.constant_ratio, self._where[head], form) if is_closed else None
            if ratio and self._check(f"{head} == ({ratio})*({form})", {"eta": "(1/2, 1)"}):
                self.lesson.say(" ".join(words.replace("{}", f"${formula(ratio)}$ times" * (ratio != "1")).split()))

    def _wrong_sign(self) -> None:
        lesson, found, eta = self.lesson, self._theory.wrong_sign_minimum, self._chances[0]
        lesson.section("The least risk of a wrong score")
        lesson.say(r"Now minimise again, over $u \le 0$ only." if found else "No closed form was confirmed for it.")
        self._argue(found, silently=bool(found and self._theory.zero_is_best_wrong and self._falls_to_zero()))
        if found:
            lesson.say("The least risk of a wrong score is", label="Result")
            lesson.define("C_wrong(eta)")
        if found and self._theory.minimum:
            working = self._difference(f"C_wrong({eta})", f"C_min({eta})")
            self._show(rf"At $\eta = {eta}$, a wrong score has an excess risk of at least", working, label=EXAMPLE)

    def _falls_to_zero(self) -> bool:
        """By a bound on the derivative, or else by the tangent at 0."""
        family = self._theory.family
        if not (at_zero := self._general.afresh().propose(working.loss_at_zero, family)):
            return False
        (value, slope), chances = at_zero, {"eta": "[1/2, 1]"}
        rate = {"-1": "1 - 2*eta", "0": "0"}.get(slope, f"({filled('-x', x=slope)})*(1 - 2*eta)")
        inside, closed = {"u": f"({family.wrong_scores[1:]}"}, {"u": family.wrong_scores}
        bound = f"{SLOPE} <= {rate} <= 0"
        if not family.has_kinks and self._show(
            "There the derivative is at most its value at 0:", bound, chances | inside
        ):
            words = "So the risk does not rise as $u$ rises to 0, and the minimum is at that end:"
        elif self._show(
            "There the risk lies above its tangent at 0:",
            f"C(eta, u) >= {value} + ({rate})*u >= {value}",
            chances | closed,
        ):
            words = "The score 0 attains that bound:"
        else:
            return False
        return self._show(words, f"C(eta, 0) == phi(0) == {value}", chances)

    @property
    def _score(self) -> str:
        """A positive one that is allowed."""
        reach = self._single.reach
        return "1" if reach == "oo" else decimal(filled("x/2", x=reach))

    def _risk(self, eta: str, score: str) -> str | None:
        mirror = decimal(filled("-u", u=score))
        return self._working(f"C({eta}, {score})", f"{eta}*phi({score}) + {decimal(1 - Fraction(eta))}*phi({mirror})")
