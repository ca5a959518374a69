"""`verify.ask`."""

from collections.abc import Mapping, Sequence

from ...language.errors import InputError, suggestion
from ..arguments import make_request
from .extremes import SIDES, extreme
from .ranges import holding_range
from .reply import Reply
from .shapes import BOUNDS, DEFINITIONS, bounded, monotone, shape
from .subject import Subject

_ALONG_A_VARIABLE = (*DEFINITIONS, "monotone", *BOUNDS)
QUESTIONS = (*_ALONG_A_VARIABLE, *SIDES, "range")


def ask(
    question: str,
    expression: str,
    vars: Mapping[str, str] | None = None,
    assume: Sequence[object] = (),
    where: Mapping[str, str] | None = None,
    timeout: float = 30,
    *,
    variable: str | None = None,
    constant: str | float | None = None,
) -> Reply:
    """Ask whether an expression is "convex", "concave", "increasing", "decreasing", "monotone", "lipschitz" or
    "smooth"; for its "minimum" or "maximum"; or for the "range" on which a claim holds.

    `vars`, `assume` and `where` are as for `prove`, and so is `timeout`, for each statement that the answer needs.
    `variable` is the one to follow if there are several. Without a `constant`, the least one is looked for.
    """
    if question not in QUESTIONS:
        known = ", ".join(QUESTIONS)
        raise InputError(f"the question is one of {known}; not {question!r:.40}" + suggestion(str(question), QUESTIONS))
    if constant is not None and question not in BOUNDS:
        raise InputError(f"only {' and '.join(BOUNDS)} take a constant")
    if variable is not None and question not in _ALONG_A_VARIABLE:
        raise InputError(f"the {question} is over all the variables; fix one with a definition")
    if question == "range":
        return holding_range(make_request(expression, vars, assume, where, None, timeout))
    subject = Subject(expression, vars, assume, where, timeout, None if constant is None else str(constant))
    if question in SIDES:
        return extreme(question, subject)
    if question in BOUNDS:
        return bounded(question, subject, variable)
    return monotone(subject, variable) if question == "monotone" else shape(question, subject, variable)
