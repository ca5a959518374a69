"""The results of cited claims, so that each is proved once however often it is cited."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from .request import Request
from .result import Finding


class Library:
    """Threads may share it. One that needs a claim which another is deciding waits for it."""

    def __init__(self) -> None:
        self._findings: dict[str, Future[Finding]] = {}
        self._lock = threading.Lock()

    def finding(self, request: Request, decide: Callable[[], Finding]) -> Finding:
        own = self.reserve(request)
        if own:
            with resolving(own):
                own.set_result(decide())
        return self._findings[request.key].result()

    def reserve(self, request: Request) -> "Future[Finding] | None":
        """The caller has to give the finding, unless another has undertaken that already."""
        with self._lock:
            if request.key in self._findings:
                return None
            self._findings[request.key] = Future()
            return self._findings[request.key]


@contextmanager
def resolving(future: "Future[Any]") -> Iterator[None]:
    """So that nobody waits for ever if the work in this block fails."""
    try:
        yield
    except BaseException as error:
        future.set_exception(error)
        raise
