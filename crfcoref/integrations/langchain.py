"""A LangChain document transformer."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from langchain_core.documents import BaseDocumentTransformer, Document

from crfcoref.integrations.passages import Rewritten
from crfcoref.tagger import Tagger


class CorefTransformer(BaseDocumentTransformer):
    """Replaces pronouns by their referents in whole documents, which a `splitter` may then cut into chunks.

    Each result's metadata gains its `original_text`, that text's `original_start`, and its `edits` as JSON.
    """

    def __init__(
        self,
        model: str | Path = "en",
        *,
        threshold: float | None = None,
        splitter: BaseDocumentTransformer | None = None,
    ) -> None:
        self.tagger, self.threshold, self.splitter = Tagger.load(model, stages=["coref"]), threshold, splitter

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        results = []
        for tagged, given in self.tagger.pipe(((one.page_content, one) for one in documents), as_tuples=True):
            rewritten = Rewritten(tagged, self.threshold)
            whole = given.model_copy(update={"page_content": rewritten.text})
            chunks = self.splitter.transform_documents([whole]) if self.splitter else [whole]
            texts = (chunk.page_content for chunk in chunks)
            passages = rewritten.passages(texts) if self.splitter else [rewritten.metadata()]
            for chunk, passage in zip(chunks, passages, strict=True):
                chunk.metadata = chunk.metadata | passage
                results.append(chunk)
        return results
