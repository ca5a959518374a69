"""`verify loss`."""

from collections.abc import Sequence
from pathlib import Path

from ...engine.result import Result
from ...language.errors import InputError
from ...losses.lessons.lesson import Lesson, key_path, require_place
from ...losses.margin import MarginLoss, margin_loss
from ...losses.scoring import ScoringRule, scoring_rule
from .common import Answer, Exit, named_values


def read(
    margin: str | None, score: str | None, vars: Sequence[str], scores: str | None, cost: str | None, timeout: float
) -> MarginLoss | ScoringRule:
    domains = named_values("--var", vars, "a=(0, oo)")
    options = {name: value for name, value in (("scores", scores), ("cost", cost)) if value is not None}
    if margin is not None and score is None:
        return margin_loss(margin, domains, timeout=timeout, **options)
    if score is None or margin is not None:
        raise InputError("give either --margin, such as 'exp(-u)', or --score, such as '(y - p)**2'")
    if options:
        raise InputError(f"--{min(options)} is for a margin loss, and does not go with --score")
    return scoring_rule(score, domains, timeout=timeout)


def derive(loss: MarginLoss | ScoringRule, save: Path | None, lesson: Path | None, seed: int, sheet: bool) -> Answer:
    if lesson:
        require_place(lesson, sheet)
    count = len(loss.certificates)
    text = f"{loss}\n\nThe checker accepted {count} statement{'s' * (count != 1)} for this; --json lists each."
    if save:
        loss.save(save)
        text += f"\nTheir certificates are in {save}."
    if lesson:
        loss.lesson(seed).save(lesson, sheet=sheet)
        text += (
            f"\nThe questions are {lesson}, and their key is {key_path(lesson)}."
            if sheet
            else f"\nThe lesson is {lesson}."
        )
    verdict = loss.calibrated if isinstance(loss, MarginLoss) else loss.proper
    return Answer(Exit.UNDECIDED if verdict is None else Exit.AS_EXPECTED, text, loss.to_json())


def check_answer(loss: MarginLoss | ScoringRule, entry: str) -> Answer:
    [(question, answer)] = named_values("--answer", [entry], "psi(0.6)=2/5").items()
    return _marked(loss.check_answer(question, answer.removeprefix("=")))


def check_exercise(code: str, answer: str) -> Answer:
    return _marked(Lesson.check(code, answer))


def _marked(result: Result) -> Answer:
    code = Exit.AS_EXPECTED if result else Exit.FAILED if result.certificate else Exit.UNDECIDED
    return Answer(code, result.reason, result.to_json())
