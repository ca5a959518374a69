import pytest

from verify import InputError
from verify.cli.commands.new import new
from verify.engine.proving import prove
from verify.papers.claims.loading import load
from verify.papers.run.running import select

pytestmark = pytest.mark.slow


def test_the_new_file_works(cli, tmp_path):
    assert cli("new", "drafts/my paper.py", "--json").json["file"].endswith("my paper.py")
    claims = [job.item for job in select(load([tmp_path / "drafts" / "my paper.py"]))]
    verdicts = [prove(c.statement, c.vars, c.assume, c.where, timeout=60).verdict for c in claims]
    assert verdicts == [claim.expect or "proved" for claim in claims]
    assert "refuted" in verdicts


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "mine.py").write_text("mine")
    (tmp_path / "link.py").symlink_to(tmp_path / "elsewhere.py")
    for name in ("mine.py", "link.py"):
        with pytest.raises(InputError, match="exists already"):
            new(tmp_path / name)
    assert (tmp_path / "mine.py").read_text() == "mine"
    assert not (tmp_path / "elsewhere.py").exists()


@pytest.mark.parametrize(("name", "cause"), [("paper.tex", r"ends in \.py"), ("verify.py", "another name")])
def test_a_name_that_would_not_work_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        new(tmp_path / name)
    assert not list(tmp_path.iterdir())
