"""One page in every format: users' words stay text, and each format's limits are kept."""

import re
from html.parser import HTMLParser

import pytest

from verify.documents.blocks import (
    Chain,
    Code,
    Display,
    Folded,
    Heading,
    Line,
    Link,
    Outline,
    Table,
    Words,
)
from verify.documents.github import cost, with_fewer_braces
from verify.documents.html import html_page
from verify.documents.markdown import markdown_page
from verify.documents.mathml import to_mathml
from verify.documents.prose import first_sentence
from verify.documents.statements import statement_blocks
from verify.documents.terminal import terminal_text
from verify.documents.tex import tex_page
from verify.documents.tex_safety import _MATH_COMMANDS, tex_math, tex_text
from verify.language.parser import parse

WORDS = [
    "<script>x</script> &amp; \"a\" 'b'",
    r"\input{other} \end{document} 50% #1 a_b ^^41 ~ & {",
    "*[a] σ(−B) ≤ B²/√T, é ß 中 \0",
    r"$\input{other}$ $\mine x$ $a % b$ $x^2^3$ $\left( x$ $\text{<b>}$ $a & b$ $\begin{document}$ $λ$",
]
CHAIN = Chain(parse("f(x)"), (("<=", parse("x**2"), ("by ", Words("a_b%"))), ("==", parse("x*x"), ())))


def everywhere(words):
    said = (Words(words), Words(words, "strong"), Words(words, "prose"), Link(words, words))
    nested = Outline((*(Line(said, depth) for depth in (0, 2, 3, 4, 5, 6, 1)), CHAIN))
    table = Table(said, (said, said))
    return [Heading(words, 1, words), Line(said), table, nested, Display(words), Folded(words, (Code(words),))]


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.open, self.seen, self.text = [], set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.seen.add(tag)
        self.open += [] if tag in ("meta", "br", "img", "hr") else [tag]

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("words", WORDS)
def test_words_stay_text_in_html(words):
    page = html_page(everywhere(words))
    tags = Tags(page)
    assert (tags.open, tags.seen & {"script", "b", "link"}, "math" in tags.seen) == ([], set(), True)
    assert tags.text.count(words.rstrip(" \0")) >= 10
    assert "://" not in page


def test_words_stay_text_in_latex():
    page = tex_page([block for words in WORDS for block in everywhere(words)])
    assert (page.count(r"\end{document}"), page.count(r"\begin{document}"), page.isascii()) == (1, 1, True)
    assert not re.search(r"\\input|\\mine|(?<!\\)[%#]", page.partition("\n")[2])


def test_the_latex_compiles(pdflatex, tmp_path):
    letters = [
        "".join(map(chr, range(start, start + 32))) for start in (*range(32, 0x500, 32), *range(0x2000, 0x2400, 32))
    ]
    commands = [rf"a \{name}{{x}}{{y}}" for name in sorted(_MATH_COMMANDS)]
    blocks = [block for words in WORDS for block in everywhere(words)]
    blocks += [*(Line((Words(row),)) for row in letters), *map(Display, commands)]
    (tmp_path / "page.tex").write_text(tex_page(blocks))
    assert "Output written" in pdflatex(tmp_path / "page.tex")


@pytest.mark.parametrize(
    ("latex", "kept"),
    [(r"\frac{a}{b} \lt \alpha", r"\frac{a}{b} < \alpha"), (r"\R", None), ("{", None), (r"a \\ b", None)],
)
def test_only_standard_formulas_reach_latex(latex, kept):
    assert tex_math(latex) == kept


def test_a_letter_that_the_fonts_lack_is_named():
    assert tex_text("中") == "{[}U+4E2D{]}"


def test_a_page_with_too_many_formulas_keeps_those_that_matter_most(github_faults):
    many = Outline(tuple(Line((parse(f"(x + {k})/(y + 1)"),)) for k in range(900)))
    page = markdown_page([Folded("More", (Line((parse("hidden/2"),)),)), many, Display(r"\frac{a+b}{c+d}")])
    assert github_faults(page) == []
    assert all(shown in page for shown in (r"\frac{a+b}{c+d}", r"\frac{x + 0}", "(x + 899)/(y + 1)", "hidden/2"))


def test_a_users_latex_is_put_as_github_takes_it(github_faults):
    page = markdown_page([Line((Words(r"1/$n$ and $\operatorname{Var} a<b$", "prose"),)), Display("a<b")])
    assert (github_faults(page), r"\mathop{\mathrm{Var}} a\lt b" in page) == ([], True)
    assert len(github_faults(r"1/$`n`$ and $`a<b`$" + " $`{}`$" * 1_000)) == 3


def test_a_long_statement_lists_its_conditions():
    short = {"claim": "f(x) > 0", "vars": {"x": "(0, 1)"}, "assume": [], "where": {"f(t)": "t"}}
    long = short | {"assume": [f"x*exp(x) + x**2*sin(x) + {k} > log(x) + cos(x)" for k in range(4)]}
    assert [len(terminal_text(statement_blocks(stated)).splitlines()) for stated in (short, long)] == [2, 7]


@pytest.mark.parametrize(
    "latex", [r"\frac{1}{2} x_{i}^{2} y", r"\frac{\alpha}{n + 1} \sqrt{n} e^{\pi} \mathbb{E}_{S}a"]
)
def test_a_formula_with_fewer_braces_is_the_same_formula(latex):
    thrifty = with_fewer_braces(latex)
    assert (cost(thrifty) < cost(latex) / 2, to_mathml(thrifty)) == (True, to_mathml(latex))


def test_a_chain_is_aligned():
    assert terminal_text([CHAIN]) == "f(x) <= x**2   (by a_b%)\n     = x*x"


@pytest.mark.parametrize("sentence", ["See Eq. 3 for $a. B$ at 0.5.", "By J. Doe, e.g. Here."])
def test_the_first_sentence(sentence):
    assert first_sentence(f"{sentence} More follows.\n\nAnd more.") == sentence
