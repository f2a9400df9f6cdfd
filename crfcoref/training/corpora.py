"""The ways to name a corpus: a path, "FORMAT:path", or "@name" for a section of corpora/parts.ini."""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterable, Iterator
from configparser import ConfigParser, SectionProxy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from crfcoref.corpora.manifest import ROOT_VARIABLE, PublicCorpus, corpora_root, corpus_named, read_manifest
from crfcoref.crf.labels import code
from crfcoref.document import Document
from crfcoref.errors import InputError, suggestion
from crfcoref.formats import Format, ReadOptions
from crfcoref.formats.reading import sources
from crfcoref.formats.registry import ALIASES, FORMATS
from crfcoref.formats.source import Source
from crfcoref.review.journal import review_of

log = logging.getLogger(__name__)

Files = list[tuple[Source, Format]]
PARTS = Path(__file__).parents[1] / "corpora" / "parts.ini"


@dataclass(frozen=True)
class _Selection(Format):
    """Reads the documents whose ids start with a match for `kept` or, with `by`, the fifths in `kept`."""

    by: str = ""
    """Documents whose ids have the same match for this stay together."""
    kept: str = ""

    def outcomes(self, source: Source) -> Iterator[Document | InputError]:
        return (
            one for one in Format.outcomes(self, source) if isinstance(one, InputError) or self._has(one.id)
        )

    def _has(self, id: str) -> bool:
        if not self.by:
            return bool(re.match(self.kept, id))
        match = re.search(self.by, id)
        return str(code(match[0] if match else id) % 5 + 1) in self.kept


def bundled(name: str) -> Path:
    """Return a folder of the project's own. A wheel has it inside the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


def corpus_files(
    names: Iterable[str], format: str | None = None, options: ReadOptions | None = None, folder: Path = Path()
) -> Files:
    """List the corpora's files. Relative paths start in `folder`."""
    options = replace(options or ReadOptions(), done_only=True)
    options.codec()
    files: Files = []
    for name in names:
        prefix, _, rest = name.partition(":")
        if (folder / name).exists() or not (name.startswith("@") or prefix in FORMATS | ALIASES):
            files += sources(folder / name, format, options)
        elif name.startswith("@"):
            files += _part_files(name[1:])
        else:
            files += sources(folder / (rest or name), prefix, options)
    return files


def read_files(files: Files) -> list[Document]:
    documents = []
    for source, format in files:
        if (review := review_of(source.path)) != source.path and review.is_file():
            log.warning("%s is read without its corrections. For those, name %s.", source, review.name)
        by_model = stated_source(source.path.parent).get("labelled_by") == "model"
        documents += [replace(one, labelling="model") if by_model else one for one in format.read(source)]
    return documents


def stated_source(folder: Path) -> dict[str, Any]:
    """Return what a corpus's folder says of it, if anything."""
    if not (path := folder / ".source.json").is_file():
        return {}
    try:
        return {"name": folder.name} | json.loads(path.read_bytes())
    except (TypeError, ValueError) as error:
        raise InputError(f'{path}: expected a JSON object with "name", "source" and "licence".') from error


def public_corpus(name: str) -> PublicCorpus | None:
    """Return the corpus that an "@name" is a part of, unless it is the project's own."""
    corpus = _part(name[1:]).get("corpus") if name.startswith("@") else None
    return corpus_named(corpus, read_manifest()) if corpus else None


def fetched_corpora(name: str) -> list[PublicCorpus]:
    """Return the public corpora that an "@name" reads: its own, or those that its labels point into."""
    part = _part(name[1:]) if name.startswith("@") else {}
    return [corpus_named(one, read_manifest()) for one in part.get("corpus", part.get("texts", "")).split()]


def _part(name: str) -> SectionProxy:
    parts = ConfigParser(interpolation=None)
    parts.read(PARTS, "utf-8")
    if not parts.has_section(name):
        known = parts.sections()
        raise InputError(
            f'no corpus part named "{name}".{suggestion(name, known)} There are: {", ".join(known)}.'
        )
    return parts[name]


def _part_files(name: str) -> Files:
    part, corpus = _part(name), public_corpus(f"@{name}")
    folder = corpora_root() / corpus.folder if corpus else bundled(f"corpora/{part.get('own', 'sample')}")
    if not (paths := _paths(part, folder)):
        raise InputError(
            f"@{name}: its files are not in {folder}. "
            f"Set {ROOT_VARIABLE}, or run: crfcoref corpus fetch {part.get('corpus')}"
        )
    files = [file for path in paths for file in sources(path, part.get("format"))]
    if "by" in part or "ids" in part:
        by, kept = part.get("by", ""), part.get("ids") or part["fifths"]
        return [
            (file, _Selection(one.name, one.module, one.endings, by=by, kept=kept)) for file, one in files
        ]
    return files


def _paths(part: SectionProxy, folder: Path) -> list[Path]:
    if "files" not in part:
        return [folder] * folder.exists()
    paths = [path for pattern in part["files"].split() for path in sorted(folder.glob(pattern))]
    if paths and "listed" in part:
        file, heading = part["listed"].split()
        sections = (text.split() for text in re.split("#+", (folder / file).read_text("utf-8-sig")))
        listed = {word for words in sections if words[:1] == [heading] for word in words}
        paths = [path for path in paths if path.stem in listed]
    if "fifths" in part and "by" not in part:
        paths = [path for at, path in enumerate(paths) if str(at % 5 + 1) in part["fifths"].split()]
    return paths
