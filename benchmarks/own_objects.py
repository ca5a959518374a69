"""Lemmas about users' own metrics and about K classes, each with a slip. The target is every slip refuted in 20 s.

The rows are model-labelled. Those of the set `held-out` were not used to develop the search. Arguments choose rows
by their id or their set.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path

import verify

TIMEOUT = 20
ROWS = Path(__file__).parent / "data" / "own-objects.jsonl"
WRONG = {"lemma": ("refuted", "undefined"), "slip": ("proved",)}


def main(wanted: set[str]) -> None:
    verdicts: dict[tuple[str, str], Counter[str]] = {}
    slowest, wrong = 0.0, []
    verify.prove("smce(S) <= 0", {"S": "sample"})  # start-up and compilation are not timed
    for row in map(json.loads, ROWS.read_text(encoding="utf-8").splitlines()):
        for kind in WRONG if not wanted or wanted & {row["id"], row["set"]} else ():
            start = time.perf_counter()
            result = verify.prove(row[kind], row["vars"], row["assume"], row["where"], TIMEOUT)
            seconds = time.perf_counter() - start
            reason = "" if result.certificate else result.reason
            print(f"{row['id']:32} {kind:6} {result.verdict:10} {seconds:5.1f} s  {reason}", flush=True)
            verdicts.setdefault((row["set"], kind), Counter())[result.verdict.value] += 1
            slowest = max(slowest, seconds if kind == "slip" else 0)
            wrong += [row["id"]] if result.verdict in WRONG[kind] else []
    for (group, kind), counts in verdicts.items():
        print(f"{group}, {counts.total()} {kind}s: " + ", ".join(f"{n} {verdict}" for verdict, n in counts.items()))
    print(f"the slowest slip took {slowest:.1f} s (the target is {TIMEOUT})")
    if wrong:
        raise SystemExit(f"wrong verdicts: {', '.join(wrong)}")


if __name__ == "__main__":
    main(set(sys.argv[1:]))
