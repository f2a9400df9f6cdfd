"""What one run of training works with."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from crfcoref.crf.crf import Crf
from crfcoref.crf.templates import Templates
from crfcoref.document import Document
from crfcoref.errors import NoExamplesError, TrainingError
from crfcoref.model import Model

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Course:
    model: Model
    """The base model. Each stage goes into it as soon as it is trained."""
    templates: Mapping[str, Templates]
    """The stages to train, with their templates."""
    documents: Sequence[Document]
    """The corpus. After the front end's stages, its tags, trees and named entities are predicted ones."""
    extra: Sequence[Document] = ()
    """Corpora that are labelled only in part, such as LitBank and GAP."""
    folds: Sequence[Model] = ()
    """For each fold, a model that has not seen its documents."""

    def teach(self, stage: str, train: Callable[[Templates], Crf]) -> None:
        """Train a stage, if it is one of those asked for."""
        if stage not in self.templates:
            return
        log.info("%s: training, %d of %d", stage, list(self.templates).index(stage) + 1, len(self.templates))
        start, kept = time.monotonic(), [model.stages.get(stage) for model in (self.model, *self.folds)]
        # A small corpus may have no quotations, say. That should not cost it the base's stage.
        may_keep = kept[0] is not None and len(self.templates) > 1
        try:
            crf = train(self.templates[stage]).trimmed()
        except TrainingError as error:
            if not (may_keep and isinstance(error, NoExamplesError)):
                raise TrainingError(f"{stage}: {error}") from error
            crf = None
        if crf is None or (may_keep and crf.labels == ("score",) and not len(crf.index.keys)):
            log.warning("%s: the corpus has no examples for this stage, so the base's is kept", stage)
            for model, old in zip((self.model, *self.folds), kept, strict=True):
                model.stages[stage] = old or self.model[stage]
            return
        self.model.stages[stage] = crf
        log.info("%s: %s features, %.0f s", stage, f"{len(crf.index.keys):,}", time.monotonic() - start)
