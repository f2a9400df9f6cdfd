"""Taking a corpus's files from git repositories."""

from __future__ import annotations

import logging
import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from crfcoref.corpora.fetching.layouts import LAYOUTS
from crfcoref.corpora.fetching.texts import EXTRACTORS, write_texts
from crfcoref.corpora.manifest import PublicCorpus, Repository
from crfcoref.errors import InputError
from crfcoref.outputs.drafts import staged

log = logging.getLogger(__name__)


def fetch_missing(corpora: Iterable[PublicCorpus], root: Path) -> None:
    for corpus in corpora:
        if not corpus.is_in(root):
            log.info("Fetching %s from %s. Licence: %s", corpus.folder, corpus.source, corpus.licence)
            fetch(corpus, root)


def fetch(corpus: PublicCorpus, root: Path) -> None:
    """Put the corpus in its place under `root`, whole or not at all."""
    target = root / corpus.folder
    if not corpus.paths:
        raise InputError(
            f"this corpus cannot be fetched with git. See {corpus.source}, and put it in {target}"
        )
    places = (place for one in corpus.repositories for place in (*one.paths, *one.paths.values()))
    for place in (corpus.folder, *places):
        if Path(place).is_absolute() or ".." in Path(place).parts:
            raise InputError(f'the manifest\'s path "{place}" leads out of its folder')
    if corpus.prepare not in (None, *LAYOUTS, *EXTRACTORS):
        raise InputError(f'the manifest\'s "prepare" cannot be "{corpus.prepare}"')
    target.parent.mkdir(parents=True, exist_ok=True)
    with staged(target) as draft:
        taken = draft.with_name("taken") if corpus.prepare in EXTRACTORS else draft
        for repository in corpus.repositories:
            with TemporaryDirectory(dir=draft.parent) as clone:
                _check_out(repository, Path(clone))
                _copy(repository, Path(clone), taken)
        if corpus.prepare in EXTRACTORS:
            write_texts(EXTRACTORS[corpus.prepare](taken), taken / target.name).rename(draft)
        elif corpus.prepare:
            LAYOUTS[corpus.prepare](draft)


def _check_out(repository: Repository, clone: Path) -> None:
    """Without blobs, only the files that are checked out are downloaded."""
    _git(
        repository, "clone", "--quiet", "--filter=blob:none", "--no-checkout", "--", repository.source, clone
    )
    (patterns := clone / ".git" / "info" / "sparse-checkout").parent.mkdir(exist_ok=True)
    patterns.write_text("".join(f"/{'*' if path == '.' else path}\n" for path in repository.paths), "utf-8")
    # Offsets count the files' own line endings, and a link could lead to any file of the user's.
    settings = ("sparseCheckout=true", "sparseCheckoutCone=false", "autocrlf=false", "symlinks=false")
    options = [word for setting in settings for word in ("-c", f"core.{setting}")]
    _git(repository, "-C", clone, *options, "checkout", "--quiet", "--detach", repository.commit, "--")


def _copy(repository: Repository, clone: Path, folder: Path) -> None:
    for path, place in repository.paths.items():
        if not (found := [clone] if path == "." else sorted(clone.glob(path))):
            raise InputError(f'{repository.source} has no "{path}" at {repository.commit}')
        for taken in found:
            copy = folder / place / taken.name if "*" in path else folder / place
            copy.parent.mkdir(parents=True, exist_ok=True)
            if taken.is_dir():
                shutil.copytree(taken, copy, ignore=shutil.ignore_patterns(".git"), dirs_exist_ok=True)
            else:
                shutil.copyfile(taken, copy)


def _git(repository: Repository, *arguments: str | Path) -> None:
    if not shutil.which("git"):
        raise InputError("fetching a corpus needs git, which is not installed")
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    done = subprocess.run(
        ["git", *arguments], capture_output=True, text=True, errors="replace", env=environment
    )
    if done.returncode:
        raise InputError(
            f"could not fetch {repository.source} at {repository.commit}. git says: {done.stderr.strip()}"
        )
