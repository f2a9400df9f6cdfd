"""Short names for contents, which tell whether a kept result still holds."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from pathlib import Path


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def digest_of_files(paths: Iterable[Path]) -> str:
    """A folder counts with all that is in it."""
    files = (file for path in paths for file in (path, *sorted(path.rglob("*"))) if file.is_file())
    return digest(*(hashlib.sha256(file.read_bytes()).digest() for file in files))
