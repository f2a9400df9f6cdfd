"""What the lines of a review of links say.

A `start` line has the entities that the review set out from, so its result does not depend on the ids that
the corpus has later. A decision moves references to other entities, and `undo` takes back the last that
stands. An `opinions` line has the reviewers' entities that a settling review has already seen.
"""

from __future__ import annotations

from dataclasses import dataclass

from crfcoref.crossdoc.formats.linked import Place
from crfcoref.formats.json.records import Record, ShapeError, expect, list_of, optional
from crfcoref.review.agreement import Grouping
from crfcoref.review.journal import Journal

Moves = dict[Place, tuple[str, str]]
"""Each reference's entity before and after."""


@dataclass(frozen=True, slots=True)
class Decision:
    summary: str
    moves: Moves
    settles: list[Grouping] | str | None = None
    """Each reviewer's chains in the difference that this decides. Format 1 has a digest of them."""

    def record(self) -> Record:
        moves = [[*place, *move] for place, move in self.moves.items()]
        return {"summary": self.summary, "moves": moves, "settles": self.settles}


class Decisions:
    def __init__(self, journal: Journal) -> None:
        self.standing: list[Decision] = []
        self.texts: dict[str, str] = {}
        """The digest of each document's text. Empty for a review of format 1."""
        self.started: dict[Place, str] = {}
        self.moved: dict[Place, str] = {}
        """The present entity of each reference that was ever moved."""
        self.used_ids: set[str] = set()
        """Those that any move has led from or to."""
        self.opinions: dict[Place, list[str]] | None = None
        journal.replay(self._read)

    def entity(self, place: Place) -> str | None:
        return self.moved.get(place, self.started.get(place))

    def start(self, id: str, digest: str, entities: dict[Place, str]) -> None:
        self.texts[id] = digest
        self.started.update(entities)

    def add(self, decision: Decision) -> None:
        self.standing.append(decision)
        self.moved.update((place, after) for place, (_, after) in decision.moves.items())
        self.used_ids.update(*decision.moves.values())

    def undo(self) -> None:
        self.moved.update((place, before) for place, (before, _) in self.standing.pop().moves.items())

    def see(self, opinions: dict[Place, list[str]]) -> None:
        self.opinions = (self.opinions or {}) | opinions

    def _read(self, record: Record) -> None:
        if record.get("undo"):
            if not self.standing:
                raise ShapeError("there is nothing to undo")
            self.undo()
        elif "start" in record:
            for id, digest, references in list_of(record["start"], list):
                entities = {_place(id, *at): expect(entity, str) for *at, entity in list_of(references, list)}
                self.start(expect(id, str), expect(digest, str), entities)
        elif "opinions" in record:
            self.see({_place(*at): list_of(ids, str) for *at, ids in list_of(record["opinions"], list)})
        else:
            moves = {
                _place(*at): (expect(before, str), expect(after, str))
                for *at, before, after in list_of(record.get("moves"), list)
            }
            self.add(Decision(expect(record.get("summary"), str), moves, _settled(record.get("settles"))))


def _settled(value: object) -> list[Grouping] | str | None:
    if not isinstance(value, list):
        return optional(value, str)
    return [
        [[_place(*place) for place in list_of(chain, list)] for chain in list_of(grouping, list)]
        for grouping in value
    ]


def _place(*values: object) -> Place:
    id, start, end = values
    return expect(id, str), expect(start, int), expect(end, int)
