from pathlib import Path

import pytest

from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.model import SHIPPED
from crfcoref.training.corpora import fetched_corpora
from crfcoref.training.recipe.passages import LONGEST, chosen_passages
from crfcoref.training.recipe.steps import Recipe
from crfcoref.training.stages import stages_named

MODELS = Path(__file__).parents[3] / "recipes" / "models.ini"


def test_the_recipe_builds_every_shipped_model_without_a_circle_or_a_test_part():
    recipe = Recipe(MODELS)
    ships = [step.name for step in recipe.values() if step.kind == "ship"]
    assert {card.parent.name for card in SHIPPED.glob("*/card.json")} <= set(ships)
    assert recipe.leading_to(ships) == list(recipe.values())
    for step in recipe.values():
        assert step.kind != "train" or stages_named(step.get("stages"))
        for part in step.corpora:
            assert part.startswith("@") and not part.endswith(("-test", "-validation"))
            assert fetched_corpora(part) or part.startswith("@sample-")


def test_other_languages_front_ends_do_not_wait_for_english():
    steps = Recipe(MODELS).leading_to(["pt-discourse", "zh-discourse"])
    assert all(step.name.startswith(("pt-", "zh-")) for step in steps)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[a]\nkind = ship\nbase = b\n[b]\nkind = ship\nbase = a", "these steps need each other"),
        ("[a]\nkind = ship\nbase = b", r'\[a\] builds on "b", which is no step'),
        ("[a]\nkind = ship", r'\[a\] needs "base"'),
        ("[a]\nkind = ship\nbse = a", 'Did you mean "base"'),
        ("[a]\nkind = train\nfolds = no", '"folds = yes"'),
        ("[a]\nbase = a", 'needs a "kind"'),
        ("[../a]\nkind = ship", "only letters"),
        ("[a]\nkind = ship\nbase = ${b:base}", "b:base"),
        ("[a]\nkind = ship\nnonsense", "line +3"),
    ],
)
def test_a_faulty_recipe_is_refused(tmp_path, text, message):
    (tmp_path / "faulty.ini").write_text(text)
    with pytest.raises(InputError, match=f"(?s)faulty.ini.*{message}"):
        Recipe(tmp_path / "faulty.ini")


def test_long_texts_are_cut_between_paragraphs_and_a_higher_limit_only_adds():
    text = "".join(f"The ferry left at {number}. It was late\nagain.\n\n" for number in range(3000))
    few, more, whole = ([d.text for d in chosen_passages([Document(text)], n)] for n in (3000, 9000, None))
    assert sorted("".join(whole)) == sorted(text)
    assert all(len(passage) <= LONGEST and passage.endswith("\n\n") for passage in whole)
    assert 3000 <= len("".join(few).split()) < 6000 and more[: len(few)] == few
