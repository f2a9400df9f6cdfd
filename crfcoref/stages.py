"""The declaration of a stage, which `train`, `explain`, `experiment` and the pipeline all read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from crfcoref.crf.crf import Crf
from crfcoref.crf.table import Table
from crfcoref.crf.templates import Templates
from crfcoref.document import Document

Trainer = Callable[[Templates, Iterable[Any]], Crf]
"""Fits templates to the examples of several folds, which it may go through only once."""

ADDED = "added"
"""The group of the stages that read the front end's output, and feed no other stage."""


@dataclass(frozen=True, eq=False)
class Stage:
    name: str
    table: type[Table]
    examples: Callable[[Any], Any]
    """Takes a fold of the corpus, of its group's kind, and returns what the trainer learns from."""
    trainer: Trainer
    group: str = ADDED
    templates: str | Path | None = None
    """Its file of templates, or that file's name in each language's folder. By default, its own name."""
    annotate: Callable[[Crf, Any, Sequence[Document]], None] | None = None
    """For an added stage: puts its results for a table of parsed tokens on their documents."""
    feeds: Literal["nothing", "next stages", "later groups"] = "nothing"
    """What learns from its output, which must then come from a twin that has not seen the document."""
    judge: str | None = None
    """The one stage that learns from its output, if no other does. It needs twins only for that."""
    twin_trainer: Trainer | None = None
    """A quicker one, for those twins."""
    learns_from: Callable[[Document], object] | None = None
    """Which documents, if not those of its group."""
    learns_from_teacher: bool = False
    without_examples: Literal["fail", "omit", "blank"] = "fail"
    """What to do if neither the corpus nor the base model has anything. A blank ranker chooses nothing."""
    prepare: Callable[[Any], None] | None = None
    """Takes the run of training first, to put on its models what the corpus settles beside weights."""
    has_threshold: bool = False
    """Whether its templates may set one."""
    linker: str | None = None
    """The linker that it is scored by, if not the default."""


STAGES: dict[str, Stage] = {}
"""In the order of declaration, which is that of training within a group."""


def declare(*stages: Stage) -> None:
    STAGES.update((stage.name, stage) for stage in stages)
