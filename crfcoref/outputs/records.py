"""Digests of the names and bytes that we wrote, so that a file is the user's once it is edited.

Each is an extended attribute of its file, which adds nothing to a folder that a program may list.
Where the system has none, it is a line of a hidden file in that folder.
"""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

_ATTRIBUTE = "user.crfcoref"
_LEDGER = ".crfcoref-written"


def digest_of(file: Path, name: str = "") -> bytes:
    digest = hashlib.sha256(os.fsencode(name))
    with file.open("rb") as data:
        while block := data.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()[:32].encode()


class Records:
    def __init__(self) -> None:
        self._ledgers: dict[Path, set[bytes]] = {}

    def add(self, draft: Path, place: Path) -> None:
        digest = digest_of(draft, place.name)
        try:
            os.setxattr(draft, _ATTRIBUTE, digest)
        except (AttributeError, OSError):
            if digest not in self._ledger(place.parent):
                # A new folder is still a draft, and takes its ledger along when it is moved.
                with ((place if place.parent.is_dir() else draft).parent / _LEDGER).open("ab") as file:
                    file.write(digest + b"\n")

    def has(self, file: Path) -> bool:
        try:
            recorded = {os.getxattr(file, _ATTRIBUTE)}
        except (AttributeError, OSError):
            recorded = self._ledger(file.parent)
        return bool(recorded) and digest_of(file, file.name) in recorded

    def _ledger(self, folder: Path) -> set[bytes]:
        if folder not in self._ledgers:
            path = folder / _LEDGER
            self._ledgers[folder] = set(path.read_bytes().split() if path.is_file() else ())
        return self._ledgers[folder]
