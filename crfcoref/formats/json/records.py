"""The lines of a JSON Lines file as objects, and checked access to their values."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any, TypeVar

from crfcoref.formats.source import Line, Source
from crfcoref.limits import DEEPEST_NESTING, too_deep

Record = dict[str, Any]
T = TypeVar("T")

_TOO_DEEP = too_deep("this JSON is nested")
_KIND_NAMES = {
    dict: "an object",
    list: "a list",
    str: "a string",
    int: "a whole number",
    bool: "true or false",
}


class ShapeError(Exception):
    """A value is not what its field should hold. The reader adds the file, line and field."""


def record_lines(source: Source) -> Iterator[Line]:
    return (line for line in source.unchecked_lines() if not line[1].isspace())


def record_of(source: Source, number: int, line: str) -> Record:
    source.check(number, line)
    try:
        # Files that were joined have a byte order mark at each seam.
        record = json.loads(line.lstrip("\ufeff").rstrip())
    except json.JSONDecodeError as error:
        cause = f"not valid JSON at column {error.colno}: {error.msg}. Each line must hold one whole object."
        raise source.fault(number, cause) from None
    except RecursionError:
        raise source.fault(number, _TOO_DEEP) from None
    except ValueError:
        raise source.fault(number, "this JSON has a number that is too long") from None
    if not isinstance(record, dict):
        raise source.fault(number, 'each line must hold an object, such as {"id": "a", "text": "..."}')
    if _is_too_deep(record):
        raise source.fault(number, _TOO_DEEP)
    return record


def _is_too_deep(record: Record) -> bool:
    level: list[Any] = [record]
    for _ in range(DEEPEST_NESTING):
        members = chain.from_iterable(item.values() if type(item) is dict else item for item in level)
        if not (level := [member for member in members if type(member) in (dict, list)]):
            return False
    return True


def expect(value: object, kind: type[T]) -> T:
    if type(value) is not kind:
        raise ShapeError(f"expected {_KIND_NAMES[kind]}, not {dumps(value)[:40]}")
    return value


def optional(value: object, kind: type[T]) -> T | None:
    return None if value is None else expect(value, kind)


def list_of(value: object, kind: type[T]) -> list[T]:
    return [expect(item, kind) for item in optional(value, list) or ()]


dumps = json.JSONEncoder(ensure_ascii=False).encode


def as_line(*pieces: str) -> str:
    """Join and end an encoded object, escaping the characters that some tools take for line ends."""
    record = "".join([*pieces, "\n"])
    if not record.isascii():
        for character in "\x85\u2028\u2029":
            record = record.replace(character, f"\\u{ord(character):04x}")
    return record
