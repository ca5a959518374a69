"""The checked lines that later ones may use."""

from dataclasses import dataclass

from ...language.heads import RELATIONS
from ...language.tree import Call, Node, walk
from ...notation.reader.tex import Place
from .line import Line
from .premises import Premise

MAX_RECALL = 40


@dataclass(frozen=True)
class Fact:
    """A checked line, which holds wherever its premises do."""

    formula: Node
    premises: tuple[Premise, ...]
    places: tuple[Place, ...]
    sorts: dict[str, str]
    integers: frozenset[str]
    random: frozenset[str]


class Facts:
    def __init__(self) -> None:
        self._known: list[Fact] = []
        self._unit, self._local = 0, list[Fact]()
        self._was_an_equation = False
        self._chain: tuple[Place, Fact] | None = None  # from its first side to its latest, while each link is checked

    def known_at(self, line: Line) -> list[Fact]:
        """The lines of a proof serve only that proof and its statement."""
        if line.unit != self._unit:
            self._known = [own for own in self._known if all(own is not local for local in self._local)]
            self._unit, self._local = line.unit, []
        return self._known

    @property
    def of_this_proof(self) -> list[Fact]:
        return self._local

    def note(self, line: Line, fact: Fact | None) -> None:
        """Of each line in turn, with no fact if it is not checked.

        The links of a chain give way to its two ends, but a bound that was worked out stays beside a looser one.
        """
        chain = line.chain
        earlier = self._chain[1] if self._chain and self._chain[0] == chain else None
        joined = _joined(earlier, fact) if earlier and fact else None
        is_a_closed_form = earlier and earlier.places[1:] and self._was_an_equation and line.meaning != "=="
        self._known = [own for own in self._known[-MAX_RECALL:] if is_a_closed_form or not (joined and own is earlier)]
        self._was_an_equation = line.meaning == "=="
        self._known += [own for own in (joined or fact,) if own and not _is_idle(own)]
        self._local += [joined or fact] if fact and line.unit > 0 and not line.is_conclusion else []
        self._chain = (chain, joined or fact) if fact else None


def _is_idle(fact: Fact) -> bool:
    """An identity of plain algebra helps no later line."""
    heads = [part.head for part in walk(fact.formula) if isinstance(part, Call)]
    is_plain = not any(head.endswith(("for", "diff", "expectation", "probability")) for head in heads)
    return heads[-1] == "==" and is_plain and all(premise.is_a_bound for premise in fact.premises)


def _joined(earlier: Fact, later: Fact) -> Fact | None:
    """From a <= b and b <= c, the fact a <= c."""
    first, second = earlier.formula, later.formula
    if not (isinstance(first, Call) and isinstance(second, Call) and {first.head, second.head} <= RELATIONS.keys()):
        return None
    signs, shared = {first.head, second.head} - {"=="}, earlier.sorts.keys() & later.sorts.keys()
    is_alike = all(earlier.sorts[name] == later.sorts[name] for name in shared)
    is_alike &= earlier.random & shared == later.random & shared
    if first.args[1] != second.args[0] or len({sign[0] for sign in signs}) > 1 or "!=" in signs or not is_alike:
        return None
    return Fact(
        Call(min(signs, key=len, default="=="), (first.args[0], second.args[1])),
        tuple(dict.fromkeys((*earlier.premises, *later.premises))),
        (*earlier.places, *later.places),
        earlier.sorts | later.sorts,
        earlier.integers | later.integers,
        earlier.random | later.random,
    )
