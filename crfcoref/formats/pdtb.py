"""The Penn Discourse Treebank's pipe files: a relation a line, with offsets into a raw text.

Version 2 has 48 fields and version 3 has 34. Both are read here, and version 3 is written.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from crfcoref.document import Document, Offsets, Relation, Span
from crfcoref.errors import InputError
from crfcoref.formats.layout import Layout
from crfcoref.formats.source import STANDARD_STREAM, Source
from crfcoref.formats.standoff import countings, cuts_word, fits
from crfcoref.formats.treebank import tokens_for

_OFFSETS = re.compile(r"\s*(\d{1,18})\.\.(\d{1,18})\s*")
_ANNOTATION_FOLDERS = ("gold", "ann", "pipe", "pipes")


@dataclass(frozen=True, slots=True)
class Version:
    width: int
    span_fields: tuple[int, int, int]
    """The connective's, Arg1's and Arg2's offsets."""
    sense_fields: tuple[int, ...]
    text_fields: tuple[int, ...] = ()
    """The words at those offsets, where the version repeats them."""


VERSION_2 = Version(48, (3, 22, 32), (11, 12, 13, 14), (5, 24, 34))
VERSION_3 = Version(34, (1, 14, 20), (8, 9, 11, 12))


@dataclass(slots=True, eq=False)
class PdtbLayout(Layout):
    rows: list[list[str]] = field(default_factory=list)


@dataclass(slots=True)
class _Entry:
    line: int
    type: str
    senses: list[str]
    offsets: list[list[Offsets]]
    """Of the connective, Arg1 and Arg2."""


def main_files(files: list[Path]) -> list[Path]:
    marked = [file for file in files if file.suffix == ".pipe"]
    return marked or [file for file in files if _mirrored_raw(file)] or files


def read(source: Source) -> Iterator[Document]:
    raw = source.companion(_raw_path(source))
    rows = {number: line.strip().split("|") for number, line in source.filled_lines()}
    entries = [_entry(row, source, line) for line, row in rows.items()]
    text = min(countings(raw), key=lambda text: len(_misfits(entries, text)))
    _check_fit(entries, text, source, raw)
    document = Document(text, source.stem, tokens_for(raw, text))
    for entry in entries:
        connective, arg1, arg2 = ([document.span(*pair) for pair in pairs] for pairs in entry.offsets)
        sense, *others = entry.senses or [""]
        document.relations.append(Relation(connective, sense, arg1, arg2, entry.type, others))
    yield PdtbLayout(source, rows=list(rows.values())).attach(document)


def _raw_path(source: Source) -> Path:
    path, given = source.path, source.options.raw
    if given and not given.is_dir():
        return given
    if given:
        places = [given / source.name, given / path.parent.name / path.name, given / path.name]
    else:
        places = [] if path == STANDARD_STREAM else [path, *filter(None, [_mirrored_raw(path)])]
    for place in places:
        for candidate in (place, place.with_suffix(".txt"), place.with_suffix("")):
            if candidate.is_file() and candidate.resolve() != path.resolve():
                return candidate
    raise InputError(f"{source}: its raw text is neither beside it nor in a raw/ folder. Name it with --raw.")


def _mirrored_raw(path: Path) -> Path | None:
    """Return the file's place in the `raw` folder that stands beside a corpus's folder of annotations."""
    path = path.absolute()
    for folder in path.parents:
        if folder.name.lower() in _ANNOTATION_FOLDERS and folder.with_name("raw").is_dir():
            return folder.with_name("raw") / path.relative_to(folder)
    return None


def _entry(row: Sequence[str], source: Source, line: int) -> _Entry:
    # Tools drop empty fields from the end and add their own, so the place of the offsets tells the version.
    in_second = any(_OFFSETS.match(row[at]) for at in VERSION_2.span_fields if at < len(row))
    version = VERSION_2 if in_second else VERSION_3
    if len(row) <= max(version.span_fields):
        raise source.fault(line, f"the row has {len(row)} fields; PDTB 2 has 48 and PDTB 3 has 34")

    def offsets(item: str) -> Offsets:
        match = _OFFSETS.fullmatch(item)
        if not match or int(match[1]) > int(match[2]):
            raise source.fault(line, f'"{item}" should be a start and an end, as in "10..25"')
        return int(match[1]), int(match[2])

    spans = [[offsets(item) for item in row[at].split(";") if item.strip()] for at in version.span_fields]
    senses = [sense for at in version.sense_fields if (sense := row[at].strip())]
    return _Entry(line, row[0].strip(), senses, spans)


def _misfits(entries: Sequence[_Entry], text: str) -> list[tuple[_Entry, Offsets]]:
    return [
        (entry, (start, end))
        for entry in entries
        for pairs in entry.offsets
        for start, end in pairs
        if not fits(text, start, end)
    ]


def _check_fit(entries: Sequence[_Entry], text: str, source: Source, raw: Source) -> None:
    """Annotators slip on an argument's edge now and then. On most edges, it is another text."""
    misfits = _misfits(entries, text)
    mostly = 2 * len(misfits) > sum(len(pairs) for entry in entries for pairs in entry.offsets)
    for entry, (start, end) in misfits:
        if end > len(text):
            raise source.fault(
                entry.line, f"{start}..{end} is past the end of {raw}, at {len(text)} characters"
            )
        if mostly or ((start, end) in entry.offsets[0] and cuts_word(text, start, end)):
            raise source.fault(
                entry.line, f'{start}..{end} does not fit {raw}, which has "{text[start:end][:40]}" there'
            )


def files(document: Document, version: Version = VERSION_3) -> dict[str, str]:
    layout = PdtbLayout.unchanged(document)
    if layout and all(len(row) == version.width for row in layout.rows):
        rows = layout.rows
    else:
        rows = [_row(relation, version) for relation in document.relations]
    return {".pipe": "".join("|".join(row) + "\n" for row in rows), ".txt": document.text}


def _row(relation: Relation, version: Version) -> list[str]:
    parts: tuple[list[Span], ...] = (relation.connective, relation.arg1, relation.arg2)
    row = [relation.type] + [""] * (version.width - 1)
    for at, spans in zip(version.span_fields, parts, strict=True):
        row[at] = ";".join(f"{span.start}..{span.end}" for span in spans)
    for at, spans in zip(version.text_fields, parts, strict=False):
        row[at] = " ".join(span.text for span in spans)
    for at, sense in zip(version.sense_fields, relation.senses, strict=False):
        row[at] = sense
    return [" ".join(cell.replace("|", " ").split()) for cell in row]
