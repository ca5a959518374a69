"""A tree with collections, all of whose variables have constant values: its truth or its value."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from functools import lru_cache
from typing import TypeVar

from ...language.tree import Call, Node, variables
from ..arithmetic.precision import working_at
from ..outcomes import Undecided
from .evaluation import MAX_STEPS, Evaluator

PRECISIONS = (128, 1_024, 8_192)

Resolve = Callable[[Node], Node]
_Answer = TypeVar("_Answer")

_running: ContextVar[Evaluator | None] = ContextVar("evaluator", default=None)


def evaluated(tree: Call, values: Mapping[str, Node], resolved: Resolve) -> Node | bool | None:
    """None if a variable is left, or if no precision settles it. Raises Undefined and TooMany."""
    if not all(name in values and not variables(values[name]) for name in tree.free):
        return None
    return _evaluated(tree, tuple((name, values[name]) for name in sorted(tree.free)), resolved)


@lru_cache(maxsize=256)
def _evaluated(tree: Call, point: tuple[tuple[str, Node], ...], resolved: Resolve) -> Node | bool | None:
    def answer(evaluator: Evaluator) -> Node | bool:
        value = evaluator.value(tree)
        return value if isinstance(value, bool) else evaluator.tree(value)

    return at_rising_precision(answer, dict(point), resolved)


def at_rising_precision(
    task: Callable[[Evaluator], _Answer], point: Mapping[str, Node], resolved: Resolve
) -> _Answer | None:
    """All the attempts share one budget of steps, with any evaluation that starts inside them, as under a diff."""
    outer = _running.get()
    steps = outer.steps if outer else MAX_STEPS
    for bits in PRECISIONS:
        with working_at(bits):
            evaluator = Evaluator(point, resolved, steps)
            token = _running.set(evaluator)
            try:
                with suppress(Undecided):
                    return task(evaluator)
            finally:
                _running.reset(token)
                steps = evaluator.steps
                if outer:
                    outer.steps = steps
    return None
