"""What a certificate offers for the values of metrics."""

from dataclasses import dataclass, field

from ..language._samples import Sample
from ..language._tree import Node


@dataclass
class Evidence:
    known: dict[tuple[str, Sample], Node] = field(default_factory=dict)
