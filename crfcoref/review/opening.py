"""From the files that a user names to a review in progress."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats import ReadOptions, read
from crfcoref.review.agreement import Verdict, shared_places, verdict_of
from crfcoref.review.chains.api import ChainApi
from crfcoref.review.chains.session import ChainSession
from crfcoref.review.journal import CHAINS, ENDING, LINKS, Journal, kind_of, read_journal, review_of
from crfcoref.review.links.api import LinkApi
from crfcoref.review.links.session import LinkSession

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reviewed:
    """A corpus or a review of one, or several reviews to compare."""

    files: list[Path]
    format: str | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    save: Path | None = None
    chains: bool = False
    """Correct the chains even of a linked corpus."""

    @property
    def has_chain_review(self) -> bool:
        return CHAINS in map(kind_of, self.files)

    def open(self) -> LinkApi | ChainApi:
        journal = self.journal()
        if len(self.files) > 1:
            if self.chains or self.has_chain_review or journal.kind == CHAINS:
                raise InputError(
                    "only reviews of links can be settled on the page. "
                    "For chains, list the differences with crfcoref agree, and correct one of the reviews."
                )
            return LinkApi(LinkSession(journal), self.verdicts())
        corpus = journal.documents()
        if self.chains and journal.saved and journal.kind != CHAINS:
            raise InputError(f"{journal.path} is a review of links. Name another file with --save.")
        if self.chains:
            journal.kind = CHAINS
        elif not journal.saved:
            journal.kind, corpus = _kind_for(journal.corpus, corpus)
        if journal.kind == CHAINS:
            return ChainApi(ChainSession(journal, corpus))
        return LinkApi(LinkSession(journal, corpus))

    def journal(self) -> Journal:
        """Return the file that takes the decisions."""
        first, several = self.files[0], len(self.files) > 1
        if not first.exists():
            raise InputError(f"{first}: no such file or folder")
        is_review = first.suffix == ENDING
        base = read_journal(first) if is_review else Journal(first, first, self.format, self.options)
        if is_review and self.save and not several:
            raise InputError(f"{first} is a review already. Open it without --save, or copy it first.")
        path = self.save or review_of(base.corpus if several else first)
        if path.suffix != ENDING:
            raise InputError(f"{path}: the name of a review must end in {ENDING}")
        if several and path.resolve() in [review_of(file).resolve() for file in self.files]:
            raise InputError(f"{path} is one of the reviews to settle. Name a new one with --save.")
        if not path.absolute().parent.is_dir():
            raise InputError(f"{path}: the folder {path.parent} does not exist")
        journal = (
            read_journal(path) if path.exists() else Journal(path, base.corpus, base.format, base.options)
        )
        if journal.corpus.resolve() != base.corpus.resolve():
            raise InputError(f"{path} is a review of {journal.corpus}. Name another file with --save.")
        return journal

    def documents(self) -> dict[str, Iterator[Document]]:
        """Return each file's documents, under a short name for its reviewer."""
        options = replace(self.options, done_only=True)
        stems = [file.stem for file in self.files]
        names = stems if len(set(stems)) == len(stems) else map(str, self.files)
        return {
            name: read(file, None if file.suffix == ENDING else self.format, options)
            for name, file in zip(names, self.files, strict=True)
        }

    def verdicts(self) -> dict[str, Verdict]:
        """Return each reviewer's entities."""
        verdicts: dict[str, Verdict] = {name: verdict_of(own) for name, own in self.documents().items()}
        shared = len(shared_places(list(verdicts.values())))
        if left_out := len(set().union(*verdicts.values())) - shared:
            log.warning("%d reference(s) are not in every file, and are left out of the comparison", left_out)
        return verdicts


def _kind_for(path: Path, corpus: Iterator[Document]) -> tuple[str, Iterator[Document]]:
    """Read on until an entity id shows that the corpus is linked. Return its kind, and all its documents."""
    seen = []
    for document in corpus:
        seen.append(document)
        if any(one.entity is not None for one in document.chains):
            return LINKS, chain(seen, corpus)
    if not any(document.chains or document.pronouns for document in seen):
        raise InputError(
            f"{path}: it has no chains. Link it first (crfcoref link), or tag it (crfcoref tag)."
        )
    return CHAINS, iter(seen)
