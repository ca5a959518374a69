from verify import Claim, Section

from .definitions import NOTE, ORIENTED_P

WRONG_SCORES = ORIENTED_P | {"u": "(-oo, 0]"}

section = Section(
    "wrong-sign",
    "The minimum among wrong scores",
    [
        Claim(
            "slope-bound",
            "diff(C(p, u), u) <= 2*(-p + (1 - p)) == -2*q(p) <= 0",
            vars=WRONG_SCORES,
            where=NOTE,
            title="The risk falls as a wrong score rises to 0",
            printed=r"C_q'(u) \le 2\left[-p + (1-p)\right] = -2q \le 0 \qquad (u \le 0)",
        ),
        Claim(
            "result-2",
            "C(p, u) >= C_wrong(p) == C(p, 0) == 2",
            vars=WRONG_SCORES,
            where=NOTE,
            title="The least risk of a wrong score is 2, at the score 0",
            printed=r"\inf_{u \le 0} C_q(u) = 2",
            about="The domain includes the tie and the certain class, which the note treats separately.",
        ),
        Claim(
            "result-2-excess",
            "C_wrong(p) - C_min(p) == 2 - 2*sqrt(1 - q(p)**2)",
            vars=ORIENTED_P,
            where=NOTE,
            title="The least excess risk at a fixed imbalance",
            printed=r"\Delta(q) = 2 - 2\sqrt{1-q^2}",
        ),
        Claim(
            "example-2",
            "C(0.8, u) - C_min(0.8) >= C(0.8, 0) - C_min(0.8) == 2 - 1.6 == 2*(1 - sqrt(1 - 0.6**2)) == 0.4",
            vars={"u": "(-oo, 0]"},
            where=NOTE,
            title="The cost of a wrong score at imbalance 0.6",
            printed=r"2 - 1.6 = 2\left(1 - \sqrt{1 - 0.6^2}\right) = 0.4",
        ),
    ],
)
