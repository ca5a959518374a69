"""What the user says about a file, and asks of its report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..language.errors import InputError

MAX_BINS = 1000
MAX_COUNT = 1e12


@dataclass(frozen=True)
class Options:
    probs: Sequence[str] = ()
    label: str | None = None
    one_hot: Sequence[str] = ()  # in place of `label`, a column for each class
    predicted: Sequence[str] = ()
    weight: str | None = None
    counts: bool = False
    logits: bool = False
    softmax: bool = False
    log_probs: bool = False
    percent: bool = False
    positive: str | None = None
    drop_labels: Sequence[str] = ()
    top_label: bool = False
    sheet: str | None = None
    header: int | None = None
    bins: int = 10
    equal_mass: bool = False
    where: Mapping[str, str] = field(default_factory=dict)
    bounds: bool = False
    recalibrate: bool = False

    def __post_init__(self) -> None:
        logit_flag = "--softmax" if self.softmax else "--logits"
        exclusive = [
            {logit_flag: self.has_logits, "--percent": self.percent, "--log-probs": self.log_probs},
            {"--top-label": self.top_label, "--positive": self.positive is not None},
            {"--predicted": bool(self.predicted), "--positive": self.positive is not None},
            {"--predicted": bool(self.predicted), "--softmax": self.softmax},
        ]
        for flags in exclusive:
            if len(given := [flag for flag, is_given in flags.items() if is_given]) > 1:
                raise InputError(f"give {given[0]} or {given[1]}, not both")
        if self.counts and self.weight is None:
            raise InputError("--counts says what the weights mean, so it needs --weight")

    @property
    def has_logits(self) -> bool:
        return self.logits or self.softmax
