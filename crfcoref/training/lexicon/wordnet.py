"""WordNet's senses as a lexicon's properties, for English words and for their translations."""

from __future__ import annotations

import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

SOURCE = ("WordNet 3.0", "Princeton University", "WordNet licence")
_CONCEPT_DEPTH = 6


class Wordnet:
    def __init__(self, folder: Path) -> None:
        import nltk
        from nltk.corpus.reader import WordNetCorpusReader

        class Reader(WordNetCorpusReader):
            def map_wn(self, version: str = "") -> None:
                """Mapping to other versions would need a download."""

        nltk.data.path.append(str(folder.parent))
        self.folder, self.reader = folder, Reader(str(folder), None)
        self._numbers: dict[str, int] = defaultdict(lambda: len(self._numbers) + 1)
        self._classes = {
            name: at for at, name in enumerate((folder / "lexnames").read_text().split()[1::3], 1)
        }

    def class_of(self, synset: Any) -> int:
        return self._classes[synset.lexname()]

    def noun_facts(self, main: Any, synsets: Sequence[Any], weights: Sequence[float]) -> dict[str, int]:
        """Describe a noun by its main sense, and by the share of its senses that are people."""
        # NLTK lists a sense's paths in an order that differs from run to run.
        path = min([step.name() for step in steps] for steps in main.hypernym_paths())
        people = np.array([synset.lexname() == "noun.person" for synset in synsets])
        share = 1.0 if main.name() == "person.n.01" else np.array(weights) @ people / np.sum(weights)
        return {
            "sense": self._numbers[path[-1]],
            "hypernym": self._numbers[path[-2:][0]],
            "concept": self._numbers[path[: _CONCEPT_DEPTH + 1][-1]],
            "personhood": 1 + sum(int(share >= edge) for edge in (0.05, 0.4, 0.85)),
            "noun_class": self.class_of(main),
        }

    def translations(self, table: Path) -> Iterator[tuple[str, str, dict[str, int]]]:
        """Yield each word of an Open Multilingual Wordnet table, with a part of speech and its facts.

        The tables do not order a word's senses, so one counts for as much as it is used in English.
        """
        offsets = defaultdict(list)
        for line in table.read_text("utf-8").splitlines():
            synset, kind, word, *_ = line.split("\t")
            if kind.endswith("lemma") and word.replace("-", "").isalpha():
                offsets[word, synset[-1]].append(int(synset[:8]))
        counts = self._counts()
        # "Terra" comes second to "terra".
        for (word, part), own in sorted(
            offsets.items(), key=lambda item: (item[0][0] != item[0][0].lower(), item)
        ):
            facts: dict[str, int] = {}
            if part in "nv":
                synsets = list(filter(None, (self.reader.synset_from_pos_and_offset(part, at) for at in own)))
                weights = [0.5 + counts[part, synset.offset()] for synset in synsets]
                if synsets:
                    main = synsets[int(np.argmax(weights))]
                    facts = (
                        self.noun_facts(main, synsets, weights)
                        if part == "n"
                        else {"verb_class": self.class_of(main)}
                    )
            yield word, part, facts

    def _counts(self) -> dict[tuple[str, int], int]:
        counts: dict[tuple[str, int], int] = defaultdict(int)
        for line in (self.folder / "index.sense").read_text().splitlines():
            key, offset, _, count = line.split()
            counts["nvara"[int(key.partition("%")[2][0]) - 1], int(offset)] += int(count)
        return counts


@contextmanager
def opened(archive: Path) -> Iterator[Wordnet]:
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with ZipFile(archive) as files:
            files.extractall(scratch)  # the reader seeks a lot, which is slow in an archive
        yield Wordnet(Path(scratch, "wordnet"))
