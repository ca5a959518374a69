"""A source's claims and experiments as pytest's tests. pytest_calverify.py holds the hooks."""

from pathlib import Path
from typing import Any

import cloudpickle
import pytest

from ..documents.terminal import aligned
from ..engine.library import Library
from ..papers.claims.items import Claim
from ..papers.claims.loading import Loaded
from ..papers.claims.records import JobResult, Record
from ..papers.claims.sources import Source
from ..papers.run.running import Job, Settings, run, select
from .console import result_text

_LIBRARY = pytest.StashKey[Library]()  # so that a session proves each cited claim once


def collect(module: pytest.Module, name: str, verdict_key: str) -> list[pytest.Item | pytest.Collector]:
    """The tests of the source that the module calls `name`. If it has several sources, each is a group."""
    public = {key: value for key, value in vars(module.obj).items() if not key.startswith("_")}
    names = {id(value): key for key, value in public.items() if issubclass(type(value), Source)}
    if name not in names.values():  # a private name, or one more for the same source
        return []
    jobs = select([Loaded(name, public[name])])
    if len(names) > 1:
        return [SourceGroup.from_parent(module, name=name, jobs=jobs, verdict_key=verdict_key)]
    return _tests(module, jobs, verdict_key)


def _tests(parent: pytest.Collector, jobs: list[Job], verdict_key: str) -> list[pytest.Item | pytest.Collector]:
    return [ClaimTest.from_parent(parent, name=job.item.id, job=job, verdict_key=verdict_key) for job in jobs]


class SourceGroup(pytest.Collector):
    def __init__(self, *, jobs: list[Job], verdict_key: str, **node: Any) -> None:
        super().__init__(**node)
        self._jobs, self._verdict_key = jobs, verdict_key

    def collect(self) -> list[pytest.Item | pytest.Collector]:
        return _tests(self, self._jobs, self._verdict_key)


class ClaimTest(pytest.Item):
    def __init__(self, *, job: Job, verdict_key: str, **node: Any) -> None:
        super().__init__(**node)
        self._job, self._verdict_key = job, verdict_key

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def runtest(self) -> None:
        if module := self.getparent(pytest.Module):
            # As under `verify run`: the worker may be unable to import the file by the name that pytest gave it.
            cloudpickle.register_pickle_by_value(module.obj)
        settings = Settings(self.config.getoption("verify_effort"))
        job_result = run(self._job, settings, library=self.config.stash.setdefault(_LIBRARY, Library()))
        self.user_properties.append((self._verdict_key, job_result.record.verdict))
        passing = self._passing()
        if job_result.record.is_bad_input:
            pytest.fail(f"bad input: {job_result.record.reason}", pytrace=False)
        if job_result.record.verdict not in passing:
            pytest.fail(f"{_finding(job_result)}\n\nExpected: {' or '.join(passing)}.", pytrace=False)

    def _passing(self) -> list[str]:
        item, weakest = self._job.item, self.config.getoption("verify_pass")
        if item.expect:
            return [str(item.expect)]
        # No experiment is ever proved, so `supported` is the most that can be asked of one.
        possible = ["proved"] * isinstance(item, Claim) + ["supported", "unknown"]
        return possible[: possible.index(weakest) + 1] if weakest in possible else possible[:1]


def _finding(job_result: JobResult) -> str:
    record = job_result.record
    if record.statement is None:
        return "\n".join([f"{record.verdict}: {record.reason}", *_table(record)])
    return result_text(job_result.result)


def _table(record: Record) -> list[str]:
    width = max(map(len, record.table), default=0)
    return aligned([row + [""] * (width - len(row)) for row in record.table])
