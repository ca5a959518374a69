"""One panel of a figure as an experiment: its trends under the main setting, and under each variation of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from verify import Outcome

from .data import Array
from .sweeps import SEEDS, Sweep, curve
from .trends import Trend, course

Variations = dict[str, dict[str, Any]]  # each is a change to the main setting

MAIN = "main setting"
SEED_SETS = {"quick": 1, "standard": 5, "thorough": 20}


@dataclass(frozen=True)
class Panel:
    main: Sweep
    variations: Variations
    trends: Sequence[Trend]
    uncounted: Sequence[Trend] = ()  # the text only suggests these, so they are reported and decide nothing

    def __call__(self, seed: int, effort: str) -> Outcome:
        """The main setting's first two sets of seeds give the answer, so the effort does not change it."""
        from .plots import draw_panel

        sweeps = {MAIN: self.main}
        if effort != "quick":
            sweeps |= {name: self.main.but(**changes) for name, changes in self.variations.items()}
        runs = {name: sweep.runs(seed) for name, sweep in sweeps.items()}
        complete = [name for name, found in runs.items() if self._shows_all(found)]
        count = max(SEED_SETS[effort], 2 if MAIN in complete else 1)
        seed_sets = [runs[MAIN], *(self.main.runs(seed, number) for number in range(1, count))]
        reproduced = all(map(self._shows_all, seed_sets[:2]))

        shown = [str(trend) for trend in self.trends if trend.holds(runs[MAIN])]
        missing = [str(trend) for trend in self.trends if not trend.holds(runs[MAIN])]
        summary = f"The main setting shows {len(shown)} of {len(self.trends)} trends in the text"
        if not missing:
            summary += f", {'and' if reproduced else 'but not'} again with the next {SEEDS} seeds"
        for heading, names in (("Shown", shown), ("Not shown", missing)):
            if names:
                summary += f". {heading}: {'; '.join(names)}"
        if self.uncounted:
            also = sum(trend.holds(runs[MAIN]) for trend in self.uncounted)
            summary += f". Of the trends that are not counted, it shows {also} of {len(self.uncounted)}"
        headings = ("the text's trend", "shown", "first", "last", "the curve", "sets of seeds", "other answer with")
        return Outcome(
            reproduced,
            f"{summary}. {_on_other_settings(len(sweeps) - 1, [name for name in complete if name != MAIN])}",
            table=[headings, *(self._row(trend, runs, seed_sets) for trend in (*self.trends, *self.uncounted))],
            figure=draw_panel(sweeps, runs),
        )

    def _shows_all(self, runs: Array) -> bool:
        return all(trend.holds(runs) for trend in self.trends)

    def _row(self, trend: Trend, runs: Mapping[str, Array], seed_sets: Sequence[Array]) -> list[str]:
        values, is_shown = curve(runs[MAIN], trend.part, trend.metric), trend.holds(runs[MAIN])
        others = "; ".join(name for name, found in runs.items() if trend.holds(found) != is_shown)
        return [
            str(trend) if trend in self.trends else f"{trend} (not counted)",
            "yes" if is_shown else "no",
            *(f"{end.mean():.3f} ± {end.std(ddof=1):.3f}" for end in (values[:, 0], values[:, -1])),
            course(values, self.main.grid),
            f"{sum(map(trend.holds, seed_sets))} of {len(seed_sets)}",
            others or ("no setting" if len(runs) > 1 else "not tried"),
        ]


def _on_other_settings(count: int, complete: Sequence[str]) -> str:
    if not count:
        return "No other setting was tried."
    if not complete:
        return f"None of {count} other settings shows them all."
    return f"Of {count} other settings, these show them all: {'; '.join(complete)}."
