"""The certificate: its format, and the verdict that it establishes."""

from dataclasses import replace
from typing import Any

from ..language.errors import InputError
from ..language.printing import to_text
from ..language.statement import Statement, read_statement
from .arithmetic.precision import DEFAULT_BITS, working_at
from .definedness import decide
from .fields import field
from .finite.method_of_types import weakened
from .goals import Goal
from .metrics.smce_certificate import MEASUREMENT_FORMAT, check_measurement
from .outcomes import CertificateError, Undecided, Undefined, UnreadableCertificate, Verdict
from .points import at_point, is_in_domain, with_metrics
from .region import Region
from .rules.reals import ProofChecker
from .rules.samples.averages import check_averages
from .rules.vectors.lengths import check_each_size
from .rules.vectors.termwise import check_termwise
from .work import Exhausted, limited

FORMAT = "calverify-certificate"
VERSION = 1
MAX_WORK = 5_000_000

Certificate = dict[str, Any]


def check(certificate: Certificate) -> Verdict:
    """The verdict that a certificate establishes about the statement that it holds, with no search.

    Raises CertificateError if it establishes nothing.
    """
    if not isinstance(certificate, dict) or certificate.get("format") not in (FORMAT, MEASUREMENT_FORMAT):
        raise UnreadableCertificate(f'this is not a certificate: it lacks "format": "{FORMAT}"')
    version = certificate.get("version")
    if type(version) is not int or version < 1:
        raise UnreadableCertificate("the certificate has no valid format version")
    if version > VERSION:
        raise UnreadableCertificate(f"the certificate's format is newer than version {VERSION}: upgrade calverify")
    try:
        if certificate["format"] == MEASUREMENT_FORMAT:
            return check_measurement(certificate)
        with working_at(DEFAULT_BITS), limited(MAX_WORK):
            return _verdict(certificate)
    except Exhausted:
        raise CertificateError("the certificate takes too much work to check") from None
    except (InputError, Undecided, Undefined) as error:
        raise CertificateError(str(error)) from None
    except RecursionError:
        raise CertificateError("the certificate is nested too deeply") from None


def statement_of(certificate: Certificate) -> Statement:
    stated = field(certificate, "statement", dict)
    if stated.keys() != {"claim", "vars", "assume", "where"}:
        raise CertificateError("a statement has exactly the fields claim, vars, assume and where")
    return read_statement(stated["claim"], field(stated, "vars", dict), stated["assume"], field(stated, "where", dict))


def goal_of(statement: Statement, base: Region) -> Goal:
    return Goal(replace(base, integers=statement.scope.integers), statement.claim, statement.guards)


def _verdict(certificate: Certificate) -> Verdict:
    statement, claimed = statement_of(certificate), field(certificate, "verdict", str)
    base = with_metrics(field(certificate, "metrics", list, []))
    types = field(certificate, "types", list, [])
    # A proof names a point too, so that an empty domain proves nothing.
    point = at_point(statement, field(certificate, "example" if claimed == Verdict.PROVED else "witness", dict), base)
    try:
        if not is_in_domain(statement, point):
            raise CertificateError("the point is outside the domain, or breaks an assumption")
        if claimed == Verdict.REFUTED and not decide(weakened(statement.claim, types), point):
            return Verdict.REFUTED
        if claimed == Verdict.UNDEFINED:
            decide(statement.claim, point)
    except Undefined as error:
        if claimed != Verdict.UNDEFINED or to_text(error.subexpression) != field(certificate, "subexpression", str):
            raise
        return Verdict.UNDEFINED
    if claimed != Verdict.PROVED:
        raise CertificateError(f"the witness does not show that the statement is {claimed[:40]}")
    if "termwise" in certificate:
        check_termwise(statement, field(certificate, "termwise", list), field(certificate, "proof", list))
    elif "averages" in certificate:
        check_averages(statement, base, field(certificate, "averages", dict), field(certificate, "proof", list))
    elif "lengths" in certificate:
        check_each_size(statement, field(certificate, "lengths", list))
    else:
        ProofChecker(statement).check(goal_of(statement, base), field(certificate, "proof", list))
    return Verdict.PROVED
