"""A line on the terminal that says what a slow command is doing."""

import logging
import sys
import threading
from typing import TYPE_CHECKING

from ..engine.progress import LOGGER, STAGE

if TYPE_CHECKING:
    from rich.live import Live

PATIENCE_SECONDS = 2


class _Waiting(logging.Handler):
    """A warning is printed once, and into a pipe too."""

    def __init__(self) -> None:
        super().__init__()
        self.doing = "working"
        self._warned: set[str] = set()
        self._status: Live | None = None
        self._timer: threading.Timer | None = None
        self._turn = threading.Lock()

    def start(self) -> None:
        LOGGER.addHandler(self)
        LOGGER.setLevel(STAGE)
        LOGGER.propagate = False
        if sys.stderr.isatty():
            self._timer = threading.Timer(PATIENCE_SECONDS, self._show)
            self._timer.daemon = True
            self._timer.start()

    def stop(self) -> None:
        """Before anything else is printed."""
        with self._turn:
            self._timer = None
            if self._status:
                self._status.stop()

    def emit(self, record: logging.LogRecord) -> None:
        words = record.getMessage()
        if record.levelno < logging.WARNING:
            self.doing = words
        elif words not in self._warned:
            self._warned.add(words)
            sys.stderr.write(f"note: {words}\n")

    def __rich__(self) -> str:
        return f"Still {self.doing}..."

    def _show(self) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner

        with self._turn:
            if self._timer:
                # This is a timer's thread: were it to swap sys.stdout, it would race with the main one's redirection.
                console = Console(stderr=True, markup=False)
                self._status = Live(Spinner("line", self), console=console, transient=True, redirect_stdout=False)
                self._status.start(refresh=True)


WAITING = _Waiting()
