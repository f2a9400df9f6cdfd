"""Compiles the English lexicon from WordNet, word lists and a table of word vectors."""

from __future__ import annotations

import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from crfcoref.crf.labels import code
from crfcoref.languages import FOLDER, language_of
from crfcoref.languages.language import read_tables
from crfcoref.lexicon import Lexicon
from crfcoref.model import Model
from crfcoref.training.clusters import word_clusters

Entries = dict[str, dict[str, int]]
"""For each property, each word's value."""

_READINGS = (
    "noun",
    "plural",
    "name",
    "verb",
    "verb-s",
    "verb-ed",
    "verb-ing",
    "adjective",
    "graded",
    "adverb",
)
_CONCEPT_DEPTH = 6
_LISTS = {
    "word_gender": {"male": 1, "female": 2, "neutral": 4},
    "animacy": {"animate": 1, "inanimate": 2},
}


def lexicon_model(folder: Path, encoder: Path | None) -> Model:
    """Return an English model that has its tables and lexicon, and no stage yet."""
    lexicon = compile_lexicon(folder, word_clusters(encoder) if encoder else {})
    return Model(language_of("en", read_tables(FOLDER / "en")), lexicon)


def compile_lexicon(folder: Path, clusters: Entries) -> Lexicon:
    """`folder` holds wordnet.zip, names/ and gender-en/."""
    entries: Entries = defaultdict(lambda: defaultdict(int), clusters)
    lemmas = _add_wordnet(entries, folder / "wordnet.zip")
    _add_word_lists(entries, folder)
    words = ["", *sorted({word for values in entries.values() for word in values} - {""}, key=code)]
    row = {word: at for at, word in enumerate(words)}
    entries["lemma"] = {word: row[lemma] for word, lemma in lemmas.items() if lemma in row and lemma != word}
    properties = {}
    for name, values in sorted(entries.items()):
        array = np.array([values.get(word, 0) for word in words])
        properties[name] = array.astype(np.min_scalar_type(array.max()))
    return Lexicon(np.array([code(word) for word in words]), properties)


def _add_word_lists(entries: Entries, folder: Path) -> None:
    def words(path: Path) -> Iterator[str]:
        return (word for word in path.read_text("utf-8").lower().split() if word.isalpha())

    for name, lists in _LISTS.items():
        for kind, bit in lists.items():
            for word in words(folder / "gender-en" / f"en.{kind}.unigrams.txt"):
                entries[name][word] |= bit
    for kind, bit in (("male", 1), ("female", 2)):
        for word in words(folder / "names" / f"{kind}.txt"):
            entries["name_gender"][word] |= bit
    # This list gives each name its usual gender, which settles those that the other has under both.
    for line in (folder / "gender-en" / "en.namegender.combine.txt").read_text("utf-8").splitlines():
        word, gender = line.rsplit(maxsplit=1)
        entries["name_gender"][word] = 1 if gender == "MALE" else 2


def _add_wordnet(entries: Entries, archive: Path) -> dict[str, str]:
    """Add what WordNet says of each word and inflected form. Return each form's lemma."""
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "") -> None:
            """Mapping to other versions would need a download."""

    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with ZipFile(archive) as files:
            files.extractall(scratch)  # the reader seeks a lot, which is slow in an archive
        nltk.data.path.append(scratch)
        wordnet = Reader(str(Path(scratch, "wordnet")), None)
        numbers: dict[str, int] = defaultdict(lambda: len(numbers) + 1)
        classes = {
            name: at for at, name in enumerate(Path(scratch, "wordnet/lexnames").read_text().split()[1::3], 1)
        }
        lemmas: dict[str, str] = {}
        for part in "nvar":
            irregular = defaultdict(list)
            name = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}[part]
            for line in Path(scratch, f"wordnet/{name}.exc").read_text().splitlines():
                irregular[line.split()[1]].append(line.split()[0])
            for lemma in sorted(filter(str.isalpha, wordnet.all_lemma_names(part))):
                senses = wordnet.lemmas(lemma, part)
                facts = _noun_facts(senses, numbers) if part == "n" else {}
                if part in "nv":
                    facts[f"{name}_class"] = classes[senses[0].synset().lexname()]
                for form, reading in _forms(lemma, part, senses, irregular[lemma]):
                    entries["readings"][form] |= 1 << _READINGS.index(reading)
                    if form != lemma and (part == "v" or reading == "plural"):
                        lemmas[form] = lemma
                    # "Glasses" and "men" are lemmas too, but their own entries come second to the singular's.
                    for fact, value in facts.items():
                        entries[fact].setdefault(form, value)
        return lemmas


def _noun_facts(senses: list[Any], numbers: dict[str, int]) -> dict[str, int]:
    synset = senses[0].synset()
    path = [step.name() for step in synset.hypernym_paths()[0]]
    common = [sense for sense in senses if sense.name().islower()] or senses
    weights = np.array([sense.count() + 1 / rank for rank, sense in enumerate(common, 1)])
    people = np.array([sense.synset().lexname() == "noun.person" for sense in common])
    share = 1.0 if synset.name() == "person.n.01" else weights @ people / weights.sum()
    return {
        "sense": numbers[path[-1]],
        "hypernym": numbers[path[-2:][0]],
        "concept": numbers[path[: _CONCEPT_DEPTH + 1][-1]],
        "personhood": 1 + sum(int(share >= edge) for edge in (0.05, 0.4, 0.85)),
    }


def _forms(lemma: str, part: str, senses: list[Any], irregular: list[str]) -> Iterator[tuple[str, str]]:
    """Yield a lemma's spellings, each with its reading."""
    consonant_y = lemma.endswith("y") and lemma[-2:-1] not in "aeiou"
    stem = lemma[:-1] + "i" if consonant_y else lemma.removesuffix("e")
    with_s = stem + "es" if consonant_y or lemma.endswith(("s", "x", "z", "ch", "sh", "e")) else lemma + "s"
    if part == "n":
        if not all(sense.name().islower() for sense in senses):
            yield lemma, "name"
        if any(sense.name().islower() for sense in senses):
            yield lemma, "noun"
        if not senses[0].synset().instance_hypernyms() and len(lemma) > 2:
            plural = lemma[:-2] + "en" if lemma.endswith("man") and lemma != "human" else with_s
            yield from ((form, "plural") for form in [plural, *irregular])
    elif part == "v":
        yield lemma, "verb"
        regular = [with_s, stem + "ed", (lemma if consonant_y or lemma.endswith("ee") else stem) + "ing"]
        for form in regular * (len(lemma) > 2) + irregular:
            yield form, "verb-ing" if form.endswith("ing") else "verb-s" if form.endswith("s") else "verb-ed"
    elif part == "a":
        yield lemma, "adjective"
        regular = [stem + "er", stem + "est"] if len(lemma) <= 6 and len(senses) > 2 else []
        yield from ((form, "graded") for form in regular + irregular)
    else:
        yield lemma, "adverb"
