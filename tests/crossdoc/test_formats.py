from zipfile import ZipFile

import pytest

from crfcoref.errors import InputError
from crfcoref.formats import ReadOptions, read, write
from crfcoref.training.corpora import corpus_files, read_files

CDC = """<?xml version="1.0"?>
<CDC ID="zj" ENT_TYPE="GPE">
  <ENTITY DOC="a" ID="a-E7" MENTION="浙江省"/>
  <ENTITY DOC="b" ID="b-E2" MENTION="浙江"/>
</CDC>
<CDC ID="att" ENT_TYPE="ORG"><ENTITY DOC="b" ID="b-E10" MENTION="AT&amp;T"/></CDC>
"""
ECB = """<Document doc_name="1_1ecb.xml">
<token t_id="1" sentence="0">Ann</token><token t_id="2" sentence="0">Lee</token>
<token t_id="3" sentence="0">sang</token><token t_id="4" sentence="1">She</token>
<Markables>
<HUMAN_PART_PER m_id="1"><token_anchor t_id="1"/><token_anchor t_id="2"/></HUMAN_PART_PER>
<ACTION_OCCURRENCE m_id="2"><token_anchor t_id="3"/></ACTION_OCCURRENCE>
<HUMAN_PART_PER m_id="3"><token_anchor t_id="4"/></HUMAN_PART_PER>
</Markables>
<Relations>
<CROSS_DOC_COREF r_id="9" note="HUM1"><source m_id="1"/><source m_id="3"/></CROSS_DOC_COREF>
</Relations>
</Document>"""


@pytest.mark.parametrize("saved", [CDC, "\ufeff" + CDC.replace("\n", "\r\n\r\n")])
def test_cdc_is_read_and_written_back_with_its_ids(tmp_path, grouped, saved):
    (tmp_path / "in.xml").write_bytes(saved.encode())
    write(read(tmp_path / "in.xml"), tmp_path / "out.xml")
    assert grouped(read(tmp_path / "out.xml")) == ["a:浙江省 b:浙江", "b:AT&T"]
    assert '<ENTITY DOC="b" ID="b-E10" MENTION="AT&amp;T"/>' in (tmp_path / "out.xml").read_text("utf-8")


def test_cdc_names_are_found_in_their_texts(tmp_path):
    for name, text in {"in.xml": CDC, "a.txt": "他去了浙江省。", "b.txt": "AT&T来到浙江。"}.items():
        (tmp_path / name).write_text(text, "utf-8")
    documents = read(tmp_path / "in.xml", options=ReadOptions(raw=tmp_path))
    assert [chain.mentions[0].start for d in documents for chain in d.chains] == [3, 6, 0]


def test_ecb_gives_entities_and_only_those_of_checked_sentences(tmp_path):
    def chains():
        (document,) = read(tmp_path / "ECB+.zip", "ecb")
        return [(chain.entity, chain.type, [m.text for m in chain.mentions]) for chain in document.chains]

    with ZipFile(tmp_path / "ECB+.zip", "w") as archive:
        archive.writestr("ECB+/1/1_1ecb.xml", ECB)
    assert chains() == [("HUM1", "person", ["Ann Lee", "She"])]
    (tmp_path / "ECBplus_coreference_sentences.csv").write_text("Topic,File,Sentence Number\n1,1ecb,0\n")
    assert chains() == [("HUM1", "person", ["Ann Lee"])]


def test_headlines_give_a_document_a_line(tmp_path):
    (tmp_path / "h.txt").write_text("苹果发布iPhone\t苹果|||iphone\t苹果公司|||NIL\n", "utf-8")
    (document,) = read(tmp_path / "h.txt", "headlines")
    assert [(c.mentions[0].text, c.entity) for c in document.chains] == [
        ("苹果", "苹果公司"),
        ("iPhone", None),
    ]


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("cdc", CDC.replace("&amp;", "&"), "bad:6: not well-formed"),
        ("cdc", CDC.replace(' DOC="a"', ""), "bad:3: <ENTITY> has no DOC"),
        ("cdc", '<CORPUS VERSION="2"/>', "Upgrade"),
        ("cdc", '<!DOCTYPE a [<!ENTITY b "c">]><CDC ID="&b;"/>', "not well-formed"),
        ("cdc", ECB, "use --from ecb"),
        ("ecb", ECB.replace('anchor t_id="4"', 'anchor t_id="8"'), "bad:7: this mention points"),
        ("headlines", "a\tb\tc", 'bad:1: the text does not have "b"'),
        ("review", '{"format": 3, "corpus": "a"}\n', "Upgrade"),
        ("review", '{"format": 1, "corpus": "a"}\n{"undo": true}\n', "bad:2: .*nothing to undo"),
        ("review", '{"format": 1, "corpus": "a"}\n', "which is missing"),
    ],
)
def test_a_faulty_file_is_named_with_its_line(tmp_path, format, text, message):
    (tmp_path / "bad").write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        list(read(tmp_path / "bad", format))


def test_the_ecb_test_topics_have_the_published_number_of_mentions(corpora):
    documents = read_files(corpus_files(["@ecb-test"]))
    assert sum(len(chain.mentions) for document in documents for chain in document.chains) == 2055
