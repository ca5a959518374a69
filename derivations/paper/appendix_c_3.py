from verify import Claim, Section, Text

from .small_cases import FOUR_POINTS, SWAPPED, SWAPS

section = Section(
    "appendix-c-3",
    "Appendix C.3: the proof of Lemma 2",
    [
        Text(
            r"""Eqs 138 and 139 repeat the swap process. Eqs 140, 141 and 146 say that it is $\lambda$ times the
            difference of the smCEs of the swapped samples. That settles which constraints the weights obey, so it is
            taken as the definition.""",
            kind="definition",
            covers=["eq-138..140", "eq-146"],
        ),
        Claim(
            "eq-141",
            "term(1) == r*a - q*b and term(-1) == q*a - r*b",
            where={
                "mix(s, kept, other)": "(1 + s)/2*kept + (1 - s)/2*other",
                "term(s)": "s*(r*mix(s, a, b) - q*mix(s, b, a))",
            },
            title="The sign −1 swaps the two residuals of a term",
            scope="step",
            about=r"The residuals are $r$ and $q$, and the weights $\omega_j$ and $\omega'_j$ are $a$ and $b$.",
        ),
        Text(
            r"""The equals sign of Eq 143 is the triangle inequality, and should be $\le$.""",
            title="A typo in Eq 143",
            kind="typo",
            covers=["eq-143", "eq-142"],
        ),
        Claim(
            "eq-144",
            "abs(X((1, 1), v1, v2, u1, u2) - X((-1, 1), v1, v2, u1, u2)) <= 2/n",
            vars=FOUR_POINTS,
            where=SWAPS | {"n": "2"},
            title="Changing one sign moves the process by at most 2/n",
            scope="case",
            cause="eq-129",
            severity="constant",
            about=r"""The factor $\lambda$ is divided out. A change of sign replaces one point in each of two
            samples, so eq-129-repair gives $4/n$.""",
            argued=SWAPPED,
            expect="refuted",
            covers=["eq-145"],
            uses=["eq-129"],
        ),
    ],
)
