import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from crfcoref import Tagger
from crfcoref.document import Chain, Document, Mention
from crfcoref.formats import write
from crfcoref.model import Model
from crfcoref.training.coref.coverage import losses
from crfcoref.training.corpora import bundled, corpus_files, read_files
from crfcoref.training.folds import FOLDS, fingerprint, with_predicted_syntax
from crfcoref.training.stages import stages_named
from crfcoref.training.train import load_folds, train

SAMPLE = read_files(corpus_files(["@sample-train"]))
TREE = "1\tShe\t_\tPRON\tPRP\t_\t2\tnsubj\t_\t_\n2\tleft\t_\tVERB\tVBD\t_\t0\troot\t_\t_\n\n"


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def labelled(text, *chains):
    spans = [[Mention(text.index(m), text.index(m) + len(m), m) for m in chain] for chain in chains]
    return Document(text, chains=list(map(Chain, spans)))


def test_text_and_chains_alone_train_a_model_that_tag_can_use(run):
    result = run("train", "all", "@sample-train", "--dev", "@sample-test", "-o", "model")
    assert result.status == 0 and "mentions: training" in result.err and "antecedent" in result.out
    card = json.loads(Path("model/card.json").read_text())
    *_, source = (entry for entry in card["sources"] if "mentions" in entry["stages"])
    assert (source["name"], source["licence"], source["documents"]) == ("sample", "MIT", 18)
    assert card["scores"]["coref"]["figures"]["antecedent"] > 60
    assert Tagger.load("model")("Mara sold her bike.").pronouns[0].antecedent.text == "Mara"


def test_one_stage_is_retrained_and_the_others_come_from_the_base(tagger):
    base = tagger.model
    model = train("tournament", SAMPLE, base, from_scratch=True)
    assert [stage for stage in base.stages if model[stage] is not base[stage]] == ["tournament"]


def test_two_processes_give_the_same_bytes(tmp_path):
    for seed in "12":
        command = [
            sys.executable,
            "-m",
            "crfcoref",
            "train",
            "candidates,sense",
            "@sample-train",
            "-qo",
            seed,
        ]
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    assert files_of(tmp_path / "1") == files_of(tmp_path / "2")


@pytest.mark.parametrize("moment", ["crfcoref.training.train.fit", "numpy.savez_compressed"])
def test_a_kill_leaves_the_old_model_whole(tagger, tmp_path, moment):
    folder = tmp_path / "model"
    Model(tagger.model.language, stages={"sense": tagger.model["sense"]}).save(folder)
    before = files_of(folder)
    script = (
        "import os, signal; from unittest.mock import patch; from crfcoref.cli import main\n"
        f"with patch({moment!r}, lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)): main()"
    )
    command = [sys.executable, "-c", script, "train", "candidates", "@sample-test", "-qo", folder]
    assert subprocess.run(command, start_new_session=True).returncode == -signal.SIGKILL
    assert files_of(folder) == before


def test_a_kill_between_the_two_renames_leaves_the_old_model_usable(tagger, tmp_path, monkeypatch):
    old = Model(tagger.model.language, stages={"sense": tagger.model["sense"]})
    old.save(tmp_path / "model")
    rename, seen = Path.rename, []

    def look(path, target):
        seen.append(list(Model.load(tmp_path / "model").stages))
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", look)
    Model(old.language).save(tmp_path / "model")
    assert seen == [["sense"], ["sense"]]


@pytest.mark.parametrize("inclusive", [False, True])
def test_the_model_learns_whether_singletons_predicates_and_appositions_count(tagger, inclusive):
    def story(name, job, trade, thing):
        text = f"{name} is a {job}. She found a {thing}. Tom, the {trade}, thanked her."
        if inclusive:
            return labelled(text, [name, f"a {job}", "She", "her"], [f"a {thing}"], ["Tom", f"the {trade}"])
        return labelled(text, [name, "She", "her"])

    jobs = ["doctor", "baker", "pilot", "teacher", "nurse", "lawyer"]
    corpus = [
        story(name, job, trade, thing)
        for name in ("Anna", "Maria", "Helen")
        for job, trade in zip(jobs, jobs[::-1], strict=True)
        for thing in ("key", "coin", "book")
    ]
    unseen = story("Clara", "farmer", "sailor", "ring")
    found = Tagger(train("coref", corpus, tagger.model))(unseen.text)
    ours, theirs = ({tuple(m.text for m in chain.mentions) for chain in d.chains} for d in (found, unseen))
    assert ours == theirs


def test_a_stage_without_examples_stays_the_base_s(tagger, caplog):
    model = train(
        "phrases,speakers,candidates", [labelled("Mara sold her bike.", ["Mara", "her"])], tagger.model
    )
    assert [stage for stage in model.stages if model[stage] is not tagger.model[stage]] == ["candidates"]
    assert caplog.text.count("the base's is kept") == 2


def test_mentions_that_cannot_be_learned_are_counted_and_shown(tagger):
    document = labelled("Maralyn sold her old bike. It was red.", ["Mara", "her"], ["her old bike", "It"])
    cut, unmatched, _ = losses(with_predicted_syntax([document], [tagger.model] * FOLDS), tagger.model)
    assert (cut.count, cut.total) == (1, 4) and '"Mara"' in str(cut)
    assert unmatched.total == 4


def test_folds_keep_held_out_stages_for_their_own_model_alone(tagger, tmp_path, caplog):
    model = train("candidates", SAMPLE, tagger.model, folds=tmp_path, from_scratch=True)
    kept = {fingerprint(fold["candidates"]) for fold in load_folds(model, tmp_path)}
    assert len(kept - {fingerprint(model["candidates"])}) == FOLDS
    assert load_folds(tagger.model, tmp_path)[0]["candidates"] is tagger.model["candidates"]
    assert "belong to another model: candidates" in caplog.text


def test_a_teacher_s_labels_are_learned_from_and_credited(run):
    Path("texts").mkdir()
    Path("texts/story.txt").write_text((bundled("corpora/sample") / "story.txt").read_text())
    Path("texts/.source.json").write_text('{"name": "stories", "licence": "CC0"}')
    command = ("train", "candidates", "@sample-test", "--from-scratch", "-qo")
    run(*command, "plain")
    assert run(*command, "taught", "--unlabelled", "texts", "--teacher", "en").status == 0
    plain, taught = Model.load("plain"), Model.load("taught")
    assert len(taught["candidates"].index.keys) > len(plain["candidates"].index.keys)
    assert ("stories, model-labelled", "CC0") in [
        (one["name"], one["licence"]) for one in taught.about["sources"]
    ]


def test_a_linker_stands_for_its_stages():
    assert stages_named("mention-pair")[:2] == ["anaphors", "pair-soon"]
    assert stages_named("tournament, tags") == ["tags", "tournament"]


def test_a_development_document_that_is_trained_on_is_reported(run):
    write(SAMPLE[:1], "dev.jsonl")
    assert (
        "dev.jsonl:1: 1 development"
        in run("train", "scope", "@sample-train", "--dev", "dev.jsonl", "-o", "m").err
    )


@pytest.mark.parametrize(
    ("arguments", "files", "message"),
    [
        ("all a.jsonl", {"a.jsonl": ""}, "a.jsonl: no training data"),
        ("all a.txt", {"a.txt": "She left."}, "no training data: the corpus has no trees"),
        ("tournament a.conllu", {"a.conllu": TREE}, "a.conllu:1: no training data: the corpus has no coref"),
        ("coref missing.jsonl", {}, "missing.jsonl: no such file"),
        ("coref @sample", {}, 'no corpus part named "sample"'),
        ("turnament @sample-train", {}, 'Did you mean "tournament"?'),
        ("crossdoc,tags @sample-train", {}, "a model of their own"),
        ("tags a.conllu", {"a.conllu": TREE.replace("VBD", "V")}, 'a.conllu:2: "V" is not among the tags'),
        ("parser a.conllu", {"a.conllu": TREE.replace("0\troot", "1\tconj")}, "a.conllu:1: "),
        ("tags missing --templates t", {"t": "U1:%x[0,lower]\nU2:%x[0,lowr]"}, 't:2: no column named "lowr"'),
        ("coref missing --templates t", {"t": "U1:%x[0,lower]"}, "for several stages, name a folder"),
        ("scope @sample-train --templates t", {"t": "#! l1 = 1\nUbias"}, 'takes "l2" but no "l1"'),
        ("parser missing --templates t", {"t": "#! l2 = 1\nUbias"}, "takes no settings"),
        ("sense missing --templates t", {"t": "#! threshold = 0.3\nUbias"}, 'takes no "threshold"'),
        ("coref @sample-train --folds f", {"f": "mine"}, "the folds need a folder"),
        ("sequence a", {"a": "a b"}, "needs --templates"),
    ],
)
def test_a_fault_gives_one_message_and_no_model(run, arguments, files, message):
    for name, text in files.items():
        Path(name).write_text(text)
    result = run("train", *arguments.split(), "-qo", "model")
    assert result.status == 1 and message in result.err and result.err.count("error: ") == 1
    assert not Path("model").exists()


def test_a_folder_that_is_no_model_is_never_replaced(run):
    Path("notes").mkdir()
    Path("notes/a.txt").write_text("mine")
    assert "is not a model" in run("train", "all", "@sample-train", "-o", "notes").err
    assert files_of(Path("notes")) == {Path("a.txt"): b"mine"}


def test_the_parts_of_a_corpus_do_not_overlap(corpora):
    for name, sizes in (("gum", [177, 30, 30]), ("litbank", [80, 20])):
        parts = ("train", "dev", "test") if name == "gum" else ("train", "test")
        paths = [{source.path for source, _ in corpus_files([f"@{name}-{part}"])} for part in parts]
        assert list(map(len, paths)) == sizes and len(set().union(*paths)) == sum(sizes)
