"""Where a search for a proof got stuck, and which hint might get it further."""

from ...checker.interface.proofs import Goal, positive, resolve
from ...language.printing import to_text
from ...language.tree import Call, Node, variables, walk
from ...numeric.gaps import is_strict
from ...numeric.simplify import length, tidy
from .drafts import attempt
from .tactics.algebraic import gap_of

MAX_SHOWN = 120  # characters of a subgoal
MAX_SHOWN_FACT = 30


class Obstacles:
    """The subgoals that seemed true, and were not proved."""

    def __init__(self) -> None:
        self.needed: Call | None = None  # for the claim to be defined
        self.subgoals: dict[object, Goal] = {}

    def advice(self, whole: Goal) -> str:
        if self.needed:
            question = to_text(self.needed)[:MAX_SHOWN]
            return f"The search could not show that {question}, which the claim needs to have a value. {_LEMMA}"
        if any(isinstance(part, Call) and part.head == "factorial" and part.free for part in walk(whole.claim)):
            return (
                "A factorial needs a bounded range, a gap that grows with the integer, or room for Stirling's bounds."
            )
        simplest = sorted(self.subgoals.values(), key=lambda goal: (len(variables(goal.claim)), length(goal.claim)))
        place = next(filter(None, (_described(goal, whole) for goal in simplest[:8])), None)
        stuck = f"The search got stuck at {place}." if place else "The search found no simpler claim to reduce it to."
        return f"{stuck} {_ANCHOR if len(variables(whole.claim)) == 1 else _SUBSTITUTION}"


_LEMMA = "A step from which that follows might help."
_ANCHOR = "A hint might help: an anchor at which the two sides are equal, or a step that bounds one of the functions."
_SUBSTITUTION = (
    "A hint might help: an anchor at which the two sides are equal, a substitution that separates the variables, "
    "or a step."
)


def _described(goal: Goal, whole: Goal) -> str | None:
    if goal.region.values or (goal.claim == whole.claim and goal.region.facts == whole.region.facts):
        return None
    with attempt():
        resolved = resolve(goal.claim, goal.region)
        if isinstance(resolved, Call) and resolved.head[0] in "<>":
            claim: Node = min(resolved, positive(tidy(gap_of(resolved), goal.region), is_strict(resolved)), key=length)
            added = [to_text(fact) for fact in goal.region.facts if fact not in whole.region.facts]
            case = " and ".join(text for text in added if len(text) <= MAX_SHOWN_FACT)
            return to_text(claim) + (f", for {case}" if case else "") if length(claim) <= MAX_SHOWN else None
    return None
