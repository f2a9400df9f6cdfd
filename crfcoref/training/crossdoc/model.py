"""Builds the shipped linker from the public corpora: python -m crfcoref.training.crossdoc.model DIR"""

from __future__ import annotations

import logging
import re
import sys
from dataclasses import replace
from pathlib import Path

from crfcoref.corpora.manifest import corpora_root, read_manifest
from crfcoref.document import Document
from crfcoref.formats import read
from crfcoref.languages import language_of
from crfcoref.model import Model
from crfcoref.training.crossdoc.lexicon import compile_lexicon
from crfcoref.training.stages import read_templates, stages_of
from crfcoref.training.train import fit

_ECB_DEV, _ECB_FIRST_TEST = (2, 5, 12, 18, 21, 23, 34, 35), 36
_SAMPLES = ("pt/bosque/pt_bosque-ud-train.conllu", "zh/gsdsimp/derived-train-udv1.conllu")
_CORPORA = {
    "gum": "links, training part",
    "ecbplus": "links, training and development topics",
    "bosque": "word frequencies",
    "gsdsimp": "word frequencies",
}
_LEXICONS = [
    {"name": "WordNet 3.0", "use": "names and nouns", "licence": "WordNet licence"},
    {"name": "OpenWN-PT", "use": "Portuguese names", "licence": "CC BY-SA"},
    {"name": "Chinese Open Wordnet", "use": "Chinese names", "licence": "WordNet licence"},
]


def gum(root: Path, part: str) -> list[Document]:
    """Return GUM's "train", "dev" or "test" documents."""
    listed = (root / "en/gum/splits.md").read_text("utf-8").split(f"## {part}")[1].split("##")[0]
    paths = (root / f"en/gum/dep/{name}.conllu" for name in re.findall(r"GUM_\w+", listed))
    return [document for path in paths if path.exists() for document in read(path)]


def ecb(root: Path, *parts: str) -> list[Document]:
    """Return ECB+'s "train", "dev" or "test" topics."""

    def part_of(topic: int) -> str:
        return "test" if topic >= _ECB_FIRST_TEST else "dev" if topic in _ECB_DEV else "train"

    return [d for d in read(root / "en/ecbplus/ECB+.zip", "ecb") if part_of(int(d.fields["topic"])) in parts]


def build(root: Path) -> Model:
    documents = gum(root, "train") + ecb(root, "train", "dev")
    samples = [documents, *(read(root / path) for path in _SAMPLES)]
    lexicon = compile_lexicon(root / "lexicons", (" ".join(d.text for d in sample) for sample in samples))
    corpora = read_manifest()
    sources = [
        {"name": name, "use": use, "source": corpora[name].source, "licence": corpora[name].licence}
        for name, use in _CORPORA.items()
    ]
    model = Model(language_of("mul", {}), lexicon, about={"sources": sources + _LEXICONS})
    trained = fit(read_templates(stages_of("crossdoc"), "en", None), documents, model, ())
    return replace(trained, about=model.about)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    build(corpora_root()).save(Path(sys.argv[1]))
