"""The command line. A command imports what it works with only when it runs, to keep start-up short."""

from __future__ import annotations

import gc
import logging
import os
import signal
import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from crfcoref.cli import convert, corpus, discourse, experiment, explain, link, review, score, tag, train
from crfcoref.errors import CrfcorefError
from crfcoref.outputs.drafts import naming
from crfcoref.version import VERSION
from crfcoref.view.terminal import printable

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(tag.tag)
app.command()(tag.resolve)
app.command()(train.train)
app.command()(score.score)
app.command()(discourse.score_discourse)
app.command()(convert.convert)
app.command()(explain.explain)
app.command()(experiment.experiment)
app.command()(link.link)
app.command()(review.review)
app.command()(review.agree)
app.add_typer(corpus.app, name="corpus")

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"crfcoref {VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Pronoun resolution, coreference and discourse parsing with template-driven CRFs."""


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _say(f"{record.levelname.lower()}: " * (record.levelno >= logging.WARNING) + record.getMessage())


def _say(message: str) -> None:
    # On a terminal, a line of progress may be in the way.
    print("\r\x1b[K" * sys.stderr.isatty() + printable(message), file=sys.stderr)


def _fail(message: str) -> NoReturn:
    _say(f"error: {message}")
    sys.exit(1)


def _run() -> None:
    try:
        app(prog_name="crfcoref")
    except SystemExit as stop:
        # Typer turns a closed pipe into status 1, which a script cannot tell from a failure.
        if isinstance(stop.__context__, BrokenPipeError):
            raise stop.__context__ from None
        with naming(Path("<stdout>")):
            sys.stdout.flush()
        raise


def _drop_output() -> None:
    """Python would otherwise complain as it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    # Results are many small objects in no cycle. Collecting as often as usual can cost a tenth of the time.
    gc.set_threshold(100_000)
    logging.getLogger("crfcoref").addHandler(_Messages())
    # Exiting through Python, and not at once, removes a half-written file.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        _drop_output()
        sys.exit(_PIPE_CLOSED)
    except CrfcorefError as error:
        _fail(str(error))
    except OSError as error:
        if error.filename == "<stdout>":
            _drop_output()
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
    except MemoryError:
        _fail("out of memory")
    finally:
        gc.freeze()  # or Python would search all modules for cycles as it exits
