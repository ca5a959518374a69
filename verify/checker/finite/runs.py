"""The event that some run of an algorithm is bad is empty if there is no run. So a proof's example must have one."""

from ...language.abstract.domains import FUNCTIONS, NATURALS, parts_of
from ...language.abstract.formulas import both, for_some
from ...language.abstract.shapes import Shapes
from ...language.binding import generator
from ...language.formulas import TRUE, conjuncts
from ...language.heads import ALL, ANY, MEAN, REDUCTIONS, SAME
from ...language.tree import ONE, ZERO, Call, Node, variables, walk


def _is_sequences(source: Node) -> bool:
    kind, args = parts_of(source)
    return kind == FUNCTIONS and args[0] == NATURALS


def has_runs(tree: Node, shapes: Shapes, is_drawn: bool = False) -> Node:
    """That each event in it which is about some or every sequence has a run, with a positive probability."""
    if not (isinstance(tree, Call) and any(map(_is_sequences, walk(tree)))):
        return TRUE
    if tree.head not in (ALL, ANY, *REDUCTIONS):
        return both(*(has_runs(part, shapes, is_drawn) for part in tree.args))
    source = tree.args[1]
    if tree.head in (ALL, ANY) and is_drawn and _is_sequences(source):
        return _some_run(tree, tree.head, shapes)
    variable, body = shapes.opened(tree)
    is_weighed = tree.head == MEAN and shapes.carrier(source) != source
    inner = has_runs(body, shapes, is_drawn or is_weighed)
    if variable.name not in variables(inner):
        return inner
    if not is_weighed:
        return for_some(variable, source, inner)
    return Call(">", (generator(MEAN, Call("if", (inner, ONE, ZERO)), source, [variable]), ZERO))


def _some_run(tree: Node, head: str, shapes: Shapes) -> Node:
    """Under `all`, the premise describes a run. Under `any`, the last part that is no equation says that it is bad."""
    assert isinstance(tree, Call)
    if tree.head == head:
        variable, body = shapes.opened(tree)
        inner = _some_run(body, head, shapes)
        return inner if inner == TRUE else for_some(variable, tree.args[1], inner)
    parts = conjuncts(tree)
    bad = next((part for part in reversed(parts) if not _has_equation(part)), parts[-1])
    run = tree.args[0] if (head, tree.head) == (ALL, "implies") else both(*(part for part in parts if part != bad))
    return run if _has_equation(run) and (head == ANY or tree.head == "implies") else TRUE


def _has_equation(formula: Node) -> bool:
    match formula:
        case Call(head, (body, *_)) if head == ALL:
            return _has_equation(body)
        case Call("and", parts):
            return any(map(_has_equation, parts))
    return isinstance(formula, Call) and formula.head in ("==", SAME)
