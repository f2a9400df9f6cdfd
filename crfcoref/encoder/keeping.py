"""Encodings kept on disk between training runs. Tagging keeps none."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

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


def kept_or_new(encoder: Encoder, window: Window, encode: Callable[[Window], Encoded]) -> Encoded:
    if not _keeping.get():
        return encode(window)
    name = hashlib.sha256(np.concatenate([list(map(len, window)), *window]).data).hexdigest()[:24]
    path = cache_folder("encodings") / f"{encoder.digest}-{encoder.settings.attended or 'all'}" / name
    with suppress(EOFError, OSError, ValueError), path.open("rb") as file:
        return Encoded(*(np.load(file) for _ in Encoded._fields))
    encoded, scratch = encode(window), path.with_suffix(f".{os.getpid()}")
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
    return encoded
