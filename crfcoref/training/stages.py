"""The trainable stages by name, and where their templates are."""

from __future__ import annotations

from pathlib import Path

from crfcoref.crf.features import Features
from crfcoref.crf.table import Table
from crfcoref.crf.templates import Templates
from crfcoref.errors import InputError, TemplateError, suggestion
from crfcoref.training import coref, discourse, syntax

GROUPS = {"syntax": syntax.TABLES, "coref": coref.TABLES, "discourse": discourse.TABLES}
TABLES: dict[str, type[Table]] = {stage: table for group in GROUPS.values() for stage, table in group.items()}

_PACKAGE = Path(__file__).parent.parent
# A wheel has the templates inside the package, and a checkout beside it.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.with_name("templates")


def stages_named(names: str) -> list[str]:
    """Return the stages that a list of stages and groups stands for, such as "syntax,tournament"."""
    stages: list[str] = []
    for name in names.replace(",", " ").split() or [""]:
        if name not in TABLES and name not in GROUPS:
            choices = ["all", *GROUPS, *TABLES]
            raise InputError(
                f'no stage named "{name}".{suggestion(name, choices)} There are: {", ".join(choices)}.'
            )
        stages += GROUPS.get(name, [name])
    return list(dict.fromkeys(stages))


def read_templates(stages: list[str], language: str, path: Path | None) -> dict[str, Templates]:
    """Read and check each stage's templates. `path` is a file for one stage, or a folder of <stage>.tpl."""
    if path and not path.is_dir():
        if len(stages) > 1:
            raise TemplateError(f"{path}: for several stages, name a folder of <stage>.tpl files.")
        files = {stages[0]: path}
    else:
        folders = [folder for folder in (path, TEMPLATES / language, TEMPLATES / "en") if folder]
        files = {
            stage: next(file for folder in folders if (file := folder / f"{stage}.tpl").exists())
            for stage in stages
        }
        if path and not any(file.parent == path for file in files.values()):
            raise TemplateError(
                f"{path}: no file here is named for a stage to train, such as {stages[0]}.tpl."
            )
    templates = {stage: Templates.read(file) for stage, file in files.items()}
    for stage in stages:
        Features(templates[stage], TABLES[stage])
    return templates
