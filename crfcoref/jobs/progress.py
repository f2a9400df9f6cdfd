"""Progress on standard error, for work that turns out to be long."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from types import TracebackType

from crfcoref.document import Document

_SECONDS_ON_TERMINAL, _SECONDS_IN_LOG = 1.0, 15.0


class Progress:
    """Reports from a thread, so that the clock runs during one long document too."""

    def __init__(self, *, shown: bool) -> None:
        self._documents = self._characters = 0
        self._start, self._terminal = time.monotonic(), sys.stderr.isatty()
        self._done, self._reported = threading.Event(), False
        self._thread = threading.Thread(target=self._report, daemon=True) if shown else None

    def counted(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            self.count(len(document.text))
            yield document

    def count(self, characters: int) -> None:
        self._documents += 1
        self._characters += characters

    def give_way(self) -> None:
        """Stop, and clear the line for output to the same terminal."""
        self._stop()
        if self._reported and self._terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        self._reported = False

    def __enter__(self) -> Progress:
        if self._thread:
            self._thread.start()
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._stop()
        if self._reported and kind is None:
            self._print("\n")
        elif self._reported and self._terminal:
            print(file=sys.stderr)

    def _stop(self) -> None:
        self._done.set()
        if self._thread:
            self._thread.join()

    def _report(self) -> None:
        while not self._done.wait(_SECONDS_ON_TERMINAL if self._terminal else _SECONDS_IN_LOG):
            self._reported = True
            self._print("" if self._terminal else "\n")

    def _print(self, end: str) -> None:
        seconds = time.monotonic() - self._start
        line = f"{self._documents:,} documents, {self._characters:,} characters, {seconds:.0f} s"
        print("\r" * self._terminal + line, end=end, file=sys.stderr, flush=True)
