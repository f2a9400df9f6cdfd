"""The ways of making pairs, the latent perceptron, and training through the command line."""

import json

import numpy as np
import pytest

from crfcoref import Tagger
from crfcoref.coref.linkers import OWN_STAGES
from crfcoref.model import Model
from crfcoref.training.coref.pairings import PAIRINGS
from crfcoref.training.coref.tree_perceptron import differences
from crfcoref.training.stages import TEMPLATES

# Two anaphors' candidates, nearest first. The second has no antecedent.
ANAPHORS = np.array([7] * 6 + [9] * 3)
RIGHT = np.array([0, 1, 0, 0, 1, 0, 0, 0, 0], bool)
TEXT = "Mara bought a bike. She sold the bike because it was old."


def chosen(pairing):
    return PAIRINGS[pairing](ANAPHORS, RIGHT).nonzero()[0].tolist()


def test_soon_stops_at_the_nearest_antecedent():
    assert chosen("soon") == [0, 1]


def test_martschat_goes_on_to_the_farthest():
    assert chosen("martschat") == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("ratio", [1, 2])
def test_fonseca_keeps_all_positives_and_samples_the_negatives(ratio):
    rows = chosen(f"fonseca{ratio}")
    assert {1, 4} < set(rows)
    assert len(rows) == 2 + 2 * ratio


@pytest.mark.parametrize(
    ("scores", "wanted", "taken"),
    [
        ([0, 2, 0, 0, 3, 0, -2, -2, -2], [], []),
        ([5, 2, 0, 0, 3, 0, -2, -2, -2], [4], [0]),  # the better of the right arcs is the latent one
        ([2.5, 3, 0, 0, 2, 0, -2, -2, -2], [1], [0]),  # right, but within the margin
        ([-2, 1, -2, -2, 0, -2, -2, -2, -2], [1], []),  # the same against the root
        ([0, 2, 0, 0, 3, 0, -2, 0.5, -2], [], [7]),  # a new entity belongs under the root
    ],
)
def test_the_perceptron_moves_from_the_best_tree_to_the_best_right_one(scores, wanted, taken):
    assert [rows.tolist() for rows in differences(np.array(scores, float), ANAPHORS, RIGHT)] == [
        wanted,
        taken,
    ]


@pytest.mark.parametrize("linker", OWN_STAGES)
def test_a_linker_is_trained_by_name_and_then_links(run, tmp_path, linker):
    Model.load("en", skip=OWN_STAGES[linker]).save(tmp_path / "base")
    stage = "twins" if linker == "tournament" else linker
    assert run("train", stage, "@sample-train", "--base", "base", "-o", "new").status == 0
    (tmp_path / "a.txt").write_text(TEXT)
    result = json.loads(run("tag", "a.txt", "--model", "new", "--linker", linker).out)
    assert ["Mara", "She"] in [
        [mention["text"] for mention in chain["mentions"]] for chain in result["chains"]
    ]


@pytest.mark.parametrize(("stage", "linker"), [("tournament", "default"), ("twins", "tournament")])
def test_the_published_features_train_and_resolve(run, tmp_path, stage, linker):
    published = TEMPLATES / "en" / "published"
    for name, file, base in (("anaphoricity", "anaphoricity", "en"), (stage, "tournament", "new")):
        options = "--templates", published / f"{file}.tpl", "--base", base, "-o", "new"
        assert run("train", name, "@sample-train", *options).status == 0
    tagger = Tagger.load(tmp_path / "new", linker=linker)
    assert tagger.model[stage].templates.text == (published / "tournament.tpl").read_text()
    assert tagger(TEXT).pronouns[0].antecedent.text == "Mara"
