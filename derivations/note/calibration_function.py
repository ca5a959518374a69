from verify import Claim, Experiment, Section

from .definitions import FEASIBLE, NOTE, PAIRS, PSI_IS_THE_INFIMUM
from .figures import calibration_curve

section = Section(
    "calibration-function",
    "The calibration function",
    [
        Claim(
            "theorem",
            PSI_IS_THE_INFIMUM,
            vars=PAIRS,
            assume=FEASIBLE,
            where=NOTE,
            title="The calibration function, from its definition",
            printed=r"\psi(\varepsilon) = \inf_{\lvert 2\eta - 1\rvert \ge \varepsilon,\ t(2\eta - 1) \le 0}"
            r" \left[C_\eta(t) - \inf_v C_\eta(v)\right] = 2\left(1 - \sqrt{1 - \varepsilon^2}\right)",
            about=r"""Every feasible pair has at least this excess risk, and the feasible pair
            $\eta = (1 + \varepsilon)/2$, $t = 0$ has exactly this. The inner infimum is that of result-1.""",
        ),
        Claim(
            "theorem-formula",
            "psi(eps) == 2*(1 - sqrt(1 - eps**2))",
            vars={"eps": "[0, 1]"},
            where=NOTE,
            title="The derived function is the printed one",
        ),
        Claim(
            "theorem-increasing",
            "psi(a) < psi(b)",
            vars={"a": "[0, 1]", "b": "(a, 1]"},
            where=NOTE,
            title="A larger imbalance has a larger gap",
        ),
        Claim(
            "example-3",
            "psi(0.8) == 2*(1 - sqrt(0.36)) == C(0.9, 0) - C_min(0.9) == 0.8 and C_min(0.9) == 1.2 and q(0.9) == 0.8",
            where=NOTE,
            title="The calibration function at 0.8",
            printed=r"\psi(0.8) = 2\left(1 - \sqrt{0.36}\right) = 2 - 1.2 = 0.8",
        ),
        Experiment(
            "figure-psi",
            calibration_curve,
            title="The calibration function against brute force",
            about="The dots take both infima of the definition over grids, and use no derived formula.",
        ),
    ],
)
