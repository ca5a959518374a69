import numpy as np

from verify import Lesson, metrics

from .figures import panels

TITLE = "Why ECE jumps and smCE does not"

WHERE = {"P(d)": "sample((1/2 - d, 0), (1/2 + d, 1))"}
BETS = {"d": "(0, 1/2)", "a": "[-1, 1]", "b": "[-1, 1]"}
MOVED = {"S": "sample", "T": "same_labels(S)"}
GAIN = "(a*(0 - (1/2 - d)) + b*(1 - (1/2 + d)))/2"


def write() -> Lesson:
    lesson = Lesson(TITLE, WHERE)
    lesson.say("""Move each prediction by a thousandth, and the expected calibration error can go from 0 to nearly 1/2.
    The smooth calibration error barely notices. Two points are enough to see why.""")

    lesson.section("Definitions")
    lesson.say(r"""A sample is a list of pairs $(v, y)$: a predicted probability, and a label of 0 or 1. A bet
    $h(v)$ between $-1$ and 1 gains $h(v)$ times the residual $y - v$. Both errors are the largest mean gain. For ECE,
    equal predictions get equal bets, and that is the only rule. For smCE, two bets may differ by at most the distance
    between their predictions.""")
    lesson.say("Take two predictions at the distance $d$ from 1/2, each leaning towards its own label:")
    lesson.define("P(d)")

    lesson.section("The jump")
    lesson.step("At $d = 0$ both pairs get one bet, and their residuals cancel:", "ece(P(0)) == smce(P(0)) == 0")
    lesson.step(
        "Once $d$ is positive, there are two bets, $a$ and $b$. Their mean gain is",
        f"{GAIN} == (1/2 - d)*(b - a)/2",
        BETS,
    )
    lesson.step(
        "ECE may take $a = -1$ and $b = 1$, however small $d$ is. No bets gain more, so ECE is $1/2 - d$:",
        "(1/2 - d)*(b - a)/2 <= 1/2 - d",
        BETS,
    )
    lesson.step(
        "For smCE the bets are at most $2d$ apart. Then $a = -d$ and $b = d$ are best, so smCE is $(1/2 - d)d$:",
        "(1/2 - d)*(b - a)/2 <= (1/2 - d)*d",
        BETS,
        ["b - a <= 2*d"],
    )
    lesson.step(
        "Move each prediction by 0.001:",
        "ece(P(0.001)) == 0.499 and smce(P(0.001)) == 0.000499",
        label="Worked example",
    )
    figure, (axes,) = panels(("distance d", "error"))
    distances = np.linspace(0.001, 0.5, 100)
    for name, metric in (("ECE", metrics.ece), ("smCE", metrics.smce)):
        axes.plot(distances, [metric([0, 1], [0.5 - d, 0.5 + d]) for d in distances], label=name)
    axes.plot(0, 0.5, "o", color="C0", markerfacecolor="white")
    axes.plot(0, 0, "o", color="C0")
    axes.legend()
    lesson.figure(figure, "As $d$ falls to 0, ECE climbs towards 1/2 and then drops to 0. smCE goes to 0 gradually.")

    lesson.section("smCE never jumps")
    lesson.say("""Move one prediction from $v$ to $w$, and keep the function $h$. Its bet moves from $a$ to $b$, by no
    more than the prediction does.""")
    moved = {"v": "[0, 1]", "w": "[0, 1]", "y": "integers [0, 1]", "a": "[-1, 1]", "b": "[-1, 1]"}
    lesson.step("The gain changes for two reasons:", "b*(y - w) - a*(y - v) == (b - a)*(y - w) + a*(v - w)", moved)
    lesson.say(r"""Each term is at most $\lvert v - w\rvert$ in size. So no function's mean gain moves by more than
    twice the mean distance, and nor does the largest.""")
    lesson.step(
        "If $T$ is $S$ with its predictions moved, then",
        "abs(smce(S) - smce(T)) <= 2*mean_distance(S, T)",
        MOVED,
        label="Theorem",
    )
    lesson.step(
        "For ECE, even a far larger factor fails:",
        "abs(ece(P(0)) - ece(P(0.001))) <= 100*mean_distance(P(0), P(0.001))",
        expect="refuted",
    )

    lesson.section("Pitfalls")
    lesson.step(
        "Bins give one bet to all predictions in a bin, but the jump is still there at a bin's edge. With ten bins:",
        "binned_ece(P(0), 10) == 0 and binned_ece(P(0.001), 10) == 0.499",
        label="Trusting bins",
    )
    lesson.step(
        "With nine bins, 1/2 is not an edge, and the same sample looks perfect:", "binned_ece(P(0.001), 9) == 0"
    )
    lesson.say(
        """If no two predictions are equal, each gets a bet of its own. ECE is then the mean size of the residuals,
    and is large even for a forecaster who knows the true probabilities.""",
        label="Measuring ECE on a sample",
    )

    lesson.section("Exercises")
    lesson.exercise("Find the ECE at $d = 0.1$.", "ece(P(0.1)) == 1/2 - 0.1 == 0.4")
    lesson.exercise("Find the smCE at $d = 0.1$.", "smce(P(0.1)) == (1/2 - 0.1)*0.1 == 0.04")
    lesson.exercise(
        "What is the largest smCE of any $P(d)$?",
        "smce(P(1/4)) == (1/2 - 1/4)*(1/4) == 1/16",
        why="The parabola $(1/2 - d)d$ peaks halfway between its zeros.",
    )
    lesson.exercise(
        "Swap the two labels of $P(0.1)$. What is the smCE now?",
        "smce(sample((0.4, 1), (0.6, 0))) == 0.6*0.2/2 == 0.06",
        why="The residuals are $0.6$ and $-0.6$, and the bets differ by at most 0.2.",
    )
    return lesson
