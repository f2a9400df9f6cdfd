"""What every linker must do, with the shipped model."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crfcoref import Tagger
from crfcoref.coref import linkers
from crfcoref.coref.cast import Character
from crfcoref.document import Chain, Document, Mention
from crfcoref.errors import InputError, ModelError
from crfcoref.model import Model
from crfcoref.training.corpora import bundled

STORY = (
    "Helena Prado bought a boat last spring. She painted the boat and sold it to her brother. "
    'Peter Hale thanked Prado. "I love the sea," he said.'
)
VARIANTS = [f"mention-pair:{pairing}" for pairing in linkers.PAIRINGS]


@pytest.fixture(scope="module")
def model():
    return Model.load("en")


@pytest.fixture(scope="module", params=linkers.NAMES)
def linked(request, model):
    return Tagger(model, stages=["coref"], linker=request.param)


def texts(document):
    return [[mention.text for mention in chain.mentions] for chain in document.chains]


def together(document, *words):
    return any(set(words) <= set(chain) for chain in texts(document))


@pytest.mark.parametrize("name", [*linkers.NAMES, *VARIANTS])
def test_names_noun_phrases_pronouns_and_speakers_are_linked(model, name):
    document = Tagger(model, linker=name)(STORY)
    assert together(document, "Helena Prado", "She", "Prado")
    assert together(document, "a boat", "the boat", "it")
    assert together(document, "I", "he")
    assert not together(document, "Helena Prado", "Peter Hale")


def test_a_pronoun_has_a_confidence_and_less_likely_runners_up(linked):
    (pronoun,) = linked("Anna met Maria and Clara at the station. She was late.").pronouns
    assert pronoun.antecedent
    assert 0 < pronoun.confidence < 1
    assert all(other.confidence <= pronoun.confidence for other in pronoun.alternatives)
    assert pronoun.antecedent.start not in [other.start for other in pronoun.alternatives]


def test_an_empty_it_stays_unlinked(linked):
    assert not linked("The roof was old. It seems wise to wait.").pronouns[0].anaphoric


def test_the_cast_joins_aliases_and_keeps_characters_apart(linked):
    cast = [Character("Tom Reed", ["Ziggy"]), Character("Reed")]
    document = linked("Tom Reed came home. Reed was waiting. Ziggy smiled. Reed left.", cast=cast)
    assert sorted(texts(document)) == [["Reed", "Reed"], ["Tom Reed", "Ziggy"]]


def test_given_mentions_are_the_ones_linked(linked):
    text = "Mara sold her bike because it was old."
    mentions = [
        Mention(text.index(word), text.index(word) + len(word), word) for word in ("Mara", "her", "bike")
    ]
    found = linked(Document(text, chains=[Chain([mention]) for mention in mentions]), mentions="given")
    assert texts(found) == [["Mara", "her"], ["bike"]]


def test_a_batch_gives_what_its_texts_give_alone(linked):
    batch = [STORY, "", "She sold it.", "Yes!", "The boat sank. It was old."]
    assert list(map(texts, linked.pipe(batch))) == [texts(linked(text)) for text in batch]


WORDS = ["Anna", "Mr. Hale", "the dog", "he", "her", "it", "they", "I", "you", "said", "saw", "and", "that"]
MARKS = [",", ".", '"', "\n\n", "\nYou:", "\nAnna:"]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(WORDS + MARKS), max_size=40).map(" ".join))
def test_any_text_gives_chains_that_hold_each_pronoun_with_its_antecedent(linked, text):
    document = linked(text)
    for pronoun in document.pronouns:
        assert 0 <= pronoun.confidence <= 1
        if pronoun.antecedent:
            starts = {mention.start for mention in document.chains[pronoun.chain].mentions}
            assert {pronoun.start, pronoun.antecedent.start} <= starts


def test_best_first_passes_over_a_closer_but_weaker_candidate(model):
    text = (bundled("corpora/sample") / "story.txt").read_text("utf-8") + STORY
    best, closest = (
        [p.antecedent.start for p in Tagger(model, linker=name)(text).pronouns if p.antecedent]
        for name in ("mention-pair:soon:best", "mention-pair:soon:closest")
    )
    assert best != closest
    assert all(ours <= theirs for ours, theirs in zip(best, closest, strict=True))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mention-ranker", 'Did you mean "mention-ranking"'),
        ("tournament:fast", "takes no options"),
        ("mention-pair:sonn", 'Did you mean "soon"'),
        ("mention-pair:best:closest", "one of best, closest"),
    ],
)
def test_a_wrong_name_or_option_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        linkers.linker_named(name)


def test_a_linker_loads_no_stage_of_another():
    stages = Tagger.load("en", linker="entity-mention").model.stages
    assert {"anaphors", "entity-mention"} <= stages.keys()
    assert not {"pair-soon", "twins"} & stages.keys()


def test_a_model_without_the_stage_says_how_to_train_it():
    with pytest.raises(ModelError, match="crfcoref train mention-ranking"):
        Tagger(Model.load("en", skip=["mention-ranking"]), linker="mention-ranking")(STORY)
