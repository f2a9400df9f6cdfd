"""What the editor shows of a document: a passage, the facts about the selection, and a list of chains."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from heapq import nsmallest
from typing import NamedTuple

from crfcoref.document import Offsets
from crfcoref.formats.json.records import Record
from crfcoref.review.chains.draft import Draft, Selection, offsets
from crfcoref.review.chains.edits import Target
from crfcoref.review.chains.words import whole_words
from crfcoref.review.search import searchable
from crfcoref.view.marked_text import Mark, marked_text
from crfcoref.view.marks import chain_button, mention_mark, quotation_mark
from crfcoref.view.wording import counted, joined, named, shortened, sureness

REACH = 3000
"""Characters that a passage has on either side of its middle. A short document is shown whole."""
_SHORT = 4 * REACH
_MOST_CHAINS, _MOST_CHOICES = 60, 3
_searchable = lru_cache(100_000)(searchable)


class Choice(NamedTuple):
    """A runner-up."""

    target: Target
    name: str
    confidence: float | None = None


def passage_around(text: str, middle: int) -> Offsets:
    """Return whole lines, unless they are very long."""
    if len(text) <= _SHORT:
        return 0, len(text)
    start, stop = max(middle - REACH, 0), min(middle + REACH, len(text))
    line_start, line_end = text.rfind("\n", max(start - REACH, 0), start), text.find("\n", stop, stop + REACH)
    return line_start + 1 if line_start >= 0 else start, line_end if line_end >= 0 else stop


def passage_html(draft: Draft, passage: Offsets, selection: Selection | None) -> str:
    labels, (start, stop) = draft.labels, passage
    lit = selection and chain_in_question(draft, selection)
    antecedent = selection and not selection.is_quotation and draft.antecedent(selection.span)
    marks = [Mark(*selection.span, 'class="cc-chosen"')] if selection else []
    marks += [Mark(*antecedent, 'class="cc-antecedent"')] if antecedent else []
    for span in {
        span for spans in (labels.mentions, draft.pronouns) for span in spans if start <= span[0] < stop
    }:
        chain = draft.chain_of(span)
        more = ' class="cc-lit"' if chain is not None and chain == lit else ""
        marks.append(mention_mark(span, None if chain is None else chain + 1, more))
    speakers = {span: draft.speaker_of(span) for span in labels.speakers if start <= span[0] < stop}
    names = {chain: None if chain is None else draft.title(chain) for chain in set(speakers.values())}
    marks += [quotation_mark(span, names[chain]) for span, chain in speakers.items()]
    for key, (target, *_) in enumerate(choices(draft, selection) if selection else (), 1):
        if not isinstance(target, int):
            marks.append(Mark(target[0], target[0], f'class="choice" data-sign="{key}" data-choice="{key}"'))
    return marked_text(draft.document.text, marks, passage=passage)


def chain_in_question(draft: Draft, selection: Selection) -> int | None:
    return draft.speaker_of(selection.span) if selection.is_quotation else draft.chain_of(selection.span)


def choices(draft: Draft, selection: Selection) -> list[Choice]:
    """Return a pronoun's runners-up, or the others who speak near a quotation."""
    span = selection.span
    if selection.is_quotation:
        near = nsmallest(20, draft.labels.speakers, key=lambda other: abs(other[0] - span[0]))
        chains = [
            c
            for c in dict.fromkeys(map(draft.speaker_of, near))
            if c is not None and c != draft.speaker_of(span)
        ]
        return [Choice(chain, shortened(draft.title(chain))) for chain in chains[:_MOST_CHOICES]]
    others = draft.pronouns[span].alternatives if span in draft.pronouns else []
    return [
        Choice(offsets(one), _named(draft, offsets(one)), one.confidence) for one in others[:_MOST_CHOICES]
    ]


def facts(draft: Draft, selection: Selection) -> Record:
    span, chain = selection.span, chain_in_question(draft, selection)
    given = (draft.quotations if selection.is_quotation else draft.pronouns).get(span)
    if selection.is_quotation:
        kind, answer = "quotation", "no speaker" if chain is None else shortened(draft.title(chain))
    elif span in draft.pronouns:
        kind, answer = "pronoun", _antecedent(draft, span)
    else:
        kind, answer = (
            ("words", "no mention") if chain is None else ("mention", shortened(draft.title(chain)))
        )
    share = sureness(given.confidence or None) if given else ""
    members = [] if chain is None or selection.is_quotation else draft.members[chain]
    return {
        "kind": kind,
        "words": shortened(draft.words(span)),
        "answer": answer,
        "sureness": "checked" if span in draft.labels.checked else share and f"{share} sure",
        "chain": None if chain is None else chain + 1,
        "position": f"{members.index(span) + 1} of {len(members)}" if members else "",
        "choices": [f"{sureness(one.confidence)} {one.name}".strip() for one in choices(draft, selection)],
    }


def chain_list(draft: Draft, query: str, near: int | None) -> str:
    """List the largest chains that have the query's words, or those nearest to an offset."""
    words, members = searchable(query).split(), draft.members

    def has_words(chain: int) -> bool:
        texts = " ".join(map(_searchable, set(map(draft.words, members[chain]))))
        return all(word in texts for word in words)

    def rank(chain: int) -> int:
        return -len(members[chain]) if near is None else draft.distance(chain, near)

    listed = nsmallest(_MOST_CHAINS, filter(has_words, members) if words else members, key=rank)
    return "".join(
        chain_button(chain + 1, shortened(draft.title(chain)), counted(len(members[chain]), "mention"))
        for chain in listed
    )


def occurrences(draft: Draft, query: str, near: int) -> Iterator[Record]:
    """Yield the nearest place that has the query's very words, if they are no mention there."""
    text, pattern = draft.document.text, r"\s+".join(map(re.escape, query.split()))
    found = (
        re.compile(pattern, re.IGNORECASE).finditer(text, max(near - REACH, 0), near + REACH)
        if pattern
        else ()
    )
    for match in nsmallest(1, found, key=lambda match: abs(match.start() - near)):
        if (span := whole_words(text, match.span())) and draft.chain_of(span) is None:
            yield {"span": span, "words": shortened(draft.words(span))}


def _antecedent(draft: Draft, pronoun: Offsets) -> str:
    if antecedent := draft.antecedent(pronoun):
        return _named(draft, antecedent)
    parts = [] if pronoun in draft.labels.mentions else draft.pronouns[pronoun].antecedents
    return joined(parts, " + ") or "no antecedent"


def _named(draft: Draft, span: Offsets) -> str:
    chain = draft.chain_of(span)
    return named(draft.words(span), None if chain is None else draft.name(chain))
