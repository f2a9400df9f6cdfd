"""A LlamaIndex transformation."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from llama_index.core.bridge.pydantic import PrivateAttr, SerializeAsAny
from llama_index.core.schema import BaseNode, TransformComponent

from crfcoref.integrations.passages import Rewritten
from crfcoref.tagger import Tagger


class CorefTransformation(TransformComponent):
    """Replaces pronouns by their referents in whole documents, which a `splitter` may then cut into nodes.

    Each result's metadata gains its `original_text`, that text's `original_start`, and its `edits` as JSON.
    Neither the embedding nor the language model is shown these.
    """

    model: str | Path = "en"
    threshold: float | None = None
    splitter: SerializeAsAny[TransformComponent] | None = None
    signature: int = 0
    """Changes with the model and the release, so that a pipeline's cache does not outlive either."""
    _tagger: Tagger = PrivateAttr()

    def __init__(self, model: str | Path = "en", **fields: Any) -> None:
        super().__init__(**fields | {"model": model})
        self._tagger = Tagger.load(model, stages=["coref"])
        assert self._tagger.origin
        self.signature = self._tagger.origin.signature

    @classmethod
    def class_name(cls) -> str:
        return "CorefTransformation"

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> list[BaseNode]:
        results = []
        for tagged, given in self._tagger.pipe(((one.get_content(), one) for one in nodes), as_tuples=True):
            rewritten, whole = Rewritten(tagged, self.threshold), given.model_copy(deep=True)
            if rewritten.text != tagged.text:
                whole.set_content(rewritten.text)
            chunks = self.splitter([whole], **kwargs) if self.splitter else [whole]
            texts = (chunk.get_content() for chunk in chunks)
            passages = rewritten.passages(texts) if self.splitter else [rewritten.metadata()]
            for chunk, passage in zip(chunks, passages, strict=True):
                chunk.metadata = chunk.metadata | passage
                chunk.excluded_embed_metadata_keys = [*chunk.excluded_embed_metadata_keys, *passage]
                chunk.excluded_llm_metadata_keys = [*chunk.excluded_llm_metadata_keys, *passage]
                results.append(chunk)
        return results
