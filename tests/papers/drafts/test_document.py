"""A draft's files, macros and displays are read as TeX would set them."""

import pytest

from verify import InputError
from verify.papers.drafts.referee import Referee
from verify.papers.drafts.wording import shown_reading

GOOD = r"\[ x \le x + 1 \]"


def readings(referee):
    return [shown_reading(line.claims[0]) if line.claims else line.status for line in referee.lines]


READ = [
    (r"\newcommand{\sq}[2][2]{#2^#1} \[ \sq{x} \le \sq[4]{y} \]", ["x**2 <= y**4"]),
    (r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be a \le b \ee", ["a <= b"]),
    (r"\let\old\epsilon \renewcommand{\epsilon}{2\old} $$ \epsilon > 0 $$", ["2*epsilon > 0"]),
    (r"\DeclarePairedDelimiter\abs{\lvert}{\rvert} \[ \abs*{x} \le \abs[\big]{y} \]", ["abs(x) <= abs(y)"]),
    (r"\NewDocumentCommand{\h}{O{2} m}{#2/#1} \[ \h{x} < \h[3]{x} \]", ["x/2 < x/3"]),
    (r"\newenvironment{eq}{\begin{align}}{\end{align}} \begin{eq} a &= b + 1 \end{eq}", ["a == b + 1"]),
    (r"\newif\iflong \iflong \[ a < b \] \else \[ b < a \] \fi \iffalse \[ 1 < 0 \] \fi", ["b < a"]),
    ("% \\[ 1 < 0 \\]\n\\begin{verbatim} $$ 1 < 0 $$ \\end{verbatim} \\verb|$$| \\[ 0 < 1 \\]", ["0 < 1"]),
    (r"\[ {a \over b} \le {n \choose 2} \]", ["a/b <= n*(n - 1)/2"]),
    (r"\begin{align} a &\le b \\ &\quad - c \nonumber \\ &= d \tag{1} \end{align}", ["a <= b - c", "b - c == d"]),
    (r"\begin{eqnarray} a &<& b, \\ -c &<& d \end{eqnarray}", ["a < b", "-c < d"]),
    (r"\begin{align} &a + b \\ \le{}& c && \text{(by \eqref{x})} \end{align}", ["a + b <= c"]),
    (r"\[ \underbrace{a^2}_{\ge 0} \overset{(i)}{\ge} \color{red} 0 \]", ["a**2 >= 0"]),
    (r"\[ a < b \quad\text{and}\quad c + d < 1 \]", ["a < b", "c + d < 1"]),
    (r"\[ \begin{aligned} a &< b & c + 1 &< d \end{aligned} \]", ["a < b", "c + 1 < d"]),
    (
        r"\[ |x| = \begin{cases} x & x \ge 0 \\ -x & \text{otherwise} \end{cases} \]",
        ["abs(x) == (x if x >= 0 else -x)"],
    ),
    (r"\[ \|x - x^*\|^2 \le |y^\star| \]", ["norm(x - x_star)**2 <= abs(y_star)"]),
    (r"\[ \text{total loss} \le \min_{w > 0} w + w_t \]", ['total_loss <= inf(w for w in "(0, oo)") + w[t]']),
    (r"\[ \sum_{j \ne i} a_j < 1 \]", ["sum(a[j] if j != i else 0 for j in range(1, count_j + 1)) < 1"]),
    (r"\[ x^{k+1} - x^k \le \|x^k\| \]", ["x[k + 1] - x[k] <= norm(x[k])"]),
    (r"Let $q \in (0, 1)$. \[ q^{k+1} \le q^k (1 - q) \]", ["q**(k + 1) <= q**k*(1 - q)"]),
    (r"\[ f(x) + \eta(x - y) \le \eta f(x - y) \]", ["f(x) + eta*(x - y) <= eta*f(x - y)"]),
    (r"\[ u^T v \le (1 - c)^T \|u\|^2_2 T \]", ["inner(u, v) <= (1 - c)**T*norm(u)**2*T"]),
    (
        r"\[ 2\|u\|_* \le \operatorname{tr}(A^\top B) + 1 \]",
        ["2*<\\lVert u \\rVert _ *> <= <tr ( A ^ \\top B )> + 1"],
    ),
    (r"\[ n \le O(m) + 1 \] \[ a \approx b \] \[ \bm A \bm B = \bm B \bm A \]", ["skipped"] * 3),
]


@pytest.mark.parametrize(("text", "expected"), READ)
def test_a_display_is_read(referee, text, expected):
    assert readings(referee(text)) == expected


def test_a_sign_has_its_own_place_or_that_of_its_macro(referee):
    own = referee(
        "\\input{part}\n\\[ a\n  \\step b \\le c \\]", part_tex="\\def\\step{\\overset{(a)}{<}}\n $$ x = x $$"
    )
    assert [tuple(line.place) for line in own.lines] == [("part.tex", 2, 7), ("draft.tex", 3, 3), ("draft.tex", 3, 11)]


def test_a_local_style_is_read_and_may_not_redefine_the_structure(referee):
    style = r"\def\my@x{1}\newcommand{\half}{\frac12}\renewcommand{\section}{\oops$}"
    assert readings(referee(r"\usepackage{amsmath,mine} \section{A} \[ \half < 1 \]", mine_sty=style)) == ["1/2 < 1"]


@pytest.mark.parametrize("encode", [lambda text: b"\xef\xbb\xbf" + text.encode(), lambda text: text.encode("latin-1")])
def test_a_file_as_windows_saves_it_reads_the_same(tmp_path, encode):
    (tmp_path / "a.tex").write_bytes(encode("Rényi\r\n% \\[ 1 < 0 \\]\r\n\\[ a <\r\n b \\]\r\n"))
    own = Referee(tmp_path / "a.tex")
    assert (readings(own), own.lines[0].place.line) == (["a < b"], 3)


BAD = [
    (r"\def\loop{\loop x}" "\n" r"\[ \loop < 1 \]", "never ends"),
    (r"\def\a#1{\a{#1#1}}" "\n" r"\a{x}", "limit of 50,000"),
    ("\n\\input{draft}", "cycle: draft.tex reads draft.tex"),
    ("\n\\input{missing}", "missing.tex: no such file"),
    ("\n\\input{../outside}", "outside the draft's folder"),
    ("\n\\[ \\frac{1}{2 < 1 \\]", "unbalanced braces"),
    ("\nA stray } here.", "closes nothing"),
    ("\n$x < 1 and so on.\n", "never ends"),
    ("\n\\begin{align} x < 1 \n\n\\section{Next}", "never ends"),
    ("\n\\newcommand{\\f}{{x}\n", "unbalanced braces"),
]


@pytest.mark.parametrize(("text", "cause"), BAD)
def test_bad_input_gets_its_cause_and_line_and_costs_no_other_line(report, text, cause):
    found = report(f"{text}\n{GOOD}")
    assert [(place.line, cause in words) for place, words in found.problems] == [(2, True)]
    assert found.findings[-1].status == "checked"


def test_a_file_outside_the_folder_is_read_only_if_allowed(tmp_path):
    (tmp_path / "paper").mkdir()
    (tmp_path / "outside.tex").write_text(GOOD)
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "outside.tex")
    (draft := tmp_path / "paper/draft.tex").write_text(
        rf"\input{{link}} \input ../outside \input{{{tmp_path}/outside}}"
    )
    assert (len(Referee(draft).lines), len(Referee(draft, [tmp_path]).lines)) == (0, 3)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"%PDF\0", "not LaTeX"), (b"x" * 3_000_001, "at most 3,000,000")], ids=["pdf", "long"]
)
def test_a_main_file_that_cannot_be_read_is_refused(tmp_path, content, cause):
    (tmp_path / "a.tex").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        Referee(tmp_path / "a.tex")
