"""Which equations define something: those whose left side is a name that is free for it."""

import re
from dataclasses import replace

from ...language.errors import InputError
from ...language.heads import ENTRY
from ...language.tree import Call, Node, variables
from ...notation.reader.heads import GRADIENT
from ...notation.reader.tex import Place, spelled
from ...notation.reader.usage import root_name
from .chains import DEFINES, IS_DEFINED, Chain
from .conditions import CONSTANTS, FUNCTION, Condition, Definition, head_name, listings_in
from .context import Context
from .cues import Role
from .document import Kind
from .ranges import ConditionReader

_A_LIST = re.compile(r"(?:.{0,6}|[\d\s,]+),\s*\\[lc]?dots")


class Defining:
    def __init__(self, reader: ConditionReader, context: Context) -> None:
        self._reader, self._context = reader, context
        self._sections: dict[Place, int] = {}  # in which each definition stands

    def condition(self, chain: Chain, link: int, role: Role) -> Condition | None:
        """A definition or an update rule; an unread condition, if it is one that cannot be read; or else None."""
        meaning, place = chain.signs[link].meaning, chain.signs[link].place
        left, right = map(spelled, chain.sides[link : link + 2][:: -1 if meaning == IS_DEFINED else 1])
        is_marked = meaning in (DEFINES, IS_DEFINED)
        if not (is_marked or meaning in ("==", r"\equiv")) or _A_LIST.match(right):
            return None
        head = self._head(left)
        if head is None:
            return Condition(place, chain.text, self._reader.mentioned(left), is_unread=True) if is_marked else None
        is_invited = is_marked or role in (Role.LET, Role.CHOOSE, Role.WHERE)
        is_a_start = (
            isinstance(head, Call) and head.head == ENTRY and not variables(head.args[1]) and role is not Role.CLAIM
        )
        is_invited |= is_a_start and self._context.kind is None and not self._context.definition(head_name(head))
        if not (is_invited or self._is_free(head_name(head), is_unprompted=role is Role.NONE and not chain.signs[1:])):
            return None
        self._sections[place] = self._context.section
        base = Condition(place, chain.text, frozenset({head_name(head)}), declares=True)
        try:
            found = self._reader.minimiser(head, right, base) or self._read(head, right, base, role, is_invited)
        except InputError:
            is_plain = not isinstance(head, Call) or head.head == ENTRY or all(map(root_name, head.args[1:]))
            likely = self._reader.usual_reading(head, right)
            return replace(base, is_unread=True, likely=likely) if is_invited or is_plain else None
        return found or (replace(base, is_unread=True) if is_marked else None)

    def _head(self, text: str) -> Node | None:
        try:
            head = self._reader.variable(text)
        except InputError:
            return None
        is_a_name = head_name(head) not in ("", *CONSTANTS) and getattr(head, "head", "") != GRADIENT
        return head if is_a_name else None

    def _is_free(self, name: str, is_unprompted: bool) -> bool:
        """A later section may define a name again, with no word of warning."""
        context, about = self._context, self._context.about(name)
        if any(c.kind == FUNCTION and c.formula for c in about):
            return False
        given = [c for c in about if c.definition or (c.declares and getattr(c.formula, "head", "") == "==")]
        are_earlier = all(self._sections.get(c.place) != context.section for c in given)
        return not given or (is_unprompted and context.kind is None and are_earlier)

    def _read(self, head: Node, right: str, base: Condition, role: Role, is_invited: bool) -> Condition | None:
        body, definition = self._reader.defined(head, right)
        least = self._reader.least_value(head, body, base)
        if least and not any(map(self._context.definition, variables(body))):
            return least
        definition = self._of_the_entries(definition) if definition and is_invited else definition
        if definition and self._is_general(definition, role, is_invited):
            return replace(base, definition=definition)
        is_an_update = not definition and self._context.kind is not Kind.PROOF and role is not Role.CASE
        if isinstance(head, Call) and head.head == ENTRY and (is_invited or is_an_update):
            indices = tuple(sorted(variables(head.args[1]) & variables(body)))
            return replace(base, formula=Call("==", (head, body)), over=indices, declares=bool(indices))
        return None

    def _of_the_entries(self, definition: Definition) -> Definition:
        """A function of listed vectors may be written in their entries alone."""
        listings, used = listings_in(self._context.conditions), variables(definition.body)
        own = [listings[name] for name in definition.parameters if name in listings and name not in used]
        sequences, lengths = tuple(each.sequence for each in own), {each.length for each in own}
        if len(lengths) != 1 or len(used.intersection(sequences)) < len(definition.parameters):
            return definition
        return replace(definition, parameters=sequences, length=lengths.pop())

    def _is_general(self, definition: Definition, role: Role, is_invited: bool) -> bool:
        """Whether it holds for all values of its parameters, as "if f(x) = x" and "f(x) = 0" do not."""
        local, used = {*definition.indices, *definition.parameters}, variables(definition.body)
        if not local:
            return True
        if role is Role.CASE or (role is Role.SUPPOSE and self._context.kind is Kind.PROOF):
            return False
        return bool(local & used) and (is_invited or not any(map(self._context.definition, definition.parameters)))
