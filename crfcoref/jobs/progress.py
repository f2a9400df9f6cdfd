"""Progress on standard error, for work that turns out to be long."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from types import TracebackType

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats import Format
from crfcoref.formats.source import Source
from crfcoref.workload import WORKLOAD, time_left

_SECONDS_ON_TERMINAL, _SECONDS_IN_LOG = 1.0, 15.0


class Progress:
    """Reports from a thread, so that the clock runs during one long document too."""

    def __init__(self, *, shown: bool) -> None:
        self._documents = self._characters = self._recalled = self._expected = 0
        self._start, self._terminal = time.monotonic(), sys.stderr.isatty()
        self._done, self._reported = threading.Event(), False
        self._thread = threading.Thread(target=self._report, daemon=True) if shown else None

    def read(self, files: Sequence[tuple[Source, Format]]) -> Iterator[Document | InputError]:
        """Read the files, and estimate all their characters from the share of their bytes read so far."""
        sizes = [source.path.stat().st_size if source.path.is_file() else 1 for source, _ in files]
        total, before, characters = sum(sizes), 0, 0
        for (source, format), size in zip(files, sizes, strict=True):
            for outcome in format.outcomes(source):
                characters += len(outcome.text) if isinstance(outcome, Document) else 0
                position = WORKLOAD.position(source.path)
                passed = before + (size if position is None else min(position, size))
                self._expected = passed and characters * total // passed
                yield outcome
            before += size
        self._expected = characters

    def counted(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            self.count(len(document.text))
            yield document

    def count(self, characters: int, *, recalled: bool = False) -> None:
        """A `recalled` document was done by an earlier run, and says nothing of the speed."""
        self._recalled += characters * recalled
        self._documents += 1
        self._characters += characters

    def give_way(self) -> None:
        """Stop, and clear the line for output to the same terminal."""
        self._stop()
        if self._reported and self._terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        self._reported = False

    def __enter__(self) -> Progress:
        self._encoded_before = WORKLOAD.characters()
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
        done = max(self._characters - self._recalled, WORKLOAD.characters() - self._encoded_before)
        if done and self._expected and not self._done.is_set():
            line += f"; {time_left(done, self._expected - self._recalled, seconds)}"
        print(f"\r{line}\x1b[K" if self._terminal else line, end=end, file=sys.stderr, flush=True)
