"""The checker, with the derived rules that a certificate may use. Each is loaded on first use."""

from functools import partial
from importlib import import_module

from ..checker.interface import certificates
from ..checker.outcomes import Verdict


def _derive(home: str, *arguments: object) -> object:
    return import_module(home, __package__).derive(*arguments)


_HOMES = {"termwise": ".vectors.derivation", "averages": ".samples.derivation", "lengths": ".vectors.each_length"}
DERIVED_RULES = {name: partial(_derive, home) for name, home in _HOMES.items()}
accept = partial(certificates.accept, derived=DERIVED_RULES)
checker_for = partial(certificates.ProofChecker, derived=DERIVED_RULES)


def check(certificate: certificates.Certificate) -> Verdict:
    """The verdict that a certificate establishes about the statement that it holds, with no search.

    Raises CertificateError if it establishes nothing.
    """
    return certificates.check(certificate, DERIVED_RULES)
