"""Text without labels: from each source's own files to JSON Lines of "id" and "text"."""

from __future__ import annotations

import csv
import json
import logging
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, groupby
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from crfcoref.document import Document
from crfcoref.formats import write

log = logging.getLogger(__name__)

Texts = Iterator[tuple[str, str]]
"""Each document's id and text."""

TAKEN = Path(__file__).with_name("taken.npz")
"""For each collection, the CRC-32 of the ids to take. Those left out are stubs, or overlap a test set."""
_OPENING = 6000
"""The characters of an article after which no further paragraph is taken."""


def write_texts(texts: Iterable[tuple[str, str]], path: Path) -> Path:
    with np.load(TAKEN) as lists:
        wanted = set(lists[path.name.partition(".")[0]].tolist())
    documents = [Document(text.strip(), id) for id, text in texts if zlib.crc32(id.encode()) in wanted]
    if len(documents) != len(wanted):
        log.warning("%s: %d documents, where %d were expected", path.name, len(documents), len(wanted))
    write(documents, path)
    return path


def _files(folder: Path, pattern: str) -> Iterator[tuple[Path, str]]:
    return (
        (file, file.read_bytes().decode("utf-8-sig", "replace")) for file in sorted(folder.rglob(pattern))
    )


def _plain(folder: Path) -> Texts:
    return ((file.stem, text) for file, text in _files(folder, "*.*"))


def _indented(folder: Path) -> Texts:
    for file, text in _files(folder, "*.txt"):
        lines = "\n".join(" ".join(line.split()) for line in text.splitlines())
        yield file.relative_to(folder).as_posix(), re.sub(r"\n{3,}", "\n\n", lines)


def _paragraphs(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _wikinews(folder: Path) -> Texts:
    for _, text in _files(folder, "wiki_*"):
        for article in map(json.loads, _paragraphs(text)):
            yield article["title"], "\n\n".join(_paragraphs(article["text"]))


def _wikipedia(folder: Path) -> Texts:
    for _, text in _files(folder, "wiki_*"):
        for title, body in re.findall(r'(?s)<doc [^\n]*?title="([^\n]*)">\n[^\n]*\n(.*?)</doc>', text):
            paragraphs = _paragraphs(body)
            starts = accumulate(map(len, paragraphs), initial=0)
            yield (
                title,
                "\n\n".join(one for one, at in zip(paragraphs, starts, strict=False) if at < _OPENING),
            )


def _meetings(folder: Path) -> Texts:
    for file, text in _files(folder, "*.json"):
        turns = (
            (turn["speaker"], _spoken(turn["content"])) for turn in json.loads(text)["meeting_transcripts"]
        )
        yield file.stem, "\n".join(f"{speaker}: {words}" for speaker, words in turns if words)


def _spoken(content: str) -> str:
    """Leave out noises, such as {vocalsound}, and the spaces before punctuation."""
    return re.sub(r" (?=[.,?!;:])", "", " ".join(re.sub(r"\{[^}]*\}", " ", content).split()))


def _earnings(folder: Path) -> Texts:
    for file, text in _files(folder, "*.nlp"):
        rows = csv.DictReader(text.splitlines(), delimiter="|", quoting=csv.QUOTE_NONE)
        words = (row for row in rows if not row["token"].startswith("<"))
        turns = (
            f"Speaker {speaker}: " + " ".join(row["token"] + row["punctuation"] for row in turn)
            for speaker, turn in groupby(words, lambda row: row["speaker"])
        )
        yield file.stem, "\n".join(turns)


def _tei(folder: Path) -> Texts:
    for file in sorted(folder.rglob("*.xml")):
        paragraphs = ElementTree.parse(file).iterfind(".//{*}body//{*}p")
        yield file.stem, "\n\n".join(" ".join("".join(one.itertext()).split()) for one in paragraphs)


def _cmrc(folder: Path) -> Texts:
    for _, text in _files(folder, "*.json"):
        yield from ((entry["context_id"], entry["context_text"]) for entry in json.loads(text))


EXTRACTORS: dict[str, Callable[[Path], Texts]] = {
    "plain": _plain,
    "indented": _indented,
    "wikinews": _wikinews,
    "wikipedia": _wikipedia,
    "meetings": _meetings,
    "earnings": _earnings,
    "tei": _tei,
    "cmrc": _cmrc,
}
