"""Where a statement uses the metrics."""

from .functions import SAMPLE_FUNCTIONS, is_over_functions
from .statement import Statement
from .tree import Call


def metric_calls(statement: Statement) -> list[Call]:
    """Each use of a function of samples, other than their size, and each extremum over functions."""
    names = SAMPLE_FUNCTIONS.keys() - {"size"}
    return [
        part for part in statement.parts if isinstance(part, Call) and (part.head in names or is_over_functions(part))
    ]
