"""Claims about every sample, with 20 s for each and no hints. The truths are model-labelled.

`shared` came with the project, and the search was tuned on it and on `development`. It was never tuned on `held-out`.
The targets: no wrong verdict, every false claim refuted, and every true one of `shared` proved, or 7 in 10 elsewhere.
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
TIMEOUT = 20
SHARE_TO_PROVE = {"shared": 1.0, "development": 0.7, "held-out": 0.7}


@dataclass(frozen=True)
class Answer:
    truth: bool
    verdict: str
    seconds: float
    rows: int  # of the witness's longest sample

    @property
    def is_right(self) -> bool:
        return self.verdict == ("proved" if self.truth else "refuted")

    @property
    def is_wrong(self) -> bool:
        return self.verdict in (("refuted", "undefined") if self.truth else ("proved",))


def answer(row: dict[str, Any]) -> Answer:
    start = time.perf_counter()
    result = verify.prove(row["claim"], row["vars"], row.get("assume", ()), row.get("where"), TIMEOUT)
    seconds = time.perf_counter() - start
    if result.certificate:
        verify.check(result.certificate)
    samples = [value for value in (result.witness or {}).values() if isinstance(value, dict)]
    found = Answer(row["truth"], result.verdict, seconds, max((len(s["y_prob"]) for s in samples), default=0))
    if not found.is_right:
        print(f"  {row['id']} is {str(found.truth).lower()}, and ended {found.verdict}: {row['claim']}", flush=True)
    return found


def meets_targets(name: str) -> bool:
    lines = (DATA / f"sample-{name}.jsonl").read_text(encoding="utf-8").splitlines()
    answers = [answer(json.loads(line)) for line in lines]
    true, false = ([a for a in answers if a.truth == truth] for truth in (True, False))
    proved, refuted = ([a for a in group if a.is_right] for group in (true, false))
    wrong = sum(a.is_wrong for a in answers)
    print(f"{name}: {len(proved)} of {len(true)} proved, {len(refuted)} of {len(false)} refuted, {wrong} wrong")
    for kind, group in (("proof", proved), ("refutation", refuted)):
        if seconds := [a.seconds for a in group]:
            print(f"  seconds for a {kind}: median {statistics.median(seconds):.1f}, most {max(seconds):.1f}")
    if rows := [a.rows for a in refuted]:
        print(f"  rows in a witness: median {statistics.median(rows):g}, most {max(rows)}")
    return not wrong and len(refuted) == len(false) and len(proved) >= SHARE_TO_PROVE[name] * len(true)


def main() -> None:
    names = sys.argv[1:] or list(SHARE_TO_PROVE)
    if unknown := set(names) - SHARE_TO_PROVE.keys():
        raise SystemExit(f"there is no set {min(unknown)!r}: choose from {', '.join(SHARE_TO_PROVE)}")
    verify.prove("smce(S) > 0", {"S": "sample"})  # starts the worker
    if missed := [name for name in names if not meets_targets(name)]:
        raise SystemExit(f"a target was missed on: {', '.join(missed)}")


if __name__ == "__main__":
    main()
