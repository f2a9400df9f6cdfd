import re
import shutil

import pytest

from crfcoref import Tagger
from crfcoref.errors import InputError
from crfcoref.languages import FOLDER, language_of
from crfcoref.languages.language import Language


def test_portuguese_trains_from_data_and_a_pronoun_table_alone(run, tmp_path, corpora):
    (tmp_path / "tables").mkdir()
    shutil.copy(FOLDER / "pt" / "pronouns.txt", tmp_path / "tables")
    trees = (corpora / "pt/bosque/pt_bosque-ud-dev.conllu").read_text("utf-8").split("\n\n")
    chains = re.split("(?=#begin)", (corpora / "pt/corref-pt/eval.txt").read_text("utf-8"))
    (tmp_path / "trees.conllu").write_text("\n\n".join(trees[:170]) + "\n\n", "utf-8")
    (tmp_path / "chains.txt").write_text("".join(chains[:25]), "utf-8")
    for command in (
        "train lexicon tables --lang xx -o start",
        "train syntax trees.conllu --base start -o front",
        "train coref corref:chains.txt --base front -o model",
    ):
        assert not (result := run(*command.split())).status, result.err
    tagger = Tagger.load(tmp_path / "model")
    assert type(tagger.model.language) is Language
    document = tagger("A empresa falou do projeto. Ela disse que o projeto é bom.")
    assert document.tokens.words[3:5] == ["de", "o"]
    assert document.resolved(threshold=0).endswith("A empresa disse que o projeto é bom.")


def test_a_new_language_needs_its_pronoun_table(run, tmp_path):
    (tmp_path / "tables").mkdir()
    result = run("train", "lexicon", "tables", "--lang", "xx", "-o", "start")
    assert result.status
    assert "pronouns.txt" in result.err


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"pronouns.txt": "# word\nil il 3 singular\n"}, "pronouns.txt:2: expected 6 columns"),
        ({"traits.txt": "surname_frist"}, 'Did you mean "surname_first"'),
    ],
)
def test_a_faulty_table_is_named(tables, message):
    with pytest.raises(InputError, match=message):
        language_of("xx", tables)


def test_a_tag_with_features_needs_no_table():
    language, tag = language_of("xx", {}), "NOUN+Fem+Plur"
    assert (language.category(tag), language.gender(tag), language.number(tag)) == (
        "NOUN",
        "feminine",
        "plural",
    )
