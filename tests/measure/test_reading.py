"""Files as people save them give the sample that a clean one does, or an error that names the place."""

import gzip
import io
import math
import zipfile

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from verify.language.errors import InputError
from verify.measure.options import Options
from verify.measure.reader.predictions import read_predictions

CLEAN = ([0.2, 0.7, 0.9], [0, 1, 1])
ROWS = [["p", "y"], [0.2, 0], [0.7, 1], [0.9, 1]]


def read(content, **options):
    return read_predictions(content.encode() if isinstance(content, str) else content, Options(**options))


def pairs(content, **options):
    (sample,) = read(content, **options).samples
    return sample.y_prob.tolist(), sample.y_true.tolist()


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def parquet(**columns):
    content = io.BytesIO()
    pl.DataFrame(columns).write_parquet(content)
    return content.getvalue()


def arrays(**named):
    content = io.BytesIO()
    np.savez(content, **named)
    return content.getvalue()


def archive(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, text in files.items():
            zipped.writestr(name, text)
    return content.getvalue()


SAVED = {
    "tabs": "p\ty\n0.2\t0\n0.7\t1\n0.9\t1",
    "tabs and decimal commas": "p\ty\n0,2\t0\n0,7\t1\n0,9\t1\n",
    "semicolons": "p;y\r\n0,2;0\r\n0,7;1\r\n0,9;1\r\n",
    "carriage returns": "p,y\r0.2,0\r0.7,1\r0.9,1\r",
    "aligned with spaces": "  p     y\n 0.2    0\n 0.7    1 \n 0.9    1\n",
    "a declared separator": "sep=;\np;y\n0.2;0\n0.7;1\n0.9;1\n",
    "a byte order mark": "\ufeffp,y\n0.2,0\n0.7,1\n0.9,1\n",
    "UTF-16": "p\ty\n0.2\t0\n0.7\t1\n0.9\t1\n".encode("utf-16"),
    "UTF-16 with no mark": "p,y\n0.2,0\n0.7,1\n0.9,1\n".encode("utf-16-be"),
    "Windows-1252": "ville,p,y\nOrléans,0.2,0\nNîmes,0.7,1\nSète,0.9,1\n".encode("cp1252"),
    "Windows-1252 in a label": "p;y\n0,2;no\n0,7;sí\n0,9;sí\n".encode("cp1252"),
    "UTF-32": "p,y\n0.2,0\n0.7,1\n0.9,1\n".encode("utf-32"),
    "another encoding in an unused column": "city,p,y\n東京、大阪,0.2,0\n京都,0.7,1\n奈良,0.9,1\n".encode("shift-jis"),
    "DOS's end of file": "p,y\r\n0.2,0\r\n0.7,1\r\n0.9,1\r\n\x1a",
    "JSON Lines": '{"p": 0.2, "y": false, "t": NaN}\r\n\r\n{"y": true, "p": 0.7}\n{"p": "0.9", "y": 1, "t": "\\ud83d"}',
    "JSON records": '\ufeff[\n {"out": {"p": 0.2}, "y": 0},\n {"out": {"p": 0.7}, "y": 1},{"out": {"p": 0.9}, "y": 1}]',
    "JSON records under a key": '{"n": 3, "rows": [{"p": 0.2, "y": 0}, {"p": 0.7, "y": 1}, {"p": 0.9, "y": 1}]}',
    "pasted JSON": '```json\n// mine\n[{"p": 0.2, "y": 0}, {"p": 0.7, "y": 1}, {"p": 0.9, "y": 1}]\n```\n',
    "pandas' split JSON": '{"columns": ["p", "y"], "index": [0, 1, 2], "data": [[0.2, 0], [0.7, 1], [0.9, 1]]}',
    "JSON columns": '{"model": "a", "y_prob": [0.2, 0.7, 0.9], "y_true": [0, 1, 1]}',
    "pandas' JSON": '{"p": {"0": 0.2, "1": 0.7, "2": 0.9}, "y": {"0": 0, "1": 1, "2": 1}}',
    "npz": arrays(probs=np.float32(CLEAN[0])[:, None], labels=CLEAN[1], seed=1, losses=[0.5, 0.4]),
    "zip": archive({"run/": "", "run/m.csv": "p,y\n0.2,0\n0.7,1\n0.9,1\n", "__MACOSX/._m.csv": "", "README.txt": "Hi"}),
    "a zipped workbook": archive({"m.xlsx": workbook(data=ROWS)}),
    "lists of one number": "p,y\n[0.2],0\n[0.7],1\n[0.9],1\n",
    "gzip": gzip.compress(b"p,y\n0.2,0\n0.7,1\n0.9,1\n", mtime=0),
    "quotes": '"p","y"\n"0,2","0"\n"0,7","1"\n"0,9","1"\n',
    "spaces before quotes": 'name, p, y\n"a, b", "0.2", 0\n"c", "0.7" , 1\n"d", 0.9\xa0, 1\n',
    "stray quotes": 'item,p,y\n5" disk,0.2,0\n3" disk,0.7,1\ntape,0.9,1\n',
    "a line break in a cell": 'note,p,y\n"a\nb",0.2,0\nc,0.7,1\nd,0.9,1\n',
    "semicolons in a cell": "ids,p,y\n1;2;3;4,0.2,0\n5;6;7;8,0.7,1\n1;2;3;5,0.9,1\n",
    "titles": "Model A, run 3, May\n\nThreshold;0,5\n\np;y\n0,2;0\n0,7;1\n0,9;1\n",
    "padded titles": "Results,,\nRun,3,\n,,\nid,risk,died\na,0.2,0\nb,0.7,1\nc,0.9,1\n",
    "units": "risk,died\n(%),(0/1)\n20%,0\n70 %,1\n90.0%,1\n",
    "no units": "p,y\n-,-\n0.2,0\n0.7,1\n0.9,1\n",
    "empty rows and columns": "\n,p,,y,\n,0.2,,0,\n\n,,,,\n   \n,0.7,,1,\n,0.9,,1,\n\n",
    "comments": "# made by a script\np,y\n0.2,0\n# second half\n0.7,1\n0.9,1\n",
    "totals and notes": "id,p,y\na,0.2,0\nb,0.7,1\nc,0.9,1\nMean,0.6,1\n\nSource: the lab, 2020\nAll rights reserved\n",
    "files joined": "p,y\n0.2,0\np,y\n0.7,1\n0.9,1\n",
    "pandas' index": ",p,y\n0,0.2,0.0\n1,0.7,1.0\n2,0.9,1.0\n",
    "pandas' numbered columns": ",0,1\n0,0.2,0\n1,0.7,1\n2,0.9,1\n",
    "R's write.csv": '"","p","y"\n"1",0.2,FALSE\n"2",0.7,TRUE\n"3",0.9,TRUE\n',
    "R's write.table": '"p" "y"\n"1" 0.2 0\n"2" 0.7 1\n"3" 0.9 1\n',
    "NumPy's savetxt": "# p,y\n2.0e-01,0.0e+00\n7.0e-01,1.0e+00\n9.0e-01,1.0e+00\n",
    "NumPy's savetxt with spaces": "# p y\n2.0e-01 0.0e+00\n7.0e-01 1.0e+00\n9.0e-01 1.0e+00\n",
    "Markdown": "| p | y |\n|---|---|\n| 0.2 | 0 |\n| 0.7 | 1 |\n| 0.9 | 1 |\n",
    "no header": "0.2,0\n0.7,1\n0.9,1\n",
    "no header, under a title": "Results\n0;0,2\n1;0,7\n1;0,9\n",
    "exponents with commas": "p;y\n2,0E-01;0\n7,0E\u221201;1\n,9;1\n",
    "words": "P , Y\n0.2,No\n0.7, yes\n0.9,YES\n",
    "signs": "p,y\n0.2,\u22121\n0.7,+1\n0.9,1\n",
    "hard decisions too": "y_pred,y_prob,y_true\n0,0.2,0\n1,0.7,1\n1,0.9,1\n",
    "Parquet": parquet(p=pl.Series(CLEAN[0], dtype=pl.Float32), y=[False, True, True], tags=[[1], [2], []]),
    "xlsx": workbook(about=[["Read me"]], empty=[], data=[["Title"], [], *ROWS, ["Total", 2], ["As of May"]]),
    "xlsx with text": workbook(data=[[None, "p", "y"], [None, "0,2", False], [None, "70%", True], [None, 0.9, True]]),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_reads_as_the_clean_one(content):
    assert pairs(content) == CLEAN
    assert read(content).samples[0].dropped == 0


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("p,y\n0.2,1\n0.7,2\n0.9,2\n", {"positive": "2.0"}),
        ("p,kind\n0.2,cat\n0.7,Dog\n0.9,dog\n", {"positive": "DOG"}),
        ("p,y\n0.2,none\n0.7,severe\n0.9,severe\n", {"positive": "severe"}),
        ("p,y\n0.2,1\n0.7,0\n0.9,0\n", {"positive": "0"}),
        ("p,y\n0.2,0\n0.5,0.5\n0.7,1\n0.9,1\n", {"drop_labels": ["0.5"]}),
        ("p,y\n20,0\n70,1\n90,1\n", {"percent": True}),
        ("p,p,y\n0.5,0.2,0\n0.5,0.7,1\n0.5,0.9,1\n", {"probs": ["2"]}),
        ("My Prob,a,b\n0.2,0,1\n0.7,1,0\n0.9,1,0\n", {"probs": ["my_prob"], "label": "A"}),
        ("0,1\n0.2,0\n0.7,1\n0.9,1\n", {"header": 1}),
        (workbook(train=ROWS[:2], test=ROWS), {"sheet": "Test"}),
    ],
    ids=lambda value: "" if isinstance(value, str | bytes) else str(value),
)
def test_an_option_settles_what_is_ambiguous(content, options):
    assert pairs(content, **options) == CLEAN


@pytest.mark.parametrize("name", ["a line break in a cell", "stray quotes", "aligned with spaces", "R's write.table"])
def test_a_long_text_is_read_piece_by_piece(name, monkeypatch):
    monkeypatch.setattr("verify.measure.reader.delimited._PIECE_CHARACTERS", 1)
    assert pairs(SAVED[name]) == CLEAN


def test_missing_values_are_counted_for_each_column():
    samples = read("a,b,y\n0.2,NA,0\n0.7,,1\n0.9,0.6,1\n0.5,0.5,#N/A\nnan,0.3,0\n0.4\n").samples
    assert [(s.name, s.y_prob.tolist(), s.dropped) for s in samples] == [("a", CLEAN[0], 3), ("b", [0.6, 0.3], 4)]


def test_skipped_rows_are_named():
    notes = read("Title\n\np,y\n0.2,0\n0.7,1\n\nTotal,1\n").notes
    assert notes == ["Skipped row 1: above the table.", "Skipped row 7: totals or notes."]


def test_a_last_row_is_no_total_if_its_name_is_one_of_many():
    assert pairs("film,p,y\nUp,0.2,0\nHer,0.7,1\nTotal Recall,0.9,1\n") == CLEAN
    assert pairs("pooling,p,y\nmean,0.2,0\nmax,0.7,1\nmean,0.9,1\n") == CLEAN


@pytest.mark.parametrize(
    ("content", "weights"),
    [
        ('p,y,w\n0.2,0,"1,234"\n0.7,1,2.5\n', [1234, 2.5]),
        ("p;y;w\n0,2;0;1.234\n0,7;1;1 000,5\n", [1234, 1000.5]),
        ("p;y;w\n0,2;0;1,234\n0,7;1;2\n", [1.234, 2]),
        (workbook(data=[["p", "y", "w"], [0.2, 0, 1.234], [0.7, 1, "1\xa0000,5"]]), [1.234, 1000.5]),
        (parquet(p=[0.2, 0.7], y=[0, 1], w=[1.234, 2]), [1.234, 2]),
    ],
    ids=["commas", "points", "decimal commas", "xlsx", "Parquet"],
)
def test_the_tables_decimal_mark_tells_how_to_read_a_weight(content, weights):
    assert read(content, weight="w").samples[0].weights.tolist() == weights


def test_logits_and_their_rounding():
    assert pairs("z,y\n0,0\n\u2212inf,0\n1,1\n", logits=True)[0] == pytest.approx([0.5, 0, 1 / (1 + math.exp(-1))])
    assert "round to 0 or 1" in read("z,y\n50,0\n-1.5,1\n", logits=True).notes[0]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("label,p_dog,p_cat,p_cow\ncat,0.2,0.7,0.1\ndog,0.1,0.3,0.6\ncow,0.1,0.1,0.8\n", {}),
        ("a,b,c,y\n0.2,0.7,0.1,1\n0.1,0.3,0.6,0\n0.1,0.1,0.8,2\n", {}),
        ("0,1,2,label\n0.2,0.7,0.1,1\n0.1,0.3,0.6,0\n0.1,0.1,0.8,2\n", {}),
        ("a,b,c,y\n0.2,0.7,0.1,2\n0.1,0.3,0.6,1\n0.1,0.1,0.8,3\n", {"probs": ["a", "b", "c"]}),
        ("no,yes,y\n0.3,0.7,yes\n0.6,0.4,yes\n0.8,0.2,no\n", {"top_label": True}),
    ],
)
def test_many_classes_reduce_to_the_top_label(content, options):
    assert pairs(content, **options) == ([0.7, 0.6, 0.8], [1, 0, 1])
    assert "Top-label reduction" in read(content, **options).notes[-1]


def test_the_logits_of_many_classes_go_through_softmax():
    probs, labels = pairs("a,b,c,y\n0.5,0.5,1.5,c\n1.5,0.5,0.5,b\n", logits=True, top_label=True)
    assert (probs, labels) == (pytest.approx([math.e / (math.e + 2)] * 2), [1, 0])


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "no rows"),
        ("p,y\n", {}, "no rows"),
        ("p,y\nNA,1\n", {}, "no rows are left"),
        ("p,y\n0.2,0\n1.5,1\n", {}, "row 3, column 'p': '1.5' is above 1.*--logits"),
        ("sep=,\nTitle\n\np,y\n\n0.2,0\n-0.1,1\n", {}, "row 7, column 'p': '-0.1' is negative"),
        ('n,p,y\n"a\n\nb",0.2,0\nc,0.5x,1\n', {}, "row 5, column 'p': '0.5x' is not a number"),
        ("p,y\nabc,yes\n0.2,no\n0.3,no\n", {}, "row 2, column 'p': 'abc' is not a number"),
        ("p,y\n0.2,0\ninf,1\n", {}, "row 3, column 'p'"),
        ("p,y\n20,0\n70,1\n", {}, "--percent"),
        ("p,y\n20%,0\n70%,1\n", {"percent": True}, "a percentage already"),
        ("p,y\n0.2,0\n0.3,2\n0.3,2\n0.7,1\n", {}, "row 3, column 'y': '2' is a third label"),
        ("p,y\n0.2,0\n0.3,-1\n0.7,1\n", {}, "row 3, column 'y': '-1' is a third label"),
        ("p,y\n0.2,a\n0.3,b\n0.7,a\n0.1,c\n", {"positive": "a"}, "row 5, column 'y': 'c' is a third label"),
        ("p,y\n0.2,1\n0.7,2\n", {}, "row 3, column 'y'.*--positive"),
        ("p,y\n0.2,cat\n0.7,dog\n", {"positive": "cow"}, "holds 'cat', 'dog'"),
        ("p,y\n0.2,0\n0.7,1\n", {"probs": ["y"], "label": "p"}, "row 2, column 'p'.*swapped"),
        ("p,y\n0.2,0\n0.7,1\n", {"probs": ["q"]}, "no column 'q'. The columns are 'p', 'y'"),
        ("p,y\n0.2,0\n0.7,1\n", {"probs": ["p"], "label": "p"}, "two roles"),
        ("p,a,b\n0.2,0,1\n0.7,1,1\n", {}, "labels could be in 'a', 'b'"),
        ("p1,p2,y\n0.8,0.2,0\n0.3,0.7,1\n", {}, "predictions could be in 'p1', 'p2'"),
        ("p,p,y\n0.5,0.2,0\n0.5,0.7,1\n", {}, "columns 1 and 2 are each called 'p'"),
        ("0,1\n0.2,0\n", {}, "may be a header or data"),
        ("p,y\n0,2,0\n0,7,1\n", {}, "row 2 has more cells"),
        ("p,y\n" + "0.2,0\n" * 300 + "0,1,1\n", {}, "row 302 has more cells"),
        ('n,p,y\na,0.1,0\n"b,0.2,0\nc,0.7,1\n', {}, "row 3: a quote opens"),
        ("p,y,w\n0.2,0,1\n0.7,1,-2\n", {"weight": "w"}, "row 3, column 'w'"),
        ("p,y,w\n0.2,0,0\n", {"weight": "w"}, "every row has weight 0"),
        ("p,y,w\n0.2,0,1.5\n", {"weight": "w", "counts": True}, "no count"),
        ("p;y;w\n20%;0;1,234\n", {"weight": "w"}, "decimal mark or a thousands mark"),
        (workbook(data=[["p", "y", "w"], [0.2, 0, "1.234"]]), {"weight": "w"}, "row 2, column 'w'.*thousands mark"),
        ("p,y\n0.2,\n0.7,NA\n", {}, "column 'y': no rows are left"),
        ("day,p\nMon,0.2\nTue,0.7\nWed,0.9\n", {}, "no column looks like the labels"),
        ("a,b,c,y\n0.2,0.7,0.1,a\n0.1,0.3,0.3,b\n0.1,0.1,0.8,c\n", {}, "row 3.*do not sum to 1"),
        ("a,b,c,y\n0.2,0.7,0.1,1\n0.1,0.3,0.6,2\n", {}, "do not match the columns"),
        ("a,b,c,y\n0.2,0.7,0.1,a\n0.1,0.3,0.6,b\n0.1,0.1,0.8,d\n", {}, "row 4, column 'y': 'd' is a class that no"),
        (workbook(train=ROWS, test=ROWS), {}, "sheets 'train', 'test'"),
        (workbook(data=[[], [], *ROWS, [2, 1]]), {}, "sheet 'data': row 7, column 'p'"),
        (workbook(data=ROWS)[:300], {}, "damaged"),
        (parquet(p=[0.2, 7.0], y=[0, 1]), {}, "row 2, column 'p'"),
        (parquet(p=[0.2], y=[0])[:-20], {}, "damaged"),
        ("p\n0.2\n0.3\n", {}, "only one column"),
        ('{"p": 0.2, "y": 1}\n\n{"p": 0.2, "y": 1\n', {}, "line 4: it is not valid JSON"),
        ('{"p": 0.2, "y": 1}\n\n{"p": 2, "y": 1}\n', {}, "row 3, column 'p'"),
        ('{"p": 0.2, "y": 1}\n[1]\n', {}, "row 2: it is not a JSON object"),
        (arrays(p=[0.2, 0.7], y=[0, 1, 1]), {}, "arrays of one length"),
        (arrays(p=[0.2, 0.7], y=np.array(["a", "b"], object)), {}, "'y': it holds Python objects"),
        (archive({"a.csv": "p,y\n0.2,0\n", "b.csv": "p,y\n0.2,0\n"}), {}, "'a.csv', 'b.csv'. Choose with --sheet"),
        (archive({"a.csv": "p,y\n0.2,0\n"})[:60], {}, "damaged"),
        (bytes(range(256)), {}, "not CSV"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_what_is_wrong_or_ambiguous_is_refused(content, options, cause):
    with pytest.raises(InputError, match=cause):
        read(content, **options)
