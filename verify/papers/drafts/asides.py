"""What stands beside a relation or in a comment to this program, read as a sentence of its own."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...language.heads import RELATIONS
from ...notation.reader.tex import Place, lexemes_of, spelled
from ...notation.reader.usage import Usage
from .chains import Chain
from .conditions import EVERYTHING, Condition, hedge, names_in
from .context import Context
from .cues import HEDGE, Role, has_an_empty_cue, uses_of
from .document import Sentence, items_of
from .givens import Given, Givens
from .mentions import Mention, mentions_in
from .ranges import ConditionReader

_SHORT = 14  # characters, in an end of a range


class Asides:
    def __init__(self, reader: ConditionReader, givens: Givens, context: Context, usage: Usage) -> None:
        self._reader, self._givens, self._context, self._usage = reader, givens, context, usage

    def is_a_range(self, mention: Mention) -> bool:
        """Whether a formula only names a symbol, or says where it lies."""

        def is_short(chain: Chain) -> bool:
            return chain.signs[0].meaning not in RELATIONS or all(len(spelled(side)) <= _SHORT for side in chain.sides)

        return all(not chain.signs or (is_short(chain) and self._reader.subjects(chain)) for chain in mention.chains)

    def given(self, text: str, place: Place, start: Role) -> Given:
        lexemes, given = [lexeme._replace(place=place) for lexeme in lexemes_of(text)], Given()
        self._context.inform(self._usage)
        for sentence in (item for item in items_of(lexemes, {}, []) if isinstance(item, Sentence)):
            mentions, words = mentions_in(sentence), sentence.text.lower()
            uses = uses_of(mentions, lambda _: True, start)
            for use in uses:  # "since x <= 1" beside a link is a condition of that link
                if use.role is Role.CASE or (use.role is Role.REASON and self.is_a_range(use.mention)):
                    use.role = Role.SUPPOSE if use.mention.has_a_sign else use.role
                elif use.role is Role.SUPPOSE and not self.is_a_range(use.mention) and not use.mention.before.strip():
                    use.role = Role.SUPPOSE if self._is_a_value(use.mention) else Role.REASON
            own = self._givens.of(mentions, uses, has_claim=True)
            given.conditions += own.conditions
            given.anew |= own.anew
            given.quantified |= own.quantified
            if HEDGE.search(words) or has_an_empty_cue(sentence) or "assumption" in words:
                given.conditions.append(hedge(place, text))
        return given

    def _is_a_value(self, mention: Mention) -> bool:
        return all(chain.signs and self._givens.defining.condition(chain, 0, Role.CHOOSE) for chain in mention.chains)

    def restricting(self, conditions: Iterable[Condition], chains: Sequence[Chain]) -> list[Condition]:
        """An aside of an assumed display, such as "for all t >= 1", says where it holds."""
        places = {sign.place for chain in chains for sign in chain.signs}
        texts = [aside.text for chain in chains for aside in chain.asides] if places else []
        asides = [c for text in texts for c in self.given(text, min(places), Role.FOR_ALL).conditions]
        found, local = list[Condition](), {EVERYTHING}
        for condition in conditions:
            own, formula = condition.definition, condition.formula
            names = {*own.indices, *own.parameters} if own else names_in(formula) if formula else set()
            names = {
                name for name in names if not (name in condition.subjects and (condition.declares or name[-1] == "_"))
            }
            ranges = [c for c in asides if c.subjects <= names and not c.definition and condition.place in places]
            local.update(*(c.subjects for c in ranges))
            found += condition.for_all(ranges) if ranges and formula else [condition]
        return [*found, *(replace(c, is_case=False) for c in asides if not c.subjects <= local)]
