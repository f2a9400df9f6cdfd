"""What a model's card says of its origin: the sources of each stage, their licences, and its scores."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from crfcoref.coref.linkers import NAMES
from crfcoref.corpora.manifest import read_manifest
from crfcoref.document import Document
from crfcoref.formats.layout import Layout
from crfcoref.model import Model
from crfcoref.scoring import Scores
from crfcoref.training.corpora import bundled, stated_source
from crfcoref.training.evaluation import percentages
from crfcoref.training.stages import groups_of

Entry = dict[str, Any]

_UNKNOWN = "not known"
_SAMPLE = {"name": "sample", "source": "crfcoref's own texts, model-labelled", "licence": "MIT"}


def record_training(
    model: Model, trained: Mapping[str, Sequence[Document]], *, adapted: bool = False
) -> None:
    """Credit the trained stages to the corpora. Unless they were adapted, drop their earlier sources."""
    kept = []
    for entry in model.about.get("sources", []):
        if adapted or "stages" not in entry:
            kept.append(entry)
        elif stages := [stage for stage in entry["stages"] if stage not in trained]:
            kept.append(entry | {"stages": stages})
    groups = groups_of(trained)
    credited: dict[str, Entry] = {}
    for stage, documents in trained.items():
        for entry in origins(documents):
            credited.setdefault(json.dumps(entry), entry | {"stages": []})["stages"].append(stage)
    kept += credited.values()
    model.about["sources"] = kept
    # Every later stage reads the front end's output.
    scores = {} if "syntax" in groups else model.about.get("scores", {})
    stale = {*groups, *(NAMES if {"coref", "linkers"}.intersection(groups) else ())}
    model.about["scores"] = {
        name: entry for name, entry in scores.items() if name.partition(":")[0] not in stale
    }


def record_scores(model: Model, scores: Mapping[str, Scores], dev: Sequence[Document]) -> None:
    corpus = ", ".join(entry["name"] for entry in origins(dev))
    model.about["scores"] = model.about.get("scores", {}) | {
        name: {"corpus": corpus, "documents": len(dev), "figures": percentages(own)}
        for name, own in scores.items()
    }


def origins(documents: Sequence[Document]) -> list[Entry]:
    """Return an entry for each corpus. A card is passed on with its model, so it holds no whole path."""
    folders: dict[tuple[Path | None, bool], list[Path | None]] = {}
    own_files = {corpus.folder for corpus in read_manifest().values()}
    for document in documents:
        path = document.layout.source.path if isinstance(document.layout, Layout) else None
        home = path and _home(path.absolute(), own_files)
        folders.setdefault((home, document.labelling == "model"), []).append(path)
    entries: dict[str, Entry] = {}
    for (folder, modelled), files in folders.items():
        entry = _known(folder) if folder else {"name": "documents given in Python", "licence": _UNKNOWN}
        if folder and not entry:
            name = files[0].name if files[0] and len(set(files)) == 1 else folder.resolve().name
            entry = {"name": name, "licence": _UNKNOWN}
        if modelled:
            entry = entry | {"name": f"{entry['name']}, model-labelled"}
        entries.setdefault(entry["name"], entry | {"documents": 0})["documents"] += len(files)
    return list(entries.values())


def _home(file: Path, public: set[str]) -> Path:
    """Return a file's folder, unless the file is a public corpus by itself."""
    return file if f"{file.parent.name}/{file.name}" in public else file.parent


def _known(folder: Path) -> Entry:
    if stated := stated_source(folder):
        return stated | {"licence": stated.get("licence", _UNKNOWN)}
    if folder.resolve() == bundled("corpora/sample").resolve():
        return _SAMPLE
    for name, corpus in read_manifest().items():
        _, found, within = f"{folder.as_posix()}/".rpartition(f"/{corpus.folder}/")
        if found:
            # A layer of a corpus is named, but not the folder of a single document.
            name += f"/{layer}" if (layer := within.rstrip("/")) in corpus.paths.values() else ""
            return {"name": name, "source": corpus.source, "commit": corpus.commit, "licence": corpus.licence}
    return {}
