"""A pretrained checkpoint, from Hugging Face or a folder, and its conversion into what tagging loads."""

from __future__ import annotations

import hashlib
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import huggingface_hub as hub
import numpy as np
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from crfcoref.arrays import Floats
from crfcoref.encoder.cache import DIGEST, FOLDER_VARIABLE, GRAPH, TOKENIZER
from crfcoref.encoder.graph import build_graph, longest_input
from crfcoref.encoder.settings import KNOWN, Settings, usual_layers
from crfcoref.errors import ModelError

log = logging.getLogger(__name__)

_CONFIG, _WEIGHTS = "config.json", "model.safetensors"
_FILES = (_CONFIG, TOKENIZER, _WEIGHTS)
_KINDS = ("bert", "roberta", "xlm-roberta", "camembert")
_OWN_COPY = f"set {FOLDER_VARIABLE} to a folder that holds its {', '.join(_FILES)}"


def source_of(name: str, revision: str | None) -> Path:
    if Path(name).is_dir():
        return Path(name)
    return _download(name, revision or (KNOWN[name].revision if name in KNOWN else None))


def _download(name: str, revision: str | None) -> Path:
    """Return the folder of a checkpoint in Hugging Face's cache, fetching what that lacks."""
    try:
        cached = [hub.try_to_load_from_cache(name, file, revision=revision) for file in _FILES]
    except ValueError:
        raise ModelError(
            f"{name}: no such folder, nor a name on Hugging Face. Correct it, or {_OWN_COPY}."
        ) from None
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    # The client raises the errors of whichever HTTP library its release uses.
    try:
        urls = [hub.hf_hub_url(name, file, revision=revision) for file in _FILES]
        size = sum(hub.get_hf_file_metadata(url).size or 0 for url in urls)
    except Exception as error:
        raise ModelError(
            f"cannot get the encoder {name} from Hugging Face ({_first_line(error)}). It is needed once: "
            f"check the name and the network, or {_OWN_COPY}."
        ) from error
    log.warning("downloading the encoder %s from Hugging Face (%s MB, once)", name, f"{size / 1e6:,.0f}")
    try:
        paths = [hub.hf_hub_download(name, file, revision=revision) for file in _FILES]
    except Exception as error:
        raise ModelError(
            f"the download of {name} broke off ({_first_line(error)}). Run the command again, or {_OWN_COPY}."
        ) from error
    return Path(paths[0]).parent


def _first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")


def new_settings(source: Path, layers: int | None) -> Settings:
    with _reading(source):
        config = _config(source)
        return Settings.of_new_model(_layers(source, config, layers), longest_input(config))


def _layers(source: Path, config: dict[str, Any], wanted: int | None) -> int:
    available = config["num_hidden_layers"]
    if wanted is not None and not 1 <= wanted <= available:
        raise ModelError(f"{source}: cannot run {wanted} layers of this encoder, which has {available}.")
    return wanted or usual_layers(available)


def convert(source: Path, target: Path, layers: int | None) -> None:
    """Write a checkpoint's graph and tokenizer, and a digest of the weights and pieces that are used."""
    with _reading(source):
        config = _config(source)
        graph, digest = _graph(config, source / _WEIGHTS, _layers(source, config, layers))
        tokenizer = Tokenizer.from_str((source / TOKENIZER).read_text("utf-8-sig"))
        pieces = sorted(tokenizer.compile().get_vocab().items())
    digest.update(json.dumps(pieces).encode())
    (target / GRAPH).write_bytes(graph)
    tokenizer.save(str(target / TOKENIZER))
    (target / DIGEST).write_text(digest.hexdigest()[:16], "ascii")


@contextmanager
def _reading(source: Path) -> Iterator[None]:
    for file in _FILES:
        if not (source / file).is_file():
            raise ModelError(f"{source}: an encoder's folder needs {', '.join(_FILES)}, but has no {file}.")
    try:
        yield
    except (KeyError, SafetensorError, TypeError, ValueError) as error:
        raise ModelError(
            f"{source}: the encoder is damaged or incomplete ({_first_line(error)}). "
            "Delete it and get it again."
        ) from error


def _config(source: Path) -> dict[str, Any]:
    config = json.loads((source / _CONFIG).read_text("utf-8-sig"))
    usual = config.get("hidden_act") == "gelu" and config.get("position_embedding_type") in ("absolute", None)
    if config["model_type"] not in _KINDS or not usual or longest_input(config) < Settings.window:
        raise ModelError(
            f"{source}: cannot run this {config['model_type']} model. Choose a standard one of the kinds "
            f"{', '.join(_KINDS)}, which reads at least {Settings.window} pieces at a time."
        )
    return config


def _graph(config: dict[str, Any], path: Path, layers: int) -> tuple[bytes, Any]:
    digest = hashlib.sha256()
    with safe_open(path, "numpy") as tensors:
        names = {_plain_name(name): name for name in tensors.keys()}  # noqa: SIM118

        def weight(name: str) -> Floats:
            values = tensors.get_tensor(names[name]).astype(np.float32, copy=False)
            digest.update(values.data)
            return values

        return build_graph(config, weight, layers), digest


def _plain_name(name: str) -> str:
    """Checkpoints with a task's head prefix their names, and old ones call a norm's weights otherwise."""
    name = name.removeprefix("roberta.").removeprefix("bert.")
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")
