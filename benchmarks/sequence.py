"""Compare the plain labeller with sklearn-crfsuite, on the same features and settings.

python benchmarks/sequence.py [DOCUMENTS]

It trains on GUM's training part, or on that many of its documents, and tags the test part. Tagging goes from
rows of strings to lists of labels, so it includes the features. Times are CPU time, the best of 15.
"""

import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from timeit import timeit

from sklearn_crfsuite import CRF

from crfcoref.crf.crfsuite import Regime
from crfcoref.crf.templates import Templates
from crfcoref.document import Document
from crfcoref.model import Model
from crfcoref.sequence import Labeller
from crfcoref.sequence.labeller import Rows
from crfcoref.sequence.scores import score_labels
from crfcoref.training.corpora import corpus_files, read_files
from crfcoref.training.evaluation import percentages
from crfcoref.training.syntax.stages import with_entities

FEATURES = [
    *([(offset, 1)] for offset in range(-2, 3)),
    *([(0, column)] for column in (0, 2, 3, 4)),
    *([(offset, column)] for offset in (-1, 1) for column in (2, 4)),
    [(-1, 1), (0, 1)],
    [(0, 1), (1, 1)],
]
"""Each is some offsets and columns."""
TEMPLATES = "".join(
    f"U{at}:{'/'.join(f'%x[{offset},{column}]' for offset, column in macros)}\n"
    for at, macros in enumerate(FEATURES)
)


def row(word: str) -> list[str]:
    shape = "X" if word[0].isupper() else "d" if word[0].isdigit() else "x" if word[0].isalpha() else "."
    return [word, word.lower(), word[-3:].lower(), word[-2:].lower(), shape]


def strings(rows: Rows) -> list[tuple[str, ...]]:
    """Build the features column by column, which is far quicker than the usual dict for each token."""
    columns = [("_B-2", "_B-1", *cells, "_B+1", "_B+2") for cells in zip(*rows, strict=True)]
    features = []
    for at, macros in enumerate(FEATURES):
        name, parts = f"U{at}:", [columns[column][2 + offset :][: len(rows)] for offset, column in macros]
        values = parts[0] if len(parts) == 1 else map("/".join, zip(*parts, strict=True))
        features.append([name + value for value in values])
    return list(zip(*features, strict=True))


def tags(document: Document) -> list[str]:
    return document.tokens.tags


def names(document: Document) -> list[str]:
    labels = ["O"] * len(document.tokens)
    for name in document.entities:
        first, stop = document.tokens.starts.searchsorted([name.start, name.end])
        labels[first:stop] = [f"B-{name.type}", *[f"I-{name.type}"] * (stop - first - 1)]
    return labels


def sentences(documents: Sequence[Document], values: Callable[[Document], list]) -> list[list]:
    found = [(values(document), document.tokens.sentence_bounds()) for document in documents]
    return [own[first:stop] for own, bounds in found for first, stop in bounds]


def ours(rows: list[Rows], labels: list[list[str]]) -> Callable:
    return Labeller.train(rows, labels, Templates.parse(TEMPLATES + "B")).tag


def theirs(rows: list[Rows], labels: list[list[str]]) -> Callable:
    crf = CRF(c1=Regime.l1, c2=Regime.l2, max_iterations=Regime.iterations, all_possible_transitions=True)
    crf.fit(map(strings, rows), labels)
    return lambda sequences: [crf.predict_single(strings(sequence)) for sequence in sequences]


def main() -> None:
    model, most = Model.load("en"), int(sys.argv[1]) if len(sys.argv) > 1 else None
    train, test = (
        [with_entities(document, model) for document in read_files(files)]
        for files in (corpus_files(["@gum-train"])[:most], corpus_files(["@gum-test"]))
    )
    rows, questions = (sentences(part, lambda d: list(map(row, d.tokens.words))) for part in (train, test))
    size = sum(map(len, questions))
    print(f"{sum(map(len, rows)):,} tokens to train on, {size:,} to tag")
    for task in (tags, names):
        taggers, notes = {}, {}
        for title, fit in (("crfcoref", ours), ("sklearn-crfsuite", theirs)):
            start = time.process_time()
            tag = taggers[title] = partial(fit(rows, sentences(train, task)), questions)
            seconds = time.process_time() - start
            notes[title] = (
                f"{percentages(score_labels(sentences(test, task), tag()))}, trains in {seconds:.0f} s"
            )
        # Taking turns gives both the same share of a busy machine's good moments.
        turns = [
            [timeit(tag, timer=time.process_time, number=1) for tag in taggers.values()] for _ in range(15)
        ]
        best = list(map(min, zip(*turns, strict=True)))
        for (title, note), seconds in zip(notes.items(), best, strict=True):
            print(f"{task.__name__}, {title}: {note}, {size / seconds:,.0f} tokens/s")
        print(f"{task.__name__}: {best[1] / best[0]:.1f} times as fast", flush=True)


if __name__ == "__main__":
    main()
