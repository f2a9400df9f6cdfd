import gzip
import json
import zlib

import pytest

from crfcoref.corpora.gap import gap_names
from crfcoref.errors import InputError
from crfcoref.formats import read
from crfcoref.training.corpora import corpus_files, read_files


@pytest.fixture
def documents(tmp_path):
    """Write a file as Windows would, and read it."""

    def written(format, text, name="data.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
        return list(read(tmp_path / name, format)) if format else None

    return written


def wsc(candidate, start, label):
    target = {"span1_text": candidate, "span1_index": start, "span2_text": "它", "span2_index": 6}
    return json.dumps({"text": "猫追老鼠时，它摔倒了。", "target": target, "label": label}) + "\n"


def test_the_cluewsc_lines_of_one_pronoun_make_one_item(documents):
    (item,) = documents("cluewsc", wsc("猫", 0, "true") + wsc("老鼠", 2, "false"))
    assert [(name.text, right) for name, right in gap_names(item)] == [("猫", True), ("老鼠", False)]


def test_gsd_gets_todays_relations_and_no_spaces(documents):
    rows = ["他 PRP 5 det", "的 DEC 1 case:dec", "那 DT 4 det", "辆 NNB 5 nmod", "车 NN 0 root"]
    cells = (row.split() for row in rows)
    (document,) = documents(
        "gsd", "".join(f"{n}\t{w}\t_\t_\t{t}\t_\t{h}\t{r}\t_\t_\n" for n, (w, t, h, r) in enumerate(cells, 1))
    )
    assert document.text == "他的那辆车"
    assert document.tokens.deprels == ["nmod:poss", "case", "det", "clf", "root"]
    assert document.tokens.heads.tolist() == [4, 0, 4, 4, -1]


def test_uner_gives_typed_entities(documents):
    (document,) = documents(
        "uner", "# text = x\n1\tAna\tB-PER\t-\t-\n2\tLima\tI-PER\t-\t-\n3\tsaiu\tO\t-\t-\n"
    )
    assert [(entity.text, entity.type) for entity in document.entities] == [("Ana Lima", "person")]


def test_mmc_is_running_text_with_a_line_a_sentence(documents, chains):
    rows = ["王 (0", "芳 0)", "来 -", "", "她 (0)", "笑 -"]
    body = "".join(f"d 0 0 {row[0]} na na na na na A na na na {row[2:]}\n" if row else "\n" for row in rows)
    (document,) = documents("mmc", f"#begin document (d); part 000\n{body}#end document\n")
    assert (document.text, chains(document)) == ("王芳来\n她笑", [["王芳", "她"]])


def test_parcor_narrows_a_pronoun_to_its_clitic_and_drops_a_verb(documents, chains):
    words = ["A", "casa", "caiu", ".", "Vi-a", "."]
    documents(
        None, "".join(f'<word id="w{n}">{w}</word>' for n, w in enumerate(words)), "Basedata/a_words.xml"
    )
    spans = {"w0..w1": "np", "w2": "pronoun", "w4": "pronoun"}
    markables = "".join(f'<markable span="{s}" coref_class="c" mention="{m}"/>' for s, m in spans.items())
    documents(None, markables, "Markables/a_coref_level.xml")
    (document,) = documents("parcor", "<mmax_project/>", "a.mmax")
    assert (document.text, chains(document)) == ("A casa caiu. Vi-a.", [["A casa", "a"]])
    assert [pronoun.start for pronoun in document.pronouns] == [16]


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("cluewsc", "[1]\n", "data.txt:1: expected JSON"),
        ("cluewsc", wsc("猫", 0, "true") + wsc("狗", 0, "true"), 'data.txt:2: the text does not have "狗"'),
        ("uner", "1\tAna\n", "data.txt:1: expected a number, a word and a label"),
        ("gsd", "1\t他\t_\t_\tPRP\t_\t7\troot\t_\t_\n", "data.txt:1: expected a plain word"),
        ("parcor", "", "data_words.xml, which is missing"),
    ],
)
def test_a_fault_is_named_with_its_place(documents, format, text, message):
    with pytest.raises(InputError, match=message):
        documents(format, text)


def test_no_story_of_corref_is_in_both_parts(corpora):
    train, test = (
        {d.id.split("_")[1] if "_C" in d.id else d.id for d in read_files(corpus_files([f"@corref-{part}"]))}
        for part in ("train", "test")
    )
    assert train and test and not train & test


def test_tedcdb_keeps_its_connectives_when_the_spaces_go(corpora):
    (talk,) = read(corpora / "zh/ted-cdb/Ann/tokens/1.txt", "tedcdb")
    assert talk.text.startswith("其实呢，这么多年")
    assert talk.relations[0].connective[0].text == "就是说"


def test_standoff_labels_are_read_with_the_text_that_they_point_into(documents, tmp_path, monkeypatch):
    monkeypatch.setenv("CRFCOREF_CORPORA", str(tmp_path))
    (tmp_path / "raw").mkdir()
    passage = "Rui saiu. Ele viu sua casa."
    record = json.dumps({"id": "7", "text": f"Título\n{passage}"})
    (tmp_path / "raw/pt-news.jsonl.gz").write_bytes(gzip.compress(record.encode()))
    row = {"corpus": "raw-pt-news", "document": "7", "start": 7, "end": 34}
    row |= {"pronouns": [[10, 13], [18, 21]], "chains": [[[0, 3], [10, 13]]], "you": [[18, 21]]}

    (document,) = documents("standoff", json.dumps(row | {"crc32": zlib.crc32(passage.encode())}))

    assert [[m.text for m in chain.mentions] for chain in document.chains] == [["Rui", "Ele"], ["sua"]]
    assert [pronoun.anaphoric for pronoun in document.pronouns] == [True, False]
    with pytest.raises(InputError, match='does not have the labelled text in "7"'):
        documents("standoff", json.dumps(row | {"crc32": 0}))
