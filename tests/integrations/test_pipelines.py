import json
import pickle

import pytest

from crfcoref.document import Document, Replacement
from crfcoref.integrations.passages import Rewritten

TEXT = "Odile Marsh bought a farm.\n\nShe keeps goats, and her cheese sells well.\n\nShe is never bored.\n"


def assert_leads_back(text, metadata, whole=TEXT):
    original = metadata["original_text"]
    assert whole.startswith(original, metadata["original_start"])
    for edit in reversed(json.loads(metadata["edits"])):
        source, output = edit["source"], edit["output"]
        assert text[output["start"] : output["end"]] == output["text"]
        original = original[: source["start"]] + output["text"] + original[source["end"] :]
    assert original == text


def test_every_passage_leads_back_to_its_original():
    items = [Replacement(0, 2, "He", "Old Tom", 0, 1.0), Replacement(7, 14, "himself", "Tom", 0, 1.0)]
    rewritten = Rewritten(Document("He hid himself.", replacements=items), 0.5)
    for end in range(1, len(rewritten.text) + 1):
        for start in range(end):
            assert_leads_back(rewritten.text[start:end], rewritten.metadata(start, end), rewritten.original)


def test_chunks_are_placed_though_they_repeat_overlap_or_change_the_spacing():
    chunks = ["go on", "go\non", "on then", "new words"]
    passages = Rewritten(Document("go on go on  then"), 0.5).passages(chunks)
    assert [(one["original_start"], one["original_text"]) for one in passages] == [
        (0, "go on"),
        (6, "go on"),
        (9, "on  then"),
        (0, "go on go on  then"),
    ]


def test_langchain_chunks_know_the_whole_document():
    splitters = pytest.importorskip("langchain_text_splitters")
    from langchain_core.documents import Document

    from crfcoref.integrations.langchain import CorefTransformer

    given = [Document(TEXT, id="farm", metadata={"page": 3}), Document("")]
    whole, empty = CorefTransformer().transform_documents(given)
    assert (whole.id, whole.metadata["original_text"], empty.page_content) == ("farm", TEXT, "")
    splitter = splitters.RecursiveCharacterTextSplitter(chunk_size=40, chunk_overlap=12)
    chunks = CorefTransformer(splitter=splitter).transform_documents(given)
    assert chunks[-1].page_content.endswith("Marsh is never bored.")
    for chunk in (whole, *chunks):
        assert chunk.metadata["page"] == 3
        assert_leads_back(chunk.page_content, chunk.metadata)
    assert (given[0].page_content, given[0].metadata) == (TEXT, {"page": 3})


def test_llama_index_nodes_know_the_whole_document_and_embed_only_the_new_text():
    core = pytest.importorskip("llama_index.core")
    from llama_index.core.ingestion import IngestionPipeline
    from llama_index.core.node_parser import TokenTextSplitter

    from crfcoref.integrations.llama_index import CorefTransformation

    given = core.Document(text=TEXT, id_="farm")
    splitter = TokenTextSplitter(chunk_size=9, chunk_overlap=2, tokenizer=str.split)
    nodes = IngestionPipeline(transformations=[CorefTransformation(splitter=splitter)]).run(documents=[given])
    assert len(nodes) > 2
    assert "Marsh is never bored." in nodes[-1].text
    for node in nodes:
        assert (node.ref_doc_id, node.get_content("embed"), node.get_content("llm")) == (
            "farm",
            node.text,
            node.text,
        )
        assert_leads_back(node.text, node.metadata)
    assert (given.text, given.metadata) == (TEXT, {})

    step = pickle.loads(pickle.dumps(CorefTransformation()))
    later = IngestionPipeline(transformations=[step, splitter]).run(documents=[given])
    assert [node.text for node in later] == [node.text for node in nodes]
    assert step.to_dict() != CorefTransformation(threshold=0.9).to_dict()
