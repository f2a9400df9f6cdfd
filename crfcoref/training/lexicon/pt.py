"""The Portuguese lexicon: OpenWordnet-PT with its words' regular forms, and given names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from crfcoref.training.lexicon import wordnet
from crfcoref.training.lexicon.clusters import MULTILINGUAL, spelled_clusters
from crfcoref.training.lexicon.entries import Entries

FILES = ("wordnet.zip", "omw/por", "gender-pt")
SOURCES = (
    wordnet.SOURCE,
    ("OpenWordnet-PT", "https://github.com/omwn/omw-data", "CC BY-SA"),
    ("gender-pt", "https://github.com/datasets-br/prenomes", "PDDL"),
)
ENCODER, ENCODER_FILES = MULTILINGUAL

_READINGS = (
    "noun",
    "plural",
    "name",
    "adjective",
    "adverb",
    "infinitive",
    "present",
    "finite",
    "participle",
    "gerund",
)
_PLURALS = (
    ("ão", "ões"),
    ("m", "ns"),
    ("el", "éis"),
    ("ol", "óis"),
    ("il", "is"),
    ("l", "is"),
    ("ês", "eses"),
)
_ENDINGS = {
    "ar": {
        "present": "a am e em",
        "finite": "ou aram ava avam ará arão aria ariam asse amos ei arem",
        "participle": "ado ada ados adas",
        "gerund": "ando",
    },
    "er": {
        "present": "e em a am",
        "finite": "eu eram ia iam erá erão eria eriam esse emos erem",
        "participle": "ido ida idos idas",
        "gerund": "endo",
    },
    "ir": {
        "present": "e em a am",
        "finite": "iu iram ia iam irá irão iria iriam isse imos irem",
        "participle": "ido ida idos idas",
        "gerund": "indo",
    },
}
_WHOLE_WORD = "▁[A-ZÁÉ]?[a-záàâãçéêíóôõú]{3,}"


def entries(folder: Path, encoder: Path | None) -> Entries:
    found = Entries()
    with wordnet.opened(folder / "wordnet.zip") as net:
        words = list(net.translations(folder / "omw" / "por" / "wn-data-por.tab"))
    for word, _, facts in words:
        found.suggest(word.lower(), facts)
    # A form is best taken for a noun's: "casas" for houses, and "casa" not for "casar".
    for word, part, facts in sorted(words, key=lambda entry: "nasvr".index(entry[1])):
        for form, reading in _forms(word, part):
            found["readings"][form] |= 1 << _READINGS.index(reading)
            found.lemmas.setdefault(form, word.lower())
            found.suggest(form, facts)
    if encoder:
        found.properties.update(spelled_clusters(encoder, found.words(), _WHOLE_WORD))
    for file, bit in (("wd_masculinos-pt.csv", 1), ("wd_femininos.csv", 2)):
        for line in (folder / "gender-pt" / file).read_text("utf-8").lower().splitlines()[1:]:
            if (name := line.partition(",")[2]).isalpha():
                found["name_gender"][name] |= bit
    return found


def _plural(word: str) -> str:
    for ending, plural in _PLURALS:
        if word.endswith(ending):
            return word.removesuffix(ending) + plural
    return word + ("es" if word[-1] in "rz" else "" if word[-1] in "sx" else "s")


def _forms(word: str, part: str) -> Iterator[tuple[str, str]]:
    """Yield a word's regular spellings, each with its reading."""
    if not word.islower():
        yield word.lower(), "name"
    elif part == "n":
        yield from ((word, "noun"), (_plural(word), "plural"))
    elif part == "r":
        yield word, "adverb"
    elif part == "v":
        yield word, "infinitive"
        for reading, endings in _ENDINGS.get(word[-2:], {}).items():
            yield from ((word[:-2] + ending, reading) for ending in endings.split())
    else:
        for form in (word, re.sub("(?<!ã)o$|(?<=or)$", "a", word)):
            yield from ((form, "adjective"), (_plural(form), "adjective"))
