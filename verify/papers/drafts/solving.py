"""An equation that is being solved is not claimed. The value that is then given for its unknown is."""

from collections.abc import Sequence
from dataclasses import replace

from ...language.binding import substitute
from ...language.tree import Call, Symbol
from ...notation.reader.tex import spelled
from ...notation.reader.usage import root_name
from .chains import Chain
from .conditions import Condition, Lifetime
from .context import Context
from .cues import SOLVING, WANTING, Role, Use
from .line import Line
from .mentions import Mention
from .ranges import ConditionReader


def solved_by(equation: Call, solution: Call) -> Call:
    """The claim that the value on the right of `solution` meets the equation."""
    value = {root_name(solution.args[0]).removesuffix("_star"): solution.args[1]}
    return Call(equation.head, tuple(substitute(side, value) for side in equation.args))


class Solving:
    def __init__(self, reader: ConditionReader, context: Context) -> None:
        self._reader, self._context = reader, context
        self._mentions: Sequence[Mention] = ()
        self._cue: int | None = None  # where this sentence begins to speak of solving
        self._follows_a_cue = False  # in the sentence before
        self._equation: Condition | None = None

    def begin(self, text: str, mentions: Sequence[Mention]) -> None:
        cue = SOLVING.search(text)
        self._mentions, self._follows_a_cue, self._cue = mentions, self._cue is not None, cue.start() if cue else None

    def end(self) -> None:
        """The words about solving have found their formula."""
        self._cue, self._follows_a_cue = None, False

    def is_posed(self, use: Use, chain: Chain) -> bool:
        """Whether the last link of a chain is an equation to solve."""
        if not chain.signs or chain.signs[-1].meaning != "==":
            return False
        if self._cue is not None and self._cue < use.mention.start:
            return True
        return self._follows_a_cue and not use.role.is_given and spelled(chain.sides[-1]) == "0"

    def is_wanted(self, use: Use, chain: Chain) -> bool:
        return use.role is not Role.CLAIM and not chain.signs[1:] and bool(WANTING.match(use.mention.leading))

    def pose(self, line: Line, use: Use) -> None:
        """It is about the names that its sentence singles out, or that are new."""
        names = line.names or self._reader.mentioned(line.text)
        earlier = (chain for mention in self._mentions[: use.mention.number][-5:] for chain in mention.chains)
        named = {root_name(subject) for chain in earlier for subject in self._reader.subjects(chain)}
        unknowns = frozenset(name for name in names if name in named or not self._context.about(name))
        formula = line.readings[0] if len(line.readings) == 1 else None
        self._equation = Condition(
            line.place, line.text, unknowns or names, formula, is_unread=not formula, lifetime=Lifetime.SECTION
        )
        self.end()
        self._context.add([self._equation])

    def takes(self, line: Line) -> Condition | None:
        """If the line gives a solution, it is made to claim that, and the equation is returned."""
        posed = self._equation
        if not (posed and posed in self._context.conditions and isinstance(equation := posed.formula, Call)):
            return None
        match equation.head, line.readings:
            case "==", [Call("==", (Symbol(name), value)) as solution] if name.removesuffix("_star") in posed.mentions:
                if name in getattr(value, "free", ()):
                    return None
                line.equation, line.readings = equation, (solved_by(equation, solution),)
                self._equation = None
                self._context.drop([posed])
                return replace(posed, subjects=frozenset({name.removesuffix("_star")}))
        return None
