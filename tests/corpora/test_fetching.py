"""The shipped manifest, against local repositories that are laid out as its sources are."""

import io
import json
import subprocess
from dataclasses import replace
from zipfile import ZipFile

import pytest

from crfcoref.corpora.fetching.fetch import fetch, fetch_missing
from crfcoref.corpora.manifest import read_manifest
from crfcoref.errors import InputError
from crfcoref.formats import read
from crfcoref.training.card import origins
from crfcoref.training.corpora import corpus_files, read_files

MANIFEST = read_manifest()
TREE = "1\tRain\train\tNOUN\tNN\t_\t0\troot\t_\t_\n\n"


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("CRFCOREF_CORPORA", str(tmp_path / "corpora"))
    return tmp_path / "corpora"


@pytest.fixture
def mirrored(tmp_path, root):
    """Return a corpus whose sources are local repositories, with the given files in each."""

    def repository(number, files):
        folder = tmp_path / f"origin-{number}"
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        git = ["git", "-C", folder, "-c", "user.name=A", "-c", "user.email=a@example.org"]
        for command in (["init"], ["add", "."], ["commit", "--message", "Add data"]):
            subprocess.run([*git, *command], check=True, capture_output=True)
        return {"source": str(folder), "commit": "HEAD"}

    def corpus_of(name, *contents):
        first, *rest = (repository(*one) for one in enumerate(contents))
        more = [entry | local for entry, local in zip(MANIFEST[name].more, rest, strict=True)]
        return replace(MANIFEST[name], more=more, **first)

    return corpus_of


def files_in(folder):
    return sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file())


def zipped(files):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name in files:
            archive.writestr(name, name)
    return content.getvalue()


def test_every_source_is_pinned_and_only_cluewsc_cannot_be_fetched():
    unpinned = [name for name, c in MANIFEST.items() if not all(r.commit and r.paths for r in c.repositories)]
    assert unpinned == ["cluewsc"]


CRPC = "data/por.pdtb.crpc/por.pdtb.crpc"
OPENER = "core/corefgraph/resources/files"


@pytest.mark.parametrize(
    ("name", "upstream", "expected"),
    [
        ("cndbpedia-el", [["data/test.txt", "data/train.txt"]], ["zh/cndbpedia-el/test.txt"]),
        (
            "ted-cdb",
            [["TED_CDB_Data/Ann/tokens/1.txt", "TED_CDB_Data/raw/tokens/1.txt", "README.md"]],
            ["zh/ted-cdb/Ann/tokens/1.txt", "zh/ted-cdb/raw/tokens/1.txt"],
        ),
        (
            "crpc",
            [
                [f"{CRPC}_{part}.{kind}" for part in ("dev", "test") for kind in ("conllu", "rels", "tok")],
                [f"{CRPC}_train.tok", f"{CRPC}_dev.tok"],
            ],
            [
                f"pt/crpc/por.pdtb.crpc_{name}"
                for name in ("dev.conllu", "dev.rels", "test.conllu", "test.rels", "train.tok")
            ],
        ),
        ("pdnc", [["data/Emma/novel_text.txt", "README.md"]], ["en/pdnc/Emma/novel_text.txt"]),
        (
            "wordnet",
            [["packages/corpora/wordnet.zip", "packages/corpora/udhr.zip"]],
            ["lexicons/wordnet.zip"],
        ),
        (
            "omw",
            [["wns/por/wn-data-por.tab", "wns/cow/wn-data-cmn.tab", "wns/fra/wn-data-fra.tab"]],
            ["lexicons/omw/cow/wn-data-cmn.tab", "lexicons/omw/por/wn-data-por.tab"],
        ),
        (
            "gender-en",
            [
                [
                    f"{OPENER}/animate/en.animate.unigrams.txt",
                    f"{OPENER}/animate/de.animate.unigrams.txt",
                    f"{OPENER}/gender/en.namegender.combine.txt",
                ]
            ],
            ["lexicons/gender-en/en.animate.unigrams.txt", "lexicons/gender-en/en.namegender.combine.txt"],
        ),
        ("gender-pt", [["data/wd_femininos.csv", "data/other.csv"]], ["lexicons/gender-pt/wd_femininos.csv"]),
        ("jieba", [["jieba/dict.txt", "LICENSE"]], ["lexicons/jieba/LICENSE", "lexicons/jieba/dict.txt"]),
    ],
)
def test_files_go_where_training_looks_for_them(mirrored, root, name, upstream, expected):
    fetch(mirrored(name, *(dict.fromkeys(files, "x") for files in upstream)), root)
    assert files_in(root) == expected


def test_the_names_are_unpacked(mirrored, root):
    archive = zipped(["names/male.txt", "names/female.txt", "names/README"])
    fetch(mirrored("names", {"packages/corpora/names.zip": archive}), root)
    assert files_in(root / "lexicons/names") == ["README", "female.txt", "male.txt"]


def test_gum_comes_and_is_read_without_reddit(mirrored, root):
    folders, names = ("dep", "const", "coref/ontogum/conllu", "rst/gdtb/pdtb"), ("GUM_news_a", "GUM_reddit_b")
    files = {f"{folder}/{name}.conllu": TREE for folder in folders for name in names}
    listed = "## train\n * GUM_news_a\n * GUM_reddit_b\n"
    fetch(mirrored("gum", files | {"splits.md": listed, "LICENSE.txt": ""}), root)
    assert not any("reddit" in name for name in files_in(root))
    (root / "en/gum/dep/GUM_reddit_b.conllu").write_text(TREE)
    assert [source.path.stem for source, _ in corpus_files(["@gum-train"])] == ["GUM_news_a"]


def test_chinese_trees_are_joined_to_simplified_words_also_in_an_earlier_copy(mirrored, root):
    old = "1\t貓\t_\tNOUN\tNN\t_\t2\tnsubj\t_\t_\n2\t來\t_\tVERB\tVV\t_\t0\troot\t_\t_\n\n"
    old += "1\t...\t_\tPUNCT\t.\t_\t0\troot\t_\t_\n\n"
    named = "# sent_id = 1\n1\t猫\tO\t-\t-\n2\t来\tO\t-\t-\n\n# sent_id = 2\n1\t…\tO\t-\t-\n\n"
    own = dict.fromkeys(MANIFEST["gsdsimp"].paths, TREE)
    corpus = mirrored("gsdsimp", own, {"zh-ud-train.conllu": old}, {"zh_gsdsimp-ud-train.iob2": named})
    (root / corpus.folder).mkdir(parents=True)
    fetch_missing([corpus], root)
    (document,) = read_files(corpus_files(["@gsd-train"]))
    assert (document.text.strip(), document.tokens.tags) == ("猫来", ["NN", "VV"])


def test_craft_becomes_chains_without_the_discontinuous_mentions(mirrored, root):
    spans = {"c": [(0, 8)], "a": [(0, 8)], "b": [(15, 17)], "split": [(0, 3), (9, 13)], "aside": [(4, 8)]}
    xml = "".join(
        f'<annotation id="{id}">'
        + "".join(f'<span start="{a}" end="{b}"/>' for a, b in own)
        + "</annotation>"
        for id, own in spans.items()
    )
    xml += "<graph-space>" + "".join(f'<vertex annotation="{id}" id="node_{id}"/>' for id in spans)
    for id in ("a", "b", "split", "aside"):
        kind = "Attribute" if id == "aside" else "Coreferring strings"
        xml += f'<triple object="node_{id}" property="{kind}" subject="node_c"/>'
    files = {f"articles/ids/craft-ids-{part}.txt": "7\n" for part in ("train", "dev", "test")}
    files["articles/txt/7.txt"] = "The gene acts. It is short."
    files["coreference-annotation/knowtator-2/7.xml"] = f"<document>{xml}</graph-space></document>"
    fetch(mirrored("craft", files), root)
    (document,) = read_files(corpus_files(["@craft-dev"]))
    assert [[mention.text for mention in chain.mentions] for chain in document.chains] == [["The gene", "It"]]


def article(title, text):
    return f'<doc id="1" url="" title="{title}">\n{title}\n\n{text}\n</doc>\n'


def news(title, text):
    return json.dumps({"id": "1", "title": title, "text": text}) + "\n"


NEWS, LONG = "Alligator attack in South Carolina", "Light. " * 900
TURNS = [{"speaker": "Chair", "content": "{vocalsound} Well , go ."}, {"speaker": "B", "content": "{gap}"}]
CALL = "token|speaker|punctuation\nHello|0|.\n<inaudible>|0|\nYes|1|,\nhi|1|.\n"
NOVEL = '<TEI xmlns="t"><teiHeader><p>Ed.</p></teiHeader><body><p>Era <hi>uma</hi>\n vez.</p></body></TEI>'


@pytest.mark.parametrize(
    ("name", "upstream", "expected"),
    [
        ("en-wikinews", [{"text/AA/wiki_00": news(NEWS, "A.\nB.") + news("Left out", "C.")}], ["A.\n\nB."]),
        (
            "en-wikipedia",
            [{"text/AB/wiki_03": article("Left out", "C.") + article("Albedo", f"A.\n{LONG}\nLater.")}],
            [f"A.\n\n{LONG}".strip()],
        ),
        (
            "en-oanc",
            [
                {"technical/911report/chapter-1.txt": "\n\t A.\n \n\n   B.\n"}
                | {f"technical/{folder}/other.txt": "C." for folder in ("government", "plos")},
                {"written_2/travel_guides/berlitz2/Vallarta-WhatToDo.txt": "D."},
            ],
            ["A.\n\nB.", "D."],
        ),
        (
            "en-meetings",
            [
                {
                    f"data/ALL/{file}.json": json.dumps({"meeting_transcripts": TURNS})
                    for file in ("test/Bed003", "train/other", "val/another")
                }
            ],
            ["Chair: Well, go."],
        ),
        (
            "en-earnings",
            [{"earnings22/transcripts/nlp_references/4329526.nlp": CALL}],
            ["Speaker 0: Hello.\nSpeaker 1: Yes, hi."],
        ),
        ("en-manual", [{"src/ch01-01-installation.md": "# A\n", "src/SUMMARY.md": "B"}], ["# A"]),
        ("pt-news", [{"full_texts/true/10.txt": "\ufeffSim.", "full_texts/true/697.txt": "Não."}], ["Sim."]),
        ("pt-novels", [{"level1/POR0005_EcaQue_Maias.xml": NOVEL}], ["Era uma vez."]),
        (
            "zh-wikipedia",
            [{"data/cmrc2018_dev.json": '[{"context_id": "DEV_0", "context_text": "雨"}]'}],
            ["雨"],
        ),
        ("zh-luxun", [{"data/combined/野草.txt": "雨"}], ["雨"]),
    ],
)
def test_text_without_labels_is_extracted_and_selected(mirrored, root, name, upstream, expected):
    fetch(mirrored(f"raw-{name}", *upstream), root)
    assert files_in(root) == [f"raw/{name}.jsonl.gz"]
    assert [document.text for document in read(root / "raw" / f"{name}.jsonl.gz")] == expected


def test_a_path_that_the_source_lacks_is_named_and_nothing_is_left(mirrored, root):
    with pytest.raises(InputError, match=r'has no "jieba/dict\.txt"'):
        fetch(mirrored("jieba", {"LICENSE": "x"}), root)
    assert files_in(root) == []


def test_a_card_credits_a_corpus_once_though_each_document_has_a_folder(root):
    for file in ("en/pdnc/One/novel_text.txt", "en/pdnc/Two/novel_text.txt", "en/gum/dep/a.txt"):
        (root / file).parent.mkdir(parents=True)
        (root / file).write_text("Rain fell.")
    assert [(e["name"], e["documents"]) for e in origins(list(read(root)))] == [("gum/dep", 1), ("pdnc", 2)]
