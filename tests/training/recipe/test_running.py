import json
import logging
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from crfcoref import Tagger
from crfcoref.formats import read, write
from crfcoref.languages import language_of, shipped_language
from crfcoref.model import Model
from crfcoref.training.corpora import bundled
from crfcoref.training.recipe import __main__ as command
from crfcoref.training.recipe import inputs
from crfcoref.training.recipe.runner import BUILT, FAILED, UNCHANGED, Runner
from crfcoref.training.recipe.steps import Recipe
from crfcoref.training.recipe.store import Record, Store

RECIPE = """
[lexicon]
kind = lexicon
language = en

[front]
kind = train
stages = syntax
corpus = trees.jsonl
base = lexicon
folds = yes

[label]
kind = label
teacher = front
texts = @sample-test:100

[trees]
kind = train
stages = parser
corpus = trees.jsonl
taught = label
base = front
templates = parser.tpl

[coref]
kind = train
stages = coref
corpus = @sample-train
base = front
tables = current
folds = yes

[small]
kind = ship
base = coref trees
scores = coref:@sample-test
"""


def runner_in(folder, **options):
    return Runner(Recipe(folder / "recipe.ini"), Store(folder / "runs"), folder / "models", **options)


def reasons(runner):
    return {name: reason for name, step in runner.recipe.items() if (reason := runner.reason(step))}


@pytest.fixture(scope="module")
def built(tmp_path_factory, tagger):
    """A whole run, but for the lexicon, whose word lists the tests do not have."""
    folder = tmp_path_factory.mktemp("recipe")
    (folder / "recipe.ini").write_text(RECIPE)
    (folder / "parser.tpl").write_text(tagger.model["parser"].templates.text)
    texts = [document.text for document in read(bundled("corpora/sample/train.jsonl"))]
    write(Tagger(tagger.model, stages=["syntax"]).pipe(texts[:6]), folder / "trees.jsonl")
    runner, lexicon = runner_in(folder), folder / "runs" / "lexicon"
    Model(shipped_language("en")).save(lexicon / "model")
    found = inputs.inputs_of(runner.recipe["lexicon"], runner.recipe, runner.store)
    Record(found, "", {}, [], 0, 0, 0).save(lexicon)
    runner.run(runner.recipe.leading_to(["small"]), jobs=2)
    assert list(runner.outcomes.values()) == [UNCHANGED] + [BUILT] * 5
    return folder


@pytest.fixture
def copy(built, tmp_path):
    return Path(shutil.copytree(built, tmp_path / "copy"))


def test_a_shipped_model_joins_the_stages_of_its_steps(built):
    def weights(folder, stage):
        return (built / folder / "weights" / f"{stage}.npz").read_bytes()

    assert weights("models/small", "parser") == weights("runs/trees/model", "parser")
    assert weights("models/small", "parser") != weights("runs/coref/model", "parser")
    assert weights("models/small", "tournament") == weights("runs/coref/model", "tournament")
    assert Tagger.load(built / "models/small")("Mara sold her bike.").pronouns


def test_a_step_without_folds_passes_on_those_of_its_base(built):
    first, later = (built / f"runs/{step}/folds/0/weights/parser.npz" for step in ("front", "trees"))
    assert first.read_bytes() == later.read_bytes()


def test_the_card_has_the_steps_and_the_teachers_text_but_nothing_of_this_machine(built):
    text = (built / "models/small/card.json").read_text()
    card = json.loads(text)
    assert list(card["recipe"]) == ["lexicon", "front", "label", "trees", "coref", "small"]
    assert card["recipe"]["label"]["texts"] == "@sample-test:100"
    assert "sample, model-labelled" in [s["name"] for s in card["sources"] if "parser" in s["stages"]]
    assert list(card["scores"]) == ["coref"]
    assert str(built) not in text and "seconds" not in text


def test_a_second_run_in_another_place_only_ships_again(copy):
    shutil.rmtree(copy / "models")
    runner = runner_in(copy)
    runner.run(list(runner.recipe.values()), jobs=1)
    assert set(runner.outcomes.values()) == {UNCHANGED}
    assert (copy / "models/small/card.json").exists()
    assert runner.store.record("front").peak_megabytes > 10


@pytest.mark.parametrize(
    ("file", "added", "expected"),
    [
        ("parser.tpl", "\n# a comment\n", {}),
        ("parser.tpl", "\nUbias99:\n", {"trees": "changed: parser.tpl"}),
        ("trees.jsonl", "\n", {"front": "changed: trees.jsonl", "trees": "changed: trees.jsonl"}),
        ("recipe.ini", "    syntax:trees.jsonl\n", {"small": "changed: its lines, trees.jsonl, its history"}),
    ],
)
def test_only_the_steps_whose_inputs_changed_must_run(copy, file, added, expected):
    (copy / file).write_text((copy / file).read_text() + added)
    assert reasons(runner_in(copy)) == expected


def test_new_tables_leave_the_front_end_alone(built, monkeypatch):
    monkeypatch.setattr(inputs, "shipped_language", lambda code: language_of(code, {"words.txt": "say tell"}))
    assert reasons(runner_in(built)) == {"coref": "changed: its tables"}


def test_a_new_output_makes_the_next_steps_run(copy):
    runner = runner_in(copy)
    replace(runner.store.record("label"), output="other").save(copy / "runs/label")
    assert reasons(runner) == {"trees": "changed: label"}


def test_a_step_that_is_redone_to_the_same_output_spares_its_followers(copy):
    runner = runner_in(copy, redo=["label"])
    runner.run(runner.recipe.leading_to(["trees"]), jobs=1)
    assert (runner.outcomes["label"], runner.outcomes["trees"]) == (BUILT, UNCHANGED)


def test_a_failure_keeps_the_last_output_and_stops_only_its_followers(copy, caplog):
    (copy / "parser.tpl").write_text("U1:%x[0,no_such_column]\n")
    runner, steps = runner_in(copy), list(Recipe(copy / "recipe.ini").values())
    with caplog.at_level(logging.ERROR):
        runner.run(steps, jobs=1)
    assert (runner.outcomes["trees"], runner.outcomes["coref"]) == (FAILED, UNCHANGED)
    assert "trees.log" in caplog.text and "not reached" in runner.summary(steps)
    assert "parser" in Model.load(copy / "runs/trees/model").stages


def test_two_runs_at_once_build_a_step_once(copy):
    shutil.rmtree(copy / "runs/label")
    runners = [runner_in(copy), runner_in(copy)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda runner: runner.run(runner.recipe.leading_to(["label"]), jobs=1), runners))
    assert (copy / "runs/label.log").read_text().count("labelling") == 2  # one is from the first build
    assert reasons(runner_in(copy)) == {}


def test_the_command_fetches_what_is_missing_and_can_put_one_model_anywhere(copy, monkeypatch):
    fetched = []
    monkeypatch.setattr(command, "fetch_missing", lambda corpora, _: fetched.extend(corpora))
    options = ["--recipe", copy / "recipe.ini", "--runs", copy / "runs", "-o", copy / "mine"]
    result = CliRunner().invoke(command.app, ["small", *map(str, options)])
    assert (result.exit_code, result.stdout.count(UNCHANGED)) == (0, 6)
    assert [Path(corpus.folder).name for corpus in fetched] == ["wordnet.zip", "names", "gender-en"]
    assert "tournament" in Model.load(copy / "mine").stages
