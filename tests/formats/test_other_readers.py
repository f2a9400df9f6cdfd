import pytest

from crfcoref.errors import InputError
from crfcoref.formats import columns, read

GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    't-1\t"Al" met Bo. He left.\tHe\t13\tAl\t1\tFALSE\tBo\t9\tTRUE\tu\n'
)
STORY = "It rained.\nSo we left.\nThen it snowed.\n"


def pipe_row(connective, arg1, arg2):
    cells = {0: "Explicit", 1: connective, 8: "Contingency.Cause", 14: arg1, 20: arg2}
    return "|".join(cells.get(at, "") for at in range(34))


def texts(document):
    return [[mention.text for mention in chain.mentions] for chain in document.chains]


def test_gap_chains_the_pronoun_with_its_true_name(read_text):
    (item,) = read_text("a.tsv", GAP)
    assert (texts(item), item.pronouns[0].antecedent.text) == ([["Bo", "He"], ["Al"]], "Bo")


def test_trees_lose_their_traces(read_text):
    (document,) = read_text(
        "a.mrg", "( (S (NP-SBJ (-NONE- *))\n  (VP (VB Go) (-LRB- -LRB-))))\n\n(X (UH Hi))"
    )
    assert (document.text, document.tokens.tags) == ("Go ( Hi", ["VB", "-LRB-", "UH"])
    assert document.tokens.trees[0] == "(ROOT (S (VP (VB Go) (-LRB- -LRB-))))"


def test_columns_are_kept_and_their_labels_are_spans(read_text):
    sample = "#\t#\tx\tO\nthe\tDT\ty\tB-NP\ncat\tNN\tz\tI-NP\n\nHe\tPRP\tw\tI-NP\n\n"
    (document,) = read_text("a.data", sample)
    assert [entity.text for entity in document.entities] == ["the cat", "He"]
    assert columns.render(document, 1) == sample


@pytest.mark.parametrize("saved", [STORY, "\ufeff" + STORY, STORY.replace("\n", "\r\n")])
def test_pipe_offsets_hold_however_the_text_was_saved(read_text, tmp_path, saved):
    (tmp_path / "a.txt").write_bytes(saved.encode())
    (relation,) = read_text("a.pipe", pipe_row("23..27", "0..2;11..21", "28..37"))[0].relations
    assert [span.text for span in relation.connective + relation.arg1] == ["Then", "It", "So we left"]


def test_pipe_offsets_may_count_the_byte_order_mark(read_text, tmp_path):
    (tmp_path / "a.txt").write_bytes(STORY.encode("utf-8-sig"))
    assert (
        read_text("a.pipe", pipe_row("12..14", "1..10", "15..22"))[0].relations[0].connective[0].text == "So"
    )


def test_brat_joins_spans_by_relations_and_equivalences(read_text, tmp_path):
    (tmp_path / "a.txt").write_text("Al saw Bo. He hid his hat.")
    spans = "T1\tPER 0 2\tAl\nT2\tPER 7 9\tBo\nT3\tMention 11 13\tHe\nT4\tMention 18 21\this\n"
    (document,) = read_text(
        "a.ann", spans + "R1\tCoref Arg1:T3 Arg2:T1\n*\tEquiv T3 T4\nR2\tSees Arg1:T1 Arg2:T2\n"
    )
    assert (texts(document), [entity.text for entity in document.entities]) == (
        [["Al", "He", "his"]],
        ["Al", "Bo"],
    )


def test_disrpt_relations_get_their_connective_and_direction(read_text, tmp_path):
    labels = {"If": "Seg=B-Conn", "hot": "_", "we": "_", "swim": "_"}
    rows = (f"{n}\t{word}" + "\t_" * 7 + f"\t{label}\n" for n, (word, label) in enumerate(labels.items(), 1))
    (tmp_path / "a.tok").write_text("# newdoc_id = d\n" + "".join(rows))
    table = (
        "doc\tunit1_toks\tunit2_toks\tdir\trel_type\tlabel\nd\t2\t3-4\t1>2\texplicit\tcontingency.condition\n"
    )
    (relation,) = read_text("a.rels", table)[0].relations
    assert [spans[0].text for spans in (relation.connective, relation.arg1, relation.arg2)] == [
        "If",
        "we swim",
        "hot",
    ]
    assert relation.sense == "Contingency.Condition"


def test_litbank_quotations_point_to_their_speakers_chain(tmp_path):
    mentions = [
        "MENTION\tT1\t0\t0\t0\t0\tAl\tPER\tPROP",
        "MENTION\tT2\t1\t0\t1\t0\tBo\tPER\tPROP",
        "COREF\tT2\tBo-1",
    ]
    quotes = ["QUOTE\tQ1\t1\t2\t1\t4\t“ No ”", "ATTRIB\tQ1\tBo-1"]
    for layer, lines in (("coref", mentions), ("quotations", quotes)):
        (tmp_path / layer / "tsv").mkdir(parents=True)
        (tmp_path / layer / "tsv/a.ann").write_text("\n".join(lines), encoding="utf-8")
        (tmp_path / layer / "tsv/a.txt").write_text("Al asked .\nBo said “ No ”\n", encoding="utf-8")
    (novel,) = read(tmp_path, "litbank")
    assert [(quote.text, texts(novel)[quote.chain]) for quote in novel.quotations] == [("“ No ”", ["Bo"])]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", GAP.replace("\t13\t", "\t12\t"), ':2: the text does not have "He"'),
        ("a.tsv", GAP.replace("\tu\n", "\n"), ":2: the row has 10 columns"),
        ("a.tsv", "Pronoun\tb\n", ':1: the header has no tab-separated column "ID"'),
        ("a.ptb", "(X (UH Hi))\n(S (NP", ":2: the tree that starts here is never closed"),
        ("a.ptb", "(X (UH Hi)))", ":1: this is no tree"),
        ("a.data", "a DT O\nb O\n", ":2: the row has 2 columns"),
        ("a.pipe", "\n" + pipe_row("11..13", "0..9", "14..99"), ":2: 14..99 is past the end"),
        ("a.pipe", pipe_row("12..14", "0..9", "14..21"), ":1: 12..14 does not fit"),
        ("a.pipe", pipe_row("11-13", "0..9", "14..21"), ':1: "11-13" should be'),
        ("a.pipe", "Explicit|11..13", ":1: the row has 2 fields"),
        pytest.param(
            "a.pipe", pipe_row("11.." + "9" * 5000, "0..9", "14..21"), ":1: .* should be", id="huge"
        ),
        pytest.param("a.ann", f"T1\tX 0 {'9' * 5000}\tIt", ":1: expected a span", id="huge"),
        ("a.ann", "T1\tX 0 2\tSo", ':1: the text has "It"'),
        ("a.ann", "T1\tX 0 2\tIt\nR1\tCoref Arg1:T1 Arg2:T9", ':2: there is no span "T9"'),
    ],
)
def test_a_fault_is_named_with_its_line(read_text, tmp_path, name, content, message):
    (tmp_path / "a.txt").write_text(STORY)
    with pytest.raises(InputError, match=name + message):
        read_text(name, content)
