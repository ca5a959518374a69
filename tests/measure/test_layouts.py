"""Each layout gives the right sample, or a refusal whose advice leads to it."""

import io
import json
import re
import shlex
from unittest import mock

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from scipy.special import logit, softmax
from typer.testing import CliRunner

from verify import InputError, metrics
from verify.cli.commands.common import Answer, Exit
from verify.cli.main import app
from verify.measure.reader.predictions import read_predictions

RANDOM, N = np.random.default_rng(0), 60
P = RANDOM.uniform(0.02, 0.98, N)
Y, CUT, TOP = (RANDOM.random(N) < P**2).astype(int), (P > 0.5).astype(int), np.maximum(P, 1 - P)
Z = RANDOM.normal(0, 1.5, (N, 3))
M = softmax(Z, axis=1)
K, BEST = (Z + RANDOM.gumbel(size=Z.shape)).argmax(axis=1), M.argmax(axis=1)
PETS, GRADES, NOISE = (
    np.array(["cat", "dog", "sea lion"]),
    np.array(["none", "mild", "severe"]),
    RANDOM.integers(0, 2, N),
)
HOME_WON, HOT = (K == 0).astype(int), np.eye(3, dtype=int)[K]

EVENT, CONFIDENCE = metrics.smce(Y, P), metrics.smce(Y == CUT, TOP)
TOP_LABEL, FIRST_CLASS = metrics.smce(K == BEST, M.max(axis=1)), metrics.smce(K == 0, M[:, 0])


def table(heading, *columns):
    cells = [part for column in columns for part in (column.T if np.ndim(column) == 2 else [column])]
    return pl.DataFrame(dict(zip(heading.split(","), cells, strict=True))).write_csv().encode()


def saved(write):
    content = io.BytesIO()
    write(content)
    return content.getvalue()


def read(content, flags=""):
    with mock.patch("verify.cli.commands.measure.measure_file", return_value=Answer(Exit.AS_EXPECTED, "", {})) as run:
        CliRunner().invoke(app, ["measure", *shlex.split(flags)], catch_exceptions=False)
    return read_predictions(content, run.call_args.args[1])


def smce(content, flags=""):
    (sample,) = read(content, flags).samples
    assert sample.dropped == 0
    return pytest.approx(metrics.smce(*sample.arrays), abs=1e-7)


READ = {
    "a confidence": (table("true_label,pred_label,confidence", Y, CUT, TOP), "", CONFIDENCE),
    "a confidence called y_prob": (table("y_true,y_pred,y_prob", Y, CUT, TOP), "", CONFIDENCE),
    "a confidence that is named": (table("y,pred,conf", Y, CUT, TOP), "--prob conf --label y", CONFIDENCE),
    "a confidence beside correct": (table("label,pred,confidence,correct", Y, CUT, TOP, Y == CUT), "", CONFIDENCE),
    "correct, named": (table("label,pred,confidence,ok", Y, CUT, TOP, Y == CUT), "--label ok", CONFIDENCE),
    "correct, and no true class": (table("pred,confidence,correct", CUT, TOP, Y == CUT), "", CONFIDENCE),
    "a confidence in words": (table("gold,prediction,score", PETS[Y], PETS[CUT], TOP), "", CONFIDENCE),
    "a confidence spelled otherwise": (table("actual,predicted,probability", Y, CUT == 1, TOP), "", CONFIDENCE),
    "a probability called confidence": (table("label,pred,confidence", Y, CUT, P), "", EVENT),
    "decisions at another threshold": (table("label,pred,p", Y, (P > 0.8).astype(int), P), "", EVENT),
    "many classes and a confidence": (table("label,pred,confidence", K, BEST, M.max(axis=1)), "", TOP_LABEL),
    "the same, with a feature": (table("pet,guess,conf,old", PETS[K], PETS[BEST], M.max(axis=1), NOISE), "", TOP_LABEL),
    "the same, with none": (table("label,pred,confidence", GRADES[K], GRADES[BEST], M.max(axis=1)), "", TOP_LABEL),
    "everything": (table("label,pred,confidence,p0,p1,p2", K, BEST, M.max(axis=1), M), "", TOP_LABEL),
    "classes beside other numbers": (table("y,a,b,c,loss", K, M, P), "", TOP_LABEL),
    "tidymodels": (table(".pred_class,.pred_cat,.pred_dog,.pred_sea lion,pet", PETS[BEST], M, PETS[K]), "", TOP_LABEL),
    "classes with underscores": (table("p_cat,p_dog,p_sea_lion,pet,old", M, PETS[K], NOISE), "", TOP_LABEL),
    "a class called none": (table("label,p_none,p_mild,p_severe", GRADES[K], M), "", TOP_LABEL),
    "a class that is never predicted": (table("label,p0,p1,p2,p3", K, M, np.zeros(N)), "", TOP_LABEL),
    "one class of many": (table("label,p_none,p_mild,p_severe", GRADES[K], M), "--prob p_none", FIRST_CLASS),
    "one class, chosen": (table("label,p_cat,p_dog,p_sea_lion", PETS[K], M), "--positive cat", FIRST_CLASS),
    "one class, alone": (table("label,p_cat", PETS[K], M[:, 0]), "", FIRST_CLASS),
    "one class, by its letter": (
        table("home,draw,away,ftr", M, np.array([*"HDA"])[K]),
        "--prob home --label ftr --positive H",
        FIRST_CLASS,
    ),
    "the class 0": (table("truth,.pred_0", Y, 1 - P), "", EVENT),
    "the class no": (table("y,P(no)", Y, 1 - P), "", EVENT),
    "the class 0, named": (table("p0,p1,y", 1 - P, P, Y), "--prob p0", EVENT),
    "both classes": (table("prob_1,prob_0,y", P, 1 - P, Y), "", EVENT),
    "both classes, in words": (table("Yes,No,churn", P, 1 - P, np.array(["No", "Yes"])[Y]), "", EVENT),
    "model 0": (table("pred_0,pred_1,y", P, P**2, Y), "--prob pred_0", EVENT),
    "a heading overruled": (table("y,p_0", Y, P), "--positive 1", EVENT),
    "one of two logits": (table("logit_0,logit_1,y", Z[:, 0], Z[:, 0] + logit(P), Y), "--logits --prob logit_1", EVENT),
    "one-hot": (table("p_a,p_b,p_c,y_c,y_b,y_a", M, HOT[:, ::-1]), "", TOP_LABEL),
    "one-hot, named": (table("a,b,c,u,v,w", M, HOT), "--label u --label v --label w", TOP_LABEL),
    "one-hot, one class": (table("p_a,p_b,p_c,y_a,y_b,y_c", M, HOT), "--label y_a", FIRST_CLASS),
    "one-hot booleans": (table("cat_prob,dog_prob,cow_prob,is_cat,is_dog,is_cow", M, HOT == 1), "", TOP_LABEL),
    "a logit beside its probability": (table("logit,prob,label", logit(P), P, Y), "", EVENT),
    "the same, as logits": (table("logit,prob,label", logit(P), P, Y), "--logits", EVENT),
    "logits in order": (table("logit_a,logit_b,logit_c,label", Z, K), "--logits", TOP_LABEL),
    "decisions of another task": (table("died,pred_sex,p", Y, NOISE, P), "", EVENT),
    "numbered classes beside a flag": (
        table("digit,pred,confidence,old", K, BEST, M.max(axis=1), NOISE),
        "",
        TOP_LABEL,
    ),
    "a model that is always right": (table("label,pred,p", CUT, CUT, P), "", metrics.smce(CUT, P)),
    "one-hot, in another order": (
        table("prob1,prob2,probtie,prob1_outcome,prob2_outcome,probtie_outcome", M, HOT),
        "--prob probtie --prob prob1 --prob prob2",
        TOP_LABEL,
    ),
    "a feature called actual": (table("actual_days,prob,default", np.arange(N) % 17, P, Y), "", EVENT),
    "lists in CSV": (table("probs,label", [str(row) for row in M.tolist()], K), "", TOP_LABEL),
    "NumPy's lists in CSV": (table("probs,label", [str(row) for row in M], K), "--prob probs", TOP_LABEL),
    "lists in Parquet": (saved(pl.DataFrame({"logits": Z.tolist(), "y": K}).write_parquet), "--logits", TOP_LABEL),
    "JSON by class": (
        "\n".join(
            json.dumps({"p": dict(zip(PETS, m, strict=True)), "y": y}) for m, y in zip(M, PETS[K], strict=True)
        ).encode(),
        "",
        TOP_LABEL,
    ),
    "npz": (saved(lambda file: np.savez(file, probs=M, labels=PETS[K], classes=PETS)), "", TOP_LABEL),
    "npz, one-hot": (saved(lambda file: np.savez(file, y_prob=M, y_true=HOT)), "", TOP_LABEL),
    "npz with no names": (saved(lambda file: np.savez(file, M, K)), "", TOP_LABEL),
}

ADVISED = {
    "three outcomes and a yes or no": (table("home,draw,away,home_won", M, HOME_WON), "", FIRST_CLASS),
    "the same, numbered": (table("p1,p0,p2,won", M, HOME_WON), "", FIRST_CLASS),
    "the same, beside a rating": (table("home,draw,away,form,won", M, P, HOME_WON), "", FIRST_CLASS),
    "labels in another order": (table("home,draw,away,result", M, np.array([1, 0, 2])[K]), "", TOP_LABEL),
    "decisions with no usual name": (table("gold,output,confidence", Y, CUT, TOP), "", CONFIDENCE),
    "correct, or the label": (table("label,confidence,correct", Y, TOP, Y == CUT), "", CONFIDENCE),
    "one one-hot column": (table("p_a,p_b,p_c,y_a,y_b,y_c", M, HOT), "--top-label --label y_a", TOP_LABEL),
    "an event for each column": (table("p_rain,p_wind,rain,wind", P, TOP, Y, NOISE), "", EVENT),
    "two models of many classes": (table("y,a_0,a_1,a_2,b_0,b_1,b_2", K, M, softmax(2 * Z, axis=1)), "", TOP_LABEL),
    "chances that sum to less": (table("home,draw,away,home_won", M * [1, 0.8, 0.8], HOME_WON), "", FIRST_CLASS),
    "a label that may be a class": (table("draw,home,away,y", M[:, [1, 0, 2]], HOME_WON), "", FIRST_CLASS),
    "decisions called label": (
        table("label,score,gold", np.array(["NEGATIVE", "POSITIVE"])[CUT], TOP, Y),
        "--label gold",
        CONFIDENCE,
    ),
    "answers graded by meaning": (table("gold,prediction,confidence,correct", PETS[K], PETS[BEST], P, Y), "", EVENT),
    "decisions that may be of another task": (table("label,pred_mood,p", Y, CUT, TOP), "", CONFIDENCE),
    "predictions called target": (table("target,fraud", P, Y), "", EVENT),
    "two logits": (table("logit_0,logit_1,label", Z[:, 0], Z[:, 0] + logit(P), Y), "", EVENT),
    "two scores": (table("out0,out1,label", Z[:, 0], Z[:, 0] + logit(P), Y), "--logits", EVENT),
    "many logits": (table("id,logit_cat,logit_dog,logit_sea_lion,label", np.arange(N), Z, PETS[K]), "", TOP_LABEL),
    "many logits in npz": (saved(lambda file: np.savez(file, logits=Z, labels=K)), "", TOP_LABEL),
    "a log-probability": (table("id,logprob,correct", np.arange(N), np.log(P), Y), "", EVENT),
    "the same, with no name": (table("score,correct", np.log(P), Y), "", EVENT),
    "many log-probabilities": (table("cat,dog,sea lion,label", np.log(M), PETS[K]), "", TOP_LABEL),
    "percentages": (table("id,chance,rained", np.arange(N), 100 * P, Y), "", EVENT),
    "a confidence in percent": (table("id,label,pred,confidence", np.arange(N), Y, CUT, 100 * TOP), "", CONFIDENCE),
    "many percentages": (table("id,cat,dog,sea lion,label", np.arange(N), 100 * M, PETS[K]), "", TOP_LABEL),
}


@pytest.mark.parametrize(("content", "flags", "right"), READ.values(), ids=READ)
def test_a_layout_is_read(content, flags, right):
    assert smce(content, flags) == right


@pytest.mark.parametrize(("content", "flags", "right"), ADVISED.values(), ids=ADVISED)
def test_the_first_advice_of_a_refusal_gives_the_right_number(content, flags, right):
    with pytest.raises(InputError) as refusal:
        read(content, flags)
    advice = re.search(r"[Gg]ive (--[^;]*)", str(refusal.value))
    assert advice, refusal.value
    assert smce(content, f"{flags} {advice[1]}") == right


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (table("id,probability,pred_label", np.arange(N), P, CUT), "", "no column holds the true labels"),
        (table("p,label", P, CUT), "", "cut at 0.5 in every row.*--label label"),
        (table("p,pred,correct", P, CUT, Y == CUT), "", "says only whether that was right"),
        (table("label,score", CUT, TOP), "", "no value in column 'score' is below 0.5"),
        (table("confidence,wrong", TOP, Y != CUT), "", "not clear what column"),
        (table("probs,label", [str(row) for row in M], PETS[K]), "", "Name each column after its class"),
        (table("id,target", np.arange(N), P), "", "'target' holds fractions"),
        (table("home,draw,away,home_won", M, HOME_WON), "--top-label", "--prob home$"),
        (table("label,pred,confidence", K, PETS[BEST], M.max(axis=1)), "", "not spelled as the labels"),
        (table("y,pred,p", Y, (P > 0.6).astype(int), TOP), "--predicted pred --positive 1", "not both"),
        (table("logprob,y", np.log(P), Y), "--logits", "log-probabilities, not logits"),
        (table("p,y", np.append(P[1:], 1.5), Y), "", "above 1.*correct such cells, or empty them$"),
        (table("p,y", np.append(P[1:], 1.00001), Y), "", "above 1"),
        (table("p_a,p_b,y_a,y_b", P, 1 - P, Y, CUT), "--label y_a --label y_b", "exactly one class"),
        (table("p,y", P, GRADES[K]), "--positive severe", "is a third label"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_measured_is_refused(content, flags, cause):
    with pytest.raises(InputError, match=cause):
        read(content, flags)


@pytest.mark.parametrize(
    ("content", "flags", "note"),
    [
        (table("baseline,a,b,y", np.zeros(N), P, TOP, Y), "", "Not measured: 'baseline'"),
        (b"p,y\n-1e-9,0\n1.0000000000000002,1\n", "", r"clipped \(2 in all\)"),
        (table("p,y", P, Y), "--percent", "leave out --percent"),
        (table("z,y", np.log(P), Y), "--logits", "--log-probs"),
        (table("logit_ham,logit_spam,y", Z[:, :2], Y), "--logits --prob logit_spam", "give --softmax"),
        (table("p,y", P, ["N/A", *PETS[Y[1:]]]), "--positive dog", "'N/A' is taken for a missing value"),
        (table("p,label", P, CUT), "--label label", "mean nothing unless"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_doubt_is_noted(content, flags, note):
    assert re.search(note, " ".join(read(content, flags).notes))


def test_each_confidence_goes_with_its_own_decisions():
    content = table("label,pred_a,conf_a,pred_b,conf_b", Y, CUT, TOP, NOISE, TOP[::-1])
    found = [metrics.smce(*sample.arrays) for sample in read(content).samples]
    assert found == pytest.approx([CONFIDENCE, metrics.smce(Y == NOISE, TOP[::-1])])


def test_none_is_missing_where_no_column_is_named_for_it():
    (sample,) = read(table("label,p_cat,p_dog,p_sea_lion", ["none", *PETS[K][1:]], M)).samples
    assert sample.dropped == 1


def test_dropped_labels_do_not_hide_their_column():
    outcomes = ["annulled"] * 10 + ["ambiguous"] * 10 + [["no", "yes"][y] for y in Y[20:]]
    flags = "--drop-label annulled --drop-label ambiguous"
    (sample,) = read(table("Question,Probability Yes,Resolution", np.arange(N), P, outcomes), flags).samples
    assert sample.y_true.tolist() == Y[20:].tolist()


def workbook(number_format="General", extra=7, extra_format="General", has_hidden_sheet=False):
    def write(file):
        with xlsxwriter.Workbook(file) as book:
            for name in ["data", "old"][: 1 + has_hidden_sheet]:
                sheet = book.add_worksheet(name)
                sheet.write_column(0, 0, ["p", *P], book.add_format({"num_format": number_format}))
                sheet.write_column(0, 1, ["y", *Y])
                sheet.write_column(0, 2, ["time", extra], book.add_format({"num_format": extra_format}))
            if has_hidden_sheet:
                sheet.hide()

    return saved(write)


@pytest.mark.parametrize("number_format", ["0%", "0.0%"])
def test_cells_that_show_as_percentages_are_not_divided_again(number_format):
    content = workbook(number_format)
    assert smce(content) == EVENT
    with pytest.raises(InputError, match="Leave out --percent"):
        read(content, "--percent")
    assert smce(workbook(), "--percent") == metrics.smce(Y, P / 100)


def test_a_hidden_sheet_is_passed_over():
    assert "Skipped sheet 'old': it is hidden." in read(workbook(has_hidden_sheet=True)).notes


@pytest.mark.parametrize("extra", [1735689600, -1735689600, 1e300])
def test_a_cell_that_cannot_be_converted_is_named(extra):
    with pytest.raises(InputError, match=r"sheet 'data': row \d has a cell that is formatted as a date or a time"):
        read(workbook(extra=extra, extra_format="[h]:mm"))
