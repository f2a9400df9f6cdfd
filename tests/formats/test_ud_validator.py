from unicodedata import normalize

import pytest
from udtools.validator import Validator

from crfcoref import Document, Tagger
from crfcoref.formats import read, write

TEXTS = {
    "en": [
        "The kiln was hot as Ines hadn't shut it.\n\nShe read _Wild Clay_ and\u00a0liked\u200bit. _It_",
        "Bo: see https://example.org/a_b|c\r\n\tIt's his\x0c page\x00, he said.",
    ],
    "pt": ["Rui achou o mapa e guardou-o no bolso dele. Ela disse-lho.", "Ana comprá-lo-ia. Viu-a."],
    "zh": ["陈静买了一台相机。她很喜欢它。\n\n她的朋友也想要。", "老师说他累了"],
}


@pytest.mark.parametrize("language", TEXTS)
def test_tagged_text_is_valid_at_level_two_with_coreference(language, tmp_path):
    texts = [*TEXTS[language], normalize("NFD", TEXTS[language][0])]
    documents = list(Tagger.load(language).pipe(Document(text, f"text {len(text)}") for text in texts))
    documents[0].chains[0].type = "art:work-shop"
    path = tmp_path / "a.conllu"
    write(documents, path)
    assert Validator(lang=language, level=2, check_coref=True).validate_files([str(path)]).passed()
    again = next(read(path))
    assert (again.text, again.tokens.universal_tags) == (texts[0], documents[0].tokens.universal_tags)
    assert "art:work-shop" in [chain.type for chain in again.chains]


def test_relations_tell_auxiliaries_and_subordinators(tagger):
    tokens = tagger("She has a cold since that lake was not warm after noon.").tokens
    assert " ".join(tokens.universal_tags) == "PRON VERB DET NOUN SCONJ DET NOUN AUX PART ADJ ADP NOUN PUNCT"
