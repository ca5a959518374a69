"""A counterexample to a whole theorem, worked out."""

from collections.abc import Iterator
from contextlib import suppress

from ..checker.interface.abstract import Instance
from ..checker.interface.proofs import Accepted, Region
from ..checker.outcomes import Undecided, Undefined, Verdict
from ..documents.blocks import Block, Line, Words
from ..language.abstract.domains import SPACE
from ..language.abstract.formulas import FALSE
from ..language.formulas import conjuncts
from ..language.heads import RELATIONS
from ..language.tree import Call, Node, Symbol, walk
from ..notation.instances import instance_texts
from .values import evaluated


def worked_instance(accepted: Accepted) -> Iterator[Block]:
    certificate, statement = accepted.certificate, accepted.statement
    witness, dimension = certificate["witness"], certificate.get("dimension", 1)
    base = Region(metrics=accepted.point.metrics)
    instance = Instance(statement, witness, dimension, base)
    shapes = {name: instance.normal.shapes.of(Symbol(name)) for name in witness}
    has_space = any(SPACE in walk(shape) for shape in shapes.values())
    if witness:
        yield Line(
            (f"In {'one dimension' if dimension == 1 else f'{dimension} dimensions'}, take:" if has_space else "Take:",)
        )
    for name, text in instance_texts(statement, witness, dimension).items():
        yield Line((Symbol(name), " = ", Words(text)), 1)
    if statement.assumptions:
        yield Line(("The checker has shown that these meet the assumptions.",))
    if certificate["verdict"] == Verdict.UNDEFINED:
        yield Line(("There, ", Words(certificate["subexpression"]), " has no real value."))
        return
    for written in conjuncts(statement.written.claim):
        with suppress(Undecided, Undefined):
            formula = statement.expand(written, "formula")
            if instance.says(formula) == FALSE or written == statement.written.claim:
                yield from _sides(formula, instance, base)
                yield Line(("So ", written, " is false."))


def _sides(formula: Node, instance: Instance, base: Region) -> Iterator[Line]:
    sides = (
        list(map(instance.value_of, formula.args)) if isinstance(formula, Call) and formula.head in RELATIONS else []
    )
    if not any(tree.is_abstract for tree in sides):
        for name, side in zip(("left", "right"), sides, strict=False):
            yield Line((f"The {name} side is ", evaluated(base, side), "."))
