"""What Python users call."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar, overload
from weakref import WeakValueDictionary

from crfcoref.coref import linkers
from crfcoref.crf.labels import code
from crfcoref.document import Document
from crfcoref.errors import InputError, ModelError, suggestion
from crfcoref.formats.sentences import Sentence, document_of
from crfcoref.jobs.batches import BATCHES_FOR_EACH_WORKER, Entry, Work, outcomes
from crfcoref.jobs.windows import may_need_windows, tag_in_windows
from crfcoref.limits import excess
from crfcoref.markup import in_prose
from crfcoref.model import SHIPPED, Model, find_model, read_card
from crfcoref.pipeline import Options, Pipeline
from crfcoref.version import VERSION

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = str | Sequence[Sequence[str]] | Document
"""A text, its sentences as lists of tokens, or a document."""
Context = TypeVar("Context")
OnError = Callable[[InputError], object]

GROUPS = ("syntax", "coref", "discourse", "implicit")


class Origin(NamedTuple):
    """How a tagger was loaded, which is all that a worker needs to load it again."""

    model: str
    stages: tuple[str, ...]
    linker: str | None
    signature: int


class Tagger:
    """Threads may share one, and it can be pickled."""

    def __init__(
        self, model: Model, *, stages: Iterable[str] | None = None, linker: str | None = None
    ) -> None:
        """`stages` are any of GROUPS, or "all". By default, those that the model has but "implicit".

        Syntax always runs, and "implicit" brings "discourse" with it.
        """
        if "sequence" in model.stages:
            raise ModelError("this model is a plain labeller. Load it with crfcoref.sequence.Labeller.")
        self.model, self.stages = model, _groups(model, stages)
        chosen = linkers.linker_named(_linker_name(linker, model.about))
        self.pipeline = Pipeline(
            model,
            chosen if "coref" in self.stages else None,
            "discourse" in self.stages,
            "implicit" in self.stages,
        )
        self.origin: Origin | None = None
        self._linker = linker

    @classmethod
    def load(
        cls, model: str | Path = "en", *, stages: Iterable[str] | None = None, linker: str | None = None
    ) -> Tagger:
        """Load a shipped model by its name, or a model folder."""
        folder = find_model(model)
        unused = linkers.unused_stages(_linker_name(linker, read_card(folder)))
        tagger = cls(Model.load(folder, skip=unused), stages=stages, linker=linker)
        name = folder.name if folder.parent == SHIPPED else str(folder.resolve())
        tagger.origin = Origin(name, tagger.stages, linker, _signature(folder))
        _loaded[tagger.origin] = tagger
        return tagger

    def __call__(self, item: Item, **options: Any) -> Document:
        return self.run([_document(item)], Options(**options))[0]

    def run(self, documents: list[Document], options: Options) -> list[Document]:
        """Tag one batch. Either all or none of its documents have their own tokens."""
        results = []
        for is_long, alike in groupby(documents, may_need_windows):
            if is_long:
                results += [tag_in_windows(one, self.pipeline, options) for one in alike]
            else:
                results += self.pipeline.run(list(alike), options)
        for result in results:
            result.replacements = in_prose(result.replacements, result.text)
        return results

    @overload
    def pipe(
        self, items: Iterable[tuple[Item, Context]], *, as_tuples: Literal[True], **options: Any
    ) -> Iterator[tuple[Document, Context]]: ...
    @overload
    def pipe(self, items: Iterable[Item], **options: Any) -> Iterator[Document]: ...
    def pipe(
        self,
        items: Iterable[Any],
        *,
        as_tuples: bool = False,
        executor: Executor | None = None,
        pending: int | None = None,
        on_error: OnError | None = None,
        **options: Any,
    ) -> Iterator[Any]:
        """Yield a document for each item, in order. Working in batches makes this many times faster.

        With `as_tuples`, each item and each result is a pair whose second part is the caller's own.
        An `executor` takes the batches, at most `pending` at a time.
        An item that cannot be tagged raises InputError, unless `on_error` takes the error. The rest go on.
        """
        if isinstance(items, str | Document):
            raise InputError("pipe takes many texts. For one, call the tagger itself.")
        work = Work(partial(self.run, options=Options(**options)))
        entries = (_entry(number, item, as_tuples) for number, item in enumerate(items, 1))
        results = outcomes(
            work, entries, executor, pending or BATCHES_FOR_EACH_WORKER * (os.cpu_count() or 1)
        )
        return _delivered(results, as_tuples, on_error)

    def __reduce__(self) -> tuple[Any, ...]:
        """A loaded tagger travels as its origin: sending the weights would take longer than a batch does."""
        if self.origin:
            return _reloaded, (self.origin,)
        return partial(type(self), stages=self.stages, linker=self._linker), (self.model,)


_loaded: WeakValueDictionary[Origin, Tagger] = WeakValueDictionary()
"""A forked worker finds its parent's tagger here, and so shares its memory."""


@lru_cache(maxsize=4)
def _reloaded(origin: Origin) -> Tagger:
    tagger = _loaded.get(origin) or Tagger.load(origin.model, stages=origin.stages, linker=origin.linker)
    if tagger.origin != origin:
        raise ModelError(
            f"{origin.model}: the model or the release of crfcoref is not the one that this tagger was "
            "loaded with. Install the same on every worker, and load the tagger again."
        )
    return tagger


def _signature(folder: Path) -> int:
    """Tell models and releases apart without reading the weights, whose packed sizes change with them."""
    sizes = [(path.name, path.stat().st_size) for path in sorted(folder.glob("weights/*"))]
    return code(repr((VERSION, (folder / "card.json").read_bytes(), sizes)))


def _linker_name(linker: str | None, card: dict[str, Any]) -> str:
    return linker or card.get("linker", linkers.DEFAULT)


def _groups(model: Model, stages: Iterable[str] | None) -> tuple[str, ...]:
    trained = {
        "coref": "mentions" in model.stages or "linker" in model.about,
        "discourse": "connective" in model.stages,
        "implicit": "implicit" in model.stages and stages is not None,
    }
    groups = tuple(stages.replace(",", " ").split() if isinstance(stages, str) else stages or ())
    if stages is None or groups == ("all",):
        return tuple(group for group in GROUPS if trained.get(group, True))
    for group in groups:
        if group not in GROUPS:
            raise InputError(
                f'no stage named "{group}".{suggestion(group, GROUPS)} There are: {", ".join(GROUPS)}.'
            )
    if "implicit" in groups and not trained["implicit"]:
        raise ModelError(
            'The model has no "implicit" stage. Train it on a corpus with implicit relations: '
            "crfcoref train discourse CORPUS --base MODEL -o DIR"
        )
    return groups


def _document(item: Item) -> Document:
    if isinstance(item, str | Document):
        document = Document(item) if isinstance(item, str) else item
    elif isinstance(item, list | tuple) and all(
        isinstance(words, list | tuple) and all(isinstance(word, str) and word for word in words)
        for words in item
    ):
        document = document_of([Sentence(list(words)) for words in item if words], "")
    else:
        raise InputError(
            "expected a string, a Document, or a list of sentences that are lists of tokens, "
            f"not {type(item).__name__} {item!r:.40}"
        )
    if cause := excess(document):
        raise InputError(cause)
    return document


def _entry(number: int, item: Any, as_tuples: bool) -> Entry:
    if as_tuples and not (isinstance(item, list | tuple) and len(item) == 2):
        raise InputError(f"item {number}: as_tuples needs pairs of a text and its context.")
    item, context = item if as_tuples else (item, None)
    name = f'document "{item.id}"' if isinstance(item, Document) and item.id else f"item {number}"
    try:
        return Entry(number, _document(item), (name, context))
    except InputError as error:
        return Entry(number, error, (name, context))


def _delivered(
    results: Iterable[tuple[Entry, Any]], as_tuples: bool, on_error: OnError | None
) -> Iterator[Any]:
    for entry, result in results:
        name, context = entry.context
        if isinstance(result, InputError):
            error = InputError(f"{name}: {result}")
            if on_error is None:
                raise error from result.__cause__
            on_error(error)
        else:
            yield (result, context) if as_tuples else result
