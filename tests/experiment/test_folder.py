from pathlib import Path

TESTED = "test = test.data\n"


def test_the_user_s_files_beside_the_results_are_kept(experiment):
    mine = dict.fromkeys(("gain.png", "folds.csv"), "mine")
    for name, text in mine.items():
        Path(name).write_text(text)
    assert experiment(TESTED, "-o", ".").status == 0
    assert "folds.csv would be replaced" in experiment("cross_validation = 2\n", "-o", ".").err
    assert {name: Path(name).read_text() for name in mine} == mine


def test_what_is_left_of_an_earlier_report_is_removed(experiment):
    experiment("cross_validation = 2\n")
    assert Path("runs/e/folds.csv").exists()
    assert (experiment(TESTED).status, Path("runs/e/folds.csv").exists()) == (0, False)


def test_without_matplotlib_the_tables_are_written_and_the_extra_is_named(experiment):
    assert "crfcoref[plots]" in experiment(TESTED).err
    assert ".png" not in Path("runs/e/results.md").read_text()
