import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from crfcoref import Tagger
from crfcoref.coref.candidates import phrase_candidates
from crfcoref.coref.linkers.default import Resolution
from crfcoref.coref.speech.voices import Voices
from crfcoref.crf.projection import ProjectedCrf
from crfcoref.crf.store import load_crf
from crfcoref.document import Document
from crfcoref.model import SHIPPED, files_of_base, read_card
from crfcoref.stages import STAGES
from crfcoref.syntax.pipeline import parse, segment
from crfcoref.training.corpora import bundled, corpus_files, read_files
from crfcoref.training.evaluation import evaluate, percentages
from crfcoref.training.stages import check_templates, read_templates
from crfcoref.training.train import train

STORY = "Mara sold her bike because it was old. Leo bought it, and he painted it red."


def test_every_encoder_template_belongs_to_a_stage_and_fits_it():
    stages = [file.stem for file in (bundled("templates") / "encoder").glob("*.tpl")]
    assert stages and set(stages) <= STAGES.keys()
    for stage, templates in read_templates(stages, "en", None, encoder=True).items():
        check_templates(templates, stage)


def test_users_train_with_an_encoder_of_their_own(run, tiny, cache):
    assert (
        run("train", "candidates", "@sample-train", "--encoder", tiny, "--from-scratch", "-o", "mine").status
        == 0
    )
    assert list(cache.glob("encodings*/*/*"))
    tagger = Tagger.load("mine")
    assert isinstance(tagger.model["candidates"], ProjectedCrf)
    alone, (_, empty, together) = tagger(STORY), tagger.pipe(["Ed is here. He sings.", "", STORY])
    assert alone.chains and alone.chains == together.chains and not empty.chains
    assert not tagger("").chains


def test_an_adapted_stage_gains_a_projection_and_then_keeps_it(model, monkeypatch):
    # Whether so small an encoder beats the base is chance, so nothing is given back.
    monkeypatch.setattr("crfcoref.training.fallback.Fallback.enforce", lambda _: None)
    monkeypatch.setattr("crfcoref.training.adaptation.log_losses", lambda *_: np.zeros(1))
    corpus = read_files(corpus_files(["@sample-train"]))
    first = train("candidates", corpus[:9] * 3, model)
    second = train("candidates", corpus[9:], first)
    assert isinstance(second["candidates"], ProjectedCrf) and second["candidates"] is not first["candidates"]
    assert (second["candidates"].projection.inward == first["candidates"].projection.inward).all()


def test_no_more_of_the_encoder_runs_than_the_chosen_stages_read(model, monkeypatch):
    from crfcoref.encoder.runner import Runner

    trained = train(
        "connective,candidates", read_files(corpus_files(["@sample-train"])), model, from_scratch=True
    )
    asked, encode = [], Runner.encode
    monkeypatch.setattr(
        Runner,
        "encode",
        lambda *given, attending: asked.append(attending) or encode(*given, attending=attending),
    )
    results = {}
    for stages, wanted in {"syntax": [], "discourse": [False], "coref,discourse": [True]}.items():
        asked.clear()
        results[stages] = Tagger(trained, stages=stages)(STORY)
        assert asked == wanted
    assert results["discourse"].relations == results["coref,discourse"].relations != []


def test_the_front_end_learns_with_an_encoder(tagger, model):
    texts = [Document(document.text) for document in read_files(corpus_files(["@sample-train"]))]
    treebank = [replace(document, chains=[], relations=[]) for document in tagger.pipe(texts)]
    trained = train("parser", treebank * 3, model, from_scratch=True)
    assert isinstance(trained["parser"], ProjectedCrf)
    assert percentages(evaluate(trained, treebank, ["syntax"])["syntax"])["uas"] > 80


def test_an_encoders_columns_need_an_encoder(run, tmp_path):
    (tmp_path / "own.tpl").write_text("U1:%x[0,vector]")
    result = run("train", "anaphoricity", "@sample-train", "--templates", "own.tpl", "-o", "mine")
    assert result.status and "--encoder" in result.err


def test_the_plain_model_imports_none_of_the_extra():
    script = (
        "import crfcoref, json, sys; crfcoref.Tagger.load()('Al ran.'); print(json.dumps([*sys.modules]))"
    )
    modules = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    assert {"onnx", "onnxruntime", "tokenizers", "huggingface_hub", "torch"}.isdisjoint(modules)


def test_the_encoder_adds_earlier_noun_phrases_as_candidates(model, monkeypatch):
    def pairs(model):
        found = phrase_candidates(
            Resolution(Voices(parse(segment([Document(STORY)], model), model)), model).mentions
        )
        return set(zip(found.anaphors.tolist(), found.antecedents.tolist(), strict=True))

    monkeypatch.setattr("crfcoref.coref.attended._LEAST_ATTENTION", 0)
    plain, wider = pairs(replace(model, encoder=None)), pairs(model)
    assert plain < wider and all(candidate < anaphor for anaphor, candidate in wider)


@pytest.mark.parametrize("folder", sorted(SHIPPED.glob("*-*")), ids=lambda folder: folder.name)
def test_a_shipped_model_is_small_credits_its_encoder_and_fits_the_columns(folder):
    card = read_card(folder)
    assert sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) <= 15e6
    assert card["encoder"]["name"] in [entry.get("source") for entry in card["sources"]]
    lent = files_of_base(folder, card.get("base"))
    for stage in STAGES.keys() & card["stages"]:
        check_templates(load_crf(folder, stage, lent).templates, stage)
