import random
from pathlib import Path

import pytest

from crfcoref import Tagger
from crfcoref.formats.json.lines import render

TEXTS = {
    "en": (Path(__file__).parents[1] / "corpora/sample/story.txt").read_text("utf-8")
    + '\n"Come in," said Dr. Vale. "It is cold." "Is it?" asked Nell, and she shut the door as it creaked.'
    + "\nOla Brandt: I sent you the draft, Kit.\nKit: Thanks, we read it. They liked it.\nOla Brandt: Good.",
    "pt": "A professora chamou o aluno e entregou-lhe o livro. «Leia-o», disse ela. "
    "Ele agradeceu, mas não o abriu.\n"
    "— Vens connosco? — perguntou Rui à sua irmã. Os vizinhos viram-na sair, porque eles estavam à janela.",
    "zh": "林老师把书还给了学生，因为她已经看完了。“你喜欢这本书吗？”他问。“很喜欢。”林老师说。\n"
    "这家公司去年在上海开了新工厂，它的产品卖得很好，所以工人们都很高兴，他们得到了奖金。",
}


@pytest.mark.parametrize("language", TEXTS)
def test_a_text_gets_the_same_result_whatever_stands_beside_it_in_a_batch(language):
    """Texts are cut anywhere, since a column that looks past a text's end shows it at ragged edges."""
    tagger, chance, source = Tagger.load(language), random.Random(0), TEXTS[language]
    cuts = [sorted(chance.sample(range(len(source) + 1), 2)) for _ in range(30)]
    texts = [source[start : min(stop, start + 400)] for start, stop in cuts] + ["“Oh!”", ""]

    def shown(document):
        return render(document, 1, with_tokens=True)

    alone = {text: shown(tagger(text)) for text in texts}
    batch = chance.choices(texts, k=150)
    assert list(map(shown, tagger.pipe(batch))) == [alone[text] for text in batch]
