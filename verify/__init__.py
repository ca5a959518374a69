"""calverify: state a claim, and get a certified proof, an exact counterexample, or "not decided"."""

from importlib import import_module
from typing import Any

# Each is imported on first use, so that `verify --help` starts at once. `__init__.pyi` gives their types.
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
    "check": ".derived.checking",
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
