"""Where the editor's selection goes next."""

from __future__ import annotations

from crfcoref.review.chains.draft import Draft, Selection


def next_mark(draft: Draft, selection: Selection, by: int) -> Selection:
    """Return the mention, pronoun or quotation after or before this one. The outer of two comes first."""

    def order(start: int, end: int, is_quotation: bool) -> tuple[int, int, int]:
        return by * start, -by * is_quotation, -by * end

    here = order(*selection.span, selection.is_quotation)
    kinds = ((draft.labels.mentions, False), (draft.pronouns, False), (draft.labels.speakers, True))
    marks = [(span, kind) for spans, kind in kinds for span in spans if by * span[0] >= here[0]]
    beyond = [(key, span, kind) for span, kind in marks if (key := order(*span, kind)) > here]
    return Selection(*min(beyond)[1:]) if beyond else selection


def next_in_chain(draft: Draft, chain: int, selection: Selection, by: int) -> Selection:
    """Return the chain's next or last mention from the selection. After its end comes its start."""
    members = draft.members[chain][::by]
    passed = (span for span in members if span != selection.span and (span > selection.span) == (by > 0))
    return Selection(next(passed, members[0]))


def unchecked(draft: Draft) -> list[int]:
    """Return the ranks of the doubts that nobody has judged."""
    checked = set(draft.labels.checked)
    return [
        rank
        for rank, (span, is_quotation) in enumerate(draft.doubts)
        if span not in checked and (not is_quotation or span in draft.labels.speakers)
    ]


def next_doubt(draft: Draft, rank: int, by: int) -> int | None:
    """Return the rank of the unchecked doubt after or before this one, going round at the ends."""
    ranks = unchecked(draft)[::by]
    return next((other for other in ranks if (other - rank) * by > 0), ranks[0] if ranks else None)
