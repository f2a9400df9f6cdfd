"""Floors for the shipped default models on real corpora, a few points under what they score."""

import pytest

from crfcoref.model import Model
from crfcoref.training.corpora import corpus_files, read_files
from crfcoref.training.evaluation import evaluate, percentages


@pytest.mark.parametrize(
    ("model", "part", "layer", "floors"),
    [
        ("en", "@gum-dev", "syntax", {"sentences": 92, "tags": 96, "las": 81}),
        ("en", "@ontogum-dev", "coref", {"conll": 59, "antecedent": 74, "referent": 61}),
        ("en", "@gum-dev", "discourse", {"connectives": 85, "relation": 40}),
        ("pt", "@bosque-dev", "syntax", {"sentences": 79, "tags": 94, "las": 80}),
        ("zh", "@gsd-dev", "syntax", {"tokens": 94, "tags": 88, "las": 49}),
        ("pt", "@pt-pronouns-dev", "coref", {"antecedent": 55, "referent": 43}),
        ("zh", "@zh-pronouns-dev", "coref", {"antecedent": 50, "referent": 30}),
    ],
)
def test_a_shipped_model_keeps_its_accuracy_from_raw_text(corpora, model, part, layer, floors):
    figures = percentages(evaluate(Model.load(model), read_files(corpus_files([part])), [layer])[layer])
    assert {name: figures[name] for name, floor in floors.items() if figures[name] < floor} == {}
