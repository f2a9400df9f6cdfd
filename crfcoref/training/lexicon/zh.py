"""The Chinese lexicon: jieba's dictionary, the Chinese Open Wordnet, and the genders of names' characters."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path

from crfcoref.languages import shipped_language
from crfcoref.training.lexicon import wordnet
from crfcoref.training.lexicon.clusters import MULTILINGUAL, spelled_clusters
from crfcoref.training.lexicon.entries import Entries

_JIEBA = (package := find_spec("jieba")) and package.origin
"""Where the package is installed, its own copy of the dictionary serves."""
FILES = ("wordnet.zip", "omw/cow", "gender-zh", *(() if _JIEBA else ("jieba",)))
SOURCES = (
    wordnet.SOURCE,
    ("Chinese Open Wordnet", "https://github.com/omwn/omw-data", "WordNet licence"),
    ("jieba's dictionary", "https://github.com/fxsjy/jieba", "MIT"),
    ("OpenCC's characters", "https://github.com/BYVoid/OpenCC", "Apache-2.0"),
    ("gender-zh", "https://github.com/observerss/ngender", "MIT"),
)
ENCODER, ENCODER_FILES = MULTILINGUAL

_RAREST = 4  # below this count, the dictionary is mostly phrases and slips
_LONGEST = 4
_WITH_YOU = re.compile("[你您][^们]")  # "you" refers to someone even in a set phrase, so it must stay a word
_WHOLE_WORD = "[\u4e00-\u9fff]+"


def entries(folder: Path, encoder: Path | None) -> Entries:
    found, plain = Entries(), shipped_language("zh").plain
    nouns = _add_dictionary(found, folder, plain)
    with wordnet.opened(folder / "wordnet.zip") as net:
        for word, _, facts in net.translations(folder / "omw" / "cow" / "wn-data-cmn.tab"):
            if len(word) <= _LONGEST and not _WITH_YOU.match(word):
                found.suggest("".join(plain([word])), facts)
    for fact in ("noun_class", "personhood", "concept"):
        _extend_by_last_character(found[fact], nouns)
    _add_person_suffixes(found["personhood"])
    if encoder:
        found.properties.update(spelled_clusters(encoder, found.words(), _WHOLE_WORD))
    _add_name_genders(found, name_characters(folder))
    found["name_gender"].update(dict.fromkeys(namelike_words(folder), 3))
    return found


def dictionary(folder: Path) -> list[tuple[str, int, str]]:
    """Return jieba's words, each with its count and its part of speech."""
    path = (Path(_JIEBA).parent if _JIEBA else folder / "jieba") / "dict.txt"
    return [
        (word, int(count), tag) for word, count, tag in map(str.split, path.read_text("utf-8").splitlines())
    ]


def name_characters(folder: Path) -> dict[str, tuple[int, int]]:
    """Return how many men and women have each character in their given names."""
    lines = (folder / "gender-zh" / "charfreq.csv").read_text("utf-8").splitlines()[1:]
    return {
        character: (int(men), int(women)) for character, men, women in (line.split(",") for line in lines)
    }


def namelike_words(folder: Path) -> list[str]:
    """Return the quarter of the words of two characters that are likeliest to serve as given names too."""
    uses = Counter({character: sum(counts) for character, counts in name_characters(folder).items()})
    words = [word for word, count, _ in dictionary(folder) if len(word) == 2 and count >= _RAREST]
    return sorted(words, key=lambda word: -uses[word[0]] * uses[word[1]])[: len(words) // 4]


def _add_dictionary(
    found: Entries, folder: Path, plain: Callable[[Iterable[str]], Iterable[str]]
) -> list[str]:
    """Add each word's part of speech and commonness. Return the common nouns."""
    rows = [row for row in dictionary(folder) if row[1] >= _RAREST and len(row[0]) <= _LONGEST]
    rows = sorted((row for row in rows if not _WITH_YOU.match(row[0])), key=lambda row: -row[1])
    tags = {tag: at for at, tag in enumerate(sorted({tag for *_, tag in rows}), 1)}
    for word, (_, count, tag) in zip(plain([row[0] for row in rows]), rows, strict=True):
        found.suggest(word, {"readings": tags[tag], "commonness": min(count.bit_length() // 2, 7)})
    return [word for word, tag in found["readings"].items() if tag == tags["n"]]


def _extend_by_last_character(values: dict[str, int], nouns: list[str]) -> None:
    """A compound ends in its head, so a noun is like the others with its ending, where most of them agree."""
    endings: dict[str, Counter[int]] = defaultdict(Counter)
    for word, value in values.items():
        endings[word[-1]][value] += 1
    for noun in nouns:
        for value, count in endings[noun[-1]].most_common(1):
            if count > 0.6 * (endings[noun[-1]].total() + 1):
                values.setdefault(noun, value)


def _add_person_suffixes(personhood: dict[str, int]) -> None:
    """The treebank cuts suffixes off, so that 家 heads both "home" and 科学家, "scientist"."""
    people = Counter(word[-1] for word, value in personhood.items() if value >= 3)
    for suffix, count in people.items():
        if count >= 8:
            personhood[suffix] = max(personhood[suffix], 2)
    personhood.update(dict.fromkeys("们者员师", 4))


def _add_name_genders(found: Entries, uses: dict[str, tuple[int, int]]) -> None:
    men, women = map(sum, zip(*uses.values(), strict=True))
    for character, (male, female) in uses.items():
        odds = (male + 5) / men / ((female + 5) / women)
        found["name_gender"][character] = 1 if odds > 3 else 2 if odds < 1 / 3 else 3
