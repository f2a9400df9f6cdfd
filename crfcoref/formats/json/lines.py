"""The toolkit's own JSON Lines: a document a line, with character offsets."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from crfcoref.document import Document
from crfcoref.errors import suggestion
from crfcoref.formats.json import encoding
from crfcoref.formats.json.decoding import ANNOTATIONS, Decoder
from crfcoref.formats.json.foreign import chains_in_characters, take_clusters
from crfcoref.formats.json.records import Record, ShapeError, as_line, dumps, record_lines, record_of
from crfcoref.formats.layout import Layout
from crfcoref.formats.source import Attempt, ReadOptions, Source


@dataclass(slots=True, eq=False)
class JsonLayout(Layout):
    numeric_id: float | None = None
    sentences: list[tuple[int, int]] = field(default_factory=list)
    """A document has no other place for sentences that come without tokens."""


def attempts(source: Source) -> Iterator[Attempt]:
    return (partial(_parsed, source, *line) for line in record_lines(source))


def _parsed(source: Source, line: int, content: str) -> Document:
    record = record_of(source, line, content)
    if source.options.text_field not in record and _holds_token_lists(record):
        # The neural resolvers' files often have this format's ending.
        from crfcoref.formats.json import clusters

        return clusters.document_from(record, source, line)
    return document_from(record, source, line)


def _holds_token_lists(record: Record) -> bool:
    sentences = record.get("sentences")
    return isinstance(sentences, list) and not any(isinstance(item, dict) for item in sentences)


def document_from(record: Record, source: Source, line: int) -> Document:
    options = source.options
    named = options.id_field != ReadOptions().id_field
    id = _field(record, options.id_field, "--id-field", source, line, required=named)
    if isinstance(id, list | dict | bool):
        raise source.fault(line, f'"{options.id_field}" should be a string or a number, not {dumps(id)[:40]}')
    if id is not None:
        source = source.within(str(id))
    if source.document in options.texts:
        record.setdefault(options.text_field, options.texts[str(id)])
    text = _field(record, options.text_field, "--text-field", source, line, required=True)
    if not isinstance(text, str):
        raise source.fault(line, f'"{options.text_field}" should be a string, not {dumps(text)[:40]}')
    layout = JsonLayout(source, line)
    if isinstance(id, int | float):
        layout.numeric_id = id
    document = Document(text, f"{source.name}:{line}" if id is None else str(id))
    del record[options.text_field]
    if options.id_field == "id":
        record.pop("id", None)
    if "chains" not in record and not options.foreign_fields:
        try:
            document.chains = chains_in_characters(take_clusters(record), text)
        except ShapeError as error:
            raise source.fault(line, str(error)) from None
    _read_annotations(record, document, layout)
    document.fields = record
    return layout.attach(document)


def _field(record: Record, name: str, option: str, source: Source, line: int, *, required: bool) -> object:
    if required and name not in record:
        fields = ", ".join(record) or "none"
        cause = (
            f'no field "{name}".{suggestion(name, record)} Name one with {option}; this line has: {fields}'
        )
        raise source.fault(line, cause)
    return record.get(name)


def _read_annotations(record: Record, document: Document, layout: JsonLayout) -> None:
    """Move the annotations from the record to the document."""
    decoder = Decoder(document)
    for name in ANNOTATIONS:
        if name not in record:
            continue
        try:
            value = decoder.decode(name, record[name])
        except ShapeError as error:
            if layout.source.options.foreign_fields:
                continue
            raise layout.source.fault(layout.line, f'in "{name}": {error}') from None
        del record[name]
        if name == "sentences":
            layout.sentences = [(sentence.start, sentence.end) for sentence in value]
        else:
            setattr(document, name, value)
    if document.tokens is not None:
        layout.token_lines = [layout.line] * len(document.tokens)


def render(document: Document, number: int, *, with_tokens: bool = False) -> str:
    """Return the document's line. It has the tokens if they are asked for, or came with the input."""
    members = list(encoding.members(document, _sentences(document)))
    given = isinstance(document.layout, Layout) and document.layout.token_lines
    if document.tokens is not None and (with_tokens or given):
        members += [', "tokens": ', encoding.tokens(document.tokens)]
    return _line(document, members, ANNOTATIONS)


def render_resolved(document: Document, number: int, *, threshold: float | None) -> str:
    """Return a line with the document's rewritten text and the edits that made it."""
    resolved = dumps(document.resolved(threshold=threshold))
    edits = encoding.edits(document.edits(threshold=threshold))
    return _line(document, [', "resolved": ', resolved, ', "edits": ', edits], ("resolved", "edits"))


def _sentences(document: Document) -> list[tuple[int, int]]:
    if document.tokens is None and isinstance(document.layout, JsonLayout):
        return document.layout.sentences
    return [(sentence.start, sentence.end) for sentence in document.sentences]


def _line(document: Document, members: list[str], names: tuple[str, ...]) -> str:
    numeric = document.layout.numeric_id if isinstance(document.layout, JsonLayout) else None
    record = {
        "id": numeric if numeric is not None and str(numeric) == document.id else document.id,
        "text": document.text,
    }
    for name, value in document.fields.items():
        record[f"input_{name}" if name in ("id", "text", *names) else name] = value
    return as_line(dumps(record)[:-1], *members, "}")
