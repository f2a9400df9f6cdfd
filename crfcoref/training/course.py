"""What one run of training works with."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from crfcoref.crf.crf import Crf
from crfcoref.crf.templates import Templates
from crfcoref.document import Document
from crfcoref.errors import TrainingError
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
        log.info("%s: training", stage)
        start = time.monotonic()
        try:
            crf = self.model.stages[stage] = train(self.templates[stage])
        except TrainingError as error:
            raise TrainingError(f"{stage}: {error}") from error
        log.info("%s: %s features, %.0f s", stage, f"{len(crf.index.keys):,}", time.monotonic() - start)
