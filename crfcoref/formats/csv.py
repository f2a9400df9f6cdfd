"""CSV with a document a row. The columns are the fields of JSON Lines; annotations are cells of JSON."""

from __future__ import annotations

import csv
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from tempfile import TemporaryFile

from crfcoref.document import Document
from crfcoref.errors import suggestion
from crfcoref.formats.cells import as_row, unguarded
from crfcoref.formats.json import lines as jsonl
from crfcoref.formats.json.decoding import ANNOTATIONS
from crfcoref.formats.json.records import Record
from crfcoref.formats.source import Attempt, Line, Source
from crfcoref.limits import LONGEST_LINE

_DELIMITERS = ",;\t|"
_TITLE_LINES = 10
"""How far down the header may stand."""

render = jsonl.render


def attempts(source: Source) -> Iterator[Attempt]:
    csv.field_size_limit(LONGEST_LINE)
    lines = source.unchecked_lines()
    top = list(islice(lines, _TITLE_LINES))
    if not any(line.strip() for _, line in top):
        return
    at, delimiter, names = _header(top, source)
    rows = csv.reader((line for _, line in chain(top[at:], lines)), delimiter=delimiter, strict=True)
    while True:
        line = at + rows.line_num + 1
        try:
            row = next(rows, None)
        except csv.Error as error:
            # Past a stray quotation mark, nothing tells where the next row starts.
            raise source.fault(line, f"the quotation marks of this row do not pair up ({error})") from None
        if row is None:
            return
        if "".join(row).strip():
            yield partial(_document, names, row, source, line)


def _header(top: list[Line], source: Source) -> tuple[int, str, list[str]]:
    """Return the header's line, delimiter and names: those under which the text's column shows."""
    wanted = {name.lower(): name for name in (source.options.text_field, source.options.id_field)}
    seen: list[list[str]] = []
    for number, line in top:
        source.check(number, line)
        for delimiter in _DELIMITERS if line.strip() else ():
            names = [name.strip() for name in next(csv.reader([line], delimiter=delimiter))]
            for lower, name in wanted.items():
                if name not in names:
                    names = [name if other.lower() == lower else other for other in names]
            seen.append(names)
            if source.options.text_field in names:
                if repeated := [name for name in names if name and names.count(name) > 1]:
                    raise source.fault(number, f'two columns are named "{repeated[0]}"')
                return number, delimiter, names
    names, name = max(seen[: len(_DELIMITERS)], key=len), source.options.text_field
    raise source.fault(
        next(number for number, line in top if line.strip()),
        f'no column "{name}".{suggestion(name, names)} Name one with --text-field; '
        f"the header has: {', '.join(names)[:200]}",
    )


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
    with TemporaryFile("w+", encoding="utf-8", errors="surrogatepass", newline="\n") as lines:
        for share in shares:
            names.update((name, None) for name, value in json.loads(share).items() if value != [])
            lines.write(share)
        lines.seek(0)
        yield as_row(names)
        yield from (as_row(map(json.loads(line).get, names)) for line in lines)
