"""A review of chains in progress."""

from __future__ import annotations

from collections.abc import Iterable

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats.json.records import Record
from crfcoref.review.chains.correction import labelled
from crfcoref.review.chains.decisions import Decision, Decisions, start_record
from crfcoref.review.chains.draft import Draft
from crfcoref.review.journal import UNDO, Journal, digest


class ChainSession:
    """Each decision is on the disk before it shows here."""

    def __init__(self, journal: Journal, corpus: Iterable[Document] | None = None) -> None:
        """`corpus` saves reading the journal's corpus again."""
        self.journal, self.decisions = journal, Decisions(journal)
        found = list(labelled(journal, self.decisions, corpus or journal.documents()))
        self.documents = {document.id: document for document, _ in found}
        self._started = {document.id for document, labels in found if labels}
        self._draft: Draft | None = None
        if not found:
            raise InputError(f"{journal.corpus}: it has no documents")

    def draft(self, id: str) -> Draft:
        if id not in self.documents:
            raise InputError("That document is no longer there.")
        if not self._draft or self._draft.document.id != id:
            self._draft = Draft(
                self.documents[id], self.decisions.labels[id] if id in self._started else None
            )
        return self._draft

    def done(self) -> set[str]:
        return {id for id in self._started if self.decisions.labels[id].done}

    def decide(self, decision: Decision) -> None:
        id, records = decision.document, [decision.record()]
        if id not in self._started:
            draft = self.draft(id)
            records.insert(0, start_record(id, digest(draft.document.text), draft.labels))
        self._save(id, records)

    def undo(self) -> Decision:
        if not self.decisions.standing:
            raise InputError("There is nothing to undo.")
        last = self.decisions.standing[-1]
        self._save(last.document, [UNDO])
        return last

    def _save(self, id: str, records: list[Record]) -> None:
        self.journal.append(*records)
        for record in records:
            self.decisions.apply(record)
        self._started.add(id)
        self.draft(id).relabel(self.decisions.labels[id])
