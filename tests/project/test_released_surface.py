"""A program written against the first release keeps working: its names, signatures, flags and JSON fields remain."""

import dataclasses
import inspect
import json
import re
from pathlib import Path

import pytest

import verify

pytestmark = pytest.mark.slow

RELEASED = json.loads((Path(__file__).parents[1] / "data/version-1-surface/surface.json").read_text(encoding="utf-8"))
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


@pytest.fixture(scope="module")
def roots():
    """With an object of each public class that has no public name."""
    margin, scoring = verify.margin_loss("(1 - u)**2"), verify.scoring_rule("(y - p)**2")
    unnamed = {"MarginLoss": margin, "ScoringRule": scoring, "Enclosure": margin.psi_at("1/2")}
    return {"verify": verify, "DualBounds": type(scoring.dual_bounds), **{k: type(v) for k, v in unnamed.items()}}


def member(roots, path):
    root, *names = path.split(".")
    found = roots[root]
    for name in names:
        is_field = dataclasses.is_dataclass(found) and name in {field.name for field in dataclasses.fields(found)}
        found = None if is_field else getattr(found, name)
    return found


def parameters(function):
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]


def field_types(value, path=""):
    """Such as "claims[].id: str". A null says only that the field is there."""
    own = {path} if value is None else {path, f"{path}: {type(value).__name__}"}
    if isinstance(value, dict):
        return own.union(*(field_types(part, f"{path}.{name}") for name, part in value.items() if name != "proof"))
    return own.union(*(field_types(part, f"{path}[]") for part in value)) if isinstance(value, list) else own


def test_names_and_signatures(roots):
    for path, released in RELEASED["python"].items():
        found = member(roots, path)
        if released is None:
            continue
        now = parameters(found)
        by_position = [p for p in released if p[1] in POSITIONAL]
        assert now[: len(by_position)] == by_position, path
        assert [p for p in released if p not in now] == [], path
        assert [p for p in now if p not in released and p[2] is None and not p[1].startswith("VAR")] == [], path


def test_the_lemmas_keep_their_statements():
    assert {name: getattr(verify.lemmas, name).at()["statement"] for name in RELEASED["lemmas"]} == RELEASED["lemmas"]


@pytest.mark.parametrize(("command", "flags"), RELEASED["flags"].items())
def test_flags(cli, command, flags):
    assert set(flags) <= set(re.findall(r"(?m)^  (--[\w-]+)", cli(*command.split(), "--help").stdout))


def test_the_pytest_plugins_flags(pytestconfig):
    assert pytestconfig.getoption("--verify-pass") == "supported"
    assert pytestconfig.getoption("--verify-effort") == "standard"


@pytest.mark.parametrize("run", RELEASED["json"], ids=lambda run: " ".join(run["words"][:2]))
def test_json_fields_and_exit_codes(cli, tmp_path, run):
    for name, text in run["files"].items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    done = cli(*run["words"], "--json")
    assert done.returncode == run["code"]
    assert set(run["fields"]) - field_types(done.json) == set()
    assert [done.json.get(name) for name in ("format", "version")] == run["header"]
