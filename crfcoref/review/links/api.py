"""What the page of links asks for and sends. Lists come a part at a time, so a corpus can be large."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import TypeVar

from crfcoref.crossdoc.formats.linked import Place, ranked
from crfcoref.errors import InputError
from crfcoref.formats.json.records import Record, expect, list_of, optional
from crfcoref.review.agreement import Case, Verdict
from crfcoref.review.links.session import Entry, LinkSession
from crfcoref.review.links.settling import Settling
from crfcoref.review.search import searchable

T = TypeVar("T")

_ROWS = 200
_BEFORE, _AFTER = 40, 90
_SHOWN = 20_000
"""Characters shown on either side of a reference in its document."""


class LinkApi:
    """Each public method answers the request of its name."""

    questions = ("status", "names", "chain", "document", "differences", "difference")
    changes = ("merge", "split", "settle", "undo")

    def __init__(self, session: LinkSession, reviewers: Mapping[str, Verdict] | None = None) -> None:
        self.journal, self._session = session.journal, session
        self._settling = Settling(session, reviewers) if reviewers else None
        self._rows: dict[str, tuple[Record, str]] = {}
        self._orders: dict[bool, list[str]] = {}

    def status(self, request: Record) -> Record:
        standing, settling = self._session.decisions.standing, self._settling
        return {
            "last": standing[-1].summary if standing else None,
            "decisions": len(standing),
            "reviewers": settling.reviewers if settling else [],
            "alpha": settling.alpha if settling else None,
            "open": len(settling.disputes) - len(settling.settled()) if settling else 0,
        }

    def names(self, request: Record) -> Record:
        ids, words = self._ordered(expect(request.get("order"), str)), _query(request)
        found = [id for id in ids if all(word in self._rows[id][1] for word in words)] if words else ids
        return _part(found, request, lambda id: self._rows[id][0])

    def chain(self, request: Record) -> Record:
        entity = self._entity(request.get("entity"))
        entries = sorted(self._session.members[entity], key=lambda entry: (entry.name, entry.number))
        part = _part([entry.number for entry in entries], request, self._reference)
        return part | {"name": self._session.name_of(entity)}

    def differences(self, request: Record) -> Record:
        settling, words, rows = self._reviewed(), _query(request), {}
        settled = settling.settled()
        for id, case in settling.disputes.items():
            row, names = self._row(id, case.places)
            if all(word in names for word in words):
                rows[id] = row | {"settled": id in settled}
        return _part(list(rows), request, rows.__getitem__)

    def difference(self, request: Record) -> Record:
        """Each reference comes with its chain's number for each reviewer, and as things stand."""
        case, at = self._case(request), self._session.at
        blocks = case.blocks
        places = [(place, numbers) for numbers, block in blocks.items() for place in block]
        present = {entity: n for n, entity in enumerate(dict.fromkeys(at[p].entity for p, _ in places), 1)}
        # One of each block comes first, so that a lone dissent in a long chain is in sight.
        firsts = [(block[0], numbers) for numbers, block in blocks.items()] if len(places) > _ROWS else []
        chains = {at[p].number: [*numbers, present[at[p].entity]] for p, numbers in [*firsts, *places]}
        part = _part(list(chains), request, lambda id: self._reference(id) | {"chains": chains[id]})
        return part | {"name": self._row("", case.places)[0]["name"]}

    def document(self, request: Record) -> Record:
        """Return the text in pieces, as a browser counts offsets in other units. Inner mentions win."""
        chosen = self._entry(request.get("reference"))
        text, entries = self._session.documents[chosen.place[0]]
        quoted = range(*_quoted_span(chosen, text))
        start, stop = max(quoted.start - _SHOWN, 0), min(quoted.stop + _SHOWN, len(text))
        owners: list[Entry | None] = [None] * (stop - start)
        spans = [
            (max(a, start), min(b, stop), e) for e in entries for a, b in e.spans if a < stop and b > start
        ]
        for first, last, entry in sorted(spans, key=lambda span: span[0] - span[1]):
            owners[first - start : last - start] = [entry] * (last - first)
        pieces, at = [], start
        for owner, run in groupby(owners):
            piece: Record = {"text": text[at : (at := at + len(list(run)))]}
            if owner:
                is_quoted = at > quoted.start and at - len(piece["text"]) < quoted.stop
                piece |= {"id": owner.number, "entity": owner.entity, "type": owner.type, "quoted": is_quoted}
            pieces.append(piece)
        return {"id": chosen.place[0], "pieces": pieces, "cut": [start > 0, stop < len(text)]}

    def merge(self, request: Record) -> Record:
        self._session.merge(self._marked(request), self._entity(request.get("into")))
        return self.status(request)

    def split(self, request: Record) -> Record:
        self._session.split(self._marked(request))
        return self.status(request)

    def settle(self, request: Record) -> Record:
        settling, reviewer = self._reviewed(), optional(request.get("reviewer"), int)
        if reviewer is not None and reviewer not in range(len(settling.reviewers)):
            raise InputError("There is no such reviewer.")
        settling.settle(self._case(request), reviewer)
        return self.status(request)

    def undo(self, request: Record) -> Record:
        self._session.undo()
        return self.status(request)

    def _ordered(self, order: str) -> list[str]:
        session, rows = self._session, self._rows
        while session.changed:
            self._orders.clear()
            if (id := session.changed.pop()) in session.members:
                rows[id] = self._row(id, (entry.place for entry in session.members[id]))
            else:
                rows.pop(id, None)
        by_size = order == "size"
        if by_size not in self._orders:
            self._orders[by_size] = sorted(
                rows, key=lambda id: (-rows[id][0]["size"] * by_size, rows[id][1], id)
            )
        return self._orders[by_size]

    def _row(self, id: str, places: Iterable[Place]) -> tuple[Record, str]:
        """Return a line of the list of names, and the text that is searched for it."""
        entries = [self._session.at[place] for place in places]
        names, types = ranked(entry.name for entry in entries), ranked(entry.type for entry in entries)
        names = list(dict.fromkeys(names + ranked(alias for entry in entries for alias in entry.aliases)))
        row = {"id": id, "name": names[0], "aliases": names[1:4], "type": types[0], "size": len(entries)}
        return row, searchable("\n".join([*names, id]))

    def _reference(self, number: int) -> Record:
        entry = self._session.entries[number]
        text = self._session.documents[entry.place[0]][0]
        start, end = _quoted_span(entry, text)
        snippet = text[max(start - _BEFORE, 0) : start], text[start:end][:_AFTER], text[end : end + _AFTER]
        return {
            "id": entry.number,
            "entity": entry.entity,
            "name": entry.name,
            "type": entry.type,
            "document": entry.place[0],
            "snippet": snippet,
        }

    def _marked(self, request: Record) -> list[Entry]:
        entries = set(map(self._entry, list_of(request.get("references"), int)))
        entries.update(
            *(self._session.members[self._entity(id)] for id in list_of(request.get("entities"), str))
        )
        return sorted(entries, key=lambda entry: entry.number)

    def _entity(self, id: object) -> str:
        if expect(id, str) not in self._session.members:
            raise InputError("That entity is no longer there.")
        return str(id)

    def _entry(self, number: object) -> Entry:
        if expect(number, int) not in range(len(self._session.entries)):
            raise InputError("There is no such reference.")
        return self._session.entries[expect(number, int)]

    def _reviewed(self) -> Settling:
        if not self._settling:
            raise InputError("There are no reviews to compare.")
        return self._settling

    def _case(self, request: Record) -> Case:
        if (id := expect(request.get("case"), str)) not in self._reviewed().disputes:
            raise InputError("There is no such difference.")
        return self._reviewed().disputes[id]


def _quoted_span(entry: Entry, text: str) -> tuple[int, int]:
    return next((span for span in entry.spans if entry.name in text[span[0] : span[1]]), entry.spans[0])


def _query(request: Record) -> list[str]:
    return searchable(optional(request.get("query"), str) or "").split()


def _part(ids: Sequence[T], request: Record, row_of: Callable[[T], Record]) -> Record:
    """Return the rows from `start`; or those around the id `including`, if it lies outside them."""
    start, count = (max(optional(request.get(name), int) or 0, 0) for name in ("start", "count"))
    count = count or _ROWS
    start = start if start < len(ids) else max(len(ids) - count, 0)
    wanted = request.get("including")
    if wanted is not None and wanted not in ids[start : start + count] and wanted in ids:
        start = max(ids.index(wanted) - count // 2, 0)
    return {"total": len(ids), "start": start, "rows": list(map(row_of, ids[start : start + count]))}
