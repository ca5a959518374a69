"""The certificate: its format, and the verdict that it establishes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ..language.errors import InputError
from ..language.printing import to_text
from ..language.statement import Statement
from ..language.tree import Node
from .arithmetic.precision import DEFAULT_BITS, working_at
from .definedness import decide
from .fields import Proof, field, short_field
from .outcomes import CertificateError, Undecided, Undefined, UnreadableCertificate, Verdict
from .points import at_point, is_in_domain, with_metrics
from .region import Region
from .rules.lemmas import read_stated
from .theorems import Derived, ProofChecker, Theorem
from .work import Exhausted, limited

FORMAT = "calverify-certificate"
MEASUREMENT_FORMAT = "calverify-smce"
VERSION = 1
MAX_WORK = 5_000_000
MAX_LEMMAS = 1_000

Certificate = dict[str, Any]


@dataclass(frozen=True)
class Accepted:
    """A certificate, and the trace of its check."""

    certificate: Certificate
    verdict: Verdict
    statement: Statement
    point: Region  # the witness, or a proof's example
    theorem: Theorem | None = None
    textbook: tuple[str, ...] = ()  # the theorems that its proof takes from textbooks


def check(certificate: Certificate, derived: Derived) -> Verdict:
    with _checking(certificate):
        if certificate["format"] == MEASUREMENT_FORMAT:
            from .metrics.smce_certificate import check_measurement

            return check_measurement(certificate)
    return accept(certificate, derived).verdict


def accept(certificate: Certificate, derived: Derived) -> Accepted:
    """As `check`, for the certificate of a statement, with all that is needed to explain it."""
    with _checking(certificate), working_at(DEFAULT_BITS), limited(MAX_WORK):
        return _accepted(certificate, derived)


@contextmanager
def _checking(certificate: Certificate) -> Iterator[None]:
    if not isinstance(certificate, dict) or certificate.get("format") not in (FORMAT, MEASUREMENT_FORMAT):
        raise UnreadableCertificate(f'this is not a certificate: it lacks "format": "{FORMAT}"')
    version = certificate.get("version")
    if type(version) is not int or version < 1:
        raise UnreadableCertificate("the certificate has no valid format version")
    if version > VERSION:
        raise UnreadableCertificate(f"the certificate's format is newer than version {VERSION}: upgrade calverify")
    try:
        yield
    except Exhausted:
        raise CertificateError("the certificate takes too much work to check") from None
    except (InputError, Undecided, Undefined) as error:
        raise CertificateError(str(error)) from None
    except RecursionError:
        raise CertificateError("the certificate is nested too deeply") from None


def _accepted(certificate: Certificate, derived: Derived) -> Accepted:
    statement, claimed = read_stated(certificate), field(certificate, "verdict", str)
    base, claim = with_metrics(field(certificate, "metrics", list, [])), statement.claim
    if types := field(certificate, "types", list, []):
        from .finite.method_of_types import weakened

        claim = weakened(claim, types)
    # A proof names a point too, so that an empty domain proves nothing.
    named = field(certificate, "example" if claimed == Verdict.PROVED else "witness", dict)
    if statement.is_abstract:
        from .finite.instances import check_instance

        point = check_instance(statement, named, certificate, base)
    else:
        point = at_point(statement, named, base)
        _check_point(statement, claim, point, certificate)
    if claimed != Verdict.PROVED:
        return Accepted(certificate, Verdict(claimed), statement, point)
    checker = with_lemmas(ProofChecker(statement, derived), short_field(certificate, "lemmas", list, MAX_LEMMAS, []))
    theorem = checker.check_whole(base, _proof_of(certificate, derived))
    return Accepted(certificate, Verdict.PROVED, statement, point, theorem, tuple(sorted(checker.textbook)))


def with_lemmas(checker: ProofChecker, table: list[Certificate]) -> ProofChecker:
    for lemma in table:
        evidence = with_metrics(field(lemma, "metrics", list, []))
        checker.add_lemma(field(lemma, "name", str), read_stated(lemma), evidence, _proof_of(lemma, checker.derived))
    return checker


def _check_point(statement: Statement, claim: Node, point: Region, certificate: Certificate) -> None:
    claimed = certificate["verdict"]
    try:
        if not is_in_domain(statement, point):
            raise CertificateError("the point is outside the domain, or breaks an assumption")
        if claimed == Verdict.PROVED or (claimed == Verdict.REFUTED and not decide(claim, point)):
            return
        if claimed == Verdict.UNDEFINED:
            decide(statement.claim, point)
    except Undefined as error:
        if claimed != Verdict.UNDEFINED or to_text(error.subexpression) != field(certificate, "subexpression", str):
            raise
        return
    raise CertificateError(f"the witness does not show that the statement is {claimed[:40]}")


def _proof_of(record: Certificate, derived: Derived) -> Proof:
    """Of a certificate or a lemma. One that is a single step by a derived rule has that step's fields at its top."""
    for rule in derived:
        if rule in record:
            return [{"rule": rule, **{name: record[name] for name in (rule, "proof") if name in record}}]
    return field(record, "proof", list)
