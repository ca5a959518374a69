"""The certificates of the paper's twenty whole theorems, checked in one fresh process. The target is 30 s in all."""

import json
import time
from pathlib import Path

import verify

ROOT = Path(__file__).parents[1]
SECONDS = 30


def main() -> None:
    rows = (
        line for path in sorted(ROOT.glob("tests/data/paper-*theorems.jsonl")) for line in path.open(encoding="utf-8")
    )
    total = 0.0
    for id in dict.fromkeys(json.loads(row)["id"] for row in rows):
        certificate = json.loads((ROOT / f"reports/paper/certificates/{id}.cert.json").read_text(encoding="utf-8"))
        start = time.process_time()
        verdict = verify.check(certificate)
        total += (seconds := time.process_time() - start)
        print(f"{id}: {verdict}, {seconds:.1f} s", flush=True)
    print(f"in all {total:.0f} s of processor time, against a target of {SECONDS} s")
    if total > SECONDS:
        raise SystemExit("the target was missed")


if __name__ == "__main__":
    main()
