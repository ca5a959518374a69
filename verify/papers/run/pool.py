"""Jobs side by side. A thread only waits for its worker process, and each result is kept as soon as it is known."""

import os
import queue
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from typing import Any

from ...engine.library import Library, resolving
from ...engine.result import Finding
from ...engine.worker import Worker
from ..claims.items import Claim, Experiment
from ..claims.records import JobResult
from .agenda import Agenda
from .cache import Cache
from .cached_jobs import Computed, computed, key_of, recalled
from .cluster import computed_on, connected
from .replay import Stored
from .running import Job, Settings

MAX_DEFAULT_WORKERS = 8  # each takes some hundreds of megabytes
MAX_WORKER_MEGABYTES = 640  # caches grow with each claim; a fresh worker has to check the cited lemmas again


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_DEFAULT_WORKERS)


def results(
    jobs: Sequence[Job],
    settings: Settings,
    workers: int,
    cache: Cache | None = None,
    scheduler: str | None = None,
    stored: Stored | None = None,
) -> Generator[tuple[Job, JobResult], None, None]:
    """In the order in which they finish."""
    experiments = [job for job in jobs if isinstance(job.item, Experiment)]
    claims = [job for job in jobs if isinstance(job.item, Claim)]
    with ExitStack() as stack:
        client = None if scheduler is None else stack.enter_context(connected(scheduler))
        threads = stack.enter_context(ThreadPoolExecutor(workers))
        stack.callback(threads.shutdown, wait=False, cancel_futures=True)
        pool = _Pool([stack.enter_context(closing(Worker())) for _ in jobs[:workers]], settings, cache, stored)
        if stored:
            stack.callback(stored.stop)  # or the threads would wait for its checks
        # The experiments are the longest, so they go first.
        running = [threads.submit(pool.finish_experiment, job) for job in ([] if client else experiments)]
        agenda = Agenda(claims, settings, pool.library)
        running += [threads.submit(pool.finish_next, agenda) for _ in claims]
        if client:
            yield from pool.finish_on(client, experiments)
        for done in as_completed(running):
            yield done.result()


class _Pool:
    def __init__(
        self, workers: Sequence[Worker], settings: Settings, cache: Cache | None, stored: Stored | None
    ) -> None:
        self._stored = stored
        self._settings, self._cache, self.library = settings, cache, Library()
        self._idle: queue.LifoQueue[tuple[Worker, type | None]] = queue.LifoQueue()
        for worker in workers:
            self._idle.put((worker, None))

    def finish_experiment(self, job: Job) -> tuple[Job, JobResult]:
        return job, self.finish(job)

    def finish_next(self, agenda: Agenda) -> tuple[Job, JobResult]:
        job, promise, _ = agenda.take()
        if promise is None:
            return job, self.finish(job)
        with resolving(promise):
            found = self.finish(job)
            promise.set_result(Finding(found.result, found.is_final))
        return job, found

    def finish(self, job: Job) -> JobResult:
        if kept := self._still_stored(job):
            return kept
        worker, last_kind = self._idle.get()
        try:
            if last_kind is not type(job.item):
                worker.stop()  # a user's experiment must not disturb a process that decides claims
            worker.stop_if_above(MAX_WORKER_MEGABYTES)
            if self._stored and (replayed := self._stored.replayed(job, self._settings, worker)):
                return replayed
            if self._stored:
                self._stored.wait()
            key = self._key(job)
            return self._recalled(job, key, worker) or self._kept(
                key, computed(job, self._settings, worker, self.library)
            )
        finally:
            self._idle.put((worker, type(job.item)))

    def finish_on(self, client: Any, experiments: Sequence[Job]) -> Iterator[tuple[Job, JobResult]]:
        keys, left = list(map(self._key, experiments)), {}
        unused = Worker()  # an experiment has no certificate to check
        for position, job in enumerate(experiments):
            if job_result := self._still_stored(job) or self._recalled(job, keys[position], unused):
                yield job, job_result
            else:
                left[position] = job
        for position, found in computed_on(client, left, self._settings):
            yield left[position], self._kept(keys[position], found)

    def _still_stored(self, job: Job) -> JobResult | None:
        return self._stored.kept(job, self._settings) if self._stored else None

    def _key(self, job: Job) -> str | None:
        return key_of(job, self._settings) if self._cache else None

    def _recalled(self, job: Job, key: str | None, worker: Worker) -> JobResult | None:
        return recalled(job, self._settings, self._cache, key, worker) if self._cache and key else None

    def _kept(self, key: str | None, found: Computed) -> JobResult:
        if self._cache and key and found.result.is_final:
            self._cache.store(key, found.result, found.inputs)
        return found.result
