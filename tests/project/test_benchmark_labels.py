"""The witnesses in the benchmark's data show what their rows say."""

import json
from pathlib import Path

import pytest

from verify.language.statement import read_statement
from verify.search.certifier import Certifier

FILES = sorted((Path(__file__).parents[2] / "benchmarks/data").glob("real-*.jsonl"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_each_witness_is_accepted(file):
    rows = [row for row in map(json.loads, file.read_text().splitlines()) if row["truth"] is not True]
    verdicts = {}
    for row in rows:
        statement = read_statement(row["claim"], row["vars"], row.get("assume", []))
        point = {name: statement.read(value, "number") for name, value in row["witness"].items()}
        accepted = Certifier(statement).counterexample(point)
        verdicts[row["id"]] = accepted and accepted.verdict
    assert rows
    assert verdicts == {row["id"]: "undefined" if row["truth"] else "refuted" for row in rows}
