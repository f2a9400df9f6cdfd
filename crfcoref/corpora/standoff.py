"""The project's own labels for pronouns, kept as offsets into the public texts that they are about."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator
from typing import Any

from crfcoref import formats
from crfcoref.corpora.manifest import corpora_root, corpus_named, read_manifest
from crfcoref.document import Chain, Document, Mention, Pronoun
from crfcoref.errors import InputError
from crfcoref.formats.layout import Layout
from crfcoref.formats.source import Source


def read(source: Source) -> Iterator[Document]:
    texts: dict[str, dict[str, str]] = {}
    for line, content in source.filled_lines():
        try:
            row = json.loads(content)
            if (corpus := row["corpus"]) not in texts:
                texts[corpus] = _texts(corpus)
            text = texts[corpus].get(row["document"], "")[row["start"] : row["end"]]
            if zlib.crc32(text.encode()) != row["crc32"]:
                raise source.fault(line, f'{corpus} does not have the labelled text in "{row["document"]}"')
            document = _document(text, row)
        except (KeyError, TypeError, ValueError):
            raise source.fault(line, "expected JSON with a passage's place, pronouns and chains") from None
        yield Layout(source, line).attach(document)


def _texts(corpus: str) -> dict[str, str]:
    path = corpora_root() / corpus_named(corpus, read_manifest()).folder
    if not path.is_file():
        raise InputError(f"{path} is missing. Run: crfcoref corpus fetch {corpus}")
    return {document.id: document.text for document in formats.read(path, "jsonl")}


def _document(text: str, row: dict[str, Any]) -> Document:
    """A pronoun that stands for no third person or thing is a chain of its own."""
    groups = [*row["chains"], *([span] for kind in ("you", "none") for span in row.get(kind, ()))]
    chains = [Chain([Mention(start, end, text[start:end]) for start, end in group]) for group in groups]
    marked = set(map(tuple, row["pronouns"]))
    pronouns = [
        Pronoun(mention.start, mention.end, mention.text, at > 0, 1.0, chain=number)
        for number, chain in enumerate(chains)
        for at, mention in enumerate(chain.mentions)
        if (mention.start, mention.end) in marked
    ]
    pronouns.sort(key=lambda pronoun: pronoun.start)
    name = f"{row['corpus']}/{row['document']}:{row['start']}"
    return Document(text, name, chains=chains, pronouns=pronouns, labelling="pronouns")
