"""The order in which a run's claims are taken up, so that no worker waits for a citation while there is other work."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import NamedTuple

from ...engine.library import Library
from ...engine.request import Request
from ...engine.result import Finding
from ...language.errors import InputError
from .running import Job, Settings


class Task(NamedTuple):
    job: Job
    promise: "Future[Finding] | None"  # None if it cannot be read, or another job has the same claim
    needs: list["Future[Finding]"]  # of the jobs that it cites, directly or not


class Agenda:
    """The claims at the foot of the longest chains of citations come first. Threads may share it."""

    def __init__(self, claims: Sequence[Job], settings: Settings, library: Library) -> None:
        requests = [_readable(job, settings) for job in claims]
        promises = [library.reserve(request) if request else None for request in requests]
        keys = [request.key if request else "" for request in requests]
        promised = {key: promise for key, promise in zip(keys, promises, strict=True) if promise}
        cited = _cited_keys(list(filter(None, requests)))
        heights = dict.fromkeys(cited, 0)
        for key in reversed(cited):
            heights.update({other: max(heights[other], heights[key] + 1) for other in cited[key]})
        self._left = [
            Task(claims[k], promises[k], [promised[key] for key in cited.get(keys[k], ()) if key in promised])
            for k in sorted(range(len(claims)), key=lambda k: -heights.get(keys[k], 0))
        ]
        self._lock = threading.Lock()

    def take(self) -> Task:
        """If none is ready, the first: those that it cites have all been taken, so its wait will end."""
        with self._lock:
            ready = (k for k, task in enumerate(self._left) if all(need.done() for need in task.needs))
            return self._left.pop(next(ready, 0))


def _readable(job: Job, settings: Settings) -> Request | None:
    with suppress(InputError):
        return job.request(settings)
    return None


def _cited_keys(requests: Sequence[Request]) -> dict[str, set[str]]:
    """For each claim, all that it rests on. Each stands after those."""
    found: dict[str, set[str]] = {}

    def below(request: Request) -> set[str]:
        if request.key not in found:
            direct = [citation.request for citation in request.citations]
            found[request.key] = {cited.key for cited in direct}.union(*map(below, direct))
        return found[request.key]

    for request in requests:
        below(request)
    return found
