"""Encodings kept on disk between training runs. Tagging keeps none."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

import numpy as np

from crfcoref.encoder.cache import CACHE_VARIABLE, cache_folder
from crfcoref.encoder.encoder import Encoder
from crfcoref.encoder.windows import Encoded, Window
from crfcoref.errors import TrainingError

_keeping = ContextVar("keeping", default=False)


@contextmanager
def keeping_encodings() -> Iterator[None]:
    token = _keeping.set(True)
    try:
        yield
    finally:
        _keeping.reset(token)


def is_keeping() -> bool:
    return _keeping.get()


def kept_or_new(
    encoder: Encoder, encode: Callable[[Sequence[Window]], list[Encoded]], windows: Sequence[Window]
) -> list[Encoded]:
    folder = cache_folder("encodings") / f"{encoder.digest}-{encoder.settings.attended or 'all'}"
    paths = [folder / _name(window) for window in windows]
    found = {path: encoded for path in paths if (encoded := _read(path))}
    missing = {path: window for path, window in zip(paths, windows, strict=True) if path not in found}
    for path, encoded in zip(missing, encode(list(missing.values())), strict=True):
        _write(path, encoded)
        found[path] = encoded
    return [found[path] for path in paths]


def _name(window: Window) -> str:
    return hashlib.sha256(np.concatenate([list(map(len, window)), *window]).data).hexdigest()[:24]


def _read(path: Path) -> Encoded | None:
    with suppress(EOFError, OSError, ValueError), path.open("rb") as file:
        return Encoded(*(np.load(file) for _ in Encoded._fields))
    return None


def _write(path: Path, encoded: Encoded) -> None:
    scratch = path.with_suffix(f".{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch.open("wb") as file:
            for values in encoded:
                np.save(file, values)
        scratch.replace(path)
    except OSError as error:
        raise TrainingError(
            f"{path.parent}: cannot keep the encodings ({error.strerror or error}). "
            f"To keep them elsewhere, set {CACHE_VARIABLE}."
        ) from error
