"""`verify run`."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from .common import Answer, Exit, header

_SHOWN = (
    *("id", "kind", "verdict", "expected", "as_expected", "reason"),
    *("argued", "scope", "cause", "severity", "textbook", "repairs", "statement", "witness", "steps"),
)


class Plan(NamedTuple):
    effort: str
    seed: int
    workers: int | None
    scheduler: str | None
    use_cache: bool


def run(files: Sequence[Path], only: Sequence[str], out: Path, plan: Plan, errata: bool, format: str) -> Answer:
    from ...engine.serving import collect_seldom
    from ...papers.claims.loading import load, shown_name
    from ...papers.report.folder import Folder
    from ...papers.report.layout import RESULTS
    from ...papers.report.results import read_results
    from ...papers.run.cache import FOLDER, Cache
    from ...papers.run.cached_jobs import explanation_of
    from ...papers.run.pool import default_workers, results
    from ...papers.run.replay import Stored
    from ...papers.run.running import Settings, select
    from ..console import run_text, with_progress

    collect_seldom()
    settings, folder = Settings(plan.effort, plan.seed), Folder(out, explanation_of, errata, format)
    stored = Stored(out, read_results(out / RESULTS), keeps_evidence=not only) if plan.use_cache else None
    workers = plan.workers or default_workers()
    with ExitStack() as stack:
        if stored and not only:
            shown = {*map(shown_name, files)} if files else {None}
            stack.enter_context(stored.checking(shown, settings, workers, needs_words=errata or format != "md"))
        loaded = load(files)
        jobs, cache = select(loaded, only), Cache(FOLDER) if plan.use_cache else None
        finishing = stack.enter_context(closing(results(jobs, settings, workers, cache, plan.scheduler, stored)))
        ends = stack.enter_context(closing(with_progress(finishing, len(jobs), lambda done: done[0].item.id)))
        by_name = {job.name: found for job, found in ends}
    finished = {job.name: by_name[job.name] for job in jobs}
    folder.update(loaded, finished)
    records = {key: found.record for key, found in finished.items()}
    errors = [f"{id}: {record.reason}" for (_, id), record in records.items() if record.is_bad_input]
    claims = [{"source": source} | {name: getattr(r, name) for name in _SHOWN} for (source, _), r in records.items()]
    code = Exit.AS_EXPECTED if all(record.as_expected for record in records.values()) else Exit.FAILED
    kept = sum(found.is_kept and not found.certificate for found in finished.values())
    remark = f" Results without a certificate that were up to date, and not computed again: {kept}." * bool(kept)
    text = f"{run_text(records)}\n{folder.whereabouts}{remark}"
    return Answer(Exit.BAD_INPUT if errors else code, text, {**header("run"), "claims": claims}, errors)
