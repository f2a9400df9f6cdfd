import pytest

from crfcoref import Tagger
from crfcoref.training.lexicon import zh
from crfcoref.training.syntax.renaming import Renamer

TEXT = "她在北京看见了他们。我问他，他笑了。" * 5


@pytest.fixture
def pair(monkeypatch, tmp_path):
    monkeypatch.setattr(zh, "dictionary", lambda _: [("王小明", 9, "nr"), *[("光明", 9, "n")] * 4])
    monkeypatch.setattr(zh, "name_characters", lambda _: {"光": (3, 1), "明": (2, 2)})
    before = Tagger.load("zh", stages=["syntax"])(TEXT)
    return before, Renamer(tmp_path).renamed(before)


def test_names_replace_singular_pronouns_and_nothing_else(pair):
    before, after = pair
    names = [entity for entity in after.entities if entity.type == "person"]
    assert names and all(entity.text[0] == "王" and set(entity.text[1:]) <= set("光明") for entity in names)
    assert len(after.tokens) == len(before.tokens) + len(names)
    assert after.text.count("他们") == after.text.count("北京") == 5


def test_offsets_and_trees_follow_the_new_text(pair):
    before, after = pair
    tokens = after.tokens
    assert [after.text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)] == tokens.words
    assert all(after.text[entity.start : entity.end] == entity.text for entity in after.entities)
    kept = [at for at, word in enumerate(tokens.words) if word != "王"]
    assert [kept.index(head) if head >= 0 else -1 for head in tokens.heads[kept]] == list(before.tokens.heads)
    assert [span.text[-1] for span in after.sentences] == [span.text[-1] for span in before.sentences]
