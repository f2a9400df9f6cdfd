"""The trainable stages by name, and where their templates are."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from crfcoref.coref.linkers import OWN_STAGES
from crfcoref.crf.features import Features
from crfcoref.crf.templates import Templates
from crfcoref.crf.tuning import read_settings
from crfcoref.errors import InputError, TemplateError, suggestion
from crfcoref.stages import ADDED, STAGES
from crfcoref.syntax.parser import States
from crfcoref.training.coref import linkers, speech
from crfcoref.training.coref import stages as coref
from crfcoref.training.corpora import bundled
from crfcoref.training.crossdoc import stages as crossdoc
from crfcoref.training.discourse import stages as discourse
from crfcoref.training.encoder import reading_encoder
from crfcoref.training.folds import Fold
from crfcoref.training.stage import Group
from crfcoref.training.syntax import stages as syntax

GROUPS = {
    "syntax": syntax.GROUP,
    "coref": coref.GROUP,
    "speech": speech.GROUP,
    "linkers": linkers.GROUP,
    "discourse": discourse.GROUP,
    "crossdoc": crossdoc.GROUP,
    ADDED: Group(Fold, lambda document: True, "labels", in_all=False),
}
TEMPLATES = bundled("templates")


def stages_of(*groups: str) -> list[str]:
    return [name for group in groups for name, stage in STAGES.items() if stage.group == group]


def stages_named(names: str) -> list[str]:
    """Return the stages that a list of stages and groups stands for, such as "syntax,tournament"."""
    meanings = {
        **{name: stages_of(name) for name in GROUPS if stages_of(name)},
        **{stage: [stage] for stage in stages_of(*GROUPS)},
        **{name: list(own) for name, own in OWN_STAGES.items() if name not in stages_of("coref")},
    }
    stages: list[str] = []
    for name in names.replace(",", " ").split() or [""]:
        if name not in meanings:
            hint = f"{suggestion(name, meanings)} There are: {', '.join(meanings)}."
            raise InputError(f'no stage named "{name}".{hint}')
        stages += meanings[name]
    if "crossdoc" in (groups := groups_of(stages)) and len(groups) > 1:
        raise InputError("the stages of crossdoc are a model of their own. Train them apart from the others.")
    return [stage for stage in stages_of(*GROUPS) if stage in stages]


def groups_of(stages: Iterable[str]) -> list[str]:
    wanted = {STAGES[stage].group for stage in stages}
    return [name for name in GROUPS if name in wanted]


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
    return Path(STAGES[stage].templates or stage).stem


def _default(stage: str, language: str) -> Path:
    if isinstance(file := STAGES[stage].templates, Path):
        return file
    file = TEMPLATES / language / f"{_file_name(stage)}.tpl"
    return file if file.exists() else TEMPLATES / "en" / file.name


def _checked(file: Path, stage: str) -> Templates:
    templates = Templates.read(file)
    read_settings(templates.text, file)
    check_templates(templates, stage)
    return templates


def check_templates(templates: Templates, stage: str) -> None:
    try:
        features = Features(templates, STAGES[stage].table)
    except TemplateError as error:
        raise TemplateError(
            f"{error}\nList this stage's columns with: crfcoref explain --columns {stage}"
        ) from None
    if "threshold" in read_settings(templates.text) and not STAGES[stage].has_threshold:
        able = ", ".join(name for name in stages_of(*GROUPS) if STAGES[name].has_threshold)
        raise TemplateError(f'{stage} takes no "threshold". These do: {able}.')
    if STAGES[stage].table is States and read_settings(templates.text) and not features.projected:
        raise TemplateError(f'{stage} learns from its own mistakes, and takes no settings such as "l2".')
