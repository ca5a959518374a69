from verify import Claim, Section

from .definitions import INNER_P, NOTE, ORIENTED_P, UNSCALED

INNER_ETA = {"eta": "(0, 1)"}
WITH_THE_NOTES_P = NOTE | {"p": "max(eta, 1 - eta)"}

section = Section(
    "remarks",
    "Checks, remarks and pitfalls",
    [
        Claim(
            "endpoints",
            "psi(0) == 0 and psi(1) == C_wrong(1) - C_min(1) == 2 and psi(eps) > 0",
            vars={"eps": "(0, 1)"},
            where=NOTE,
            title="The calibration function at its ends, and between them",
            printed=r"\psi(0) = 0, \qquad \psi(1) = 2",
        ),
        Claim(
            "remark-sign",
            "sign(u_star(p)) == sign(2*eta - 1)",
            vars=INNER_ETA,
            where=WITH_THE_NOTES_P,
            title="The best oriented score is negative when the positive class is less likely",
            severity="harmless",
            printed=r"u^* = \frac12 \log\frac{p}{1-p} \quad \text{is} \gt 0 \text{ if } \eta \gt \frac12,"
            r" \text{ and} \lt 0 \text{ if } \eta \lt \frac12",
            about=r"""The note has defined $p = \max(\eta, 1 - \eta)$, so $u^*$ is never negative. The stated sign is
            that of $\frac12\log(\eta/(1 - \eta))$.""",
            expect="refuted",
            repair=Claim(
                "remark-sign-repair",
                "u_star(p) >= 0 and sign(u_star(eta)) == sign(2*eta - 1)",
                vars=INNER_ETA,
                where=WITH_THE_NOTES_P,
                title="The oriented score is never negative; the unoriented one has the stated sign",
                about=r"The remark is true of the unoriented minimiser, $t^* = \frac12 \log(\eta/(1-\eta))$.",
            ),
        ),
        Claim(
            "remark-magnitude",
            "abs(u_star(a)) < abs(u_star(b))",
            vars={"a": "(0, 1)", "b": "(0, 1)"},
            assume=["q(a) < q(b)"],
            where=NOTE,
            title="The best score grows in size with the imbalance",
        ),
        Claim(
            "pitfall-1",
            "C(p, u) >= C_min(p) == C(p, u_star(p)) == sqrt(1 - q(p)**2)",
            vars=INNER_P,
            where=UNSCALED,
            title="Without the factor 2, the least risk halves",
            printed=r"\phi(u) = e^{-u}: \qquad \inf_u C_q(u) = \sqrt{1-q^2}",
            about="SymPy derives everything again, from the unscaled loss.",
        ),
        Claim(
            "pitfall-1-limits",
            "C(1, u) > C_min(1) == limit(C(1, v), v, oo) == 0",
            where=UNSCALED,
            title="Without the factor 2, the infimum at a certain class is still 0",
        ),
        Claim(
            "pitfall-1-gap",
            "C(p, u) >= C_wrong(p) == C(p, 0) == 1 and C_wrong(p) - C_min(p) == 1 - sqrt(1 - q(p)**2)",
            vars=ORIENTED_P | {"u": "(-oo, 0]"},
            where=UNSCALED,
            title="Without the factor 2, the wrong-sign minimum and the gap halve",
            printed=r"\phi(u) = e^{-u}: \qquad \inf_{u \le 0} C_q(u) = 1, \qquad \Delta(q) = 1 - \sqrt{1-q^2}",
        ),
        Claim(
            "pitfall-2",
            "C(p, u) > C_wrong(p) == limit(C(p, v), v, 0)",
            vars=ORIENTED_P | {"u": "(-oo, 0)"},
            where=NOTE,
            title="Strictly wrong scores approach the infimum, and never attain it",
            about="The note says only that it need not be attained.",
        ),
        Claim(
            "pitfall-3",
            "C_wrong(p) - C_min(p) == psi(q(p)) < C_wrong(p)",
            vars={"p": "[1/2, 1)"},
            where=NOTE,
            title="The excess risk is less than the risk, short of a certain class",
            printed=r"2 - 2\sqrt{1-q^2}, \quad \text{not } 2",
        ),
    ],
)
