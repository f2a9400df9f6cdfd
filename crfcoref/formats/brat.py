"""brat's standoff files: NAME.ann points into NAME.txt.

Spans joined by a coreference relation or an equivalence are a chain. A span of the type "Mention"
is a mention even when alone; a span of any other type is also an entity.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from crfcoref.document import Chain, Document, Entity, Mention, Span
from crfcoref.errors import InputError
from crfcoref.formats.grid import mention_of
from crfcoref.formats.groups import connected
from crfcoref.formats.layout import Layout
from crfcoref.formats.source import Line, Source
from crfcoref.formats.standoff import countings

MENTION = "Mention"

_TEXT_BOUND = re.compile(r"(T\S*)\s+(\S+)\s+(\d{1,18}\s+\d{1,18}(?:\s*;\s*\d{1,18}\s+\d{1,18})*)(?:\s+(.*))?")
_COREFERENCE = re.compile(r"coref|anaph|anteced|refers|ident|equiv|alias|same", re.IGNORECASE)
_ESCAPED_BREAK = re.compile(r"\\[rn]")
_OTHER_KINDS = ("R", "*", "E", "A", "M", "N", "#")
_CHAIN_ATTRIBUTES = {"EntityType": "type", "Gender": "gender"}


@dataclass(slots=True, eq=False)
class BratLayout(Layout):
    lines: list[str] = field(default_factory=list)


def read(source: Source) -> Iterator[Document]:
    text, lines, spans = _fitting_text(source)
    document = Document(text, source.stem)
    entities = (
        Entity(span.start, span.end, span.text, type) for type, span in spans.values() if type != MENTION
    )
    document.entities = sorted(entities, key=lambda entity: (entity.start, entity.end))
    chain_of = {}
    for ids in connected(spans, _links(lines, spans, source)):
        if len(ids) > 1 or spans[ids[0]][0] == MENTION:
            chain = Chain(sorted((spans[id][1] for id in ids), key=lambda span: (span.start, span.end)))
            chain.type = next((spans[id][0] for id in ids if spans[id][0] != MENTION), None)
            chain_of.update(dict.fromkeys(ids, chain))
            document.chains.append(chain)
    for _, line in lines:
        match line.split():
            case [id, name, target, value] if (
                id[0] == "A" and name in _CHAIN_ATTRIBUTES and target in chain_of
            ):
                setattr(chain_of[target], _CHAIN_ATTRIBUTES[name], value)
    document.chains.sort(key=lambda chain: chain.mentions[0].start)
    yield BratLayout(source, lines=[line for _, line in lines]).attach(document)


def _fitting_text(source: Source) -> tuple[str, list[Line], dict[str, tuple[str, Mention]]]:
    """Return the text, counted so that every span has the words it claims, the lines, and the spans."""
    errors = []
    for text in countings(source.companion(source.path.with_suffix(".txt"))):
        lines = list(_unwrapped(source.filled_lines(), text))
        try:
            return text, lines, dict(_text_bounds(lines, text, source))
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _unwrapped(lines: Iterable[Line], text: str) -> Iterator[Line]:
    """Put each span on one line. Scripts copy its line breaks, escape them, or stop at the first."""
    rest: list[str] = []
    for number, line in lines:
        line = line.strip()
        if rest and line == rest[0]:
            del rest[0]
            continue
        rest = []
        if match := _TEXT_BOUND.fullmatch(line):
            found = " ".join(piece.text for piece in _pieces(match[3], text))
            first, *others = [part.strip() for part in re.split(r"[\r\n]", found) if part.strip()] or [""]
            claimed = _ESCAPED_BREAK.sub(" ", match[4] or "").split()
            if others and claimed in (first.split(), found.split()):
                line = line[: match.start(4)] + " ".join(found.split())
                rest = others if claimed == first.split() else []
        yield number, line


def _pieces(offsets: str, text: str) -> list[Span]:
    pairs = (map(int, pair.split()) for pair in offsets.split(";"))
    return [Span(start, end, text[start:end]) for start, end in pairs]


def _text_bounds(lines: list[Line], text: str, source: Source) -> Iterator[tuple[str, tuple[str, Mention]]]:
    for number, line in lines:
        if line.startswith("MENTION\t"):
            raise source.fault(number, "this is LitBank's format, not brat's. Read it with --from litbank.")
        if line.startswith(_OTHER_KINDS):
            continue
        if not (match := _TEXT_BOUND.fullmatch(line)):
            raise source.fault(number, 'expected a span, as in "T1<tab>Person 0 4<tab>Mara"')
        pieces = _pieces(match[3], text)
        found = " ".join(piece.text for piece in pieces)
        if (
            any(not piece.start <= piece.end <= len(text) for piece in pieces)
            or found.split() != (match[4] or "").split()
        ):
            raise source.fault(
                number, f'the text has "{found[:40]}" at {match[3]}, not "{(match[4] or "")[:40]}"'
            )
        yield match[1], (match[2], mention_of(_joined_over_lines(pieces, text), text))


def _joined_over_lines(pieces: Iterable[Span], text: str) -> list[Span]:
    """A span cannot hold a line break, so brat cuts it there. Undo that."""
    joined: list[Span] = []
    for piece in sorted(pieces, key=lambda piece: piece.start):
        gap = text[joined[-1].end : piece.start] if joined else ""
        if gap.isspace() and ("\n" in gap or "\r" in gap):
            start = joined.pop().start
            piece = Span(start, piece.end, text[start : piece.end])
        joined.append(piece)
    return joined


def _links(
    lines: list[Line], spans: dict[str, tuple[str, Mention]], source: Source
) -> Iterator[tuple[str, str]]:
    for number, line in lines:
        id, type, *arguments = [*line.split(), ""]
        if id[0] in "R*" and _COREFERENCE.search(type):
            members = [argument.rpartition(":")[2] for argument in arguments if argument]
            if unknown := [member for member in members if member not in spans]:
                raise source.fault(number, f'there is no span "{unknown[0]}"')
            yield from ((members[0], member) for member in members[1:])


def files(document: Document) -> dict[str, str]:
    layout = BratLayout.unchanged(document)
    lines = layout.lines if layout else _lines(document)
    return {".ann": "".join(f"{line}\n" for line in lines), ".txt": document.text}


def _lines(document: Document) -> list[str]:
    bounds: list[str] = []
    attributes: list[str] = []
    links = []

    def add_span(type: str, pieces: Iterable[Span]) -> str:
        runs = [
            run
            for piece in pieces
            for run in re.compile(r"[^\r\n]+").finditer(document.text, piece.start, piece.end)
        ]
        offsets = ";".join(f"{run.start()} {run.end()}" for run in runs)
        bounds.append(f"T{len(bounds) + 1}\t{_name(type)} {offsets}\t{' '.join(run[0] for run in runs)}")
        return f"T{len(bounds)}"

    for entity in document.entities:
        add_span(entity.type or "Entity", [entity])
    for chain in document.chains:
        ids = [
            add_span(MENTION, mention.parts or [mention])
            for mention in chain.mentions
            if mention.text.strip()
        ]
        if len(ids) > 1:
            links.append(f"*\tCoreference {' '.join(ids)}")
        for name, attribute in _CHAIN_ATTRIBUTES.items():
            if ids and (value := getattr(chain, attribute)):
                attributes.append(f"A{len(attributes) + 1}\t{name} {ids[0]} {_name(value)}")
    return bounds + links + attributes


def _name(label: str) -> str:
    return "_".join(label.split())
