"""Giving a model an encoder, and its stages the templates that read one."""

from __future__ import annotations

from dataclasses import replace

from crfcoref.crf.templates import Templates
from crfcoref.encoder.encoder import Encoder
from crfcoref.errors import InputError
from crfcoref.model import Model
from crfcoref.training.corpora import bundled

_INCLUDE = "#include plain"
_LICENCES = {"FacebookAI/roberta-base": "MIT", "FacebookAI/xlm-roberta-base": "MIT"}


def with_encoder(model: Model, name: str) -> Model:
    """Return the model with the encoder of that name on Hugging Face, or in that folder."""
    encoder = Encoder.named(name)
    if model.encoder and model.encoder.digest != encoder.digest:
        raise InputError(
            f"the base model's stages read {model.encoder.name}, and cannot read another encoder. "
            f"Start from a plain model: --base {model.language.code}"
        )
    if model.encoder:
        return replace(model, encoder=encoder)
    credit = {"name": "encoder", "source": encoder.name, "licence": _LICENCES.get(name, "not known")}
    sources = [*model.about.get("sources", []), credit | {"stages": ["encoder"]}]
    return replace(model, encoder=encoder, about=model.about | {"sources": sources})


def reading_encoder(stage: str, plain: Templates) -> Templates:
    """Return a stage's default templates in a model with an encoder. They serve every language."""
    file = bundled("templates") / "encoder" / f"{stage}.tpl"
    if not file.exists():
        return plain
    return Templates.parse(file.read_text("utf-8").replace(_INCLUDE, plain.text.strip()), str(file))
