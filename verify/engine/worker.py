"""A reusable process for work that may have to be killed: a signal cannot stop a call inside Arb or a solver.

It is a fresh interpreter, not a fork or a multiprocessing child, so a user's script needs no `__main__` guard.
"""

import atexit
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from ..language.errors import InputError
from .progress import LOGGER, STAGE
from .serving import describe, relay, serve

START_UP_SECONDS = 300
_BOOT = f"import sys; sys.path[:] = sys.argv[1:]; from {serve.__module__} import serve; serve()"
# No thread of a worker runs during a long native call, so another process kills it if ours ends and closes the pipe.
_WATCHDOG = ["/bin/sh", "-c", 'read -r _; kill -9 "-$0"']
_HAS_GROUPS = os.name == "posix"
# Workers run side by side, and a sum's last bits depend on how many threads share it.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_Value = TypeVar("_Value")
_Step = Callable[[], None]


class WorkFailed(Exception):
    """The work timed out or crashed. The message is a sentence that says which."""

    def __init__(self, message: str, interim: Any = None) -> None:
        super().__init__(message)
        self.interim = interim  # the last that the job reported before it timed out


class TimedOut(WorkFailed):
    def __init__(self, seconds: float, account: str = "", interim: Any = None) -> None:
        super().__init__(f"It timed out after {round(seconds, 2):g} s.{account}", interim)
        self.account = account  # of what it was doing


class Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._watchdog: subprocess.Popen[bytes] | None = None
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._is_closed = False
        atexit.register(self.stop)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._disown)

    def close(self) -> None:
        """Stop the worker permanently. Any thread may call it: the running job fails, and so does every later one."""
        self._is_closed = True
        atexit.unregister(self.stop)
        self.stop()

    def run(self, job: Callable[[], _Value], timeout: float, prepare: _Step | None = None) -> _Value:
        """The clock starts once the job is unpacked and `prepare` has run."""
        import cloudpickle  # not before a process has been started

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

    def preload(self, *modules: str) -> None:
        """Start the process, and have it import these while the caller goes on."""
        with self._lock:
            self._send(pickle.dumps((sys.path, os.getcwd(), modules)))

    def stop_if_above(self, megabytes: float) -> None:
        """The next job then starts a fresh process."""
        import psutil  # only a long run needs it

        with suppress(psutil.NoSuchProcess):
            if (process := self._process) and psutil.Process(process.pid).memory_info().rss > megabytes * 2**20:
                self.stop()

    def stop(self) -> None:
        """With every process that a job has started."""
        (process, watchdog), self._process, self._watchdog = (self._process, self._watchdog), None, None
        if process and _HAS_GROUPS:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        for own in filter(None, (watchdog, process)):
            own.kill()
            own.wait()
            with suppress(OSError):
                own.stdin.close()  # type: ignore[union-attr]

    def _disown(self) -> None:
        if self._watchdog:
            self._watchdog.stdin.close()  # type: ignore[union-attr]
        self._process, self._watchdog, self._lock = None, None, threading.Lock()

    def _send(self, message: bytes) -> None:
        process = self._process
        if not process or process.poll() is not None:
            self.stop()
            process = self._started()
        if self._is_closed:  # only now, so that a process started during `close` is stopped too
            raise WorkFailed("It was interrupted.")
        with suppress(OSError, ValueError):  # the missing reply reports it
            process.stdin.write(message)  # type: ignore[union-attr]
            process.stdin.flush()  # type: ignore[union-attr]

    def _started(self) -> subprocess.Popen[bytes]:
        process = self._process = _spawn()
        if _HAS_GROUPS:
            self._watchdog = subprocess.Popen(
                [*_WATCHDOG, str(process.pid)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        self._replies = queue.SimpleQueue()
        threading.Thread(target=relay, args=(process.stdout, self._replies.put), daemon=True).start()
        return process

    def _reply(self, seconds: float) -> tuple[str, Any]:
        """The next that is no mere word of progress."""
        deadline, stages = time.monotonic() + min(seconds, threading.TIMEOUT_MAX / 2), list[str]()
        interim = None
        while True:
            try:
                reply: tuple[str, Any] | None = self._replies.get(timeout=max(deadline - time.monotonic(), 0))
            except queue.Empty:
                raise TimedOut(seconds, _account(stages), interim) from None
            if reply is None:
                raise WorkFailed("It crashed: the worker process died.")
            if reply[0] != "progress":
                return reply
            level, words, found = reply[1]
            if found is not None:
                interim = found
                continue
            LOGGER.log(level, "%s", words)
            stages += [words] if level == STAGE else []


class Workers:
    """A worker for each thread that needs one at the same time, so that none waits for another's job."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []

    def preload(self, *modules: str) -> None:
        if not self._idle:
            worker = Worker()
            worker.preload(*modules)
            self._idle.append(worker)

    def run(self, job: Callable[[], _Value], timeout: float, prepare: _Step | None = None) -> _Value:
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = Worker()
        try:
            return worker.run(job, timeout, prepare)
        finally:
            self._idle.append(worker) if len(self._idle) < (os.cpu_count() or 1) else worker.close()


SHARED = Workers()  # for every job that is given no worker of its own


def environment() -> dict[str, str]:
    """Of a worker. A fixed hash seed gives the same proof on every run."""
    return _ONE_THREAD | dict(os.environ) | {"PYTHONHASHSEED": "0", "MPLBACKEND": "Agg"}


def _spawn() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-c", _BOOT, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment(),
        # Ctrl-C is for the parent to act on.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _account(stages: list[str]) -> str:
    if not stages:
        return ""
    earlier = ", ".join(dict.fromkeys(stage for stage in stages if stage != stages[-1]))
    return f" It was {stages[-1]}" + (f", after {earlier}." if earlier else ".")
