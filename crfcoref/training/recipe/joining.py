"""One model from the outputs of several steps: the first one's, with the stages that the others made."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from crfcoref.crf.crf import Crf
from crfcoref.errors import InputError
from crfcoref.model import Model
from crfcoref.training.folds import FOLDS
from crfcoref.training.recipe.store import Store


def joined_model(steps: Sequence[str], store: Store) -> Model:
    model = Model.load(store.folder / steps[0] / "model")
    for step in steps[1:]:
        other, taken = Model.load(store.folder / step / "model"), _own_stages(step, store)
        if model.encoder and other.encoder and model.encoder.digest != other.encoder.digest:
            raise InputError(f'"{steps[0]}" and "{step}" read different encoders, and cannot be joined.')
        credited = [*taken, *["encoder"] * (model.encoder is None)]
        sources = _sources(model, credited, False) + _sources(other, credited, True)
        model = replace(
            model,
            stages=model.stages | {stage: other[stage] for stage in taken},
            about=other.about | model.about | {"sources": sources, "scores": {}},
            encoder=model.encoder or other.encoder,
        )
    return model


def join_folds(steps: Sequence[str], store: Store, model: Model, folder: Path) -> None:
    """Save the held-out twins of the joined model's stages. A step without folds passes on its base's."""
    for fold in map(str, range(FOLDS)):
        twins: dict[str, Crf] = {}
        for step in steps:
            if (kept := store.folder / step / "folds" / fold).exists():
                stages = Model.load(kept).stages
                taken = stages if step == steps[0] else _own_stages(step, store)
                twins |= {stage: stages[stage] for stage in taken if stage in stages}
        if twins:
            Model(model.language, stages=twins).save(folder / fold)


def _own_stages(step: str, store: Store) -> list[str]:
    record = store.record(step)
    assert record
    return record.stages


def _sources(model: Model, stages: Collection[str], among: bool) -> list[dict[str, object]]:
    """Return the card's sources for the stages that are, or are not, among `stages`."""
    return [
        entry | {"stages": kept}
        for entry in model.about.get("sources", [])
        if (kept := [stage for stage in entry["stages"] if (stage in stages) == among])
    ]
