"""The two things to experiment on: a model's stages on documents, and a plain labeller on column files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, cast

from crfcoref.coref.linkers import linker_named
from crfcoref.crf.table import Table
from crfcoref.crf.templates import Templates
from crfcoref.crf.tuning import read_settings
from crfcoref.errors import InputError
from crfcoref.experiment.plan import Run
from crfcoref.formats import ReadOptions
from crfcoref.model import Model, find_model
from crfcoref.scoring import Scores, Settings
from crfcoref.sequence import labeller
from crfcoref.stages import STAGES
from crfcoref.tagger import Tagger
from crfcoref.training import checks, sequence, stages
from crfcoref.training.corpora import Files, corpus_files, read_files
from crfcoref.training.digests import digest, digest_of_files
from crfcoref.training.evaluation import evaluate
from crfcoref.training.folds import load_folds
from crfcoref.training.train import fit, new_stages, stages_for, templates_for


@dataclass(frozen=True, eq=False)
class Corpus:
    units: Sequence[Any]
    """Documents, or sequences of rows."""
    names: Sequence[str]
    """A digest of each one's text."""
    origin: str
    """A digest of the files."""

    def __getitem__(self, places: Sequence[int]) -> Corpus:
        return Corpus([self.units[at] for at in places], [self.names[at] for at in places], self.origin)

    @property
    def ids(self) -> list[str]:
        """The same texts with other labels are other documents, and no test may pair them."""
        return [self.origin + name for name in self.names]

    @property
    def key(self) -> str:
        return digest(self.origin, self.names)


class Library:
    """Reads each corpus and model once for all runs."""

    def __init__(self) -> None:
        self.model, self.digest = cache(Model.load), cache(lambda path: digest_of_files([path]))
        self.corpora: dict[object, Corpus] = {}


class Stages:
    """Its methods raise the errors of what they read, which the caller puts at the run's line."""

    format: str | None = None

    def __init__(self, run: Run, library: Library) -> None:
        self.run, self.setup, self.library = run, run.setup, library

    def files(self, key: str) -> Files:
        options = ReadOptions(self.setup.encoding, raw=self.run.path("raw"))
        return corpus_files(getattr(self.setup, key), self.format, options, self.run.folder(key))

    def corpus(self, key: str) -> Corpus:
        name = (
            getattr(self.setup, key),
            self.run.folder(key),
            self.setup.encoding,
            self.setup.raw,
            self.format,
        )
        if name not in self.library.corpora:
            files = self.files(key)
            units, texts = self._read(files) if files else ([], [])
            origin = digest(digest_of_files(source.path for source, _ in files), [f.name for _, f in files])
            self.library.corpora[name] = Corpus(units, list(map(digest, texts)), origin)
        return self.library.corpora[name]

    def _read(self, files: Files) -> tuple[Sequence[Any], Sequence[object]]:
        if not (documents := [document for document in read_files(files) if document.text.strip()]):
            raise InputError(f"{files[0][0]}: the corpus is empty.")
        return documents, [document.text for document in documents]

    @property
    def _base_folder(self) -> Path:
        beside = self.run.folder("base") / self.setup.base
        return find_model(beside if (beside / "card.json").is_file() else self.setup.base)

    @property
    def base(self) -> Model:
        return self.library.model(self._base_folder)

    @property
    def linker(self) -> str | None:
        """A file of rules is found from the experiment's folder."""
        name, _, options = self.setup.linker.partition(":")
        path = self.run.folder("linker") / options
        return f"{name}:{path}" if options and path.is_file() else self.setup.linker or None

    def check(self) -> dict[str, Any]:
        """Return for each key a function that fails if its value is wrong."""
        return {"base": lambda: self.base, "linker": lambda: self.linker and linker_named(self.linker)}

    def check_held_out(self, held_out: Corpus) -> None:
        seen = [*self.corpus("train").units, *self.corpus("extra").units]
        checks.check_dev(held_out.units, seen, [*Tagger(self.base).stages, *self.groups()])

    def stages(self) -> list[str]:
        names = ",".join(self.setup.stages)
        found = stages_for(names, self.corpus("train").units) if names else []
        if "crossdoc" in stages.groups_of(found):
            raise InputError(
                "the stages of crossdoc are scored across documents, by crfcoref score --across."
            )
        return found

    def groups(self) -> list[str]:
        return stages.groups_of(self.stages())

    def focus(self) -> list[str]:
        named = self.setup.focus and self.setup.stages
        return stages.stages_named(",".join(self.setup.focus)) if named else self.stages()

    def templates(self) -> dict[str, Templates]:
        names = self.stages()
        if not names:
            return {}
        return templates_for(names, self.base, self.run.path("templates"), adapt=self._adapts)

    def table(self, stage: str) -> type[Table]:
        return STAGES[stage].table

    def check_templates(self, templates: Templates, stage: str) -> None:
        stages.check_templates(templates, stage)

    @property
    def _own_trees(self) -> bool:
        return self.setup.given in ("trees", "answers")

    @property
    def _adapts(self) -> bool:
        return self.setup.adapt == "yes"

    def training_key(self) -> object:
        """What a trained model depends on, beside its templates and its corpus."""
        folders = filter(None, (self._base_folder, self.setup.stages and self.run.path("folds")))
        return (
            list(map(self.library.digest, folders)),
            self.corpus("extra").key,
            self._own_trees,
            self._adapts,
        )

    def scoring_key(self) -> object:
        setup, rules = self.setup, Path((self.linker or "").partition(":")[2])
        linker = digest_of_files([rules]) if rules.is_file() else None
        return setup.linker, linker, setup.given, setup.mentions, self.settings

    @property
    def settings(self) -> Settings:
        return Settings(cast(Any, self.setup.match), self.setup.singletons == "yes")

    def fit(self, templates: Mapping[str, Templates], corpus: Corpus) -> Model:
        """Return the new stages alone, to keep the steps small."""
        base, extra = self.base, self.corpus("extra").units
        folds = load_folds(base, self.run.path("folds"))
        model = fit(
            templates, corpus.units, base, folds, extra=extra, own_trees=self._own_trees, adapt=self._adapts
        )
        return Model(model.language, stages=new_stages(model, base), about=model.about)

    def model(self, folder: Path | None) -> Model:
        """Return the base with the stages that `fit` gave."""
        if folder is None:
            return self.base
        base, own = self.base, Model.load(folder)
        return replace(base, language=own.language, stages=base.stages | own.stages, about=own.about)

    def score(self, folder: Path | None, corpus: Corpus) -> dict[str, Scores]:
        model, setup = self.model(folder), self.setup
        return evaluate(
            model,
            corpus.units,
            Tagger(model, linker=self.linker).stages,
            given=setup.given,
            mentions=setup.mentions,
            linker=self.linker,
            settings=self.settings,
        )


class Columns(Stages):
    format = "columns"

    def _read(self, files: Files) -> tuple[Sequence[Any], Sequence[object]]:
        blocks = sequence.read_labelled([source for source, _ in files])
        return blocks, [block.cells(block.width) for block in blocks]

    def check(self) -> dict[str, Any]:
        for key in (
            "adapt",
            "extra",
            "base",
            "folds",
            "focus",
            "linker",
            "given",
            "mentions",
            "match",
            "singletons",
        ):
            if key in self.run.values:
                raise self.run.fault(key, f'a plain labeller takes no "{key}".')
        return {}

    @property
    def _width(self) -> int:
        return self.corpus("train").units[0].width

    def check_held_out(self, held_out: Corpus) -> None:
        if (first := held_out.units[0]).width != self._width:
            cause = f"the row has {first.width + 1} columns, and the training data {self._width + 1}"
            raise first.source.fault(first.lines[0][0], cause)

    def stages(self) -> list[str]:
        return [labeller.STAGE]

    groups = focus = stages

    def templates(self) -> dict[str, Templates]:
        if (path := self.run.path("templates")) is None:
            raise InputError('a plain labeller needs "templates".')
        templates = Templates.read(path)
        read_settings(templates.text, path)
        self.check_templates(templates, labeller.STAGE)
        return {labeller.STAGE: templates}

    def table(self, stage: str) -> type[Table]:
        return labeller.cells_table(self._width)

    def check_templates(self, templates: Templates, stage: str) -> None:
        labeller.check_templates(templates, self._width)

    def training_key(self) -> object:
        return None

    def fit(self, templates: Mapping[str, Templates], corpus: Corpus) -> Model:
        return sequence.fit_blocks(corpus.units, templates[labeller.STAGE]).model

    def model(self, folder: Path | None) -> Model:
        assert folder
        return Model.load(folder)

    def score(self, folder: Path | None, corpus: Corpus) -> dict[str, Scores]:
        assert folder
        return {labeller.STAGE: sequence.score_blocks(labeller.Labeller.load(folder), corpus.units)}


def subject_of(run: Run, library: Library) -> Stages:
    return (Columns if run.setup.stages == (labeller.STAGE,) else Stages)(run, library)
