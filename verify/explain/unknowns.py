"""A link between numbers in a whole theorem, proved as a claim about reals and told in the theorem's own terms."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ..checker.interface.abstract import Context, Unknowns, is_about_numbers
from ..checker.interface.proofs import Exhausted, Theorem, limited, resolve
from ..derived.checking import checker_for
from ..documents.blocks import Equal, Line, Part, joined
from ..language.binding import substitute
from ..language.heads import APPLY, BINDERS, ENTRY
from ..language.tree import ZERO, Call, Node, Number, Symbol, variables
from ..search.polishing import polished
from ..search.reals.drafts import attempt
from ..search.reals.prover import ProofSearch
from .narration import Told, against_zero, all_steps, gap_of, last_region
from .phrasing import Phrasing
from .reals import RealNarrator
from .tangents import by_the_tangent
from .tidying import in_formulas, tidied

SEARCH_STEPS = 20
WORK = 60_000  # for one link, with its polishing

Reals = Callable[[], RealNarrator]


@dataclass(frozen=True)
class RealLink:
    theorem: Theorem
    terms: Mapping[Node, Symbol]  # the unknown that stands for each

    @property
    def _names(self) -> set[str]:
        """A variable that the proof fixed is shown without its serial number."""
        return {name.partition("_")[0] for term in self.terms for name in variables(term)}

    def shown(self, tree: Node) -> Node:
        return tidied(substitute(tree, {unknown.name: term for term, unknown in self.terms.items()}))

    def lines(self, reals: Reals, depth: int) -> list[Told]:
        """A term in which the proof differentiates gets a letter."""
        moved = {inference.step.get("variable") for inference in all_steps(self.theorem)}
        letters = (Symbol(letter) for letter in "utsvz" if letter not in self._names)
        named: dict[Node, Symbol] = dict(
            zip(
                (t for t, own in self.terms.items() if own.name in moved and isinstance(t, Call)), letters, strict=False
            )
        )
        link = replace(self, terms={named.get(term, term): unknown for term, unknown in self.terms.items()})
        lines = in_formulas(list(reals().proof(self.theorem, depth, self.theorem.goal.claim)), link.shown)
        naming = joined(Equal((letter, tidied(term))) for term, letter in named.items())
        return [*([Line(("Write ", *naming, "."), depth)] if named else []), *lines]

    def signed_gap(self) -> Node | None:
        """The difference of the sides in the form that shows its sign, if the proof needs no more than that."""
        goal = self.theorem.remainder
        if self.theorem.steps or not goal or goal.region.is_empty or getattr(goal.claim, "head", "")[:1] not in "<=>":
            return None
        region = last_region(self.theorem)
        gap = resolve(gap_of(goal.claim), region)
        return ZERO if region.is_zero(gap) else self.shown(Phrasing(self.theorem.statement).signed(gap, region))

    def reason(self) -> tuple[Part, ...] | None:
        if (gap := self.signed_gap()) is None:
            goal = self.theorem.goal.advanced()
            return in_formulas(by_the_tangent(goal.claim, goal.region, self._names), self.shown)
        if gap == ZERO:
            return ("by algebra",)
        return "the difference is ", gap if isinstance(gap, Number) else against_zero(gap, self.theorem.goal.claim)


def proved_link(context: Context, claim: Node, given: Sequence[Node]) -> RealLink | None:
    """From the given formulas and the ranges of the variables, if a short search finds a proof."""
    spellings: dict[Node, Node] = {}

    def alike(tree: Node) -> Node:
        """A term that was written in two ways must be one unknown."""
        if not isinstance(tree, Call):
            return tree
        if tree.head in (APPLY, ENTRY, "norm", "inner", *BINDERS):
            return spellings.setdefault(context.normal.term(tree), tree)
        return Call(tree.head, tuple(map(alike, tree.args)))

    with attempt(), suppress(Exhausted), limited(WORK):
        claim, known = alike(claim), [alike(formula) for formula in given if is_about_numbers(formula)]
        names = variables(claim).union(*map(variables, known))
        ranges = [fact for fact in context.goal.region.facts if fact.free <= names]
        unknowns = Unknowns(context.shapes)
        statement, goal = unknowns.goal(context.statement, claim, [*ranges, *known], context.goal.region)
        search = ProofSearch(statement, SEARCH_STEPS)
        if (proof := search.prove(goal)) is not None:
            proof = proof and polished(statement, goal, proof)
            return RealLink(checker_for(statement).check(goal, proof), unknowns.terms)
    return None
