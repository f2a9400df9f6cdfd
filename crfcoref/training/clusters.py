"""Word clusters, from the input vectors of a pretrained encoder with a byte-level vocabulary (RoBERTa's)."""

from __future__ import annotations

import json
import struct
from pathlib import Path

import numpy as np

from crfcoref.arrays import Floats

_SIZES = {"cluster": 1000, "family": 100}
_WORD_START = "Ġ"


def word_clusters(encoder: Path) -> dict[str, dict[str, int]]:
    """Cluster the whole words of the encoder in a folder with vocab.json and model.safetensors."""
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import normalize

    pieces = json.loads((encoder / "vocab.json").read_text("utf-8"))
    words = {
        piece[1:]: row
        for piece, row in pieces.items()
        if piece.startswith(_WORD_START) and piece[1:].isascii()
    }
    vectors = _word_vectors(encoder / "model.safetensors")[list(words.values())]
    vectors = normalize(PCA(128, random_state=0).fit_transform(normalize(vectors)))
    found = {
        name: KMeans(size, n_init=1, max_iter=30, random_state=0).fit_predict(vectors)
        for name, size in _SIZES.items()
    }
    return {name: dict(zip(words, (groups + 1).tolist(), strict=True)) for name, groups in found.items()}


def _word_vectors(path: Path) -> Floats:
    with path.open("rb") as file:
        (size,) = struct.unpack("<Q", file.read(8))
        header = json.loads(file.read(size))
    entry = next(entry for name, entry in header.items() if name.endswith("word_embeddings.weight"))
    return np.memmap(path, "<f4", "r", 8 + size + entry["data_offsets"][0], tuple(entry["shape"]))
