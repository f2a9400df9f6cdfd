"""Which encoder a model reads, and where its prepared copy is. The extra's libraries load on first use."""

from __future__ import annotations

import hashlib
import logging
import os
import re
import tempfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from crfcoref.encoder.cache import CACHE_VARIABLE, DIGEST, FOLDER_VARIABLE, cache_folder, damaged_copy
from crfcoref.encoder.settings import Settings
from crfcoref.errors import ModelError

log = logging.getLogger(__name__)

_EXTRA = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")


@dataclass(frozen=True)
class Encoder:
    name: str
    """Its name on Hugging Face, or the folder that it came from."""
    revision: str | None
    """Its commit on Hugging Face."""
    digest: str
    """Tells its weights and pieces from any others."""
    settings: Settings
    folder: Path
    """The prepared copy."""
    attending: bool = True
    """Whether any stage that will run is expected to read its attention."""

    @classmethod
    def named(cls, name: str, layers: int | None = None) -> Encoder:
        """Return the encoder of that name or folder for a new model, preparing it on its first use.

        ":N" after the name overrides `layers`.
        """
        _check_extra()
        from crfcoref.encoder.checkpoint import new_settings, source_of

        if match := re.fullmatch(r"(.+):(\d{1,9})", name):
            name, layers = match[1], int(match[2])
        if Path(name).is_dir():
            name = str(Path(name).resolve())
        source = source_of(name, None)
        return cls._prepared(name, None if Path(name).is_dir() else source.name, new_settings(source, layers))

    @classmethod
    def of_card(cls, entry: Mapping[str, Any]) -> Encoder:
        """Return the encoder that a model was trained with, from the user's folder if there is one."""
        _check_extra()
        name, revision, own = entry["name"], entry.get("revision"), os.environ.get(FOLDER_VARIABLE)
        if own and not Path(own).is_dir():
            raise ModelError(f"{FOLDER_VARIABLE} is {own}, which is no folder. Correct it or unset it.")
        settings = Settings(**{one.name: entry[one.name] for one in fields(Settings) if one.name in entry})
        encoder = cls._prepared(str(Path(own).resolve()) if own else name, revision, settings)
        if encoder.digest != entry["digest"]:
            raise ModelError(
                f"{encoder.name}: this is not the encoder that the model was trained with. Set "
                f"{FOLDER_VARIABLE} to a folder with that copy of {name}{', or unset it' * bool(own)}."
            )
        return replace(encoder, name=name)

    @classmethod
    def _prepared(cls, name: str, revision: str | None, settings: Settings) -> Encoder:
        folder = cache_folder("encoders") / _identity(name, revision, settings.layers)
        if not folder.exists():
            _prepare(name, revision, settings.layers, folder)
        try:
            return cls(name, revision, (folder / DIGEST).read_text("ascii"), settings, folder)
        except (OSError, ValueError) as error:
            raise damaged_copy(folder) from error

    def card(self) -> dict[str, Any]:
        entry = {"name": self.name, "revision": self.revision, "digest": self.digest} | asdict(self.settings)
        return {key: value for key, value in entry.items() if value is not None}


def _check_extra() -> None:
    if missing := [module for module in _EXTRA if not find_spec(module)]:
        raise ModelError(
            f'a model with an encoder needs the extra "accurate", and {missing[0]} is missing. '
            'In crfcoref\'s folder, run: pip install ".[accurate]"'
        )


def _identity(name: str, revision: str | None, layers: int | None) -> str:
    """A folder whose files change is prepared again."""
    files = sorted(filter(Path.is_file, Path(name).glob("*")))
    states = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    identity = repr((name, states, *filter(None, (revision, layers))))
    return f"{Path(name).name}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"


def _prepare(name: str, revision: str | None, layers: int | None, folder: Path) -> None:
    from crfcoref.encoder.checkpoint import convert, source_of

    source = source_of(name, revision)
    log.warning("preparing the encoder %s in %s (once)", name, folder)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
            (new := Path(scratch, "new")).mkdir()
            convert(source, new, layers)
            new.rename(folder)
    except OSError as error:
        if not folder.exists():  # or else another process was quicker
            raise ModelError(
                f"{error.filename or folder}: cannot prepare the encoder ({error.strerror or error}). "
                f"To keep it elsewhere, set {CACHE_VARIABLE}."
            ) from error
