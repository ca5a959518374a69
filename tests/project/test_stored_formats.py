"""What users stored with an earlier release still opens."""

import json
import re
import shutil
from pathlib import Path

import pytest

import verify
from verify.papers.report.results import read_results

pytestmark = pytest.mark.slow

DATA = Path(__file__).parents[1] / "data"
STORED = sorted(file.parent for file in DATA.glob("version-*/claims.py"))
CERTIFICATES = {
    **{file.relative_to(DATA).as_posix(): json.loads(file.read_bytes()) for file in sorted(DATA.rglob("*.cert.json"))},
    **{
        row["id"]: row["certificate"]
        for row in map(json.loads, (DATA / "version-1-every-rule/reports.jsonl").read_bytes().splitlines())
    },
}
RULES = """rewrite increasing anchor concave periodic induction boxes cases change lemma substitute define term at sum
value trial residual calibrated prices replaced"""
FIELDS = "averages termwise lengths types metrics subexpression scale far limit each opposite estimate slope flows ones"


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
    assert checked == {
        id: verdict for id, verdict in stored_verdicts.items() if verdict not in ("supported", "unknown")
    }


@pytest.mark.parametrize("only", [[], ["--only", "anchor", "--only", "refuted"]], ids=["whole", "part"])
def test_claims_file_and_results(cli, stored_verdicts, tmp_path, only):
    assert cli("run", "claims.py", "--effort", "quick", *only).returncode == 0
    assert verdicts_in(tmp_path) == stored_verdicts
    pages = [page.read_text(encoding="utf-8") for page in tmp_path.rglob("*.md")]
    assert not any("no longer accepted" in page or "could not be put into words" in page for page in pages)


@pytest.mark.parametrize("name", CERTIFICATES)
def test_a_stored_certificate_keeps_its_verdict(name):
    assert verify.check(CERTIFICATES[name]) == CERTIFICATES[name].get("verdict", "proved")


def test_the_stored_certificates_use_every_released_rule_and_format():
    text = json.dumps(CERTIFICATES)
    assert set(RULES.split()) <= set(re.findall(r'"(?:rule|kind)": "(\w+)"', text))
    assert set(FIELDS.split()) <= set(re.findall(r'"(\w+)":', text))
    assert {found["format"] for found in CERTIFICATES.values()} == {"calverify-certificate", "calverify-smce"}
