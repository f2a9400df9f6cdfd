import json

import pytest

from crfcoref import Tagger
from crfcoref.model import SHIPPED


@pytest.mark.parametrize("name", ["pt", "zh"])
def test_a_model_is_small_and_credits_every_stage(name):
    card = json.loads((SHIPPED / name / "card.json").read_text("utf-8"))
    assert sum(file.stat().st_size for file in (SHIPPED / name).rglob("*") if file.is_file()) <= 16e6
    assert set(card["stages"]) <= {stage for source in card["sources"] for stage in source["stages"]}


@pytest.mark.parametrize(
    "text", ["", " \n", "-", "-se", "do", "。", "他", "_", "à-o", "nos", "“", "dele dela."]
)
def test_scraps_of_text_keep_their_offsets(pt, zh, text):
    for document in (pt(text), zh(text)):
        assert document.resolved() == text
        assert all(text[pronoun.start : pronoun.end] == pronoun.text for pronoun in document.pronouns)


@pytest.mark.parametrize(
    ("lang", "text", "advice"),
    [
        ("en", "王芳买了一本书。她很高兴。", "--lang zh"),
        ("zh", "Mara sold her bike because it was old.", "--lang en"),
        ("pt", "Мария продала свой велосипед, потому что он был очень старый.", "Russian"),
        ("zh", "彼女は新しい本を買いました。とてもうれしいです。", "Japanese"),
    ],
)
def test_text_in_another_language_gets_a_message(run, tmp_path, lang, text, advice):
    (tmp_path / "a.txt").write_text(text, "utf-8")
    message = run("resolve", "a.txt", "--lang", lang).err
    assert advice in message
    assert "--lang" in message
    assert "a.txt" in message


def test_a_few_foreign_words_get_none(pt, zh, caplog):
    zh("Steve Jobs创办了Apple公司，他很有名。")
    pt("A palavra 北京 é o nome da capital da China.")
    assert not caplog.records


@pytest.mark.parametrize(
    ("name", "text", "antecedent"),
    [
        ("pt-accurate", "O médico comprou um carro porque ele precisava de viajar.", "O médico"),
        ("zh-accurate", "工人把箱子放在地上，因为它太重了。", "箱子"),
    ],
)
def test_an_accurate_model_resolves_a_pronoun(name, text, antecedent):
    pytest.importorskip("onnxruntime")
    assert Tagger.load(name)(text).pronouns[0].antecedent.text == antecedent
