"""`verify check` on the certificates of the paper's twenty whole theorems. The target is 30 s in all."""

import json
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
SECONDS = 30


def main() -> None:
    texts = (path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("tests/data/paper-*theorems.jsonl")))
    ids = dict.fromkeys(json.loads(row)["id"] for text in texts for row in text.splitlines())
    files = [f"reports/paper/certificates/{id}.cert.json" for id in ids]
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "verify", "check", *files], cwd=ROOT, check=True)
    seconds = time.perf_counter() - start
    print(f"in all {seconds:.0f} s, against a target of {SECONDS} s")
    if seconds > SECONDS:
        raise SystemExit("the target was missed")


if __name__ == "__main__":
    main()
