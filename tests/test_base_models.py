import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from crfcoref import Tagger
from crfcoref.errors import ModelError
from crfcoref.model import SHIPPED, Model, read_card
from crfcoref.training.recipe.installing import install

SMALL = Path(__file__).parent / "released" / "model"
TEXT = "The pilot thanked Ines because she had mended his radio."


def with_fewer_keys(model, stage):
    return replace(model, stages=model.stages | {stage: model[stage].pruned(200)})


def arrays(folder):
    return sorted(file.name for file in folder.rglob("*.npz"))


@pytest.fixture
def upper(tmp_path):
    """A model that differs from the one beside it in one stage."""
    base = Model.load(SMALL)
    base.save(tmp_path / "lower")
    model = with_fewer_keys(base, "candidates")
    model.save(tmp_path / "upper", over=tmp_path / "lower")
    return model


def test_a_model_holds_only_what_differs_from_its_base(upper, tmp_path):
    assert arrays(tmp_path / "upper") == ["candidates.npz"]
    assert Tagger.load(tmp_path / "upper")(TEXT).chains == Tagger(upper)(TEXT).chains != []


def test_a_model_trained_from_it_stands_alone(upper, tmp_path, run):
    assert run("train", "anaphoricity", "@sample-train", "--base", "upper", "-o", "mine").status == 0
    assert "base" not in read_card(tmp_path / "mine")
    assert arrays(tmp_path / "mine") == arrays(SMALL)


def test_a_missing_base_is_named(upper, tmp_path):
    shutil.rmtree(tmp_path / "lower")
    with pytest.raises(ModelError, match='upper: this model builds on the model "lower", which is missing'):
        Model.load(tmp_path / "upper")


def test_a_changed_base_is_refused(upper, tmp_path):
    with_fewer_keys(upper, "tags").save(tmp_path / "lower")
    with pytest.raises(ModelError, match=r'"lower", whose weights/tags\.npz has changed'):
        Model.load(tmp_path / "upper")


def test_a_copy_elsewhere_finds_the_shipped_base(tmp_path):
    Model.load("crossdoc").save(tmp_path / "copy", over=SHIPPED / "crossdoc")
    assert "lexicon.npz" not in arrays(tmp_path / "copy")
    assert len(Model.load(tmp_path / "copy").lexicon.words) > 1000


def test_rebuilding_a_base_leaves_the_models_on_it_whole(upper, tmp_path):
    with_fewer_keys(upper, "tags").save(tmp_path / "runs" / "new")
    install(tmp_path / "runs" / "new", tmp_path / "lower")
    assert len(Model.load(tmp_path / "lower")["tags"].index.keys) == 200
    assert arrays(tmp_path / "upper") == ["candidates.npz", "tags.npz"]
    assert len(Model.load(tmp_path / "upper")["tags"].index.keys) > 200
