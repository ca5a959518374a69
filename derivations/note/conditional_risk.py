from verify import Claim, Section, Text

from .definitions import NOTE

ZERO_ONE_RISK = {"R(eta, t)": "1 - eta if t > 0 else eta"}

section = Section(
    "conditional-risk",
    "The conditional risk",
    [
        Text(r"""A label is $+1$ with probability $\eta$, and otherwise $-1$. A score $t$ costs $\phi(t)$ in the
        first case and $\phi(-t)$ in the second; its expected cost is the conditional risk $C(\eta, t)$. The
        imbalance is $q = \lvert 2\eta - 1\rvert$. The calibration function $\psi(\varepsilon)$ is the least
        excess risk of a score that has the wrong sign, or is 0, when $q \ge \varepsilon$."""),
        Claim(
            "risk",
            "C(eta, t) == 2*(eta*exp(-t) + (1 - eta)*exp(t))",
            vars={"eta": "[0, 1]"},
            where=NOTE,
            title="The conditional risk in closed form",
            printed=r"C_\eta(t) = 2\left[\eta e^{-t} + (1-\eta) e^t\right]",
        ),
        Claim(
            "regret",
            "R(eta, t) - min(eta, 1 - eta) == q(eta)",
            vars={"eta": "[0, 1]"},
            assume=["t != 0", "t*(2*eta - 1) <= 0"],
            where=NOTE | ZERO_ONE_RISK,
            title="Choosing the less likely class costs the imbalance",
            scope="case",
            printed=r"q = \lvert 2\eta - 1\rvert",
            about="$R$ is the chance that the sign of the score is not the label.",
            argued="The score 0 chooses no class. The note counts it as wrong, which is a convention.",
        ),
        Claim(
            "regret-example",
            "q(0.8) == abs(0.8 - 0.2) == 0.6 and q(1/2) == 0",
            where=NOTE,
            title="The imbalance at 0.8, and at a tie",
            printed=r"q = \lvert 0.8 - 0.2\rvert = 0.6",
        ),
        Claim(
            "orientation",
            "C(eta, t) == C(p, u) == 2*(p*exp(-u) + (1 - p)*exp(u)) and p == (1 + q(eta))/2",
            vars={"eta": "[0, 1]"},
            where=NOTE | {"p": "max(eta, 1 - eta)", "u": "t if eta >= 1/2 else -t"},
            title="Pointing the score at the likelier class keeps the risk",
            printed=r"C_q(u) = 2\left[p e^{-u} + (1-p) e^u\right], \qquad p = \max(\eta, 1-\eta) = \frac{1+q}{2}",
            about="From here on $p$ is the probability of the likelier class, and a wrong score is $u \\le 0$.",
        ),
    ],
)
