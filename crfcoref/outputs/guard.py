"""What a run may replace or delete: the file that the user named, and files that an earlier run wrote.

Never an input. A command works inside `with Guard(output)`, and readers and writers find it by `current()`.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

from crfcoref.errors import OutputError
from crfcoref.outputs.records import Records, digest_of

STANDARD_STREAM = Path("-")

Identity = tuple[int, int]
"""A file's device and inode, which all its names and links share."""

_STDIN, _STDOUT = 0, 1

_current: ContextVar[Guard] = ContextVar("guard")


def current() -> Guard:
    """Return the running command's guard or, outside a command, one that knows of no input."""
    return _current.get(None) or Guard()


class Guard:
    def __init__(
        self,
        output: str | Path | None = None,
        reads: Iterable[Path | None] = (),
        *,
        updates: bool = False,
        earlier: Iterable[Path] = (),
    ) -> None:
        """`reads` are inputs that no reader opens. With `updates`, the output is meant to be read as well.

        `earlier` are files that the run replaces because they are ours by another record: a model's card.
        """
        path = self._output = None if output is None else Path(output)
        self._target = path.resolve() if path and path != STANDARD_STREAM else None
        self._named = _identity(path, _STDOUT) if path else None
        self._updates, self._among_inputs = updates, False
        self._inputs: set[Identity] = set()
        self._earlier = set(filter(None, map(_identity, earlier)))
        self._replaced = self._earlier | ({self._named} if self._named and not updates else set())
        self._records = Records()
        if path and self._target:
            check_writable(path)
        for file in filter(None, reads):
            self.read(file)

    def __enter__(self) -> Guard:
        self._token = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)

    def read(self, path: Path) -> None:
        """Take note of an input, and refuse it if the run is to replace it."""
        if identity := _identity(path):
            if identity in self._replaced:
                raise _replaces_input(path)
            self._inputs.add(identity)

    def enter_folder(self, folder: Path) -> None:
        """Take note of a folder of inputs, which may hold the output."""
        if folder.resolve() == self._target:
            raise _replaces_input(folder)
        self._among_inputs |= self._target is not None and self._target.is_relative_to(folder.resolve())

    def is_output(self, file: Path) -> bool:
        """Tell whether a file in a folder of inputs is this command's own output, and so no input."""
        identity = _identity(file) if self._named or self._earlier else None
        if identity and identity == self._named:
            return self._updates or self._target is None or self._is_ours(file)
        return identity in self._earlier or (self._is_in_output(file) and self._is_ours(file))

    def read_in_folder(self, file: Path) -> None:
        """As `read`. A folder cannot hold both inputs and results."""
        if self._is_in_output(file):
            raise OutputError(f"{self._output} holds the input {file}. Choose another folder for the output.")
        self.read(file)

    def _is_in_output(self, file: Path) -> bool:
        if not (self._among_inputs and self._target and self._target.is_dir()):
            return False
        return file.parent.resolve().is_relative_to(self._target)

    def check(self, place: Path) -> None:
        """Refuse to write a file that the user did not name over an input, or over a file of the user's."""
        if not os.path.lexists(place):
            return
        identity = _identity(place)
        if identity in self._inputs:
            raise _replaces_input(place)
        if not (identity and self._is_ours(place)):
            raise OutputError(
                f"{place} would be replaced, and is not as crfcoref wrote it. "
                "Move it away, or choose another path for the output."
            )
        self._replaced.add(identity)

    def admit(self, draft: Path, place: Path, *, shared: bool = False) -> bool:
        """Check a finished draft's place, and record the draft as ours. Return whether it is to go there.

        A file that already has the same bytes is left alone. It may be an input only if it is `shared`,
        as the text beside an annotation is.
        """
        identity = _identity(place)
        same = identity and (shared or identity not in self._inputs) and digest_of(place) == digest_of(draft)
        if same and (shared or not self._records.has(place)):
            return False
        self.check(place)
        self._records.add(draft, place)
        return True

    def admit_named(self, draft: Path, place: Path) -> None:
        """The user named this file. It needs a record only if a rerun could take it for an input."""
        if self._among_inputs and place.resolve() == self._target:
            self._records.add(draft, place)

    def remove(self, place: Path) -> None:
        """Delete a file if an earlier run wrote it."""
        identity = _identity(place)
        if identity and identity not in self._inputs and self._records.has(place):
            place.unlink()

    def _is_ours(self, file: Path) -> bool:
        """An empty file counts, as nothing is lost with it."""
        return file.is_file() and (not file.stat().st_size or self._records.has(file))


def check_writable(path: Path) -> None:
    if path.exists() and not (path.is_file() or path.is_dir()):
        return  # a device or a pipe
    target = path.resolve()
    home = target if target.is_dir() else next(parent for parent in target.parents if parent.exists())
    if not (home.is_dir() and os.access(home, os.W_OK)):
        raise OutputError(f"{path}: cannot write in {home}.")


def _replaces_input(path: Path) -> OutputError:
    return OutputError(f"{path}: the output would replace the input. Choose another path.")


def _identity(path: Path, stream: int = _STDIN) -> Identity | None:
    """Return None for all but a regular file. "-" is whatever `stream` was redirected to."""
    with suppress(OSError):
        found = os.fstat(stream) if path == STANDARD_STREAM else path.stat()
        if stat.S_ISREG(found.st_mode):
            return found.st_dev, found.st_ino
    return None
