from verify import Lesson, metrics

from .figures import panels

TITLE = "How to find the error in a lemma"

WHERE = {
    "A": "sample((0, 1), (1/2, 1))",
    "B": "sample((1/2, 0), (1/2, 1))",
    "P(n)": "sample((0, 1), (1 - 1/n, 1, n - 1))",
    "Q(n)": "sample((1 - 1/n, 0), (1 - 1/n, 1, n - 1))",
}
NEIGHBOURS = {"S": "sample", "T": "replace_one(S)"}
TERMS = {"s": "[-1, 1]", "t": "[-1, 1]"}


def change(n: int) -> float:
    """In smCE, from P(n) to Q(n)."""
    v, counts = 1 - 1 / n, [1, n - 1]
    return metrics.smce([1, 1], [0, v], sample_weight=counts) - metrics.smce([0, 1], [v, v], sample_weight=counts)


def write() -> Lesson:
    lesson = Lesson(TITLE, WHERE)
    lesson.say("""A lemma looks plausible, and its proof reads well. This lesson gives a routine for testing it: state
    it exactly, try the smallest extreme cases, carry a counterexample through the proof, and repair what broke.""")

    lesson.section("State it exactly")
    lesson.say(r"""A sample is a list of $n$ pairs $(v, y)$: a predicted probability, and a label of 0 or 1. Its smooth
    calibration error, smCE, is the largest mean of $h(v)(y - v)$, over functions $h$ with values in $[-1, 1]$ and a
    slope between $-1$ and 1. We call $y - v$ the residual.""")
    lesson.say("Replacing one pair of a sample changes its smCE by at most $1/n$.", label="The suspect lemma")
    lesson.say(
        """(1) Take the best $h$ for one sample, and use it on the other, where it gives a lower bound. (2) Only one of
        the $n$ terms differs. (3) A term is at most 1 in size. (4) So that term changes by at most 1, and the mean by
        at most $1/n$.""",
        label="Its proof",
    )

    lesson.section("Try small and extreme cases")
    lesson.step(
        "Start at $n = 1$, with the worst prediction and the best. The lemma holds, but with nothing to spare:",
        "smce(sample((0, 1))) - smce(sample((0, 0))) == 1",
    )
    lesson.say("A bound that is only just met deserves another push. Take $n = 2$, and replace the first pair:")
    lesson.define("A", "B")
    lesson.step("In $A$ both residuals are positive, so $h = 1$ is best:", "smce(A) == (1 + 1/2)/2 == 3/4")
    lesson.step("In $B$ the two residuals share a prediction, and cancel:", "smce(B) == 0")
    lesson.step("So the lemma fails:", "smce(A) - smce(B) <= 1/2", expect="refuted", label="Result")

    lesson.section("Carry the counterexample through the proof")
    lesson.say("A proof of a false lemma has a false line. Put in $A$, $B$ and $h = 1$, and read on until one fails.")
    lesson.step("Line 1 holds: on $B$, this $h$ gives a lower bound.", "smce(B) >= ((0 - 1/2) + (1 - 1/2))/2")
    lesson.step(
        "Line 2 holds, since the second pair is the same. So does line 3: the old term is 1, and the new one $-1/2$.",
        "abs(1) <= 1 and abs(-1/2) <= 1",
    )
    lesson.step("Line 4 does not. The new term less the old one is too large:", "abs(-1/2 - 1) <= 1", expect="refuted")
    lesson.say("That is the error. A bound on the size of a term is not a bound on its change: it may change sign.")

    lesson.section("Repair it")
    lesson.step("What line 3 does give, for an old term $s$ and a new term $t$, is", "abs(s - t) <= 2", TERMS)
    lesson.step(
        "The rest of the proof stands. If $T$ is $S$ with one pair replaced, then",
        "abs(smce(S) - smce(T)) <= 2/size(S)",
        NEIGHBOURS,
        label="Theorem",
    )
    lesson.say("Is the 2 needed? Stretch the counterexample to $n$ pairs. A third entry counts the copies of a pair:")
    lesson.define("P(n)", "Q(n)")
    lesson.step(
        """As before, the residuals of $P(n)$ are all positive, and those of $Q(n)$ cancel. Already at $n = 10$, the
        change is $1.9/n$:""",
        "smce(P(10)) - smce(Q(10)) == 0.19",
    )
    figure, (axes,) = panels(("sample size n", "n times the change in smCE"))
    sizes = range(1, 21)
    axes.plot(sizes, [n * change(n) for n in sizes], "o", label="from P(n) to Q(n)")
    axes.axhline(2, color="C2", label="the repaired lemma")
    axes.axhline(1, color="C3", linestyle="--", label="the suspect lemma")
    axes.set(xticks=[1, 5, 10, 15, 20])
    axes.legend(loc="center right")
    lesson.figure(figure, "The change is $(2 - 1/n)/n$, so no constant below 2 serves for every $n$.")

    lesson.section("Pitfalls")
    lesson.step(
        "A false line does not make a lemma false. Here is a false line:",
        "cosh(x) <= 1 + x**2/2",
        expect="refuted",
        label="Blaming the lemma for its proof",
    )
    lesson.step("Yet the bound that it would lead to is true:", "cosh(x) <= exp(x**2/2)")
    lesson.say(
        """Typical samples are far from the extreme ones, and may never break a false bound. Try the ends of each
        range, ties, and the smallest sizes.""",
        label="Testing only at random",
    )
    lesson.say("Whatever was proved from the lemma inherits its constant, and needs repair too.", label="Stopping here")

    lesson.section("Exercises")
    lesson.exercise(
        "Work out the change from $P(4)$ to $Q(4)$. The suspect lemma allows 1/4.",
        "smce(P(4)) - smce(Q(4)) == (1 + 3/4)/4 == 7/16",
        why="In $P(4)$ every residual is positive. In $Q(4)$ they cancel.",
    )
    lesson.exercise(
        r"A second suspect says that $e^x \le 1 + x + x^2$ for all $x$. By how much does it fail at $x = 2$?",
        "exp(2) - (1 + 2 + 2**2) == exp(2) - 7",
    )
    lesson.question(
        r"""A third says that $(s + t)^2 \le s^2 + t^2$, which fails at $s = t = 1$. Its repair doubles the right side.
        Why does the repair hold, and why will no smaller factor do?""",
        "Its right side less its left is the square $(s - t)^2$. That is 0 at $s = t = 1$, so the factor 2 is sharp.",
    )
    return lesson
