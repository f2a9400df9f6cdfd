"""CSV with a document a row. The columns are the fields of JSON Lines; annotations are cells of JSON."""

from __future__ import annotations

import csv
import json
import logging
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats.cells import as_row, unguarded
from crfcoref.formats.json import lines as jsonl
from crfcoref.formats.json.decoding import ANNOTATIONS
from crfcoref.formats.json.records import Record
from crfcoref.formats.source import GZIP, Attempt, Line, Source
from crfcoref.limits import LONGEST_LINE
from crfcoref.outputs.drafts import spool

log = logging.getLogger(__name__)

_DELIMITERS = ",;\t|"
_TITLE_LINES = 10
"""How far down the header may stand."""
_SAMPLE_LINES = 100
_LONE_MARK = re.compile(r'[^\t"\r\n]"[^\t"\r\n]')
"""A program that puts cells in quotation marks never writes this."""

render = jsonl.render


def attempts(source: Source) -> Iterator[Attempt]:
    csv.field_size_limit(LONGEST_LINE)
    lines = source.unchecked_lines()
    top = list(islice(lines, _SAMPLE_LINES))
    if not any(line.strip() for _, line in top):
        return
    at, delimiter, names = _header(top[:_TITLE_LINES], source)
    sample = "".join(line for _, line in top)
    unquoted = '""' not in sample and _LONE_MARK.search(sample) is not None
    for line, row in _Rows(chain(top[at:], lines), delimiter, len(names), unquoted, source):
        if isinstance(row, InputError):
            yield partial(_fail, row)
        elif "".join(row).strip():
            yield partial(_document, names, row, source, line)


def _fail(error: InputError) -> Document:
    raise error


class _Rows:
    """A table's rows, each with its line. A stray quotation mark costs at most its own row.

    Tabs part two kinds of table: one quotes its cells as CSV does, and in the other a mark is just text.
    """

    def __init__(
        self, lines: Iterator[Line], delimiter: str, width: int, unquoted: bool, source: Source
    ) -> None:
        self._lines, self._delimiter, self._width, self._source = lines, delimiter, width, source
        self._unquoted = unquoted
        self._again: deque[Line] = deque()
        """The lines that a stray mark had swallowed."""
        self._taken: list[Line] = []

    def __iter__(self) -> Iterator[tuple[int, list[str] | InputError]]:
        while first := self._again.popleft() if self._again else next(self._lines, None):
            number, line = first
            self._taken = [first]
            if '"' not in line or (self._unquoted and self._is_bare_row(line) and not line.count('"') % 2):
                yield number, self._split(line)
            elif (row := self._quoted()) is not None:
                yield number, row
            else:
                self._again.extend(self._taken[1:])
                cause = "the quotation marks of this row do not pair up"
                yield (
                    number,
                    self._split(line) if self._is_bare_row(line) else self._source.fault(number, cause),
                )

    def _quoted(self) -> list[str] | None:
        try:
            row = next(csv.reader(self._feed(), delimiter=self._delimiter, strict=True))
        except csv.Error:
            return None
        filled = [line for _, line in self._taken if line.strip()]
        if len(self._taken) > 1 and len(row) > self._width:
            return None
        if len(filled) > 1 and all(map(self._is_bare_row, filled)):
            if self._width > 1:
                return None
            log.warning(
                "%s:%d: quotation marks make one row of %d lines",
                self._source,
                self._taken[0][0],
                len(self._taken),
            )
        return row

    def _feed(self) -> Iterator[str]:
        yield self._taken[0][1]
        # Only the last of the swallowed lines may open a long cell, so that none is parsed many times.
        for line in () if self._again else self._lines:
            self._taken.append(line)
            yield line[1]

    def _split(self, line: str) -> list[str]:
        return line.rstrip("\r\n").split(self._delimiter)

    def _is_bare_row(self, line: str) -> bool:
        return self._delimiter == "\t" and line.count("\t") == self._width - 1


def _header(top: list[Line], source: Source) -> tuple[int, str, list[str]]:
    """Return the header's line, delimiter and names: those under which the text's column shows."""
    wanted = {name.lower(): name for name in (source.options.text_field, source.options.id_field)}
    seen: list[list[str]] = []
    tabbed = source.name.lower().removesuffix(GZIP).endswith(".tsv")
    for number, line in top:
        source.check(number, line)
        for delimiter in (
            sorted(_DELIMITERS, key=lambda mark: tabbed and mark != "\t") if line.strip() else ()
        ):
            names = [name.strip() for name in next(csv.reader([line], delimiter=delimiter))]
            for lower, name in wanted.items():
                if name not in names:
                    names = [name if other.lower() == lower else other for other in names]
            seen.append(names)
            above = [text for _, text in top[: number - 1]]
            if source.options.text_field in names and (
                source.options.id_field in names or _are_titles(above, line)
            ):
                if repeated := [name for name in names if name and names.count(name) > 1]:
                    raise source.fault(number, f'two columns are named "{repeated[0]}"')
                return number, delimiter, names
    cause = source.options.no_text_among(max(seen[: len(_DELIMITERS)], key=len))
    raise source.fault(next(number for number, line in top if line.strip()), cause)


def _are_titles(above: list[str], header: str) -> bool:
    """Tell whether the lines over a header are narrower than it. If not, it is a row under another one."""

    def width(line: str, delimiter: str) -> int:
        prose = line if ", " in header else line.replace(", ", " ")
        return len(next(csv.reader([prose.rstrip("\r\n" + delimiter)], delimiter=delimiter)))

    if marks := [mark for mark in _DELIMITERS if width(header, mark) > 1]:
        return all(width(line, mark) < width(header, mark) for line in above for mark in marks)
    # With one column, only a blank line tells a title from a header.
    is_apart = not (above and above[-1].strip())
    return is_apart and all(width(line, mark) <= 1 for line in above for mark in _DELIMITERS)


def _document(names: list[str], row: list[str], source: Source, line: int) -> Document:
    source.check(line, "".join(row))
    if any(names[len(row) :]) or "".join(row[len(names) :]).strip():
        raise source.fault(
            line,
            f"the row has {len(row)} columns, and the header {len(names)}. "
            "A cell that holds the delimiter needs quotation marks.",
        )
    record: Record = {
        name or f"column_{at}": unguarded(cell)
        for at, (name, cell) in enumerate(zip(names, row, strict=False), 1)
        if name or cell
    }
    if source.options.id_field in record:
        record[source.options.id_field] = record[source.options.id_field].strip() or None
    for name in record.keys() & set(ANNOTATIONS) - {source.options.text_field}:
        with suppress(RecursionError, ValueError):
            record[name] = json.loads(record[name] or "null")
    return jsonl.document_from(record, source, line)


def join(shares: Iterable[str]) -> Iterator[str]:
    """Turn lines of JSON into rows. They wait in a file, as the last line may still bring a new column."""
    names = dict.fromkeys(("id", "text"))
    with spool() as lines:
        for share in shares:
            names.update((name, None) for name, value in json.loads(share).items() if value != [])
            lines.write(share.encode(errors="surrogatepass"))
        lines.seek(0)
        yield as_row(names)
        yield from (as_row(map(json.loads(line).get, names)) for line in lines)
