"""Referees each draft in benchmarks/data/drafts, and compares each relation's status with its model-labelled truth.

Arguments select sets by name, or `growth` for the times on long drafts. Any other is a .tex file of your own, of which
it gives the share of displayed relations that are read.
"""

import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from verify.papers.drafts.findings import Report, Status
from verify.papers.drafts.oracle import Oracle
from verify.papers.drafts.referee import Referee
from verify.papers.run.cache import Cache

DATA = Path(__file__).parent / "data/drafts"
SIZES = (30, 300, 3000)
MAX_GROWTH = 1.5  # of the time for a relation, from one size to the next
MAX_SECOND_RUN = 5 / 60  # of the first run's time


class Targets(NamedTuple):
    flagged: float  # of the slips
    wrong: float
    checked: float  # of the true lines
    doubtful: float


UNSEEN = Targets(flagged=0.8, wrong=1 / 3, checked=0.65, doubtful=0.1)
SETS = {"shared": Targets(flagged=1, wrong=0.5, checked=0.85, doubtful=0.05), "development": UNSEEN, "later": UNSEEN}


def refereed(file: Path, cache: Cache | None = None) -> tuple[Report, float]:
    start, referee = time.perf_counter(), Referee(file)
    return referee.report(list(referee.judged(Oracle(cache)))), time.perf_counter() - start


def measure(name: str) -> bool:
    counts, first, second = Counter[tuple[str, Status | None]](), 0.0, 0.0
    for key in sorted((DATA / name).glob("*.key.json")):
        file = key.with_name(key.name.replace(".key.json", ".tex"))
        with tempfile.TemporaryDirectory() as folder:
            (report, seconds), (_, again) = (refereed(file, Cache(Path(folder))) for _ in range(2))
        first, second = first + seconds, second + again
        statuses = {(finding.place.file, finding.place.line): finding.status for finding in report.findings}
        counts.update((row["truth"], statuses.get((row["file"], row["line"]))) for row in json.loads(key.read_bytes()))
        print(
            f"  {file.name}: {len(report.findings)} relations in {seconds:.1f} s, then {again:.1f} s", file=sys.stderr
        )
    slips, true = (sum(count for (truth, _), count in counts.items() if truth == kind) for kind in ("slip", "true"))
    unsound = sum(counts[truth, Status.WRONG] for truth in ("true", "definition", "beyond"))
    unsound += sum(counts[truth, Status.CHECKED] for truth in ("slip", "beyond-slip"))
    wrong, checked, doubtful = (
        counts["slip", Status.WRONG],
        counts["true", Status.CHECKED],
        counts["true", Status.DOUBTFUL],
    )
    flagged, goal = wrong + counts["slip", Status.DOUBTFUL], SETS[name]
    print(
        f"{name}: {unsound} against the label; of {slips} slips, {flagged} flagged and {wrong} wrong; of {true} true"
        f" lines, {checked} checked and {doubtful} doubtful; a second run takes {second / first:.2f} of the first",
        flush=True,
    )
    finds_slips = flagged >= goal.flagged * slips and wrong >= goal.wrong * slips
    passes_truths = checked >= goal.checked * true and doubtful <= goal.doubtful * true
    return not unsound and finds_slips and passes_truths and second <= MAX_SECOND_RUN * first


def growth() -> bool:
    """Each lemma is another, so that none comes from the cache."""
    each = []
    with tempfile.TemporaryDirectory() as folder:
        for size in (3, *SIZES):  # the first starts the worker
            lemmas = (
                rf"\begin{{lemma}} Let $x > 0$ and $c = {k}$. Then \begin{{align}} (x + c)^2 &= x^2 + 2cx + c^2 \\"
                rf" &\ge 4cx \\ &\ge {k} x. \end{{align}} \end{{lemma}}"
                for k in range(size, size + size // 3)
            )
            (file := Path(folder, "long.tex")).write_text("\n\n".join(lemmas))
            report, seconds = refereed(file)
            assert report.counts[Status.CHECKED] == size
            each.append(seconds / size)
    print(
        "growth:",
        ", ".join(f"{size:,} relations at {own / each[1]:.2f}" for size, own in zip(SIZES, each[1:], strict=True)),
    )
    return max(each[2] / each[1], each[3] / each[2]) <= MAX_GROWTH


def share_read(file: Path) -> bool:
    displayed = [finding for finding in refereed(file)[0].findings if finding.is_displayed]
    counts = Counter(finding.status.value for finding in displayed)
    read = len(displayed) - counts[Status.SKIPPED]
    print(f"{file.name}: {read} of {len(displayed)} displayed relations are read; {dict(counts)}", flush=True)
    return 2 * read >= len(displayed)


if __name__ == "__main__":
    names = sys.argv[1:] or [*SETS, "growth"]
    met = [
        measure(name) if name in SETS else growth() if name == "growth" else share_read(Path(name)) for name in names
    ]
    sys.exit(not all(met))
