"""What a run has done so far, kept beside its output so that `--resume` need not do it again.

After a line with the run's settings, each document has a line of JSON and then the bytes of its results.
"""

from __future__ import annotations

import hashlib
import json
import logging
import pickle
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats.writing import Share
from crfcoref.outputs.drafts import hidden_name, home_of, naming

log = logging.getLogger(__name__)

FORMAT = 1
_SECONDS_WORTH_KEEPING = 30
_CODEC = ("utf-8", "surrogatepass")


def fingerprint(document: Document) -> str:
    """Return a digest of all that was read for a document, including its place in its file."""
    return hashlib.sha256(pickle.dumps(document)).hexdigest()[:32]


class Journal:
    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.entries = 0

    def recall(self, key: str) -> Share | InputError | None:
        """Return the next entry if it is whole and has this key. If not, it and all after it are dropped."""
        start = self.file.tell()
        try:
            found, id, error, parts = json.loads(self.file.readline())
            data = {ending: self.file.read(size) for ending, size, _ in parts}
            if found == key and all(zlib.crc32(data[ending]) == check for ending, _, check in parts):
                self.entries += 1
                return InputError(error) if error else (id, {e: data[e].decode(*_CODEC) for e in data})
        except (TypeError, ValueError):
            pass
        self.file.seek(start)
        self.file.truncate()
        return None

    def add(self, key: str, outcome: Share | InputError) -> None:
        id, files, error = ("", {}, str(outcome)) if isinstance(outcome, InputError) else (*outcome, None)
        data = {ending: content.encode(*_CODEC) for ending, content in files.items()}
        parts = [(ending, len(content), zlib.crc32(content)) for ending, content in data.items()]
        self.file.writelines([json.dumps([key, id, error, parts]).encode() + b"\n", *data.values()])
        self.entries += 1


@contextmanager
def journal_of(output: Path, settings: str, *, resume: bool) -> Iterator[Journal]:
    """Open a run's journal. It stays behind if the run stops early, and was long or asked to resume."""
    path, start = home_of(output) / hidden_name(output.resolve(), "resume"), time.monotonic()
    digest = hashlib.sha256(settings.encode(*_CODEC)).hexdigest()
    header = json.dumps({"format": FORMAT, "settings": digest}).encode() + b"\n"
    if not resume:
        path.unlink(missing_ok=True)
    try:
        path.touch(0o600)
    except OSError as error:
        error.filename = str(output)
        raise
    journal, keep = Journal(path.open("r+b")), path.stat().st_size > 0
    try:
        with naming(output), journal.file as file:
            if not keep:
                file.write(header)
                file.flush()
            elif file.readline() != header:
                raise InputError(
                    f"{output}: the run that stopped had another model, release or options. "
                    "Use the same, or start again without --resume."
                )
            yield journal
        keep = False
    except BaseException:
        keep |= journal.entries > 0 and (resume or time.monotonic() - start > _SECONDS_WORTH_KEEPING)
        if keep and not resume:
            log.warning("stopped early. To go on from here, add --resume to the same command.")
        raise
    finally:
        if not keep:
            path.unlink(missing_ok=True)
