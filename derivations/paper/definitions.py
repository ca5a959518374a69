"""The paper's two losses, what SymPy derives from each, and the domains that its claims share."""

from dataclasses import dataclass

from verify.losses._savage import savage_definitions


@dataclass(frozen=True)
class Loss:
    id: str
    name: str
    predictions: str  # where the loss is finite
    where: dict[str, str]  # ell, and the derived phi, dual, psi, ell_psi, pred and lambda


SQUARED = Loss("squared", "the squared loss", "[0, 1]", savage_definitions("(y - p)**2"))
CROSS_ENTROPY = Loss("cross-entropy", "cross-entropy", "(0, 1)", savage_definitions("-y*log(p) - (1 - y)*log(1 - p)"))
LOSSES = (SQUARED, CROSS_ENTROPY)

LABEL = {"y": "integers [0, 1]"}
SAMPLE = {"S": "sample"}
FINITE_LOGITS = {"S": "interior_sample"}

FOR_DISTRIBUTIONS = "The paper speaks of every distribution. This claim covers the finite samples."
