"""A draft's files, joined and with their macros put in. Only files in the folders that are allowed are opened."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...language.errors import InputError
from ...notation.reader.macros import Macros
from ...notation.reader.tex import Lexeme, Lexemes, Problem, Stream, lexemes_of

MAX_BYTES = 3_000_000  # of all the files, each counted as often as it is read
MAX_FILES = 1_000

_INPUTS = (r"\input", r"\include", r"\subfile", r"\import", r"\subimport")
_STYLES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}


class Expanded(NamedTuple):
    lexemes: list[Lexeme]
    theorems: dict[str, str]
    problems: list[Problem]


def expanded_draft(file: Path, allowed: Sequence[Path] = ()) -> Expanded:
    """Each place names its file from the draft's folder. Raises InputError only if the draft itself cannot be read."""
    files = _Files(file, allowed)
    lexemes = list(files.macros.expanded(files.read(file.name, ())))
    return Expanded(lexemes, files.macros.theorems, files.macros.problems)


def preamble_macros(file: Path) -> Macros:
    """Those that a file defines, with its own inputs. It may be a whole paper."""
    files = _Files(file, ())
    for _ in files.macros.expanded(files.read(file.name, ())):
        pass
    for place, cause in files.macros.problems:
        raise InputError(f"{place}: {cause}")
    return files.macros


def source_text(file: Path, most: int = MAX_BYTES) -> str:
    if not file.is_file():
        raise InputError(f"{file}: " + ("it is not a file" if file.exists() else "no such file"))
    if file.stat().st_size > most:
        raise InputError(f"{file}: a draft's files have at most {MAX_BYTES:,} bytes in all")
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError(f"{file}: it is not LaTeX in UTF-8; give the source, and not a PDF or a file in UTF-16")
    return text


class _Files:
    def __init__(self, main: Path, allowed: Sequence[Path]) -> None:
        self.macros = Macros(self._loaded)
        self._folder = main.parent
        self._allowed = [folder.resolve() for folder in (main.parent, *allowed)]
        self._chains: dict[str, tuple[Path, ...]] = {}  # for each file, those through which it was reached
        self._styles: set[str] = set()
        self._bytes = self._count = 0

    def read(self, name: str, chain: tuple[Path, ...]) -> Lexemes:
        file = self._folder / name
        if file.resolve() in chain:
            circle = chain[chain.index(file.resolve()) :]
            raise InputError(f"the inputs form a cycle: {' reads '.join(own.name for own in (*circle, file))}")
        self._count += 1
        if self._count > MAX_FILES:
            raise InputError(f"a draft reads at most {MAX_FILES:,} files")
        text = source_text(file, MAX_BYTES - self._bytes)
        self._bytes += len(text)
        self._chains[name] = (*chain, file.resolve())
        lexemes = lexemes_of(text, name)
        texts = [lexeme.text for lexeme in lexemes]
        return lexemes[: texts.index(r"\endinput")] if r"\endinput" in texts else lexemes

    def _loaded(self, use: Lexeme, stream: Stream) -> Lexemes | None:
        try:
            if use.text in _STYLES:
                stream.option()
                names = [name.strip() + _STYLES[use.text] for name in stream.word().split(",")]
                return [lexeme for name in names for lexeme in self._style(name, use)]
            return self._input(use, stream) if use.text in _INPUTS else None
        except (InputError, OSError, RuntimeError, ValueError) as error:
            self.macros.problems.append(Problem(use.place, str(error)))
            return []

    def _style(self, name: str, use: Lexeme) -> Lexemes:
        """One that is not beside the draft belongs to TeX's own installation."""
        if name in self._styles or not (
            ("/" in name and not self._is_allowed(name)) or (self._folder / name).is_file()
        ):
            return []
        self._styles.add(name)
        return self._guarded(name, use)

    def _input(self, use: Lexeme, stream: Stream) -> Lexemes:
        is_braced, name = stream.peek() == "{", self._file_name(stream)
        while not is_braced and stream.peek().strip() and stream.peek()[0] not in "\\{}%":
            name += stream.word()
        if use.text.endswith("import"):
            name = Path(name, self._file_name(stream)).as_posix()
        is_whole = name.endswith(".tex") or (
            Path(name).suffix and self._is_allowed(name) and (self._folder / name).is_file()
        )
        return self._guarded(name if is_whole else f"{name}.tex", use)

    def _file_name(self, stream: Stream) -> str:
        argument = stream.argument() or ()
        return "".join(lexeme.text for lexeme in self.macros.expanded(argument, may_load=False)).strip(' "')

    def _guarded(self, name: str, use: Lexeme) -> Lexemes:
        if not self._is_allowed(name):
            raise InputError(f"{name} is outside the draft's folder, and is not read unless --allow names its folder")
        return self.read(Path(name).as_posix(), self._chains.get(use.place.file, ()))

    def _is_allowed(self, name: str) -> bool:
        return any(map((self._folder / name).resolve().is_relative_to, self._allowed))
