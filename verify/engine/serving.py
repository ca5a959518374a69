"""The worker's own side: it runs each job that it is sent, and reports its progress and its end."""

import gc
import logging
import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import IO, Any

from ..language.errors import InputError
from .progress import LOGGER, STAGE

RECURSION_LIMIT = 3_000
YOUNG_OBJECTS, YOUNG_COLLECTIONS = 50_000, 20
OBJECTS_IN_A_JOB = 700_000


def collect_seldom() -> None:
    """For a process of our own: a search or a check makes millions of small trees, and hardly a cycle."""
    gc.set_threshold(YOUNG_OBJECTS, YOUNG_COLLECTIONS, 50)


def _collect_between_jobs() -> None:
    """A search's cycles all die when it ends. A collection before that frees few, and makes the others old."""
    objects, collections, _ = gc.get_count()
    if objects > YOUNG_OBJECTS:
        gc.collect(1 if collections >= YOUNG_COLLECTIONS else 0)


def describe(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".removesuffix(": ").split())[:300]


def relay(stream: IO[bytes], deliver: Callable[[Any], None]) -> None:
    """Pass on each message, and None when there are no more."""
    with suppress(Exception), stream:
        while True:
            deliver(pickle.load(stream))
    deliver(None)


class _Forwarding(logging.Handler):
    def __init__(self, reply: Callable[[str, object], None]) -> None:
        super().__init__()
        self._reply = reply

    def emit(self, record: logging.LogRecord) -> None:
        self._reply("progress", (record.levelno, record.getMessage(), getattr(record, "interim", None)))


def _preload(modules: tuple[str, ...]) -> None:
    """Nobody waits for a reply. If an import fails, the job that needs it will say so."""
    gc.disable()  # modules are never garbage
    with suppress(Exception):
        for name in modules:
            import_module(name)
    gc.freeze()
    gc.enable()


def serve() -> None:
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever a job or a solver prints goes to standard error, and it has nothing to read.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = sys.stderr
    sys.setrecursionlimit(RECURSION_LIMIT)
    gc.set_threshold(OBJECTS_IN_A_JOB, YOUNG_COLLECTIONS, 50)
    jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def accept(message: Any) -> None:
        if message is None:
            os._exit(0)  # the parent has gone, perhaps in the middle of a job
        jobs.put(message)

    def reply(kind: str, value: object = None) -> None:
        if os.getpid() == own_id:  # an experiment may fork
            outbox.write(pickle.dumps((kind, value)))
            outbox.flush()

    own_id = os.getpid()
    LOGGER.addHandler(_Forwarding(reply))
    LOGGER.setLevel(STAGE)
    LOGGER.propagate = False
    threading.Thread(target=relay, args=(inbox, accept), daemon=True).start()
    while True:
        sys.path[:], folder, packed = jobs.get()
        if isinstance(packed, tuple):
            _preload(packed)
            continue
        try:
            os.chdir(folder)
            prepare, job = pickle.loads(packed)
            if prepare:
                prepare()
            reply("started")
            reply("done", job())
        except InputError as error:
            reply("bad input", str(error))
        except BaseException as error:
            reply("crashed", describe(error))
        _collect_between_jobs()
