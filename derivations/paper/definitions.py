"""The paper's two losses, what is derived from each, and the domains that its claims share."""

from dataclasses import dataclass
from typing import Any

from verify import scoring_rule


@dataclass(frozen=True)
class Loss:
    id: str
    name: str
    predictions: str  # where the loss is finite
    where: Any  # ell, and the derived phi, dual, psi, ell_psi, pred and lambda


SQUARED = Loss("squared", "the squared loss", "[0, 1]", scoring_rule("(y - p)**2", timeout=600).definitions)
CROSS_ENTROPY = Loss(
    "cross-entropy", "cross-entropy", "(0, 1)", scoring_rule("-y*log(p) - (1 - y)*log(1 - p)", timeout=600).definitions
)
LOSSES = (SQUARED, CROSS_ENTROPY)

LONG = 1800  # seconds for a whole theorem: checked alone, it shares them with all that it cites

LABEL = {"y": "integers [0, 1]"}
SAMPLE = {"S": "sample"}
FINITE_LOGITS = {"S": "interior_sample"}

FOR_DISTRIBUTIONS = "The paper speaks of every distribution. This claim covers the finite samples."
ACROSS_AN_EDGE = {"S": "sample((1/2 - t, 1), (1/2 + t, 0))"}
DISTINCT_INPUTS = f"{FOR_DISTRIBUTIONS} Their inputs are taken to be distinct."
