import numpy as np
from sympy import lambdify

from verify import Lesson, scoring_rule

from .figures import panels

TITLE = "Proper losses and Savage's form"
PREDICTIONS = {"p": "(0, 1)"}
PAIRS = {"eta": "(0, 1)"} | PREDICTIONS
OUTCOMES = PREDICTIONS | {"y": "integers [0, 1]"}


def write() -> Lesson:
    brier, logarithmic = (scoring_rule(loss, timeout=600) for loss in ("(y - p)**2", "-y*log(p) - (1 - y)*log(1 - p)"))
    losses = {"b": brier.loss, "l": logarithmic.loss, "a": "abs(y - p)", "c": "-p**3 - 3*p**2*(y - p)"}
    losses["f"] = "-y*(1 - p)**2*log(p) - (1 - y)*p**2*log(1 - p)"
    where = {"phi_b(p)": brier.to_json()["phi"], "phi_l(p)": logarithmic.to_json()["phi"]}
    for mark, loss in losses.items():
        where |= {f"ell_{mark}(p, y)": loss, f"L_{mark}(p, eta)": f"eta*ell_{mark}(p, 1) + (1 - eta)*ell_{mark}(p, 0)"}
    lesson = Lesson(TITLE, where)
    lesson.say("""Which losses make a forecaster tell the truth? There is one for every convex function. This lesson
    finds the convex functions behind two familiar losses, and then makes a new loss from one.""")

    lesson.section("Definitions")
    lesson.say(r"A forecaster predicts $p$, sees a label $y$ of 0 or 1, and pays the Brier, log or absolute loss:")
    lesson.define("ell_b(p, y)", "ell_l(p, y)", "ell_a(p, y)")
    lesson.say(r"If the label is 1 with probability $\eta$, each has an expected loss $L$. For the Brier loss, it is")
    lesson.define("L_b(p, eta)")
    lesson.say(
        r"""The regret of $p$ is $L(p, \eta) - L(\eta, \eta)$. A loss is proper if no regret is negative, and strictly
        proper if only the truth has the regret 0.""",
        label="Definition",
    )

    lesson.section("Three losses on trial")
    lesson.step(
        "The Brier regret is a square, so that loss is strictly proper:",
        "L_b(p, eta) - L_b(eta, eta) == (p - eta)**2",
        PAIRS,
    )
    lesson.step(
        "The log loss is strictly proper too. Its expected value falls until $p$ reaches the truth, and then rises:",
        "diff(L_l(p, eta), p) == (p - eta)/(p*(1 - p))",
        PAIRS,
    )
    lesson.step(
        "The absolute loss is not proper. If the truth is 0.7, it pays to say 0.9:",
        "L_a(0.9, 0.7) == 0.7*0.1 + 0.3*0.9 == 0.34 and L_a(0.7, 0.7) == 0.7*0.3 + 0.3*0.7 == 0.42",
        label="Worked example",
    )

    lesson.section("Savage's form")
    lesson.say(r"""For a fixed $p$, $-L(p, \eta)$ is a straight line in $\eta$. If the loss is proper, the highest of
    these lines at $\eta$ is that of $p = \eta$. So their upper envelope is $\phi(\eta) = -L(\eta, \eta)$. It is
    convex, and each line is its tangent.""")
    lesson.step(
        "For our two proper losses:",
        f"phi_b(p) == -L_b(p, p) == {where['phi_b(p)']} and phi_l(p) == -L_l(p, p) == {where['phi_l(p)']}",
        PREDICTIONS,
    )
    figure, row = panels(("true probability η", "φ for the Brier loss"), ("true probability η", "φ for the log loss"))
    chances = np.linspace(0.001, 0.999, 300)
    for axes, rule in zip(row, (brier, logarithmic), strict=True):
        phi, expected = lambdify("p", rule.phi), lambdify(["p", "eta"], rule.risk)
        axes.plot(chances, phi(chances), color="black", label="φ(η)")
        for p in (0.2, 0.5, 0.8):
            axes.plot(chances, -expected(p, chances), "--", linewidth=1, label=f"−L({p}, η)")
        axes.set_ylim(1.7 * phi(0.5), 0)
    row[0].legend(fontsize=9, loc="upper center")
    lesson.figure(figure, "Each prediction is a tangent. Its regret is the height of the curve above it.")
    lesson.step(
        r"At $\eta = y$ the expected loss is the loss. So the loss is the tangent at $p$, read off at $y$ and negated:",
        "ell_b(p, y) == -phi_b(p) - diff(phi_b(p), p)*(y - p) and ell_l(p, y) == -phi_l(p) - diff(phi_l(p), p)*(y - p)",
        OUTCOMES,
        label="Theorem",
    )

    lesson.section("A loss to order")
    lesson.say(r"The recipe also runs backwards. Take $\phi(p) = p^3$, which is convex on $[0, 1]$:")
    lesson.define("ell_c(p, y)")
    lesson.step("The new loss is strictly proper:", "L_c(p, eta) - L_c(eta, eta) == (p - eta)**2*(eta + 2*p)", PAIRS)
    lesson.say(r"""An error costs most where $\phi$ bends most. This loss cares little about errors in small
    probabilities, while the log loss cares most about those near 0 and 1.""")

    lesson.section("Pitfalls")
    lesson.say("The focal loss plays down the easy cases of the log loss:", label="Reweighting a proper loss")
    lesson.define("ell_f(p, y)")
    lesson.step("That makes it improper. If the truth is 0.9, it pays to say 0.7:", "L_f(0.7, 0.9) < L_f(0.9, 0.9)")
    lesson.step(
        """Even the truth has a loss. An honest forecast of a fair coin loses more than the lie 0.7 about an event whose
        probability is 0.9:""",
        "L_b(0.5, 0.5) == 0.25 and L_b(0.7, 0.9) == 0.13",
        label="Comparing losses across problems",
    )

    lesson.section("Exercises")
    lesson.exercise(
        "The truth is 0.6. What is the Brier regret of 0.9?", "L_b(0.9, 0.6) - L_b(0.6, 0.6) == (0.9 - 0.6)**2 == 0.09"
    )
    lesson.exercise(
        "The truth is 1/2. What is the regret of 0.8 under the log loss?",
        "L_l(0.8, 1/2) - L_l(1/2, 1/2) == -log(0.8*0.2)/2 - log(2) == log(5/4)",
    )
    lesson.exercise(
        r"The slope of $\phi$ at $p$ is called the dual score. Find it for the log loss, as a formula in $p$.",
        "diff(phi_l(p), p) == log(p/(1 - p))",
        PREDICTIONS,
        why="It is the log-odds, the score of logistic regression.",
    )
    lesson.exercise(
        "The truth is 0.7. Under the absolute loss, how much is saved by saying 1 in place of 0.7?",
        "L_a(0.7, 0.7) - L_a(1, 0.7) == 0.42 - 0.3 == 0.12",
    )
    return lesson
