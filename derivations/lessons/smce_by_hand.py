from verify import Lesson

from .figures import panels

TITLE = "smCE as a linear program, by hand"

WHERE = {
    "S": "sample((0.2, 1), (0.5, 0), (0.7, 1))",
    "T": "sample((0.1, 1), (0.5, 0), (0.9, 1))",
    "F(a, b, c)": "(0.8*a - 0.5*b + 0.3*c)/3",
}
VALUES = dict.fromkeys("abc", "[-1, 1]")
STEPS = ["abs(a - b) <= 0.3", "abs(b - c) <= 0.2"]


def write() -> Lesson:
    lesson = Lesson(TITLE, WHERE)
    lesson.say("""The smooth calibration error is a maximum over infinitely many functions. On a sample it is a small
    linear program. We solve one with a pencil, and prove that the solution is the best.""")

    lesson.section("Definitions")
    lesson.say(r"""A sample is a list of pairs $(v, y)$: a predicted probability, and a label of 0 or 1. The residual
    $y - v$ is positive if the prediction was too low. Ours has three pairs:""")
    lesson.define("S")
    lesson.say(
        r"""A witness is a function $h$ of the prediction, with values in $[-1, 1]$ and a slope between $-1$ and 1.
        Think of $h(v)$ as a bet that the prediction $v$ is too low. The smooth calibration error, smCE, is the
        largest mean of $h(v)(y - v)$ that a witness can reach.""",
        label="Definition",
    )

    lesson.section("Three unknowns")
    lesson.say("Only the values of $h$ at the three predictions count. Call them $a$, $b$ and $c$.")
    lesson.table(
        [
            ["prediction", "label", "residual", "bet"],
            [0.2, 1, "$0.8$", "$a$"],
            [0.5, 0, "$-0.5$", "$b$"],
            [0.7, 1, "$0.3$", "$c$"],
        ]
    )
    lesson.say("We are to maximise")
    lesson.define("F(a, b, c)")
    lesson.step(
        r"""Each bet is in $[-1, 1]$, and two bets may differ by at most the distance between their predictions. For
        neighbours, that is $\lvert a - b\rvert \le 0.3$ and $\lvert b - c\rvert \le 0.2$. The outer pair follows:""",
        "abs(a - c) <= 0.5",
        VALUES,
        STEPS,
    )
    lesson.say("""Any such three values belong to a witness: join them by straight lines, and keep it constant outside.
    So smCE is the maximum of a linear function under linear limits, which is a linear program.""")

    lesson.section("A good guess")
    lesson.say("""The residuals sum to 0.6, so high bets pay. Put $a$, which has the largest residual, at its limit of
    1. The residual of $b$ is negative, so drop $b$ as far as allowed, to 0.7. Then raise $c$ likewise, to 0.9.""")
    lesson.step("The error is therefore at least", "F(1, 0.7, 0.9) == (0.8 - 0.35 + 0.27)/3 == 0.24")
    figure, (axes,) = panels(("prediction v", "bet and residual"))
    axes.plot([0, 0.2, 0.5, 0.7, 1], [1, 1, 0.7, 0.9, 0.9], "o-", markevery=[1, 2, 3], label="the witness h(v)")
    axes.bar([0.2, 0.5, 0.7], [0.8, -0.5, 0.3], width=0.03, color="C1", label="residual y − v")
    axes.axhline(0, color="black", linewidth=0.8)
    axes.legend(loc="lower right")
    lesson.figure(figure, "The witness would like to be 1, −1 and 1, but it cannot turn so fast.")

    lesson.section("Why nothing is better")
    lesson.step(
        """Our guess has reached three limits: $a = 1$, $a - b = 0.3$ and $c - b = 0.2$. Write the sum in terms of
        those. Only the last holds $c$, so its weight is 0.3. Matching $b$ then gives 0.2, and matching $a$ 0.6:""",
        "3*F(a, b, c) == 0.6*a + 0.2*(a - b) + 0.3*(c - b)",
    )
    lesson.step(
        "The three weights are positive. So each term is largest at its limit:",
        "0.6*a + 0.2*(a - b) + 0.3*(c - b) <= 0.6*1 + 0.2*0.3 + 0.3*0.2 == 3*0.24",
        VALUES,
        STEPS,
    )
    lesson.step("The two bounds meet.", "smce(S) == 0.24", label="Result")
    lesson.say("""Those weights are the solution of the dual program. They tell a story: 0.2 and 0.3 of the positive
    residuals travel to the middle to cancel the negative one, and pay the distance. The other 0.6 pays in full.""")

    lesson.section("Pitfalls")
    lesson.step(
        "Without the limit on the slope, each bet takes its residual's sign. That gives the ECE, which is larger:",
        "ece(S) == F(1, -1, 1) == 8/15",
        label="Dropping the slope",
    )
    lesson.step(
        "Every witness gives a lower bound, and only that. The constant one gives",
        "F(1, 1, 1) == 0.2 < smce(S)",
        label="Stopping at a guess",
    )

    lesson.section("Exercises")
    lesson.exercise(
        "Find the smCE of the single pair $(0.3, 1)$.",
        "smce(sample((0.3, 1))) == 1*0.7 == 0.7",
        why="One bet has no neighbour, so it goes to its limit.",
    )
    lesson.exercise(
        "Find the smCE of the two pairs $(0.4, 0)$ and $(0.6, 1)$.",
        "smce(sample((0.4, 0), (0.6, 1))) == 0.4*0.2/2 == 0.04",
        why="The sum is $0.4(b - a)$, and the two bets differ by at most 0.2.",
    )
    lesson.exercise(
        "Move our outer predictions to 0.1 and 0.9, and call that sample $T$. Find its smCE.",
        "smce(T) == (0.5*1 + 0.4*0.4 + 0.1*0.4)/3 == 7/30",
        why="The sum $0.9a - 0.5b + 0.1c$ is $0.5a + 0.4(a - b) + 0.1(c - b)$. The bets 1, 0.6 and 1 reach each limit.",
    )
    return lesson
