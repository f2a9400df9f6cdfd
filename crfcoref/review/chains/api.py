"""What the chain editor asks for and sends. A request says where the reviewer is, and gets a whole view."""

from __future__ import annotations

from dataclasses import dataclass

from crfcoref.document import Offsets
from crfcoref.errors import InputError
from crfcoref.formats.json.records import Record, ShapeError, expect, optional
from crfcoref.review.chains import edits, navigation, showing, words
from crfcoref.review.chains.decisions import Decision, offsets_of
from crfcoref.review.chains.draft import Draft, Selection
from crfcoref.review.chains.session import ChainSession
from crfcoref.view.page import language_code


@dataclass(slots=True)
class _Place:
    draft: Draft
    selection: Selection | None = None
    middle: int = 0
    """Of the passage that is shown."""
    doubt: int = -1
    """The rank of the last that the reviewer was led to."""

    @property
    def selected(self) -> Selection:
        if not self.selection:
            raise InputError("Choose a mention or some words first.")
        return self.selection

    def select(self, selection: Selection) -> None:
        self.selection = selection
        if abs(selection.span[0] - self.middle) > showing.REACH * 2 // 3:
            self.middle = selection.span[0]

    def lead_on(self, by: int = 1) -> None:
        if (rank := navigation.next_doubt(self.draft, self.doubt, by)) is not None:
            self.doubt = rank
            self.select(self.draft.doubts[rank])


class ChainApi:
    """Each public method answers the request of its name."""

    questions = ("documents", "view", "select", "step")
    changes = (
        *("confirm", "choose", "detach", "add", "remove", "resize"),
        *("move", "merge", "split", "speaker", "done", "undo"),
    )

    def __init__(self, session: ChainSession) -> None:
        self.journal, self._session = session.journal, session

    def documents(self, request: Record) -> Record:
        done = self._session.done()
        return {"documents": [{"id": id, "done": id in done} for id in self._session.documents]}

    def view(self, request: Record) -> Record:
        """A document that is newly opened shows its least sure link."""
        place = self._place(request)
        if "middle" not in request:
            place.lead_on()
        return self._view(place, request)

    def select(self, request: Record) -> Record:
        place = self._place(request)
        place.selection = Selection(_words(place.draft, request.get("target")))
        return self._view(place, request)

    def step(self, request: Record) -> Record:
        place, by, unit = self._place(request), _direction(request), request.get("unit")
        draft, text = place.draft, place.draft.document.text
        here = place.selection or Selection((place.middle - 1, place.middle - 1))
        if unit == "doubt":
            place.lead_on(by)
        elif unit == "mark" and (mark := navigation.next_mark(draft, here, by)) != here:
            place.select(mark)
        elif unit == "word" and (word := words.next_word(text, here.span, by)) != here.span:
            place.select(Selection(word))
        elif unit == "chain":
            chain = _target(draft, request) if "target" in request else showing.chain_in_question(draft, here)
            if isinstance(chain, int) and chain in draft.members:
                place.select(navigation.next_in_chain(draft, chain, here, by))
        elif unit == "passage":
            place.selection, place.middle = (
                None,
                min(max(place.middle + by * showing.REACH * 3 // 2, 0), len(text)),
            )
        elif unit in ("start", "end"):
            place.select(Selection(words.resized(text, place.selected.span, unit == "end", by)))
        return self._view(place, request)

    def confirm(self, request: Record) -> Record:
        place = self._place(request)
        if place.selected.span not in place.draft.labels.checked:
            self._session.decide(edits.confirm(place.draft, place.selected))
        place.lead_on()
        return self._view(place, request)

    def choose(self, request: Record) -> Record:
        place, number = self._place(request), expect(request.get("choice"), int)
        choices = showing.choices(place.draft, place.selected)
        if number not in range(1, len(choices) + 1):
            raise InputError("There is no such runner-up.")
        link = edits.set_speaker if place.selected.is_quotation else edits.relink
        return self._decide(
            link(place.draft, place.selected.span, choices[number - 1].target), place, request
        )

    def detach(self, request: Record) -> Record:
        place = self._place(request)
        return self._decide(edits.detach(place.draft, place.selected), place, request)

    def add(self, request: Record) -> Record:
        place = self._place(request)
        return self._decide(edits.add(place.draft, _mention(place)), place, request)

    def remove(self, request: Record) -> Record:
        place = self._place(request)
        decision, place.selection = edits.remove(place.draft, place.selected), Selection(place.selected.span)
        return self._decide(decision, place, request)

    def resize(self, request: Record) -> Record:
        place = self._place(request)
        span = _mention(place)
        new = words.resized(
            place.draft.document.text, span, request.get("unit") == "end", _direction(request)
        )
        if new == span:
            raise InputError("The mention cannot be resized that way.")
        place.select(Selection(new))
        return self._decide(edits.resize(place.draft, span, new), place, request)

    def move(self, request: Record) -> Record:
        place = self._place(request)
        return self._decide(
            edits.move(place.draft, _mention(place), _target(place.draft, request)), place, request
        )

    def merge(self, request: Record) -> Record:
        place = self._place(request)
        return self._decide(
            edits.merge(place.draft, _mention(place), _target(place.draft, request)), place, request
        )

    def split(self, request: Record) -> Record:
        place = self._place(request)
        return self._decide(edits.split(place.draft, _mention(place)), place, request)

    def speaker(self, request: Record) -> Record:
        """It is that of the quotation around the selection. Words outside any become one."""
        place = self._place(request)
        draft, (start, end) = place.draft, place.selected.span
        around = [span for span in draft.labels.speakers if span[0] <= start and end <= span[1]]
        if not around and (draft.chain_of((start, end)) is not None or (start, end) in draft.pronouns):
            raise InputError("This is in no quotation. Choose one, or the words that are spoken.")
        place.selection = Selection(max(around, default=(start, end)), True)
        return self._decide(
            edits.set_speaker(draft, place.selected.span, _target(draft, request)), place, request
        )

    def done(self, request: Record) -> Record:
        place = self._place(request)
        return self._decide(edits.mark_done(place.draft), place, request)

    def undo(self, request: Record) -> Record:
        """The view goes to what was undone."""
        undone = self._session.undo()
        is_here = request.get("document") == undone.document
        place = self._place(request if is_here else {"document": undone.document})
        if span := undone.checked or next(iter(undone.mentions), None):
            place.select(Selection(span, span in place.draft.labels.speakers))
        return self._view(place, request)

    def _decide(self, decision: Decision, place: _Place, request: Record) -> Record:
        self._session.decide(decision)
        return self._view(place, request)

    def _place(self, request: Record) -> _Place:
        draft = self._session.draft(expect(request.get("document"), str))
        middle, doubt = optional(request.get("middle"), int), optional(request.get("doubt"), int)
        place = _Place(draft, None, middle or 0, -1 if doubt is None else doubt)
        if request.get("span") is not None:
            span = _span(draft, request["span"])
            place.selection = Selection(
                span, bool(request.get("quotation")) and span in draft.labels.speakers
            )
        return place

    def _view(self, place: _Place, request: Record) -> Record:
        draft, selection, standing = place.draft, place.selection, self._session.decisions.standing
        passage = showing.passage_around(draft.document.text, place.middle)
        query = optional(request.get("query"), str) or ""
        near = selection.span[0] if selection and request.get("picking") else None
        return {
            "place": {
                "document": draft.document.id,
                "middle": place.middle,
                "doubt": place.doubt,
                "span": selection and selection.span,
                "quotation": selection and selection.is_quotation,
            },
            "passage": passage,
            "language": language_code(draft.document.text),
            "length": len(draft.document.text),
            "text": showing.passage_html(draft, passage, selection),
            "selection": selection and showing.facts(draft, selection),
            "chains": showing.chain_list(draft, query, near),
            "occurrences": [] if near is None else list(showing.occurrences(draft, query, near)),
            "unchecked": len(navigation.unchecked(draft)),
            "done": draft.labels.done,
            "last": standing[-1].summary if standing else None,
            "decisions": len(standing),
        }


def _target(draft: Draft, request: Record) -> edits.Target:
    target = request.get("target")
    return target - 1 if type(target) is int else _words(draft, target)


def _words(draft: Draft, value: object) -> Offsets:
    span = _span(draft, value)
    if span in draft.labels.mentions or span in draft.pronouns:
        return span
    if not (whole := words.whole_words(draft.document.text, span)):
        raise InputError("There are no words there.")
    return whole


def _span(draft: Draft, value: object) -> Offsets:
    if (span := offsets_of(value))[1] > len(draft.document.text):
        raise ShapeError("the span is not within the text")
    return span


def _mention(place: _Place) -> Offsets:
    if place.selected.is_quotation:
        raise InputError("Choose a mention first.")
    return place.selected.span


def _direction(request: Record) -> int:
    return 1 if expect(request.get("by"), int) > 0 else -1
