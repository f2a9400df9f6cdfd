"""The spaCy component: `nlp.add_pipe("crfcoref")`. spaCy finds it through an entry point."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.tokens import Span as TokenSpan

from crfcoref.document import Document, Span, Tokens
from crfcoref.tagger import Tagger

Doc.set_extension("resolved_text", default=None, force=True)


@Language.factory(
    "crfcoref",
    default_config={
        "model": None,
        "linker": None,
        "prefix": "coref",
        "threshold": None,
        "rewrite_descriptions": False,
        "rewrite_speakers": False,
    },
    assigns=["doc.spans", "doc._.resolved_text"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    linker: str | None,
    prefix: str,
    threshold: float | None,
    rewrite_descriptions: bool,
    rewrite_speakers: bool,
) -> Coreference:
    return Coreference(
        Tagger.load(model or nlp.lang or "en", stages=["coref"], linker=linker),
        prefix,
        threshold,
        rewrite_descriptions=rewrite_descriptions,
        rewrite_speakers=rewrite_speakers,
    )


class Coreference:
    """Writes chain N to `doc.spans["coref_clusters_N"]` and its heads to "coref_head_clusters_N"."""

    def __init__(self, tagger: Tagger, prefix: str, threshold: float | None, **options: Any) -> None:
        self.tagger, self.prefix, self.threshold, self.options = tagger, prefix, threshold, options

    def __call__(self, doc: Doc) -> Doc:
        return self._annotated(doc, self.analyse(doc))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 0) -> Iterator[Doc]:
        """The tagger sizes its own batches, by characters."""
        for result, doc in self.tagger.pipe(
            ((self._document(doc), doc) for doc in docs), as_tuples=True, **self.options
        ):
            yield self._annotated(doc, result)

    def analyse(self, doc: Doc) -> Document:
        """Return the whole analysis, with confidences and runners-up."""
        return self.tagger(self._document(doc), **self.options)

    def _document(self, doc: Doc) -> Document:
        """Take spaCy's sentences, if any, with their tokens, unless the model cuts words another way."""
        model = self.tagger.model
        if (
            model.language.contractions
            or model["tokens"].templates.transitions
            or not doc.has_annotation("SENT_START")
        ):
            return Document(doc.text)
        kept = [token for token in doc if not token.is_space]
        words = [token.text for token in kept]
        starts = np.array([token.idx for token in kept], np.int64)
        ends = starts + np.array(list(map(len, words)), np.int64)
        firsts = np.unique(starts.searchsorted([sentence.start_char for sentence in doc.sents]))
        return Document(doc.text, tokens=Tokens(starts, ends, words, firsts[firsts < len(words)]))

    def _annotated(self, doc: Doc, result: Document) -> Doc:
        def tokens_of(span: Span) -> TokenSpan:
            return cast(TokenSpan, doc.char_span(span.start, span.end, alignment_mode="expand"))

        names = f"{self.prefix}_clusters_", f"{self.prefix}_head_clusters_"
        for key in [key for key in doc.spans if key.startswith(names)]:
            del doc.spans[key]
        for number, chain in enumerate((chain for chain in result.chains if len(chain.mentions) > 1), 1):
            doc.spans[f"{names[0]}{number}"] = [tokens_of(mention) for mention in chain.mentions]
            doc.spans[f"{names[1]}{number}"] = [
                tokens_of(mention.head or mention) for mention in chain.mentions
            ]
            doc.spans[f"{names[0]}{number}"].attrs.update(
                name=chain.name, type=chain.type, gender=chain.gender
            )
        doc._.resolved_text = result.resolved(threshold=self.threshold)
        return doc
