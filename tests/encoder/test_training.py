import json
import subprocess
import sys
from dataclasses import replace

from crfcoref import Tagger
from crfcoref.crf.projection import ProjectedCrf
from crfcoref.document import Document
from crfcoref.training.corpora import bundled, corpus_files, read_files
from crfcoref.training.evaluation import evaluate, percentages
from crfcoref.training.stages import TABLES, check_templates, read_templates
from crfcoref.training.train import train

STORY = "Mara sold her bike because it was old. Leo bought it, and he painted it red."


def test_every_encoder_template_belongs_to_a_stage_and_fits_it():
    stages = [file.stem for file in (bundled("templates") / "encoder").glob("*.tpl")]
    assert stages and set(stages) <= TABLES.keys()
    for stage, templates in read_templates(stages, "en", None, encoder=True).items():
        check_templates(templates, stage)


def test_users_train_with_an_encoder_of_their_own(run, tiny, cache):
    assert run("train", "candidates", "@sample-train", "--encoder", tiny, "-o", "mine").status == 0
    assert list(cache.glob("encodings*/*/*"))
    tagger = Tagger.load("mine")
    assert isinstance(tagger.model["candidates"], ProjectedCrf)
    alone, (_, empty, together) = tagger(STORY), tagger.pipe(["Ed is here. He sings.", "", STORY])
    assert alone.chains and alone.chains == together.chains and not empty.chains
    assert not tagger("").chains


def test_the_front_end_learns_with_an_encoder(tagger, model):
    texts = [Document(document.text) for document in read_files(corpus_files(["@sample-train"]))]
    treebank = [replace(document, chains=[], relations=[]) for document in tagger.pipe(texts)]
    trained = train("parser", treebank * 3, model)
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
