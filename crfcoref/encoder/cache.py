"""Where prepared encoders and kept encodings lie, and what a prepared encoder's folder holds."""

from __future__ import annotations

import os
from pathlib import Path

from crfcoref.errors import ModelError

CACHE_VARIABLE, FOLDER_VARIABLE = "CRFCOREF_CACHE", "CRFCOREF_ENCODER"
GRAPH, TOKENIZER, DIGEST = "graph.onnx", "tokenizer.json", "digest.txt"
FORMAT = 1
"""Of prepared encoders and kept encodings. Another format's files are left alone and made anew."""


def cache_folder(kind: str) -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or Path.home() / ".cache" / "crfcoref") / f"{kind}-{FORMAT}"


def damaged_copy(folder: Path) -> ModelError:
    return ModelError(f"{folder}: this prepared encoder is damaged. Delete the folder, and it is made anew.")
