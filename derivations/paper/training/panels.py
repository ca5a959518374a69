"""One panel of a figure as an experiment: its trends under the main setting, and under each variation of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from verify import Outcome

from .data import Array
from .repeats import SEEDS
from .sweeps import Sweep, curve
from .trends import Trend, course

MAIN = "main setting"


@dataclass(frozen=True)
class Panel:
    main: Sweep
    variations: Mapping[str, Mapping[str, Any]]  # each is a change to the main setting
    trends: Sequence[Trend]

    def __call__(self, seed: int, effort: str) -> Outcome:
        """The answer is the main setting's, so it is the same at quick as at standard."""
        from .plots import draw_panel

        sweeps = {MAIN: self.main}
        if effort != "quick":
            sweeps |= {name: self.main.but(**changes) for name, changes in self.variations.items()}
        runs = {name: sweep.runs(seed, SEEDS[effort]) for name, sweep in sweeps.items()}
        answers = {trend: {name: trend.holds(found) for name, found in runs.items()} for trend in self.trends}
        headings = ("the text's trend", "shown", "first", "last", "the curve", "other answer with")
        return Outcome(
            all(answer[MAIN] for answer in answers.values()),
            _summary(answers, list(sweeps), SEEDS[effort]),
            table=[headings, *(self._row(trend, runs[MAIN], answer) for trend, answer in answers.items())],
            figure=draw_panel(sweeps, runs),
        )

    def _row(self, trend: Trend, runs: Array, answer: Mapping[str, bool]) -> list[str]:
        values = curve(runs, trend.part, trend.metric)
        ends = (f"{end.mean():.3f} ± {end.std(ddof=1):.3f}" for end in np.transpose(values)[[0, -1]])
        others = "; ".join(name for name, holds in answer.items() if holds != answer[MAIN])
        none = "none of the settings" if len(answer) > 1 else "not tried"
        return [str(trend), "yes" if answer[MAIN] else "no", *ends, course(values, self.main.grid), others or none]


def _summary(answers: Mapping[Trend, Mapping[str, bool]], settings: Sequence[str], seeds: int) -> str:
    shown = sum(answer[MAIN] for answer in answers.values())
    found = f"Over {seeds} seeds, the main setting shows {shown} of the text's trends, out of {len(answers)}."
    if not (others := settings[1:]):
        return f"{found} No other setting was tried."
    complete = [name for name in others if all(answer[name] for answer in answers.values())]
    if not complete:
        return f"{found} None of {len(others)} other settings shows them all."
    return f"{found} Of {len(others)} other settings, these show them all: {'; '.join(complete)}."
