"""`crfcoref experiment`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crfcoref.cli.options import Quiet
from crfcoref.cli.signals import stopping_at_once
from crfcoref.view.terminal import printable


def experiment(
    file: Annotated[Path, Argument(metavar="FILE", help="The experiment: its corpora, stages and variants.")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", help="Where the results go. By default, runs/<FILE's name>."),
    ] = None,
    changes: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting of [experiment].")
    ] = None,
    quiet: Quiet = False,
) -> None:
    """Train and score variants of a model, and write tables and plots.

    Steps that an earlier run finished are not redone.
    """
    from crfcoref.experiment import run_experiment

    logging.getLogger("crfcoref.experiment").setLevel(logging.WARNING if quiet else logging.INFO)
    with stopping_at_once():
        tables = run_experiment(file, output or Path("runs", file.stem), changes or [])
    print(printable(tables), end="", flush=True)
