import io
import json
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from verify import metrics
from verify.cli.commands.measure import measure_file
from verify.cli.main import app
from verify.language.errors import InputError
from verify.measure.bounds import bounds_on
from verify.measure.measurement import MAX_DISTINCT
from verify.measure.options import Options

pytestmark = pytest.mark.slow

DATA = Path(__file__).parents[1] / "data"
CASES = [json.loads(line) for line in (DATA / "prediction-files.jsonl").read_text(encoding="utf-8").splitlines()]


def run(content, *flags):
    done = CliRunner().invoke(app, ["measure", "-", *map(str, flags)], input=content, catch_exceptions=False)
    assert done.exit_code == 0
    return json.loads(done.stdout)["results"] if "--json" in flags else done.stdout


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_files_with_known_answers(case):
    (result,) = run(case["file"], *case["flags"], "--json")
    for name in ("smce", "binned_ece"):
        assert result["metrics"][name] == pytest.approx(case[name], abs=1e-9)
    assert result["interval"][0] <= result["metrics"]["smce"] <= result["interval"][1]
    assert all(bound["holds"] for bound in result["bounds"])


def test_the_command_reads_a_file_and_names_it_in_an_error(cli, tmp_path):
    (tmp_path / "mine.csv").write_text("p,y\n0.2,0\n0.7,1\nNA,1\n0.9,1\n")
    done = cli("measure", "mine.csv", "--json")
    (result,) = done.json["results"]
    assert (done.returncode, done.json["format"], result["n"], result["dropped"]) == (0, "calverify-measure", 3, 1)
    refused = cli("measure", "mine.csv", "--prob", "y", "--label", "p", "--json")
    assert refused.returncode == 2
    assert refused.json["error"].startswith("mine.csv: row 2, column 'p'")


def test_the_text_leads_with_one_number():
    lines = run("p,y\n0.2,0\n0.7,1\n,1\n0.9,1\n").splitlines()
    assert lines[0].startswith("Smooth calibration error of 'p': 0.1000 (95% interval 0 to ")
    assert lines[3] == "Rows: 3 used, 1 left out for a missing value."


def test_columns_are_compared_side_by_side():
    random = np.random.default_rng(1)
    good = random.uniform(size=400).round(2)
    y, bad = random.uniform(size=400) < good, good**3
    content = "good,bad,y\n" + "".join(f"{a},{b},{c}\n" for a, b, c in zip(good, bad, y, strict=True))
    results = run(content, "--json")
    assert [result["metrics"]["pgap"] for result in results] == pytest.approx([metrics.pgap(y, p) for p in (good, bad)])
    assert results[0]["p_value"] > 0.05 > results[1]["p_value"]
    for result in results:
        assert (result["metrics"]["dce"], list(result["omitted"])) == (None, ["dce"])
        assert 0 < result["dce_bounds"][0] < result["dce_bounds"][1]
        assert False not in [bound["holds"] for bound in result["bounds"]]


def test_a_metric_past_its_size_is_left_out_with_its_bound(monkeypatch):
    monkeypatch.setitem(MAX_DISTINCT, "dual_pgap", 1)
    text = run("p,y\n0.2,0\n0.7,1\n", "--bounds")
    assert "<= pgap" in text
    assert "dual_pgap: it is left out above 1 distinct predictions" in text
    assert "<= dual_pgap" not in text


def test_an_infinite_log_loss_is_not_clipped():
    (result,) = run("p,y\n1,0\n0.5,1\n", "--json")
    assert result["metrics"]["log_loss"] is None
    assert "infinite" in result["omitted"]["log_loss"]


def test_many_classes_are_named_as_a_reduction():
    content = "a,b,c,y\n0.2,0.7,0.1,b\n0.1,0.3,0.6,a\n0.1,0.1,0.8,c\n"
    assert run(content).startswith("Top-label smooth calibration error: ")
    assert run(content, "--json")[0]["reduction"] == "top-label"


@pytest.mark.parametrize(
    ("flags", "bins"),
    [
        ([], [(0, 0.5, 5, 0.4), (0.5, 1, 1, 1)]),
        (["--equal-mass"], [(0, 0.3, 3, 1 / 3), (0.3, 1, 3, 2 / 3)]),
        (["--equal-mass", "--weight", "w"], [(0, 0.2, 1, 0), (0.2, 1, 5, 0.6)]),
    ],
)
def test_bins(flags, bins):
    (result,) = run("p,y,w\n0.1,0,5\n0.2,0,1\n0.2,1,1\n0.3,0,1\n0.4,1,1\n1,1,1\n", "--bins", 2, "--json", *flags)
    found = [(bin["low"], bin["high"], bin["count"], bin["mean_label"]) for bin in result["bins"]]
    assert found == [pytest.approx(bin) for bin in bins]


@pytest.mark.parametrize(("flags", "count"), [([], 2), (["--weight", "w"], 1.6), (["--weight", "w", "--counts"], 4)])
def test_a_bins_effective_count(flags, count):
    (result,) = run("p,y,w\n0.1,0,3\n0.2,1,1\n", "--bins", 2, "--json", *flags)
    assert [bin["effective_count"] for bin in result["bins"]] == pytest.approx([count, 0])


def where(*definitions):
    return [word for definition in definitions for word in ("--where", definition)]


def test_own_metrics_are_measured_and_their_helpers_are_not():
    flags = where(
        "square(x)=x^2",
        "slope=1",
        "squared(T)=mean(square(y - v) for v, y in T)",
        "smooth(S)=max(mean((y - v)*h(v) for v, y in S) for h in lipschitz(slope, 1))",
        "bias=mean(y - v for v, y in S)",
        "twice(S)=2*bias",
        "odds(S)=mean(v/(1 - v) for v, y in S)",
    )
    content = "p,y,w\n0.2,1,1\n0.7,0,2\n1,1,1\n"
    (result,) = run(content, *flags, "--weight", "w", "--json")
    found = result["metrics"]
    own = {"squared": found["brier"], "smooth": found["smce"], "bias": -0.15, "twice": -0.3, "odds": None}
    assert dict(list(found.items())[-5:]) == pytest.approx(own)
    assert not {"square", "slope"} & found.keys()
    assert "undefined" in result["omitted"]["odds"]
    assert "-0.1500" in run(content, *flags, "--weight", "w")


@pytest.mark.parametrize(
    ("definitions", "cause"),
    [
        (["square(x)=x^2", "m(S)=mean(sqare(v) for v, y in S) + square(1)"], "--where m: .*did you mean 'square'"),
        (["m(S)=c*smce(S)"], "holds c, which has no value"),
        (["m(S)=m(S)"], "recursive|itself"),
        (["a(S)=b(S)", "b(S)=a(S)"], "recursive|itself"),
        (["smce(S)=ece(S)"], "built-in"),
        (["m(S, k)=k*smce(S)"], "takes one sample"),
        (["c=2"], "does not depend on the sample"),
        (["m(S)=max(mean(h(v)**3 for v, y in S) for h in lipschitz(1, 1))"], "no method"),
        (["smce"], "takes the form"),
    ],
)
def test_a_definition_that_cannot_be_measured_is_refused(definitions, cause):
    with pytest.raises(InputError, match=cause):
        run("p,y\n0.2,0\n", *where(*definitions))


@pytest.mark.parametrize(("dce", "holds"), [((0.1, 0.2), True), ((0.2, 0.4), None), ((0.4, 0.5), False)])
def test_a_bound_is_judged_on_the_whole_range_of_a_metric(dce, holds):
    (bound,) = bounds_on({"dce": dce, "ece": (0.3, 0.3)})
    assert (bound.statement, bound.holds) == ("dce <= ece", holds)


def test_the_page_keeps_a_columns_name_as_text(tmp_path):
    name = r"$\bad{$ | <b>*x*</b> [a](b) 予測"
    run(f"{name},other,y\n0.2,0.1,0\n0.7,0.5,1\n", "--out", tmp_path / "new" / "my page.md")
    page = MarkdownIt("commonmark").enable("table").render((tmp_path / "new" / "my page.md").read_text("utf-8"))
    assert "| &lt;b&gt;*x*&lt;/b&gt; [a](b) 予測</td>" in page
    assert 'src="my%20page-2.png"' in page
    assert (tmp_path / "new" / "my page-1.png").read_bytes().startswith(b"\x89PNG")


def test_the_page_replaces_only_its_own_files(tmp_path):
    for content in ("p,y\n0.5,1\n", "p,y\n0.75,1\n"):
        run(content, "--out", tmp_path)
    assert "0.2500" in (tmp_path / "calibration.md").read_text("utf-8")
    (tmp_path / "notes.md").write_text("mine")
    with pytest.raises(InputError, match="not written by calverify"):
        run("p,y\n0.5,1\n", "--out", tmp_path / "notes.md")
    assert (tmp_path / "notes.md").read_text() == "mine"


def test_it_does_not_wait_on_a_terminal(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", terminal)
    with pytest.raises(InputError, match="give a file"):
        measure_file(None, Options(), None)


FORECASTS = "id,p,y\n" + "".join(f"{at},0.{at % 9 + 1},{at % 3 // 2}\n" for at in range(40))


def test_recalibrating_keeps_the_table_and_its_rows(tmp_path):
    out = tmp_path / "new" / "mended.csv"
    for _ in range(2):
        (result,) = run(FORECASTS + '"a,b",NA,1\n', "--recalibrate", out, "--json")
    table = pl.read_csv(out, null_values="NA")
    assert (table.columns, table.row(-1)) == (["id", "p", "y", "p_recalibrated"], ("a,b", None, 1, None))
    (again,) = run(out.read_bytes(), "--prob", "p_recalibrated", "--json")
    assert {name: again["metrics"][name] for name in ("smce", "brier")} == result["recalibration"]["after"]
    assert "Brier after" in run(FORECASTS, "--recalibrate", out)


def test_a_recalibrated_top_label_can_be_measured_again(tmp_path):
    content = "a;b;c;y\n" + "0,2;0,7;0,1;b\n0,1;0,3;0,6;a\n0,1;0,1;0,8;c\n" * 3
    (result,) = run(content, "--recalibrate", tmp_path / "m.csv", "--json")
    flags = "--prob", "top_label_confidence_recalibrated", "--label", "top_label_correct", "--json"
    (again,) = run((tmp_path / "m.csv").read_bytes(), *flags)
    assert again["metrics"]["smce"] == result["recalibration"]["after"]["smce"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("in.csv", "is the input"), ("link.csv", "is the input"), ("mine.csv", "not written by"), ("m.xlsx", "CSV")],
)
def test_recalibrating_overwrites_nothing_of_the_users(tmp_path, name, cause):
    for file in ("in.csv", "mine.csv"):
        (tmp_path / file).write_text(FORECASTS)
    (tmp_path / "link.csv").hardlink_to(tmp_path / "in.csv")
    with pytest.raises(InputError, match=cause):
        measure_file(tmp_path / "in.csv", Options(recalibrate=True), None, tmp_path / name)
    assert {file.read_text() for file in tmp_path.iterdir()} == {FORECASTS}


def test_a_comparison_is_on_the_rows_that_both_columns_have():
    content = "a,b,y\n0.2,0.4,0\n0.7,,1\n0.9,0.6,1\n,0.3,0\n0.5,0.5,1\n"
    done = CliRunner().invoke(app, ["measure", "-", "--json"], input=content)
    (pair,) = json.loads(done.stdout)["comparisons"]
    assert (pair["column"], pair["baseline"], pair["n"]) == ("b", "a", 3)
    assert pair["brier"]["difference"] == pytest.approx((0.32 - 0.05) / 3)
