"""A source is a list of items, which sections divide into pages."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from ...language.errors import InputError, suggestion
from .items import Claim, Experiment, Item, Text, check_id, check_texts, keep_ids, repair_of

LOOSE_SECTION = "claims"


@dataclass(frozen=True)
class Section:
    """The items of one page of the report."""

    id: str
    title: str
    claims: Sequence[Item] = ()

    def __post_init__(self) -> None:
        check_id(self.id)
        check_texts(self, "title")
        _keep_items(self, (Claim, Experiment, Text))


@dataclass(frozen=True)
class Source:
    """A paper or a note. Its `id` names its folder of the report, and defaults to the name of its file.

    `numbered` lists the ids of its equations, theorems and figures, for the report's table of coverage.
    """

    title: str
    claims: Sequence[Item | Section] = ()
    _: KW_ONLY
    id: str | None = None
    about: str = ""
    numbered: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.id is not None:
            check_id(self.id)
        check_texts(self, "title", "about")
        keep_ids(self, "numbered")
        _keep_items(self, (Claim, Experiment, Text, Section))
        sections = sections_of(self)
        items = [item for section in sections for item, _ in with_repairs(section.claims)]
        require_distinct("section id", (section.id for section in sections))
        require_distinct("id", (item.id for item in items if not isinstance(item, Text)))
        _check_causes({item.id: item.cause or item.id for item in items if isinstance(item, Claim)})


def sections_of(source: Source) -> list[Section]:
    """Items that stand outside any section make a first one."""
    loose = [entry for entry in source.claims if not isinstance(entry, Section)]
    first = [Section(LOOSE_SECTION, source.title, loose)] if loose else []
    return first + [entry for entry in source.claims if isinstance(entry, Section)]


def with_repairs(items: Iterable[Item], repaired: str | None = None) -> Iterator[tuple[Item, str | None]]:
    """Each item followed by its repair, and the id of the claim that each repairs."""
    for item in items:
        yield item, repaired
        if isinstance(item, Claim) and (repair := repair_of(item)):
            yield from with_repairs([repair], item.id)


def require_distinct(what: str, ids: Iterable[str]) -> None:
    if repeated := [id for id, count in Counter(ids).items() if count > 1]:
        raise InputError(f"duplicate {what} {repeated[0]!r}")


def _check_causes(causes: Mapping[str, str]) -> None:
    for id, cause in causes.items():
        if cause not in causes:
            raise InputError(f"{id}: its cause {cause!r} is no claim of this source" + suggestion(cause, causes))
    for id in causes:
        path = [id]
        while (cause := causes[path[-1]]) != path[-1]:
            if cause in path:
                raise InputError(f"the causes run in a circle: {', '.join([*path, cause])}")
            path.append(cause)


def _keep_items(owner: Section | Source, kinds: tuple[type, ...]) -> None:
    if isinstance(owner.claims, str) or not isinstance(owner.claims, Iterable):
        raise InputError(f"the claims of {owner.title!r} must be a list")
    object.__setattr__(owner, "claims", tuple(owner.claims))
    for entry in owner.claims:
        if not isinstance(entry, kinds):
            wanted = ", ".join(kind.__name__ for kind in kinds)
            raise InputError(f"{owner.title!r} holds {entry!r:.60}, which is none of {wanted}")
