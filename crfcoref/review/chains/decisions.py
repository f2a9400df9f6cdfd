"""What the lines of a review of chains say.

A `start` line has a document's labels before its first decision, so the result does not depend on what the
corpus has later. A decision changes some labels, and `undo` takes back the last that stands.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from crfcoref.document import Offsets
from crfcoref.formats.json.records import Record, ShapeError, expect, list_of, optional
from crfcoref.review.journal import Journal

Changes = dict[Offsets, int | None]
"""None takes a span out."""

NO_CHAIN = -1
"""The chain of a pronoun that has no antecedent, and of a quotation without a speaker."""


@dataclass(slots=True)
class Decision:
    summary: str
    document: str
    mentions: Changes = field(default_factory=dict)
    speakers: Changes = field(default_factory=dict)
    checked: Offsets | None = None
    """The mention or quotation that the reviewer has judged."""
    done: bool | None = None

    def record(self) -> Record:
        return {
            "summary": self.summary,
            "document": self.document,
            "mentions": _rows(self.mentions),
            "speakers": _rows(self.speakers),
            "checked": self.checked and list(self.checked),
            "done": self.done,
        }


@dataclass(slots=True)
class Labels:
    """All that can be corrected in a document. A chain is a number, which it keeps while it lasts."""

    mentions: dict[Offsets, int]
    speakers: dict[Offsets, int]
    checked: list[Offsets] = field(default_factory=list)
    done: bool = False


class Decisions:
    def __init__(self, journal: Journal) -> None:
        self.standing: list[Decision] = []
        self.texts: dict[str, str] = {}
        """The digest of the text of each document that was started."""
        self.labels: dict[str, Labels] = {}
        self._before: list[tuple[Changes, Changes, bool]] = []
        journal.replay(self.apply)

    def apply(self, record: Record) -> None:
        if record.get("undo"):
            self._undo()
        elif "start" in record:
            id = expect(record["start"], str)
            self.texts[id], self.labels[id] = expect(record.get("text"), str), Labels({}, {})
            _change(self.labels[id].mentions, _changes(record.get("mentions")))
            _change(self.labels[id].speakers, _changes(record.get("speakers")))
        else:
            self._add(_decision(record))

    def _add(self, decision: Decision) -> None:
        if not (labels := self.labels.get(decision.document)):
            raise ShapeError(f'no line starts the document "{decision.document}"')
        self.standing.append(decision)
        self._before.append(
            (
                _change(labels.mentions, decision.mentions),
                _change(labels.speakers, decision.speakers),
                labels.done,
            )
        )
        labels.checked += [decision.checked] if decision.checked else []
        labels.done = labels.done if decision.done is None else decision.done

    def _undo(self) -> None:
        if not self.standing:
            raise ShapeError("there is nothing to undo")
        decision = self.standing.pop()
        labels = self.labels[decision.document]
        mentions, speakers, labels.done = self._before.pop()
        _change(labels.mentions, mentions)
        _change(labels.speakers, speakers)
        if decision.checked:
            labels.checked.pop()


def start_record(id: str, digest: str, labels: Labels) -> Record:
    mentions, speakers = _rows({**labels.mentions}), _rows({**labels.speakers})
    return {"start": id, "text": digest, "mentions": mentions, "speakers": speakers}


def _change(chains: dict[Offsets, int], changes: Changes) -> Changes:
    """Make the changes, and return those that take them back."""
    before = {span: chains.get(span) for span in changes}
    for span, chain in changes.items():
        if chain is None:
            chains.pop(span, None)
        else:
            chains[span] = chain
    return before


def _rows(changes: Changes) -> list[list[int | None]]:
    return [[*span, chain] for span, chain in changes.items()]


def _changes(rows: object) -> Changes:
    return {offsets_of(span): optional(chain, int) for *span, chain in list_of(rows, list)}


def offsets_of(value: object) -> Offsets:
    start, end = expect(value, list)
    if not 0 <= expect(start, int) <= expect(end, int):
        raise ShapeError(f"{start} to {end} is no span")
    return start, end


def _decision(record: Record) -> Decision:
    return Decision(
        expect(record.get("summary"), str),
        expect(record.get("document"), str),
        _changes(record.get("mentions")),
        _changes(record.get("speakers")),
        None if record.get("checked") is None else offsets_of(record["checked"]),
        optional(record.get("done"), bool),
    )
