"""Citing a lemma in a whole theorem. A variable that is given no value stays quantified."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ....language.abstract.definedness import has_value
from ....language.abstract.domains import (
    ORIGIN,
    REALS,
    SETS,
    SIMPLICES,
    SPACE,
    domain,
    of_range,
    vector_length,
    vectors,
)
from ....language.abstract.formulas import both, for_all, implies
from ....language.abstract.membership import is_inhabited
from ....language.abstract.shapes import Shapes, is_sample, local
from ....language.binding import substitute
from ....language.domains import Domain, Range, Samples, Vectors
from ....language.errors import InputError
from ....language.formulas import conjuncts
from ....language.heads import LAMBDA, SAMPLE_OF
from ....language.parser import parse
from ....language.printing import to_text
from ....language.statement import MAX_VARIABLES, Statement, located
from ....language.tree import ONE, ZERO, Call, Node, Symbol, variables
from ...fields import Step, field, short_field
from ...goals import Goal, Reduction
from ...outcomes import CertificateError
from ...textbook import textbook_name
from ...work import spend
from .context import Context, instance_conditions

if TYPE_CHECKING:
    from ...theorems import ProofChecker


def apply_lemma(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    context, lemma = Context(checker, step, goal), checker.lemma(field(step, "lemma", str)).statement
    at, each = short_field(step, "at", dict, MAX_VARIABLES), short_field(step, "each", list, MAX_VARIABLES, [])
    if not all(isinstance(text, str) for text in (*at.values(), *each)):
        raise CertificateError("a lemma's values must be text")
    return Reduction({}, context.knowing(cited_fact(checker.statement, lemma, at, each)), detail=lemma)


def cited_fact(statement: Statement, lemma: Statement, at: Mapping[str, str], each: Sequence[str] = ()) -> Node:
    """That the lemma's domains and assumptions imply its claim, in the total reading.

    Each of `each` is a clause such as "W in iid(D, k)", whose variable the values may use.
    """
    spend(sum(tree.size for tree in (lemma.claim, *lemma.guards)))
    scope = replace(statement.scope, declared=frozenset(statement.domains))
    scope.read_abstractly()
    shapes, bound, loops = scope.shapes, dict[str, Node](), list[tuple[Symbol, Node]]()

    def read(written: Node) -> Node:
        tree = scope.any_sort(written, bound)
        if strangers := variables(tree) - statement.domains.keys() - {variable.name for variable, _ in loops}:
            raise InputError(f"{min(strangers)} is not a variable of the statement")
        return tree

    for clause in each:
        match parse(clause):
            case Call("in", (Symbol(name), source)):
                collection = shapes.carrier(read(source))
                [bound[name]] = own = scope.fresh([name], [local(shapes.member(collection))])
                loops.append((own[0], collection))
            case _:
                raise InputError(
                    f"write each as a name and its collection, such as 'W in iid(D, k)', not {clause[:40]!r}"
                )
    for name in at.keys() - lemma.domains.keys():
        raise InputError(f"it has no variable {name}")
    values, conditions = dict[str, Node](), list[Node]()
    for name, declared in lemma.domains.items():
        with located(f"its {name}"):
            if name in at:
                is_set = collection_of(declared) == SETS
                value = read(written_set(at[name]) if is_set else parse(at[name]))
                value = value.args[1] if is_set and isinstance(value, Call) and value.head == LAMBDA else value
                value = ORIGIN if value == ZERO and collection_of(declared) == SPACE else value
                conditions.append(_is_in(value, declared, values, statement, shapes))
            else:
                collection = _quantifiable(declared, values)
                value = shapes.new(name, shapes.member(collection))
                loops.append((value, collection))
            values[name] = value
    lengths = (vector_length(collection_of(declared) or ZERO) for declared in lemma.domains.values())
    asked, granted = ((), lemma.finite_means) if textbook_name(lemma) else (lemma.finite_means, ())
    guards = (*(Call(">=", (length, ZERO)) for length in lengths if length), *asked, *lemma.assumptions)
    assumed = (substitute(guard, values) for guard in guards)
    needed, fact = conjuncts(both(*conditions, *assumed)), substitute(both(lemma.claim, *granted), values)
    for variable, collection in reversed(loops):  # each condition stands as far out as its variables allow
        inner = [part for part in needed if variable.name in variables(part)]
        fact, needed = for_all(variable, collection, implies(both(*inner), fact)), [p for p in needed if p not in inner]
    return implies(both(*needed), fact)


def written_set(text: str) -> Node:
    """A domain needs no quotes here. A clause such as `x in C if rel` is read as the domain of a function."""
    if text.split()[1:2] == ["in"]:
        return parse(f"function(0 for {text})")
    return parse(f'"{text}"' if text.lstrip()[:1] not in "\"'" else text)


def collection_of(declared: Domain) -> Node | None:
    if isinstance(declared, Vectors):
        return domain(SIMPLICES, declared.length) if declared.kind == "simplex" else vectors(declared.length, REALS)
    return (
        of_range(declared) if isinstance(declared, Range) else None if isinstance(declared, Samples) else declared.tree
    )


def _quantifiable(declared: Domain, values: Mapping[str, Node]) -> Node:
    collection = collection_of(declared)
    if collection is None or collection == SETS:
        raise InputError("no value was found for it: give one with .at")
    return substitute(collection, values)


def _is_in(value: Node, declared: Domain, values: Mapping[str, Node], statement: Statement, shapes: Shapes) -> Node:
    collection = collection_of(declared)
    if collection == SETS:
        if shapes.carrier(value) != value:
            raise InputError(f"{shapes.described(value)}, and no set")
        return both(has_value(value, shapes), is_inhabited(value, shapes))
    if collection is not None:
        collection = substitute(collection, values)
        return instance_conditions(value, collection, shapes)
    own = statement.domains.get(value.name) if isinstance(value, Symbol) else None
    match value:
        case Call(head, (Call(",", (_, _, weight)), Call("range"), _)) if (head, weight) == (SAMPLE_OF, ONE):
            own = Samples("sample")
    if not (
        isinstance(own, Samples) and is_sample(value, shapes) and declared in (Samples("sample"), Samples(own.kind))
    ):
        raise InputError(f"{to_text(value)[:80]} is not known to be in {declared.text()}")
    return has_value(value, shapes)
