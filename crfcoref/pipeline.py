"""All stages in order, run on one batch of documents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from crfcoref.coref.annotation import Annotation
from crfcoref.coref.cast import Character
from crfcoref.coref.linkers.default import Resolution
from crfcoref.coref.speech.voices import Voices
from crfcoref.crf.table import lazy
from crfcoref.discourse.pipeline import STAGES as DISCOURSE_STAGES
from crfcoref.discourse.pipeline import find_relations, trees_of
from crfcoref.document import Document, Quotation
from crfcoref.errors import InputError, ModelError
from crfcoref.model import Model
from crfcoref.stages import STAGES
from crfcoref.syntax.encoded import for_stages
from crfcoref.syntax.foreign import Foreign
from crfcoref.syntax.pipeline import annotate, given_syntax, parse, segment
from crfcoref.syntax.trees import Parsed


@dataclass(frozen=True)
class Options:
    syntax: str = "predict"
    mentions: str = "predict"
    cast: Sequence[Character] = ()
    rewrite_descriptions: bool = False
    """Whether phrases such as "the company" get replacements too."""
    rewrite_speakers: bool = False
    """Whether "I" and "you" do."""

    def __post_init__(self) -> None:
        for name in ("syntax", "mentions"):
            if getattr(self, name) not in ("predict", "given"):
                raise InputError(f'{name} must be "predict" or "given", not {getattr(self, name)!r}.')


@dataclass(frozen=True, eq=False)
class Pipeline:
    model: Model
    linker: type[Resolution] | None
    """None leaves coreference out."""
    discourse: bool
    implicit: bool = False

    def run(self, documents: Sequence[Document], options: Options) -> list[Document]:
        """Return new, annotated documents. Either all or none of `documents` have their own tokens."""
        if options.rewrite_speakers and not self.model.language.rewrites_speakers:
            raise ModelError(
                f'"I" and "you" cannot be rewritten in "{self.model.language.code}": verbs would not agree.'
            )
        parsed = self.parse(documents, options)
        results = list(annotate(documents, parsed))
        foreign = Foreign(parsed)
        if foreign.marks.any():
            foreign.report(documents)
        if self.linker and parsed.size:
            work = self.resolution(documents, parsed, options)
            if foreign.marks.any():
                work.possible = work.possible.select((~foreign.marks[work.possible.heads]).nonzero()[0])
            if work.mentions.size:
                Annotation(
                    work, descriptions=options.rewrite_descriptions, speakers=options.rewrite_speakers
                ).add_to(results)
            else:
                _add_bare_quotations(work.voices, results)
        if (self.discourse or self.implicit) and parsed.size:
            found = find_relations(parsed, self.model, trees_of(documents), implicit=self.implicit)
            for result, relations in zip(results, found, strict=True):
                result.relations = relations
        for name, crf in self.model.stages.items():
            if name in STAGES and (add := STAGES[name].annotate) and parsed.size:
                add(crf, parsed, results)
        return results

    def parse(self, documents: Sequence[Document], options: Options) -> Parsed:
        if options.syntax == "given":
            return given_syntax(documents, self._parsing_model)
        return parse(segment(documents, self._parsing_model), self._parsing_model)

    @lazy
    def _parsing_model(self) -> Model:
        if self.linker or self.implicit:
            return self.model
        added = [name for name, stage in STAGES.items() if stage.annotate]
        return for_stages(self.model, [*DISCOURSE_STAGES * self.discourse, *added])

    def resolution(self, documents: Sequence[Document], parsed: Parsed, options: Options) -> Resolution:
        tokens = [document.tokens for document in documents if document.tokens]
        speakers = None
        if any(part.speakers for part in tokens):
            speakers = [speaker for part in tokens for speaker in part.speakers or [""] * len(part)]
        given = None
        if options.mentions == "given":
            given = parsed.segments.rows_of(
                [[m for chain in d.chains for m in chain.mentions] for d in documents]
            )
        return (self.linker or Resolution)(Voices(parsed, speakers), self.model, options.cast, given)


def _add_bare_quotations(voices: Voices, documents: Sequence[Document]) -> None:
    """Where nobody is mentioned, there may still be speech."""
    spans, segments = voices.quotations, voices.tokens.segments
    for first, stop in zip(spans.starts, spans.stops, strict=True):
        at = voices.tokens.document[first]
        start, end = (
            int(x - segments.batch.offsets[at]) for x in (segments.starts[first], segments.ends[stop - 1])
        )
        documents[at].quotations.append(Quotation(start, end, documents[at].text[start:end], confidence=0.0))
