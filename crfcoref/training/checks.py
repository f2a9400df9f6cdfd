"""What can be found wrong with a corpus before the time is spent on training."""

from __future__ import annotations

import logging
from collections.abc import Sequence

import numpy as np

from crfcoref.arrays import Ints
from crfcoref.document import Document
from crfcoref.errors import TrainingError
from crfcoref.formats import locate
from crfcoref.model import Model
from crfcoref.syntax.trees import has_trees
from crfcoref.training.stages import GROUPS, groups_of

log = logging.getLogger(__name__)

_FRONT_END = ("tokens", "sentences", "tags", "parser", "deprels")
_MOST_FOREIGN = 0.1
"""The share of tokens with unknown labels from which a corpus is taken to have another scheme."""


def unlabelled(documents: Sequence[Document], labels: str) -> TrainingError:
    place = f"{locate(documents[0])}: " if documents else ""
    return TrainingError(
        f"{place}no training data: the corpus has no {labels}. If it does, name its format with --from."
    )


def check_corpus(documents: Sequence[Document], base: Model, stages: Sequence[str]) -> None:
    groups = groups_of(stages)
    for name in groups:
        if not any(map(GROUPS[name].labelled, documents)):
            raise unlabelled(documents, GROUPS[name].labels)
    missing = [stage for stage in _FRONT_END if stage not in {*stages, *base.stages}]
    if missing and any(GROUPS[name].parsed for name in groups):
        raise TrainingError(
            f'the base model has no "{missing[0]}" stage, whose output the later stages learn from. '
            "Train syntax first, or name another model with --base."
        )
    if "syntax" in groups:
        treebank = [document for document in documents if has_trees(document)]
        for document in treebank:
            _check_tree(document)
        # The stages that stay were trained on the base's labels.
        if not {"tags", "parser", "deprels"}.issubset(stages):
            for stage in ("tags", "deprels"):
                if stage in stages and stage in base.stages:
                    _check_labels(treebank, stage, base)
    chains = (chain for document in documents for chain in document.chains)
    if {"coref", "linkers"}.intersection(groups) and all(len(chain.mentions) < 2 for chain in chains):
        raise TrainingError("the corpus has no coreference chains.")
    if "coref" in groups and (bare := [d for d in documents if not d.chains]):
        log.warning(
            "%s: %d document(s) have no chains, so they teach that nothing in them corefers",
            locate(bare[0]),
            len(bare),
        )


def check_dev(dev: Sequence[Document], training: Sequence[Document], groups: Sequence[str]) -> None:
    if "crossdoc" in groups:
        raise TrainingError("train crossdoc takes no --dev. Run crfcoref link, and then score --across.")
    if not any(GROUPS[name].labelled(document) for name in groups for document in dev):
        raise TrainingError(
            f"{locate(dev[0])}: the development corpus has no labels for the stages to train."
        )
    texts = {document.text for document in training}
    if seen := [document for document in dev if document.text in texts]:
        log.warning(
            "%s: %d development document(s) are also trained on, so the scores will be too high",
            locate(seen[0]),
            len(seen),
        )


def _check_tree(document: Document) -> None:
    assert document.tokens and document.tokens.heads is not None
    tokens, heads = document.tokens, document.tokens.heads
    sentence = tokens.sentence_starts.searchsorted(np.arange(len(tokens)), "right")
    _refuse(document, ((heads >= 0) & (sentence[heads] != sentence)).nonzero()[0], "is in another sentence")
    above = np.append(heads, -1)
    for _ in range(len(tokens).bit_length()):
        above = above[above]
    _refuse(document, np.sort(above[above >= 0]), "leads back to it, so this is not a tree")


def _refuse(document: Document, faulty: Ints, cause: str) -> None:
    if len(faulty) and document.tokens:
        at = int(faulty[0])
        raise TrainingError(f'{locate(document, at)}: the head of "{document.tokens.words[at]}" {cause}.')


def _check_labels(treebank: Sequence[Document], stage: str, base: Model) -> None:
    """Find the labels of the corpus that the base's own `stage` never gives."""
    known, total = set(base[stage].labels), sum(len(document.tokens or ()) for document in treebank)
    foreign = [
        (document, at, label)
        for document in treebank
        for at, label in enumerate(getattr(document.tokens, stage))
        if label not in known
    ]
    if not foreign:
        return
    document, at, label = foreign[0]
    message = (
        f'{locate(document, at)}: "{label}" is not among the {stage} that the base model\'s stages know '
        f"({len(foreign):,} of {total:,} tokens have such a label)"
    )
    if len(foreign) > _MOST_FOREIGN * total:
        raise TrainingError(f"{message}. Convert the labels, or train all the stages.")
    log.warning("%s", message)
