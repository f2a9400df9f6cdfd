import signal
import subprocess
import sys
from pathlib import Path

import pytest

DATA = "Mara NNP B-NP\nsold VBD O\nher PRP$ B-NP\nbike NN I-NP\n\nShe PRP B-NP\nleft VBD O\n"
TEMPLATES = "# Unigram\nU00:%x[0,0]\nU01:%x[-1,1]/%x[0,1]\n\n# Bigram\nB\n"


@pytest.fixture
def train(run):
    def train_on(data=DATA, templates=TEMPLATES, *options):
        Path("train.data").write_bytes(data.encode())
        Path("template").write_text(templates)
        return run("train", "sequence", "train.data", "--templates", "template", "-o", "model", *options)

    return train_on


def test_tag_appends_the_label_with_or_without_a_gold_one(run, train):
    assert "spans   100.00" in train(DATA, TEMPLATES, "--dev", "train.data").out
    assert run("tag", "train.data", "--model", "model").out.startswith("Mara NNP B-NP B-NP\nsold VBD O O\n")
    Path("new").write_text("She\tPRP\nleft\tVBD\n")
    assert run("tag", "new", "--model", "model").out == "She\tPRP\tB-NP\nleft\tVBD\tO\n\n"


def test_a_file_saved_on_windows_gives_the_same_model(train):
    train()
    weights = Path("model/weights/sequence.npz").read_bytes()
    assert train("\ufeff\r\n" + DATA.replace("\n", " \r\n").replace(" NN", "\tNN") + "\r\n\r\n").status == 0
    assert Path("model/weights/sequence.npz").read_bytes() == weights


@pytest.mark.parametrize(
    ("data", "templates", "message"),
    [
        ("", TEMPLATES, "train.data: no labelled data"),
        (
            DATA.replace("her PRP$", "her"),
            TEMPLATES,
            "train.data:3: the row has 2 columns, and the first has 3",
        ),
        ("a\nb\n", TEMPLATES, "train.data:1: a row needs at least one column"),
        (DATA, "U0:%x[0,0]\nU1:%x[0,2]", "template:2: %x[0,2] is the label"),
        (DATA, "U0:%x[0,7]", "template:1: %x[0,7] is not in the data"),
        (DATA, "U0:%x[0,0]\nB1:%x[0,0]", 'template:2: CRFsuite has no equivalent of a "B" line'),
        (DATA, "#! l2 = much\nU0:%x[0,0]", "template:1: expected one of l1, l2"),
    ],
)
def test_what_does_not_fit_is_named_with_its_line(train, data, templates, message):
    result = train(data, templates)
    assert result.status == 1 and message in result.err
    assert not Path("model").exists()


def test_a_signal_stops_crfsuite_in_the_middle_of_a_fit(train):
    train()
    script = (
        "import os, signal, pycrfsuite; from crfcoref.cli import main\n"
        "pycrfsuite.Trainer.message = lambda *_: os.kill(os.getpid(), signal.SIGTERM); main()"
    )
    command = [
        sys.executable,
        "-c",
        script,
        *["train", "sequence", "train.data", "--templates", "template", "-qo", "new"],
    ]
    assert subprocess.run(command, start_new_session=True).returncode == -signal.SIGTERM
    assert not Path("new").exists()


def test_a_new_label_in_the_development_file_is_named(train):
    Path("dev").write_text("She PRP B-NP\nleft VBD B-VP\n")
    assert 'dev:2: the label "B-VP" is not in' in train(DATA, TEMPLATES, "--dev", "dev").err


def test_explain_names_the_cells_of_its_heaviest_features(run, train):
    train()
    out = run("explain", "train.data", "--model", "model", "--features", "sequence").out
    assert 'column 1 1 row back is "PRP$", column 1 is "NN"' in out


def test_an_experiment_can_ablate_a_labeller(run, train):
    train("\n".join(DATA.replace("e", f"e{at}") for at in range(4)), "Uword:%x[0,0]\nUtag:%x[0,1]\n")
    Path("e.ini").write_text(
        "[experiment]\nstages = sequence\ntrain = train.data\ntemplates = template\n"
        "cross_validation = 2\nwithout = each\n"
    )
    rows = {line.split("|")[2].strip(): line for line in run("experiment", "e.ini").out.splitlines()[4:7]}
    assert "100.00" in rows["word"] and "(-" in rows["tag"]
