"""calverify: state a claim, and get a certified proof, an exact counterexample, or "not decided"."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import learners as learners
    from . import metrics as metrics
    from .checker.certificate import check as check
    from .checker.outcomes import CertificateError as CertificateError
    from .checker.outcomes import Verdict as Verdict
    from .engine.proving import prove as prove
    from .engine.questions.asking import ask as ask
    from .engine.questions.reply import Reply as Reply
    from .engine.result import Result as Result
    from .language.errors import InputError as InputError
    from .losses.lessons.lesson import Lesson as Lesson
    from .losses.margin import margin_loss as margin_loss
    from .losses.scoring import scoring_rule as scoring_rule
    from .measure.report import calibration_report as calibration_report
    from .papers.claims.items import Claim as Claim
    from .papers.claims.items import Experiment as Experiment
    from .papers.claims.items import Outcome as Outcome
    from .papers.claims.items import Text as Text
    from .papers.claims.sources import Section as Section
    from .papers.claims.sources import Source as Source

# Each is imported on first use, so that `verify --help` starts at once.
_HOMES = {
    **dict.fromkeys(("Claim", "Experiment", "Outcome", "Text"), ".papers.claims.items"),
    **dict.fromkeys(("Section", "Source"), ".papers.claims.sources"),
    **dict.fromkeys(("CertificateError", "Verdict"), ".checker.outcomes"),
    "InputError": ".language.errors",
    "Lesson": ".losses.lessons.lesson",
    "Reply": ".engine.questions.reply",
    "Result": ".engine.result",
    "ask": ".engine.questions.asking",
    "calibration_report": ".measure.report",
    "check": ".checker.certificate",
    "margin_loss": ".losses.margin",
    "prove": ".engine.proving",
    "scoring_rule": ".losses.scoring",
}
__all__ = sorted(_HOMES)
_MODULES = {"learners": ".learners", "lemmas": ".derivations.lemmas", "metrics": ".metrics"}
_MODULES["textbook"] = ".derivations.textbook"


def __dir__() -> list[str]:
    return [*__all__, *_MODULES]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(_MODULES[name], __name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
