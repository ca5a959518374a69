"""What the report says of a model, through `verify.calibration_report`."""

import json
import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.special import expit, logit, softmax
from scipy.stats import ttest_rel
from sklearn.metrics import brier_score_loss, log_loss

from verify import InputError, calibration_report, metrics

RANDOM, N = np.random.default_rng(0), 2000
CHANCE = RANDOM.uniform(0.05, 0.95, N).round(1).clip(0.05, 0.95)
Y = (RANDOM.random(N) < CHANCE).astype(int)
BOLD, TIMID = expit(3 * logit(CHANCE)), expit(logit(CHANCE) / 3)
Z = RANDOM.normal(0, 2, (300, 3)).round()
K = (Z + RANDOM.gumbel(size=Z.shape)).argmax(axis=1)
M, PETS = softmax(Z / 3, axis=1), np.array(["cat", "dog", "eel"])


def result(report):
    (found,) = json.loads(json.dumps(report.to_json(), allow_nan=False))["results"]
    return found


@pytest.mark.parametrize(
    ("p", "direction", "sides"),
    [
        (BOLD, "overconfident", ["low", "high"]),
        (TIMID, "underconfident", ["high", "low"]),
        (CHANCE, None, []),
        (CHANCE**2, "overconfident", ["low"]),
    ],
)
def test_it_says_which_way_and_where(p, direction, sides):
    report = calibration_report(Y, p)
    assert (report.direction, report.smce) == (direction, metrics.smce(Y, p))
    assert re.findall("are too (low|high)", str(report)) == sides
    assert re.findall("(?:over|under)confident", str(report).lower()) == [direction] * bool(direction)
    accuracy = np.mean(np.where(p == 0.5, 0.5, (p > 0.5) == Y))
    shown = map(float, re.search(r"confidence ([\d.]+), accuracy (0.\d+)", str(report)).groups())
    assert list(shown) == pytest.approx([np.maximum(p, 1 - p).mean(), accuracy], abs=1e-4)


def test_counts_say_what_their_rows_would():
    y, p, counts = [0, 1, 0, 1], [0.1, 0.1, 0.9, 0.9], [70, 30, 30, 70]
    counted = calibration_report(y, p, counts, counts=True, recalibrate=True)
    assert counted.direction == calibration_report(np.repeat(y, counts), np.repeat(p, counts)).direction is not None
    assert counted.recalibrated == pytest.approx([0.3, 0.3, 0.7, 0.7], abs=0.03)
    assert calibration_report(y, p, counts).direction is None


def test_the_other_classs_probability_is_noticed():
    assert "fall as the label rises" in str(calibration_report(Y, 1 - CHANCE))


@pytest.mark.parametrize(
    ("y_true", "y_prob", "options"),
    [
        (K, M, {}),
        (K + 1, M.astype(np.float32), {}),
        (PETS[K].tolist(), M, {}),
        (PETS[::-1][K], M, {"classes": PETS[::-1]}),
        (PETS[::-1][K], pl.DataFrame(M, schema=list(PETS[::-1]), orient="row"), {}),
        (np.eye(3)[K], M, {}),
        (2 - K, pl.DataFrame(M, schema=["p2", "p1", "p0"], orient="row"), {}),
        (
            pl.DataFrame(np.eye(3)[2 - K], schema=["y_eel", "y_dog", "y_cat"], orient="row"),
            pl.DataFrame(M, schema=["p_cat", "p_dog", "p_eel"], orient="row"),
            {},
        ),
        (K, Z / 3, {"logits": True}),
    ],
)
def test_many_classes(y_true, y_prob, options):
    report = calibration_report(y_true, y_prob, **options)
    assert report.smce == pytest.approx(metrics.smce(M.argmax(axis=1) == K, M.max(axis=1)), abs=1e-6)
    assert result(report)["model_losses"] == pytest.approx(
        {"brier": brier_score_loss(K, M), "log_loss": log_loss(K, M)}
    )
    assert report.direction == "underconfident"
    assert "Metrics of the top-label reduction" in str(report)


@pytest.mark.parametrize(
    ("y_true", "y_prob", "options"),
    [
        (Y, np.column_stack([1 - BOLD, BOLD]), {}),
        (2 * Y - 1, logit(BOLD), {"logits": True}),
        (PETS[1 - Y], BOLD, {"pos_label": "cat"}),
        (PETS[Y], BOLD, {"classes": PETS[:2]}),
    ],
)
def test_two_classes(y_true, y_prob, options):
    assert calibration_report(y_true, y_prob, **options).metrics["brier"] == pytest.approx(metrics.brier(Y, BOLD))


def test_models_are_compared_in_pairs():
    report = calibration_report(Y, {"good": CHANCE, "bold": BOLD, "copy": CHANCE})
    bold, copy = report.to_json()["comparisons"]
    assert bold["smce"]["difference"] == pytest.approx(report["bold"].smce - report["good"].smce)
    assert bold["brier"]["interval"] == pytest.approx(
        ttest_rel((Y - BOLD) ** 2, (Y - CHANCE) ** 2).confidence_interval()
    )
    assert copy["brier"]["interval"] == (0, 0)
    alike = calibration_report(Y, {"a": CHANCE**2, "b": CHANCE**1.9})
    assert alike["a"].interval[0] < alike["b"].smce
    assert alike.to_json()["comparisons"][0]["smce"]["interval"][1] < 0
    assert re.search(r"bold +brier .* good\n", str(report))
    assert re.search(r"copy +smCE .* cannot tell\n", str(report))
    with pytest.raises(InputError, match="choose one"):
        _ = report.smce


def test_no_row_is_mended_with_its_own_label():
    flipped = np.append(1 - Y[0], Y[1:])
    report, other = (calibration_report(y, BOLD, recalibrate=True) for y in (Y, flipped))
    assert report.recalibrated[0] == other.recalibrated[0]
    assert (report.recalibrated != other.recalibrated).any()
    found = result(report)["recalibration"]
    assert found["after"] == {name: getattr(metrics, name)(Y, report.recalibrated) for name in ("smce", "brier")}
    assert found["after"]["brier"] < found["before"]["brier"] - 0.01
    assert "keep it as it is" in str(calibration_report(Y, CHANCE, recalibrate=True))


def test_the_bounds_are_shown_on_request():
    report = calibration_report(Y, BOLD)
    assert "Eq 3" not in str(report)
    assert result(report)["bounds"][0]["source"] == "Eq 3"
    assert "Eq 3" in str(calibration_report(Y, BOLD, bounds=True))


def test_many_columns_get_a_line_each():
    models = {f"model{at}": CHANCE[:30] ** (1 + at / 10) for at in range(8)}
    lines = str(calibration_report(Y[:30], models, where={"bias(S)": "mean(y - v for v, y in S)"})).splitlines()
    assert [sum(name in line for line in lines) for name in models] == [1] * 8
    assert lines[1].endswith(f"{np.mean(Y[:30] - CHANCE[:30]):.4f}")


def test_the_diagram_comes_first_and_the_second_plot_is_the_correction(monkeypatch):
    drawings = []
    monkeypatch.setattr("verify.measure.plots.to_png", lambda drawing: drawings.append(drawing) or b"")
    shown = calibration_report(Y, BOLD)._repr_markdown_()
    assert shown.split("\n\n")[1].startswith("![Reliability diagram")
    (axes,) = (axes for axes in drawings[0].axes if "correction" in axes.get_title())
    v, h = axes.lines[1].get_data()
    assert h == pytest.approx(metrics.witness(Y, BOLD, metric="pgap")(v))


@pytest.mark.parametrize(
    ("y_true", "y_prob", "options", "cause"),
    [
        (CHANCE, Y, {}, "swapped"),
        (Y[1:], CHANCE, {}, "unequal lengths"),
        ([], [], {}, "empty"),
        ([[0], [1, 1]], [0.1, 0.2], {}, "differ in shape"),
        ([0, None], [0.1, 0.2], {"pos_label": 0}, r"y_true\[1\] is None"),
        ([0, 1], [0.1, np.nan], {}, r"y_prob\[1\] is NaN"),
        (Y, logit(CHANCE), {}, "logits=True"),
        (PETS[Y], CHANCE, {}, "pos_label"),
        (PETS[Y], CHANCE, {"pos_label": "eel"}, "pos_label is 'eel'"),
        (Y, np.column_stack([CHANCE, BOLD]), {}, "give a dict"),
        (PETS[K % 2], M, {}, "classes=model.classes_"),
        (K % 2, M, {}, "classes=model.classes_"),
        (K, M, {"classes": [0, 1, 5]}, "is 2, but the classes"),
        (Y, CHANCE, {"bins": 0}, "bins is 0"),
        (Y[:3], CHANCE[:3], {"recalibrate": True}, "at least 5 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(y_true, y_prob, options, cause):
    with pytest.raises(InputError, match=cause):
        calibration_report(y_true, y_prob, **options)


def test_the_example_in_the_docs():
    page = (Path(__file__).parents[2] / "docs" / "measure.md").read_text(encoding="utf-8")
    names = {}
    exec(page.split("```python")[1].split("```")[0], names)
    assert len(names["report"].recalibrated) == 897
