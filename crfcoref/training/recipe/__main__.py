"""`./run.sh models`."""

import logging
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from crfcoref.corpora.fetching.fetch import fetch_missing
from crfcoref.corpora.manifest import corpora_root
from crfcoref.errors import CrfcorefError, InputError
from crfcoref.model import SHIPPED
from crfcoref.training.recipe.inputs import downloads_of
from crfcoref.training.recipe.installing import install
from crfcoref.training.recipe.runner import FAILED, Runner
from crfcoref.training.recipe.steps import Recipe
from crfcoref.training.recipe.store import Store

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command()
def models(
    names: Annotated[
        list[str] | None, Argument(metavar="[STEP or MODEL]...", help="By default, all.")
    ] = None,
    jobs: Annotated[int, Option(min=1, metavar="N", help="Run so many steps at once.")] = 1,
    redo: Annotated[list[str] | None, Option(metavar="STEP", help="Run it though nothing changed.")] = None,
    only: Annotated[bool, Option("--only", help="Take the steps that are not named as they are.")] = False,
    plan: Annotated[bool, Option("--plan", help="Say what would run and why, and stop.")] = False,
    recipe_file: Annotated[Path, Option("--recipe", metavar="FILE")] = Path("recipes/models.ini"),
    runs: Annotated[Path, Option(metavar="DIR", help="Where the steps are kept.")] = Path("runs/models"),
    into: Annotated[
        Path, Option(metavar="DIR", help="Ship the models here, not into the package.")
    ] = SHIPPED,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="Put one model here, to stand alone.")
    ] = None,
) -> None:
    """Build models and the steps that they need. A step whose inputs have not changed is not run again."""
    recipe = Recipe(recipe_file)
    wanted = [*(names or ([] if only and redo else recipe)), *(redo or [])]
    steps = recipe.named(wanted) if only else recipe.leading_to(wanted)
    if output and [step.kind for step in recipe.named(names or [])] != ["ship"]:
        raise InputError("--output takes one model. Name it, or use --into.")
    runner = Runner(recipe, Store(runs), None if output else into, redo or ())
    if plan:
        print(runner.plan(steps))
        return
    fetch_missing((corpus for step in steps for corpus in downloads_of(step)), corpora_root())
    runner.run(steps, jobs)
    print(runner.summary(steps))
    if FAILED in runner.outcomes.values():
        raise typer.Exit(1)
    if output:
        install(runs / wanted[0] / "model", output)


def main() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("crfcoref").setLevel(logging.INFO)
    # Exiting through Python stops the steps' processes too.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="./run.sh models")
    except (CrfcorefError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
