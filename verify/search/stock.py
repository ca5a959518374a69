"""The stored proofs of `verify.lemmas`, so that citing one costs a check and no search. They are not trusted."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

from ..checker.interface.proofs import (
    Goal,
    Proof,
    Theorem,
    with_lemmas,
)
from ..derived.checking import checker_for
from ..language.statement import Statement
from .outline import LEMMA_FIELDS, ProofOutline, is_citation, renamed

FILE = files("verify.derivations") / "lemmas" / "proofs.json"
PREFIX = "verify.lemmas: "  # of the name under which a search cites one, until the table is made

Certificate = dict[str, Any]


@cache
def _stored() -> dict[str, Certificate]:
    """By id, each after those that it cites, and without its table of lemmas."""
    return dict(json.loads(FILE.read_text(encoding="utf-8")))


def stock_text(certificates: Mapping[str, Certificate]) -> str:
    """Of proved claims, by their ids. What else they cite is kept as a lemma alone."""
    outline = ProofOutline()
    for id, certificate in certificates.items():
        outline, _ = outline.with_lemma(id, certificate["statement"], certificate)
    entries = {name: {**certificates.get(name, {}), **entry} for name, entry in outline.lemmas.items()}
    own = {name: {key: entry[key] for key in entry if key not in ("name", "lemmas")} for name, entry in entries.items()}
    lines = (json.dumps({name: entry}, separators=(",", ":"))[1:-1] for name, entry in own.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def stated(id: str) -> dict[str, Any] | None:
    return _stored().get(id, {}).get("statement")


def stored_proof(statement: Mapping[str, Any]) -> Certificate | None:
    return next(
        (_whole(id) for id, own in _stored().items() if own["statement"] == statement and "verdict" in own), None
    )


def with_stock(outline: ProofOutline, rest: Proof) -> ProofOutline:
    """The whole proof, with the stored lemmas that a search has cited in its table."""
    steps, names = [*outline.steps, *rest], dict[str, str]()
    for name in dict.fromkeys(name for name in _citations(steps) if name.startswith(PREFIX)):
        id = name.removeprefix(PREFIX)
        outline, names[name] = outline.with_lemma(id, _stored()[id]["statement"], _whole(id))
    return replace(outline, steps=tuple(renamed(steps, names)))


def checked_line(statement: Statement, goal: Goal, proof: Proof) -> Theorem:
    whole = with_stock(ProofOutline(), proof)
    return with_lemmas(checker_for(statement), list(map(dict, whole.table()))).check(goal, list(whole.steps))


def _whole(id: str) -> Certificate:
    stored, needed, pending = _stored(), set[str](), [id]
    while pending:
        pending += (new := set(_citations(stored[pending.pop()])) - needed)
        needed |= new
    table = [
        {"name": name, **{k: own[k] for k in LEMMA_FIELDS if k in own}}
        for name, own in stored.items()
        if name in needed
    ]
    return stored[id] | ({"lemmas": table} if table else {})


def _citations(part: Any) -> Iterator[str]:
    if isinstance(part, dict) and is_citation(part):
        yield part["lemma"]
    inner: Iterable[Any] = part.values() if isinstance(part, dict) else part if isinstance(part, list) else ()
    for each in inner:
        yield from _citations(each)
