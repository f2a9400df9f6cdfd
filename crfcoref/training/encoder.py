"""Giving a model an encoder, and its stages the templates that read one."""

from __future__ import annotations

from dataclasses import replace

from crfcoref.crf.templates import Templates
from crfcoref.encoder.encoder import Encoder
from crfcoref.encoder.settings import KNOWN
from crfcoref.errors import InputError
from crfcoref.model import Model
from crfcoref.training.corpora import bundled

_INCLUDE = "#include plain"


def with_encoder(model: Model, name: str) -> Model:
    """Return the model with the encoder of that name on Hugging Face, or in that folder."""
    encoder = Encoder.named(name, model.encoder.settings.layers if model.encoder else None)
    if model.encoder and model.encoder.digest == encoder.digest:
        encoder = replace(encoder, settings=model.encoder.settings)
    return sharing_encoder(model, encoder)


def sharing_encoder(model: Model, encoder: Encoder) -> Model:
    """Return the model with this very encoder, which stages of another model may already read."""
    if model.encoder:
        if (model.encoder.digest, model.encoder.settings) != (encoder.digest, encoder.settings):
            raise InputError(
                f"the base model's stages read {model.encoder.name}, and cannot read another encoder, nor "
                f"that one with other settings. Start from a plain model: --base {model.language.code}"
            )
        return replace(model, encoder=encoder)
    licence = KNOWN[encoder.name].licence if encoder.name in KNOWN else "not known"
    credit = {"name": "encoder", "source": encoder.name, "licence": licence}
    sources = [*model.about.get("sources", []), credit | {"stages": ["encoder"]}]
    return replace(model, encoder=encoder, about=model.about | {"sources": sources})


def reading_encoder(stage: str, plain: Templates) -> Templates:
    """Return a stage's default templates in a model with an encoder. They serve every language."""
    file = bundled("templates") / "encoder" / f"{stage}.tpl"
    if not file.exists():
        return plain
    return Templates.parse(file.read_text("utf-8").replace(_INCLUDE, plain.text.strip()), str(file))
