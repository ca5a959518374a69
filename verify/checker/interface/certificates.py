"""The check of a certificate or a proof, for a caller that loads no more than that needs."""

from ..certificate import Accepted, Certificate, accept, check
from ..theorems import ProofChecker
