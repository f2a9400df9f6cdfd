"""Training a model: any of its stages, on any corpus."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from crfcoref.crf.crf import Crf
from crfcoref.crf.projection import ProjectedCrf
from crfcoref.crf.templates import Templates
from crfcoref.document import Document
from crfcoref.encoder.keeping import keeping_encodings
from crfcoref.errors import TrainingError
from crfcoref.model import Model
from crfcoref.scoring import Scores
from crfcoref.stages import STAGES
from crfcoref.tagger import GROUPS as LAYERS
from crfcoref.training import card, checks
from crfcoref.training.coref.borrowing import borrowing
from crfcoref.training.coref.coverage import losses
from crfcoref.training.encoder import with_encoder
from crfcoref.training.evaluation import evaluate
from crfcoref.training.fallback import Fallback
from crfcoref.training.folds import copied, load_folds, save_folds, with_predicted_syntax
from crfcoref.training.parts import cut_for_folds, dealer
from crfcoref.training.stage import Run, train_group
from crfcoref.training.stages import GROUPS, groups_of, read_templates, stages_named, stages_of

log = logging.getLogger(__name__)


def starting_model(
    base: str | Path, *, borrow: str | Path | None = None, encoder: str | None = None
) -> Model:
    """Load a base model, with the coreference stages of another language's and with an encoder if asked."""
    model = Model.load(base)
    if borrow:
        model = borrowing(model, Model.load(borrow))
    return with_encoder(model, encoder) if encoder else model


@keeping_encodings()
def train(
    stages: str,
    documents: Sequence[Document],
    base: Model,
    *,
    templates: Path | None = None,
    extra: Sequence[Document] = (),
    dev: Sequence[Document] = (),
    folds: Path | None = None,
    from_scratch: bool = False,
) -> Model:
    """Return a copy of `base` with the stages trained. "all" are those that the corpus has labels for.

    Each stage starts from the base's, which is kept if the new one does worse, unless `from_scratch`.
    `extra` are corpora that are labelled only in part, and the scores on `dev` go on the card.
    `folds` is a folder that keeps the cross-validation's models between runs, so that a later stage can
    learn from held-out output of those trained now.
    """
    chosen = templates_for(stages_for(stages, documents), base, templates, adapt=not from_scratch)
    if dev:
        checks.check_dev(dev, [*documents, *extra], groups_of(chosen))
    fold_models = load_folds(base, folds)
    model = fit(
        chosen, documents, base, fold_models, extra=extra, whole_folds=bool(folds), adapt=not from_scratch
    )
    if dev:
        log.info("scoring on %d documents", len(dev))
        card.record_scores(model, _dev_scores(model, dev, list(chosen)), dev)
    if folds:
        save_folds(model, fold_models, folds)
    return model


def templates_for(stages: list[str], base: Model, path: Path | None, *, adapt: bool) -> dict[str, Templates]:
    """A stage that is adapted keeps the base's templates, unless it is given others or gains an encoder."""
    language, encoder = base.language.code, bool(base.encoder)
    chosen = read_templates(stages, language, path, encoder=encoder)
    if adapt:
        defaults = read_templates(stages, language, None, encoder=encoder) if path else chosen
        gains_encoder = encoder and not any(isinstance(crf, ProjectedCrf) for crf in base.stages.values())
        for stage in stages:
            given = chosen[stage].unigrams[0].place != defaults[stage].unigrams[0].place
            if stage in base.stages and not given and not gains_encoder:
                chosen[stage] = base[stage].templates
    return chosen


def _dev_scores(model: Model, dev: Sequence[Document], stages: list[str]) -> dict[str, Scores]:
    """Score each layer that was trained, and each linker under its name."""
    scores = evaluate(model, dev, [name for name in groups_of(stages) if name in LAYERS], given="tokens")
    for linker in filter(None, (STAGES[stage].linker for stage in stages)):
        for found in evaluate(model, dev, ["coref"], given="tokens", linker=linker).values():
            scores[linker] = found
    return scores


def stages_for(names: str, documents: Sequence[Document]) -> list[str]:
    if not any(document.text.strip() for document in documents):
        raise TrainingError("no training data: the corpus is empty.")
    if names != "all":
        return stages_named(names)
    found = [name for name, group in GROUPS.items() if group.in_all and any(map(group.labelled, documents))]
    if not found:
        raise checks.unlabelled(documents, "trees, chains or discourse relations")
    return stages_named(",".join(found))


@keeping_encodings()
def fit(
    templates: Mapping[str, Templates],
    documents: Sequence[Document],
    base: Model,
    folds: Sequence[Model],
    *,
    extra: Sequence[Document] = (),
    whole_folds: bool = False,
    own_trees: bool = False,
    adapt: bool = False,
) -> Model:
    """Train the stages that have templates, into a copy of `base` and into `folds`."""
    documents = [document for document in documents if document.text.strip()]
    card.origins([*documents, *extra])  # a faulty statement of a source should fail now, and not at the end
    checks.check_corpus(documents, base, list(templates))
    extra = [replace(d, labelling="partial") if d.labelling in ("complete", "sparse") else d for d in extra]
    # Links between documents cannot be learned a fold at a time.
    run = Run(copied(base), templates, documents, extra, () if "crossdoc" in groups_of(templates) else folds)
    if adapt and base.stages.keys() & templates.keys():
        run.adapts, run.documents = True, cut_for_folds(documents) if run.twins else documents
        run.fold_of = dealer(run.documents)
    _train_groups(run, whole_folds, own_trees)
    card.record_training(run.model, run.sources, adapted=adapt)
    return run.model


def new_stages(model: Model, base: Model) -> dict[str, Crf]:
    return {stage: crf for stage, crf in model.stages.items() if crf is not base.stages.get(stage)}


def _train_groups(run: Run, keep_twins: bool, own_trees: bool) -> None:
    groups, parsed = groups_of(run.templates), False
    for at, name in enumerate(groups):
        if GROUPS[name].parsed and not parsed:
            log.info("parsing %s documents", f"{len(run.documents) + len(run.extra):,}")
            run.documents = with_predicted_syntax(
                run.documents, run.twins, own_trees=own_trees, fold_of=run.fold_of
            )
            run.extra, parsed = with_predicted_syntax(run.extra, run.twins), True
        later = keep_twins or (at + 1 < len(groups) and (parsed or not own_trees))
        stages = [STAGES[stage] for stage in stages_of(name) if stage in run.templates]
        fallback = Fallback(run, name, [stage.name for stage in stages])
        train_group(run, GROUPS[name], stages, later_groups=later)
        if run.adapts:
            fallback.enforce()
    if "coref" in groups and log.isEnabledFor(logging.INFO):
        for loss in losses(run.documents, run.model):
            log.info("%s", loss)
