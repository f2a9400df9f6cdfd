"""Parquet with a document a row. The columns are the fields of JSON Lines, with annotations as nested lists.

The user's other columns become fields that JSON can hold. Their cells also travel as Arrow's own bytes,
so that Parquet gets them back with their types.
"""

from __future__ import annotations

import json
import math
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from datetime import date, time, timedelta
from functools import partial
from itertools import groupby
from typing import IO, Any

import pyarrow as pa
from pyarrow import parquet

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats.json import lines as jsonl
from crfcoref.formats.json.decoding import ANNOTATIONS
from crfcoref.formats.json.records import Record, dumps
from crfcoref.formats.source import Attempt, Source
from crfcoref.outputs.drafts import spool

_ROWS_READ = 256
_GROUP_CHARACTERS = 4_000_000
"""Of JSON, for each row group that is written."""
_BUFFER = 1 << 20
_UNFIT = (pa.ArrowException, OverflowError, TypeError, UnicodeError)

render = jsonl.render


@dataclass(slots=True, eq=False)
class ParquetLayout(jsonl.JsonLayout):
    schema: bytes = b""
    cells: bytes = b""
    as_read: Record = field(default_factory=dict)


def attempts(source: Source) -> Iterator[Attempt]:
    options, number = source.options, 0
    with source.binary() as data:
        if not data.seekable():
            raise InputError(f"{source}: Parquet cannot be read from a pipe. Name the file.")
        try:
            file = parquet.ParquetFile(data, buffer_size=_BUFFER, pre_buffer=False)
            if options.text_field not in (names := file.schema_arrow.names):
                raise InputError(f"{source}: {options.no_text_among(names)}")
            others = [name for name in names if name not in (options.text_field, "text", "id", *ANNOTATIONS)]
            schema = pa.schema(map(file.schema_arrow.field, others))
            described = schema.serialize().to_pybytes()
            for batch in file.iter_batches(_ROWS_READ, use_threads=False):
                cells = batch.select(others).cast(_decoded(schema))
                for at, row in enumerate(_rows(batch)):
                    number += 1
                    own = cells.slice(at, 1).serialize().to_pybytes() if others else b""
                    yield partial(_document, row, source, number, described, own)
        except (pa.ArrowException, KeyError, OSError, OverflowError, ValueError) as error:
            cause = " ".join(str(error).split())[:200]
            raise InputError(f"{source}: this is no Parquet file, or it is damaged ({cause})") from None


def _decoded(schema: Any) -> Any:
    """A row's bytes cannot hold its column's dictionary."""
    return pa.schema(f.with_type(f.type.value_type) if pa.types.is_dictionary(f.type) else f for f in schema)


def _rows(batch: Any) -> list[Record]:
    # Python's times end at microseconds.
    coarse = (
        f.with_type(pa.timestamp("us", f.type.tz)) if pa.types.is_timestamp(f.type) else f
        for f in batch.schema
    )
    return batch.cast(pa.schema(coarse), safe=False).to_pylist()


def _document(row: Record, source: Source, number: int, schema: bytes, cells: bytes) -> Document:
    if isinstance(text := row[source.options.text_field], bytes):
        row[source.options.text_field] = source.decoded(text, number)
    record = {name: _plain(value, sparse=name in ANNOTATIONS) for name, value in row.items()}
    document = jsonl.document_from(record, source, number)
    known = (getattr(document.layout, member.name) for member in fields(jsonl.JsonLayout))
    document.layout = layout = ParquetLayout(*known)
    layout.schema, layout.cells, layout.as_read = schema, cells, dict(document.fields)
    return document


def _plain(value: Any, *, sparse: bool = False) -> Any:
    """Return a value as JSON can hold it. `sparse` drops the nulls that stand for absent fields."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return {k: _plain(v, sparse=sparse) for k, v in value.items() if not (sparse and v is None)}
    if isinstance(value, list | tuple):
        return [_plain(item, sparse=sparse) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return value.total_seconds()
    return b64encode(value).decode() if isinstance(value, bytes) else str(value)


def annex(document: Document) -> str:
    """Return what follows a document's line of JSON: its row's cells, and which of them still hold."""
    layout = document.layout
    if not (isinstance(layout, ParquetLayout) and layout.cells):
        return ""
    fields, ours = document.fields, ("resolved", "edits")
    same = [n for n, value in layout.as_read.items() if n in fields and fields[n] == value and n not in ours]
    return f"{json.dumps([same, b64encode(layout.schema).decode()])}\n{b64encode(layout.cells).decode()}"


def pack(shares: Iterable[str], file: IO[bytes]) -> None:
    """Write one file. The rows wait on disk, as the last may still bring a column or widen a type."""
    types: dict[str, Any] = dict.fromkeys(("id", "text"), pa.null())
    mixed: set[str] = set()
    with spool() as waiting:
        sizes = []
        for rows in _groups(shares):
            table = _table(rows, mixed)
            for column in table.schema:
                pair = (
                    pa.schema([(column.name, t)]) for t in (types.get(column.name, pa.null()), column.type)
                )
                try:
                    types[column.name] = pa.unify_schemas(list(pair), promote_options="permissive")[0].type
                except _UNFIT:
                    mixed.add(column.name)
            start = waiting.tell()
            with pa.ipc.new_stream(waiting, table.schema) as stream:
                stream.write_table(table)
            sizes.append(waiting.tell() - start)
        # Parquet has no place for an object without fields.
        mixed |= {name for name, type in types.items() if "struct<>" in str(type)}
        mixed |= {name for name in ("id", "text") if not sizes}
        schema = pa.schema((name, pa.string() if name in mixed else type) for name, type in types.items())
        waiting.seek(0)
        with parquet.ParquetWriter(file, schema) as writer:
            for size in sizes:
                table = pa.ipc.open_stream(waiting.read(size)).read_all()
                writer.write_table(
                    pa.table([_fitted(table, column, mixed) for column in schema], schema=schema)
                )


def _groups(shares: Iterable[str]) -> Iterator[list[list[str]]]:
    """Yield runs of rows that have the same cells of their own. A row is its line and its annex's two."""
    for _, alike in groupby((share.split("\n") for share in shares), lambda row: row[1]):
        rows, size = [], 0
        for row in alike:
            rows.append(row)
            if (size := size + sum(map(len, row))) >= _GROUP_CHARACTERS:
                yield rows
                rows, size = [], 0
        if rows:
            yield rows


def _table(rows: list[list[str]], mixed: set[str]) -> Any:
    """A column whose values have no one type is written as text, and added to `mixed`."""
    records = [json.loads(row[0]) for row in rows]
    columns = dict.fromkeys(name for record in records for name in record)
    if rows[0][1]:
        names, described = json.loads(rows[0][1])
        schema = pa.ipc.read_schema(pa.py_buffer(b64decode(described)))
        plain = _decoded(schema)
        cells = pa.Table.from_batches(pa.ipc.read_record_batch(b64decode(row[2]), plain) for row in rows)
        cells = cells.combine_chunks().cast(schema)
        columns |= {name: cells[name] for name in names if name in schema.names}
    for name in [name for name, column in columns.items() if column is None]:
        values = [record.get(name) for record in records]
        try:
            columns[name] = pa.array(values)
        except _UNFIT:
            columns[name] = _as_text(values)
            mixed.add(name)
    return pa.table(columns)


def _fitted(table: Any, column: Any, mixed: set[str]) -> Any:
    if column.name not in table.schema.names:
        return pa.nulls(len(table), column.type)
    values = table[column.name]
    if values.type == column.type:
        return values
    if column.name in mixed:
        return _as_text(map(_plain, values.to_pylist()))
    return pa.array(values.to_pylist(), column.type)


def _as_text(values: Iterable[Any]) -> Any:
    texts = (value if value is None or isinstance(value, str) else dumps(value) for value in values)
    # JSON may bring half of a surrogate pair. One sign in its place keeps the offsets.
    return pa.array([text and text.encode(errors="replace").decode() for text in texts], pa.string())
