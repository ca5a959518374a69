"""A subscript that names a function, as in C_hinge after C_phi was defined and phi was taken to be the hinge."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from .conditions import Condition
from .context import Context
from .unfolding import Definitions


class Variants:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._named: dict[str, Condition] = {}  # each definition of a function, by the word that stands before it

    def note(self, word: str, conditions: Iterable[Condition]) -> None:
        for condition in conditions:
            if condition.definition and condition.definition.parameters and len(word) > 3:
                self._named[word] = condition

    def definitions(self, names: Iterable[str]) -> Iterator[Condition]:
        for name in sorted(names):
            stem, _, label = name.rpartition("_")
            function = self._named.get(label)
            general = (
                function and function.definition and self._context.definition(f"{stem}_{function.definition.name}")
            )
            if function and general and not self._context.about(name):
                own = replace(general, name=name, body=Definitions([function]).unfolded(general.body))
                yield replace(function, subjects=frozenset({name}), definition=own)
