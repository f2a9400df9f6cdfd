"""Finished steps, kept under a digest of all that they depend on. Each appears whole or not at all."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from crfcoref.errors import InputError
from crfcoref.formats.writing import output_file
from crfcoref.model import Model
from crfcoref.training.digests import digest, digest_of_files

_PACKAGE = Path(__file__).parents[1]


@cache
def _program() -> str:
    """A result is stale once a column's code or a file of rules changes, whatever the version says."""
    files = [path for ending in ("py", "txt") for path in sorted(_PACKAGE.rglob(f"*.{ending}"))]
    return digest_of_files(path for path in files if not path.is_relative_to(_PACKAGE / "models"))


class Steps:
    def __init__(self, folder: Path) -> None:
        self._folder, self._program = folder, _program()
        self.done = self.reused = 0

    def _place(self, key: object, ending: str = "") -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        return self._folder / (digest(self._program, key) + ending)

    def model(self, key: object, train: Callable[[], Model]) -> Path:
        """Return the folder of a model, which is trained unless it is there."""
        if not (folder := self._place(key)).exists():
            train().save(folder)
        return folder

    def result(self, key: object, compute: Callable[[], Any]) -> Any:
        """Return what `compute` gives, as JSON gives it back."""
        if (path := self._place(key, ".json")).exists():
            self.reused += 1
        else:
            result = compute()
            with output_file(path) as file:
                json.dump(result, file)
            self.done += 1
        try:
            return json.loads(path.read_bytes())
        except ValueError:
            raise InputError(f"{path}: this step's result is damaged. Delete it, and run again.") from None
