from pathlib import Path

import pytest

from crfcoref.experiment.plan import read_plan
from crfcoref.experiment.subjects import Columns
from crfcoref.formats import write
from crfcoref.scoring import score
from crfcoref.sequence import Labeller
from crfcoref.training.corpora import PARTS, bundled, corpus_files, read_files


@pytest.fixture
def fitted(monkeypatch):
    """The texts that each model was trained on."""
    seen, fit = [], Columns.fit

    def watch(subject, templates, corpus):
        seen.append(set(corpus.names))
        return fit(subject, templates, corpus)

    monkeypatch.setattr(Columns, "fit", watch)
    return seen


def test_an_ablation_finds_the_group_that_matters_and_tests_the_difference(experiment, table):
    result = experiment("test = test.data\nwithout = each")
    rows = {row["without"]: row for row in table()}
    assert {name: row["value"] for name, row in rows.items()} == {
        "": "100.0",
        "noise": "100.0",
        "key": "50.0",
        "half": "100.0",
    }
    assert float(rows["key"]["p"]) < 0.01 and rows["half"]["p"] == "1.0"
    assert "50.00 (-50.00, p=0.00" in result.out
    assert Path("runs/e/results.md").read_text().startswith(result.out)


def test_cross_validation_holds_each_document_out_once(experiment, table, fitted):
    experiment("cross_validation = 4")
    everything = set().union(*fitted)
    assert sorted(name for seen in fitted for name in everything - seen) == sorted(everything)
    assert (table()[0]["scored_on"], len(table("folds"))) == ("20", 4)


def test_copies_of_a_text_are_in_one_fold(experiment, table, fitted):
    Path("train.data").write_text(Path("train.data").read_text() * 2)
    experiment("cross_validation = 4")
    assert list(map(len, fitted)) == [15] * 4


def test_a_curve_s_shares_lie_within_each_other(experiment, table, fitted):
    experiment("test = test.data\nsize = 3 | 50% | 100%")
    assert fitted[0] < fitted[1] < fitted[2]
    assert [row["trained_on"] for row in table()] == ["3", "10", "20"]


def test_templates_are_ranked_by_their_bits_and_the_best_are_kept(experiment, table):
    experiment("test = test.data\nrank = sequence\nbest = 1\nwithout = | key")
    assert [(row["group"], float(row["bits"])) for row in table("gain")] == [
        ("key", 2),
        ("half", 1),
        ("noise", 0),
    ]
    assert [row["value"] for row in table()] == ["100.0", "50.0"]


def test_tuning_scores_only_the_best_on_the_test_corpus_and_saves_it(experiment, table):
    experiment("test = test.data\ncross_validation = 2\ntune = labels\nl1 = 1000 | 0.1")
    assert [(row["l1"], row["scored on"]) for row in table()][1:] == [
        ("0.1", "cross-validation"),
        ("0.1", "test"),
    ]
    assert "#! l1 = 0.1" in Labeller.load("runs/e/tuned/model").crf.templates.text


def test_added_lines_are_features(experiment, table):
    experiment("test = test.data\nwithout = key\n[plain]\n[more]\nadd = Uagain:%x[0,0]\n  Uother:%x[1,0]")
    assert [row["value"] for row in table()] == ["50.0", "100.0"]


def test_an_interrupted_run_resumes_and_ends_as_a_whole_one_does(experiment, monkeypatch, fitted):
    text, score_of = "test = test.data\nsize = 2 | 5 | 10", Columns.score

    def interrupt(subject, *arguments):
        if len(fitted) == 2:
            raise KeyboardInterrupt
        return score_of(subject, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Columns, "score", interrupt)
        assert experiment(text).status == 130
    resumed = experiment(text)
    assert len(fitted) == 3 and "2 steps done, 1 reused" in resumed.err
    assert experiment(text, "-o", "fresh").out == resumed.out


@pytest.mark.parametrize(("file", "trainings"), [("t.tpl", 2), ("train.data", 2), ("test.data", 1)])
def test_a_step_is_redone_when_what_it_read_has_changed(experiment, fitted, file, trainings):
    experiment("test = test.data")
    Path(file).write_text(Path(file).read_text().replace("L0", "L1").replace("0,2", "1,2"))
    assert "1 steps done" in experiment("test = test.data").err and len(fitted) == trainings


def test_a_model_s_figures_are_the_scorer_s_and_are_plotted(run, tagger, table):
    key = read_files(corpus_files(["@sample-test"]))
    write(key, "my key.jsonl")
    Path("e.ini").write_text(
        '[experiment]\ntitle = $a$ <b>\ntest = "my key.jsonl"\nmetrics = conll\n[=shipped|]\n'
        "[retrained]\ntrain = @sample-train\nstages = candidates\nsize = 4 | 18\n"
    )
    assert r"=shipped\|" in run("experiment", "e.ini").out
    first, small, large = (row for row in table() if row["metric"] == "conll")
    expected = score(key, list(tagger.pipe(key)))["conll"]["f1"]
    assert float(first["value"]) == pytest.approx(100 * expected, abs=1e-3)
    assert first["variant"] == "'=shipped|" and small["value"] != large["value"]
    pytest.importorskip("matplotlib")
    assert Path("runs/e/results.png").read_bytes().startswith(b"\x89PNG")
    assert "$a$ &lt;b&gt;" in Path("runs/e/results.svg").read_text()


def test_a_file_saved_on_windows_is_the_same_experiment(experiment):
    plain = experiment("test = test.data  # held out\n[a]\n")
    Path("e.ini").write_bytes(b"\xef\xbb\xbf" + Path("e.ini").read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert read_plan(Path("e.ini")).variants["a"][0].setup.test == ("test.data",) and plain.status == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "nothing to score on"),
        ("tset = test.data", 'e.ini:5: no setting named "tset". Did you mean "test"?'),
        ("test", 'e.ini:5: expected "key = value"'),
        ("train = again", 'e.ini:5: "train" is given twice'),
        ("test = missing", "e.ini:5: missing: no such file"),
        ("test = t.tpl", "t.tpl:1: a row needs at least one column"),
        ("cross_validation = 1", "e.ini:5: cross_validation must be a whole number from 2"),
        ("cross_validation = 21", "e.ini:5: 21 folds need as many documents"),
        ("test = test.data\n[a]\n[b]\nsize = 5 | 21", "e.ini:8: there are only 20 documents"),
        ("test = test.data\n[a]\n[b]\nwithout = kee", 'e.ini:8: the templates have no group named "kee"'),
        ("test = test.data\nadd = U:%x[0,9]", "e.ini:6: "),
        ("test = test.data\nl2 = 1 | lots", "e.ini:6: l2 must be a number"),
        ("test = test.data\nmetrics = connl", 'e.ini:6: no metric named "connl"'),
        ("test = test.data\ntune = labels", "e.ini:6: tuning needs"),
        ("test = test.data\nlinker = sieve", 'e.ini:6: a plain labeller takes no "linker"'),
        ("test = test.data\nrank = tags", '"rank" names tags'),
    ],
)
def test_a_fault_is_named_with_its_line_before_any_training(experiment, fitted, text, message):
    result = experiment(text)
    assert result.status == 1 and message in result.err and not fitted


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("l2 = 5", 'e.ini:3: "l2" needs "stages"'),
        ("linker = sieeve", 'e.ini:3: no linker named "sieeve"'),
        ("base = nothing", "e.ini:3: nothing: no such model"),
        ("train = @sample-train\nstages = coref\nbest = 3", 'e.ini:5: "best" is for one stage'),
    ],
)
def test_a_fault_in_a_model_s_settings_is_named_with_its_line(experiment, text, message):
    assert message in experiment(text, common="[experiment]\ntest = @sample-test\n").err


def test_a_value_may_be_quoted(experiment, table):
    experiment('test = "test.data"\nsize = "2"\nrank_by = Ratio')
    assert table()[0]["trained_on"] == "2"


def test_set_changes_every_variant(experiment, table):
    experiment("test = test.data\n[a]\nsize = 10\n[b]\n", "--set", "size=2")
    assert [row["trained_on"] for row in table()] == ["2", "2"]


@pytest.mark.parametrize("file", sorted(bundled("experiments").glob("*.ini")), ids=lambda file: file.stem)
def test_every_recipe_names_parts_and_files_that_exist(file):
    parts = PARTS.read_text()
    for run in (run for runs in read_plan(file).variants.values() for run in runs):
        setup = run.setup
        names = [name[1:] for name in (*setup.train, *setup.extra, *setup.dev, *setup.test) if name[0] == "@"]
        assert all(f"[{name}]" in parts for name in names)
        assert not setup.templates or run.path("templates").exists()
