"""Which encoder a model reads, and where its prepared copy is. The extra's libraries load on first use."""

from __future__ import annotations

import hashlib
import logging
import os
import tempfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from crfcoref.errors import ModelError

log = logging.getLogger(__name__)

CACHE_VARIABLE, FOLDER_VARIABLE = "CRFCOREF_CACHE", "CRFCOREF_ENCODER"
GRAPH, TOKENIZER, DIGEST = "graph.onnx", "tokenizer.json", "digest.txt"
FORMAT = 1
"""Of prepared encoders and kept encodings. Another format's files are left alone and made anew."""

_EXTRA = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")


def cache_folder(kind: str) -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or Path.home() / ".cache" / "crfcoref") / f"{kind}-{FORMAT}"


@dataclass(frozen=True)
class Encoder:
    name: str
    """Its name on Hugging Face, or the folder that it came from."""
    digest: str
    """Tells its weights and pieces from any others."""
    folder: Path
    """The prepared copy."""

    @classmethod
    def named(cls, name: str) -> Encoder:
        """Return the encoder of that name or folder, preparing it if this is its first use."""
        if missing := [module for module in _EXTRA if not find_spec(module)]:
            raise ModelError(
                f'a model with an encoder needs the extra "accurate", and {missing[0]} is missing. '
                'In crfcoref\'s folder, run: pip install ".[accurate]"'
            )
        if Path(name).is_dir():
            name = str(Path(name).resolve())
        folder = cache_folder("encoders") / _identity(name)
        if not folder.exists():
            _prepare(name, folder)
        try:
            return cls(name, (folder / DIGEST).read_text("ascii"), folder)
        except (OSError, ValueError) as error:
            raise damaged_copy(folder) from error

    @classmethod
    def of_card(cls, entry: dict[str, str]) -> Encoder:
        """Return the encoder that a model was trained with, from the user's folder if there is one."""
        name, own = entry["name"], os.environ.get(FOLDER_VARIABLE)
        if own and not Path(own).is_dir():
            raise ModelError(f"{FOLDER_VARIABLE} is {own}, which is no folder. Correct it or unset it.")
        encoder = cls.named(own or name)
        if encoder.digest != entry["digest"]:
            raise ModelError(
                f"{encoder.name}: this is not the encoder that the model was trained with. Set "
                f"{FOLDER_VARIABLE} to a folder with that copy of {name}{', or unset it' * bool(own)}."
            )
        return cls(name, encoder.digest, encoder.folder)

    def card(self) -> dict[str, str]:
        return {"name": self.name, "digest": self.digest}


def damaged_copy(folder: Path) -> ModelError:
    return ModelError(f"{folder}: this prepared encoder is damaged. Delete the folder, and it is made anew.")


def _identity(name: str) -> str:
    """A folder whose files change is prepared again."""
    files = sorted(filter(Path.is_file, Path(name).glob("*")))
    states = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return f"{Path(name).name}-{hashlib.sha256(repr((name, states)).encode()).hexdigest()[:8]}"


def _prepare(name: str, folder: Path) -> None:
    from crfcoref.encoder.checkpoint import convert, download

    source = Path(name) if Path(name).is_dir() else download(name)
    log.warning("preparing the encoder %s in %s (once)", name, folder)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
            (new := Path(scratch, "new")).mkdir()
            convert(source, new)
            new.rename(folder)
    except OSError as error:
        if not folder.exists():  # or else another process was quicker
            raise ModelError(
                f"{error.filename or folder}: cannot prepare the encoder ({error.strerror or error}). "
                f"To keep it elsewhere, set {CACHE_VARIABLE}."
            ) from error
