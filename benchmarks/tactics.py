"""Switches each tactic off in turn, and looks for a proof that is then lost or much longer. Exits 1 if one has none.

The statements are those of the other benchmarks, the bundled claims and the tactics' tests. Arguments name further
files of rows with `id`, `claim`, `vars` and `assume`. Budgets count steps, so the outcome is the same on any machine.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import verify
from verify.engine.arguments import make_request
from verify.engine.proving import find
from verify.engine.request import Request
from verify.papers.claims.loading import load
from verify.papers.run.running import Settings, select
from verify.search.reals.prover import TACTICS

HERE = Path(__file__).parent
FILES = [
    HERE.parent / "tests/data/real-statements.jsonl",
    *sorted((HERE / "data").glob("real-*.jsonl")),
    *sorted((HERE / "data").glob("sample-*.jsonl")),
    HERE / "data/own-objects.jsonl",
    HERE.parent / "tests/data/tactic-statements.jsonl",
]
NAMES = [tactic.__name__ for tactic in TACTICS]
MUCH_LONGER = 1.5
BACKSTOP = 120  # seconds; the budget is that of `prove` with its default timeout


def requests(files: list[Path]) -> Iterator[tuple[str, Request]]:
    for row in (json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()):
        if row.get("truth", True) is True:
            stated = row.get("claim") or row["lemma"], row["vars"], row.get("assume"), row.get("where")
            try:
                yield row["id"], replace(make_request(*stated, None, BACKSTOP), effort="quick")
            except verify.InputError:  # an outside row may be beyond the language
                continue
    for job in select(load([])):
        if isinstance(job.item, verify.Claim) and job.item.expect in (None, "proved"):
            yield job.item.id, job.request(Settings())


class Proved(NamedTuple):
    work: float
    id: str
    request: Request
    length: int


def proof_length(result: verify.Result) -> int:
    return len(json.dumps({key: part for key, part in (result.certificate or {}).items() if key != "statement"}))


def win(name: str, helped: list[Proved]) -> str | None:
    """A statement that needs the tactic, or else the one whose proof it shortens most."""
    most, shortened = MUCH_LONGER, None
    for row in sorted(helped, key=lambda row: -row.work):
        result = find(replace(row.request, without=(name,))).result
        if not result:
            return f"needed by {row.id}"
        if (ratio := proof_length(result) / row.length) >= most:
            most, shortened = ratio, f"shortens the proof of {row.id} {ratio:.1f} times"
    return shortened


def main() -> int:
    helped: dict[str, list[Proved]] = {name: [] for name in NAMES}
    totals: dict[str, Counter[str]] = {name: Counter() for name in NAMES}
    for id, request in requests([*FILES, *map(Path, sys.argv[1:])]):
        finding = find(replace(request, is_traced=True))
        for tally in (tally for tally in finding.trace if tally.tactic in totals):
            totals[tally.tactic].update(calls=tally.calls, successes=tally.successes, work=tally.work)
            # Where a tactic never succeeds, switching it off only saves work.
            if finding.result and tally.successes:
                work = sum(each.work for each in finding.trace)
                helped[tally.tactic].append(Proved(work, id, request, proof_length(finding.result)))
    idle = []
    for name in NAMES:
        won = win(name, helped[name])
        idle += [] if won else [name]
        counts = ", ".join(f"{totals[name][key]:,.0f} {key}" for key in ("calls", "successes", "work"))
        print(f"{name:24} {counts}; {won or 'WINS NOTHING'}", flush=True)
    return bool(idle)


if __name__ == "__main__":
    sys.exit(main())
