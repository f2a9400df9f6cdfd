import json
import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from crfcoref.crf.crf import Crf
from crfcoref.document import Chain, Document, Entity, Mention
from crfcoref.experiment import run_experiment
from crfcoref.formats import write
from crfcoref.model import Model
from crfcoref.stages import STAGES
from crfcoref.training.corpora import corpus_files, read_files
from crfcoref.training.evaluation import evaluate, percentages
from crfcoref.training.fallback import Fallback
from crfcoref.training.folds import FOLDS
from crfcoref.training.parts import cut_for_folds, dealer
from crfcoref.training.train import train

SAMPLE, HELD_OUT = (read_files(corpus_files([f"@sample-{part}"])) for part in ("train", "test"))


def figures(model, documents, layer="coref"):
    return percentages(evaluate(model, documents, [layer])[layer])


@pytest.mark.parametrize("size", [1, 5])
def test_a_few_documents_do_not_cost_the_model_what_it_knew(tagger, size, caplog):
    with caplog.at_level(logging.INFO, "crfcoref"):
        model = train("coref", SAMPLE[:size], tagger.model)
    before, after = figures(tagger.model, HELD_OUT), figures(model, HELD_OUT)
    assert all(after[metric] > before[metric] - 2 for metric in ("conll", "antecedent", "referent"))
    assert "from the base to the new model, by cross-validation: conll" in caplog.text


def backwards(templates, parts):
    """A trainer that gets everything wrong."""
    crf = Model.load("en")["phrases"]
    return Crf(templates, crf.labels, crf.index, -crf.weights[1:])


@pytest.mark.parametrize(("blind", "cause"), [(False, "log loss"), (True, "falls from")])
def test_a_stage_that_does_worse_gives_way_to_the_base_s(tagger, monkeypatch, caplog, blind, cause):
    """`blind` hides the stage's rows, so that only the whole model's scores can tell."""
    examples = (lambda fold: None) if blind else STAGES["phrases"].examples
    monkeypatch.setitem(STAGES, "phrases", replace(STAGES["phrases"], trainer=backwards, examples=examples))
    model = train("phrases", SAMPLE, tagger.model)
    assert model["phrases"] is tagger.model["phrases"]
    assert "phrases: the base's is kept" in caplog.text and cause in caplog.text
    assert model.about["sources"] == tagger.model.about["sources"]
    assert train("phrases", SAMPLE, tagger.model, from_scratch=True)["phrases"] is not tagger.model["phrases"]


def test_the_card_credits_both_corpora_unless_the_stage_is_from_scratch(run):
    def credited(*options):
        assert run("train", "mentions", "@sample-train", "-qo", "model", *options).status == 0
        sources = json.loads(Path("model/card.json").read_text())["sources"]
        return [entry["name"] for entry in sources if "mentions" in entry.get("stages", ())]

    assert credited("--from-scratch") == ["sample"]
    *others, last = credited()
    assert others and last == "sample"


def test_the_front_end_learns_a_treebank_s_own_way_and_keeps_the_rest(tagger):
    """In this treebank the final full stop hangs from the word before it."""
    treebank = list(tagger.pipe(document.text for document in (*SAMPLE, *HELD_OUT)))
    for document in treebank:
        stops = np.flatnonzero(np.array(document.tokens.words) == ".")
        stops = stops[~np.isin(stops, document.tokens.heads) & (document.tokens.heads[stops] >= 0)]
        document.tokens.heads[stops] = stops - 1
    model = train("parser,deprels", treebank[: len(SAMPLE)] * 4, tagger.model)
    before, after = (figures(own, treebank[len(SAMPLE) :], "syntax") for own in (tagger.model, model))
    assert after["las"] > before["las"] + 1


def test_labels_of_another_scheme_start_from_nothing(tagger, caplog):
    texts = [
        f"The {gene} gene binds in mouse {number}." for number, gene in enumerate(["Pax", "Sox", "Wnt"] * 3)
    ]
    corpus = [replace(one, entities=[Entity(4, 7, one.text[4:7], "gene")]) for one in tagger.pipe(texts)]
    assert set(train("entities", corpus, tagger.model)["entities"].labels) == {"B-gene", "O"}
    assert "starts from nothing" in caplog.text


def test_one_document_is_cut_into_a_part_for_each_fold(tagger):
    whole = tagger("Ida rang. “I am late,” she said, because the bus had left. " * 6)
    parts = cut_for_folds([whole])
    assert "".join(part.text for part in parts) == whole.text
    assert sorted(
        map(dealer([replace(one, text=str(at)) for at, one in enumerate(parts)]), map(Document, "012"))
    ) == list(range(FOLDS))
    assert sum(len(part.relations) for part in parts) == len(whole.relations) > 0
    for part in parts:
        tokens, mentions = part.tokens, [mention for chain in part.chains for mention in chain.mentions]
        for span in (*mentions, *part.entities, *part.quotations, *part.relations[0].arg1):
            assert part.text[span.start : span.end] == span.text
        assert [
            part.text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)
        ] == tokens.words
        assert (tokens.heads < 0).sum() == len(tokens.sentence_starts) and tokens.heads.max() < len(tokens)
        assert all(quote.chain is None or quote.chain < len(part.chains) for quote in part.quotations)


def test_a_single_sentence_cannot_be_measured_and_changes_next_to_nothing(tagger):
    chain = Chain([Mention(0, 4, "Omar"), Mention(10, 13, "his")])
    model = train("coref", [Document("Omar lost his way.", chains=[chain])], tagger.model)
    assert figures(model, HELD_OUT)["conll"] == pytest.approx(figures(tagger.model, HELD_OUT)["conll"], abs=1)


def test_an_experiment_adapts_only_when_asked(tmp_path):
    plan = "[experiment]\ntrain = @sample-train\ntest = @sample-test\nstages = candidates\nsize = 1\n"
    (tmp_path / "e.ini").write_text(plan + "adapt = | yes\n")
    run_experiment(tmp_path / "e.ini", tmp_path / "out")
    sizes = [
        sum(file.stat().st_size for file in card.parent.glob("weights/*"))
        for card in tmp_path.rglob("card.json")
    ]
    assert len(set(sizes)) == 2


def test_an_experiment_from_scratch_keeps_the_scheme_that_it_learned(tmp_path):
    documents = []
    for name in ("Ivo", "Hugo", "Omar", "Carl", "Paul", "Eric"):
        text = f"{name}, the miller, lost his hat."
        spans = [Mention(at := text.index(m), at + len(m), m) for m in (name, "the miller", "his")]
        documents.append(Document(text, name, chains=[Chain(spans)]))
    write(documents, tmp_path / "c.jsonl")
    (tmp_path / "e.ini").write_text(
        "[experiment]\ntrain = c.jsonl\ndev = @sample-test\nstages = mentions\ntune = conll\n"
    )
    run_experiment(tmp_path / "e.ini", tmp_path / "out")
    (best,) = (tmp_path / "out/tuned").iterdir()
    assert "appositions_are_mentions" in Model.load(best).language.traits


def test_templates_of_another_design_are_used_as_given_with_a_warning(tagger, tmp_path, caplog):
    (tmp_path / "bare.tpl").write_text("Ubias")
    model = train("phrases", SAMPLE, tagger.model, templates=tmp_path / "bare.tpl")
    assert model["phrases"].templates.text == "Ubias"
    assert "starts from nothing" in caplog.text and "with these templates" in caplog.text


def test_a_harmful_stage_that_the_base_lacks_is_left_out(tagger, monkeypatch, caplog):
    stages = {name: crf for name, crf in tagger.model.stages.items() if name != "extent"}
    monkeypatch.setattr(
        Fallback, "_figures", lambda _, models: {"relation": 50 - ("extent" in models[1].stages)}
    )
    model = train("scope,extent", SAMPLE, replace(tagger.model, stages=stages))
    assert "extent" not in model.stages
    assert "extent: the model does without it" in caplog.text
