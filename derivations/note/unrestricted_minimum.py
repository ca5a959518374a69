from verify import Claim, Experiment, Section

from .definitions import ANY_P, INNER_P, NOTE
from .figures import risk_curves

section = Section(
    "unrestricted-minimum",
    "The unrestricted minimum",
    [
        Claim(
            "derivatives",
            "diff(C(p, u), u) == 2*(-p*exp(-u) + (1 - p)*exp(u))"
            " and diff(diff(C(p, u), u), u) == 2*(p*exp(-u) + (1 - p)*exp(u)) > 0",
            vars=INNER_P,
            where=NOTE,
            title="The risk is strictly convex",
            printed=r"C_q'(u) = 2\left[-p e^{-u} + (1-p) e^u\right], \qquad"
            r" C_q''(u) = 2\left[p e^{-u} + (1-p) e^u\right] \gt 0",
        ),
        Claim(
            "result-1",
            "C(p, u) >= C_min(p) == C(p, u_star(p))",
            vars=INNER_P,
            where=NOTE,
            title="The least risk, and the score that attains it",
            printed=r"u^* = \frac12 \log\frac{p}{1-p}, \qquad \inf_{u} C_q(u) = 4\sqrt{p(1-p)} = 2\sqrt{1-q^2}",
            about=r"""SymPy derived $u_\ast$ and the minimum from the loss. This claim shows that they are
            right; the next shows that they are the printed ones.""",
        ),
        Claim(
            "result-1-formulas",
            "u_star(p) == log(p/(1 - p))/2 and C_min(p) == 4*sqrt(p*(1 - p)) == 2*sqrt(1 - q(p)**2)",
            vars=INNER_P,
            where=NOTE,
            title="The derived formulas are the printed ones",
        ),
        Claim(
            "result-1-unique",
            "C(p, u) > C_min(p)",
            vars=INNER_P,
            assume=["u != u_star(p)"],
            where=NOTE,
            title="No other score attains the minimum",
        ),
        Claim(
            "result-1-steps",
            "exp(2*u_star(p)) == p/(1 - p)"
            " and p*exp(-u_star(p)) == (1 - p)*exp(u_star(p)) == sqrt(p*(1 - p))"
            " and p*(1 - p) == (1 - q(p)**2)/4",
            vars=INNER_P,
            where=NOTE,
            title="The steps by which the note checks the minimum",
            printed=r"e^{2u^*} = \frac{p}{1-p}, \qquad p e^{-u^*} = (1-p) e^{u^*} = \sqrt{p(1-p)},"
            r" \qquad p(1-p) = \frac{1-q^2}{4}",
        ),
        Claim(
            "result-1-bound",
            "C(p, u) >= C_min(p) == 2*sqrt(1 - q(p)**2)",
            vars=ANY_P,
            where=NOTE,
            title="The bound holds at a certain class too",
        ),
        Claim(
            "result-1-limits",
            "limit(C(1, u), u, oo) == C_min(1) and limit(C(0, u), u, -oo) == C_min(0)",
            where=NOTE,
            title="At a certain class, the infimum is a limit",
            about=r"""The note includes $p = 0$ here, though its own $p = \max(\eta, 1 - \eta)$ is never below
            $1/2$. The statement is true all the same.""",
        ),
        Claim(
            "example-1",
            "u_star(0.8) == log(4)/2 == log(2) and C(0.8, log(2)) == C_min(0.8) == 2*sqrt(1 - 0.6**2) == 1.6",
            where=NOTE,
            title="The least risk at probability 0.8",
            printed=r"u^* = \frac12 \log 4 = \log 2, \qquad C_q(u^*) = 2\sqrt{1 - 0.6^2} = 1.6",
        ),
        Experiment(
            "figure-risk",
            risk_curves,
            title="The risk curves",
            about="Each derived minimum is compared with the lowest point of its curve on a grid.",
        ),
    ],
)
