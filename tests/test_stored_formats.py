"""What users stored with an earlier release still opens."""

import shutil
from pathlib import Path

import pytest

from verify._reports._results import read_results

STORED = sorted((Path(__file__).parent / "data").glob("version-*"))


@pytest.fixture(params=STORED, ids=lambda folder: folder.name)
def stored_verdicts(request, tmp_path):
    shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)
    return verdicts_in(tmp_path)


def verdicts_in(folder):
    [source] = read_results(folder / "reports/results.json")
    return {record.id: record.verdict for _, record in source.checked()}


def test_certificates(cli, stored_verdicts):
    found = cli("check", "reports", "--json").json["certificates"]
    checked = {Path(entry["path"]).name.removesuffix(".cert.json"): entry["verdict"] for entry in found}
    assert checked == {id: verdict for id, verdict in stored_verdicts.items() if id != "experiment"}


@pytest.mark.parametrize("only", [[], ["--only", "anchor", "--only", "refuted"]], ids=["whole", "part"])
def test_claims_file_and_results(cli, stored_verdicts, tmp_path, only):
    assert cli("run", "claims.py", "--effort", "quick", *only).returncode == 0
    assert verdicts_in(tmp_path) == stored_verdicts
    assert not any("no longer accepted" in page.read_text(encoding="utf-8") for page in tmp_path.rglob("*.md"))
