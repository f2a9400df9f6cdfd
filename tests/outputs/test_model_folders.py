import stat

import pytest

from crfcoref.errors import ModelError, OutputError
from crfcoref.model import Model
from crfcoref.outputs.drafts import scratch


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
