"""The process of one step: python -m crfcoref.training.recipe.worker RECIPE STORE STEP [redo]"""

from __future__ import annotations

import logging
import resource
import sys
import time
from pathlib import Path

from crfcoref.errors import CrfcorefError
from crfcoref.training.digests import digest_of_files
from crfcoref.training.recipe.inputs import account_of, changes, inputs_of
from crfcoref.training.recipe.kinds import KINDS, Job
from crfcoref.training.recipe.steps import Recipe, Step
from crfcoref.training.recipe.store import Record, Store

_MEMORY_UNITS = 1e6 if sys.platform == "darwin" else 1e6 / 1024
"""To a megabyte, as the system counts a process's peak."""


def build(step: Step, recipe: Recipe, store: Store, *, redo: bool) -> None:
    with store.locked(step.name), store.scratch(step.name) as scratch:
        start = time.monotonic()
        earlier = store.snapshot((one.name for one in recipe.leading_to(step.needs)), scratch / "inputs")
        inputs, account = inputs_of(step, recipe, earlier), account_of(step)
        if not redo and (record := store.record(step.name)) and not changes(record, inputs):
            return  # another run has built it in the meantime
        (output := scratch / "output").mkdir()
        stages = KINDS[step.kind](Job(step, recipe, earlier, output))
        used = resource.getrusage(resource.RUSAGE_SELF)
        costs = used.ru_utime + used.ru_stime, time.monotonic() - start, used.ru_maxrss / _MEMORY_UNITS
        Record(inputs, digest_of_files([output]), account, stages, *costs).save(output)
        store.put(step.name, output)


def main(path: str, folder: str, name: str, redo: str = "") -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("crfcoref").setLevel(logging.INFO)
    try:
        recipe = Recipe(Path(path))
        build(recipe.named([name])[0], recipe, Store(Path(folder)), redo=bool(redo))
    except CrfcorefError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
