"""`verify.Lesson`: a page that is written from top to bottom, and takes no line that the checker does not accept."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any

from ...checker.outcomes import Verdict
from ...documents.blocks import Display, Heading, Line, Link, Outline, Picture, Words, joined, text_table
from ...documents.formats import page_files
from ...documents.notebook import JupyterMarkdown, notebook_json
from ...documents.own_files import OwnFiles
from ...documents.png import to_png
from ...engine.arguments import json_hints
from ...engine.proving import prove
from ...engine.result import Result
from ...language.errors import InputError
from ...language.parser import parse
from ...language.printing import chain, to_text
from ...language.statement import read_statement
from ...language.tree import Call, Node, Number, rational_value
from ...notation import statement_latex
from ...numeric.balls import NoEstimate
from ..answers import Key
from ..formulas import estimate, expanded
from ..theory.prover import Argument, Step
from .pages import Exercise, LessonEntry, key_of, notebook_blocks, page_blocks, sheet_of, starts_section

TIMEOUT = 60
PLACES = 4

_HOW_TO_READ = r"""A line that ends in $\checkmark$ was proved, for all the values that it names, by a checker that
works in exact arithmetic. The sentences between those lines are for you to check. Figures are only illustrations."""
_HOW_TO_ANSWER = """Give an answer in any exact form, such as 2/5, ln(3) or e^2 - 7, or as a decimal with at least three
significant digits."""


class Lesson:
    """Words are plain text, with math between $ signs. `where` holds the definitions that every line may use."""

    def __init__(self, title: str, where: Mapping[str, str] | None = None) -> None:
        read_statement("0 == 0", where=where)
        self._where = {to_text(parse(head)): to_text(parse(body)) for head, body in (where or {}).items()}
        self._blocks: list[LessonEntry] = [Heading(title, 1)]

    @staticmethod
    def math(formula: str) -> str:
        """Statement text as math, to go among words."""
        return f"${statement_latex.formula(formula)}$"

    def section(self, title: str) -> None:
        self._blocks.append(Heading(title))

    def say(self, words: str, *, label: str = "") -> None:
        """A `label`, such as "Pitfall", goes first in bold."""
        self._blocks += _words(words, label)

    def define(self, *heads: str) -> None:
        """Show some of the definitions, such as "phi(u)"."""
        if strangers := [head for head in heads if head not in self._where]:
            raise InputError(f"the lesson does not define {strangers[0]}")
        lines = [statement_latex.formula(_halved(f"{head} == ({self._where[head]})")) for head in heads]
        self._blocks.append(Display(statement_latex.stacked(lines)))

    def step(
        self,
        words: str,
        statement: str,
        vars: Mapping[str, str] | None = None,
        assume: Sequence[str] = (),
        *,
        label: str = "",
        expect: str = "proved",
        hints: Mapping[str, Any] | None = None,
    ) -> Result:
        """Check a statement as `prove` does, and show it. Raises InputError unless it is certified as expected."""
        step = self._checked(words, statement, vars, assume, expect, hints)
        self._add(step, label)
        return step.result

    def table(self, rows: Sequence[Sequence[object]]) -> None:
        """The first row holds the headings."""
        self._blocks.append(text_table(rows, "prose"))

    def figure(self, figure: Any, caption: str) -> None:
        """A matplotlib Figure."""
        name = f"Figure {1 + sum(isinstance(block, Picture) for block in self._blocks)}"
        self._blocks.append(
            Picture(to_png(figure), name, (Words(f"{name}.", "emphasised"), " ", Words(caption, "prose")))
        )

    def links(self, title: str, targets: Mapping[str, str]) -> None:
        """A line of links, from their names to the paths of files."""
        links = joined(Link(name, path) for name, path in targets.items())
        self._blocks.append(Outline((Line((Words(f"{title}:", "strong"), " ", *links)),)))

    def exercise(
        self,
        question: str,
        working: str,
        vars: Mapping[str, str] | None = None,
        *,
        why: str = "",
        slips: Mapping[str, str] | None = None,
    ) -> None:
        """`working` is a chain of equations, from what is asked to its answer. It is checked, and folded away.

        `slips` maps the value that a known slip gives to the words that name it.
        """
        step = self._checked(why, working, vars, (), "proved", None)
        if not (links := _equations(working)):
            raise InputError("an exercise's working is a chain of equations, such as psi(0.6) == 2*(1 - 0.8) == 0.4")
        blocks = self._shown(step)
        solution = tuple(block for block in blocks if isinstance(block, Line | Display))
        checks = [block for block in blocks if isinstance(block, Step)]
        domains = step.result.statement["vars"]
        named = {value: words for slip, words in (slips or {}).items() if (value := self._standalone(slip))}
        key = Key(self._standalone(to_text(links[-1].args[1])), domains, {}, named)
        self._blocks += [] if any(exercise.key for exercise in self._exercises) else _words(_HOW_TO_ANSWER)
        self._blocks.append(Exercise(question, solution, key, checks))

    def question(self, question: str, answer: str) -> None:
        """An exercise that is answered in words, which nothing checks."""
        self._blocks.append(Exercise(question, tuple(_words(answer))))

    def check_answer(self, exercise: int, answer: object) -> Result:
        """Whether this answers the exercise with that number. The `reason` does not give the right value."""
        exercises = self._exercises
        if exercise not in range(1, len(exercises) + 1):
            raise InputError(f"there is no exercise {exercise!r}: the lesson has {len(exercises)}")
        if not (key := exercises[exercise - 1].key):
            raise InputError(f"exercise {exercise} is answered in words, which cannot be checked")
        return key.check(answer)

    @staticmethod
    def check(code: str, answer: object) -> Result:
        """As `check_answer`, for the exercise with the code that a saved lesson gives."""
        return Key.unsealed(code).check(answer)

    def _standalone(self, formula: str) -> str:
        """With the lesson's definitions put in, or nothing if it needs one that the lesson lacks."""
        with suppress(InputError):
            return to_text(expanded(formula, self._where))
        return ""

    @property
    def certificates(self) -> list[dict[str, Any]]:
        steps = [block for block in self._blocks if isinstance(block, Step)]
        steps += [step for exercise in self._exercises for step in exercise.checks]
        return [step.result.certificate for step in steps if step.result.certificate]

    def save(self, path: str | PathLike[str], *, sheet: bool = False) -> None:
        """In the format of the file's suffix: .md, .ipynb, .tex or .html. Figures go beside .md and .tex.

        A `sheet` has only the definitions and the questions, and its answers go to a second file, NAME-key.
        """
        file = Path(path)
        folder = require_place(file, sheet)
        pages = {file.name: sheet_of(self._page), key_path(file).name: key_of(self._page)} if sheet else {}
        contents: dict[str, bytes] = {}
        for name, entries in (pages or {file.name: self._page}).items():
            if file.suffix == ".ipynb":
                contents[name] = notebook_json(notebook_blocks(entries, {} if sheet else self._where)).encode()
            else:
                blocks = page_blocks(entries, with_commands=file.suffix != ".tex", is_folding=file.suffix != ".tex")
                contents |= page_files(list(blocks), name)
        files = {PurePosixPath(name): content for name, content in contents.items()}
        folder.require_own([name for name in files if name.name != file.name])
        folder.replace(files)

    def _repr_markdown_(self) -> str:
        return JupyterMarkdown().write(page_blocks(self._page, with_commands=False))

    @property
    def _exercises(self) -> list[Exercise]:
        return [block for block in self._blocks if isinstance(block, Exercise)]

    @property
    def _page(self) -> list[LessonEntry]:
        """With a key to the marks, at the end of the introduction."""
        blocks = self._blocks
        start = next((at for at, block in enumerate(blocks) if starts_section(block)), 1)
        return [*blocks[:start], *(_words(_HOW_TO_READ) if self.certificates else []), *blocks[start:]]

    def _argue(self, argument: Argument[Any] | None, silently: bool = False) -> None:
        """Add the parts of an argument that the lesson does not have yet."""
        said = ""
        for part in argument.parts if argument else ():
            if isinstance(part, Step) and part not in self._blocks:
                shown = self._shown(part) if part.words and not silently else [part]
                self._blocks += shown[1:] if part.words == said and len(shown) > 1 else shown
                said = part.words or said
            elif isinstance(part, str) and not silently:
                self._blocks += [words for words in _words(part) if words not in self._blocks]

    def _display(self, latex: str) -> None:
        """A formula that is stated and not checked, such as a definition."""
        self._blocks.append(Display(latex))

    def _solving(self, rows: Sequence[tuple[str, str]], steps: Sequence[Step]) -> None:
        """Equivalent equations, each with its reason, and the steps that show them to be so."""
        lines = (
            (r"\iff" if k else "")
            + rf"\quad & {statement_latex.formula(_halved(equation))}"
            + rf" && \text{{{why}}}" * bool(why)
            for k, (equation, why) in enumerate(rows)
        )
        self._display(r"\begin{aligned} " + r" \\ ".join(lines) + r" \end{aligned} \quad \checkmark")
        self._blocks += steps

    def _add(self, step: Step, label: str) -> None:
        self._blocks += self._shown(step, label)

    def _checked(
        self,
        words: str,
        claim: str,
        vars: Mapping[str, str] | None,
        assume: Sequence[str],
        expect: str,
        hints: Mapping[str, Any] | None,
    ) -> Step:
        result = prove(claim, vars, assume, self._where, TIMEOUT, hints=hints)
        if result.verdict != expect or not result.certificate:
            raise InputError(f"the lesson's line {claim} is {result.verdict}, not {expect} with a certificate")
        # As JSON data, since a notebook has them in its code.
        return Step(words, result, hints and json_hints(hints))

    def _shown(self, step: Step, label: str = "") -> list[LessonEntry]:
        stated = step.result.statement
        own = [f"{head} == ({body})" for head, body in stated["where"].items() if self._where.get(head) != body]
        decimal, checks = self._decimal(step)
        latex = statement_latex.statement(
            stated | {"claim": _halved(stated["claim"]), "assume": [*stated["assume"], *own]}, decimal
        )
        return [*_words(step.words, label), Display(rf"{latex} \quad {_mark(step.result)}"), *checks, step]

    def _decimal(self, step: Step) -> tuple[str, list[Step]]:
        """The rounded value of equal constants, unless the last is a number already. That is checked too."""
        stated = step.result.statement
        links = _equations(stated["claim"]) if step.result and not stated["vars"] else []
        if not links or rational_value(links[-1].args[1]) is not None:
            return "", []
        constant = to_text(links[-1].args[1])
        try:
            rounded = f"{float(estimate(constant, {}, stated['where'])):.{PLACES}f}"
        except NoEstimate:
            return "", []
        result = prove(f"abs(({constant}) - ({rounded})) <= {Fraction(1, 2 * 10**PLACES)}", where=stated["where"])
        return (rf" \approx {rounded}", [Step("", result)]) if result else ("", [])


def key_path(sheet: Path) -> Path:
    return sheet.with_stem(f"{sheet.stem}-key")


def require_place(file: Path, is_sheet: bool = False) -> OwnFiles:
    """Fails before any work is done if a lesson cannot go there, or would replace a file of the user's."""
    if file.suffix not in (".md", ".ipynb", ".tex", ".html"):
        raise InputError(f"a lesson's file name ends in .md or .ipynb, or in .tex or .html, unlike {file}")
    folder = OwnFiles(file.parent)
    if not (file.is_file() and file.stat().st_size == 0):
        folder.require_own([PurePosixPath(file.name)])
    folder.require_own([PurePosixPath(key_path(file).name)] if is_sheet else [])
    return folder


def _halved(formula: str) -> str:
    """log(x)/2 as (1/2)*log(x), which is not set as a tall fraction."""

    def lowered(tree: Node) -> Node:
        match tree:
            case Call("/", (Call("log") as top, Number(value))) if value > 1 and value.denominator == 1:
                return Call("*", (Number(1 / value), top))
        return Call(tree.head, tuple(map(lowered, tree.args))) if isinstance(tree, Call) else tree

    return to_text(lowered(parse(formula))) if "log" in formula else formula


def _mark(result: Result) -> str:
    if result:
        return r"\checkmark"
    fault = "false" if result.verdict is Verdict.REFUTED else "undefined"
    values = [f"{name} == ({value})" for name, value in (result.witness or {}).items() if isinstance(value, str)]
    return (
        rf"\text{{({fault} at }} {statement_latex.conditions({}, values)}\text{{)}}"
        if values
        else rf"\text{{({fault})}}"
    )


def _words(words: str, label: str = "") -> list[Line]:
    lead = (Words(f"{label}.", "strong"), " ") if label else ()
    return [Line((*lead, Words(words, "prose")))] if words or label else []


def _equations(claim: str) -> list[Call]:
    tree = parse(claim)
    links = chain(tree) or [tree] if isinstance(tree, Call) else []
    return links if all(link.head == "==" for link in links) else []
