"""What holds for any text and any spans."""

import unicodedata
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crfcoref.crf.labels import Labels
from crfcoref.crf.spans import Codec, Spans
from crfcoref.document import Document
from crfcoref.model import Model
from crfcoref.syntax.pipeline import segment
from crfcoref.syntax.segmenter import LONGEST_SENTENCE

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)

PROSE = st.sampled_from(
    [
        *" \n\t.,'’“_-",
        "\r\n",
        "\n\n",
        "Mr.",
        "can't",
        "she",
        "e\u0301",
        "3.5",
        "http://a.b/c",
        "👩‍👧",
        "\ufeff",
    ]
)
TEXTS = st.lists(PROSE | st.characters(exclude_categories=()), max_size=30).map("".join)


@pytest.fixture(scope="module")
def model():
    return Model.load("en")


def cut(texts, model):
    """Return each text's tokens, as offsets into it and words."""
    segments = segment([Document(text) for text in texts], model)
    tokens = list(
        zip(segments.starts.tolist(), segments.ends.tolist(), segments.vocabulary.tokens, strict=True)
    )
    assert segments.lengths.sum() == len(tokens)
    assert ((segments.lengths > 0) & (segments.lengths <= LONGEST_SENTENCE)).all()
    return [
        [(start - shift, end - shift, word) for start, end, word in tokens[first:stop]]
        for shift, (first, stop) in zip(
            segments.batch.offsets, pairwise(segments.document_bounds), strict=False
        )
    ]


@quick
@given(TEXTS)
def test_tokens_are_the_texts_own_characters_in_order_and_miss_no_letter(model, text):
    (tokens,) = cut([text], model)
    assert all(word and text[start:end] == word and word.split() == [word] for start, end, word in tokens)
    assert all(before[1] <= after[0] for before, after in pairwise(tokens))
    covered = {at for start, end, _ in tokens for at in range(start, end)}
    assert covered >= {at for at, character in enumerate(text) if character.isalnum()}


@quick
@given(st.lists(TEXTS, min_size=2, max_size=4))
def test_a_texts_tokens_do_not_depend_on_its_neighbours_in_a_batch(model, texts):
    assert cut(texts, model) == [cut([text], model)[0] for text in texts]


@quick
@given(st.lists(st.sampled_from(["Zoë", "café", "É.", "José's", "naïve", " ", " ", ", ", "-"])).map("".join))
def test_decomposed_accents_give_the_same_tokens(model, text):
    whole, decomposed = cut([text, unicodedata.normalize("NFD", text)], model)
    assert [unicodedata.normalize("NFC", word) for *_, word in decomposed] == [word for *_, word in whole]


@pytest.mark.parametrize("scheme", ["BIO", "BIOE", "BIOES"])
@quick
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 4), st.sampled_from(["", "PER", "B-x"]))))
def test_spans_come_back_from_their_labels_which_obey_the_grammar(scheme, layout):
    codec = Codec(scheme)
    stops = np.cumsum([gap + length for gap, length, _ in layout], dtype=np.int64)
    starts = stops - np.array([length for _, length, _ in layout], np.int64)
    types = [type for *_, type in layout]
    labels = codec.encode(Spans(starts, stops, Labels.of(types)), stops.max(initial=0) + len(layout) % 2)
    found, grammar = codec.decode(labels), codec.grammar(labels.names)
    assert (found.starts.tolist(), found.stops.tolist()) == (starts.tolist(), stops.tolist())
    assert found.types.tolist() == types
    assert grammar.first[labels.ids[:1]].all() and grammar.last[labels.ids[-1:]].all()
    assert grammar.moves[labels.ids[:-1], labels.ids[1:]].all()
