"""Running the steps whose inputs have changed, each in a process of its own as soon as it can start."""

from __future__ import annotations

import logging
import os
import subprocess
import sys
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from pathlib import Path

from crfcoref.errors import CrfcorefError
from crfcoref.training.recipe.inputs import changes, inputs_of
from crfcoref.training.recipe.installing import install
from crfcoref.training.recipe.steps import Recipe, Step
from crfcoref.training.recipe.store import Store
from crfcoref.view.tables import table

log = logging.getLogger(__name__)

BUILT, UNCHANGED, FAILED = "built", "unchanged", "failed"
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "RAYON")}


@dataclass
class Runner:
    recipe: Recipe
    store: Store
    models: Path | None
    """The folder that the models are shipped to."""
    redo: Collection[str] = ()
    outcomes: dict[str, str] = field(default_factory=dict)

    def reason(self, step: Step) -> str:
        """Return why a step must run, or nothing if it need not."""
        if not (record := self.store.record(step.name)):
            return "not built yet"
        if step.name in self.redo:
            return "asked for"
        try:
            changed = changes(record, inputs_of(step, self.recipe, self.store))
        except CrfcorefError as error:
            return str(error)
        return f"changed: {', '.join(changed)}" if changed else ""

    def plan(self, steps: Sequence[Step]) -> str:
        reasons: dict[str, str] = {}
        for name in self._order(steps).static_order():
            waits = [need for need in self.recipe[name].needs if reasons.get(need)]
            reasons[name] = self.reason(self.recipe[name]) or f"if changed: {', '.join(waits)}" * bool(waits)
        return table([(step.name, reasons[step.name] or UNCHANGED) for step in steps], text_columns=2)

    def run(self, steps: Sequence[Step], jobs: int) -> None:
        """Of the steps that can start, the first in the recipe does. A failure stops only its followers."""
        order, ready = self._order(steps), set[str]()
        running: dict[Step, subprocess.Popen[bytes]] = {}
        self.store.folder.mkdir(parents=True, exist_ok=True)
        order.prepare()
        try:
            while (ready := ready | set(order.get_ready())) or running:
                if ended := [step for step, process in running.items() if process.poll() is not None]:
                    self._end(ended[0], FAILED if running.pop(ended[0]).returncode else BUILT, order)
                elif ready and len(running) < jobs:
                    step = self.recipe.named(ready)[0]
                    ready.remove(step.name)
                    if reason := self.reason(step):
                        running[step] = self._start(step, reason)
                    else:
                        self._end(step, UNCHANGED, order)
                else:
                    time.sleep(0.1)
        finally:
            for process in running.values():
                process.terminate()
                process.wait()

    def _order(self, steps: Sequence[Step]) -> TopologicalSorter[str]:
        names = {step.name for step in steps}
        earlier = {step.name: {one.name for one in self.recipe.leading_to(step.needs)} for step in steps}
        return TopologicalSorter({name: names & needs for name, needs in earlier.items()})

    def _start(self, step: Step, reason: str) -> subprocess.Popen[bytes]:
        log.info("%s: starting (%s)", step.name, reason)
        arguments = [self.recipe.path, self.store.folder, step.name, *["redo"] * (step.name in self.redo)]
        with self.store.log(step.name).open("ab") as file:
            command = [sys.executable, "-m", f"{__package__}.worker", *map(str, arguments)]
            return subprocess.Popen(command, stdout=file, stderr=file, env=os.environ | _ONE_THREAD)

    def _end(self, step: Step, outcome: str, order: TopologicalSorter[str]) -> None:
        self.outcomes[step.name] = outcome
        if outcome == FAILED:
            path = self.store.log(step.name)
            last = path.read_text("utf-8", "replace").strip().rpartition("\n")[2]
            log.error("%s: failed. The last line of %s is: %s", step.name, path, last)
            return
        if step.kind == "ship" and self.models:
            with self.store.locked():
                install(self.store.shipped(step.name), self.models / step.name)
        if outcome == BUILT:
            log.info("%s: built", step.name)
        order.done(step.name)

    def summary(self, steps: Sequence[Step]) -> str:
        """A step that is unchanged shows what it cost when it was built."""
        rows, costs = [], []
        for step in steps:
            outcome, record = self.outcomes.get(step.name, "not reached"), self.store.record(step.name)
            if record and outcome in (BUILT, UNCHANGED):
                costs.append((record.cpu_seconds, record.wall_seconds, record.peak_megabytes))
                rows.append((step.name, outcome, *_costs(*costs[-1])))
            else:
                rows.append((step.name, outcome, "", "", ""))
        cpu, wall, peaks = zip(*costs or [(0, 0, 0)], strict=True)
        head = ("step", "", "CPU minutes", "wall minutes", "peak GB")
        return table([head, *rows, ("all", "", *_costs(sum(cpu), sum(wall), max(peaks)))], text_columns=2)


def _costs(cpu_seconds: float, wall_seconds: float, megabytes: float) -> tuple[str, str, str]:
    return f"{cpu_seconds / 60:.1f}", f"{wall_seconds / 60:.1f}", f"{megabytes / 1000:.1f}"
