"""ECB+: its entity mentions, from the XML files or from the archive that holds them. Events are left out.

Only some sentences were checked by the corpus's authors. Where their list lies beside the files or in a
folder above, mentions in other sentences are left out too, as in published results.
"""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from crfcoref.document import Chain, Document, Mention
from crfcoref.errors import InputError
from crfcoref.formats.layout import Layout
from crfcoref.formats.sentences import Sentence, document_of
from crfcoref.formats.source import Source
from crfcoref.formats.xml_tree import Element, elements

_CHECKED = "ECBplus_coreference_sentences.csv"
_TYPES = {
    "HUMAN_PART_PER": "person",
    "HUMAN_PART_ORG": "organization",
    "HUMAN_PART_GPE": "place",
    "LOC": "place",
    "TIME": "time",
}


def main_files(paths: list[Path]) -> list[Path]:
    return [path for path in paths if path.suffix == ".xml"] or [p for p in paths if p.suffix == ".zip"]


def read(source: Source) -> Iterator[Document]:
    lists = (folder / _CHECKED for folder in source.path.resolve().parents[:3])
    checked = next(
        (_checked(Source(path, _CHECKED, source.options)) for path in lists if path.is_file()), None
    )
    if source.path.suffix != ".zip":
        yield Layout(source).attach(_document(source.text(), source, checked))
        return
    try:
        with ZipFile(source.path) as archive:
            for name in archive.namelist():
                if name.endswith(".xml") and not Path(name).name.startswith("."):
                    text = archive.read(name).decode(source.options.codec())
                    yield Layout(source).attach(
                        _document(text, replace(source, path=source.path / name), checked)
                    )
    except (BadZipFile, UnicodeDecodeError) as error:
        raise InputError(f"{source}: cannot read this archive: {error}") from None


@lru_cache(maxsize=1)
def _checked(source: Source) -> set[tuple[str, str]]:
    """Return the document and number of each checked sentence."""
    rows = csv.reader(line for _, line in source.filled_lines())
    return {(f"{row[0]}_{row[1]}", row[2].strip()) for row in rows if len(row) > 2}


def _document(text: str, source: Source, checked: set[tuple[str, str]] | None) -> Document:
    found = elements(text, source)
    if not found or found[0].tag != "Document":
        raise source.fault(1, "an ECB+ file starts with <Document>")
    root, id = found[0], source.path.stem
    tokens = root.all("token")
    sentences = [
        Sentence(["".join(token.text.split()) or "_" for token in run])
        for _, run in groupby(tokens, lambda token: token["sentence"])
    ]
    document = document_of(sentences, id)
    assert document.tokens
    document.fields["topic"] = id.partition("_")[0]
    place = {token["t_id"]: at for at, token in enumerate(tokens)}
    identities = _identities(root, id)
    members: dict[str, list[tuple[Mention, str]]] = {}
    for markable in (markable for group in root.all("Markables") for markable in group.children):
        anchors = [place.get(anchor["t_id"], -1) for anchor in markable.all("token_anchor")]
        if -1 in anchors:
            raise source.fault(markable.line, "this mention points to a token that is not there")
        if not anchors or "ACTION" in markable.tag:
            continue
        if checked is None or (id, tokens[min(anchors)]["sentence"]) in checked:
            start, end = int(document.tokens.starts[min(anchors)]), int(document.tokens.ends[max(anchors)])
            kind = next((kind for tag, kind in _TYPES.items() if markable.tag.startswith(tag)), "other")
            identity = identities.get(markable["m_id"], f"{id}:m{markable['m_id']}")
            members.setdefault(identity, []).append((Mention(start, end, document.text[start:end]), kind))
    for identity, typed in members.items():
        mentions = sorted((mention for mention, _ in typed), key=lambda mention: (mention.start, mention.end))
        kind = Counter(kind for _, kind in typed).most_common(1)[0][0]
        document.chains.append(Chain(mentions, type=kind, entity=identity))
    document.chains.sort(key=lambda chain: chain.mentions[0].start)
    return document


def _identities(root: Element, id: str) -> dict[str, str]:
    """Return the entity of each mention that corefers."""
    return {
        member["m_id"]: relation["note"] if relation.tag == "CROSS_DOC_COREF" else f"{id}:r{relation['r_id']}"
        for group in root.all("Relations")
        for relation in group.children
        for member in relation.all("source")
    }
