"""The few facts from which a line of a proof most often follows: the lines just before it, and plain bounds."""

from ...language.formulas import conjuncts
from ...language.heads import ALL, CLASSES, FINITE, SAME
from ...language.tree import Call, Node, Symbol, variables
from .algebra import Algebra
from .facts import Fact, Knowledge
from .place import Place

RECENT_LINES = 2
SHORT = 24  # parts of a formula


def focused(place: Place, claim: Node) -> Place | None:
    """None if that leaves out nothing, or if those lines do not speak of all that the claim does."""
    algebra, facts = place.algebra, list(place.known.facts.values())
    lines = sorted({line for fact in facts if (line := _line(fact))})[-RECENT_LINES:]
    spoken = frozenset[str]().union(*(variables(fact.formula) for fact in facts if _line(fact) in lines))
    parts = set(conjuncts(claim))
    kept = [fact for fact in facts if _line(fact) in lines or _is_plain(fact) or fact.formula in parts]
    if not lines or len(kept) == len(facts) or _structures(algebra, claim) - spoken:
        return None
    return place.known.memory.setdefault("focus", Place(place.prover, Knowledge(kept)))  # type: ignore[no-any-return]


def _line(fact: Fact) -> int:
    """The number of the step that states it, or 0."""
    name = fact.reference if isinstance(fact.reference, str) else str(fact.reference[0])
    number = name.removeprefix("step ").rstrip("'")
    return int(number) if name.startswith("step ") and number.isdigit() else 0


def _structures(algebra: Algebra, formula: Node) -> set[str]:
    return {name for name in variables(formula) if not algebra.shapes.is_number(Symbol(name))}


def _is_plain(fact: Fact) -> bool:
    """It is short, or assumed of particular terms; and it is no class of functions and no recurrence of vectors."""
    body = fact.formula
    while body.head == ALL and isinstance(inner := body.args[0], Call):
        body = inner
    if body.head in CLASSES or (body.head == SAME and body is not fact.formula):
        return False
    return body.size <= SHORT or body.head == FINITE or (body is fact.formula and not _line(fact))
