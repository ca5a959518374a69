"""The command line: its arguments, and its ways of ending. Each command loads its work only when it runs."""

import json
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from ..language.errors import InputError
from .waiting import WAITING

if TYPE_CHECKING:
    from .commands.common import Answer

BAD_INPUT, INTERRUPTED = 2, 130

app = typer.Typer(
    help="Check claims of calibration theory: a certified proof, an exact counterexample, or 'not decided'.",
    epilog="Exit codes: 0 as expected; 1 refuted, undefined, unexpected or rejected; 2 bad input; 3 undecided.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value, and nothing else.")]
Vars = Annotated[list[str] | None, typer.Option(metavar="'x=(0, 1)'", help="A variable's domain.")]
Assumptions = Annotated[list[str] | None, typer.Option(metavar="REL", help="An assumption.")]
Definitions = Annotated[list[str] | None, typer.Option(metavar="'f(x)=...'", help="A definition.")]

# Unknown options pass through as words, because a statement may begin with a minus sign.
_TAKES_A_STATEMENT = {"ignore_unknown_options": True, "allow_extra_args": True}


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"calverify {version('calverify')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _options(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    if context.invoked_subcommand is None:
        typer.echo(context.get_help(), err=True)
        raise typer.Exit(BAD_INPUT)


@app.command()
def run(
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...", help="Python files with a Source.")] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="ID", help="Run only ID and every ID-*.")] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the report goes.")] = Path("reports"),
    effort: Annotated[
        str, typer.Option(metavar="quick|standard|thorough", help="How long searches and experiments are.")
    ] = "standard",
    seed: Annotated[int, typer.Option(metavar="N", help="Of the random points and the experiments.")] = 0,
    jobs: Annotated[int | None, typer.Option(metavar="N", min=1, help="Worker processes; one a core, up to 8.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Of Dask, for the experiments.")] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Search afresh: no stored proofs, and no cache.")
    ] = False,
    errata: Annotated[bool, typer.Option("--errata", help="Also write errata.md, a page for the authors.")] = False,
    format: Annotated[str, typer.Option(metavar="md|tex|html", help="Also write the report as one such file.")] = "md",
    as_json: AsJson = False,
) -> None:
    """Check the bundled sources, or your files, and write a report."""
    from .commands import run as command

    plan = command.Plan(effort, seed, jobs, scheduler, use_cache=not no_cache)
    _finish(command.run(files or [], only or [], out, plan, errata, format), as_json)


@app.command()
def draft(
    file: Annotated[Path, typer.Argument(metavar="FILE.tex", help="A paper's main source file.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a page, certificates and claims.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on a doubtful line too.")] = False,
    allow: Annotated[list[Path] | None, typer.Option(metavar="DIR", help="Let it read files there too.")] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For each statement that a line needs.")] = 8,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor write .verify_cache.")] = False,
    as_json: AsJson = False,
) -> None:
    """Referee a LaTeX draft: say of each relation whether it is checked or wrong."""
    from .commands import draft as command

    _finish(command.draft(file, out, strict, allow or [], timeout, use_cache=not no_cache), as_json)


@app.command()
def new(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Such as my_paper.py. It must not exist yet.")],
    as_json: AsJson = False,
) -> None:
    """Write a short claims file to start from."""
    from .commands import new as command

    _finish(command.new(file), as_json)


@app.command(context_settings=_TAKES_A_STATEMENT)
def prove(
    context: typer.Context,
    statement: Annotated[str, typer.Argument(metavar="STATEMENT", help="Such as 'log(1 + x) <= x'.")],
    var: Vars = None,
    assume: Assumptions = None,
    where: Definitions = None,
    step: Annotated[list[str] | None, typer.Option(metavar="REL", help="A line of the proof, in order.")] = None,
    preamble: Annotated[Path | None, typer.Option(metavar="FILE", help="LaTeX that defines your macros.")] = None,
    anchor: Annotated[list[str] | None, typer.Option(metavar="'x=0'", help="Hint: where the sides meet.")] = None,
    lemma: Annotated[list[str] | None, typer.Option(metavar="REL", help="As --step.")] = None,
    substitution: Annotated[list[str] | None, typer.Option(metavar="'t=x/y'", help="Hint: a new variable.")] = None,
    best: Annotated[str | None, typer.Option(metavar="C", help="Find the sharpest value of this constant.")] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the certificate, as *.cert.json.")] = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="10, or 60 with --best. Up to 60, more buys a longer search."),
    ] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show each tactic's calls, successes and work.")] = False,
    details: Annotated[bool, typer.Option("--details", help="Also show the proof's side conditions.")] = False,
    format: Annotated[str, typer.Option(metavar="text|md|tex|html", help="Print a whole page of this kind.")] = "text",
    as_json: AsJson = False,
) -> None:
    """Prove or refute one statement."""
    from .commands import prove as command

    _refuse_extra_words(context, statement)
    hints = command.hints(anchor or [], lemma or [], substitution or [])
    stated = statement, var or [], assume or [], where or []
    if preamble:
        from .commands.draft import macros_of

        put_in = macros_of(preamble)
        stated = put_in([statement])[0], put_in(var or []), put_in(assume or []), put_in(where or [])
        step = put_in(step or [])
    if as_json and format != "text":
        raise InputError("--format does not go with --json")
    _finish(
        command.prove(*stated, hints, best, save, timeout, step or [], command.View(trace, details, format)), as_json
    )


@app.command(context_settings=_TAKES_A_STATEMENT)
def ask(
    context: typer.Context,
    question: Annotated[
        str,
        typer.Argument(
            metavar="QUESTION",
            help="convex, concave, increasing, decreasing, monotone, lipschitz, smooth, minimum, maximum or range.",
        ),
    ],
    expression: Annotated[str, typer.Argument(metavar="EXPR", help="Such as 'x*log(x)'. For range, a claim.")],
    var: Vars = None,
    assume: Assumptions = None,
    where: Definitions = None,
    variable: Annotated[str | None, typer.Option("--in", metavar="NAME", help="The variable to follow.")] = None,
    constant: Annotated[str | None, typer.Option(metavar="L", help="Without it, the least is looked for.")] = None,
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Save the certificates.")] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For each statement that it needs.")] = 30,
    as_json: AsJson = False,
) -> None:
    """Ask for a function's shape or its extreme values, or where a claim holds."""
    from ..engine.questions.asking import ask
    from .commands import ask as command
    from .commands.common import named_values

    _refuse_extra_words(context, question, expression)
    domains = named_values("--var", var or (), "x=(0, 1)")
    definitions, folder = named_values("--where", where or (), "f(x)=x**2"), command.folder_for(save)
    reply = ask(question, expression, domains, assume or (), definitions, timeout, variable=variable, constant=constant)
    _finish(command.answered(question, reply, folder), as_json)


@app.command()
def check(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Certificates, or folders of *.cert.json.")],
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For each certificate.")] = 120,
    as_json: AsJson = False,
) -> None:
    """Check certificates again, with no search."""
    from .commands import check as command

    _finish(command.check_files(paths, timeout), as_json)


@app.command()
def loss(
    margin: Annotated[str | None, typer.Option(metavar="EXPR", help="A loss of the margin u.")] = None,
    score: Annotated[str | None, typer.Option(metavar="EXPR", help="A loss of a prediction p and a label y.")] = None,
    var: Annotated[list[str] | None, typer.Option(metavar="'a=(0, oo)'", help="A parameter's domain.")] = None,
    scores: Annotated[str | None, typer.Option(metavar="'[-B, B]'", help="The scores that are allowed.")] = None,
    cost: Annotated[str | None, typer.Option(metavar="C", help="The threshold, in place of 1/2.")] = None,
    lesson: Annotated[Path | None, typer.Option(metavar="FILE", help="As .md, .ipynb, .tex or .html.")] = None,
    sheet: Annotated[bool, typer.Option("--sheet", help="Write the lesson's questions and key apart.")] = False,
    seed: Annotated[int, typer.Option(metavar="N", help="Varies the lesson's numbers.")] = 0,
    answer: Annotated[str | None, typer.Option(metavar="'psi(0.6)=2/5'", help="Check an answer.")] = None,
    exercise: Annotated[str | None, typer.Option(metavar="CODE", help="From a lesson; --answer answers it.")] = None,
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Save the certificates.")] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For the whole derivation.")] = 60,
    as_json: AsJson = False,
) -> None:
    """Derive the theory of a margin loss or of a scoring rule."""
    from .commands import loss as command

    if answer is not None and (lesson or save):
        raise InputError("--answer only checks an answer, and does not go with --lesson or --save")
    if sheet and not lesson:
        raise InputError("--sheet goes with --lesson, as in --lesson questions.tex --sheet")
    if exercise is not None:
        if answer is None or margin or score:
            raise InputError("--exercise goes with --answer alone, as in the command that the lesson gives")
        _finish(command.check_exercise(exercise, answer), as_json)
    read = command.read(margin, score, var or [], scores, cost, timeout)
    if answer is not None:
        _finish(command.check_answer(read, answer), as_json)
    _finish(command.derive(read, save, lesson, seed, sheet), as_json)


@app.command()
def measure(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="CSV, xlsx, Parquet, JSON, npz; - is stdin.")
    ] = None,
    prob: Annotated[list[str] | None, typer.Option(metavar="COL", help="The predictions. Repeat to compare.")] = None,
    label: Annotated[list[str] | None, typer.Option(metavar="COL", help="The labels. Repeat if one-hot.")] = None,
    predicted: Annotated[
        list[str] | None, typer.Option(metavar="COL", help="The predicted class; --prob is the confidence in it.")
    ] = None,
    logits: Annotated[bool, typer.Option("--logits", help="The predictions are logits.")] = False,
    softmax: Annotated[bool, typer.Option("--softmax", help="The predictions are a logit for each class.")] = False,
    log_probs: Annotated[bool, typer.Option("--log-probs", help="The predictions are log-probabilities.")] = False,
    percent: Annotated[bool, typer.Option("--percent", help="The predictions run from 0 to 100.")] = False,
    weight: Annotated[str | None, typer.Option(metavar="COL", help="The rows' weights.")] = None,
    counts: Annotated[bool, typer.Option("--counts", help="A weight of 30 stands for 30 rows.")] = False,
    positive: Annotated[str | None, typer.Option(metavar="VALUE", help="The class that is predicted.")] = None,
    drop_label: Annotated[list[str] | None, typer.Option(metavar="VALUE", help="Leave out these rows.")] = None,
    top_label: Annotated[bool, typer.Option("--top-label", help="Each prediction column is a class.")] = False,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="A spreadsheet's sheet.")] = None,
    header: Annotated[int | None, typer.Option(metavar="ROW", min=0, help="The header's row; 0 for none.")] = None,
    bins: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="The number of bins.")] = 10,
    equal_mass: Annotated[bool, typer.Option("--equal-mass", help="Show bins of equal mass, not width.")] = False,
    where: Annotated[list[str] | None, typer.Option(metavar="'m(S)=...'", help="A metric of your own.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="PATH", help="Write a page: NAME.md, or a folder.")] = None,
    recalibrate: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write the table as CSV, with recalibrated predictions.")
    ] = None,
    bounds: Annotated[bool, typer.Option("--bounds", help="Show the paper's inequalities on this data.")] = False,
    as_json: AsJson = False,
) -> None:
    """Measure the calibration of a file of predictions, and mend it."""
    from ..measure.options import Options
    from .commands import measure as command
    from .commands.common import named_values

    labels = list(dict.fromkeys(label or ()))
    options = Options(
        probs=prob or (),
        label=labels[0] if len(labels) == 1 else None,
        one_hot=labels if len(labels) > 1 else (),
        predicted=predicted or (),
        weight=weight,
        counts=counts,
        logits=logits,
        softmax=softmax,
        log_probs=log_probs,
        percent=percent,
        positive=positive,
        drop_labels=drop_label or (),
        top_label=top_label,
        sheet=sheet,
        header=header,
        bins=bins,
        equal_mass=equal_mass,
        where=named_values("--where", where or (), "m(S)=mean(abs(y - v) for v, y in S)"),
        bounds=bounds,
        recalibrate=recalibrate is not None,
    )
    _finish(command.measure_file(file, options, out, recalibrate), as_json)


def _refuse_extra_words(context: typer.Context, *taken: str) -> None:
    if context.args:
        flags = [word for word in (*taken, *context.args) if word.startswith("--")]
        raise InputError(f"no such option: {flags[0]}" if flags else "give one statement, in quotes")


def _finish(answer: "Answer", as_json: bool) -> NoReturn:
    if as_json or answer.text:
        _say(json.dumps(answer.data, indent=2) if as_json else answer.text)
    for error in answer.errors:
        _say(f"error: {error}", err=True)
    raise typer.Exit(answer.code)


def _say(text: str, err: bool = False) -> None:
    """Users' text may hold control characters, or letters that the terminal's encoding lacks."""
    WAITING.stop()
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    printable = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    typer.echo(printable.encode(encoding, "backslashreplace").decode(encoding), err=err)


def _start_the_worker(words: list[str]) -> None:
    """It loads the search on one core, while the arguments are read on another."""
    if words[1:] and words[0] in ("prove", "ask", "loss") and "--help" not in words:
        from ..engine.worker import SHARED

        SHARED.preload("verify.engine.decide", "verify.explain.certificates")


def main() -> NoReturn:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the worker is stopped too
    WAITING.start()
    try:
        _start_the_worker(sys.argv[1:])
        # On Windows, the * of a product would otherwise be expanded as a pattern of file names.
        sys.exit(app(prog_name="verify", standalone_mode=False, windows_expand_args=False))
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(INTERRUPTED)
    except InputError as error:
        problem = str(error)
    except typer.TyperException as error:
        problem = f"{getattr(error, 'format_message', error.__str__)()} (see verify --help)"
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        problem = "there is not enough memory for this input"
    finally:
        WAITING.stop()
    if "--json" in sys.argv:
        _say(json.dumps({"error": problem}))
    _say(f"error: {problem}", err=True)
    sys.exit(BAD_INPUT)
