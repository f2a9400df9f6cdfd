from dataclasses import replace

import pytest

from crfcoref import Character
from crfcoref.document import Document
from crfcoref.jobs import windows

SCENES = [
    "Mara Voss opened the shop because she was early. She counted her coins and sighed.",
    '"I am hungry," said Tom. He took off his hat, and he sat down by the fire.',
]
TEXT = "\n\n".join(SCENES * 12)


@pytest.fixture
def windowed(tagger, monkeypatch):
    def tag(item, **options):
        with monkeypatch.context() as patch:
            patch.setattr(windows, "WINDOW", 300)
            patch.setattr(windows, "LEAD_IN", 15)
            return tagger(item, **options)

    return tag


def names_of(items, document):
    return [(item.start, item.chain is not None and document.chains[item.chain].name) for item in items]


def test_windows_give_the_same_tokens_trees_and_relations(tagger, windowed):
    whole, joined = tagger(TEXT), windowed(TEXT)
    assert joined.tokens.words == whole.tokens.words
    assert joined.tokens.heads.tolist() == whole.tokens.heads.tolist()
    assert (joined.sentences, joined.entities) == (whole.sentences, whole.entities)
    assert [item.connective for item in joined.relations] == [item.connective for item in whole.relations]


def test_a_person_is_one_chain_through_all_windows(tagger, windowed):
    whole, joined = tagger(TEXT), windowed(TEXT)
    for name in ("Mara Voss", "Tom"):
        (chain,) = [chain for chain in joined.chains if chain.name == name]
        assert sum(mention.text == name for mention in chain.mentions) == 12
    assert names_of(joined.pronouns, joined) == names_of(whole.pronouns, whole)
    assert names_of(joined.quotations, joined) == names_of(whole.quotations, whole)


def test_a_run_of_pronouns_keeps_its_name_past_the_window_that_has_it(windowed):
    document = windowed("Mara Voss came in. " + "She looked round and she smiled. " * 60)
    (chain,) = document.chains
    assert (chain.name, len(chain.mentions)) == ("Mara Voss", 121)


def test_a_cast_and_given_mentions_hold_in_every_window(tagger, windowed):
    document = windowed(TEXT, cast=[Character("Thomas Hale", ["Tom"])])
    assert [chain.name for chain in document.chains].count("Thomas Hale") == 1
    linked = windowed(replace(document, id="a"), mentions="given", syntax="given")
    given, found = (
        sorted((m.start, m.end) for c in d.chains for m in c.mentions) for d in (document, linked)
    )
    assert (linked.id, found) == ("a", given)


def test_a_long_text_without_words_is_empty(windowed):
    assert windowed(Document(" " * 1000)).chains == []
