"""A corpus through a tagger to its destination: in parallel, past bad documents, and resumably."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats import Format, locate
from crfcoref.formats.registry import CutShortError
from crfcoref.formats.source import Source
from crfcoref.formats.writing import Render, Share
from crfcoref.jobs.batches import BATCHES_FOR_EACH_WORKER, Entry, Work, outcomes
from crfcoref.jobs.journal import Journal, fingerprint, journal_of
from crfcoref.jobs.progress import Progress
from crfcoref.jobs.streams import STANDARD_OUTPUT, Destination, noting_repeats
from crfcoref.limits import excess
from crfcoref.pipeline import Options
from crfcoref.tagger import Tagger

if TYPE_CHECKING:
    from concurrent.futures import Executor

log = logging.getLogger(__name__)

T = TypeVar("T")
Outcome = Share | InputError

_HOPELESS = 1000


def run(
    files: list[tuple[Source, Format]],
    tagger: Tagger,
    options: Options,
    destination: Destination,
    render: Render | None,
    *,
    jobs: int,
    resume: bool,
) -> bool:
    """Return whether every document was written.

    `render` must be a module's function, or a partial one, to reach the workers.
    """
    writer, losses, jobs = destination.writer(render), _Losses(), jobs or os.cpu_count() or 1
    progress = Progress(shown=not destination.quiet)
    documents = noting_repeats(losses.survivors(progress.read(files)))
    with ExitStack() as stack:
        executor = journal = None
        if jobs > 1:
            from crfcoref.jobs.workers import Workers

            executor = stack.enter_context(Workers(jobs))
        if _is_file_or_folder(destination.output):
            settings = (tagger.origin, options, writer.format.name, _described(writer.render))
            journal = stack.enter_context(journal_of(writer.path, repr(settings), resume=resume))
        elif resume:
            raise InputError("--resume needs an output file or folder. Name one with -o.")
        stack.enter_context(progress)
        work = Work(partial(tagger.run, options=options), writer.share)
        results = _results(documents, work, executor, jobs * BATCHES_FOR_EACH_WORKER, journal, progress)
        destination.write_shares(losses.written(results), progress)
    if losses.documents or losses.files:
        log.error("%s", losses)
    return not (losses.documents or losses.files)


def _is_file_or_folder(output: str) -> bool:
    path = Path(output)
    return output != STANDARD_OUTPUT and (path.is_file() or path.is_dir() or not path.exists())


def _described(render: Render | None) -> object:
    """Return what tells renderers apart, without the address in a function's `repr`."""
    return getattr(getattr(render, "func", render), "__qualname__", None), getattr(render, "keywords", None)


def _results(
    documents: Iterable[Document],
    work: Work,
    executor: Executor | None,
    pending: int,
    journal: Journal | None,
    progress: Progress,
) -> Iterator[Outcome]:
    entries: Iterator[Entry] = (
        _entry(number, document, journal) for number, document in enumerate(documents, 1)
    )
    for entry in entries if journal else ():
        document, key = entry.context
        if journal is None or (recalled := journal.recall(key)) is None:
            entries = chain([entry], entries)
            break
        progress.count(len(document.text), recalled=True)
        yield recalled
    for entry, outcome in outcomes(work, entries, executor, pending):
        document, key = entry.context
        if isinstance(outcome, InputError):
            outcome = InputError(f'{locate(document)}: {outcome} [document "{document.id}"]')
        if journal:
            journal.add(key, outcome)
        progress.count(len(document.text))
        yield outcome


def _entry(number: int, document: Document, journal: Journal | None) -> Entry:
    context = document, fingerprint(document) if journal else ""
    return Entry(number, InputError(cause) if (cause := excess(document)) else document, context)


class _Losses:
    def __init__(self) -> None:
        self.documents = self.files = self._written = 0

    def __str__(self) -> str:
        lost = [f"{self.documents:,} document(s)"] * bool(self.documents)
        lost += [f"{self.files:,} file(s) from the fault on"] * bool(self.files)
        return f"{self._written:,} document(s) were written. Left out, as said above: {', and '.join(lost)}."

    def written(self, outcomes: Iterable[Outcome]) -> Iterator[Share]:
        for share in self.survivors(outcomes):
            self._written += 1
            yield share

    def survivors(self, items: Iterable[T | InputError]) -> Iterator[T]:
        """Report the errors and yield the rest.

        With nothing but errors, a wrong option is the likely cause. Then only the first is raised, and
        an earlier output stays in its place.
        """
        unreported: list[InputError] = []
        any_good = False
        for item in items:
            if isinstance(item, InputError):
                unreported.append(item)
            else:
                any_good = True
            while any_good and unreported:
                log.error("%s", error := unreported.pop(0))
                self.files += isinstance(error, CutShortError)
                self.documents += not isinstance(error, CutShortError)
            if not isinstance(item, InputError):
                yield item
            elif len(unreported) == _HOPELESS:
                break
        if unreported:
            others = f" (The next {len(unreported) - 1} failed too.)" if len(unreported) > 1 else ""
            raise InputError(f"{unreported[0]}{others}")
