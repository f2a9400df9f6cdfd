"""Word clusters, from the input vectors of a pretrained encoder."""

from __future__ import annotations

import json
import re
import struct
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from crfcoref.arrays import Floats
from crfcoref.crf.labels import code

MULTILINGUAL = "FacebookAI/xlm-roberta-base", ("tokenizer.json", "model.safetensors")
_SIZES = {"cluster": 1000, "family": 100}
_WORD_START, _SPACE = "Ġ", "▁"
_MOST_PIECES = 3
_SAMPLE = 40_000


def word_clusters(encoder: Path) -> dict[str, dict[str, int]]:
    """Cluster the whole words of a byte-level encoder (RoBERTa), in a folder with its vocab.json."""
    pieces = json.loads((encoder / "vocab.json").read_text("utf-8"))
    words = {
        piece[1:]: row
        for piece, row in pieces.items()
        if piece.startswith(_WORD_START) and piece[1:].isascii()
    }
    return _clusters(
        list(words), _word_vectors(encoder / "model.safetensors")[list(words.values())], len(words)
    )


def spelled_clusters(encoder: Path, words: Iterable[str], own: str) -> dict[str, dict[str, int]]:
    """Cluster words by the mean of their pieces, for a multilingual encoder, which has few of them whole.

    The pieces that match the pattern `own` count as words too.
    """
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(encoder / "tokenizer.json")).compile()
    whole = (piece.lstrip(_SPACE) for piece in tokenizer.get_vocab() if re.fullmatch(own, piece))
    space, spellings = tokenizer.get_vocab()[_SPACE], {}
    for word in sorted({*words, *whole}):
        pieces = [
            piece
            for piece in tokenizer.encode(word, add_special_tokens=False, padding=None).ids
            if piece != space
        ]
        if 0 < len(pieces) <= _MOST_PIECES:
            spellings[word] = pieces
    ordered = sorted(spellings, key=lambda word: (len(spellings[word]), code(word) % 1009))
    table = np.asarray(_word_vectors(encoder / "model.safetensors"))
    return _clusters(ordered, np.stack([table[spellings[word]].mean(0) for word in ordered]), _SAMPLE)


def _clusters(words: list[str], vectors: Floats, sample: int) -> dict[str, dict[str, int]]:
    """The first `sample` words set the clusters' centres."""
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import normalize

    vectors = normalize(PCA(128, random_state=0).fit_transform(normalize(vectors)))
    found = {
        name: KMeans(size, n_init=1, max_iter=30, random_state=0).fit(vectors[:sample]).predict(vectors)
        for name, size in _SIZES.items()
    }
    return {name: dict(zip(words, (groups + 1).tolist(), strict=True)) for name, groups in found.items()}


def _word_vectors(path: Path) -> Floats:
    with path.open("rb") as file:
        (size,) = struct.unpack("<Q", file.read(8))
        header = json.loads(file.read(size))
    entry = next(entry for name, entry in header.items() if name.endswith("word_embeddings.weight"))
    return np.memmap(path, "<f4", "r", 8 + size + entry["data_offsets"][0], tuple(entry["shape"]))
