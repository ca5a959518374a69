"""One instance of a whole theorem: the values that a certificate names, and what must hold of them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...language.abstract.definedness import conditions, has_value
from ...language.abstract.domains import (
    DISTRIBUTIONS,
    FUNCTIONS,
    NATURALS,
    PAIRS,
    REALS,
    SETS,
    SPACE,
    SUBSETS,
    domain,
    is_integral,
    is_numeric,
    parts_of,
    vector_length,
    vectors,
)
from ...language.abstract.formulas import FALSE, both, either, negated
from ...language.abstract.membership import member
from ...language.abstract.shapes import Shapes, local
from ...language.binding import map_arguments
from ...language.domains import MAX_ENTRIES, Samples
from ...language.errors import InputError
from ...language.expansion import Scope
from ...language.formulas import TRUE
from ...language.heads import ALL, ANY
from ...language.parser import is_name, parse
from ...language.printing import to_text
from ...language.sorts import Local
from ...language.statement import Statement, located, read_statement
from ...language.tree import ONE, ZERO, Call, Node, Number, number, variables, walk
from ..fields import field
from ..goals import Goal
from ..outcomes import CertificateError, Verdict
from ..region import Region
from ..rules.abstract.citing import collection_of
from ..rules.abstract.context import locals_of
from ..rules.abstract.formulas import Normaliser
from ..theorems import ProofChecker
from .interpretation import Interpretation, Values
from .runs import has_runs
from .structures import Function, Listed, Value, listing
from .subgradients import is_one_choice
from .witnesses import sample_at

MAX_DIMENSION = 16


def check_instance(
    statement: Statement, point: Mapping[str, Any], certificate: Mapping[str, Any], base: Region
) -> Region:
    """That the point is in the domain, and that a claim which is not `proved` has its verdict there."""
    instance = Instance(statement, point, field(certificate, "dimension", int, 1), base)
    verdict, part = certificate["verdict"], certificate.get("subexpression")
    needed = instance.shows(verdict, part)
    if needed == FALSE:
        raise CertificateError(
            f"the point is outside the domain, or does not show that the statement is {verdict[:40]}"
        )
    ProofChecker(read_statement("0 == 0")).check(Goal(base, needed), field(certificate, "holds", list, []))
    return replace(base, values={name: value for name, value in instance.values.items() if isinstance(value, Node)})


def assumed(statement: Statement, shapes: Shapes) -> Node:
    """That a point is in the statement's domain."""
    listed = (
        guard for guard in statement.guards if guard not in statement.finite_means or _has_any_distribution(guard)
    )
    return both(*(both(_is_defined(guard, shapes), guard) for guard in listed))


def required(statement: Statement, verdict: str, undefined_part: object, shapes: Shapes) -> Node:
    """What a certificate's point must make true."""
    guards = assumed(statement, shapes)
    if verdict == Verdict.PROVED:
        return both(guards, has_runs(statement.claim, shapes))
    if verdict == Verdict.REFUTED:
        return both(guards, _is_defined(statement.claim, shapes), negated(statement.claim))
    fails: Node = FALSE
    # A condition is read only where those before it are true, since it may rest on them, as a gradient does.
    for term, formula, necessary in reversed(conditions(statement.claim, shapes)):
        fails = either(negated(necessary) if to_text(term) == undefined_part else FALSE, both(formula, fails))
    if verdict != Verdict.UNDEFINED or fails == FALSE:
        raise CertificateError(f"the witness does not show that the statement is {verdict[:40]}")
    return both(guards, fails)


def _is_defined(formula: Node, shapes: Shapes) -> Node:
    """A witness's gradient is tested by its condition, which a premise that says the same must not make vanish."""

    def marked(tree: Node) -> Node:
        if not isinstance(tree, Call) or not tree.is_abstract:
            return tree
        return Call(tree.head, (*tree.args, ONE)) if tree.head == "is_differentiable" else map_arguments(tree, marked)

    has_premise = any(isinstance(part, Call) and part.head == "is_differentiable" for part in walk(formula))
    return both(has_value(formula, shapes), has_value(marked(formula), shapes) if has_premise else TRUE)


def _has_any_distribution(formula: Node) -> bool:
    """Whether it ranges over distributions. Those of a witness have finitely many atoms, so their means are finite."""
    return any(parts_of(part)[0] == DISTRIBUTIONS for part in walk(formula))


class Instance:
    """`unknowns` are variables that the point's numbers may use, when it is only a pattern for a search."""

    def __init__(
        self,
        statement: Statement,
        point: Mapping[str, Any],
        dimension: int,
        base: Region,
        unknowns: Mapping[str, Local] | None = None,
        normal: Normaliser | None = None,
    ) -> None:
        if point.keys() != statement.domains.keys():
            raise CertificateError(f"a point gives a value for each of: {', '.join(statement.domains)}")
        if not 1 <= dimension <= MAX_DIMENSION:
            raise CertificateError(f"the dimension of the space must be from 1 to {MAX_DIMENSION}")
        self.interpretation, self._unknowns = Interpretation(dimension, base), dict(unknowns or {})
        self.normal = normal or Normaliser(Shapes(locals_of(statement)))
        self.values: dict[str, Value] = {}
        self._read: dict[object, tuple[Node, Node]] = {}
        self._statement, self._formulas = statement, list[Function]()
        self.conditions: dict[str, Node] = {}  # that each value is defined and in its domain
        for name, declared in statement.domains.items():
            with located(f"the value of {name}"):
                if isinstance(declared, Samples):
                    self.values[name] = sample_at(name, declared, point).to_tree()
                else:
                    self.values[name], condition = self._member(point[name], collection_of(declared) or ZERO, {}, {})
                    self.conditions[name] = condition

    def shows(self, verdict: str, undefined_part: object = None) -> Node:
        """A formula about reals which implies that the point serves a certificate with this verdict."""
        needed = self.says(required(self._statement, verdict, undefined_part, self.normal.shapes))
        has_gradients = any(isinstance(part, Call) and part.head == "grad" for part in self._statement.parts)
        return both(needed, is_one_choice(self._formulas, self.interpretation)) if has_gradients else needed

    def says(self, formula: Node) -> Node:
        """A formula about reals which implies that each value is in its domain, and that this formula is true."""
        own = both(*self.conditions.values())
        return (
            own if own == FALSE else both(own, self.interpretation.formula(self.normal.formula(formula), self.values))
        )

    def value_of(self, term: Node) -> Value:
        return self.interpretation.value(self.normal.term(term), self.values)

    def _member(self, given: Any, collection: Node, names: Mapping[str, Local], values: Values) -> tuple[Value, Node]:
        if collection == SETS:
            members = [self._number(entry, REALS, {}, {})[0] for entry in _listed(given)]
            if not all(isinstance(each, Number) for each in members) or len(set(members)) < len(members):
                raise InputError("a set is a list of distinct rational numbers")
            return Listed(members), TRUE
        shapes = self.normal.shapes
        value, is_shaped = self._shaped(given, shapes.member(collection), names, values)
        own = shapes.new("x", shapes.member(collection))
        inside = self.normal.formula(member(own, collection, shapes))
        return value, both(is_shaped, self.interpretation.formula(inside, {**self.values, own.name: value}))

    def _shaped(self, given: Any, shape: Node, names: Mapping[str, Local], values: Values) -> tuple[Value, Node]:
        """The value, and what it takes for it to be defined and of this shape."""
        (kind, args), meaning, member_of = parts_of(shape), self.interpretation, self.normal.shapes.member
        if is_numeric(shape) or not kind:
            value, is_defined = self._number(given, shape, names, values)
            members = Listed([value]) if kind else self._collection(shape)
            return value, both(
                is_defined, TRUE if kind else meaning.quantified(ANY, members, lambda x: meaning.equal(value, x))
            )
        if kind == FUNCTIONS and isinstance(given, Mapping):
            return self._function(given, args[0], member_of(args[1]), names, values)
        places = listing(self._collection(args[0])) if kind == FUNCTIONS else None
        if places is not None and not isinstance(places, Listed):
            raise InputError(_forms(args[0], "a function on an infinite domain is"))
        entries = _listed(given, may_be_empty=kind == FUNCTIONS)
        if kind == DISTRIBUTIONS:
            return self._distribution(entries, args[0], names, values)
        count = len(places.members) if places else meaning.dimension if shape == SPACE else len(entries)
        inner = args if kind == PAIRS else [args[-1] if args else REALS] * count
        if len(entries) != len(inner):
            raise InputError(f"it needs {len(inner)} entries, not {len(entries)}")
        read = [self._shaped(entry, member_of(part), names, values) for entry, part in zip(entries, inner, strict=True)]
        found, are_shaped = tuple(value for value, _ in read), both(*(condition for _, condition in read))
        if places and not vector_length(shape):
            return Function(places, lambda x: meaning.looked_up(places.members, found, x)), are_shaped
        return Listed(found) if kind == SUBSETS else found, are_shaped

    def _distribution(
        self, atoms: list[Any], carrier: Node, names: Mapping[str, Local], values: Values
    ) -> tuple[Value, Node]:
        is_pairs = parts_of(carrier)[0] == PAIRS
        if not all(isinstance(each, list) and len(each) in (2, 2 + is_pairs) for each in atoms):
            raise InputError("a distribution is a list of [value, weight]")
        read = [self._member(each[:2] if each[2:] else each[0], carrier, names, values) for each in atoms]
        weights = [self._number(each[-1], REALS, names, values) for each in atoms]
        are_positive = (self.interpretation.relation(">", weight, ZERO) for weight, _ in weights)
        needed = both(*(condition for _, condition in (*read, *weights)), *are_positive)
        return Listed([value for value, _ in read], [weight for weight, _ in weights]), needed

    def _function(
        self, given: Mapping[str, Any], places: Node, shape: Node, names: Mapping[str, Local], values: Values
    ) -> tuple[Value, Node]:
        meaning, source = self.interpretation, self._collection(places)
        if given.keys() == {"list", "tail"} and places == NATURALS:
            read = [
                self._shaped(entry, shape, names, values) for entry in (*_listed(given["list"], True), given["tail"])
            ]
            entries = tuple(value for value, _ in read)
            return Function(source, lambda t: meaning.applied(entries, t)), both(*(condition for _, condition in read))
        if given.keys() == {"constant"}:
            value, is_shaped = self._shaped(given["constant"], shape, names, values)
            return Function(
                source, lambda _: value, lambda x: (ZERO,) * len(x) if isinstance(x, tuple) else ZERO
            ), is_shaped
        name = given.get("of")
        if not (given.keys() - {"grad"} == {"of", "is"} and isinstance(name, str) and is_name(name)):
            raise InputError(_forms(places, "a function is a table,"))
        argument = self.normal.shapes.member(places)
        inner = {**names, name: local(self._concrete(argument))}

        def at(part: str, x: Value) -> tuple[Value, Node]:
            own = shape if part == "is" else SPACE if argument == SPACE else REALS
            return self._shaped(given[part], own, inner, {**values, name: x})

        is_defined = meaning.quantified(
            ALL, source, lambda x: both(*(at(part, x)[1] for part in given if part != "of"))
        )
        function = Function(source, lambda x: at("is", x)[0], (lambda x: at("grad", x)[0]) if "grad" in given else None)
        self._formulas += [] if names else [function]  # one inside another formula is among that one's values
        return function, is_defined

    def _collection(self, tree: Node) -> Any:
        return self.interpretation.collection(self.normal.term(tree), self.values)

    def _concrete(self, shape: Node) -> Node:
        """A witness's formula sees coordinates, and numbers for the members of a set."""
        kind, args = parts_of(shape)
        if shape == SPACE or not kind:
            return vectors(number(self.interpretation.dimension), REALS) if kind else REALS
        if kind == PAIRS:
            return domain(kind, *(self._concrete(self.normal.shapes.member(part)) for part in args))
        if length := vector_length(shape):
            count = self.interpretation.whole(self.value_of(length))
            return vectors(number(count), self._concrete(self.normal.shapes.member(args[1])))
        if not is_numeric(shape):
            raise InputError("a formula can only be of a number, a vector, a member of a set or a pair")
        return shape

    def _number(self, given: Any, shape: Node, names: Mapping[str, Local], values: Values) -> tuple[Node, Node]:
        if type(given) not in (str, int) and not isinstance(given, Node):
            raise InputError(f'write an exact number as text, such as "3/7", not as {type(given).__name__}')
        key = (given, is_integral(shape), *names.items())
        if key not in self._read:
            self._read[key] = self._in_normal_form(given, shape, names)
        term, condition = self._read[key]
        is_defined = self.interpretation.formula(condition, values)
        return self.interpretation.value(term, values), is_defined

    def _in_normal_form(self, given: str | int | Node, shape: Node, names: Mapping[str, Local]) -> tuple[Node, Node]:
        """A number, and the condition that it has a value."""
        scope = Scope(structures={**self._unknowns, **names}, is_in_proof=True)
        tree = scope.expand(given if isinstance(given, Node) else parse(str(given)), "number")
        if strangers := variables(tree) - scope.structures.keys():
            raise InputError(f"{min(strangers)} has no value")
        if is_integral(shape) and not scope.shapes.is_whole(tree):
            raise InputError(f"{to_text(tree)[:80]} must be a whole number")
        if not isinstance(tree, Call):
            return tree, TRUE
        normal = Normaliser(scope.shapes)
        return normal.term(tree), normal.formula(has_value(tree, scope.shapes))


def _forms(places: Node, opening: str) -> str:
    start = 'a sequence is {"list": [...], "tail": v},' if places == NATURALS else opening
    return start + ' {"constant": v} or {"of": "u", "is": formula}'


def _listed(given: Any, may_be_empty: bool = False) -> list[Any]:
    if not (isinstance(given, list) and (given or may_be_empty)):
        raise InputError("a list is needed here" if may_be_empty else "a list that is not empty is needed here")
    if len(given) > MAX_ENTRIES:
        raise InputError(f"a list has {len(given):,} entries; the limit is {MAX_ENTRIES:,}")
    return given
