"""Writing a document and reading it back loses nothing that the format can hold."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
import udapi
from hypothesis import given, settings
from hypothesis import strategies as st

from crfcoref.document import (
    Alternative,
    Chain,
    Document,
    Entity,
    Pronoun,
    Quotation,
    Relation,
    Replacement,
    Tokens,
)
from crfcoref.formats import read, write
from crfcoref.formats.grid import Grid, mention_of

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)

WORDS = st.text('abÉß中🙂"\\|#*_()=.', min_size=1, max_size=4)
LABELS = st.sampled_from(["PER", "geo-political", "x"])


@st.composite
def documents(draw, discontinuous=False):
    """Mentions stay inside a sentence, and those of one chain do not overlap."""
    sentences = draw(st.lists(st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=4))
    text, starts, words, firsts, heads, speakers = "", [], [], [], [], []
    for sentence in sentences:
        firsts.append(len(words))
        speakers += [draw(st.sampled_from(["", "Ann", "Dr Bo"]))] * len(sentence)
        for index, word in enumerate(sentence):
            text += draw(st.sampled_from([" ", "\n\n", "\r\n", "  "] + [""] * bool(index))) if words else ""
            heads.append(firsts[-1] + draw(st.integers(0, index - 1)) if index else -1)
            starts.append(len(text))
            words.append(word)
            text += word
    ends = [start + len(word) for start, word in zip(starts, words, strict=True)]
    tags = [draw(st.sampled_from(["NN", "PRP$"])) for _ in words]
    deprels = ["root" if head < 0 else "dep" for head in heads]
    tokens = Tokens(np.array(starts), np.array(ends), words, np.array(firsts), tags, np.array(heads), deprels)
    tokens.speakers = speakers if any(speakers) else None
    document = Document(text, draw(st.sampled_from(["a", "doc_7", "é"])), tokens)
    grid = Grid(document)

    def runs():
        """Return runs that do not overlap, by sentence."""
        found = []
        for first, stop in tokens.sentence_bounds():
            cuts = sorted(draw(st.sets(st.integers(first, stop), max_size=4)))
            found.append([(a, b - 1) for a, b in zip(cuts[::2], cuts[1::2], strict=False)])
        return found

    def spans():
        return [grid.span(*run) for group in runs() for run in group]

    for _ in range(draw(st.integers(0, 3))):
        groups = [group for group in runs() if group]
        if not (discontinuous and draw(st.booleans())):
            groups = [[run] for group in groups for run in group]
        mentions = [mention_of([grid.span(*run) for run in group], text) for group in groups]
        for mention, group in zip(mentions, groups, strict=True):
            mention.head = grid.span(group[-1][1], group[-1][1])
        if mentions:
            document.chains.append(Chain(mentions, type=draw(LABELS), entity=draw(st.none() | WORDS)))
    document.entities = [Entity(span.start, span.end, span.text, draw(LABELS)) for span in spans()]
    if connective := spans():
        document.relations = [Relation(connective[:1], "Temporal.Synchronous", connective[1:2], spans()[:1])]
        document.relations[0].other_senses = draw(st.lists(st.just("Contingency.Cause"), max_size=1))
    return document


def reread(document, format):
    with TemporaryDirectory() as folder:
        write([document], f"{folder}/", format)
        (found,) = read(folder, format)
    return found


def clusters(document):
    return sorted(Grid(document).clusters(document.chains))


def entity_runs(document):
    return [(run, entity.type) for entity, run in Grid(document).flat(document.entities)]


def described(document, *attributes):
    return sorted(
        repr(([(m.start, m.end, m.parts) for m in chain.mentions], [getattr(chain, a) for a in attributes]))
        for chain in document.chains
    )


def token_columns(document, *names):
    return [
        np.array(getattr(document.tokens, name)).tolist() for name in ("words", "sentence_starts", *names)
    ]


@quick
@given(documents(discontinuous=True), st.text(max_size=5))
def test_jsonl_keeps_everything(document, note):
    document.fields = {"note": note}
    for number, chain in enumerate(document.chains):
        chain.name, chain.aliases, chain.gender = note, [note], "feminine"
        first, last = chain.mentions[0], chain.mentions[-1]
        place, span = (last.start, last.end, last.text), document.span(first.start, first.end)
        last.kind = "pronoun"
        document.pronouns.append(
            Pronoun(*place, True, 0.75, span, [Alternative(*place, 0.125)], [span], number)
        )
        document.quotations.append(Quotation(*place, span, number))
        document.replacements.append(Replacement(*place, note, number, 0.5))
    found = reread(document, "jsonl")
    assert replace(found, tokens=None, layout=None) == replace(document, tokens=None)
    columns = ("starts", "ends", "tags", "heads", "deprels", "speakers")
    assert token_columns(found, *columns) == token_columns(document, *columns)


@quick
@given(documents(discontinuous=True), st.text(st.characters(exclude_categories=["Cc", "Cs"]) | st.just("\r")))
def test_csv_keeps_text_fields_chains_and_relations(document, note):
    document.fields = {"note": note}
    found = reread(document, "csv")
    assert replace(found, layout=None) == replace(document, tokens=None)


@quick
@given(documents(discontinuous=True))
def test_conllu_keeps_text_syntax_chains_and_relations(document):
    found = reread(document, "conllu")
    assert (found.id, found.text, found.relations) == (document.id, document.text, document.relations)
    columns = ("starts", "ends", "tags", "heads", "deprels", "speakers")
    assert token_columns(found, *columns) == token_columns(document, *columns)
    assert described(found, "type", "entity") == described(document, "type", "entity")
    heads = [
        sorted(m.head.start for chain in side.chains for m in chain.mentions) for side in (found, document)
    ]
    assert heads[0] == heads[1]


@quick
@given(documents(discontinuous=True))
def test_udapi_reads_the_same_mentions_from_our_corefud(document):
    with TemporaryDirectory() as folder:
        write([document, replace(document, id="second")], Path(folder, "a.conllu"))
        entities = udapi.Document(str(Path(folder, "a.conllu"))).coref_entities
    grid = Grid(document)

    def words(mention):
        return [
            word for a, b in grid.runs(mention.parts or [mention]) for word in grid.tokens.words[a : b + 1]
        ]

    theirs = [[[word.form for word in mention.words] for mention in entity.mentions] for entity in entities]
    assert sorted(theirs) == sorted(2 * [list(map(words, chain.mentions)) for chain in document.chains])


@pytest.mark.parametrize(
    ("format", "columns"),
    [("conll2012", ("tags", "speakers")), ("clusters", ("speakers",)), ("columns", ("tags",))],
)
@quick
@given(documents())
def test_token_formats_keep_words_and_chains(format, columns, document):
    found = reread(document, format)
    assert found.id == document.id
    assert token_columns(found, *columns) == token_columns(document, *columns)
    assert clusters(found) == clusters(document)
    assert entity_runs(found) == ([] if format == "clusters" else entity_runs(document))


@quick
@given(documents())
def test_brat_keeps_text_entities_and_chains(document):
    found = reread(document, "brat")
    assert (found.id, found.text, found.entities) == (document.id, document.text, document.entities)
    assert described(found, "type") == described(document, "type")


@pytest.mark.parametrize("format", ["pdtb", "pdtb2"])
@quick
@given(
    documents().filter(lambda document: not (document.tokens.starts[1:] == document.tokens.ends[:-1]).any())
)
def test_pipe_files_keep_text_and_relations(format, document):
    found = reread(document, format)
    assert (found.id, found.text, found.relations) == (document.id, document.text, document.relations)
