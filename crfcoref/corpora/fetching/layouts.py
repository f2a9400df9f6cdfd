"""What some corpora need once their files are taken. Each function changes a folder in place."""

from __future__ import annotations

import shutil
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from crfcoref.document import Chain, Document, Mention
from crfcoref.formats import write


def _gum(folder: Path) -> None:
    """The words of its Reddit documents may not be passed on, and are underscores."""
    for file in list(folder.rglob("*reddit*")):
        file.unlink()


def _names(folder: Path) -> None:
    with ZipFile(folder / "names.zip") as archive:
        for name in ("male.txt", "female.txt", "README"):
            (folder / name).write_bytes(archive.read(f"names/{name}"))
    (folder / "names.zip").unlink()


def _gsdsimp(folder: Path) -> None:
    """Join the trees of 2016, whose tags and words suit the other Chinese corpora, to simplified words.

    The two files have the same sentences in the same order. A few differ in spelling, and are left out.
    """
    old, named = folder / "zh-ud-train.conllu", folder / "zh_gsdsimp-ud-train.iob2"
    lines = []
    for tree, words in zip(_sentences(old), _sentences(named), strict=True):
        if [len(row[1]) for row in tree] == [len(row[1]) for row in words]:
            rows = ([row[0], word[1], *row[2:]] for row, word in zip(tree, words, strict=True))
            lines += [*map("\t".join, rows), ""]
    (folder / "derived-train-udv1.conllu").write_text("\n".join(lines) + "\n", "utf-8")
    old.unlink()
    named.unlink()


def _sentences(file: Path) -> list[list[list[str]]]:
    blocks = file.read_text("utf-8").strip().split("\n\n")
    return [[line.split("\t") for line in block.split("\n") if line[:1].isdecimal()] for block in blocks]


def _craft(folder: Path) -> None:
    for part in ("train", "dev", "test"):
        ids = (folder / "ids" / f"craft-ids-{part}.txt").read_text("utf-8").split()
        write((_article(folder, id) for id in ids), folder / f"{part}.jsonl.gz")
    for taken in ("ids", "txt", "xml"):
        shutil.rmtree(folder / taken)


def _article(folder: Path, id: str) -> Document:
    """Read the identity chains of a Knowtator 2 file, without the discontinuous mentions."""
    text = (folder / "txt" / f"{id}.txt").read_bytes().decode()
    root = ElementTree.parse(folder / "xml" / f"{id}.xml").getroot()
    spans = {
        annotation.get("id"): [
            (int(s.attrib["start"]), int(s.attrib["end"])) for s in annotation.iter("span")
        ]
        for annotation in root.iter("annotation")
    }
    pieces = {vertex.get("id"): spans.get(vertex.get("annotation"), []) for vertex in root.iter("vertex")}
    members: dict[str | None, set[tuple[int, int]]] = defaultdict(set)
    for triple in root.iterfind(".//triple[@property='Coreferring strings']"):
        ends = (pieces[triple.get(end)] for end in ("subject", "object"))
        members[triple.get("subject")].update(own[0] for own in ends if len(own) == 1)
    chains = sorted(sorted(chain) for chain in members.values() if len(chain) > 1)
    return Document(
        text, id, chains=[Chain([Mention(a, b, text[a:b]) for a, b in chain]) for chain in chains]
    )


LAYOUTS: dict[str, Callable[[Path], None]] = {
    "gum": _gum,
    "names": _names,
    "gsdsimp": _gsdsimp,
    "craft": _craft,
}
