"""Finding speech: between quotation marks, or after a dash that opens a paragraph."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from crfcoref.arrays import Bools, Ints, changes, counts_before, last_marked, next_marked
from crfcoref.crf.spans import Spans
from crfcoref.syntax.trees import Parsed

DASHES = ("—", "–", "―", "-")
STOPS = (".", "?", "!", "...", "。", "？", "！")

_OPENING, _CLOSING, _SINGLE = ("“", "„", "«", "「", "``", "‘", "`"), ("”", "»", "」", "''", "’"), "'‘’`"
_LONGEST_SCARE_QUOTE = 5
_TAGGED_SHARE = 0.1


def find_quotations(tokens: Parsed) -> Spans:
    """Quoted titles and terms are left out, as are inner quotations."""
    starts, stops = _marked_speech(tokens)
    if dashed := list(_dashed_speech(tokens)):
        runs = np.array(dashed, np.int64)
        # Where one lies in the other, the one that begins first is the outer.
        starts, stops = np.append(starts, runs[:, 0]), np.append(stops, runs[:, 1])
        order = starts.argsort(kind="stable")
        order = order[starts[order] >= np.maximum.accumulate(np.append(0, stops[order]))[:-1]]
        starts, stops = starts[order], stops[order]
    return Spans.untyped(starts, stops)


def _marked_speech(tokens: Parsed) -> tuple[Ints, Ints]:
    starts, stops = np.array(list(_quoted_runs(tokens)), np.int64).reshape(-1, 2).T
    if not len(starts):
        return starts, stops
    pause, says = tokens.category.among("PUNCT"), tokens.word_class.among("speech")
    counts = counts_before(tokens.is_verb | tokens.category.among("PRON", "INTJ"))
    clause = (counts[stops] > counts[starts]) & (stops - starts > _LONGEST_SCARE_QUOTE)
    # In 'known as "Pike."' the stop is the sentence's own, which printers put inside the marks.
    set_off = (tokens.rows_before[starts] == 0) | (pause | says | tokens.category.among("ADV"))[starts - 1]
    punctuated = pause[stops - 2] & (set_off | tokens.spelled("?", "!", "？", "！")[stops - 2])
    tagged = set_off & np.append(_opens_tag(tokens) & ~changes(tokens.paragraph), False)[stops]
    speech = clause | ((punctuated | tagged) & (stops - starts > 2))
    return starts[speech], stops[speech]


def _opens_tag(tokens: Parsed) -> Bools:
    """Mark the first words of "said Ana" and "Ana said.", but not of "tell Ana" or "Ana said that"."""
    category, tag = tokens.category, tokens.tag
    singular = tag.mapped(tokens.language.number).among("singular")
    says = tokens.word_class.among("speech") & ((tokens.lemma != tokens.lower) | singular)
    someone = category.among("PROPN", "PRON", "NOUN", "DET")
    inverted = says & tokens.casing.among("lower") & tokens.rolled(someone | category.among("PUNCT"), -1)
    forms = tokens.vocabulary.pronoun.renamed(tokens.language.pronoun_fields["person"])
    subject = category.among("PROPN") | forms.among("3")[tokens.ids]
    closed = np.append(says & tokens.rolled(category.among("PUNCT", "ADV"), -1), False)
    return inverted | (subject & closed[next_marked(~subject)])


def _dashed_speech(tokens: Parsed) -> Iterator[tuple[int, int]]:
    """Yield the speech of paragraphs such as "— Come, said Ana. It is late." and "— Come — she said."."""
    dash, opens = tokens.spelled(*DASHES), changes(tokens.paragraph)
    firsts = (dash & opens).nonzero()[0]
    if not len(firsts):
        return
    stops = next_marked(np.append(opens[1:], True))[firsts] + 1
    stop_mark, hyphen = tokens.spelled(*STOPS), tokens.spelled("-")
    dash &= ~hyphen | (tokens.spaced & tokens.rolled(tokens.spaced, -1))
    lower_verb = tokens.is_verb & tokens.casing.among("lower")
    ends = stop_mark | tokens.spelled(",")
    tag = _opens_tag(tokens) & tokens.rolled((dash | ends) & ~opens & ~tokens.spelled("."), 1)
    aside = (
        dash & ~opens & (tokens.rolled(tag | (lower_verb & tokens.spaced), -1) | tokens.rolled(stop_mark, 1))
    )

    def holds(marks: Bools) -> Bools:
        counts = counts_before(marks)
        return counts[stops] > counts[firsts]

    # A list's items open with a dash too, so the text must show that its dashes are speech.
    text = tokens.document[firsts]
    shown = holds(tag) | (holds(tokens.spelled("?", "!")) & ~hyphen[firsts])
    dialogue = (np.bincount(text, shown) > _TAGGED_SHARE * np.bincount(text))[text]
    spoken = dialogue & holds(ends)
    breaks = next_marked(np.append(aside | (tag & ~tokens.rolled(dash, 1)), True))
    dashes, sentence_ends = next_marked(np.append(dash, True)), next_marked(np.append(stop_mark, True))
    words = last_marked(~tokens.category.among("PUNCT"))
    for start, stop in zip(firsts[spoken].tolist(), stops[spoken].tolist(), strict=True):
        while start < stop:
            end = min(int(breaks[start + 1]), stop)
            if words[end - 1] >= start:
                yield start, end
            if end == stop:
                break
            start = int(dashes[end + 1])
            if start >= stop and not dash[end]:
                start = int(sentence_ends[end]) + 1


def _quoted_runs(tokens: Parsed) -> Iterator[tuple[int, int]]:
    """Yield the outermost runs between quotation marks. Speech that is left open ends with its paragraph."""
    marks = tokens.spelled('"', "'", "`", "«", "»", "「", "」").nonzero()[0]
    if not len(marks):
        return
    paragraph_stops = next_marked(np.append(changes(tokens.paragraph)[1:], True))[marks] + 1
    after_punctuation = tokens.category.among("PUNCT")[marks - 1] | (tokens.rows_before[marks] == 0)
    space_before, space_after = tokens.spaced[marks], np.append(tokens.spaced, True)[marks + 1]
    words = tokens.vocabulary.tokens
    rows = zip(
        *(a.tolist() for a in (paragraph_stops, marks, after_punctuation, space_before, space_after)),
        strict=True,
    )
    carried: tuple[int, int] | None = None  # speech that its paragraph left open
    for stop, paragraph in groupby(rows, lambda row: row[0]):
        start, opener, single, set_off = -1, -1, False, False
        for _, at, punctuated, before, after in paragraph:
            mark = words[at]
            opens = mark in _OPENING or (mark not in _CLOSING and before and not after)
            closes = mark in _CLOSING or (mark not in _OPENING and after and not before)
            if start < 0 and not closes and (opens or punctuated or mark not in _SINGLE):
                start, opener, single = at, at, mark in _SINGLE
                # An apostrophe that only shortens a word ("'tis") seldom comes before a capital.
                set_off = punctuated and (tokens.rows_before[at] == 0 or words[at + 1 - len(words)].istitle())
                if carried and carried[1] == at and tokens.document[at] == tokens.document[at - 1]:
                    start = carried[0]
                elif carried:
                    yield carried
                carried = None
            elif start >= 0 and single == (mark in _SINGLE):
                if opens and not single:  # the last one was never closed
                    yield start, at
                    start = opener = at
                elif not opens and (not single or punctuated or at - opener <= _LONGEST_SCARE_QUOTE):
                    yield start, at + 1
                    start = -1
        if start >= 0 and (not single or set_off):
            carried = (start, stop)
    if carried:
        yield carried
