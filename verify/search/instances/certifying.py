"""From a point to the fields of a certificate, or to the reason why it gives none."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

from ...checker.interface.abstract import Instance, Normaliser, has_runs
from ...checker.interface.proofs import Goal, Proof, Region, limited
from ...checker.outcomes import Undecided, Undefined, Verdict
from ...language.abstract.definedness import conditions, has_value
from ...language.abstract.formulas import FALSE, both
from ...language.errors import InputError
from ...language.formulas import TRUE
from ...language.printing import to_text
from ...language.statement import Statement, read_statement
from ...language.tree import Node
from ..deduction.prover import DeductionProver
from ..hints import Hints
from ..metric_evidence.evidence import recorded, recording
from ..provers import Problem
from ..reals.drafts import attempt
from .suprema import Bounds

# The length of the search for a proof about a point. One that floats proposed may be wrong, and there are others.
HINTED_STEPS, SEARCHED_STEPS = 60, 20

Fields = dict[str, Any]  # of a certificate, but for its header


def certified(
    statement: Statement, point: Mapping[str, Any], dimension: int, is_example: bool, normal: Normaliser, steps: int
) -> Fields | None:
    for verdict, part in [(Verdict.PROVED, None)] if is_example else _failures(statement, normal):
        with attempt(), suppress(RecursionError), limited(1e9):
            base = recording()
            proof = _proof(Instance(statement, point, dimension, base, normal=normal).shows(verdict, part), base, steps)
            if proof is not None:
                optional = {
                    "dimension": dimension > 1 and dimension,
                    "holds": proof,
                    "subexpression": part,
                    "metrics": recorded(base),
                }
                named = {"verdict": verdict.value, "example" if is_example else "witness": dict(point)}
                return named | {key: value for key, value in optional.items() if value}
    return None


def _failures(statement: Statement, normal: Normaliser) -> list[tuple[Verdict, str | None]]:
    terms = (to_text(each.term) for each in conditions(statement.claim, normal.shapes))
    return [(Verdict.REFUTED, None), *((Verdict.UNDEFINED, term) for term in dict.fromkeys(terms))]


def _proof(needed: Node, base: Region, length: int = SEARCHED_STEPS) -> Proof | None:
    if needed in (TRUE, FALSE):
        return [] if needed == TRUE else None
    bounds = Bounds(needed, base, _searched)
    proof = _searched(Goal(bounds.goal.region, needed), length, read_statement("0 == 0"))
    return None if proof is None else [*bounds.steps, *proof]


def _searched(goal: Goal, steps: int, statement: Statement) -> Proof | None:
    return DeductionProver(Problem(statement, goal, Hints(), steps)).prove(steps)


def refusal(
    statement: Statement, point: Mapping[str, Any], dimension: int, is_example: bool, normal: Normaliser
) -> str:
    """Why a point was not certified: the first thing that it was not shown to meet."""
    base, shapes = recording(), normal.shapes
    try:
        instance = Instance(statement, point, dimension, base, normal=normal)

        def there(formula: Node) -> Node:
            return instance.interpretation.formula(normal.formula(formula), instance.values)

        parts = {
            f"the value of {name} is in {statement.domains[name].text()}": own
            for name, own in instance.conditions.items()
        }
        guards = (guard for guard in statement.guards if guard not in statement.finite_means)
        for text, needed in chain(
            parts.items(), ((to_text(each), there(both(has_value(each, shapes), each))) for each in guards)
        ):
            if _proof(needed, base) is None:
                return f"it {'is false' if needed == FALSE else 'was not shown'} there that {text[:200]}"
        if is_example and _proof(there(has_runs(statement.claim, shapes)), base) is None:
            return "no run was found there"
        if not is_example and there(statement.claim) == TRUE:
            return "the claim holds there"
    except (InputError, Undecided, Undefined) as error:
        return str(error) or "a value could not be worked out"
    except RecursionError:
        return "it is nested too deeply"
    return "the checker could not confirm it"
