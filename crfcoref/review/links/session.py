"""A review of links in progress: the corpus's entities as they stand, and the decisions that change them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from crfcoref.crossdoc.formats.linked import Place, ace_type, new_entity_id, place_of, ranked
from crfcoref.crossdoc.naming import named_references
from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats.json.records import Record
from crfcoref.review.agreement import Grouping, grouped
from crfcoref.review.journal import UNDO, Journal, digest
from crfcoref.review.links.correction import Correction
from crfcoref.review.links.decisions import Decision, Decisions, Moves
from crfcoref.view.wording import counted


@dataclass(slots=True, eq=False)
class Entry:
    """A reference, with what the page shows of it."""

    number: int
    place: Place
    entity: str
    name: str
    aliases: tuple[str, ...]
    type: str
    spans: list[tuple[int, int]]


class LinkSession:
    """Each decision is on the disk before it shows here."""

    def __init__(self, journal: Journal, corpus: Iterable[Document] | None = None) -> None:
        """`corpus` saves reading the journal's corpus again."""
        self.journal, self.decisions = journal, Decisions(journal)
        self.entries: list[Entry] = []
        self.documents: dict[str, tuple[str, list[Entry]]] = {}
        self.members: dict[str, set[Entry]] = {}
        for document in Correction(journal, self.decisions).documents(corpus or journal.documents()):
            self._add(document)
        if not self.entries:
            raise InputError(f"{journal.corpus}: no chain has an entity id. Link it first: crfcoref link")
        self.at = {entry.place: entry for entry in self.entries}
        self.changed: set[str] = set(self.members)
        """The entities whose members have changed since the page's list was brought up to date."""
        self._used_ids = {*self.members, *self.decisions.used_ids}
        self._has_started = False

    def _add(self, document: Document) -> None:
        first = len(self.entries)
        for number, (chain, name) in enumerate(named_references(document), first):
            spans = [(mention.start, mention.end) for mention in chain.mentions]
            names = (
                set(chain.aliases) if chain.name else {m.text for m in chain.mentions if not m.text.islower()}
            )
            place, aliases = place_of(document, chain), tuple(sorted(names - {name}))
            entry = Entry(number, place, str(chain.entity), name, aliases, ace_type(chain.type), spans)
            self.entries.append(entry)
            self.members.setdefault(entry.entity, set()).add(entry)
        self.documents[document.id] = document.text, self.entries[first:]

    def name_of(self, entity: str) -> str:
        return ranked(entry.name for entry in self.members[entity])[0]

    def merge(self, entries: Sequence[Entry], target: str) -> None:
        moves = {entry.place: (entry.entity, target) for entry in entries if entry.entity != target}
        if not moves:
            raise InputError("Mark names or references, then choose another entity to merge them into.")
        self.decide(Decision(f"Merged {counted(len(moves), 'reference')} into {self.name_of(target)}", moves))

    def split(self, entries: Sequence[Entry]) -> None:
        """The references of each entity become one new entity."""
        parts = self.by_entity([entry.place for entry in entries])
        parts = [part for part in parts if len(part) < len(self.members[self.at[part[0]].entity])]
        if not parts:
            raise InputError("Mark some of a chain's references, but not all, to split them off.")
        moves, names = self.regrouping(parts), [self.name_of(self.at[part[0]].entity) for part in parts]
        self.decide(Decision(f"Split {counted(len(moves), 'reference')} from {', '.join(names)}", moves))

    def undo(self) -> None:
        if not self.decisions.standing:
            raise InputError("There is nothing to undo.")
        places = self.decisions.standing[-1].moves
        self.save(UNDO)
        self.decisions.undo()
        self._follow(places)

    def by_entity(self, places: list[Place]) -> Grouping:
        return grouped(places, {place: self.at[place].entity for place in places})

    def regrouping(self, chains: Grouping) -> Moves:
        """Make each chain a whole entity. It keeps its commonest id, if no reference outside needs that."""
        inside = Counter(self.at[place].entity for chain in chains for place in chain)
        free = {entity for entity, count in inside.items() if count == len(self.members[entity])}
        moves: Moves = {}
        for chain in sorted(chains, key=len, reverse=True):
            held = (id for id, _ in Counter(self.at[place].entity for place in chain).most_common())
            entity = next((id for id in held if id in free), None)
            entity = entity or new_entity_id(chain[0], self.at[chain[0]].name, self._used_ids)
            free.discard(entity)
            self._used_ids.add(entity)
            moves |= self.joining(chain, entity)
        return moves

    def joining(self, places: Iterable[Place], entity: str) -> Moves:
        return {place: (self.at[place].entity, entity) for place in places if self.at[place].entity != entity}

    def decide(self, decision: Decision) -> None:
        self.save(decision.record())
        self.decisions.add(decision)
        self._follow(decision.moves)

    def save(self, record: Record) -> None:
        if not self._has_started:
            self._start()
        self.journal.append(record)

    def _start(self) -> None:
        """Note the present entities of the documents that the file does not yet have as they are."""
        decisions, new = self.decisions, []
        for id, (text, entries) in self.documents.items():
            known = digest(text)
            if decisions.texts.get(id) != known or any(e.place not in decisions.started for e in entries):
                new.append((id, known, {entry.place: entry.entity for entry in entries}))
        if new:
            start = [[id, known, [[*p[1:], e] for p, e in entities.items()]] for id, known, entities in new]
            self.journal.append({"start": start})
        for document in new:
            decisions.start(*document)
        self._has_started = True

    def _follow(self, places: Iterable[Place]) -> None:
        for place in places:
            entry, entity = self.at[place], self.decisions.moved[place]
            self.changed |= {entry.entity, entity}
            self.members[entry.entity].remove(entry)
            if not self.members[entry.entity]:
                del self.members[entry.entity]
            entry.entity = entity
            self.members.setdefault(entity, set()).add(entry)
