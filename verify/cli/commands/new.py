"""`verify new`."""

import shlex
from pathlib import Path

from ...documents.files import naming
from ...language.errors import InputError
from .common import Answer, Exit, header

_CLAIMS = '''"""Claims to check. Run this file with `verify run` for a report, or with `pytest`."""

from verify import Claim, Source

source = Source(
    "My paper",
    claims=[
        # A variable with no domain ranges over the reals.
        Claim("lemma-1", "1 + x <= exp(x)"),
        Claim(
            "lemma-2",
            "(p - q)**2 <= gap(p, q)",
            vars={"p": "[0, 1]", "q": "[0, 1]"},
            assume=["q <= p"],
            where={"gap(a, b)": "a - b"},
        ),
        # For every finite sample of predictions and labels.
        Claim("theorem-1", "smce(S) <= ece(S)", vars={"S": "sample"}),
        # A false claim. `verify run --errata` writes up its counterexample, and checks its repair.
        Claim(
            "eq-3",
            "log(1 + x) >= x - x**2/4",
            vars={"x": "[0, oo)"},
            expect="refuted",
            repair="log(1 + x) >= x - x**2/2",
        ),
    ],
)
'''


def new(file: Path) -> Answer:
    if file.suffix != ".py":
        raise InputError(f"{file}: a claims file is Python, so its name ends in .py")
    if file.stem == "verify":
        raise InputError(f"{file}: choose another name, since this one would hide the package that the file imports")
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with naming(file), file.open("x", encoding="utf-8") as stream:
            stream.write(_CLAIMS)
    except FileExistsError:
        raise InputError(f"{file} exists already, and is left as it is") from None
    word = shlex.quote(f"./{file}" if str(file).startswith("-") else str(file))
    text = f"Wrote {file}. Put your claims in it, and check them with either of:\n  verify run {word}\n  pytest {word}"
    return Answer(Exit.AS_EXPECTED, text, {**header("new"), "file": str(file)})
