"""All that is found about a reading: each model's measurement, and how they compare."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from .comparison import Comparison, compare
from .direction import falls_as_the_label_rises
from .measurement import Measurement, measure
from .options import Options
from .own_metrics import OwnMetric
from .samples import Reading

MOST_SIDE_BY_SIDE = 6  # more columns than this get a line each


@dataclass(frozen=True)
class Analysis:
    reading: Reading
    options: Options
    results: list[Measurement]
    comparisons: list[Comparison]
    notes: list[str]

    @property
    def is_brief(self) -> bool:
        return len(self.results) > MOST_SIDE_BY_SIDE

    def to_json(self) -> dict[str, Any]:
        return {
            "label": self.reading.label,
            "weight": self.reading.weight,
            "where": dict(self.options.where),
            "notes": self.notes,
            "results": [result.to_json() for result in self.results],
            "comparisons": list(map(asdict, self.comparisons)),
        }


def analyse(reading: Reading, options: Options, own: Mapping[str, OwnMetric]) -> Analysis:
    first, *others = samples = reading.samples
    results = [measure(sample, options, own) for sample in samples]
    pairs = [compare(other, first, options.counts) for other in others] if len(samples) <= MOST_SIDE_BY_SIDE else []
    notes = list(reading.notes)
    if reversed_ := [repr(s.name) for s in samples if not s.classes and falls_as_the_label_rises(s)]:
        notes.append(
            f"Predictions fall as the label rises in {', '.join(reversed_[:5])}{', ...' * (len(reversed_) > 5)}. "
            "If they are of another class, these figures are wrong: say which class is the positive one."
        )
    return Analysis(reading, options, results, [pair for pair in pairs if pair], notes)
