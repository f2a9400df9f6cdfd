"""The lines of a JSON Lines file as objects, and checked access to their values."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, TypeVar

from crfcoref.formats.source import Source

Record = dict[str, Any]
T = TypeVar("T")

_KIND_NAMES = {
    dict: "an object",
    list: "a list",
    str: "a string",
    int: "a whole number",
    bool: "true or false",
}


class ShapeError(Exception):
    """A value is not what its field should hold. The reader adds the file, line and field."""


def records(source: Source) -> Iterator[tuple[int, Record]]:
    for number, line in source.filled_lines():
        try:
            record = json.loads(line)
        except json.JSONDecodeError as error:
            cause = (
                f"not valid JSON at column {error.colno}: {error.msg}. Each line must hold one whole object."
            )
            raise source.fault(number, cause) from None
        except (RecursionError, ValueError):
            raise source.fault(
                number, "this JSON is nested too deeply, or has a number that is too long"
            ) from None
        if not isinstance(record, dict):
            raise source.fault(number, 'each line must hold an object, such as {"id": "a", "text": "..."}')
        yield number, record


def expect(value: object, kind: type[T]) -> T:
    if type(value) is not kind:
        raise ShapeError(f"expected {_KIND_NAMES[kind]}, not {dumps(value)[:40]}")
    return value


def optional(value: object, kind: type[T]) -> T | None:
    return None if value is None else expect(value, kind)


def list_of(value: object, kind: type[T]) -> list[T]:
    return [expect(item, kind) for item in optional(value, list) or ()]


dumps = json.JSONEncoder(ensure_ascii=False).encode


def as_line(record: str) -> str:
    """End an encoded object, escaping the characters that some tools take for line ends."""
    if not record.isascii():
        for character in "\x85\u2028\u2029":
            record = record.replace(character, f"\\u{ord(character):04x}")
    return record + "\n"
