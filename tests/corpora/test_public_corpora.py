"""The first files of each public corpus, where the corpora are at hand."""

from dataclasses import replace
from itertools import islice

import pytest
import udapi

from crfcoref.formats import read, write


@pytest.mark.parametrize(
    ("path", "format", "written"),
    [
        ("en/gum/dep", None, "conllu"),
        ("en/gum/coref/ontogum", None, "conllu"),
        ("en/gum/const", None, "jsonl"),
        ("en/gum/rst/gdtb", "pdtb", "pdtb"),
        ("en/ewt", None, "conllu"),
        ("en/gap", None, "jsonl"),
        ("en/litbank", "litbank", "jsonl"),
        ("en/litbank/coref/conll", None, "conll2012"),
        ("pt/bosque", None, "conllu"),
        ("pt/corref-pt", "conll2012", "conll2012"),
        ("pt/crpc", "disrpt", "jsonl"),
        ("zh/gsdsimp/zh_gsdsimp-ud-dev.conllu", None, "conllu"),
        ("zh/mmc", None, "conll2012"),
        ("zh/ted-cdb", "pdtb", "pdtb"),
    ],
)
def test_a_corpus_reads_and_comes_back_the_same(corpora, tmp_path, path, format, written):
    def content(documents):
        return {
            d.id: (d.text, sorted(map(repr, d.chains)), d.relations, d.quotations, d.sentences)
            for d in documents
        }

    documents = list(islice(read(corpora / path, format), 3))
    write(documents, f"{tmp_path}/", written)
    assert all(document.text for document in documents)
    assert content(read(tmp_path, written)) == content(documents)


def test_udapi_reads_gums_chains_as_we_write_them(corpora, tmp_path):
    documents = list(islice(read(corpora / "en/gum/dep"), 3))
    write([replace(document, layout=None) for document in documents], tmp_path / "a.conllu")
    theirs = [len(entity.mentions) for entity in udapi.Document(str(tmp_path / "a.conllu")).coref_entities]
    assert sorted(theirs) == sorted(
        len(chain.mentions) for document in documents for chain in document.chains
    )
