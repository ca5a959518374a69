"""Citing a claim: values for the variables that its citation leaves open, and a proof of its conditions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import TypeGuard

from ...checker.interface.proofs import Goal, Proof, Region, Step, assumption_read, instance, read_stated, resolve
from ...language.binding import body_at, fresh, substitute
from ...language.domains import Vectors
from ...language.errors import InputError
from ...language.functions import FUNCTIONS
from ...language.printing import to_text
from ...language.statement import Statement
from ...language.tree import Call, Node, Symbol, binder_parts, difference, is_binder, variables, walk
from ...numeric.simplify import roots
from ..outline import ProofOutline
from ..reals.drafts import attempt
from .prover import Context

MAX_INSTANCES = 4
MAX_MATCHES = 200

Values = dict[str, Node]


def goal_after(outline: ProofOutline, statement: Statement, goal: Goal) -> tuple[Statement, Goal]:
    """What is left once the outline's steps are taken, and in which variables. Their own proofs are not looked at."""
    for step in outline.steps:
        goal = goal.advanced()
        if step["rule"] in ("obtain", "apply", "detach", "state"):
            from ..deduction.lines import taken

            statement, goal = taken(step, outline, statement, goal)
        elif step["rule"] == "assume":
            goal = assumption_read(goal, step["name"])[1] if goal.guards else goal
        elif step["rule"] == "have":
            goal = goal.knowing(step["name"], statement.read(step["fact"], "formula"))
        else:
            lemma = read_stated(dict(outline.lemmas[step["lemma"]]))
            values = _read(statement, lemma, step["at"])
            fact = instance(statement, goal.region, lemma, values, step.get("conditional", False))[1]
            goal = goal.knowing(step["name"], fact)
    return statement, goal.advanced()


def citing_steps(
    context: Context, name: str, lemma: Statement, at: Mapping[str, str], targets: Sequence[Node], steps: int
) -> tuple[Proof, str]:
    """A step `cite` for each instance, and a clause that says what was wrong if none applies outright."""
    statement, found = context.problem.statement, list[Step]()
    open_names = " and ".join(variable for variable in lemma.domains if variable not in at)
    fault = f"no value was found for its {open_names}: give one with .at"
    instances = list(islice(_instances(statement, lemma, _read(statement, lemma, at), targets), MAX_INSTANCES))
    for conditional, values in product((False, True), instances):
        if conditional and any("conditional" not in step for step in found):
            break
        texts = {variable: at.get(variable) or to_text(values[variable]) for variable in lemma.domains}
        try:
            conditions, _ = instance(statement, context.goal.region, lemma, _read(statement, lemma, texts), conditional)
        except InputError as error:
            fault = str(error)
            continue
        fault = "its values were not shown to be defined, and in its domains"
        if (proof := context.proof_of(conditions, steps)) is not None:
            flag = {"conditional": True} if conditional else {}
            found.append({"rule": "cite", "lemma": name, "at": texts, **flag, "applies": proof})
    if found:
        return found, "its conditions were not shown, so it is used only where they hold" * ("conditional" in found[0])
    return [], f"it is not used, since {fault}"


def _read(statement: Statement, lemma: Statement, at: Mapping[str, str]) -> Values:
    return {name: statement.read(text, lemma.domains[name].sort) for name, text in at.items()}


def _instances(statement: Statement, lemma: Statement, given: Values, targets: Sequence[Node]) -> Iterator[Values]:
    """Values under which the lemma's terms are those of the targets. The more of its terms match, the earlier."""
    if given.keys() == lemma.domains.keys():
        yield given
        return
    patterns = sorted((part for part in lemma.parts if _is_telling(part)), key=lambda part: -part.size)
    parts = list(dict.fromkeys(part for target in targets for part in walk(target) if isinstance(part, Call)))
    matcher, partial_values = _Matcher(statement, lemma), [given]
    for pattern in patterns:
        longer = (matcher.match(pattern, part, values) for values in partial_values for part in parts)
        extended = [values for values in longer if values is not None]
        partial_values = list({frozenset(v.items()): v for v in (*extended, *partial_values)}.values())[:MAX_MATCHES]
    complete = (each for values in partial_values for each in matcher.completed(values))
    distinct = {frozenset(values.items()): values for values in islice(complete, MAX_MATCHES)}.values()
    scored = [(sum(p.size for p in patterns if substitute(p, values) in parts), values) for values in distinct]
    best = max((score for score, _ in scored), default=0)
    yield from (values for score, values in sorted(scored, key=lambda pair: -pair[0]) if 2 * score >= best)


def _is_telling(part: Node) -> TypeGuard[Call]:
    return isinstance(part, Call) and bool(part.free) and not any(name.startswith("#") for name in part.free)


class _Matcher:
    def __init__(self, statement: Statement, lemma: Statement) -> None:
        self._statement, self._lemma = statement, lemma

    def match(self, pattern: Node, tree: Node, values: Values) -> Values | None:
        """The values, with more that make the pattern equal to the tree; or None."""
        if isinstance(pattern, Symbol) and pattern.name in self._lemma.domains and pattern.name not in values:
            return self._bound(pattern.name, tree, values)
        if not (isinstance(pattern, Call) and pattern.free & self._lemma.domains.keys() - values.keys()):
            return values if substitute(pattern, values) == tree else None
        if not isinstance(tree, Call) or (tree.head.removeprefix("real "), len(tree.args)) != (
            pattern.head.removeprefix("real "),
            len(pattern.args),
        ):
            return None
        pairs = list(zip(pattern.args, tree.args, strict=True))
        if is_binder(pattern):
            (_, outer, bound), own = binder_parts(pattern), binder_parts(tree)[1]
            shared = [fresh("i") for _ in bound]
            pairs = [*zip(outer, own, strict=True), (body_at(pattern, *shared), body_at(tree, *shared))]
        for part, other in pairs:
            found = self.match(part, other, values)
            if found is None and pattern.head in FUNCTIONS:
                found = self._solved(part, other, values)
            if found is None:
                return None
            values = found
        return values

    def completed(self, values: Values) -> Iterator[Values]:
        """With variables of the claim for those that are still open. A vector brings its length."""
        name = next((name for name in reversed(list(self._lemma.domains)) if name not in values), None)
        if name is None:
            yield values
            return
        for own in self._statement.domains:
            if (longer := self._bound(name, Symbol(own), values)) is not None:
                yield from self.completed(longer)

    def _bound(self, name: str, tree: Node, values: Values) -> Values | None:
        domain, scope = self._lemma.domains[name], self._statement.scope
        if not (variables(tree) <= self._statement.domains.keys() and scope.sort(tree) == domain.sort):
            return None
        values = {**values, name: tree}
        return self.match(domain.length, scope.length(tree), values) if isinstance(domain, Vectors) else values

    def _solved(self, argument: Node, tree: Node, values: Values) -> Values | None:
        """For an argument with one open variable, such as the 1 + x of log(1 + x)."""
        open_names, unknown = variables(argument) - values.keys(), fresh("x")
        with attempt():
            if len(open_names) == 1 and open_names <= self._lemma.domains.keys():
                equation = difference(substitute(argument, {**values, min(open_names): unknown}), tree)
                for root in roots(resolve(equation, Region()), unknown.name, Region()):
                    return self._bound(min(open_names), root, values)
        return None
