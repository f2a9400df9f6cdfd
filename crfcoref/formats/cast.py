"""A cast list's file: JSON, or the table of characters as someone has corrected it."""

from __future__ import annotations

import json
from pathlib import Path

from crfcoref.coref.cast import Character, index_cast, name_key
from crfcoref.errors import InputError
from crfcoref.formats.characters import ALIAS_SEPARATOR
from crfcoref.formats.layout import locate
from crfcoref.formats.registry import FORMATS
from crfcoref.formats.source import ReadOptions, Source


def read_cast(path: str | Path) -> list[Character]:
    """Read characters with a "name", and optionally "aliases" and "gender"."""
    path = Path(path)
    cast = _from_table(path) if path.suffix.lower() in (".csv", ".tsv") else _from_json(path)
    try:
        index_cast(cast)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return cast


def _from_json(path: Path) -> list[Character]:
    try:
        return [Character(**entry) for entry in json.loads(path.read_bytes())]
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not JSON: {error.msg}.") from error
    except (TypeError, UnicodeDecodeError) as error:
        example = '[{"name": "Jane Eyre", "aliases": ["Jane"], "gender": "feminine"}]'
        raise InputError(f"{path}: a cast is a UTF-8 list such as {example}.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _from_table(path: Path) -> list[Character]:
    """Rows with the same name are one character."""
    cast: dict[str, Character] = {}
    options = ReadOptions(text_field="name", foreign_fields=True, text_advice="A cast needs one")
    for row in FORMATS["csv"].read(Source(path, path.name, options)):
        name, cells = row.text.strip(), {key.lower(): str(value) for key, value in row.fields.items()}
        aliases = filter(None, map(str.strip, cells.get("aliases", "").split(ALIAS_SEPARATOR.strip())))
        try:
            same = cast.get(name_key(name)) or Character(name)
            gender = same.gender or cells.get("gender", "").strip().lower() or None
            cast[name_key(name)] = Character(same.name, [*same.aliases, *aliases], gender)
        except InputError as error:
            raise InputError(f"{locate(row)}: {error}") from error
    return list(cast.values())
