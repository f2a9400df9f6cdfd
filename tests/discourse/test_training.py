import json
from dataclasses import replace

import pytest

from crfcoref import Tagger
from crfcoref.errors import TrainingError
from crfcoref.formats import read
from crfcoref.training.stages import TEMPLATES
from crfcoref.training.train import train

PUBLISHED = TEMPLATES / "en" / "published"
CLAUSES = [("Ann", "sang"), ("Bob", "slept"), ("Eve", "laughed"), ("Max", "left"), ("Ida", "waited")]
PAIRS = [(one, other) for one in CLAUSES for other in CLAUSES if one != other]


@pytest.fixture
def pdtb(tmp_path):
    """A corpus laid out like the PDTB, with the Penn Treebank beside it."""
    for at, ((a, did), (b, does)) in enumerate(PAIRS):
        arg1, arg2 = f"{a} {did}", f"{b} {does}"
        text, start = f".START\n\n{arg1} because {arg2}.\n", 8 + len(arg1)
        fields = ["Explicit", f"{start + 1}..{start + 8}"] + [""] * 32
        fields[8], fields[14] = "Contingency.Cause.Reason", f"8..{start}"
        fields[20] = f"{start + 9}..{start + 9 + len(arg2)}"
        below = f"(SBAR (IN because) (S (NP-SBJ (NNP {b})) (VP (VBD {does}) (NP (-NONE- *T*)))))"
        tree = f"( (S (NP-SBJ (NNP {a})) (VP (VBD {did}) {below}) (. .)) )"
        for folder, ending, content in (
            ("raw", "", text),
            ("gold", "", "|".join(fields)),
            ("ptb", ".mrg", tree),
        ):
            path = tmp_path / folder / "00" / f"wsj_{at:04}{ending}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content)
    return tmp_path


def test_a_treebank_beside_pipe_files_gives_their_tokens_and_trees(pdtb):
    (document,) = read(pdtb / "gold/00/wsj_0000", "pdtb")
    assert [span.text for span in document.sentences] == ["Ann sang because Bob slept."]
    assert document.tokens.words == ["Ann", "sang", "because", "Bob", "slept", "."]
    assert "(SBAR (IN because)" in document.tokens.trees[0]


def test_trees_of_another_text_are_refused(run, pdtb):
    (pdtb / "ptb/00/wsj_0000.mrg").write_text("\n(S (NP (PRP It)) (VP (VBD rained)))")
    result = run("convert", "gold/00/wsj_0000", "--from", "pdtb", "--to", "jsonl")
    assert result.status == 1 and "wsj_0000.mrg:2: this tree's words are not in" in result.err


def test_offsets_that_do_not_fit_are_reported_with_file_and_line(run, pdtb):
    (pdtb / "raw/00/wsj_0001").write_text("Too short.")
    result = run("score-discourse", "gold", "--from", "pdtb")
    assert result.status == 1 and "wsj_0001:1: 17..24 is past the end" in result.err


def test_the_published_setting_trains_and_scores_on_constituency_trees(run, pdtb):
    assert run("train", "discourse", "pdtb:gold", "--templates", PUBLISHED, "-o", "model").status == 0
    figures = json.loads(run("score-discourse", "gold", "--from", "pdtb", "--model", "model", "--json").out)
    assert {name: own["relation"]["f1"] for name, own in figures.items()} == {
        "gold_input": 1,
        "gold_trees": 1,
    }
    result = run("tag", "raw/00/wsj_0000", "--model", "model")
    assert result.status == 1 and "learned from constituency trees" in result.err


def test_a_key_with_dependency_trees_is_scored_in_three_settings(run, tagger, tmp_path):
    (tmp_path / "a.txt").write_text("Mara sold her bike because it was old.")
    run("tag", "a.txt", "--tokens", "-o", "key.jsonl")
    header, *rows = run("score-discourse", "key.jsonl").out.splitlines()
    assert header.split() == ["gold", "input", "gold", "trees", "predicted", "trees"]
    assert ["relation", "100.00", "100.00", "100.00"] in map(str.split, rows)


@pytest.mark.parametrize("templates", [None, PUBLISHED])
def test_a_new_connective_is_learned_without_a_list_even_over_two_sentences(tagger, marked, templates):
    *corpus, key = (marked(f"<Zip>, {{{a} {did}}}. <Zap>, [{b} {does}].") for (a, did), (b, does) in PAIRS)
    model = train("discourse", corpus, tagger.model, templates=templates, from_scratch=True)
    assert Tagger(model)(key.text).relations == key.relations


def test_a_corpus_of_connectives_alone_trains_only_their_stage(tagger, marked):
    corpus = [marked(f"{a} {did} <because> {b} {does}.", sense="") for (a, did), (b, does) in PAIRS]
    stages = {
        name: crf
        for name, crf in tagger.model.stages.items()
        if name not in ("sense", "arg2", "scope", "arg1")
    }
    base = replace(tagger.model, stages=stages)
    assert Tagger(train("discourse", corpus, base))(corpus[0].text).relations == corpus[0].relations
    with pytest.raises(TrainingError, match="arg2: the training data has no examples"):
        train("arg2", corpus, base)
