from typing import Any

from . import learners as learners
from . import metrics as metrics
from .checker.outcomes import CertificateError as CertificateError
from .checker.outcomes import Verdict as Verdict
from .derived.checking import check as check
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

def __getattr__(name: str) -> Any: ...
