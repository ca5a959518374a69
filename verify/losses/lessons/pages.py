"""A lesson's blocks, set as Markdown or as a notebook. Text reaches code only as a quoted string."""

import base64
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any
from urllib.parse import quote

from ...documents.markdown import fenced, math, prose
from ...documents.own_files import MARK
from ..theory.prover import Step

_INLINE = re.compile(r"\$`([^`]*)`\$")


@dataclass(frozen=True)
class Words:
    markdown: str  # in GitHub's dialect
    starts_section: bool = False


@dataclass(frozen=True)
class Display:
    latex: str


@dataclass(frozen=True)
class Picture:
    png: bytes
    caption: str
    number: int


@dataclass(frozen=True)
class Exercise:
    question: str
    asked: str
    solution: Sequence[Words | Display]
    step: Step
    checks: Sequence[Step]  # a notebook leaves them out, since they would give the answer away


Block = Words | Display | Picture | Exercise | Step  # a step is not shown: a notebook checks it again


def as_markdown(blocks: Sequence[Block], stem: str) -> tuple[str, dict[str, bytes]]:
    """The page, and its pictures by file name."""
    pictures: dict[str, bytes] = {}
    paragraphs, numbers = [MARK], count(1)
    for block in blocks:
        if isinstance(block, Picture):
            pictures[name := f"{stem}-figure-{block.number}.png"] = block.png
            paragraphs.append(_picture(block, quote(name)))
        elif isinstance(block, Exercise):
            own = _folded("Check an answer of your own", fenced(_command(block), "sh"))
            paragraphs += [_question(block, next(numbers)), own, _folded("Answer", *map(_inline, block.solution))]
        elif not isinstance(block, Step):
            paragraphs.append(_github(block))
    return "\n\n".join(paragraphs) + "\n", pictures


def as_jupyter_markdown(blocks: Sequence[Block]) -> str:
    numbers = count(1)
    return "\n\n".join("\n\n".join(_jupyter(block, numbers)) for block in blocks if not isinstance(block, Step))


def as_notebook(blocks: Sequence[Block], where: Mapping[str, str]) -> str:
    import nbformat

    cells = list(_cells(blocks, where))
    for position, cell in enumerate(cells):
        cell["id"] = f"cell-{position}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))) + "\n"


def _cells(blocks: Sequence[Block], where: Mapping[str, str]) -> Iterator[Any]:
    from nbformat.v4 import new_code_cell, new_markdown_cell

    entries = "".join(f"    {head!r}: {body!r},\n" for head, body in where.items())
    setup, numbers = "import verify" + (f"\n\nwhere = {{\n{entries}}}" if where else ""), count(1)
    for position, section in enumerate(_sections(blocks)):
        written = [] if position else [MARK]
        for block in section:
            if isinstance(block, Picture):
                yield from [new_markdown_cell("\n\n".join(written))] if written else []
                attached = {"figure.png": {"image/png": base64.b64encode(block.png).decode()}}
                yield new_markdown_cell(_dollars(_picture(block, "attachment:figure.png")), attachments=attached)
                written = []
            elif isinstance(block, Exercise):
                question, answer = _jupyter(block, numbers)
                yield new_markdown_cell("\n\n".join([*written, question]))
                yield new_code_cell(_answer_cell(block, where))
                written = [answer]
            elif not isinstance(block, Step):
                written += _jupyter(block, numbers)
        yield from [new_markdown_cell("\n\n".join(written))] if written else []
        checks = [_assertion(block, where) for block in section if isinstance(block, Step)]
        yield from [] if position else [new_code_cell(setup)]
        yield from [new_code_cell("\n".join(["# Check this section's lines again.", *checks]))] if checks else []


def _sections(blocks: Sequence[Block]) -> list[list[Block]]:
    sections: list[list[Block]] = [[]]
    for block in blocks:
        sections += [[]] if isinstance(block, Words) and block.starts_section else []
        sections[-1].append(block)
    return sections


def _github(block: Words | Display) -> str:
    return block.markdown if isinstance(block, Words) else fenced(block.latex, "math")


def _inline(block: Words | Display) -> str:
    """GitHub may not set a fenced display that is folded away."""
    return block.markdown if isinstance(block, Words) else math(rf"\displaystyle {block.latex}")


def _jupyter(block: Words | Display | Picture | Exercise, numbers: Iterator[int]) -> list[str]:
    if isinstance(block, Exercise):
        solution = (paragraph for part in block.solution for paragraph in _jupyter(part, numbers))
        return [_dollars(_question(block, next(numbers))), _folded("Answer", *solution)]
    if isinstance(block, Picture):
        return [_dollars(_picture(block, f"data:image/png;base64,{base64.b64encode(block.png).decode()}"))]
    return [_dollars(block.markdown) if isinstance(block, Words) else f"$${block.latex}$$"]


def _dollars(markdown: str) -> str:
    return _INLINE.sub(_in_dollars, markdown).replace("<span>$</span>", r"\\$")


def _in_dollars(found: re.Match[str]) -> str:
    """Jupyter takes math with an open brace for Markdown, so that is shown as code."""
    depth = 0
    for mark in re.findall(r"\\.|[{}]", found[1]):
        depth = max(0, depth + (mark == "{") - (mark == "}"))
    return f"`{found[1]}`" if depth else f"${found[1]}$"


def _picture(picture: Picture, address: str) -> str:
    return f"![Figure {picture.number}]({address})\n\n*Figure {picture.number}.* {prose(picture.caption)}"


def _question(exercise: Exercise, number: int) -> str:
    return f"**Exercise {number}.** {prose(exercise.question)}"


def _folded(summary: str, *paragraphs: str) -> str:
    return "\n\n".join([f"<details><summary>{summary}</summary>", *paragraphs, "</details>"])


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
