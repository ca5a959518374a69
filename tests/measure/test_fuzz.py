"""Whatever a file holds, reading it gives a valid sample or an InputError."""

import gzip
import io
import json
import os
import random
import zipfile
from datetime import date, datetime, timedelta
from decimal import Decimal

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from verify.language.errors import InputError
from verify.measure.options import Options
from verify.measure.reader.isolated import read_in_isolation
from verify.measure.reader.predictions import read_predictions

pytestmark = pytest.mark.slow

ROWS = [["p", "y", "w"], [0.2, 0, 1], [0.7, 1, 2], [0.9, 1, 3], [0.4, 0, 1]]
ODD_CELLS = [
    *(
        "",
        " ",
        "#",
        "# p",
        "p",
        "y",
        "w",
        "^p.*$",
        "*",
        "0",
        "1",
        "-1",
        "0,5",
        "1,234",
        "50%",
        "%",
        "inf",
        "-inf",
        "nan",
    ),
    *(
        "1e999",
        "1e-999",
        "1e308",
        "NA",
        "-",
        "---",
        "total",
        "Note: a",
        "yes",
        "cat",
        '"',
        '""',
        "a\nb",
        "\0",
        "\ufeff",
    ),
    *("sep=;", "\N{ARABIC-INDIC DIGIT ONE}", "\N{SUPERSCRIPT TWO}", "\N{LINE SEPARATOR}", "\x1c", "(unit)", "9" * 400),
]
ODD_COLUMNS = [
    *([None] * 2, [True, False], [b"\xff", b""], [[1], []], [{"a": 1}] * 2, [Decimal("0.5"), Decimal(1)], ["", "0.5"]),
    *([date.min, date.max], [datetime.max] * 2, [timedelta(1)] * 2, [float("nan"), float("inf")], [0.2, 0.7], [0, 1]),
]
OPTIONS = [
    *({}, {}, {"probs": ["p"], "label": "y"}, {"probs": ["1"], "label": "2"}, {"weight": "w", "counts": True}),
    *({"weight": "3"}, {"logits": True}, {"percent": True}, {"top_label": True, "logits": True}, {"positive": "1"}),
    *({"softmax": True}, {"log_probs": True}, {"predicted": ["2"]}, {"one_hot": ["1", "2"]}, {"top_label": True}),
    *({"header": 0}, {"header": 1}, {"header": 2}, {"header": 10**30}, {"drop_labels": ["0"]}),
]


def text(rows, separator=","):
    return "\n".join(separator.join(map(str, row)) for row in rows)


def workbook(rows):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return content.getvalue()


def parquet(columns):
    content = io.BytesIO()
    pl.DataFrame(columns).write_parquet(content, compression="uncompressed")
    return content.getvalue()


def odd_rows(draw):
    rows = [list(row) for row in ROWS[: draw.choice([1, 2, 3, 5, 5, 5])]]
    for _ in range(draw.randint(1, 5)):
        if draw.random() < 0.3:
            rows.insert(draw.randint(0, len(rows)), draw.choices(ODD_CELLS, k=draw.randint(0, 4)))
        row, at = draw.choice(rows), draw.randrange(4)
        row[at : at + 1] = [draw.choice(ODD_CELLS)] * draw.choice([0, 1, 1, 1, 2])
    return rows


def damaged(content, draw):
    content = bytearray(content)
    for _ in range(draw.randint(1, 3)):
        at = draw.randrange(len(content) + 1)
        changes = [(1, draw.randbytes(1))] * 4 + [(1, b""), (0, draw.randbytes(2)), (len(content), b"")]
        length, replacement = draw.choice(changes)
        content[at : at + length] = replacement
    return bytes(content)


def with_a_damaged_part(content, draw):
    """The archive's checksums are right, so the damage reaches the reader of the sheet."""
    name, rewritten = draw.choice(["worksheets/sheet1.xml", "sharedStrings.xml", "workbook.xml"]), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(rewritten, "w") as new:
        for part in old.namelist():
            new.writestr(part, damaged(old.read(part), draw) if part.endswith(name) else old.read(part))
    return rewritten.getvalue()


HEADINGS = (
    "p y label pred confidence correct gold p_0 p_1 p_2 y_0 y_1 p_none p_a logit_0 logit_1 home home_won probs id"
)
CELLS = [
    *([0, 1], [0, 1], [0, 1, 2], [0.2, 0.7, 0.5], [0.5], [0.6, 0.9], [0.25], [0], [1], [-1.5, 2.5], ["a", "none"]),
    *(["yes", "no", ""], ["", 0.5], [""], ["[0.5 0.5]", "[1 0]"], ["-inf", "inf", -0.5], [-1, 0, 1], ["a", "b", "c"]),
]


def odd_layout(draw):
    rows = draw.choice([1, 3, 12])
    return {
        name: draw.choices(draw.choice(CELLS), k=rows) for name in draw.sample(HEADINGS.split(), draw.randint(2, 6))
    }


def as_rows(columns):
    return [list(columns), *zip(*columns.values(), strict=True)]


def arrays(columns):
    content = io.BytesIO()
    np.savez(content, **columns)
    return content.getvalue()


ARRAYS = arrays({"p": [[0.8, 0.2], [0.3, 0.7]], "y": [0, 1]})
JSON_LINES = "\n".join(json.dumps({"p": [1 - p, p], "y": y, "m": {"w": w}}) for p, y, w in ROWS[1:]).encode()
WORKBOOK, PARQUET = workbook(ROWS), parquet({name: cells for name, *cells in zip(*ROWS, strict=True)})
FILES = {
    "odd text": lambda draw: text(odd_rows(draw), draw.choice(",\t;| ")).encode(),
    "odd layout": lambda draw: text(as_rows(odd_layout(draw))).encode(),
    "odd JSON": lambda draw: json.dumps(odd_layout(draw)).encode(),
    "damaged JSON": lambda draw: damaged(JSON_LINES, draw),
    "odd arrays": lambda draw: arrays(odd_layout(draw)),
    "damaged arrays": lambda draw: damaged(ARRAYS, draw),
    "damaged text": lambda draw: damaged(text(ROWS, draw.choice(",\t")).encode(draw.choice(["utf-8", "utf-16"])), draw),
    "damaged gzip": lambda draw: damaged(gzip.compress(text(ROWS).encode(), mtime=0), draw),
    "odd workbook": lambda draw: workbook(odd_rows(draw)),
    "damaged workbook": lambda draw: damaged(WORKBOOK, draw),
    "damaged sheet": lambda draw: with_a_damaged_part(WORKBOOK, draw),
    "odd Parquet": lambda draw: parquet(
        {name: draw.choice(ODD_COLUMNS) for name in ("p", "y", draw.choice(ODD_CELLS))}
    ),
    "damaged Parquet": lambda draw: damaged(PARQUET, draw),
}


def read_or_refuse(kind, seed):
    draw = random.Random(seed)
    try:
        read = read_in_isolation if kind == "damaged Parquet" else read_predictions
        samples = read(FILES[kind](draw), Options(**draw.choice(OPTIONS))).samples
    except InputError:
        return
    for sample in samples:
        assert len(sample.y_true) == len(sample.y_prob) > 0
        assert set(sample.y_true) <= {0, 1}
        assert 0 <= sample.y_prob.min() <= sample.y_prob.max() <= 1


@pytest.mark.parametrize("kind", FILES)
def test_a_file_is_read_or_refused(kind, capfd):
    for seed in range(30):
        read_or_refuse(kind, seed)
    assert capfd.readouterr().err == ""


def test_a_parquet_file_that_aborts_its_reader_is_refused(monkeypatch):
    monkeypatch.setattr("verify.measure.reader.isolated._read", lambda content, options: os._exit(134))
    with pytest.raises(InputError, match="not enough memory to read it, or it is damaged"):
        read_in_isolation(PARQUET, Options())


def test_a_header_far_past_the_end_is_refused():
    with pytest.raises(InputError, match="--header names row"):
        read_predictions(text(ROWS).encode(), Options(header=10**30))


def test_a_stray_cell_in_a_sheets_last_column_keeps_its_number():
    rows = [[*row[:2], *[None] * 16_381, "x"] for row in ROWS]
    with pytest.raises(InputError, match=r"column 'x'.*not a number"):
        read_predictions(workbook(rows), Options(probs=["16384"], label="y"))
