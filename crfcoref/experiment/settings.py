"""What one run can be told. Each field is a key of the experiment's file, and says how its value is read."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from crfcoref.crf.tuning import SETTINGS, read_settings
from crfcoref.errors import TemplateError
from crfcoref.training.evaluation import GIVEN

EACH = "each"
CORPORA = ("train", "extra", "dev", "test")


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def _corpora(text: str) -> tuple[str, ...]:
    return tuple(quoted or bare for quoted, bare in re.findall(r'"([^"]+)"|(\S+)', text))


def _one_of(*choices: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return text.lower()

    return read


def _whole(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch("[0-9]{1,9}", text) or int(text) < least:
            raise ValueError(f"a whole number from {least}")
        return int(text)

    return read


def _size(text: str) -> int | float:
    """Return a count, or a share."""
    if re.fullmatch("[1-9][0-9]{0,8}", text):
        return int(text)
    if not (re.fullmatch(r"[0-9]+(\.[0-9]+)? ?%", text) and 0 < float(text[:-1]) <= 100):
        raise ValueError("a number of documents, or a share such as 25%")
    return float(text[:-1]) / 100


def _key(default: Any, read: Callable[[str], Any] = str) -> Any:
    return field(default=default, metadata={"read": read})


@dataclass(frozen=True)
class Setup:
    train: tuple[str, ...] = _key((), _corpora)
    extra: tuple[str, ...] = _key((), _corpora)
    dev: tuple[str, ...] = _key((), _corpora)
    test: tuple[str, ...] = _key((), _corpora)
    encoding: str = _key("utf-8")
    raw: str = _key("")
    cross_validation: int = _key(0, _whole(2))
    size: int | float = _key(1.0, _size)
    seed: int = _key(0, _whole(0))

    base: str = _key("en")
    folds: str = _key("")
    stages: tuple[str, ...] = _key((), _words)
    adapt: str = _key("no", _one_of("yes", "no"))
    templates: str = _key("")
    focus: tuple[str, ...] = _key((), _words)
    add: str = _key("")
    without: tuple[str, ...] = _key((), _words)
    best: int = _key(0, _whole(1))
    rank_by: str = _key("gain", _one_of("gain", "ratio"))
    fitting: tuple[str, ...] = ()
    """Lines for the template files, from the keys in `tuning.SETTINGS`."""

    linker: str = _key("")
    given: str = _key("text", _one_of(*GIVEN))
    mentions: str = _key("predict", _one_of("predict", "given"))
    match: str = _key("exact", _one_of("exact", "partial", "head"))
    singletons: str = _key("yes", _one_of("yes", "no"))

    tune: str = _key("")
    against: str = _key("")


READERS = {name: key.metadata["read"] for name, key in Setup.__dataclass_fields__.items() if key.metadata}
KEYS = (*READERS, *SETTINGS)


def fitting_line(key: str, text: str) -> str:
    line = f"#! {key} = {text}"
    try:
        read_settings(line)
    except TemplateError as error:
        raise ValueError("a number that a template file can take") from error
    return line
