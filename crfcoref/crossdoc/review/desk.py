"""A review in progress: the corpus's entities as they stand, and the decisions that change them."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from crfcoref.crossdoc.agreement import Case
from crfcoref.crossdoc.formats.linked import Place, ace_type, new_entity_id, place_of, ranked
from crfcoref.crossdoc.formats.review import UNDO, Decision, Journal
from crfcoref.crossdoc.naming import named_references
from crfcoref.errors import InputError
from crfcoref.formats.writing import output_file


@dataclass(slots=True, eq=False)
class Entry:
    """A reference, with what the page shows of it."""

    number: int
    place: Place
    entity: str
    name: str
    type: str
    spans: list[tuple[int, int]]


class Desk:
    """Each decision is on the disk before it shows here."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.entries: list[Entry] = []
        self.documents: dict[str, tuple[str, list[Entry]]] = {}
        self.members: dict[str, set[Entry]] = {}
        for document in journal.documents():
            first = len(self.entries)
            for number, (chain, name) in enumerate(named_references(document), first):
                spans = [(mention.start, mention.end) for mention in chain.mentions]
                entry = Entry(
                    number, place_of(document, chain), str(chain.entity), name, ace_type(chain.type), spans
                )
                self.entries.append(entry)
                self.members.setdefault(entry.entity, set()).add(entry)
            self.documents[document.id] = document.text, self.entries[first:]
        if not self.entries:
            raise InputError(f"{journal.corpus}: no chain has an entity id. Link it first: crfcoref link")
        self.at = {entry.place: entry for entry in self.entries}
        self._used_ids = {*self.members, *(move[0] for d in journal.decisions for move in d.moves.values())}
        self.changed: set[str] = set(self.members)
        """The entities whose members have changed since the page's list was brought up to date."""
        self._size = journal.path.stat().st_size if journal.saved else 0

    @property
    def settled(self) -> set[str | None]:
        return {decision.settles for decision in self.journal.decisions}

    def name_of(self, entity: str) -> str:
        return ranked(entry.name for entry in self.members[entity])[0]

    def merge(self, entries: Sequence[Entry], target: str) -> None:
        moves = {entry.place: (entry.entity, target) for entry in entries if entry.entity != target}
        if not moves:
            raise InputError("Mark names or references, then choose another name to merge them into.")
        self._decide(Decision(f"Merged {_count(len(moves))} into {self.name_of(target)}", moves))

    def split(self, entries: Sequence[Entry]) -> None:
        if not entries or self.members[entries[0].entity] == set(entries):
            raise InputError("Mark some of a chain's references, but not all, to split them off.")
        summary = f"Split {_count(len(entries))} from {self.name_of(entries[0].entity)}"
        self._decide(Decision(summary, self._regrouping([[entry.place for entry in entries]])))

    def settle(self, case: Case, reviewer: int | None) -> None:
        """Take one reviewer's chains, or with None keep those that stand."""
        moves = {} if reviewer is None else self._regrouping(case.groupings[reviewer])
        self._decide(Decision(f"Settled {self.at[case.groupings[0][0][0]].name}", moves, case.id))

    def adopt(self, agreed: Iterable[Case]) -> None:
        """Start a new review from what the reviewers agree on."""
        if not self.journal.saved and (
            moves := self._regrouping([c for case in agreed for c in case.groupings[0]])
        ):
            self._decide(Decision("Took over what the reviewers agree on", moves))

    def undo(self) -> None:
        if not self.journal.decisions:
            raise InputError("There is nothing to undo.")
        places = self.journal.decisions[-1].moves
        self._save(UNDO)
        self.journal.undo()
        self._follow(places)

    def _regrouping(self, chains: list[list[Place]]) -> dict[Place, tuple[str, str]]:
        """Make each chain a whole entity. It keeps its commonest id, if no reference outside needs that."""
        inside = Counter(self.at[place].entity for chain in chains for place in chain)
        free = {entity for entity, count in inside.items() if count == len(self.members[entity])}
        moves = {}
        for chain in sorted(chains, key=len, reverse=True):
            held = (id for id, _ in Counter(self.at[place].entity for place in chain).most_common())
            entity = next((id for id in held if id in free), None)
            entity = entity or new_entity_id(chain[0], self.at[chain[0]].name, self._used_ids)
            free.discard(entity)
            self._used_ids.add(entity)
            moves.update({p: (self.at[p].entity, entity) for p in chain if self.at[p].entity != entity})
        return moves

    def _decide(self, decision: Decision) -> None:
        self._save(decision.line())
        self.journal.add(decision)
        self._follow(decision.moves)

    def _follow(self, places: Iterable[Place]) -> None:
        for place in places:
            entry, entity = self.at[place], self.journal.entities[place]
            self.changed |= {entry.entity, entity}
            self.members[entry.entity].remove(entry)
            if not self.members[entry.entity]:
                del self.members[entry.entity]
            entry.entity = entity
            self.members.setdefault(entity, set()).add(entry)

    def _save(self, line: bytes) -> None:
        journal, path = self.journal, self.journal.path
        if (path.stat().st_size if path.exists() else 0) != self._size:
            raise InputError(f"Not saved: another program has changed {path.name}. Start the review again.")
        if not journal.saved:
            with output_file(path) as header:
                header.write(journal.header().decode())
                header.flush()
                os.fsync(header.fileno())
            journal.saved = self._size = path.stat().st_size
        try:
            with path.open("r+b") as file:
                # This drops a line that a crash or a full disk cut short.
                file.truncate(journal.saved)
                file.seek(journal.saved - 1)
                file.write(line if file.read(1) == b"\n" else b"\n" + line)
                file.flush()
                os.fsync(file.fileno())
        finally:
            self._size = path.stat().st_size
        journal.saved = self._size


def _count(number: int) -> str:
    return f"{number:,} reference{'s' * (number != 1)}"
