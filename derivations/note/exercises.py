from verify import Claim, Section, Text

from .definitions import FEASIBLE, NOTE, ORIENTED_P, PAIRS, PSI_IS_THE_INFIMUM, UNSCALED

section = Section(
    "exercises",
    "The exercises, answered",
    [
        Text("The note gives no answers. Each claim below is one."),
        Claim(
            "exercise-1",
            "q(0.7) == 0.4 and u_star(0.7) == log(7/3)/2 and C(0.7, u_star(0.7)) == C_min(0.7) == 2*sqrt(21)/5",
            where=NOTE,
            title="The imbalance, the best score and the least risk at probability 0.7",
        ),
        Claim(
            "exercise-2",
            "diff(C(p, u), u) < 0 and C(p, u) > C(p, 0)",
            vars=ORIENTED_P | {"u": "(-oo, 0)"},
            where=NOTE,
            title="Why 0 is the best wrong score",
            about="The risk falls all the way up to 0, even at the tie $p = 1/2$.",
        ),
        Claim(
            "exercise-3",
            "psi(0.6) == 2*(1 - sqrt(0.64)) == 2*(1 - 0.8) == 0.4",
            where=NOTE,
            title="The calibration function at 0.6",
        ),
        Claim(
            "exercise-4",
            f"{PSI_IS_THE_INFIMUM} and psi(eps) == 1 - sqrt(1 - eps**2)",
            vars=PAIRS,
            assume=FEASIBLE,
            where=UNSCALED,
            title="The calibration function of the unscaled loss",
        ),
        Claim(
            "exercise-5",
            "C(1, u) > C_min(1) == limit(C(1, v), v, oo) == 0",
            where=NOTE,
            title="Why no score is best at a certain class",
            about=r"""Every finite score has a positive risk, and the risk tends to 0 as the score grows. This is
            also the note's remark that no finite minimiser exists.""",
        ),
    ],
)
