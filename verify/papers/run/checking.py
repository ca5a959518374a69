"""An output folder's certificates, checked side by side while the sources are still being loaded and read."""

import json
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from typing import Any, Generic, TypeVar

from ...engine.library import resolving
from ...engine.worker import Worker

Name = tuple[str, str]
_Found = TypeVar("_Found")


class Checks(Generic[_Found]):
    def __init__(self, certificates: Mapping[Name, Any], check: Callable[[Name, Worker], _Found], workers: int) -> None:
        self.outcomes: dict[Name, Future[_Found]] = {name: Future() for name in certificates}
        self._check, self._lock = check, threading.Lock()
        self._shares = {Worker(): deque(share) for share in shares(certificates, min(workers, len(certificates)))}
        assigned = {name for share in self._shares.values() for name in share}
        self._others = deque(name for name in certificates if name not in assigned)

    @contextmanager
    def running(self) -> Iterator[None]:
        with ThreadPoolExecutor(len(self._shares) or 1) as threads:
            try:
                for worker in self._shares:
                    threads.submit(self._work, worker)
                yield
            finally:
                self.stop()

    def wait(self) -> None:
        wait(self.outcomes.values())

    def stop(self) -> None:
        for worker in self._shares:
            while name := self._take(worker):
                self.outcomes[name].set_exception(InterruptedError())
        for worker in self._shares:
            worker.close()

    def _work(self, worker: Worker) -> None:
        with closing(worker):
            while name := self._take(worker):
                with suppress(Exception), resolving(self.outcomes[name]):  # whoever asks for the outcome is told
                    self.outcomes[name].set_result(self._check(name, worker))

    def _take(self, worker: Worker) -> Name | None:
        with self._lock:
            queue = self._shares[worker] or self._others
            return queue.popleft() if queue else None


def shares(certificates: Mapping[Name, Any], workers: int) -> list[list[Name]]:
    """For each worker, some of the certificates that cite or are cited, each after its lemmas.

    A process keeps the lemmas that it has accepted. So a certificate goes where the least is then to be checked, with
    the length of a proof for its cost.
    """
    owners, costs, needs = dict[str, Name](), dict[str, int](), dict[Name, list[str]]()
    for name, certificate in certificates.items():
        with suppress(TypeError, LookupError, AttributeError, RecursionError):  # the checker will reject it
            parts = {json.dumps(part["statement"]): part for part in (*certificate.get("lemmas", []), certificate)}
            costs |= {stated: len(repr(part.get("proof"))) for stated, part in parts.items() if stated not in costs}
            owners[json.dumps(certificate["statement"])], needs[name] = name, list(parts)
    known, places = [set[str]() for _ in range(workers)], dict[Name, int]()
    for name in sorted(needs, key=lambda name: -len(needs[name])):
        if name not in places and len(needs[name]) > 1:
            place = min(range(workers), key=lambda k: sum(map(costs.__getitem__, known[k].union(needs[name]))))
            known[place].update(needs[name])
            for each in (*filter(None, map(owners.get, needs[name])), name):
                places.setdefault(each, place)
    return [[name for name, place in places.items() if place == k] for k in range(workers)]
