"""Refusing a maximum over functions that has no method, before any search or measurement starts."""

from fractions import Fraction

from ..checker.interface.metrics import NoMethod, as_metrics, definition
from ..checker.interface.proofs import constant
from ..checker.outcomes import Undecided, Undefined
from ..language.binding import substitute
from ..language.errors import InputError
from ..language.functions import is_over_functions
from ..language.samples import Row, Sample
from ..language.statement import Statement
from ..language.tree import Call, Symbol, variables, walk

_PROBE = Sample(tuple(Row(Fraction(k, 5), label) for k in (1, 4) for label in (0, 1))).to_tree()


def require_methods(statement: Statement) -> None:
    """Concavity is tried on one sample, and only where the payoff holds no real variable."""
    for extremum in statement.parts:
        if isinstance(extremum, Call) and is_over_functions(extremum):
            try:
                _try_out(extremum)
            except NoMethod as error:
                raise InputError(f"there is no method for this extremum over functions: {error}") from None


def _try_out(extremum: Call) -> None:
    for part in walk(as_metrics(extremum)):
        if isinstance(part, Call) and is_over_functions(part) and (defined := definition(part)):
            probed = substitute(part, {defined[1].name: _PROBE}) if isinstance(defined[1], Symbol) else part
            try:
                if not variables(probed):
                    constant(probed)
            except NoMethod:
                raise
            except (Undecided, Undefined):
                continue  # it lacks evidence, or a value on this sample
