"""What the page asks for and sends, as plain data. Lists come a page at a time, so a corpus can be large."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from crfcoref.crossdoc.agreement import Case, Verdict, alpha, cases
from crfcoref.crossdoc.formats.linked import ranked
from crfcoref.crossdoc.names import fold
from crfcoref.crossdoc.review.desk import Desk, Entry
from crfcoref.errors import InputError
from crfcoref.formats.json.records import Record, expect, list_of, optional

PAGE = 200
_BEFORE, _AFTER = 40, 90
_SHOWN = 20_000
"""Characters shown on either side of a reference in its document."""


class Api:
    """Each public method answers the request of its name."""

    def __init__(self, desk: Desk, reviewers: Mapping[str, Verdict] | None = None) -> None:
        self._desk, self._reviewers = desk, list(reviewers or ())
        self._rows: dict[str, tuple[Record, str]] = {}
        self._orders: dict[bool, list[str]] = {}
        self._disputes: dict[str, Case] = {}
        self._alpha = None
        if reviewers:
            verdicts = [{p: verdict[p] for p in desk.at if p in verdict} for verdict in reviewers.values()]
            found, self._alpha = cases(verdicts), alpha(verdicts)
            self._disputes = {case.id: case for case in found if case.is_disputed}
            desk.adopt(case for case in found if not case.is_disputed)

    def status(self, request: Record) -> Record:
        journal = self._desk.journal
        return {
            "corpus": journal.corpus.name,
            "file": journal.path.name,
            "revision": journal.saved,
            "last": journal.decisions[-1].summary if journal.decisions else None,
            "decisions": len(journal.decisions),
            "reviewers": self._reviewers,
            "alpha": self._alpha,
            "open": len(self._disputes.keys() - self._desk.settled),
        }

    def names(self, request: Record) -> Record:
        ordered, words = self._ordered(expect(request.get("order"), str)), _query(request)
        found = (
            [id for id in ordered if all(word in self._rows[id][1] for word in words)] if words else ordered
        )
        return {"total": len(found), "rows": [self._rows[id][0] for id in _page(found, request)]}

    def chain(self, request: Record) -> Record:
        entity = self._entity(request.get("entity"))
        entries = sorted(self._desk.members[entity], key=lambda entry: (entry.name, entry.number))
        rows = list(map(self._reference, _page(entries, request)))
        return {"name": self._desk.name_of(entity), "total": len(entries), "rows": rows}

    def differences(self, request: Record) -> Record:
        settled, words, rows = self._desk.settled, _query(request), []
        for id, case in self._disputes.items():
            entries = [self._desk.at[place] for chain in case.groupings[0] for place in chain]
            row, names = _row(id, entries)
            if all(word in names for word in words):
                rows.append(row | {"settled": id in settled})
        return {"total": len(rows), "rows": _page(rows, request)}

    def difference(self, request: Record) -> Record:
        """Each reference comes with its chain's number for each reviewer, and as things stand."""
        case, at = self._case(request), self._desk.at
        numbers = [
            {p: n for n, chain in enumerate(grouping, 1) for p in chain} for grouping in case.groupings
        ]
        places = sorted(numbers[0], key=lambda place: [side[place] for side in numbers])
        present = {entity: n for n, entity in enumerate(dict.fromkeys(at[p].entity for p in places), 1)}
        # One of each pattern comes first, so that a lone dissent in a long chain is on the first page.
        patterns = {tuple(side[place] for side in numbers): place for place in reversed(places)}
        ordered = places if len(places) <= PAGE else list(dict.fromkeys([*patterns.values(), *places]))
        rows = [
            self._reference(at[p]) | {"chains": [*(side[p] for side in numbers), present[at[p].entity]]}
            for p in _page(ordered, request)
        ]
        return {"name": _row("", [at[p] for p in places])[0]["name"], "total": len(places), "rows": rows}

    def document(self, request: Record) -> Record:
        """Return the text in pieces, as a browser counts offsets in other units. Inner mentions win."""
        chosen = self._entry(request.get("reference"))
        text, entries = self._desk.documents[chosen.place[0]]
        start, stop = max(chosen.place[1] - _SHOWN, 0), min(chosen.place[2] + _SHOWN, len(text))
        owners: list[Entry | None] = [None] * (stop - start)
        spans = [
            (max(a, start), min(b, stop), e) for e in entries for a, b in e.spans if a < stop and b > start
        ]
        for first, last, entry in sorted(spans, key=lambda span: span[0] - span[1]):
            owners[first - start : last - start] = [entry] * (last - first)
        pieces, at = [], start
        for owner, run in groupby(owners):
            piece: Record = {"text": text[at : (at := at + len(list(run)))]}
            pieces.append(
                piece | {"id": owner.number, "entity": owner.entity, "type": owner.type} if owner else piece
            )
        return {"id": chosen.place[0], "pieces": pieces, "cut": [start > 0, stop < len(text)]}

    def merge(self, request: Record) -> Record:
        self._desk.merge(self._marked(request), self._entity(request.get("into")))
        return self.status(request)

    def split(self, request: Record) -> Record:
        self._desk.split(self._marked(request))
        return self.status(request)

    def settle(self, request: Record) -> Record:
        case, reviewer = self._case(request), optional(request.get("reviewer"), int)
        if reviewer is not None and reviewer not in range(len(self._reviewers)):
            raise InputError("There is no such reviewer.")
        self._desk.settle(case, reviewer)
        return self.status(request)

    def undo(self, request: Record) -> Record:
        self._desk.undo()
        return self.status(request)

    def _ordered(self, order: str) -> list[str]:
        desk, rows = self._desk, self._rows
        while desk.changed:
            self._orders.clear()
            if (id := desk.changed.pop()) in desk.members:
                rows[id] = _row(id, list(desk.members[id]))
            else:
                rows.pop(id, None)
        by_size = order == "size"
        if by_size not in self._orders:
            self._orders[by_size] = sorted(
                rows, key=lambda id: (-rows[id][0]["size"] * by_size, rows[id][1], id)
            )
        return self._orders[by_size]

    def _reference(self, entry: Entry) -> Record:
        text = self._desk.documents[entry.place[0]][0]
        start, end = next(
            (span for span in entry.spans if entry.name in text[span[0] : span[1]]), entry.spans[0]
        )
        snippet = text[max(start - _BEFORE, 0) : start], text[start:end][:_AFTER], text[end : end + _AFTER]
        return {
            "id": entry.number,
            "name": entry.name,
            "type": entry.type,
            "document": entry.place[0],
            "snippet": snippet,
        }

    def _marked(self, request: Record) -> list[Entry]:
        entries = set(map(self._entry, list_of(request.get("references"), int)))
        entries.update(
            *(self._desk.members[self._entity(id)] for id in list_of(request.get("entities"), str))
        )
        return sorted(entries, key=lambda entry: entry.number)

    def _entity(self, id: object) -> str:
        if expect(id, str) not in self._desk.members:
            raise InputError("That entity is no longer there.")
        return str(id)

    def _entry(self, number: object) -> Entry:
        if expect(number, int) not in range(len(self._desk.entries)):
            raise InputError("There is no such reference.")
        return self._desk.entries[expect(number, int)]

    def _case(self, request: Record) -> Case:
        if (id := expect(request.get("case"), str)) not in self._disputes:
            raise InputError("There is no such difference.")
        return self._disputes[id]


def _row(id: str, entries: list[Entry]) -> tuple[Record, str]:
    """Return a line of the list of names, and the text that is searched for it."""
    names, types = ranked(entry.name for entry in entries), ranked(entry.type for entry in entries)
    row = {"id": id, "name": names[0], "aliases": names[1:4], "type": types[0], "size": len(entries)}
    return row, fold("\n".join([*names, id]))


def _query(request: Record) -> list[str]:
    return fold(optional(request.get("query"), str) or "").split()


def _page(items: Sequence[Any], request: Record) -> list[Any]:
    start = max(optional(request.get("start"), int) or 0, 0)
    return list(items[start : start + max(optional(request.get("count"), int) or 0, PAGE)])
