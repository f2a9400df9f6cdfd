"""The public corpora that the toolkit knows, and fetching one at its pinned commit."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from crfcoref.errors import InputError, suggestion
from crfcoref.outputs.drafts import staged

ROOT_VARIABLE = "CRFCOREF_CORPORA"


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
    """The files and folders to take from the repository, each with its place in `folder`."""
    data: str | None = None
    """What to read in `folder`; None if no reader takes this corpus."""
    format: str | None = None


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


def fetch(corpus: PublicCorpus, root: Path) -> None:
    """Copy the corpus from its repository to its folder under `root`, whole or not at all."""
    target = root / corpus.folder
    if not corpus.paths:
        raise InputError(
            f"this corpus cannot be fetched with git. See {corpus.source}, and put it in {target}"
        )
    for place in (corpus.folder, *corpus.paths, *corpus.paths.values()):
        if Path(place).is_absolute() or ".." in Path(place).parts:
            raise InputError(f'the manifest\'s path "{place}" leads out of its folder')
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".clone-") as clone, staged(target) as draft:
        # Without blobs, only the files that are checked out are downloaded.
        _git(corpus, "clone", "--quiet", "--filter=blob:none", "--no-checkout", "--", corpus.source, clone)
        # Offsets count the files' own line endings.
        restore = ("-c", "core.autocrlf=false", "restore", f"--source={corpus.commit}", "--worktree")
        _git(corpus, "-C", clone, *restore, "--", *corpus.paths)
        for path, place in corpus.paths.items():
            (draft / place).parent.mkdir(parents=True, exist_ok=True)
            if (taken := Path(clone, path)).is_dir():
                shutil.copytree(
                    taken, draft / place, ignore=shutil.ignore_patterns(".git"), dirs_exist_ok=True
                )
            else:
                shutil.copyfile(taken, draft / place)


def _git(corpus: PublicCorpus, *arguments: str) -> None:
    if not shutil.which("git"):
        raise InputError("fetching a corpus needs git, which is not installed")
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    done = subprocess.run(
        ["git", *arguments], capture_output=True, text=True, errors="replace", env=environment
    )
    if done.returncode:
        raise InputError(
            f"could not fetch {corpus.source} at {corpus.commit}. git says: {done.stderr.strip()}"
        )
