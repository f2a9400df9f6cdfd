"""The English lexicon: WordNet with its words' inflected forms, and lists of names and genders."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crfcoref.training.lexicon import wordnet
from crfcoref.training.lexicon.clusters import word_clusters
from crfcoref.training.lexicon.entries import Entries

FILES = ("wordnet.zip", "names", "gender-en")
SOURCES = (
    wordnet.SOURCE,
    ("names", "Mark Kantrowitz's names corpus", "free, credit required"),
    ("gender-en", "https://github.com/opener-project/coreference-base", "Apache-2.0"),
)
ENCODER, ENCODER_FILES = "FacebookAI/roberta-base", ("vocab.json", "model.safetensors")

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
_LISTS = {
    "word_gender": {"male": 1, "female": 2, "neutral": 4},
    "animacy": {"animate": 1, "inanimate": 2},
}


def entries(folder: Path, encoder: Path | None) -> Entries:
    found = Entries()
    with wordnet.opened(folder / "wordnet.zip") as senses:
        _add_wordnet(found, senses)
    _add_word_lists(found, folder)
    found.properties.update(word_clusters(encoder) if encoder else {})
    return found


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


def _add_wordnet(entries: Entries, net: wordnet.Wordnet) -> None:
    for part, name in {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}.items():
        irregular = defaultdict(list)
        for line in (net.folder / f"{name}.exc").read_text().splitlines():
            irregular[line.split()[1]].append(line.split()[0])
        for lemma in sorted(filter(str.isalpha, net.reader.all_lemma_names(part))):
            senses = net.reader.lemmas(lemma, part)
            facts = _noun_facts(senses, net) if part == "n" else {}
            if part == "v":
                facts["verb_class"] = net.class_of(senses[0].synset())
            for form, reading in _forms(lemma, part, senses, irregular[lemma]):
                entries["readings"][form] |= 1 << _READINGS.index(reading)
                if form != lemma and (part == "v" or reading == "plural"):
                    entries.lemmas[form] = lemma
                # "Glasses" and "men" are lemmas too, but their own entries come second to the singular's.
                entries.suggest(form, facts)


def _noun_facts(senses: list[Any], net: wordnet.Wordnet) -> dict[str, int]:
    common = [sense for sense in senses if sense.name().islower()] or senses
    weights = [sense.count() + 1 / rank for rank, sense in enumerate(common, 1)]
    return net.noun_facts(senses[0].synset(), [sense.synset() for sense in common], weights)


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
