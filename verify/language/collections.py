"""Expanding what binds a variable to the members of a collection, and what is made of that."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from .binding import body_at, fresh, generator, generator_parts
from .dependence import labels_of, sources_of
from .errors import InputError
from .functions import COLLECTIONS, FUNCTION_CLASSES, VECTOR_FUNCTIONS
from .heads import ENTRY, GENERATORS, ITERATE, MAXIMUM, MEAN, MINIMUM, SAMPLE_OF, SUM_OF, VECTOR_OF
from .printing import to_text
from .sorts import Local, check_count, sort_of
from .tree import ONE, ZERO, Call, Node, Symbol, call, difference, is_whole, number, rational_value, variables

if TYPE_CHECKING:
    from .expansion import Bindings, Scope

_NUMBER, _INTEGER = Local("number"), Local("number", whole=True)


def expand_collection(scope: Scope, node: Call, bound: Bindings) -> Node:
    written = (ZERO, *node.args) if node.head == "range" and len(node.args) == 1 else node.args
    sorts = COLLECTIONS[node.head]
    if node.head == "range" and written[-1] in (Symbol("oo"), Symbol("inf")):
        raise InputError("a range must end: the language has no infinite series")
    check_count(node.head, len(sorts), len(written))
    return Call(node.head, tuple(scope.expand(a, sort, bound) for a, sort in zip(written, sorts, strict=True)))


def expand_generator(scope: Scope, node: Call, bound: Bindings) -> Node:
    written, source, names = generator_parts(node)
    if node.head == ITERATE:
        if not (isinstance(source, Call) and source.head == "steps" and len(source.args) == len(names) == 2):
            raise InputError("write iterate(step, start, T), with step(state, t) defined by where")
        start, count = scope.any_sort(source.args[0], bound), scope.expand(source.args[1], "number", bound)
        with scope.binding(names, [variables(source.args[0]) | (variables(written) - set(names)), frozenset()]):
            return _iterate(scope, names, lambda own: scope.any_sort(written, _with(bound, names, own)), start, count)

    def body(members: Sequence[Node]) -> Node:
        if len(members) != len(names):
            wanted = "one name" if len(members) == 1 else f"{len(members)} names"
            raise InputError(f"a member of {to_text(source)[:60]} takes {wanted}, not {len(names)}")
        inner = _with(bound, names, members)
        with scope.binding(names, as_written):
            return row(scope, written, inner) if node.head == SAMPLE_OF else scope.expand(written, "number", inner)

    collection = scope.any_sort(source, bound)
    as_written = [variables(source)] * len(names) if isinstance(source, Symbol) else sources_of(source, len(names))
    if scope.sort(collection) == "sample" and not sources_of(collection, 2)[1]:
        as_written[1:] = [frozenset()] * len(names[1:])  # its labels are plain numbers
    if scope.sort(collection) == "vector":
        return _over_vector(scope, node.head, collection, names, body)
    own = scope.fresh(names, _members(scope, node.head, collection))
    term = body(own)
    for variable, sources in zip(own, sources_of(collection, len(own)), strict=True):
        scope.depending(variable.name, sources)
    if isinstance(collection, Call) and collection.head == "iid":
        scope.depending(labels_of(own[0].name), sources_of(collection.args[0], 2)[1])
    return generator(node.head, term, collection, own)


def expand_iterate(scope: Scope, node: Call, bound: Bindings) -> Node:
    check_count("iterate", 3, len(node.args))
    step, start, count = node.args
    if not (isinstance(step, Symbol) and step.name in scope.definitions):
        raise InputError("the first argument of iterate is the name of a step(state, t) that where defines")
    name = step.name
    labels = scope.definitions[name].parameters
    if len(labels) != 2:
        raise InputError(f"iterate needs {name} to have two parameters: the state, and the number of the step")
    start, count = scope.any_sort(start, bound), scope.expand(count, "number", bound)
    return _iterate(scope, labels, lambda own: scope.defined(name, tuple(own)), start, count)


def expand_of_vector(scope: Scope, node: Call, bound: Bindings) -> Node:
    """sum(z), mean(z), min(z), max(z), logsumexp(z) and softmax(z)."""
    check_count(node.head, 1, len(node.args))
    vector = scope.expand(node.args[0], "vector", bound)

    def over(head: str, term: Callable[[Node], Node]) -> Node:
        return _over_vector(scope, head, vector, ("x",), lambda members: term(members[0]))

    if node.head not in ("logsumexp", "softmax"):
        return over(f"{node.head} for", lambda x: x)
    total = over(SUM_OF, lambda x: call("exp", x))
    return (
        call("log", total) if node.head == "logsumexp" else over(VECTOR_OF, lambda x: call("/", call("exp", x), total))
    )


def length_of(vector: Node, known: Mapping[str, Local]) -> Node:
    """Of a vector of numbers. It is known as a formula, before any variable has a value."""
    match vector:
        case Symbol(name) if length := known[name].length:
            return length
        case Call(",", entries) if all(sort_of(entry, known) == "number" for entry in entries):
            return number(len(entries))
        case Call("if", (_, taken, other)):
            if (length := length_of(taken, known)) != length_of(other, known):
                raise InputError("the two vectors of a conditional must have the same length")
            return length
        case Call(_, (_, Call("range", (first, end)), *_)) if vector.head == VECTOR_OF:
            return difference(end, first)
        case Call(_, (_, Call("steps", (start, _)), *_)):
            return length_of(start, known)
    raise InputError("the entries of a vector are numbers")


def sum_of_entries(scope: Scope, vector: Node) -> Node:
    return _over_vector(scope, SUM_OF, vector, ("x",), lambda members: members[0])


def row(scope: Scope, written: Node, bound: Bindings) -> Node:
    """Always three entries, so a conditional between rows becomes one in each entry."""

    def entries(tree: Node) -> tuple[Node, ...]:
        match tree:
            case Call(",", given) if len(given) in (2, 3) and all(scope.sort(e) == "number" for e in given):
                return (*given, ONE)[:3]
            case Call("if", (condition, taken, other)):
                pairs = zip(entries(taken), entries(other), strict=True)
                return tuple(Call("if", (condition, *pair)) if k == 0 or pair[0] != pair[1] else pair[0]
                             for k, pair in enumerate(pairs))  # fmt: skip
        raise InputError("a row of a sample is (prediction, label) or (prediction, label, weight)")

    return Call(",", entries(scope.any_sort(written, bound)))


def require_inputs(metric: str, samples: Sequence[Node], known: Mapping[str, Local]) -> None:
    """Two metrics read more of a sample than its distribution: the order of its inputs, or their number."""
    used = {name: known[name] for sample in samples for name in variables(sample) if name in known}
    if metric == "mean_distance" and any(each.unordered for each in used.values()):
        raise InputError("mean_distance pairs rows by their order, which a member of iid(...) does not have")
    if metric == "dce" and not _keeps_counts(samples[0], frozenset(name for name in used if used[name].whole)):
        raise InputError("dce counts inputs, so a sample made from another's rows needs plainly whole weights")


def _keeps_counts(sample: Node, integers: frozenset[str]) -> bool:
    """A row with count k stands for k inputs. Times a fraction, its weight no longer says how many they are."""
    match sample:
        case Call("if", (_, *branches)):
            return all(_keeps_counts(branch, integers) for branch in branches)
        case Call(head, (Call(",", (_, _, weight)), source, _, Symbol(label))) if head == SAMPLE_OF:
            return _is_count(weight, integers | {label}) and _keeps_counts(source, integers)
    return True


def _is_count(weight: Node, integers: frozenset[str]) -> bool:
    if isinstance(weight, Call) and weight.head == "if":
        return all(_is_count(branch, integers) for branch in weight.args[1:])
    return is_whole(weight, integers)


def _with(bound: Bindings, names: Sequence[str], values: Sequence[Node]) -> Bindings:
    return {**bound, **dict(zip(names, values, strict=True))}


def _members(scope: Scope, head: str, collection: Node) -> tuple[Local, ...]:
    """What is known of each variable that a member of the collection gives a value to."""
    kind = "sample" if scope.sort(collection) == "sample" else collection.head if isinstance(collection, Call) else ""
    if kind not in ("sample", *COLLECTIONS):
        raise InputError(f"{to_text(collection)[:60]} is not a collection, such as range(n), a sample or a vector")
    allowed = {VECTOR_OF: ("range",), SAMPLE_OF: ("range", "sample", "signs"), SUM_OF: ("range", "sample", "signs")}
    if kind not in allowed.get(head, (kind,)) or (head == MEAN and kind in FUNCTION_CLASSES):
        raise InputError(f"there is no {head.removesuffix(' for')} over {kind}(...)")
    match collection:
        case Call("range"):
            return (_INTEGER,)
        case Call("signs", (length,)):
            return (Local("vector", length=length),)
        case Call("iid"):
            return (Local("sample", unordered=True),)
    return (_NUMBER, _INTEGER) if kind == "sample" else (Local("function"),)


def _over_vector(
    scope: Scope, head: str, vector: Node, names: Sequence[str], body: Callable[[Sequence[Node]], Node]
) -> Node:
    """A list is written out, whatever it holds. Any other vector is read by index."""
    if isinstance(vector, Call) and vector.head == ",":
        members = [item.args if isinstance(item, Call) and item.head == "," and names[1:] else (item,)
                   for item in vector.args]  # fmt: skip
        return combined(head, [scope.needing(body(member), member) for member in members])
    [index] = scope.fresh(["i"], [_INTEGER])
    entry = Call(ENTRY, (vector, index))
    term = scope.needing(body([entry]), [entry] if isinstance(vector, Call) else [])
    length = scope.length(vector)
    tree = generator(head, term, Call("range", (ZERO, length)), [index])
    if (rational_value(length) or 0) > 0 or (unread := _when_empty(vector)) == ZERO:
        return tree
    return scope.needing(tree, [Call("if", (Call(">", (length, ZERO)), ZERO, unread))])


def _when_empty(vector: Node) -> Node:
    """A loop reads nothing of a vector with no entries. This number is defined just where such a vector is."""
    match vector:
        case Call("if", (condition, taken, other)):
            return Call("if", (condition, _when_empty(taken), _when_empty(other)))
        case Call(_, (_, Call("range", (first, _)) as indices, _)) if not is_whole(first, frozenset()):
            return generator(SUM_OF, ZERO, indices, [fresh("i")])
        case Call(_, (_, Call("steps", (start, count)), *_)):
            step = _when_empty(body_at(vector, start, t := fresh("t")))  # every state is as empty as the start
            return generator(ITERATE, step, Call("steps", (_when_empty(start), count)), [fresh("s"), t])
    return ZERO


def _iterate(
    scope: Scope, labels: Sequence[str], step: Callable[[Sequence[Node]], Node], start: Node, count: Node
) -> Node:
    state = _state(scope, start)
    own = scope.fresh(labels, [state, _INTEGER])
    body = step(own)
    if _state(scope, body) != state:
        raise InputError("a step must give a state like the start: a number, or a vector of the same length")
    scope.depending(own[0].name, variables(start) | variables(body))
    return generator(ITERATE, body, Call("steps", (start, count)), own)


def _state(scope: Scope, tree: Node) -> Local:
    sort = scope.sort(tree)
    if sort not in ("number", "vector"):
        raise InputError("the state of iterate is a number or a vector")
    return Local(sort, length=scope.length(tree) if sort == "vector" else None)


FORMS: dict[str, Callable[[Scope, Call, Bindings], Node]] = {
    "sample": lambda scope, node, bound: Call("sample", tuple(row(scope, entry, bound) for entry in node.args)),
    "iterate": expand_iterate,
    **dict.fromkeys(COLLECTIONS, expand_collection),
    **dict.fromkeys(GENERATORS, expand_generator),
    **dict.fromkeys(VECTOR_FUNCTIONS, expand_of_vector),
}


def combined(head: str, terms: Sequence[Node]) -> Node:
    """A generator written out, from its terms. The mean or an extreme of none is 0/0."""
    if head in (SAMPLE_OF, VECTOR_OF):
        return Call("sample" if head == SAMPLE_OF else ",", tuple(terms))
    if head in (MINIMUM, MAXIMUM) and terms:
        half = (len(terms) + 1) // 2
        halves = (combined(head, part) for part in (terms[:half], terms[half:]))
        return Call(head.removesuffix(" for"), tuple(halves)) if terms[1:] else terms[0]
    total = call("+", *terms) if terms else ZERO
    return total if head == SUM_OF else call("/", total, number(len(terms)))
