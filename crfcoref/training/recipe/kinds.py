"""What each kind of step does. It reads the steps in a store, and fills a folder."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from crfcoref.corpora.manifest import corpora_root
from crfcoref.document import Document
from crfcoref.encoder.encoder import Encoder
from crfcoref.encoder.keeping import keeping_encodings
from crfcoref.formats import write
from crfcoref.languages import shipped_language
from crfcoref.model import Model
from crfcoref.tagger import Tagger
from crfcoref.training import card
from crfcoref.training.coref.borrowing import borrowing
from crfcoref.training.corpora import corpus_files, read_files
from crfcoref.training.crossdoc.model import linker_model
from crfcoref.training.encoder import with_encoder
from crfcoref.training.evaluation import evaluate
from crfcoref.training.lexicon.compiling import lexicon_model, word_lists
from crfcoref.training.recipe.inputs import history
from crfcoref.training.recipe.joining import join_folds, joined_model
from crfcoref.training.recipe.passages import chosen_passages
from crfcoref.training.recipe.steps import Recipe, Step
from crfcoref.training.recipe.store import Store
from crfcoref.training.syntax.renaming import Renamer
from crfcoref.training.train import new_stages, train

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    step: Step
    recipe: Recipe
    store: Store
    output: Path

    def read(self, corpora: Iterable[str]) -> list[Document]:
        return read_files(corpus_files(corpora, folder=self.step.folder))

    def model(self, key: str) -> Model:
        return joined_model(self.step.words(key), self.store)


def _lexicon(job: Job) -> list[str]:
    language, encoder = job.step.get("language"), job.step.get("encoder")
    folder = _checkpoint(encoder, word_lists(language).ENCODER_FILES) if encoder else None
    lexicon_model(corpora_root() / "lexicons", folder, language).save(job.output / "model")
    return []


def _checkpoint(encoder: str, files: Iterable[str]) -> Path:
    from huggingface_hub import hf_hub_download

    if Path(encoder).is_dir():
        return Path(encoder)
    revision = Encoder.named(encoder).card().get("revision")
    paths = [hf_hub_download(encoder, file, revision=revision) for file in files]
    return Path(paths[0]).parent


def _train(job: Job) -> list[str]:
    step, folds = job.step, job.output / "folds"
    start = base = job.model("base")
    join_folds(step.words("base"), job.store, base, folds)
    if step.get("tables"):
        start = replace(start, language=shipped_language(start.language.code))
    if step.get("borrow"):
        start = borrowing(start, job.model("borrow"))
    if step.get("encoder"):
        start = with_encoder(start, step.get("encoder"))
    model = train(
        step.get("stages"),
        job.read([*step.optional, *step.words("corpus")]),
        start,
        templates=step.templates,
        extra=job.read(step.words("extra"))
        + read_files(corpus_files(step.words("taught"), "jsonl", folder=job.store.folder)),
        dev=job.read(step.words("dev")),
        folds=folds if step.get("folds") else None,
        from_scratch=not step.get("adapt"),
    )
    model.save(job.output / "model")
    return list(new_stages(model, base))


def _label(job: Job) -> list[str]:
    """Each corpus gets a folder, which says where its text is from and that a model labelled it."""
    teacher = Tagger(job.model("teacher"), stages="all")
    renamer = Renamer(corpora_root() / "lexicons") if job.step.get("names") else None
    for corpus, limit in job.step.texts.items():
        documents, name = job.read([corpus]), Path(corpus.lstrip("@")).stem
        origin = card.origins(documents)[0] | {"labelled_by": "model"}
        del origin["documents"]
        passages = [
            replace(passage, id=f"{name}-{number}")
            for number, passage in enumerate(chosen_passages(documents, limit), 1)
        ]
        del documents
        log.info("%s: labelling %s passages", corpus, f"{len(passages):,}")
        (folder := job.output / name).mkdir()
        (folder / ".source.json").write_text(json.dumps(origin), "utf-8")
        with keeping_encodings() if job.step.get("encodings") else nullcontext():
            labelled = teacher.pipe(passages)
            write(map(renamer.renamed, labelled) if renamer else labelled, folder / "texts.jsonl.gz")
    return []


def _crossdoc(job: Job) -> list[str]:
    samples = [job.read([corpus]) for corpus in job.step.words("frequencies")]
    model = linker_model(job.read(job.step.words("corpus")), samples, corpora_root() / "lexicons")
    model.save(job.output / "model")
    return list(model.stages)


@keeping_encodings()
def _ship(job: Job) -> list[str]:
    """The scores are those of the whole model, as it is shipped."""
    model = job.model("base")
    model.about.pop("scores", None)
    for layer, corpus in job.step.scores.items():
        dev = job.read([corpus])
        card.record_scores(model, evaluate(model, dev, [layer], given="tokens"), dev)
    model.about["recipe"] = history(job.step, job.recipe, job.store)
    model.save(job.output / "model")
    over = job.step.get("over")
    model.save(job.output / job.step.name, over=job.store.shipped(over) if over else None)
    return list(model.stages)


KINDS: dict[str, Callable[[Job], list[str]]] = {
    "lexicon": _lexicon,
    "train": _train,
    "label": _label,
    "crossdoc": _crossdoc,
    "ship": _ship,
}
"""Each returns the stages that it made."""
