"""Finding sources: the bundled ones, or those that a user's Python files define."""

import runpy
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from ...engine.serving import describe
from ...language.errors import InputError
from .sources import Source, require_distinct


@dataclass(frozen=True)
class Loaded:
    id: str
    source: Source
    file: str | None = None  # as a command in a report names it


def load(files: Sequence[Path]) -> list[Loaded]:
    if files:
        loaded = [found for file in {file.resolve(): file for file in files}.values() for found in _from_file(file)]
    else:
        names = import_module("verify.derivations").BUNDLED
        loaded = [Loaded(name, import_module(f"verify.derivations.{name}").source) for name in names]
    require_distinct("source id (give each Source an id of its own):", (found.id for found in loaded))
    return loaded


def shown_name(file: Path) -> str:
    """A report holds no path of this machine."""
    return file.name if file.is_absolute() else file.as_posix()


def _from_file(file: Path) -> list[Loaded]:
    if not file.is_file():
        raise InputError(f"{file}: " + ("this is a folder, not a claims file" if file.is_dir() else "no such file"))
    # Last, so that the file can import its neighbours but they cannot shadow a library.
    sys.path.append(str(file.resolve().parent))
    try:
        with redirect_stdout(sys.stderr):
            names = runpy.run_path(str(file), run_name="_verify_claims_file")
    except (Exception, SystemExit) as error:
        raise InputError(_located(error, file)) from None
    sources = {id(value): (name, value) for name, value in names.items() if isinstance(value, Source)}
    if not sources:
        raise InputError(f"{file} defines no verify.Source: write source = verify.Source(title, claims=[...])")
    return [
        Loaded(source.id or (file.stem if len(sources) == 1 else f"{file.stem}-{name}"), source, shown_name(file))
        for name, source in sources.values()
    ]


def _located(error: BaseException, file: Path) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
    place = f"{file}, line {lines[-1]}" if lines else str(file)
    return f"{place}: {error if isinstance(error, InputError) else describe(error)}"
