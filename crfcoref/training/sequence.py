"""Training of a plain labeller on CRF++'s column files."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from crfcoref.crf.templates import Templates
from crfcoref.crf.tuning import read_settings
from crfcoref.errors import TrainingError
from crfcoref.formats.source import Source
from crfcoref.scoring import Scores
from crfcoref.sequence.files import Block, read_blocks
from crfcoref.sequence.labeller import STAGE, Labeller, check_templates
from crfcoref.sequence.scores import score_labels
from crfcoref.training.evaluation import percentages

log = logging.getLogger(__name__)


def train_on_files(data: Sequence[Source], templates: Path, dev: Sequence[Source] = ()) -> Labeller:
    """Train a labeller, with its sources and its scores on `dev` on its card."""
    features = Templates.read(templates)
    read_settings(features.text, templates)
    blocks = read_labelled(data)
    check_templates(features, blocks[0].width)
    held_out = read_labelled(dev, blocks[0].width) if dev else []
    _note_new_labels(held_out, {label for block in blocks for label in block.labels})
    log.info("%s: training on %s sequences", STAGE, f"{len(blocks):,}")
    labeller = fit_blocks(blocks, features)
    if held_out:
        corpus = ", ".join(source.path.name for source in dev)
        figures = percentages(score_blocks(labeller, held_out))
        labeller.about["scores"] = {STAGE: {"corpus": corpus, "figures": figures}}
    return labeller


def read_labelled(sources: Sequence[Source], width: int | None = None) -> list[Block]:
    """`width` is the number of columns before the label, if it is settled."""
    blocks: list[Block] = []
    for source in sources:
        width = blocks[0].width if blocks else width
        blocks += read_blocks(source, [] if width is None else [width + 1])
    if not blocks:
        raise TrainingError(f"{sources[0]}: no labelled data: the file has no rows.")
    if not blocks[0].width:
        first = blocks[0]
        raise first.source.fault(first.lines[0][0], "a row needs at least one column, and then its label")
    return blocks


def fit_blocks(blocks: Sequence[Block], templates: Templates) -> Labeller:
    rows = [block.cells(block.width) for block in blocks]
    labeller = Labeller.train(rows, [block.labels for block in blocks], templates)
    labeller.about["sources"] = [{"name": name} for name in sorted({b.source.path.name for b in blocks})]
    return labeller


def score_blocks(labeller: Labeller, blocks: Sequence[Block]) -> Scores:
    found = labeller.tag([block.cells(labeller.width) for block in blocks])
    return score_labels([block.labels for block in blocks], found)


def _note_new_labels(blocks: Iterable[Block], known: set[str]) -> None:
    for block in blocks:
        for (number, _), label in zip(block.lines, block.labels, strict=True):
            if label not in known:
                log.warning('%s:%d: the label "%s" is not in the training data', block.source, number, label)
                known.add(label)
