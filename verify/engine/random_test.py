"""A claim about samples on seeded random ones, for the table and the figure of a report."""

from ..checker.interface.proofs import with_metrics
from ..numeric.solved_programs import KNOWN, Solved, learn
from ..search.counterexamples.random_testing import run_random_tests, solved_metrics, summary
from .accepted import result_of
from .decide import falsifier_for
from .lines import constant_evidence
from .progress import begin
from .request import Request
from .result import RandomTest
from .scatter import scatter


def tested_at_random(request: Request, is_open: bool, solved: Solved) -> RandomTest:
    """If the claim `is_open`, a sample on which it fails goes to the checker."""
    begin("trying random samples")
    learn(solved)
    statement = request.read()
    falsifier = falsifier_for(request, statement, with_metrics(constant_evidence(statement)))
    run_random_tests(statement, falsifier, request.effort, request.timeout)
    refutation = falsifier.at_random(0) if is_open else None
    search = summary(falsifier) | {"programs": solved_metrics(statement)}
    figure, new = scatter(statement, falsifier.trials), {key: KNOWN[key] for key in KNOWN.keys() - solved.keys()}
    return RandomTest(search, figure, result_of(refutation) if refutation else None, new)
