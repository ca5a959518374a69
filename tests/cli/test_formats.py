"""`--format` on prove and run."""

import re

import pytest

import verify

pytestmark = pytest.mark.slow

ITEMS = (
    'Claim("lemma-1", "sum(x[i]**2 for i in range(K)) >= 0", {"K": "integers [1, oo)", "x": "vector(K)"})',
    'Claim("eq-2", "x <= x**2", {"x": "[0, 1]"}, expect="refuted", repair="x**2 <= x", title="50% of <b>σ</b>")',
    'Experiment("figure-1", lambda: Outcome(False, figure=Figure()))',
)


def test_a_proof_in_latex(cli, tmp_path, pdflatex):
    (tmp_path / "proof.tex").write_text(cli("prove", "1 + x <= exp(x)", "--format", "tex").stdout)
    assert r"1 + x \le e^{x}" in (tmp_path / "proof.tex").read_text()
    assert "Output written" in pdflatex(tmp_path / "proof.tex")


def test_a_counterexample_in_html_keeps_its_exit_code(cli):
    done = cli("prove", "x <= x**2", "--format", "html")
    assert (done.returncode, done.stdout[:15], "<math" in done.stdout) == (1, "<!DOCTYPE html>", True)


@pytest.mark.parametrize("words", [("prove", "1 > 0", "--format", "pdf"), ("run", "--format", "pdf")])
def test_an_unknown_format_is_refused(cli, words):
    done = cli(*words)
    assert (done.returncode, "tex, html" in done.stderr) == (2, True)


def test_a_report_as_one_file(cli, claims_file, tmp_path, request):
    file = claims_file(*ITEMS, before="from matplotlib.figure import Figure")
    assert "index.html" in cli("run", file, "--errata", "--format", "html").stdout
    for name in ("index.html", "errata.html"):
        page = (tmp_path / "reports" / name).read_text(encoding="utf-8")
        assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall(' id="(.*?)"', page))
        assert ("50% of &lt;b&gt;σ" in page, '.md"' in page) == (True, False)
    assert 'src="data:image/png;base64,iVBOR' in (tmp_path / "reports/index.html").read_text(encoding="utf-8")

    cli("run", file, "--errata", "--format", "tex", "--only", "eq-2")
    assert r"\sum_{i = 0}^{K - 1} x_{i}^{2} \ge 0" in (tmp_path / "reports/index.tex").read_text()
    for name in ("index.tex", "errata.tex"):
        assert "Output written" in request.getfixturevalue("pdflatex")(tmp_path / "reports" / name)


def test_jupyter_shows_the_proof():
    assert "**Proof.**\n\n- " in verify.prove("x**2 >= 2*x - 1")._repr_markdown_()
