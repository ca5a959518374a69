"""A reusable process for work that may have to be killed: a signal cannot stop a call inside Arb or a solver.

It is a fresh interpreter, not a fork or a multiprocessing child, so a user's script needs no `__main__` guard.
"""

import atexit
import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar

import cloudpickle

from .language._errors import InputError

START_UP_SECONDS = 300
RECURSION_LIMIT = 3_000
_BOOT = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
# Workers run side by side, and a sum's last bits depend on how many threads share it.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_COLLECT_AFTER = (50_000, 20, 50)  # a search makes millions of small trees, and hardly a cycle

_Value = TypeVar("_Value")
_Step = Callable[[], None]


class WorkFailed(Exception):
    """The work timed out or crashed. The message is a sentence that says which."""


class Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._is_closed = False
        self.failures = 0  # how many jobs have timed out or crashed
        atexit.register(self.stop)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._disown)

    def run(self, job: Callable[[], _Value], timeout: float, prepare: _Step | None = None) -> _Value:
        """The clock starts once the job is unpacked and `prepare` has run."""
        try:
            return self._run(job, timeout, prepare)
        except WorkFailed:
            self.failures += 1
            raise

    def close(self) -> None:
        """For good, and from any thread: the job that is running fails, and so does every later one."""
        self._is_closed = True
        atexit.unregister(self.stop)
        self.stop()

    def _run(self, job: Callable[[], _Value], timeout: float, prepare: _Step | None) -> _Value:
        try:
            message = pickle.dumps((sys.path, os.getcwd(), cloudpickle.dumps((prepare, job))))
        except Exception as error:
            raise WorkFailed(f"It cannot be sent to the worker process: {describe(error)}") from None
        with self._lock:
            try:
                self._send(message)
                kind, value = self._reply(START_UP_SECONDS)
                if kind == "started":
                    kind, value = self._reply(timeout)
            except BaseException:
                self.stop()
                raise
        if kind == "done":
            return value  # type: ignore[no-any-return]
        raise InputError(value) if kind == "bad input" else WorkFailed(f"It crashed: {value}")

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()
            with suppress(OSError):
                process.stdin.close()  # type: ignore[union-attr]

    def _disown(self) -> None:
        self._process, self._lock = None, threading.Lock()

    def _send(self, message: bytes) -> None:
        process = self._process
        if not process or process.poll() is not None:
            self.stop()
            process = self._process = subprocess.Popen(
                [sys.executable, "-c", _BOOT, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                # A fixed hash seed gives the same proof on every run.
                env=_ONE_THREAD | dict(os.environ) | {"PYTHONHASHSEED": "0", "MPLBACKEND": "Agg"},
                start_new_session=True,  # Ctrl-C is for the parent to act on
            )
            self._replies = queue.SimpleQueue()
            threading.Thread(target=_relay, args=(process.stdout, self._replies.put), daemon=True).start()
        if self._is_closed:  # only now, so that a process started during `close` is stopped too
            raise WorkFailed("It was interrupted.")
        with suppress(BrokenPipeError, ValueError):  # the missing reply reports it
            process.stdin.write(message)  # type: ignore[union-attr]
            process.stdin.flush()  # type: ignore[union-attr]

    def _reply(self, seconds: float) -> tuple[str, Any]:
        try:
            reply: tuple[str, Any] | None = self._replies.get(timeout=min(seconds, threading.TIMEOUT_MAX / 2))
        except queue.Empty:
            raise WorkFailed(f"It timed out after {seconds:g} s.") from None
        if reply is None:
            raise WorkFailed("It crashed: the worker process died.")
        return reply


def describe(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".removesuffix(": ").split())[:300]


def _relay(stream: IO[bytes], deliver: Callable[[Any], None]) -> None:
    """Pass on each message, and None when there are no more."""
    with suppress(Exception), stream:
        while True:
            deliver(pickle.load(stream))
    deliver(None)


def serve() -> None:
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever a job or a solver prints goes to standard error, and it has nothing to read.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = sys.stderr
    sys.setrecursionlimit(RECURSION_LIMIT)
    gc.set_threshold(*_COLLECT_AFTER)
    jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def accept(message: Any) -> None:
        if message is None:
            os._exit(0)  # the parent has gone, perhaps in the middle of a job
        jobs.put(message)

    def reply(kind: str, value: object = None) -> None:
        outbox.write(pickle.dumps((kind, value)))
        outbox.flush()

    threading.Thread(target=_relay, args=(inbox, accept), daemon=True).start()
    while True:
        sys.path[:], folder, packed = jobs.get()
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
