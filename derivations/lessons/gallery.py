import numpy as np
from sympy import lambdify

from verify import Lesson, margin_loss, scoring_rule

from .figures import panels

TITLE = "A gallery of losses"

MARGIN_LOSSES = {
    "exponential": "exp(-u)",
    "logistic": "log2(1 + exp(-u))",
    "squared": "(1 - u)**2",
    "hinge": "max(0, 1 - u)",
    "smoothed hinge": "1 - 2*u if u < 0 else max(0, 1 - u)**2",
    "Savage": "4/(1 + exp(u))**2",
    "sigmoid": "1 - tanh(u)",
    "ramp": "min(1, max(0, 1 - u))",
    "capped hinge": "min(3/2, max(0, 1 - u))",
    "perceptron": "max(0, -u)",
}
SCORING_RULES = {
    "Brier": "(y - p)**2",
    "logarithmic": "-y*log(p) - (1 - y)*log(1 - p)",
    "spherical": "-(y*p + (1 - y)*(1 - p))/sqrt(p**2 + (1 - p)**2)",
    "boosting": "y*sqrt((1 - p)/p) + (1 - y)*sqrt(p/(1 - p))",
    "absolute": "abs(y - p)",
    "focal": "-y*(1 - p)**2*log(p) - (1 - y)*p**2*log(1 - p)",
}


def cell(formula: str | None) -> str:
    return Lesson.math(formula) if formula else "none"


def verdict(holds: bool | None, witness: dict[str, str] | None) -> str:
    point = ", ".join(Lesson.math(f"{name} == {value}") for name, value in (witness or {}).items())
    return {True: "yes", False: f"no, at {point}", None: "not decided"}[holds]


def margin_losses(lesson: Lesson) -> None:
    losses = {name: margin_loss(formula, timeout=600) for name, formula in MARGIN_LOSSES.items()}
    lesson.section("Margin losses")
    lesson.say(r"""Each but the perceptron's is scaled to be 1 at the margin 0, so that they can be compared. The
    class $+1$ has the probability $\eta \gt 1/2$. A wrong score has the regret $2\eta - 1$, and $\psi(\varepsilon)$ is
    the least excess risk at a regret of $\varepsilon$ or more. The last column bounds how much more often a classifier
    errs than the best one, given its excess risk: see Zhang (2004), and Bartlett, Jordan and McAuliffe (2006).""")
    shapes = [["loss", r"$\phi(u)$", "calibrated", "a minimiser"]]
    bounds = [["loss", r"$\psi(\varepsilon)$", "regret at most"]]
    for name, loss in losses.items():
        found = loss.to_json()
        best = "not attained" if loss.attained is False else cell(found["minimiser"])
        shapes.append([name, cell(loss.loss), verdict(loss.calibrated, loss.witness), best])
        bounds.append([name, cell(found["psi"]), cell(found["bound"])])
    lesson.table(shapes)
    lesson.table(bounds)

    figure, (left, right) = panels(("margin u", "loss φ(u)"), ("regret ε", "calibration function ψ(ε)"))
    margins, regrets = np.linspace(-2, 2.5, 451), np.linspace(0, 0.9999, 300)
    for position, (name, loss) in enumerate(losses.items()):
        style = ("-", "--", ":")[position % 3]
        left.plot(margins, lambdify(["eta", "u"], loss.risk)(1, margins), style, label=name)
        right.plot(regrets, lambdify("eps", loss.psi)(regrets) + 0 * regrets, style)
    left.set_ylim(-0.1, 3)
    figure.legend(loc="outside lower center", ncols=5, fontsize=9, frameon=False)
    lesson.figure(
        figure,
        """Different losses can share a calibration function: the hinge, the sigmoid and the ramp do, and so do the
        squared loss and Savage's. A loss whose minimiser follows the class probability has one that starts flat.""",
    )


def scoring_rules(lesson: Lesson) -> None:
    rules = {name: scoring_rule(formula, timeout=600) for name, formula in SCORING_RULES.items()}
    lesson.section("Scoring rules")
    lesson.say(r"""A rule is proper if no prediction $p$ has a smaller expected loss than the true probability $\eta$.
    A proper one comes from the convex function $\phi$ of Savage (1971), whose conjugate is $\lambda$-smooth.""")
    rows = [["rule", r"$\ell(p, y)$", "proper", r"$\phi(p)$", "dual score", r"$\lambda$"]]
    for name, rule in rules.items():
        found = rule.to_json() | {"lambda": rule.definitions.get("lambda")}
        formulas = (cell(found[name]) for name in ("phi", "dual", "lambda"))
        rows.append(
            [
                name,
                cell(rule.loss),
                "strictly" if rule.strictly_proper else verdict(rule.proper, rule.witness),
                *formulas,
            ]
        )
    lesson.table([row[:3] for row in rows])
    lesson.table([[row[0], *row[3:]] for row in rows])

    figure, (axes,) = panels(("prediction p", "expected loss, less that of the truth"))
    predictions = np.linspace(0.3, 0.99, 300)
    for name, rule in rules.items():
        expected = lambdify(["p", "eta"], rule.risk)
        axes.plot(
            predictions, expected(predictions, 0.8) - expected(0.8, 0.8), "-" if rule.proper else "--", label=name
        )
    axes.set_ylim(-0.15, 0.3)
    figure.legend(loc="outside lower center", ncols=3, fontsize=9, frameon=False)
    lesson.figure(
        figure, "The truth is 0.8. The absolute loss rewards a bolder prediction, the focal loss a more timid one."
    )


def write() -> Lesson:
    lesson = Lesson(TITLE)
    lesson.say("""Every entry was derived from the loss alone, and rests on statements that the checker accepted. The
    command verify loss does the same for a loss of your own.""")
    margin_losses(lesson)
    scoring_rules(lesson)
    return lesson
