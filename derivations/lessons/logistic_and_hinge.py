import numpy as np
from sympy import lambdify

from verify import Lesson, margin_loss

from .figures import panels

TITLE = "Logistic against hinge"
CHANCES = {"eta": "(1/2, 1)"}
REGRETS = {"eps": "(0, 1)"}


def write() -> Lesson:
    hinge, logistic = (margin_loss(loss, timeout=600) for loss in ("max(0, 1 - u)", "log(1 + exp(-u))"))
    where: dict[str, str] = {}
    for mark, loss in (("h", hinge), ("l", logistic)):
        where |= {
            f"phi_{mark}(u)": loss.loss,
            f"C_{mark}(eta, u)": f"eta*phi_{mark}(u) + (1 - eta)*phi_{mark}(-u)",
            f"psi_{mark}(eps)": loss.to_json()["psi"],
        }
    lesson = Lesson(TITLE, where)
    lesson.say("""Support vector machines minimise the hinge loss, and logistic regression the logistic loss. Both
    learn the right sign. One gives the better bound on mistakes, and the other gives probabilities. This lesson
    shows why, and builds on the one about the exponential loss.""")

    lesson.section("Definitions")
    lesson.say(r"""The label is $+1$ with probability $\eta \gt 1/2$, and otherwise $-1$. A score $u \le 0$ is wrong,
    and has the regret $\varepsilon = 2\eta - 1$. The two losses, and the risks of a score, are""")
    lesson.define("phi_h(u)", "phi_l(u)", "C_h(eta, u)", "C_l(eta, u)")
    lesson.say(r"The calibration function $\psi$ is the least risk of a wrong score, less the least risk of any score.")

    lesson.section("The hinge")
    lesson.step(
        "Between its kinks, the risk is a falling straight line:",
        "C_h(eta, u) == 1 - (2*eta - 1)*u",
        CHANCES | {"u": "[-1, 1]"},
    )
    lesson.step("No score does better than the kink at 1:", "C_h(eta, u) >= C_h(eta, 1) == 2*(1 - eta)", CHANCES)
    lesson.step("No wrong score does better than 0:", "C_h(eta, u) >= C_h(eta, 0) == 1", CHANCES | {"u": "(-oo, 0]"})
    lesson.step(
        "The gap is the regret itself:",
        "psi_h(eps) == C_h((1 + eps)/2, 0) - C_h((1 + eps)/2, 1) == eps",
        REGRETS,
        label="Result",
    )

    lesson.section("The logistic loss")
    lesson.step(
        r"With $\mathrm{sigmoid}(u) = 1/(1 + e^{-u})$, the slope of the risk is",
        "diff(C_l(eta, u), u) == sigmoid(u) - eta",
        CHANCES,
    )
    lesson.step(
        r"As the sigmoid rises, the risk falls and then rises. It turns at the log-odds:",
        "sigmoid(log(eta/(1 - eta))) == eta",
        CHANCES,
    )
    lesson.step(
        "There it equals the entropy of the label:",
        "C_l(eta, log(eta/(1 - eta))) == -eta*log(eta) - (1 - eta)*log(1 - eta)",
        CHANCES,
    )
    lesson.step(
        "No wrong score does better than 0:", "C_l(eta, u) >= C_l(eta, 0) == log(2)", CHANCES | {"u": "(-oo, 0]"}
    )
    lesson.step(
        "The gap is",
        f"psi_l(eps) == C_l((1 + eps)/2, 0) - C_l((1 + eps)/2, log((1 + eps)/(1 - eps))) == {where['psi_l(eps)']}",
        REGRETS,
        label="Result",
    )

    lesson.section("The trade")
    lesson.step("The logistic gap grows only like a square:", "eps**2/2 <= psi_l(eps) <= eps**2", REGRETS)
    lesson.step(
        """An excess hinge risk of 0.02 allows a regret of 0.02. The same excess logistic risk allows nearly ten
        times as much:""",
        "psi_h(0.02) == 0.02 and psi_l(0.19) < 0.02 < psi_l(0.2)",
        label="Worked example",
    )
    lesson.say(r"""But the best hinge score is 1 whether $\eta$ is 0.51 or 0.99, so it says nothing of how sure to be.
    The best logistic score gives $\eta$ back, as $\mathrm{sigmoid}(u)$.""")
    figure, (left, right) = panels(("class probability η", "best score"), ("regret ε", "calibration function ψ(ε)"))
    chances = np.linspace(0.501, 0.99, 200)
    for name, loss in (("hinge", hinge), ("logistic", logistic)):
        left.plot(chances, lambdify("eta", loss.minimiser)(chances) + 0 * chances, label=name)
        right.plot(2 * chances - 1, lambdify("eps", loss.psi)(2 * chances - 1))
    left.legend()
    lesson.figure(figure, "Near a tie, the best logistic score is close to 0, so a wrong sign costs very little.")

    lesson.section("Pitfalls")
    lesson.step(
        "The slope of the hinge risk is never 0, so differentiating finds no minimum. Between the kinks:",
        "diff(C_h(eta, u), u) == 1 - 2*eta < 0",
        CHANCES | {"u": "(-1, 1)"},
        label="Missing the kink",
    )
    lesson.step(
        "The sigmoid of the best hinge score is the same at every class probability above 1/2:",
        "sigmoid(1) == E/(1 + E)",
        label="Reading a hinge score as log-odds",
    )
    lesson.say(
        """The hinge's bound is better for an equal excess risk. That does not say which excess is easier to
    make small.""",
        label="Ranking losses by their bounds",
    )

    lesson.section("Exercises")
    lesson.exercise(r"Find the least hinge risk at $\eta = 0.7$.", "C_h(0.7, 1) == 0.7*0 + 0.3*2 == 0.6")
    lesson.exercise(
        r"The best logistic score at some input is $\log 3$. What is $\eta$ there?",
        "sigmoid(log(3)) == 1/(1 + 1/3) == 0.75",
    )
    lesson.exercise(
        r"At $\eta = 0.8$, what is the excess hinge risk of the score 2, which has the right sign?",
        "C_h(0.8, 2) - C_h(0.8, 1) == 0.2*3 - 0.2*2 == 0.2",
        why="A confident score pays more whenever the rarer label comes up.",
    )
    lesson.exercise(r"Calculate $\psi_l(0.6)$.", "psi_l(0.6) == (0.4*log(0.4) + 1.6*log(1.6))/2")
    lesson.question(
        r"Why can $\eta$ be read off the best logistic score, but not off the best hinge score?",
        r"The first is the log-odds, which rises strictly with $\eta$. The second is 1 for every $\eta \gt 1/2$.",
    )

    lesson.section("Further reading")
    lesson.say("""Both calibration functions are worked out by Zhang (Annals of Statistics 32, 2004). The general theory
    is that of Bartlett, Jordan and McAuliffe (Journal of the American Statistical Association 101, 2006).""")
    return lesson
