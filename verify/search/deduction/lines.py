"""The steps of a proof's outline that only whole theorems have: a citation, and the naming of a member."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...checker.interface.abstract import cited_fact, declaring, total, with_hypothesis
from ...checker.interface.proofs import Goal, Proof, Step, read_stated
from ...language.abstract.domains import is_integral
from ...language.abstract.formulas import both
from ...language.abstract.membership import member
from ...language.abstract.shapes import at_member
from ...language.errors import InputError
from ...language.statement import Statement
from ...language.tree import Call, Symbol
from ..outline import ProofOutline
from ..provers import Problem
from .algebra import Algebra
from .prover import DeductionProver


def taken(step: Step, outline: ProofOutline, statement: Statement, goal: Goal) -> tuple[Statement, Goal]:
    """What the checker will make of the goal."""
    if step["rule"] == "apply":
        lemma = read_stated(dict(outline.lemmas[step["lemma"]]))
        return statement, with_hypothesis(
            goal, step["name"], cited_fact(statement, lemma, step["at"], step.get("each", ()))
        )
    known, algebra = goal.region.hypotheses[step["of"]], Algebra(statement)
    assert isinstance(known, Call)
    if step["rule"] == "detach":
        return statement, with_hypothesis(goal, step["name"], algebra.normal(known).args[1])
    variable, shape = Symbol(step["variable"]), algebra.shapes.member(known.args[1])
    statement = declaring(statement, variable.name, shape)
    fact = both(member(variable, known.args[1], Algebra(statement).shapes), at_member(known, variable))
    region = replace(goal.region, integers=goal.region.integers.union([variable.name] * is_integral(shape)))
    return statement, with_hypothesis(replace(goal, region=region), step["name"], fact)


def applying_steps(
    problem: Problem, name: str, cited: str, lemma: Statement, at: Mapping[str, str], each: Sequence[str]
) -> tuple[Proof, str]:
    """The steps that cite a lemma and meet its conditions, and a clause that says what was wrong."""
    try:
        fact = Algebra(problem.statement).normal(cited_fact(problem.statement, lemma, at, each))
    except InputError as error:
        return [], f"it is not used, since {error}"
    steps: Proof = [
        {"rule": "apply", "name": name, "lemma": cited, "at": dict(at), **({"each": list(each)} if each else {})}
    ]
    if fact.head != "implies":
        return steps, ""
    prover = DeductionProver(replace(problem, goal=Goal(problem.goal.region, total(fact.args[0]))))
    if (given := prover.prove(problem.most_steps)) is None:
        return steps, "its conditions were not shown, so it is used only where they hold"
    return [*steps, {"rule": "detach", "name": name, "of": name, "given": given}], ""
