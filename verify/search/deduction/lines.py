"""The steps of a proof's outline that only whole theorems have: a citation, and the naming of a member."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...checker.interface.abstract import cited_fact, declaring, read_in_proof, total, with_hypothesis
from ...checker.interface.proofs import Goal, Proof, Step, read_stated
from ...language.abstract.domains import is_integral
from ...language.abstract.formulas import both, for_all
from ...language.abstract.membership import member
from ...language.abstract.shapes import at_member
from ...language.errors import InputError
from ...language.heads import ALL
from ...language.printing import to_text
from ...language.statement import Statement
from ...language.tree import Call, Node, Symbol
from ..outline import ProofOutline
from ..provers import Problem
from .algebra import Algebra
from .prover import DeductionProver

BRIEF_STEPS = 30  # a citation may well be meant only for the members that meet its conditions


def taken(step: Step, outline: ProofOutline, statement: Statement, goal: Goal) -> tuple[Statement, Goal]:
    """What the checker will make of the goal."""
    if step["rule"] == "apply":
        lemma = read_stated(dict(outline.lemmas[step["lemma"]]))
        return statement, with_hypothesis(
            goal, step["name"], cited_fact(statement, lemma, step["at"], step.get("each", ()))
        )
    if step["rule"] == "state":
        return statement, with_hypothesis(goal, step["name"], read_in_proof(statement, step["fact"]))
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
    algebra = Algebra(problem.statement)
    try:
        fact = algebra.normal(cited_fact(problem.statement, lemma, at, each))
    except InputError as error:
        return [], f"it is not used, since {error}"
    steps: Proof = [
        {"rule": "apply", "name": name, "lemma": cited, "at": dict(at), **({"each": list(each)} if each else {})}
    ]
    if fact.head == "implies":
        if (given := _proof(problem, problem.goal, fact.args[0], problem.most_steps)) is None:
            return steps, "its conditions were not shown, so it is used only where they hold"
        steps.append({"rule": "detach", "name": name, "of": name, "given": given})
    known = fact.args[1] if fact.head == "implies" else fact
    plain = algebra.normal(_without_conditions(algebra, known, len(each)))
    goal = with_hypothesis(problem.goal, name, known)
    if plain != known and (proof := _proof(problem, goal, plain, BRIEF_STEPS)) is not None:
        steps.append({"rule": "state", "name": name, "fact": to_text(plain), "proof": proof})
    return steps, ""


def _proof(problem: Problem, goal: Goal, formula: Node, steps: int) -> Proof | None:
    """A brief search comes first, since each way that fails takes its share of a search's length."""
    prover = DeductionProver(replace(problem, goal=Goal(goal.region, total(formula))))
    proofs = map(prover.prove, dict.fromkeys((min(steps, BRIEF_STEPS), steps)))
    return next((proof for proof in proofs if proof is not None), None)


def _without_conditions(algebra: Algebra, fact: Node, loops: int) -> Node:
    """What a claim that is cited for each of some members says, if each of them meets its conditions."""
    if not (loops and isinstance(fact, Call) and fact.head == ALL):
        return fact
    variable, body = algebra.shapes.opened(fact)
    body = body.args[1] if isinstance(body, Call) and body.head == "implies" else body
    return for_all(variable, fact.args[1], _without_conditions(algebra, body, loops - 1))
