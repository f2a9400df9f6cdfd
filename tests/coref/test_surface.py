"""Only whole words are rewritten, and only what can stand alone is copied."""

import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from crfcoref.markup import HIDDEN, prose


@pytest.mark.parametrize(
    ("broken", "word"),
    [
        ("her-\nself", "herself"),
        ("fat-\nher", "father"),
        ("he-\r\n  roes", "heroes"),
        ("it\xad\nems", "items"),
        ("fat-\n> her", "father"),
    ],
)
def test_a_word_broken_over_two_lines_is_one_word(tagger, broken, word):
    text = f"Ida and the baker met Joel at the mill, where Ida drew {broken} in chalk."
    document = tagger(text)
    assert word in document.tokens.words
    assert document.resolved(threshold=0) == text


@pytest.mark.parametrize(
    "sentence",
    [
        "Joel met a she-wolf and a he-goat.",
        "Ida goes by she/her.",
        "Ida asked whether (s)he or s/he is usual.",
        "Ida asked IT about the printer.",
        "Ida saw the film Her twice.",
        'Ida dislikes the word "she".',
        "Ida knew that he or she would call.",
        "Ida met a grandfat- her and a he- ro.",
        "Ida follows @her and #she.",
        "Ida called it.next() twice.",
    ],
)
def test_what_only_looks_like_a_pronoun_stays(tagger, sentence):
    assert tagger(f"Ida gave Joel a printer. {sentence}").resolved(threshold=0).endswith(sentence)


@pytest.mark.parametrize(
    ("phrase", "copied"),
    [
        ("The `parser`", "The `parser`"),
        ("The `__main__` module", "The `__main__` module"),
        ("The `main` module", "The `main` module"),
        ('The "Heron"', 'The "Heron"'),
        ("The “blue” boat", "The “blue” boat"),
        ("The **boat**", "The boat"),
        ("The <b>old</b> boat", "The old boat"),
        ("The ~~old~~ boat", "The old boat"),
        ("> The old\n> boat", "The old boat"),
        ("The fish-\ning boat", "The fishing boat"),
        ("The well-\nknown boat", "The well-known boat"),
    ],
)
def test_a_copy_has_both_marks_or_neither(tagger, phrase, copied):
    assert tagger(f"{phrase} broke. It was old.").resolved(threshold=0).endswith(f". {copied} was old.")


@pytest.mark.parametrize("mark", ["#", "##", "//", "--", "%", ";;"])
def test_a_line_s_marker_is_not_copied(tagger, mark):
    text = f"{mark} The weekly\n{mark} backup stopped and it left a note."
    assert tagger(text).resolved(threshold=0).count(mark) == 2


@pytest.mark.parametrize(
    "form",
    [
        "Title\n\n\t{}\n\nThe end",
        "One\n\n\tIt cost $5. {}\n\nTwo",
        "One.\n\n~~~\n\n{}\n\n~~~\n\nTwo.",
        "I didn`t. {} Don`t.",
    ],
)
def test_plain_text_is_not_taken_for_code(tagger, form):
    assert "Ida's coat" in tagger(form.format("Ida took her coat.")).resolved(threshold=0)


@pytest.mark.parametrize(
    "form", ["![a](data:image/png;base64,{})", '<img src="data:image/png;base64,{}">', "{}"]
)
def test_an_encoded_file_has_no_tokens(tagger, form):
    text = f"Ida took her coat.\n\n{form.format('aG/it+9x' * 100_000)}\n\nThen she left `it`."
    document = tagger(text)
    assert len(document.tokens) < 30
    assert document.resolved(threshold=0) == text.replace("her", "Ida's").replace("she", "Ida")


STORY = "Ida bought the old boat from Joel . She painted it , and he sold her the small engine . It was his ."
DRESS = ["{}"] * 12 + [
    "`{}`",
    "({})",
    "[{}]",
    '"{}"',
    "**{}**",
    "_{}_",
    "({}",
    "{})",
    "`{}",
    "{}`",
    "[{}](a.md)",
]
GAPS = [" "] * 20 + ["\n", "\n> ", "-", "-\n", "/", "\r\n", "\n\n", "\t"]


@settings(max_examples=60, phases=[Phase.generate], deadline=None, derandomize=True)
@given(st.randoms(use_true_random=True))
def test_edits_are_whole_balanced_and_all_that_changes(tagger, random):
    text = "".join(random.choice(DRESS).format(word) + random.choice(GAPS) for word in STORY.split())
    document = tagger(text)
    restored = document.resolved(threshold=0)
    for edit in reversed(document.edits(threshold=0)):
        source, words = edit.source, edit.output.text
        restored = restored[: edit.output.start] + source.text + restored[edit.output.end :]
        assert source.text.isalpha()
        assert not re.search(r"[^\W_][-/]?\Z|[^\W_]-\n\Z", text[: source.start])
        assert not re.match(r"[-/]?[^\W_]|-\n", text[source.end :])
        assert [words.count(mark) for mark in "(["] == [words.count(mark) for mark in ")]"]
        assert words.count("`") % 2 == words.count('"') % 2 == 0
        assert not set(re.sub("`.*`", "", words)) & {">", "*", "\n", HIDDEN}
    assert restored.encode() == text.encode()
    assert len(prose(text)) == len(text)
