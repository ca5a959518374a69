"""calverify: state a claim, and get a certified proof, an exact counterexample, or "not decided"."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import learners as learners
    from . import metrics as metrics
    from ._claims._items import Claim, Experiment, Outcome, Text
    from ._claims._sources import Section, Source
    from ._proving import prove
    from ._questions._asking import ask
    from ._questions._reply import Reply
    from ._result import Result
    from .checker._certificate import check
    from .checker._outcomes import CertificateError, Verdict
    from .language._errors import InputError
    from .losses._lesson import Lesson
    from .losses._margin import margin_loss
    from .losses._scoring import scoring_rule

__all__ = [
    "CertificateError",
    "Claim",
    "Experiment",
    "InputError",
    "Lesson",
    "Outcome",
    "Reply",
    "Result",
    "Section",
    "Source",
    "Text",
    "Verdict",
    "ask",
    "check",
    "margin_loss",
    "prove",
    "scoring_rule",
]

# Each is imported on first use, so that `verify --help` starts at once.
_HOMES = {
    **dict.fromkeys(("Claim", "Experiment", "Outcome", "Text"), "._claims._items"),
    **dict.fromkeys(("Section", "Source"), "._claims._sources"),
    **dict.fromkeys(("CertificateError", "Verdict"), ".checker._outcomes"),
    "InputError": ".language._errors",
    "Lesson": ".losses._lesson",
    "Reply": "._questions._reply",
    "Result": "._result",
    "ask": "._questions._asking",
    "check": ".checker._certificate",
    "margin_loss": ".losses._margin",
    "prove": "._proving",
    "scoring_rule": ".losses._scoring",
}
_MODULES = {"learners": ".learners", "lemmas": ".derivations.lemmas", "metrics": ".metrics"}


def __dir__() -> list[str]:
    return [*__all__, *_MODULES]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(_MODULES[name], __name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
