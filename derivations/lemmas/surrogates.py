from verify import Claim, Section, Text

from .concentration import hoeffding

RISK = "(1 + e)/2*phi(u) + (1 - e)/2*phi(-u)"


def transform(id: str, name: str, loss: str, psi: str, best: str) -> Claim:
    """`best` is a score at which the risk is least, so the bound is attained."""
    return Claim(
        id,
        f"phi(0) - risk(u) <= psi(e) == phi(0) - risk({best})",
        {"e": "[0, 1)"},
        where={"phi(u)": loss, "risk(u)": RISK, "psi(e)": psi},
        title=f"The psi-transform of the {name} loss",
    )


psi_hinge = transform("psi-hinge", "hinge", "max(0, 1 - u)", "e", "1")
psi_squared = transform("psi-squared", "squared", "(1 - u)**2", "e**2", "e")
psi_exponential = transform("psi-exponential", "exponential", "exp(-u)", "1 - sqrt(1 - e**2)", "atanh(e)")
psi_logistic = transform(
    "psi-logistic", "logistic", "softplus(-u)", "((1 + e)*log(1 + e) + (1 - e)*log(1 - e))/2", "2*atanh(e)"
)
psi_quadratic = Claim(
    "psi-quadratic",
    "e**2/2 <= ((1 + e)*log(1 + e) + (1 - e)*log(1 - e))/2 <= 1 - sqrt(1 - e**2)",
    {"e": "[0, 1)"},
    title="The logistic and exponential transforms are at least quadratic",
)
softplus_bounds = Claim(
    "softplus-bounds", "max(0, x) < softplus(x) <= max(0, x) + log(2)", title="Softplus is near the ramp"
)
softplus_smooth = Claim(
    "softplus-smooth",
    "softplus(x + t) <= softplus(x) + sigmoid(x)*t + t**2/8",
    title="The descent lemma for the logistic loss",
    steps=[hoeffding.at(p="sigmoid(x)")],
)
sigmoid_lipschitz = Claim(
    "sigmoid-lipschitz", "abs(sigmoid(a) - sigmoid(b)) <= abs(a - b)/4", title="The sigmoid is 1/4-Lipschitz"
)

section = Section(
    "surrogates",
    "Surrogate losses",
    [
        Text(
            r"""Let the likelier label have probability $(1 + e)/2$. For a convex, calibrated loss $\phi$, the
            $\psi$-transform of Bartlett, Jordan and McAuliffe is the most that any score $u$ gains over the score 0.
            Each claim bounds that gain, and names a score that attains the bound."""
        ),
        *(psi_hinge, psi_squared, psi_exponential, psi_logistic, psi_quadratic),
        *(softplus_bounds, softplus_smooth, sigmoid_lipschitz),
    ],
)
