import pickle

import pytest

from crfcoref import Tagger

spacy = pytest.importorskip("spacy")

TEXT = "Mara sold her bike.\n\n  The bike was red, and it was old."


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("crfcoref")
    return nlp


def groups(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


def test_chains_are_span_groups_with_their_heads(nlp):
    doc = nlp(TEXT)
    found = groups(doc)
    assert found["coref_clusters_1"] == ["Mara", "her"]
    assert (found["coref_clusters_2"][0], found["coref_head_clusters_2"][0]) == ("her bike", "bike")
    assert doc.spans["coref_clusters_1"].attrs["name"] == "Mara"
    assert doc._.resolved_text.startswith("Mara sold Mara's bike.\n\n  The")


def test_spacys_own_tokens_and_sentences_are_used(nlp):
    words = ["Mara Voss", "waved", "she", "left"]
    doc = spacy.tokens.Doc(nlp.vocab, words, sent_starts=[True, False, True, False])
    analysis = nlp.get_pipe("crfcoref").analyse(doc)
    assert (analysis.tokens.words, analysis.tokens.sentence_starts.tolist()) == (words, [0, 2])


def test_pipe_gives_what_single_calls_give_even_for_empty_texts(nlp):
    texts = [TEXT, "", " \n", "No pronoun here."]
    assert list(map(groups, nlp.pipe(texts))) == [groups(nlp(text)) for text in texts]


def test_a_second_run_replaces_only_its_own_groups(nlp):
    doc = nlp.make_doc("Nothing refers.")
    doc.spans.update(coref_clusters_9=[doc[:1]], mine=[doc[:1]])
    assert list(nlp(doc).spans) == ["mine"]


def test_a_pipeline_survives_saving_and_pickling(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert groups(copy(TEXT)) == groups(nlp(TEXT))


@pytest.mark.parametrize(
    ("code", "text"),
    [("pt", "A Rita chegou cedo. Eu gosto do irmão dela."), ("zh", "王芳买了一本书。她很高兴。")],
)
def test_other_languages_get_the_command_lines_results(code, text):
    nlp = spacy.blank(code)
    nlp.add_pipe("sentencizer")
    component = nlp.add_pipe("crfcoref")
    assert component.analyse(nlp(text)).chains == Tagger.load(code)(text).chains != []
