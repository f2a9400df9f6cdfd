"""Coreference stages from a model of another language, for a language with little data of its own."""

from __future__ import annotations

from dataclasses import replace

from crfcoref.errors import InputError
from crfcoref.model import Model
from crfcoref.training.encoder import sharing_encoder
from crfcoref.training.stages import stages_of


def borrowing(model: Model, lender: Model) -> Model:
    """Return the model with the lender's coreference stages in place of its own, and the credit for them."""
    lent = {stage: crf for stage, crf in lender.stages.items() if stage in stages_of("coref")}
    if not lent:
        raise InputError("the model to borrow from has no coreference stages.")
    if "rules_link_phrases" in model.language.traits:
        lent.pop("phrases", None)
    if "candidates" in lent:
        lent["borrowed"] = lent["candidates"]  # the column of that name reads it, once the other is retrained
    if lender.encoder:
        model = sharing_encoder(model, lender.encoder)
    sources = [
        entry | {"stages": stages + ["borrowed"] * (owner is lender and "candidates" in stages)}
        for owner in (model, lender)
        for entry in owner.about.get("sources", [])
        if (stages := [stage for stage in entry["stages"] if (stage in lent) == (owner is lender)])
    ]
    return replace(model, stages=model.stages | lent, about=model.about | {"sources": sources})
