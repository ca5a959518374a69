"""Reading in a process of its own: the native readers abort theirs on a damaged file, or when memory runs out."""

import os
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from ...engine.worker import Worker, WorkFailed
from ...language.errors import InputError
from ..options import Options
from ..samples import Reading, Vector

_LEAST_SECONDS, _BYTES_A_SECOND = 300, 20_000  # far slower than any sound file is read
_LARGE_BYTES = 1_000_000

Source = Path | bytes  # a path spares the copies that sending a long file takes
_Value = TypeVar("_Value")


def read_in_isolation(source: Source, options: Options) -> Reading:
    return _run(partial(_read, source, options), source)


def table_with(source: Source, options: Options, added: Mapping[str, Vector]) -> bytes:
    """The file's table as CSV, with further columns."""
    return _run(partial(_extend, source, options, added), source)


@cache
def _worker() -> Worker:
    return Worker()


def _run(job: Callable[[], _Value], source: Source) -> _Value:
    size = source.stat().st_size if isinstance(source, Path) else len(source)
    try:
        return _worker().run(job, _LEAST_SECONDS + size // _BYTES_A_SECOND, _silence)
    except WorkFailed as failure:
        if "MemoryError" in str(failure):
            raise MemoryError from None
        raise InputError(f"there is not enough memory to read it, or it is damaged. {failure}") from None
    finally:
        if size > _LARGE_BYTES:  # Polars does not give its memory back
            _worker().stop()


def _silence() -> None:
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)  # a panic prints its backtrace there


def _content(source: Source) -> bytes:
    return source.read_bytes() if isinstance(source, Path) else source


def _read(source: Source, options: Options) -> Reading:
    from .predictions import read_predictions

    return read_predictions(_content(source), options)


def _extend(source: Source, options: Options, added: Mapping[str, Vector]) -> bytes:
    from .predictions import choose_table

    return choose_table(_content(source), options)[1].as_csv(added)
