"""The note's loss, and what is derived from it: u_star, C_min, C_wrong and psi."""

from verify import margin_loss

LOSS = margin_loss("2*exp(-u)", timeout=600)

IMBALANCE = {"q(p)": "abs(2*p - 1)"}
NOTE = LOSS.definitions | IMBALANCE
UNSCALED = margin_loss("exp(-u)", timeout=600).definitions | IMBALANCE

ANY_P = {"p": "[0, 1]"}
INNER_P = {"p": "(0, 1)"}
ORIENTED_P = {"p": "[1/2, 1]"}

# The pairs (eta, t) over which psi(eps) is an infimum.
PAIRS = {"eps": "[0, 1]", "eta": "[0, 1]"}
FEASIBLE = ["q(eta) >= eps", "t*(2*eta - 1) <= 0"]

# The excess risk of every such pair is at least psi(eps), and one feasible pair attains that.
PSI_IS_THE_INFIMUM = (
    "C(eta, t) - C_min(eta) >= psi(eps) == C((1 + eps)/2, 0) - C_min((1 + eps)/2) and q((1 + eps)/2) == eps"
)
