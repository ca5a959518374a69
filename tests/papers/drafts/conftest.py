import pytest

from verify.papers.drafts.oracle import Oracle
from verify.papers.drafts.referee import Referee

ORACLE = Oracle(None)


@pytest.fixture
def referee(tmp_path):
    """Of a draft with this text, beside any other files."""

    def read(text, **others):
        for name, content in others.items():
            (tmp_path / name.replace("_", ".")).write_text(content, encoding="utf-8")
        (tmp_path / "draft.tex").write_text(text, encoding="utf-8")
        return Referee(tmp_path / "draft.tex")

    return read


@pytest.fixture
def report(referee):
    def judge(text, **others):
        own = referee(text, **others)
        return own.report(list(own.judged(ORACLE)))

    return judge


@pytest.fixture
def statuses(report):
    return lambda text, **others: " ".join(finding.status for finding in report(text, **others).findings)
