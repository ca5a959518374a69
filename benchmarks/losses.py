"""Derives each loss in benchmarks/data, and compares the findings with values that were computed without calverify.

The targets: none wrong, each within 20 s, and closed forms for 8 in 10. Arguments select rows by file or by id.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import verify

DATA = Path(__file__).parent / "data"
FILES = ("margin-development", "scoring-development", "margin-held-out", "scoring-held-out")
TOLERANCE = 1e-9
SECONDS = 20


class Outcome(NamedTuple):
    checks: list[bool | None]  # None for a finding that was not decided
    is_closed: bool | None  # None if no formula is due

    @property
    def grade(self) -> str:
        return "wrong" if False in self.checks else "undecided" if None in self.checks else "right"


def agrees(found: Any, expected: float) -> bool | None:
    return None if found is None else abs(float(found) - expected) <= TOLERANCE


def margin(row: dict[str, Any]) -> Outcome:
    loss = verify.margin_loss(row["loss"])
    loss.to_json()  # all that the command derives
    checks = [agrees(loss.calibrated, row["calibrated"])]
    for eps, value in row["psi_at"].items():
        checks.append(agrees(loss.psi_at(eps), value))
        if loss.psi is not None:
            checks.append(agrees(loss.psi.subs("eps", eps), value))
    return Outcome(checks, loss.psi is not None)


def scoring(row: dict[str, Any]) -> Outcome:
    rule = verify.scoring_rule(row["loss"])
    found = rule.to_json()
    due = ["phi", "dual", *(["conjugate", "prediction", "smoothness"] if rule.strictly_proper is not False else [])]
    checks = [agrees(rule.proper, row["proper"]), *([rule.dual_bounds.supported] if rule.dual_bounds else [])]
    return Outcome(checks, all(found[key] for key in due) if row["proper"] else None)


def measure(name: str, rows: list[dict[str, Any]]) -> list[Outcome]:
    outcomes, times = [], []
    for row in rows:
        start = time.perf_counter()
        outcomes.append(outcome := margin(row) if "calibrated" in row else scoring(row))
        times.append(time.perf_counter() - start)
        remark = ", no closed form" if outcome.is_closed is False else ""
        print(f"  {row['id']}: {outcome.grade}{remark}, {times[-1]:.1f} s", file=sys.stderr)
    grades, closed = [o.grade for o in outcomes], [o.is_closed for o in outcomes if o.is_closed is not None]
    counts = ", ".join(f"{grades.count(grade)} {grade}" for grade in ("right", "undecided", "wrong"))
    print(
        f"{name}: {counts}; closed forms for {sum(closed)} of {len(closed)};"
        f" {sum(seconds <= SECONDS for seconds in times)} within {SECONDS} s, the slowest in {max(times):.1f} s",
        flush=True,
    )
    return outcomes


def main(wanted: list[str]) -> None:
    outcomes = []
    for name in FILES:
        rows = map(json.loads, (DATA / f"{name}.jsonl").read_text(encoding="utf-8").splitlines())
        if chosen := [row for row in rows if not wanted or name in wanted or row["id"] in wanted]:
            outcomes += measure(name, chosen)
    if any(outcome.grade == "wrong" for outcome in outcomes):
        raise SystemExit("a finding is wrong")


if __name__ == "__main__":
    main(sys.argv[1:])
