"""The files on which a worker's experiments depend: the user's own modules, and whatever Python opened to read."""

import os
import site
import sys
import sysconfig
from functools import cache
from pathlib import Path
from typing import Any

Stamps = dict[str, list[int] | None]

_OPENED: Stamps = {}


@cache
def watch() -> None:
    """For the rest of the process's life, since one experiment may keep what it read for the next."""
    ignored = _ignored_folders()

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int) and not arguments[2] & os.O_WRONLY:
            path = os.path.abspath(os.fsdecode(arguments[0]))
            if not path.startswith(ignored) and "__pycache__" not in path and path not in _OPENED:
                _OPENED[path] = stamp(path)

    sys.addaudithook(note)


def input_stamps() -> Stamps:
    ignored = _ignored_folders()
    files = [vars(module).get("__file__") for module in list(sys.modules.values()) if hasattr(module, "__dict__")]
    for file in files:
        if isinstance(file, str) and not file.startswith(ignored):
            _OPENED.setdefault(file, stamp(file))
    return dict(_OPENED)


def are_unchanged(stamps: Stamps) -> bool:
    return all(stamp(path) == then for path, then in stamps.items())


def stamp(path: str) -> list[int] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return [status.st_size, status.st_mtime_ns]


def _ignored_folders() -> tuple[str, ...]:
    """The engine and the libraries are in the cache's key already, and the rest is the system's own."""
    libraries = [entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]
    system = [sysconfig.get_path("stdlib"), site.getusersitepackages(), "/proc", "/sys", "/dev"]
    fonts = [sys.modules["matplotlib"].get_cachedir()] if "matplotlib" in sys.modules else []
    return tuple(os.path.join(folder, "") for folder in (str(Path(__file__).parents[2]), *libraries, *system, *fonts))
