"""A lesson's entries as the blocks of a page, or of a notebook. Text reaches code only as a quoted string."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from ...documents.blocks import Block, Code, Folded, Heading, Line, Picture, Words, strong
from ..answers import Key
from ..theory.prover import Step

SETTING = "Definitions"  # the section that a sheet of questions keeps


@dataclass(frozen=True)
class Exercise:
    question: str
    solution: tuple[Block, ...]
    key: Key | None = None  # none if it is answered in words
    checks: Sequence[Step] = ()  # a notebook leaves them out, since they would give the answer away


LessonEntry = Block | Exercise | Step  # a step is not shown: a notebook checks it again


def sheet_of(entries: Sequence[LessonEntry]) -> list[LessonEntry]:
    """The title, the definitions, and each section with exercises, without their answers."""
    kept = [entries[0]]
    for section in filter(None, _sections(entries[1:])):
        if Heading(SETTING) in section or any(isinstance(entry, Exercise) for entry in section):
            is_own = Heading(SETTING) in section or starts_section(section[0])
            shown = (e for e in section if isinstance(e, Exercise) or (is_own and not isinstance(e, Step | Picture)))
            kept += [replace(entry, solution=()) if isinstance(entry, Exercise) else entry for entry in shown]
    return kept


def key_of(entries: Sequence[LessonEntry]) -> list[LessonEntry]:
    title = entries[0].text if isinstance(entries[0], Heading) else ""
    exercises = enumerate((entry for entry in entries if isinstance(entry, Exercise)), start=1)
    answers = (block for number, exercise in exercises for block in (_question(exercise, number), *exercise.solution))
    return [Heading(f"Answers: {title}", 1), *answers]


def page_blocks(entries: Iterable[LessonEntry], with_commands: bool, is_folding: bool = True) -> Iterator[Block]:
    """Where nothing can be folded, as on paper, the answers come last."""
    numbers, answers = count(1), list[Block]()
    for entry in entries:
        if isinstance(entry, Exercise):
            yield _question(entry, number := next(numbers))
            if with_commands and entry.key:
                yield Folded("Check an answer of your own", (Code(_command(entry.key), "sh"),))
            if entry.solution and is_folding:
                yield Folded("Answer", entry.solution)
            elif entry.solution:
                answers += [Line((strong(f"Exercise {number}."),)), *entry.solution]
        elif not isinstance(entry, Step):
            yield entry
    if answers:
        yield Heading("Answers")
        yield from answers


def notebook_blocks(entries: Iterable[LessonEntry], where: Mapping[str, str]) -> Iterator[Block]:
    definitions = "".join(f"    {head!r}: {body!r},\n" for head, body in where.items())
    setup, numbers = "import verify" + (f"\n\nwhere = {{\n{definitions}}}" if where else ""), count(1)
    for position, section in enumerate(_sections(entries)):
        for entry in section:
            if isinstance(entry, Exercise):
                yield _question(entry, next(numbers))
                yield from [Code(_answer_cell(entry.key))] if entry.key else []
                yield from [Folded("Answer", entry.solution)] if entry.solution else []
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


def _question(exercise: Exercise, number: int) -> Line:
    return Line((strong(f"Exercise {number}."), " ", Words(exercise.question, "prose")))


def _command(key: Key) -> str:
    return shlex.join(["verify", "loss", "--answer", "YOUR ANSWER", "--exercise", key.sealed()])


def _answer_cell(key: Key) -> str:
    return f"answer = ''  # in any equivalent form\nverify.Lesson.check({key.sealed()!r}, answer) if answer else None"


def _assertion(step: Step, where: Mapping[str, str]) -> str:
    call = _call(repr(step.result.statement["claim"]), step, where)
    return f"assert {call}" if step.result else f"assert {call}.verdict == {step.result.verdict.value!r}"


def _call(claim: str, step: Step, where: Mapping[str, str]) -> str:
    stated = step.result.statement
    own = {head: body for head, body in stated["where"].items() if where.get(head) != body}
    options = [f"{name}={stated[name]!r}" for name in ("vars", "assume") if stated[name]]
    if stated["where"] or own:
        options.append("where=" + " | ".join([*(["where"] if where else []), *([repr(own)] if own else [])]))
    return f"verify.prove({', '.join([claim, *options, *([f'hints={step.hints!r}'] if step.hints else [])])})"
