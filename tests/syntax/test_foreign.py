"""Text in another language than the model's."""

from dataclasses import replace

import pytest

from crfcoref import Document, Tagger
from crfcoref.languages import language_of
from crfcoref.lexicon import Lexicon
from crfcoref.syntax.foreign import Foreign
from crfcoref.syntax.pipeline import segment
from crfcoref.syntax.words import Words

ENGLISH = "Nora Quill repaired the old fence, and then she painted the garden gate."
SPANISH = "Lucía llegó tarde a la estación. Todavía no he hablado con su hermano, pero he comprado el pan."


@pytest.mark.parametrize(
    "text",
    [
        "Hoy he comido con Lucía",
        "Bruno, komm sofort her!",
        "NUNCA HE HABLADO CON LUCAS",
        SPANISH,
        "Greta wohnt am Fluss. Die Sache ist schon zwei Jahre her, und niemand spricht davon.",
        "Paul est arrivé hier soir, et he bien, personne ne lui a parlé.",
        "Luca ha comprato il pane per sua madre, ma he, non lo sa nessuno.",
        "Joost zag her en der schapen in de wei staan.",
        "Ingrid har bodd her siden krigen, og hun liker stedet.",
        "Deniz her sabah erkenden okula gidiyor.",
        "Rui vendeu o carro, porque elle he muito velho.",
    ],
)
def test_foreign_text_is_reported_and_has_no_pronouns(tagger, caplog, text):
    document = tagger(text)
    assert (document.resolved(threshold=0), document.pronouns) == (text, [])
    assert "left unchanged" in caplog.text


@pytest.mark.parametrize(
    ("model", "text", "advice"),
    [
        ("pt", ENGLISH, "Use --lang en."),
        ("pt", "Lucía compró una casa nueva y la vendió con su hermano el año pasado.", "Spanish"),
        ("en", "A professora comprou uma casa nova, e ela vendeu o carro do irmão.", "Use --lang pt."),
        ("zh", "田中さんは他の本を買いました。其の本はとても高かったです。", "Japanese"),
    ],
)
def test_the_message_names_the_language(caplog, model, text, advice):
    assert Tagger.load(model, stages=["coref"])(text).resolved(threshold=0) == text
    assert advice in caplog.text


@pytest.mark.parametrize("form", ["{}\n\n{}", "{} {}", '{} The note read, "{}"'])
def test_only_the_foreign_part_of_a_text_is_left(tagger, caplog, form):
    text = form.format(ENGLISH, SPANISH)
    assert tagger(text).resolved(threshold=0) == text.replace("she painted", "Nora Quill painted")
    assert f"line {1 + form.count(chr(10))}: Spanish" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "Omar left. He grokked.",
        "Omar said he ate gnocchi alla sorrentina.",
        "Omar ran kubectl, and he saw 你好.",
        "lol Omar said he was busy tbh",
    ],
)
def test_short_or_mixed_english_is_rewritten(tagger, caplog, text):
    assert tagger(text).resolved(threshold=0).count("Omar") == 2
    assert not caplog.records


@pytest.mark.parametrize(
    "line",
    [
        "GAPF: 5′-ACCGTTAGGCATTGAC-3′\n\nGAPR: 5′-TTGACCGGATCAATGC-3′\n\n" * 2,
        "Bars: (a–c), 20 μm; (d), 45 μm; (e–g), 5 μm; (H), 10 μm; (I), 15 μm.",
        "Lim, limonene; Car, carvone; Ger, geraniol; Lin, linalool; Cit, citral; Oct, octanal; Hex, hexanal",
        "TH - tyrosine hydroxylase",
        "(14 KB TIF)",
    ],
)
def test_symbols_and_terms_are_in_no_other_language(tagger, line):
    text = "\n\n".join([*[ENGLISH] * 4, line, ENGLISH])
    assert not Foreign(Words(segment([Document(text)], tagger.model))).marks.any()


@pytest.mark.parametrize("code", ["pt-BR", "xx"])
def test_a_users_language_needs_no_lexicon(caplog, code):
    model = Tagger.load("pt").model
    tagger = Tagger(replace(model, language=language_of(code, model.language.tables), lexicon=Lexicon()))
    assert tagger("A professora comprou uma casa nova, e ela vendeu o carro do irmão.").pronouns
    assert not caplog.records
    tagger("Nora repaired that broken fence, then she painted both garden gates with her brother.")
    assert "--lang en" in caplog.text


def test_the_spacy_component_leaves_it_too():
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("crfcoref", config={"threshold": 0.0})
    assert nlp(SPANISH)._.resolved_text == SPANISH
