"""A lemma that a claim cites: it is proved as it stands, and then used at the values that the claim gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...checker.definedness import resolve
from ...checker.goals import Goal
from ...checker.outcomes import Undecided
from ...checker.rules.lemmas import instance, read_lemma
from ...language.errors import InputError, suggestion
from ...language.printing import to_text
from ...language.statement import Statement, located
from ...language.tree import Node, relations
from .drafts import Draft, Proof, Stuck, attempt

MAX_CONDITIONS = 12


@dataclass(frozen=True)
class Citation:
    lemma: Statement
    hints: Mapping[str, Any]  # of the lemma's own proof
    values: Mapping[str, Node]


def read_citation(given: Mapping[str, Any], statement: Statement) -> Citation:
    """A variable of the lemma that is given no value stands for the claim's variable of the same name."""
    shapes = {"id": str, "statement": dict, "hints": dict, "at": dict}
    if not all(isinstance(given.get(name), kind) for name, kind in shapes.items()):
        raise InputError("each lemma is a relation, a Claim, or what a Claim's method `at` returns")
    with located(given["id"]):
        lemma = read_lemma(given["statement"])
        for name in given["at"].keys() - lemma.domains.keys():
            raise InputError(f"it has no variable {name}" + suggestion(name, lemma.domains))
        for name in lemma.domains.keys() - given["at"].keys() - statement.domains.keys():
            raise InputError(f"say what its {name} stands for, as in .at({name}='...')")
        values = {name: statement.read(str(given["at"].get(name, name)), "number") for name in lemma.domains}
    return Citation(lemma, given["hints"], values)


def citing(draft: Draft, citation: Citation, proof: Proof) -> Draft:
    """With each relation of the lemma that follows from it as a fact."""
    for value in citation.values.values():
        draft = _defining(draft, value)
    values = {name: draft.as_read(value) for name, value in citation.values.items()}
    conditions, claim = instance(citation.lemma, values, draft.region)
    draft = _defining(draft, claim)
    texts = {name: to_text(value) for name, value in values.items()}
    fields = {"statement": citation.lemma.to_json(), "at": texts, "proof": proof}
    applies = draft.prover.close(conditions, draft.depth)
    for relation in relations(resolve(claim, draft.region)):
        with attempt():
            follows = draft.prover.close(Goal(draft.region, draft.relation(relation), (claim,)), 0)
            draft = draft.adding("lemma", relation, **fields, applies=applies, follows=follows)
    return draft


def _defining(draft: Draft, tree: Node) -> Draft:
    """With the facts that make the tree evidently defined."""
    for _ in range(MAX_CONDITIONS):
        try:
            resolve(tree, draft.region)
        except Undecided as obstacle:
            if obstacle.question is None:
                raise
            draft = draft.having(obstacle.question)
        else:
            return draft
    raise Stuck
