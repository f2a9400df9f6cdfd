"""How far the work has come in a file and within a batch, shared between the command and its workers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any


class Workload:
    def __init__(self) -> None:
        self.share([0], [0])
        self._reading: dict[Path, IO[bytes]] = {}

    @contextmanager
    def reading(self, path: Path, file: IO[bytes]) -> Iterator[None]:
        self._reading[path] = file
        try:
            yield
        finally:
            self._reading.pop(path, None)

    def position(self, path: Path) -> int | None:
        """Return the bytes read of a file, 0 for a pipe, or None once it is closed."""
        if (file := self._reading.get(path)) is None:
            return None
        return file.tell() if file.seekable() else 0

    def share(self, busy: Any, done: Any, own: int = 0) -> None:
        """`busy` and `done` are arrays with an entry for each worker. Each writes only its `own`."""
        self._busy, self._done, self._own = busy, done, own

    @contextmanager
    def working(self) -> Iterator[None]:
        self._busy[self._own] = 1
        try:
            yield
        finally:
            self._busy[self._own] = 0

    def cores(self) -> int:
        """Return how many cores this worker may use now: its own, and a share of the idle workers'."""
        return len(self._busy) // max(sum(self._busy), 1)

    def advance(self, characters: int) -> None:
        self._done[self._own] += characters

    def characters(self) -> int:
        """Return how many all workers have been through with the encoder."""
        return sum(self._done)


WORKLOAD = Workload()


def time_left(done: float, total: float, seconds: float) -> str:
    """Describe work of which `done` took so many seconds."""
    if done >= total:
        return "finishing"
    left = seconds * (total - done) / done
    amount, unit = (left, "s") if left < 100 else (left / 60, "min") if left < 6000 else (left / 3600, "h")
    return f"{int(100 * done / total)}%, about {max(amount, 1):.0f} {unit} left"
