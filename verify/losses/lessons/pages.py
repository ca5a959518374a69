"""A lesson's entries as the blocks of a page, or of a notebook. Text reaches code only as a quoted string."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from ...documents.blocks import Block, Code, Folded, Heading, Line, Words
from ..theory.prover import Step


@dataclass(frozen=True)
class Exercise:
    question: str
    asked: str
    solution: tuple[Block, ...]
    step: Step
    checks: Sequence[Step]  # a notebook leaves them out, since they would give the answer away


LessonEntry = Block | Exercise | Step  # a step is not shown: a notebook checks it again


def page_blocks(entries: Iterable[LessonEntry], with_commands: bool) -> Iterator[Block]:
    numbers = count(1)
    for entry in entries:
        if isinstance(entry, Exercise):
            own = [Folded("Check an answer of your own", (Code(_command(entry), "sh"),))] if with_commands else []
            yield from _exercise(entry, next(numbers), own)
        elif not isinstance(entry, Step):
            yield entry


def notebook_blocks(entries: Iterable[LessonEntry], where: Mapping[str, str]) -> Iterator[Block]:
    definitions = "".join(f"    {head!r}: {body!r},\n" for head, body in where.items())
    setup, numbers = "import verify" + (f"\n\nwhere = {{\n{definitions}}}" if where else ""), count(1)
    for position, section in enumerate(_sections(entries)):
        for entry in section:
            if isinstance(entry, Exercise):
                yield from _exercise(entry, next(numbers), [Code(_answer_cell(entry, where))])
            elif not isinstance(entry, Step):
                yield entry
        checks = [_assertion(entry, where) for entry in section if isinstance(entry, Step)]
        yield from [] if position else [Code(setup)]
        yield from [Code("\n".join(["# Check this section's lines again.", *checks]))] if checks else []


def starts_section(entry: LessonEntry) -> bool:
    return isinstance(entry, Heading) and entry.level > 1


def _sections(entries: Iterable[LessonEntry]) -> list[list[LessonEntry]]:
    sections: list[list[LessonEntry]] = [[]]
    for entry in entries:
        sections += [[]] if starts_section(entry) else []
        sections[-1].append(entry)
    return sections


def _exercise(exercise: Exercise, number: int, own_answer: Iterable[Block]) -> list[Block]:
    question = Line((Words(f"Exercise {number}.", "strong"), " ", Words(exercise.question, "prose")))
    return [question, *own_answer, Folded("Answer", exercise.solution)]


def _command(exercise: Exercise) -> str:
    stated = exercise.step.result.statement
    options = [
        word
        for flag, key in (("--var", "vars"), ("--where", "where"))
        for name, value in stated[key].items()
        for word in (flag, f"{name}={value}")
    ]
    options += ["--where", "e=E"] if _leaves_e_free(exercise) else []
    return shlex.join(["verify", "prove", f"{exercise.asked} == (YOUR ANSWER)", *options])


def _leaves_e_free(exercise: Exercise) -> bool:
    """In an answer, e is then Euler's number."""
    stated = exercise.step.result.statement
    return "e" not in (*stated["vars"], *stated["where"])


def _answer_cell(exercise: Exercise, where: Mapping[str, str]) -> str:
    claim = f"{exercise.asked + ' == ('!r} + answer + ')'"
    more = {"e": "E"} if _leaves_e_free(exercise) else {}
    return f"answer = ''  # in any equivalent form\n{_call(claim, exercise.step, where, more)} if answer else None"


def _assertion(step: Step, where: Mapping[str, str]) -> str:
    call = _call(repr(step.result.statement["claim"]), step, where)
    return f"assert {call}" if step.result else f"assert {call}.verdict == {step.result.verdict.value!r}"


def _call(claim: str, step: Step, where: Mapping[str, str], more: Mapping[str, str] | None = None) -> str:
    stated = step.result.statement
    own = {head: body for head, body in stated["where"].items() if where.get(head) != body} | dict(more or {})
    options = [f"{name}={stated[name]!r}" for name in ("vars", "assume") if stated[name]]
    if stated["where"] or own:
        options.append("where=" + " | ".join([*(["where"] if where else []), *([repr(own)] if own else [])]))
    return f"verify.prove({', '.join([claim, *options, *([f'hints={step.hints!r}'] if step.hints else [])])})"
