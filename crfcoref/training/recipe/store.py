"""The folder of finished steps, which several runs may share. Each step appears whole or not at all."""

from __future__ import annotations

import fcntl
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

_RECORD = "step.json"


@dataclass(frozen=True)
class Record:
    """What is noted of a finished step."""

    inputs: dict[str, str]
    """A digest of each."""
    output: str
    account: dict[str, Any]
    """What a model's card says of the step."""
    stages: list[str]
    """Those that the step itself trained or borrowed."""
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float

    def save(self, folder: Path) -> None:
        (folder / _RECORD).write_text(json.dumps(asdict(self), indent=2) + "\n", "utf-8")


@dataclass(frozen=True)
class Store:
    folder: Path

    def record(self, step: str) -> Record | None:
        try:
            return Record(**json.loads((self.folder / step / _RECORD).read_bytes()))
        except (FileNotFoundError, TypeError, ValueError):
            return None

    def shipped(self, step: str) -> Path:
        """Return a model as it is shipped. The step's "model" is the same, and stands alone."""
        return self.folder / step / step

    def log(self, step: str) -> Path:
        return self.folder / f"{step}.log"

    @contextmanager
    def locked(self, step: str = "") -> Iterator[None]:
        """Wait for the sole right to work on a step or, without one, to move the steps' folders."""
        (self.folder / ".locks").mkdir(parents=True, exist_ok=True)
        with (self.folder / ".locks" / f"{step}.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    @contextmanager
    def scratch(self, step: str) -> Iterator[Path]:
        """Yield an empty folder to the holder of the step's lock."""
        folder = self.folder / f".{step}.work"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder)

    def snapshot(self, steps: Iterable[str], folder: Path) -> Store:
        """Return the steps as they are now, which another run may then redo without harm."""
        with self.locked():
            for step in filter(self.record, steps):
                shutil.copytree(self.folder / step, folder / step, copy_function=os.link)
        return Store(folder)

    def put(self, step: str, draft: Path) -> None:
        """`draft` lies in the step's scratch folder, with which its old output goes."""
        with self.locked():
            if (folder := self.folder / step).exists():
                folder.rename(draft.with_name("old"))
            draft.rename(folder)
