"""Text as people have it: Markdown, Project Gutenberg's conventions, wrapped lines and other spellings."""

import textwrap
import unicodedata

import pytest

STORY = (
    "Zoë Marten opened the café at seven. She had promised José that she would keep his table free, "
    "and he arrived before the bread did. Mr. Okafor, who owned the building, came by with his daughter. "
    "He wanted the rent, but he also wanted Zoë's advice about the roof.\n\n"
    '"I can\'t pay until Friday," said Zoë. "You know that." Mr. Okafor nodded and took off his hat. '
    "His daughter Renée found the cat under a chair, and she carried it to the window. José watched them "
    "from his corner until the soup came, and then he ate it slowly.\n"
)


def chains(document):
    return [
        [unicodedata.normalize("NFC", " ".join(mention.text.split())) for mention in chain.mentions]
        for chain in document.chains
    ]


def wrapped(text, width, end="\n"):
    paragraphs = (textwrap.fill(part, width, break_on_hyphens=False) for part in text.split("\n\n"))
    return "\n\n".join(paragraphs).replace("\n", end)


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param("\ufeff" + STORY, id="byte order mark"),
        pytest.param(STORY.replace("\n", "\r\n"), id="CRLF"),
        pytest.param("\n\n" + STORY.replace("\n\n", "\n \n\n\n") + "\n\n", id="blank lines"),
        pytest.param(STORY.replace(". ", ".  ").replace("\n\n", " \t\n\n"), id="two spaces"),
        pytest.param(STORY.replace("Mr. ", "Mr.\xa0"), id="no-break spaces"),
        pytest.param(unicodedata.normalize("NFD", STORY), id="decomposed accents"),
        *(pytest.param(wrapped(STORY, width), id=f"wrapped at {width}") for width in (30, 45, 60, 72, 100)),
        pytest.param(wrapped(STORY, 66, "\r\n"), id="wrapped with CRLF"),
    ],
)
def test_another_way_of_saving_gives_the_same_chains(tagger, saved):
    assert chains(tagger(saved)) == chains(tagger(STORY)) != []


@pytest.mark.parametrize(
    "verbatim",
    [
        "`print(it)`",
        "\n\n```python\n# She sold it because it was old.\nfor it in items: print(it)\n```\n\n",
        "\n\n    Then she sold it = because it was old\n\n",
        "[a page](notes/her/it.md)",
        '[a page](it "She sold it.")',
        '<a title="She sold it">',
    ],
)
def test_code_and_link_targets_are_never_rewritten(tagger, verbatim):
    rewritten = tagger(f"Mara wrote a script. She likes it. See {verbatim} for more.").resolved(threshold=0)
    assert verbatim in rewritten
    assert "Mara likes" in rewritten


def test_a_links_words_are_prose(tagger):
    assert "[Mara's page](her.md)" in tagger("Mara waved. Read [her page](her.md).").resolved(threshold=0)


@pytest.mark.parametrize(
    ("text", "rewritten"),
    [
        ("The **old** boat sank. It was red.", "The old boat was red."),
        ("The [old boat](a.md) sank. It was red.", "The old boat was red."),
        ("The _old_ boat sank. It was red.", "The old boat was red."),
        ("The boat sank.\n\n```\nthe_end = a.file\n```\n\nIt was red.", "The boat was red."),
        ("The script_file broke. It was old.", "The script_file was old."),
    ],
)
def test_markup_is_no_part_of_a_referent(tagger, text, rewritten):
    assert tagger(text).resolved(threshold=0).endswith(rewritten)


def test_italics_do_not_hide_a_name_or_a_pronoun(tagger):
    document = tagger("_Mrs. Voss_ sold the bike because _she_ needed the money.")
    assert ["Mrs. Voss", "she"] in chains(document)
    assert "because _Mrs. Voss_ needed" in document.resolved(threshold=0)


@pytest.mark.parametrize(("opening", "closing"), ["''", "‘’", "`'"])
def test_single_quoted_speech_has_its_speaker(tagger, opening, closing):
    document = tagger(f"{opening}I don't want the girls' bikes,{closing} said Nora. The shop was closed.")
    (quotation,) = document.quotations
    assert quotation.text == f"{opening}I don't want the girls' bikes,{closing}"
    assert ["I", "Nora"] in chains(document)


@pytest.mark.parametrize(("opening", "closing"), ['""', "“”", "''", "‘’"])
def test_speech_over_several_paragraphs_is_one_quotation(tagger, opening, closing):
    speech = (
        f"{opening}I was born in Leeds.\n\n{opening}Later I moved to York.\n\n"
        f"{opening}I never went back.{closing}"
    )
    document = tagger(f"Nora said, {speech}\n\nThe fire had gone out.")
    assert [(quotation.text, quotation.speaker.text) for quotation in document.quotations] == [
        (speech, "Nora")
    ]
    assert ["Nora", "I", "I", "I"] in chains(document)


def test_a_page_with_no_full_stop_is_cut_into_sentences(tagger):
    document = tagger("then mara took her bike and she rode it home " * 300)
    assert max(stop - first for first, stop in document.tokens.sentence_bounds()) <= 200
    assert len(document.pronouns) == 900


def test_a_name_and_colon_that_wrapping_brings_to_the_margin_open_no_turn(tagger):
    text = "Thank you, Mr. Chief Justice, and may it please the Court: the law is clear, and it binds us all."
    assert len(tagger(text.replace("the Court", "the\nCourt")).sentences) == len(tagger(text).sentences)
