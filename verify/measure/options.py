"""What the user says about a file, and asks of its report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..language.errors import InputError


@dataclass(frozen=True)
class Options:
    probs: Sequence[str] = ()
    label: str | None = None
    weight: str | None = None
    counts: bool = False
    logits: bool = False
    percent: bool = False
    positive: str | None = None
    drop_labels: Sequence[str] = ()
    top_label: bool = False
    sheet: str | None = None
    header: int | None = None
    bins: int = 10
    equal_mass: bool = False
    where: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.logits and self.percent:
            raise InputError("give --logits or --percent, not both")
        if self.top_label and self.positive is not None:
            raise InputError("give --top-label or --positive, not both")
        if self.counts and self.weight is None:
            raise InputError("--counts says what the weights mean, so it needs --weight")
