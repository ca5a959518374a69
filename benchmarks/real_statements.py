"""Inequalities in real variables, for calverify and, with --peers, for SymPy, z3 and cvc5.

Every row's answer is model-labelled. The prover was developed on the sets `reference` and `development`, and never
on `held-out`. `--file` takes rows from elsewhere, with `id`, `claim`, `vars`, `assume`, `truth` and `source`.
`--respell` also tries each proved row in four other spellings.
The peers need the extra `peers`. Exits 1 if a target is missed.
"""

import argparse
import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from respellings import RESPELLINGS

import verify
from verify.checker.work import forget
from verify.engine.worker import Worker, WorkFailed

HERE = Path(__file__).parent
SETS = {
    "reference": HERE.parent / "tests/data/real-statements.jsonl",
    "development": HERE / "data/real-development.jsonl",
    "methods": HERE / "data/real-methods.jsonl",
    "held-out": HERE / "data/real-held-out.jsonl",
}
PEERS = ("sympy", "z3", "cvc5")
TOO_LARGE = ("x < 10**10**10", "(" * 10_000 + "x" + ")" * 10_000 + " >= 0", "(" * 5_000 + "x" + ")" * 5_000 + " >= 0")
TIMEOUT, TARGET_MEDIAN, TARGET_SHARE = 10, 0.3, 0.85
OUTSIDE_SHARE, OLYMPIAD_SHARE, LOST_SHARE = 0.93, 0.55, 0.02

Row = dict[str, Any]


class Answer(NamedTuple):
    holds: bool | None  # false for a statement that is false or undefined
    seconds: float
    check_seconds: float | None = None
    crashed: bool = False


def timed(task: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return task(), time.perf_counter() - start


def ours(row: Row) -> Answer:
    result, seconds = timed(partial(verify.prove, row["claim"], row["vars"], row.get("assume", []), timeout=TIMEOUT))
    if not result.certificate:
        return Answer(None, seconds, crashed=result.reason.startswith("It crashed"))
    forget()
    verdict, check_seconds = timed(partial(verify.check, result.certificate))
    return Answer(verdict == "proved", seconds, check_seconds)


def theirs(worker: Worker, peer: str, row: Row) -> Answer:
    from real_peers import ask

    try:
        return Answer(*worker.run(partial(timed, partial(ask, peer, row)), TIMEOUT))
    except WorkFailed as failure:
        return Answer(None, TIMEOUT, crashed="crashed" in str(failure))


def report(tool: str, rows: list[Row], answers: list[Answer], share: float | None = None) -> bool:
    """Prints one tool's line, and says whether it meets the targets. With a `share` of its own, no time is one."""
    decided = [(row, a.holds) for row, a in zip(rows, answers, strict=True) if a.holds is not None]
    right = [holds for row, holds in decided if holds == (row["truth"] is True)]
    true, crashes = sum(row["truth"] is True for row in rows), sum(answer.crashed for answer in answers)
    median = statistics.median(answer.seconds for answer in answers)
    print(
        f"  {tool:10} proved {sum(right)}/{true}, false or undefined {right.count(False)}/{len(rows) - true}, "
        f"wrong {len(decided) - len(right)}, undecided {len(rows) - len(decided)} ({crashes} crashed), "
        f"median {median:.3f} s",
        flush=True,
    )
    return (
        len(decided) == len(right) >= (share or TARGET_SHARE) * len(rows)
        and not crashes
        and bool(share or median < TARGET_MEDIAN)
    )


def report_checks(answers: list[Answer]) -> bool:
    ratios = [answer.check_seconds / answer.seconds for answer in answers if answer.check_seconds is not None]
    print(f"  check time over search time: median {statistics.median(ratios):.2f}, largest {max(ratios):.2f}")
    return statistics.median(ratios) < 1


def report_refusals() -> bool:
    def refuse(task: Callable[[], object]) -> bool:
        with suppress(verify.InputError, verify.CertificateError):
            task()
            return False
        return True

    stored = verify.prove("x <= x").certificate
    damaged = [stored | {"statement": stored["statement"] | {"claim": text}} for text in TOO_LARGE]
    tasks = [*(partial(verify.prove, text) for text in TOO_LARGE), *(partial(verify.check, each) for each in damaged)]
    refused, seconds = zip(*(timed(partial(refuse, task)) for task in tasks), strict=True)
    print(f"past a limit: {sum(refused)} of {len(tasks)} refused, the slowest in {max(seconds):.3f} s")
    return all(refused) and max(seconds) < 1


def report_respellings(rows: list[Row], answers: list[Answer]) -> bool:
    proved = [row for row, answer in zip(rows, answers, strict=True) if answer.holds]
    found = {f"{row['id']} {way.__name__}": ours(way(row)).holds for row in proved for way in RESPELLINGS}
    lost = [name for name, holds in found.items() if not holds]
    print(f"  respellings that lose a proof: {len(lost)} of {len(found)}. {', '.join(lost)}", flush=True)
    return len(lost) <= LOST_SHARE * len(found) and False not in found.values()


def read(file: Path) -> list[Row]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def groups(names: list[str], files: list[Path]) -> Iterator[tuple[str, list[Row], float | None]]:
    """Each with the share of it that is to be decided, if that is not the usual one."""
    for name in names if names or files else SETS:
        yield name, read(SETS[name]), TARGET_SHARE if name == "methods" else None
    for file in files:
        olympiads = [row for row in read(file) if row["truth"] is True and "lips" in row["source"].lower()]
        yield f"{file.stem}, olympiads aside", [row for row in read(file) if row not in olympiads], OUTSIDE_SHARE
        yield from [(f"{file.stem}, olympiads", olympiads, OLYMPIAD_SHARE)] if olympiads else []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", action="append", default=[], choices=SETS, help="all of them, if nothing is named")
    parser.add_argument("--file", action="append", default=[], type=Path)
    parser.add_argument("--respell", action="store_true")
    parser.add_argument("--peers", action="store_true")
    options = parser.parse_args()
    worker, met = Worker(), [report_refusals()]
    for name, rows, share in groups(options.set, options.file):
        print(f"{name}: {len(rows)} statements, {TIMEOUT} s each")
        answers = [ours(row) for row in rows]
        met += [report("calverify", rows, answers, share), report_checks(answers)]
        missed = [row["id"] for row, a in zip(rows, answers, strict=True) if a.holds != (row["truth"] is True)]
        print(f"  missed: {', '.join(missed) or 'none'}", flush=True)
        met += [report_respellings(rows, answers)] if options.respell else []
        for peer in PEERS if options.peers else ():
            report(peer, rows, [theirs(worker, peer, row) for row in rows])
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
