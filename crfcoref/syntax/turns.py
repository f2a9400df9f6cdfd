"""The labels that name who speaks: in transcripts, chat logs and the headers of e-mail."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crfcoref.crf.labels import codes
from crfcoref.languages.language import Language
from crfcoref.model import Model

_TIME = r"[\[(]?\d[\d:/., -]{2,20}(?:[AaPp][Mm])?[\])]?"
_NAME = r"[^\W\d][\w.'’-]{0,30}(?: (?![a-z])[\w.'’-]{1,20}){0,3}"
LABEL = re.compile(
    rf"[\x00 ]{{0,40}}(?:{_TIME} +(?:- )?)?(?:<(?P<nick>[\w.-]{{1,30}})>|@?(?P<name>{_NAME})\x00{{0,9}}"
    rf"(?: ?[\[(][^\n()\[\]]{{1,40}}[\])])?\x00{{0,9}}(?::\x00{{0,9}}(?!\S)|：))"
)
"""Matches "Ana Reis:", "[10:02] kim:", "Bo (host):" and "<lee>"."""
_SENDER = re.compile(rf'\s*"?({_NAME})')
_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_UNSPACED = 6
_SAMPLE = 2000


class Turn(NamedTuple):
    """Offsets are counted over the batch."""

    start: int
    end: int
    """These two are the speaker's name."""
    body: int
    """Where the label ends."""
    speaker: str


def find_turns(text: str, paragraphs: Sequence[int], stop: int, model: Model) -> list[Turn]:
    """Return the turns of one text, whose paragraphs start at the given offsets."""
    language = model.language
    shaped, senders = list(_shaped(text, paragraphs, language)), []
    if len(headers := [t for t in shaped if t.speaker in language.sender_headers + language.headers]) > 1:
        names = (_SENDER.match(text, t.body) for t in headers if t.speaker in language.sender_headers)
        senders = [Turn(*name.span(1), name.end(), name[1].lower()) for name in names if name]
        shaped = sorted(set(shaped) - set(headers))
    if senders or not shaped:
        return senders
    uses = Counter(turn.speaker for turn in shaped)
    # One "Note:" makes no transcript: a label must come back, or labels must be the rule.
    if 2 * len(shaped) < len(paragraphs):
        return [turn for turn in shaped if uses[turn.speaker] > 1]
    if len(uses) < len(shaped):
        return shaped
    words = _WORD.findall(text[shaped[0].body : min(stop, shaped[0].body + _SAMPLE)].lower())
    personal = any(language.pronouns[word].person != "3" for word in words if word in language.pronouns)
    if len(shaped) == 1:
        return shaped * (personal and _is_person(shaped[0].speaker, model))
    openers = (word[0] for turn in shaped if (word := _WORD.search(text, turn.body)))
    glossary = all(language.word_classes.get(word) in ("definite", "indefinite") for word in openers)
    return shaped * (personal or not glossary or text[shaped[0].start].islower())


def _shaped(text: str, paragraphs: Sequence[int], language: Language) -> Iterator[Turn]:
    for start in paragraphs:
        if match := LABEL.match(text, start):
            name = match[group := "nick" if match["nick"] else "name"]
            # Without capitals or spaces, a clause such as "she said:" looks like a label.
            says = "speech" in (language.word_classes.get(name[-1:]), language.word_classes.get(name[-2:]))
            if name.lower() != name.upper() or (len(name) <= _LONGEST_UNSPACED and not says):
                yield Turn(*match.span(group), match.end(), name.lower())


def _is_person(name: str, model: Model) -> bool:
    first, lexicon = name.split()[0], model.lexicon
    (row,) = rows = lexicon.rows(codes([first]))
    if not row or model.language.word_classes.get(first, "").endswith("title"):
        return True
    # Alone, "Hope:" and "Mark:" are more often headings.
    common = first == name and lexicon.values("verb_class", rows)[0]
    return bool(lexicon.values("name_gender", rows)[0] and not common)
