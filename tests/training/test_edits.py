"""The stage that judges edits, and the threshold that a model carries."""

import json
from dataclasses import replace

import numpy as np
import pytest

from crfcoref import Tagger
from crfcoref.crf.tuning import threshold_of
from crfcoref.document import REWRITE_THRESHOLD, Chain, Document, Mention
from crfcoref.errors import TrainingError
from crfcoref.model import find_model, read_card
from crfcoref.training.coref.edits import lowest_threshold
from crfcoref.training.train import train

TEXT = "Nora sold her boat."


def corpus(size):
    """A corpus by which "her" is always the subject, and "his" never."""
    for number in range(size):
        name, pronoun = [("Nora", "her"), ("Paul", "his")][number % 2]
        text = f"{name} sold {pronoun} boat for {number} pounds."
        subject, owner = Mention(0, 4, name), Mention(10, 13, pronoun)
        yield Document(text, chains=[Chain([subject, owner])] if pronoun == "her" else [Chain([owner])])


@pytest.fixture(scope="module")
def plain(tagger):
    return replace(
        tagger.model, stages={name: crf for name, crf in tagger.model.stages.items() if name != "edits"}
    )


def test_the_threshold_is_the_lowest_that_is_precise_enough():
    confidence = np.linspace(0.5, 1, 5000)
    assert lowest_threshold(confidence, confidence > 0.85, 0.92) == 0.84
    assert lowest_threshold(confidence, confidence < 0, 0.92) == 0.95


def test_a_trained_model_carries_its_threshold_and_an_argument_overrides_it(plain, tmp_path):
    train("edits", list(corpus(600)), plain).save(tmp_path / "model")
    tagger = Tagger.load(tmp_path / "model")
    threshold = json.loads((tmp_path / "model/card.json").read_text())["edit_threshold"]
    assert threshold == threshold_of(tagger.model["edits"].templates.text, 0) >= 0.75
    assert tagger(TEXT).resolved() == "Nora sold Nora's boat."
    doubted = tagger("Paul sold his boat.")
    assert (doubted.resolved(), doubted.resolved(threshold=0)) == (doubted.text, "Paul sold Paul's boat.")


def test_too_few_pronouns_set_no_threshold(plain):
    with pytest.raises(TrainingError, match="at least 300"):
        train("edits", list(corpus(10)), plain)


def test_a_model_without_the_stage_keeps_the_common_threshold(plain):
    items = Tagger(plain)(f"{TEXT} It was late, and Ida told Eva that she had seen it.").replacements
    assert {item.sure for item in items} == {True, False}
    assert all(item.sure == (item.confidence >= REWRITE_THRESHOLD) for item in items)


def test_json_lines_keep_which_replacements_are_sure(run, tmp_path):
    item = {"start": 10, "end": 13, "replacement": "Nora's", "chain": None, "confidence": 0.7}
    lines = [{"text": TEXT, "replacements": [item | more]} for more in ({}, {"sure": False})]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    written = map(json.loads, run("convert", "a.jsonl", "--to", "jsonl").out.splitlines())
    assert [line["replacements"][0]["sure"] for line in written] == [True, False]


@pytest.mark.parametrize("name", ["en", "en-accurate", "en-large", "pt", "pt-accurate", "zh", "zh-accurate"])
def test_every_shipped_model_has_a_threshold_of_its_own(name):
    assert 0.75 <= read_card(find_model(name))["edit_threshold"] <= 0.95


def test_the_shipped_model_writes_what_is_plain_and_leaves_what_is_doubtful(tagger):
    assert tagger("The old barge sank. It was red.").resolved().endswith("The old barge was red.")
    doubtful = "Ida put the cup on the saucer beside the jug, and then Eva saw that it was cracked."
    document = tagger(doubtful)
    assert document.resolved() == doubtful != document.resolved(threshold=0)
