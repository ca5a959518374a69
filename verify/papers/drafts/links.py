"""The lines of one formula, each with the conditions that are in scope at it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...language.heads import RELATIONS
from ...language.tree import Call, negation
from .asides import Asides
from .chains import DEFINES, IS_DEFINED, Aside, Chain
from .conditions import Condition, Lifetime, head_name
from .context import Context
from .cues import DENIAL, Role, Use
from .document import Kind
from .findings import Status
from .givens import Given, Givens, opens_with_a_value
from .line import MAY_DEFINE, Line
from .ranges import ConditionReader
from .solving import Solving
from .terms import Terms
from .variants import Variants
from .wording import author_symbol


class Links:
    def __init__(self, terms: Terms, context: Context) -> None:
        self._terms, self._context, self._reader = terms, context, ConditionReader(terms)
        self.givens = Givens(self._reader, context)
        self.asides = Asides(self._reader, self.givens, context, terms.usage)
        self.solving, self.variants = Solving(self._reader, context), Variants(context)

    def unread(self, use: Use) -> Line:
        """Of a formula that has no chains. What it might have said bears on the lines after it."""
        mention, context = use.mention, self._context
        lexemes = mention.formula.lexemes[:400]
        line = Line(mention.place, lexemes, (), (), "", mention.is_display, context.unit, mention.place)
        line.skip(mention.flaw)
        unread = Condition(
            mention.place, "a formula that is not read", self._reader.mentioned(line.text), is_unread=True
        )
        context.add([unread if use.role.is_given else replace(unread, is_remark=True, lifetime=Lifetime.PARAGRAPH)])
        return line

    def assumed(self, use: Use) -> Iterator[Line]:
        is_existence = re.search(r"\bthere (?:exists?|is|are)\b", use.mention.leading)
        status, reason = Status.ASSUMED, "It is a definition or a hypothesis."
        if is_existence and self._context.kind is Kind.STATEMENT:
            status, reason = Status.SKIPPED, "It is part of a claim that something exists."
        for chain in use.mention.chains:
            for link in range(1 if opens_with_a_value(chain) else len(chain.signs)):
                yield self._line(chain, link, use, status, reason)

    def after_values(self, use: Use) -> Iterator[Line]:
        """The later links of an assumed chain that begins by giving a value."""
        for chain in filter(opens_with_a_value, use.mention.chains):
            yield from self._of_a_chain(chain, use, first=1)

    def claimed(self, use: Use) -> Iterator[Line]:
        chains, earlier = [chain for chain in use.mention.chains if chain.signs], list[Line]()
        trailing = [aside for chain in use.mention.chains[-1:] for aside in chain.asides if not aside.is_note]
        for number, chain in enumerate(chains):
            shared = [aside._replace(link=len(chain.signs) - 1) for aside in trailing if aside not in chain.asides]
            lines = list(self._of_a_chain(replace(chain, asides=[*chain.asides, *shared]), use, may_pose=not number))
            arrows = {chain.arrow if earlier else "", *(later.arrow for later in chains[number + 1 : number + 2])}
            for line in lines if arrows != {""} else ():
                _join(line, chain.arrow, earlier, is_an_option="or" in arrows)
            earlier = lines
            yield from lines

    def _line(self, chain: Chain, link: int, use: Use, status: Status | None = None, reason: str = "") -> Line:
        context, sign = self._context, chain.signs[link]
        sides = chain.sides[link], sign.lexemes, chain.sides[link + 1]
        line = Line(sign.place, *sides, sign.meaning, use.mention.is_display, context.unit, chain.signs[0].place)
        line.is_conclusion, line.is_alone = context.kind is Kind.STATEMENT, not chain.signs[1:]
        line.status, line.reason = status, reason
        context.inform(self._terms.usage)
        line.read(self._terms)
        return line

    def _of_a_chain(self, chain: Chain, use: Use, first: int = 0, may_pose: bool = False) -> Iterator[Line]:
        places = [sign.place for sign in chain.signs]
        asides = [(own, self.asides.given(own.text, places[max(own.link, 0)], Role.SUPPOSE)) for own in chain.asides]
        for link in range(first, len(chain.signs)):
            is_last = link == len(chain.signs) - 1
            yield (
                (self._solution(chain, use) if link == 0 else None)
                or self._definition(chain, link, use)
                or (self._posed(chain, use) if may_pose and is_last else None)
                or self._claim(chain, link, use, asides)
            )

    def _solution(self, chain: Chain, use: Use) -> Line | None:
        line = self._line(chain, 0, use)
        if not (equation := self.solving.takes(line)):
            return None
        self._put_in_context(line)
        value = self.givens.defining.condition(chain, 0, Role.CHOOSE)
        is_its_own = value and value.subjects == equation.subjects  # otherwise it names the solution, as x^* does
        kept = filter(None, [value, None if is_its_own else equation])
        self._context.add([replace(condition, lifetime=Lifetime.SECTION) for condition in kept])
        return line

    def _definition(self, chain: Chain, link: int, use: Use) -> Line | None:
        is_concluded = self._context.kind is Kind.STATEMENT and use.role is Role.CLAIM
        if not (chain.signs[link].meaning in (DEFINES, IS_DEFINED) or (link == 0 and not is_concluded)):
            return None
        self._context.inform(self._terms.usage)
        if not (defining := self.givens.defining.condition(chain, link, use.role)):
            return None
        line = self._line(chain, link, use, Status.ASSUMED, "It is a definition.")
        self.solving.end()
        self._context.add(self.asides.restricting([defining], [chain]), defining.subjects if defining.declares else ())
        return line

    def _posed(self, chain: Chain, use: Use) -> Line | None:
        if not (self.solving.is_posed(use, chain) or self.solving.is_wanted(use, chain)):
            return None
        line = self._line(chain, len(chain.signs) - 1, use, Status.ASSUMED, "It is being solved, and is not claimed.")
        self.solving.pose(line, use)
        return line

    def _claim(self, chain: Chain, link: int, use: Use, asides: Sequence[tuple[Aside, Given]]) -> Line:
        context, before = self._context, self._context.conditions
        for aside, given in (own for own in asides if own[1].conditions):
            # One that stands by another link may be meant for the whole chain, and one at its end is.
            is_own = aside.link in (link, -1) or (not aside.is_note and aside.link == len(chain.signs) - 1)
            own = [replace(c, is_remark=c.is_remark or not is_own, is_case=False) for c in given.conditions]
            context.add(own, given.quantified if is_own else ())
        line = self._line(chain, link, use)
        self._put_in_context(line)
        context.conditions = before
        if use.role is Role.IGNORED or context.is_denied or DENIAL.search(use.mention.sentence.text.lower()):
            line.otherwise = Status.OPEN
        is_unprompted = link == 0 and line.meaning == "==" and context.kind is None and use.role is Role.NONE
        if is_unprompted and line.readings and head_name(line.readings[0].args[0]):
            line.cautions.append(MAY_DEFINE)
        return line

    def _put_in_context(self, line: Line) -> None:
        context, variants = self._context, tuple(self.variants.definitions(line.names))
        line.conditions = (*context.bearing_on(line.names.union(*(c.mentions for c in variants))), *variants)
        line.cautions += [f"whether ${author_symbol(name)}$ is as guessed" for c in variants for name in c.subjects]
        line.cautions += [f"an early condition on ${author_symbol(name)}$" for name in line.names & context.forgotten]


def _join(line: Line, arrow: str, earlier: Sequence[Line], is_an_option: bool) -> None:
    """Of relations that arrows join, only the step from one to the next is claimed."""
    if line.status is not None or line.equation:
        return
    readings = [*(own for before in earlier for own in before.readings), *line.readings]
    is_a_step = len(earlier) == 1 and len(readings) == 2 and all(own.head in RELATIONS for own in readings)
    if arrow in ("implies", "iff") and is_a_step:
        steps = [Call("or", (negation(a), b)) for a, b in (readings, readings[::-1])[: 1 + (arrow == "iff")]]
        line.step = Call("and", tuple(steps)) if steps[1:] else steps[0]
        line.conditions = tuple(dict.fromkeys((*earlier[0].conditions, *line.conditions)))
        line.cautions.append("what else the arrow before it draws on")
    else:
        line.otherwise = Status.OPEN if arrow or is_an_option else Status.ASSUMED
