"""The trainable stages by name, and where their templates are."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from crfcoref.coref.linkers import OWN_STAGES
from crfcoref.crf.features import Features
from crfcoref.crf.table import Table
from crfcoref.crf.templates import Templates
from crfcoref.crf.tuning import read_settings
from crfcoref.document import Document
from crfcoref.errors import InputError, TemplateError, suggestion
from crfcoref.training import discourse
from crfcoref.training.coref import linkers
from crfcoref.training.coref import stages as coref
from crfcoref.training.corpora import bundled
from crfcoref.training.course import Course
from crfcoref.training.crossdoc import stages as crossdoc
from crfcoref.training.encoder import reading_encoder
from crfcoref.training.syntax import stages as syntax


class Group(NamedTuple):
    """Stages that learn from one kind of annotation."""

    tables: Mapping[str, type[Table]]
    train: Callable[[Course], None] | None
    """None for those that do not learn from the front end's output."""
    labelled: Callable[[Document], object]
    """Whether a document has that annotation."""
    labels: str
    in_all: bool = True


_CHAINS = attrgetter("chains"), "coreference chains"
GROUPS = {
    "syntax": Group(syntax.TABLES, None, syntax.has_trees, "tags and dependency trees"),
    "coref": Group(coref.TABLES, coref.train, *_CHAINS),
    "linkers": Group(linkers.TABLES, linkers.train, *_CHAINS, in_all=False),
    "discourse": Group(discourse.TABLES, discourse.train, attrgetter("relations"), "discourse relations"),
    "crossdoc": Group(
        crossdoc.TABLES,
        None,
        lambda document: any(chain.entity for chain in document.chains),
        "entity ids",
        in_all=False,
    ),
}
TABLES = {stage: table for group in GROUPS.values() for stage, table in group.tables.items()}
TEMPLATES = bundled("templates")


def stages_named(names: str) -> list[str]:
    """Return the stages that a list of stages and groups stands for, such as "syntax,tournament"."""
    meanings = {
        **{name: list(group.tables) for name, group in GROUPS.items()},
        **{stage: [stage] for stage in TABLES},
        **{name: list(own) for name, own in OWN_STAGES.items() if name not in coref.TABLES},
    }
    stages: list[str] = []
    for name in names.replace(",", " ").split() or [""]:
        if name not in meanings:
            hint = f"{suggestion(name, meanings)} There are: {', '.join(meanings)}."
            raise InputError(f'no stage named "{name}".{hint}')
        stages += meanings[name]
    if "crossdoc" in (groups := groups_of(stages)) and len(groups) > 1:
        raise InputError("the stages of crossdoc are a model of their own. Train them apart from the others.")
    return [stage for stage in TABLES if stage in stages]


def groups_of(stages: Iterable[str]) -> list[str]:
    wanted = set(stages)
    return [name for name, group in GROUPS.items() if not wanted.isdisjoint(group.tables)]


def read_templates(
    stages: list[str], language: str, path: Path | None, *, encoder: bool = False
) -> dict[str, Templates]:
    """Read and check each stage's templates. `path` is a file for one stage, or a folder of <stage>.tpl."""
    if path and not path.exists():
        raise TemplateError(f"{path}: no such file or folder of templates.")
    folder = path if path and path.is_dir() else None
    files = sorted(folder.glob("*.tpl")) if folder else [path] if path else []
    named = {file.stem: file for file in files}
    own = {stage: file for stage in stages if (file := named.get(stage) or named.get(_file_name(stage)))}
    if folder and not own:
        raise TemplateError(f"{path}: no file here is named for a stage to train, such as {stages[0]}.tpl.")
    if path and not own:
        if len(stages) > 1:
            raise TemplateError(f"{path}: for several stages, name a folder of <stage>.tpl files.")
        own = {stages[0]: path}
    found = {stage: _checked(own.get(stage) or _default(stage, language), stage) for stage in stages}
    return found | {
        stage: reading_encoder(stage, found[stage]) for stage in stages if encoder and stage not in own
    }


def _file_name(stage: str) -> str:
    return linkers.TEMPLATE_FILES.get(stage, stage)


def _default(stage: str, language: str) -> Path:
    file = TEMPLATES / language / f"{_file_name(stage)}.tpl"
    return file if file.exists() else TEMPLATES / "en" / file.name


def _checked(file: Path, stage: str) -> Templates:
    templates = Templates.read(file)
    read_settings(templates.text, file)
    check_templates(templates, stage)
    return templates


def check_templates(templates: Templates, stage: str) -> None:
    try:
        features = Features(templates, TABLES[stage])
    except TemplateError as error:
        raise TemplateError(
            f"{error}\nList this stage's columns with: crfcoref explain --columns {stage}"
        ) from None
    if "threshold" in read_settings(templates.text) and stage not in ("phrases", "referents", "connective"):
        raise TemplateError(f'{stage} takes no "threshold". Only phrases, referents and connective do.')
    if stage == "parser" and read_settings(templates.text) and not features.projected:
        raise TemplateError('parser learns from its own mistakes, and takes no settings such as "l2".')
