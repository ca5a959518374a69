import re
import shlex
import signal
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from verify.documents.blocks import Line, Words
from verify.documents.markdown import Markdown, text

pytestmark = pytest.mark.slow

TRUE = 'Claim("lemma-2", "1 + x <= exp(x)", argued="A link.", hints={"anchor": {"x": "0"}})'
FALSE = 'Claim("eq-7", "x**2 <= x", vars={"x": "[0, 2]"}, expect="refuted", repair="x**2 <= 2*x", printed="x^2")'
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def prose(words):
    return Markdown().write([Line((Words(words, "prose"),))])


@pytest.fixture
def snapshot(tmp_path):
    def take(folder="reports"):
        root = tmp_path / folder
        return {file.relative_to(root).as_posix(): file.read_bytes() for file in root.rglob("*") if file.is_file()}

    return take


def test_what_a_report_shows(cli, claims_file, snapshot):
    cli("run", claims_file(TRUE, FALSE))
    files = snapshot()
    index, page = files["index.md"].decode(), files["mine/claims.md"].decode()
    assert "| Mine | 1 | 1 | 1 | 0 | 0 | 0 | 0 |" in index
    assert index.index("[eq-7]") < index.index("[lemma-2]")
    assert "one step checked †" in index
    for shown in ("```math\nx^2\n```", r"x \in [0, 2]", "Take $`x = 2`$", "start from x = 0", "A link."):
        assert shown in page
    assert "verify run mine.py --only eq-7\n" in page
    assert cli("check", "reports", "--json").json["accepted"] == 3


def test_two_runs_give_the_same_files_with_no_path_in_them(cli, claims_file, snapshot, tmp_path):
    file = tmp_path / claims_file(TRUE, FALSE, 'Claim("s", "pgap(S) <= smce(S)", {"S": "sample"}, timeout=20)')
    cli("run", file, "--out", "first", "--effort", "quick", "--no-cache")
    cli("run", file, "--out", "second", "--effort", "quick", "--no-cache")
    assert "mine/figures/s.png" in snapshot("first")
    assert snapshot("first") == snapshot("second")
    assert not any(str(tmp_path).encode() in content for content in snapshot("first").values())


def test_only_leaves_the_other_results_as_they_were(cli, claims_file, snapshot):
    file = claims_file(TRUE, FALSE)
    cli("run", file)
    before = snapshot()
    cli("run", file, "--only", "lemma-2")
    assert snapshot() == before


def test_another_source_joins_the_index(cli, claims_file, snapshot):
    cli("run", claims_file(TRUE))
    cli("run", claims_file(FALSE, name="other.py", title="Other"))
    assert {"mine/claims.md", "other/claims.md"} <= snapshot().keys()
    assert b"[lemma-2]" in snapshot()["index.md"]


def test_a_kept_certificate_that_was_changed_is_not_shown_as_a_proof(cli, claims_file, snapshot, tmp_path):
    file = claims_file(TRUE, FALSE)
    cli("run", file)
    (tmp_path / "reports/mine/certificates/lemma-2.cert.json").write_text("{}")
    cli("run", file, "--only", "eq-7")
    assert b"no longer accepted" in snapshot()["mine/claims.md"]


def test_a_run_removes_its_own_stale_files_and_no_others(cli, claims_file, snapshot, tmp_path):
    cli("run", claims_file(TRUE, FALSE))
    mine = ["notes.md", "mine/certificates/saved.cert.json", "mine/certificates/eq-7-repair.cert.json"]
    for name in mine:
        (tmp_path / "reports" / name).write_text("my own")
    cli("run", claims_file(TRUE))
    assert "mine/certificates/eq-7.cert.json" not in snapshot()
    assert [snapshot()[name] for name in mine] == [b"my own"] * 3


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("index.md", "# Mine", "not written by calverify"),
        ("mine/claims.md", "# Mine", "not written by calverify"),
        ("results.json", '{"accuracy": 1}', "not calverify's"),
        ("results.json", '{"format": "calverify-results", "version": 2}', "newer"),
        ("results.json", '{"format": "calverify-results", "version": 1, "sources": [', "damaged"),
    ],
)
def test_a_strangers_file_is_not_overwritten(cli, claims_file, snapshot, tmp_path, name, content, cause):
    (tmp_path / "reports/mine").mkdir(parents=True)
    (tmp_path / "reports" / name).write_text(content)
    done = cli("run", claims_file(TRUE))
    assert (done.returncode, snapshot()) == (2, {name: content.encode()})
    assert cause in done.stderr


@pytest.mark.parametrize("kind", [signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGKILL", signal.SIGTERM)])
def test_an_interrupted_run_leaves_the_earlier_report_whole(cli, claims_file, snapshot, tmp_path, kind):
    cli("run", claims_file(TRUE))
    before = snapshot()
    slow = 'Experiment("slow", lambda: print("under way", flush=True) or time.sleep(60))'
    command = [sys.executable, "-m", "verify", "run", claims_file(FALSE, slow, before="import time")]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline() == "under way\n"
        process.send_signal(kind)
        assert process.stderr.read() == ""  # this ends only when the workers have gone too
    assert process.returncode != 0
    assert snapshot() == before


def test_an_id_cannot_leave_the_folder(cli, claims_file, tmp_path):
    ids = ["../../escape", "/absolute", "A", "a", "-dash", "a b|c"]
    done = cli("run", claims_file(*(f'Claim({id!r}, "1 > 0")' for id in ids)), "--json")
    assert [claim["id"] for claim in done.json["claims"]] == ids
    names = {file.name.lower() for file in (tmp_path / "reports/mine/certificates").iterdir()}
    assert len(names) == len(ids)
    assert {file.name for file in tmp_path.iterdir()} <= {"mine.py", "reports", "__pycache__", ".verify_cache"}


MARKUP = [
    "<script>x</script>",
    "a | b",
    "*a* _b_ `c` ~~d~~",
    "[a](b) ![c](d)",
    "# a",
    "- a",
    "1. a",
    "> a",
    "&amp; \\",
    "$5 and $6",
    "---",
]


@pytest.mark.parametrize("words", MARKUP)
@pytest.mark.parametrize("escape", [text, prose])
def test_a_users_words_stay_text(escape, words):
    opening, inline, _ = MARKDOWN.parse(escape(words))
    pieces = [piece for piece in inline.children if piece.content not in ("<span>", "</span>")]
    assert (opening.type, {piece.type for piece in pieces}) == ("paragraph_open", {"text"})
    assert "".join(piece.content for piece in pieces) == words


def test_markup_in_any_field_stays_text(cli, snapshot, tmp_path):
    (tmp_path / "mine.py").write_text(
        r"""from verify import *
words, id = "<b>*x*</b> | [a](http://b)\n```\n# y", '../<i>|"] `$(a)`'
texts = dict(title=words, about=words, argued=words, printed=words)
items = [
    Claim(id, "1 < 0", repair=Claim(id + "!", "0 < 1", **texts), **texts),
    Claim("lemma-" + id, "0 < 1", uses=[id, "<b>"], **texts),
    Experiment("e", lambda: Outcome(True, words, table=[[words], [words]]), title=words, about=words),
    Text(words, title=words, kind="typo", covers=["<b>"]),
]
source = Source(words, [Section(id, words, items)], id=id, about=words, numbered=[id, "<b>", "lemma-" + id])
"""
    )
    cli("run", "mine.py", "--errata")
    pages = {name.rpartition("/")[2]: page.decode() for name, page in snapshot().items() if name.endswith(".md")}
    assert len(pages) == 5
    for page in pages.values():
        html = MARKDOWN.render(page)
        assert "&lt;b&gt;" in html
        assert not any(markup in html for markup in ("<b>", "<i>", "<em>", 'href="http', "<h1>y"))
    labels = re.findall(r'(?m)^  n\d\["(.*)"\]$', pages["proofs.md"])
    assert len(labels) == 3
    assert all(re.fullmatch(r"([a-z :-]|#\d+;)+", label) for label in labels)
    command = re.search(r"```sh\n(.*)", "".join(pages.values()))[1]
    assert shlex.split(command) == ["verify", "run", "mine.py", "--only", '../<i>|"] `$(a)`']


def test_prose_has_math_between_dollar_signs():
    assert prose("So $a_1 < b$.\n\nNext") == "So $`a_1 \\lt b`$.\n\nNext"
