"""`verify run`."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from ._answer import Answer, Exit, header


def run(files: Sequence[Path], only: Sequence[str], out: Path) -> Answer:
    from .._claims import _running
    from .._claims._loading import load
    from .._console import run_text, with_progress
    from .._reports._folder import Folder
    from .._reports._layout import INDEX

    folder, loaded = Folder(out), load(files)
    with closing(with_progress(_running.select(loaded, only), lambda job: job.item.id)) as jobs:
        fresh = {(job.source, job.item.id): _running.run(job) for job in jobs}
    folder.update(loaded, fresh)
    records = {key: found.record for key, found in fresh.items()}
    errors = [f"{id}: {record.reason}" for (_, id), record in records.items() if record.is_bad_input]
    shown = ("id", "kind", "verdict", "expected", "as_expected", "reason", "argued", "repairs", "statement", "witness")
    claims = [{"source": source} | {name: getattr(r, name) for name in shown} for (source, _), r in records.items()]
    code = Exit.AS_EXPECTED if all(record.as_expected for record in records.values()) else Exit.FAILED
    text = f"{run_text(records)}\nThe report is {out / INDEX}."
    return Answer(Exit.BAD_INPUT if errors else code, text, {**header("run"), "claims": claims}, errors)
