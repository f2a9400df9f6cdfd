import pytest

from crfcoref import Tagger
from crfcoref.syntax.segmenter import LONGEST_SENTENCE


@pytest.fixture(scope="module")
def front_end():
    return Tagger.load("en", stages=["syntax"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("She can’t say “no”.", ["She", "ca", "n’t", "say", "“", "no", "”", "."]),
        ("See https://example.org/a?b=1, Jo.", ["See", "https://example.org/a?b=1", ",", "Jo", "."]),
        ("Great 👍🏽 work", ["Great", "👍🏽", "work"]),
        ("\ufeffIt cost $3.50.", ["It", "cost", "$", "3.50", "."]),
        ("\x1b[31mMara\x1b[0m left", ["Mara", "left"]),
        ("He was _very_ late", ["He", "was", "very", "late"]),
    ],
)
def test_tokens_point_into_the_users_text(front_end, text, words):
    tokens = front_end(text).tokens
    assert [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)] == words


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Hale met Mr. Voss at noon.", "They spoke for an hour."],
        ["The committee met on Monday and agreed to send\r\nMaria to the conference.", "She went."],
        ['"Is it late?" she asked.', "Nobody knew."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(front_end, sentences):
    assert [sentence.text for sentence in front_end(" ".join(sentences)).sentences] == sentences


def test_a_heading_is_a_sentence_of_its_own(front_end):
    found = front_end("Early life\nShe was born in a small town on the northern coast.").sentences
    assert found[0].text == "Early life"


def test_text_without_a_full_stop_is_cut(front_end):
    bounds = front_end("and then she left " * 500).tokens.sentence_bounds()
    assert max(stop - first for first, stop in bounds) == LONGEST_SENTENCE


def test_a_sentence_gets_tags_a_tree_and_names(front_end):
    document = front_end("Maria sold the house in Lisbon.")
    tokens = document.tokens
    assert tokens.tags == ["NNP", "VBD", "DT", "NN", "IN", "NNP", "."]
    assert tokens.heads.tolist()[:4] == [1, -1, 3, 1]
    assert tokens.deprels[:4] == ["nsubj", "root", "det", "obj"]
    assert [(name.text, name.type) for name in document.entities] == [
        ("Maria", "person"),
        ("Lisbon", "place"),
    ]


def test_a_short_sentence_is_not_left_without_its_verb(front_end):
    assert front_end("Joe swims.").tokens.tags == ["NNP", "VBZ", "."]


@pytest.mark.parametrize("text", ["", " \r\n\n"])
def test_empty_text_has_no_sentences(front_end, text):
    assert front_end(text).sentences == []
