"""Whole theorems, with 20 s for each and its own steps. The truths are model-labelled.

The search was tuned on every set but `held-out` and `later`; docs/benchmarks.md says how far those are unseen.
A path names any other file of rows.
The targets: no wrong verdict, no crash, and a median under 2 s. In each pair of groups, every false row is refuted and
9 in 10 true ones are proved; in a set that it was not tuned on, 9 in 10 and 3 in 4.
"""

import json
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import verify

DATA = Path(__file__).parent / "data"
TUNED = ("shared", "development", "classics", "probability")
SETS = {name: DATA / f"theorems-{name}.jsonl" for name in (*TUNED, "held-out", "later")}
TIMEOUT, MEDIAN_SECONDS = 20, 2
PAIRS = (("sequences", "functions"), ("probability", "analysis"))
TUNED_SHARES, UNSEEN_SHARES = {True: 0.9, False: 1.0}, {True: 0.75, False: 0.9}  # to decide, by the rows' truth
CRASH = "crash"


@dataclass(frozen=True)
class Answer:
    group: str
    truth: bool
    verdict: str
    seconds: float

    @property
    def is_right(self) -> bool:
        return self.verdict == ("proved" if self.truth else "refuted")

    @property
    def is_wrong(self) -> bool:
        return self.verdict in (("refuted", "undefined") if self.truth else ("proved",))


def answer(row: dict[str, Any]) -> Answer:
    start = time.perf_counter()
    try:
        stated = row["claim"], row["vars"], row.get("assume", ()), row.get("where")
        result = verify.prove(*stated, TIMEOUT, steps=row.get("steps", ()))
        seconds, verdict, reason = time.perf_counter() - start, str(result.verdict), result.reason
        if result.certificate:
            verify.check(result.certificate)
        elif "It crashed" in reason:
            verdict = CRASH
    except (verify.InputError, verify.CertificateError) as error:
        seconds, verdict, reason = time.perf_counter() - start, CRASH, str(error)
    found = Answer(row["group"], row["truth"], verdict, seconds)
    if not found.is_right:
        print(f"  {row['id']} is {str(found.truth).lower()}, and ended {verdict}: {reason[:120]}", flush=True)
    return found


def decided(answers: list[Answer], truth: bool) -> tuple[int, int]:
    own = [a for a in answers if a.truth == truth]
    return sum(a.is_right for a in own), len(own)


def meets_targets(name: str) -> bool:
    lines = SETS.get(name, Path(name)).read_text(encoding="utf-8-sig").splitlines()
    answers = [answer(json.loads(line)) for line in lines if line.strip()]
    wrong, crashes = sum(a.is_wrong for a in answers), sum(a.verdict == CRASH for a in answers)
    median = statistics.median(a.seconds for a in answers)
    print(f"{name}: {len(answers)} rows, {wrong} wrong, {crashes} crashed, median {median:.1f} s")
    for group in dict.fromkeys(a.group for a in answers):
        own = [a for a in answers if a.group == group]
        counts = "{} of {} proved, {} of {} refuted".format(*decided(own, True), *decided(own, False))
        seconds = statistics.median(a.seconds for a in own)
        print(f"  {group}: {counts}, median {seconds:.1f} s")
    parts = [[a for a in answers if a.group in pair] for pair in PAIRS]
    shares = TUNED_SHARES if name in TUNED else UNSEEN_SHARES
    tallies = ((*decided(part, truth), share) for part in parts for truth, share in shares.items())
    return not wrong and not crashes and median < MEDIAN_SECONDS and all(n >= share * of for n, of, share in tallies)


def main() -> None:
    names = sys.argv[1:] or list(SETS)
    if unknown := [name for name in names if name not in SETS and not Path(name).is_file()]:
        raise SystemExit(f"there is no set or file {unknown[0]!r}: the sets are {', '.join(SETS)}")
    verify.prove("norm(u) >= 0", {"u": "space"})  # starts the worker
    if missed := [name for name in names if not meets_targets(name)]:
        raise SystemExit(f"a target was missed on: {', '.join(missed)}")


if __name__ == "__main__":
    main()
