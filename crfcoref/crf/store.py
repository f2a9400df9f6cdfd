"""A stage's two files in a model folder: its templates, and its weights as plain arrays."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from crfcoref.arrays import Array
from crfcoref.crf.crf import Crf
from crfcoref.crf.index import KeyIndex
from crfcoref.crf.projection import ProjectedCrf, Projection, in_steps
from crfcoref.crf.templates import Templates
from crfcoref.errors import ModelError, TemplateError


def damaged(path: Path, cause: object) -> ModelError:
    return ModelError(f"{path}: the model is damaged ({cause}). Reinstall it, or train it again.")


def read_arrays(path: Path) -> dict[str, Array]:
    """Read an .npz file whole, which checks its checksums. It never unpickles."""
    try:
        with path.open("rb") as file:
            return dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
    except OSError as error:
        raise damaged(path, error.strerror) from error
    except (BadZipFile, EOFError, RuntimeError, ValueError, zlib.error) as error:
        raise damaged(path, "it is not a whole archive of plain arrays") from error


def stage_files(folder: Path, stage: str) -> tuple[Path, Path]:
    return folder / "templates" / f"{stage}.tpl", folder / "weights" / f"{stage}.npz"


def save_crf(crf: Crf, folder: Path, stage: str) -> None:
    templates, weights = stage_files(folder, stage)
    for path in (templates, weights):
        path.parent.mkdir(parents=True, exist_ok=True)
    templates.write_text(crf.templates.text, encoding="utf-8")
    np.savez_compressed(
        weights,
        labels=np.array(crf.labels),
        keys=crf.index.keys,
        multipliers=crf.index.multipliers,
        transitions=crf.transitions,
        templates=np.array(zlib.crc32(str(crf.templates).encode())),
        **_weight_arrays(crf.weights[1:].astype(np.float16)),
        **_projection_arrays(crf),
    )


def _weight_arrays(weights: Array) -> dict[str, Any]:
    """With many labels nearly all weights are 0, and the rest load far sooner on their own."""
    cells = np.flatnonzero(weights)
    if 8 * len(cells) >= weights.size:
        return {"weights": weights}
    return {"weights": weights.ravel()[cells], "gaps": np.diff(cells, prepend=0).astype(np.uint32)}


def _projection_arrays(crf: Crf) -> dict[str, Any]:
    if not isinstance(crf, ProjectedCrf):
        return {}
    inward, steps = in_steps(crf.projection.inward)
    return crf.projection._asdict() | {"inward": inward, "steps": steps}


def load_crf(folder: Path, stage: str, elsewhere: Mapping[Path, Path] | None = None) -> Crf:
    templates_path, path = stage_files(folder, stage)
    path = (elsewhere or {}).get(path, path)
    try:
        templates = Templates.read(templates_path)
    except TemplateError as error:
        raise damaged(folder, str(error).rstrip(".")) from error
    arrays = read_arrays(path)
    try:
        labels, keys, weights = arrays["labels"].tolist(), arrays["keys"], arrays["weights"]
        dense = "gaps" not in arrays
        if keys.dtype != np.int64 or (dense and weights.shape != (len(keys), len(labels))):
            raise ValueError
        index = KeyIndex(keys, arrays["multipliers"])
        crf = Crf(templates, labels, index, weights if dense else None, arrays["transitions"])
        if not dense:
            crf.weights[1:][np.divmod(arrays["gaps"].cumsum(dtype=np.int64), len(labels))] = weights
        if "inward" in arrays:
            arrays["inward"] = arrays["inward"] * arrays.get("steps", 1)
            crf = ProjectedCrf(crf, Projection(*(arrays[name] for name in Projection._fields)))
        unchanged = int(arrays["templates"]) == zlib.crc32(str(templates).encode())
    except (IndexError, KeyError, TypeError, ValueError) as error:
        raise damaged(path, "its arrays do not fit together") from error
    if not unchanged:
        raise ModelError(
            f"{templates_path}: these are not the templates that the weights were trained with. "
            f"Undo the edit, or retrain: crfcoref train {stage} CORPUS --templates FILE --base MODEL -o DIR"
        )
    return crf
