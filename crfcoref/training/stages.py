"""The trainable stages by name, and where their templates are."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from crfcoref.crf.features import Features
from crfcoref.crf.table import Table
from crfcoref.crf.templates import Templates
from crfcoref.crf.tuning import read_settings
from crfcoref.document import Document
from crfcoref.errors import InputError, TemplateError, suggestion
from crfcoref.training import coref, discourse, syntax
from crfcoref.training.corpora import bundled
from crfcoref.training.course import Course


class Group(NamedTuple):
    """Stages that learn from one kind of annotation."""

    tables: Mapping[str, type[Table]]
    train: Callable[[Course], None] | None
    """None for the front end, which is trained before the others get its output."""
    labelled: Callable[[Document], object]
    """Whether a document has that annotation."""
    in_all: bool = True


GROUPS = {
    "syntax": Group(syntax.TABLES, None, syntax.has_trees),
    "coref": Group(coref.TABLES, coref.train, lambda document: document.chains),
    "discourse": Group(discourse.TABLES, discourse.train, lambda document: document.relations),
}
TABLES = {stage: table for group in GROUPS.values() for stage, table in group.tables.items()}
TEMPLATES = bundled("templates")


def stages_named(names: str) -> list[str]:
    """Return the stages that a list of stages and groups stands for, such as "syntax,tournament"."""
    stages: list[str] = []
    for name in names.replace(",", " ").split() or [""]:
        if name not in TABLES and name not in GROUPS:
            choices = [*GROUPS, *TABLES]
            raise InputError(
                f'no stage named "{name}".{suggestion(name, choices)} There are: {", ".join(choices)}.'
            )
        stages += GROUPS[name].tables if name in GROUPS else [name]
    return list(dict.fromkeys(stages))


def groups_of(stages: Iterable[str]) -> list[str]:
    wanted = set(stages)
    return [name for name, group in GROUPS.items() if not wanted.isdisjoint(group.tables)]


def read_templates(stages: list[str], language: str, path: Path | None) -> dict[str, Templates]:
    """Read and check each stage's templates. `path` is a file for one stage, or a folder of <stage>.tpl."""
    if path and not path.exists():
        raise TemplateError(f"{path}: no such file or folder of templates.")
    if path and not path.is_dir():
        if len(stages) > 1 and path.stem not in stages:
            raise TemplateError(f"{path}: for several stages, name a folder of <stage>.tpl files.")
        own = {path.stem if len(stages) > 1 else stages[0]: path}
    else:
        own = {stage: file for stage in stages if path and (file := path / f"{stage}.tpl").exists()}
        if path and not own:
            raise TemplateError(
                f"{path}: no file here is named for a stage to train, such as {stages[0]}.tpl."
            )
    return {stage: _checked(own.get(stage) or _default(stage, language), TABLES[stage]) for stage in stages}


def _default(stage: str, language: str) -> Path:
    file = TEMPLATES / language / f"{stage}.tpl"
    return file if file.exists() else TEMPLATES / "en" / file.name


def _checked(file: Path, table: type[Table]) -> Templates:
    templates = Templates.read(file)
    read_settings(templates.text, file)
    try:
        Features(templates, table)
    except TemplateError as error:
        stage = next(name for name in (file.stem, *TABLES) if TABLES.get(name) is table)
        raise TemplateError(
            f"{error}\nList this stage's columns with: crfcoref explain --columns {stage}"
        ) from None
    return templates
