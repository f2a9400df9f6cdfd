"""Two ways into the fitting of any stage: settings in its template file, and a look at its data."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from crfcoref.arrays import Array
from crfcoref.crf.examples import Examples
from crfcoref.errors import TemplateError, TrainingError

_REGIME = ("l1", "l2", "iterations")
PROJECTION_SETTINGS = ("units", "epochs", "dropout")
SETTINGS = (*_REGIME, *PROJECTION_SETTINGS, "threshold")
_COUNTS = ("iterations", "units", "epochs")
Observer = Callable[[Examples, Sequence[str] | Array], None]

_SETTING = re.compile(r"#!\s*(\w+)\s*=\s*(\d{1,9}(?:\.\d+)?(?:e-\d+)?)\s*(?:#.*)?")
_observer: ContextVar[Observer | None] = ContextVar("observer", default=None)


def read_settings(text: str, source: object = "templates") -> dict[str, Any]:
    """Read the lines like "#! l2 = 5" of a template file. To CRF++ they are comments."""
    settings: dict[str, Any] = {}
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.startswith("#!"):
            match = _SETTING.fullmatch(line)
            if not match or match[1] not in SETTINGS:
                raise TemplateError(
                    f"{source}:{number}: expected one of {', '.join(SETTINGS)} and a number, "
                    'as in "#! l2 = 5".'
                )
            name, value = match[1], float(match[2])
            if name in _COUNTS and not (value >= 1 and value.is_integer()):
                raise TemplateError(f"{source}:{number}: {name} must be a whole number from 1.")
            if name in ("dropout", "threshold") and value >= 1:
                raise TemplateError(f"{source}:{number}: {name} must be below 1.")
            settings[name] = int(value) if name in _COUNTS else value
    return settings


@lru_cache(maxsize=64)
def threshold_of(text: str, default: float) -> float:
    """Return a template file's threshold. Tagging asks on every call, so the file is read only once."""
    return read_settings(text).get("threshold", default)


def before_fitting(examples: Examples, answers: Sequence[str] | Array) -> dict[str, Any]:
    """Show the data to the observer, if any. Return the settings that replace the stage's own."""
    if observer := _observer.get():
        observer(examples, answers)
    settings = read_settings(examples.templates.text)
    if settings.get("l1") and not isinstance(answers[0], str):
        raise TrainingError('this stage is a ranker, which takes "l2" but no "l1".')
    return {name: value for name, value in settings.items() if name in _REGIME}


@contextmanager
def observing(observer: Observer) -> Iterator[None]:
    token = _observer.set(observer)
    try:
        yield
    finally:
        _observer.reset(token)
