"""The public corpora that the toolkit knows, with their pinned commits."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from crfcoref.errors import InputError, suggestion

ROOT_VARIABLE = "CRFCOREF_CORPORA"


class Repository(NamedTuple):
    source: str
    commit: str
    paths: dict[str, str]


@dataclass(frozen=True, slots=True)
class PublicCorpus:
    folder: str
    """Its place under the folder of all corpora. Text without labels is a single file."""
    holds: str
    source: str
    """A git repository."""
    commit: str
    licence: str
    paths: dict[str, str]
    """The files and folders to take from the repository, each with its place in `folder`.

    The matches of a pattern with "*" keep their names, within that place.
    """
    data: str | None = None
    """What to read in `folder`; None if no reader takes this corpus."""
    format: str | None = None
    more: list[dict[str, Any]] = field(default_factory=list)
    """Further repositories, each with its source, commit and paths."""
    prepare: str | None = None
    """The name of what makes the corpus from those files."""
    has: str = "."
    """A path in `folder` that tells a whole copy from one that an earlier release fetched."""

    @property
    def repositories(self) -> list[Repository]:
        return [Repository(self.source, self.commit, self.paths), *(Repository(**one) for one in self.more)]

    def is_in(self, root: Path) -> bool:
        return (root / self.folder / self.has).exists()


def corpora_root() -> Path:
    return Path(os.environ.get(ROOT_VARIABLE) or Path.home() / ".cache" / "crfcoref" / "corpora")


def read_manifest(path: Path | None = None) -> dict[str, PublicCorpus]:
    path = path or Path(__file__).with_name("manifest.json")
    try:
        entries = json.loads(path.read_text(encoding="utf-8-sig"))
        return {name: PublicCorpus(**entry) for name, entry in entries.items()}
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: not a manifest of corpora: {error}") from None


def corpus_named(name: str, manifest: dict[str, PublicCorpus]) -> PublicCorpus:
    if name not in manifest:
        raise InputError(f'no corpus named "{name}".{suggestion(name, manifest)} See: crfcoref corpus list')
    return manifest[name]
