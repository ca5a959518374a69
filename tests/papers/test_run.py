"""`verify run` on a user's claims file."""

import pytest

pytestmark = pytest.mark.slow

TRUE = 'Claim("lemma-2", "1 + x <= exp(x)")'
FALSE = 'Claim("eq-7", "x**2 <= x", vars={"x": "[0, 2]"}, expect="refuted", repair="x**2 <= 2*x")'


def verdicts(done):
    return {claim["id"]: claim["verdict"] for claim in done.json["claims"]}


def test_claims_and_their_repairs(cli, claims_file):
    done = cli("run", claims_file(TRUE, 'Text("Words.")', FALSE), "--json")
    assert done.returncode == 0
    assert [(c["source"], c["id"], c["verdict"], c["expected"]) for c in done.json["claims"]] == [
        ("mine", "lemma-2", "proved", "proved or supported"),
        ("mine", "eq-7", "refuted", "refuted"),
        ("mine", "eq-7-repair", "proved", "proved or supported"),
    ]


def test_an_expectation_sets_the_exit_code_and_never_the_verdict(cli, claims_file):
    done = cli(
        "run", claims_file('Claim("a", "1 > 0", expect="refuted")', 'Claim("b", "1 < 0", expect="proved")'), "--json"
    )
    assert (done.returncode, verdicts(done)) == (1, {"a": "proved", "b": "refuted"})


def test_only_selects_an_id_and_its_parts(cli, claims_file):
    file = claims_file(TRUE, FALSE, 'Claim("eq-77", "1 > 0")')
    assert list(verdicts(cli("run", file, "--only", "eq-7", "--json"))) == ["eq-7", "eq-7-repair"]
    done = cli("run", file, "--only", "lemma-3")
    assert done.returncode == 2
    assert "did you mean 'lemma-2'" in done.stderr


def test_experiments(cli, claims_file, tmp_path):
    items = [
        'Experiment("holds", lambda: True)',
        'Experiment("seeded", lambda seed: Outcome(seed == 0, "Fine.", table=[["n"], [1]]))',
        'Experiment("fails", lambda: False, expect="unknown")',
        'Experiment("silent", lambda: None, expect="unknown")',
        'Experiment("boasts", lambda: "proved", expect="unknown")',
    ]
    done = cli("run", claims_file(*items), "--json")
    assert done.returncode == 0
    assert list(verdicts(done).values()) == ["supported", "supported", "unknown", "unknown", "unknown"]
    assert "not reproduced" in done.json["claims"][2]["reason"]
    assert (tmp_path / "reports/index.md").read_text(encoding="utf-8").count("(not reproduced)") == 1


def test_a_crash_or_a_timeout_loses_nothing_else(cli, claims_file):
    items = [
        'Experiment("raises", lambda: 1/0)',
        'Experiment("exits", lambda: sys.exit(0))',
        'Experiment("dies", lambda: os.abort())',
        'Experiment("hangs", lambda: 9**9**(9 + len(sys.path)), timeout=0.5)',
        'Experiment("prints", lambda: print("noise") is None)',
        TRUE,
    ]
    done = cli("run", claims_file(*items, before="import os, sys\nprint('loading')"), "--json")
    assert done.returncode == 1
    assert list(verdicts(done).values()) == ["unknown"] * 4 + ["supported", "proved"]
    reasons = [claim["reason"] for claim in done.json["claims"]]
    assert "ZeroDivisionError" in reasons[0]
    assert "timed out" in reasons[3]


def test_one_unreadable_claim_is_named_and_the_others_are_reported(cli, claims_file, tmp_path):
    done = cli("run", claims_file('Claim("typo", "lg(x) > 0", expect="unknown")', TRUE), "--json")
    assert (done.returncode, verdicts(done)) == (2, {"typo": "unknown", "lemma-2": "proved"})
    assert done.stderr == "error: typo: unknown function 'lg'; did you mean 'log'?\n"
    assert (tmp_path / "reports/mine/certificates/lemma-2.cert.json").exists()


@pytest.mark.parametrize(
    ("items", "before", "cause"),
    [
        ([TRUE, TRUE], "", "duplicate id 'lemma-2'"),
        ([FALSE, 'Claim("eq-7-repair", "1 > 0")'], "", "duplicate id 'eq-7-repair'"),
        (['Claim("a", "1 > 0", expect="proven")'], "", "did you mean 'proved'"),
        (['Claim("", "1 > 0")'], "", "an id is one line"),
        (['"1 > 0"'], "", "none of Claim"),
        ([], "1/0", "mine.py, line 2: ZeroDivisionError"),
        ([], "def", "SyntaxError"),
        ([], "Source = lambda *given: None", "defines no verify.Source"),
    ],
)
def test_a_bad_file_is_one_line_and_writes_nothing(cli, claims_file, tmp_path, items, before, cause):
    done = cli("run", claims_file(*items, before=before))
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert cause in done.stderr
    assert not (tmp_path / "reports").exists()


def test_a_file_can_import_its_neighbours(cli, claims_file, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/helper.py").write_text("def trend():\n    return True\n")
    file = claims_file('Experiment("e", helper.trend)', before="import helper", name="sub/mine.py")
    assert verdicts(cli("run", file, "--json")) == {"e": "supported"}


def test_a_users_derivations_folder_does_not_shadow_the_bundled_one(cold_cli, tmp_path):
    (tmp_path / "derivations").mkdir()
    (tmp_path / "derivations/__init__.py").write_text("raise RuntimeError")
    assert verdicts(cold_cli("run", "--only", "risk", "--json")) == {"risk": "proved"}
