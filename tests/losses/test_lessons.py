import ast
import re
import shlex
from fractions import Fraction
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from markdown_it import MarkdownIt
from matplotlib.figure import Figure
from nbclient import NotebookClient
from verify.derivations.lessons import LESSONS, gallery

import verify
from verify.losses.answers import Key

pytestmark = pytest.mark.slow

BUNDLED = Path(__file__).parents[2] / "reports" / "lessons"


@pytest.fixture(scope="module")
def execute(tmp_path_factory):
    """Runs a notebook from an empty namespace. All share one kernel, which saves starting the workers again."""
    manager = AsyncKernelManager(transport="ipc", ip=str(tmp_path_factory.mktemp("kernel") / "socket"))

    def run(notebook):
        nbformat.validate(notebook)
        notebook.cells.insert(0, nbformat.v4.new_code_cell("%reset -f"))
        client = NotebookClient(notebook, manager, timeout=300, startup_timeout=300)
        try:
            return client.execute()
        finally:
            client.kc.stop_channels()

    yield run
    run_sync(manager.shutdown_kernel)(now=True)


@pytest.fixture(scope="module")
def hinge():
    return verify.margin_loss("max(0, 1 - u)")


@pytest.fixture(scope="module")
def hinge_lesson(hinge):
    return hinge.lesson(1)


@pytest.fixture
def small():
    lesson = verify.Lesson("Squares <b>", {"f(x)": "x**2"})
    lesson.section("A *start*")
    lesson.step("A square is not always larger:", "f(x) >= x", {"x": "[1/2, 1/2]"}, expect="refuted")
    lesson.section("Exercises")
    lesson.exercise("Find $f(0.3)$.", "f(0.3) == 0.09", slips={"2*0.3": "That is twice x."})
    lesson.question("Why not negative?", "Signs cancel.")
    return lesson


@pytest.mark.parametrize("name", LESSONS)
def test_a_bundled_notebook_runs(execute, name):
    notebook = execute(nbformat.read(BUNDLED / f"{name}.ipynb", 4))
    assert sum(cell.source.count("assert verify.prove") for cell in notebook.cells if cell.get("execution_count")) > 5


def test_the_bundled_pages_link_to_just_the_files_that_are_there():
    pages = [page.read_text(encoding="utf-8") for page in BUNDLED.glob("*.md")]
    linked = {target for page in pages for target in re.findall(r"\]\(([\w.-]+\.(?:md|ipynb|png))\)", page)}
    assert linked | {"README.md"} == {file.name for file in BUNDLED.iterdir()}


def test_a_notebook_checks_a_students_answer_and_keeps_its_own_folded(execute, small, tmp_path):
    small.save(tmp_path / "small.ipynb")
    notebook = nbformat.read(tmp_path / "small.ipynb", 4)
    [folded] = [cell.source for cell in notebook.cells if "0.09" in cell.source]
    assert folded.startswith("<details>")
    [blank] = [cell.source for cell in notebook.cells if cell.source.startswith("answer = ''")]
    notebook.cells += [nbformat.v4.new_code_cell(blank.replace("''", repr(given), 1)) for given in ("9/100", "0.9")]
    right, wrong = (cell.outputs[0].data for cell in execute(notebook).cells[-2:])
    assert set(right.values()) == {"Right."}
    assert set(wrong.values()) == {"Not right."}


def test_a_page_gives_a_command_that_checks_an_answer_and_does_not_show_it(small, tmp_path, cli):
    small.save(tmp_path / "small.md")
    [command] = re.findall(r"```sh\n(.*)\n```", (tmp_path / "small.md").read_text(encoding="utf-8"))
    assert not any(shown in command for shown in ("0.09", "x**2"))
    done = cli(*shlex.split(command.replace("YOUR ANSWER", "0.6"))[1:])
    assert (done.returncode, done.stdout) == (1, "Not right. That is twice x.\n")
    assert [small.check_answer(1, answer).verdict for answer in ("(3/10)**2", 0.9)] == ["proved", "refuted"]
    for number, cause in (2, "answered in words"), (3, "no exercise 3"):
        with pytest.raises(verify.InputError, match=cause):
            small.check_answer(number, 0)


@pytest.mark.parametrize("code", ["", "eJw", "not a code", Key("1").sealed()[:-3]])
def test_a_damaged_code_is_refused(code):
    with pytest.raises(verify.InputError, match="copy the whole"):
        verify.Lesson.check(code, 1)


@pytest.mark.parametrize("suffix", ["md", "ipynb", "tex", "html"])
def test_a_sheet_has_the_questions_and_its_key_the_answers(small, tmp_path, suffix):
    small.save(tmp_path / f"sheet.{suffix}", sheet=True)
    sheet, key = ((tmp_path / f"{name}.{suffix}").read_text(encoding="utf-8") for name in ("sheet", "sheet-key"))
    assert [("Why not negative" in page, "0.09" in page, "Signs cancel" in page) for page in (sheet, key)] == [
        (True, False, False),
        (True, True, True),
    ]


def test_a_lesson_compiles(hinge_lesson, tmp_path, pdflatex):
    hinge_lesson.save(tmp_path / "my 100% lesson.tex")
    (tmp_path / "my 100% lesson.tex").rename(tmp_path / "lesson.tex")
    assert "Output written" in pdflatex(tmp_path / "lesson.tex")


def without_codes(page):
    """What a code holds, since its compression may differ from one machine to another."""
    return re.sub(r"(?<=--exercise )\S+", lambda code: repr(Key.unsealed(code[0])), page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("name", "write"), [*((name, w) for name, (_, w) in LESSONS.items()), ("gallery", gallery.write)]
)
def test_a_bundled_lesson_is_up_to_date(name, write, tmp_path):
    write().save(tmp_path / f"{name}.md")
    assert without_codes(tmp_path / f"{name}.md") == without_codes(BUNDLED / f"{name}.md"), "run make reports"


def test_the_minimiser_is_derived_line_by_line():
    page = verify.margin_loss("exp(-u)").lesson()._repr_markdown_().replace(r"\,", "").replace(" ", "")
    lines = (r"\etae^{-u}=\left(1-\eta\right)e^{u}", r"\frac{\eta}{1-\eta}=e^{2u}", "takelogarithms", "Substitute")
    assert sorted(lines, key=page.index) == list(lines)
    assert r"R(f)-R^\ast\le\sqrt{2\left(R_\phi(f)-R_\phi^\ast\right)}" in page


def test_pitfalls_and_questions_fit_the_loss(hinge_lesson):
    page = hinge_lesson._repr_markdown_()
    assert ("Only differentiating" in page, "not be estimated" in page, "Losing the scale" in page) == (
        True,
        True,
        False,
    )


def test_words_stay_text_and_a_false_line_shows_its_counterexample(small):
    page = small._repr_markdown_()
    assert page.startswith("# Squares &lt;b&gt;")
    assert r"## A \*start\*" in page
    assert r"(false at } x = \frac{1}{2}" in page


@pytest.mark.parametrize("words", ["<b>*x*</b> | [a](b)\n```\n# y'\"", "$a|<b>x</b>\\|{$", "${<b>*x*</b>$"])
def test_words_stay_text_in_every_part_of_a_page_and_a_notebook(words, tmp_path):
    lesson = verify.Lesson(words)
    lesson.section(words)
    lesson.step(words, "1 < 2", label=words)
    lesson.table([[words], [words]])
    lesson.figure(Figure(figsize=(1, 1)), words)
    lesson.links(words, {words: "javascript:x) <b>"})
    lesson.exercise(words, "1 + 1 == 2", why=words)
    for name in ("a.md", "a.ipynb"):
        lesson.save(tmp_path / name)
    cells = nbformat.read(tmp_path / "a.ipynb", 4).cells
    assert not any("<b>" in cell.source for cell in cells if cell.cell_type == "code")
    notebook = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    for page in ((tmp_path / "a.md").read_text(encoding="utf-8"), notebook):
        html = MarkdownIt("commonmark").enable("table").render(page)
        assert html.count("<td>") == 1
        assert not any(markup in html for markup in ("<b>", "<em>x", 'href="b', "javascript:", "<h1>y"))


def test_a_notebook_has_its_hints_as_plain_data(tmp_path):
    lesson = verify.Lesson("Hints")
    hints = {"anchor": {"x": Fraction(0)}, "lemmas": [verify.Claim("square", "x**2 >= 0")]}
    lesson.step("", "exp(x) >= 1 + x", hints=hints)
    lesson.save(tmp_path / "a.ipynb")
    code = nbformat.read(tmp_path / "a.ipynb", 4).cells[-1].source
    assert {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)} == {"verify"}


def test_a_lesson_takes_no_false_line(small):
    with pytest.raises(verify.InputError, match="is refuted"):
        small.step("", "f(2) == 5")
    with pytest.raises(verify.InputError, match="is refuted"):
        small.exercise("", "f(2) == 5")


def test_the_seed_varies_the_numbers_and_nothing_else(hinge, hinge_lesson):
    first, again, other = (lesson._repr_markdown_() for lesson in (hinge_lesson, hinge.lesson(1), hinge.lesson(2)))
    assert first == again != other
    headings = re.findall("^## (.*)", first, re.MULTILINE)
    assert headings == re.findall("^## (.*)", other, re.MULTILINE)
    assert {"Definitions", "Pitfalls", "Exercises"} <= set(headings)
    assert min(first.count(part) for part in ("Worked example", "![Figure", "<summary>Answer")) >= 3


def test_the_lesson_on_an_improper_rule():
    lesson = verify.scoring_rule("abs(y - p)").lesson()
    assert "The loss is not proper" in lesson._repr_markdown_()
    assert {verify.check(certificate) for certificate in lesson.certificates} == {"proved", "refuted"}
