"""A stream of documents worked on in batches, here or in an executor, and given back in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from crfcoref.document import Document
from crfcoref.errors import CrfcorefError, InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

BATCH_CHARACTERS = 300_000
BATCHES_FOR_EACH_WORKER = 4
"""Enough that one long document does not leave the other workers idle."""
_OVERHEAD = 20
"""Counted for each document, so that a batch of empty ones ends too."""


class Entry(NamedTuple):
    number: int
    """Its place in the stream, from 1."""
    document: Document | InputError
    context: Any = None
    """Never leaves this process."""


@dataclass(frozen=True)
class Work:
    """What is sent to a worker with each batch."""

    run: Callable[[list[Document]], list[Document]]
    finish: Callable[[Document, int], Any] | None = None
    """Makes a result of a document and its number."""

    def __call__(self, batch: list[tuple[int, Document]]) -> list[Any]:
        """Return a result or an error for each document. A failing batch is halved to find the culprit."""
        if not batch:
            return []
        numbers, documents = zip(*batch, strict=True)
        try:
            results = self.run(list(documents))
            return list(map(self.finish, results, numbers)) if self.finish else results
        except Exception as error:
            if isinstance(error, CrfcorefError) and not isinstance(error, InputError):
                raise
            if len(batch) == 1:
                return [error if isinstance(error, InputError) else _unexpected(error)]
        return self(batch[: len(batch) // 2]) + self(batch[len(batch) // 2 :])


def _unexpected(error: Exception) -> InputError:
    cause = "out of memory" if isinstance(error, MemoryError) else f"a fault in crfcoref: {error!r}"
    failure = InputError(f"it could not be tagged ({cause})")
    failure.__cause__ = error
    return failure


def outcomes(
    work: Work, entries: Iterable[Entry], executor: Executor | None, pending: int
) -> Iterator[tuple[Entry, Any]]:
    """Yield each entry with its result or error. An executor has at most `pending` batches at a time.

    The batches are the same with and without an executor, and so are the results.
    """
    if executor is None:
        for batch in _batches(entries):
            yield from _paired(batch, work(_sound(batch)))
        return
    queue: deque[tuple[list[Entry], Future[list[Any]]]] = deque()
    try:
        for batch in _batches(entries):
            queue.append((batch, executor.submit(work, _sound(batch))))
            while queue and (len(queue) >= pending or queue[0][1].done()):
                yield from _collected(*queue.popleft())
        while queue:
            yield from _collected(*queue.popleft())
    finally:
        for _, future in queue:
            future.cancel()


def _sound(batch: list[Entry]) -> list[tuple[int, Document]]:
    return [(number, document) for number, document, _ in batch if isinstance(document, Document)]


def _collected(batch: list[Entry], future: Future[list[Any]]) -> Iterator[tuple[Entry, Any]]:
    return _paired(batch, future.result())


def _paired(batch: list[Entry], results: list[Any]) -> Iterator[tuple[Entry, Any]]:
    # Taking each result out lets it be freed as soon as the caller is done with it.
    results.reverse()
    for entry in batch:
        yield entry, results.pop() if isinstance(entry.document, Document) else entry.document


def _batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """In a batch, either all documents or none come with tokens."""
    batch: list[Entry] = []
    size, tokenized = 0, False
    for entry in entries:
        if isinstance(entry.document, Document):
            if batch and tokenized != (entry.document.tokens is not None):
                yield batch
                batch, size = [], 0
            tokenized = entry.document.tokens is not None
            size += len(entry.document.text)
        batch.append(entry)
        size += _OVERHEAD
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
