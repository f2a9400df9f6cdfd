import stat
from pathlib import Path

import pytest

from crfcoref.errors import ModelError, OutputError
from crfcoref.model import Model
from crfcoref.outputs.drafts import scratch

LABELLER = {"data/rows.data": "up A\ndown B\n", "t.tpl": "U0:%x[0,0]\n"}


@pytest.fixture
def small(tagger):
    return lambda *stages: Model(tagger.model.language, stages={name: tagger.model[name] for name in stages})


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_a_new_model_replaces_the_old_one_s_files_and_no_others(small, tmp_path):
    mine = {"templates/draft.tpl": "U0", "weights/old/best.npz": "x", "language/todo": "y", ".notes": "z"}
    small("confidence", "referents").save(tmp_path / "m")
    put(tmp_path / "m", mine)
    (tmp_path / "m/data").symlink_to("../nowhere")
    (tmp_path / "m/card.json").chmod(0o600)
    (tmp_path / "m").chmod(0o750)
    small("confidence").save(tmp_path / "m")
    assert {name: (tmp_path / "m" / name).read_text() for name in mine} == mine
    assert (tmp_path / "m/data").is_symlink() and not (tmp_path / "m/weights/referents.npz").exists()
    assert [stat.S_IMODE((tmp_path / name).stat().st_mode) for name in ("m", "m/card.json")] == [0o750, 0o600]
    assert list(Model.load(tmp_path / "m").stages) == ["confidence"]


@pytest.mark.parametrize("card", ['{"suit": "hearts"}', '{"format": 1}', "[]", "ace"])
def test_a_folder_with_someone_else_s_card_is_refused(small, tmp_path, card):
    put(tmp_path, {"card.json": card, "weights/kettlebell.txt": "16 kg"})
    with pytest.raises(ModelError, match="is not a model"):
        small("confidence").save(tmp_path)
    assert (tmp_path / "card.json").read_text() == card


def test_a_new_stage_does_not_replace_the_user_s_file_of_its_name(small, tmp_path):
    small("confidence").save(tmp_path / "m")
    put(tmp_path / "m", {"templates/referents.tpl": "# mine"})
    with pytest.raises(OutputError, match=r"referents\.tpl: this file of yours"):
        small("confidence", "referents").save(tmp_path / "m")
    assert (tmp_path / "m/templates/referents.tpl").read_text() == "# mine"


def test_a_killed_run_s_scratch_is_removed_and_a_live_one_s_is_not(small, tmp_path):
    with scratch(tmp_path, tmp_path / "m") as live:
        put(tmp_path, {".m.crfcoref-dead/lock": "", ".m.crfcoref-dead/new/card.json": "{"})
        small("confidence").save(tmp_path / "m")
        assert set(tmp_path.iterdir()) == {live, tmp_path / "m"}


def test_the_user_s_files_outlive_a_kill_between_the_renames_and_a_rerun(small, tmp_path):
    small("confidence").save(tmp_path / ".m.crfcoref-dead/old")
    put(tmp_path / ".m.crfcoref-dead", {"lock": "", "old/notes.txt": "mine"})
    small("referents").save(tmp_path / "m")
    assert [path.name for path in tmp_path.iterdir()] == ["m"]
    assert (tmp_path / "m/notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    "arguments",
    [
        "sequence m --templates t.tpl",
        "sequence m/card.json --templates t.tpl",
        "sequence data --templates m/templates/sequence.tpl",
        "candidates @sample-train --templates m/templates",
        "candidates @sample-train --teacher m --unlabelled t.tpl",
        "candidates @sample-train --borrow m",
    ],
)
def test_training_does_not_replace_its_input(run, arguments):
    put(Path(), LABELLER)
    run("train", "sequence", "data", "--templates", "t.tpl", "-o", "m")
    result = run("train", *arguments.split(), "-o", "m")
    assert result.status == 1 and "would replace the input" in result.err


def test_a_model_among_its_corpus_is_not_read_as_a_part_of_it(run):
    put(Path(), {"data/rows.txt": "up A\ndown B\n", "t.tpl": "U0:%x[0,0]\n"})
    command = ("train", "sequence", "data", "--templates", "t.tpl", "-qo", "data/m")
    assert [(result.status, result.err) for result in (run(*command), run(*command))] == [(0, "")] * 2
    put(Path(), {"data/m/more.txt": "left A\n"})
    assert "data/m holds the input data/m/more.txt" in run(*command).err


def test_a_model_is_trained_in_place_with_its_own_templates(run, tagger):
    tagger.model.save(Path("m"))
    command = "train anaphoricity @sample-test --base m --templates m/templates --from-scratch -o m"
    assert run(*command.split()).status == 0
