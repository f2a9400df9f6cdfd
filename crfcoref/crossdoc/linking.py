"""One run of linking: documents go in one at a time, and then each one's entity ids come out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from crfcoref.arrays import Ints
from crfcoref.crossdoc import methods
from crfcoref.crossdoc.formats.linked import new_entity_id
from crfcoref.crossdoc.groups import Evidence
from crfcoref.crossdoc.naming import named_references, single_mentions, with_names
from crfcoref.crossdoc.references import References
from crfcoref.document import Chain, Document
from crfcoref.model import Model


@dataclass(frozen=True)
class Method:
    name: str
    model: Model
    threshold: float | None = None
    every_mention: bool = False

    def groups(self, references: References, earlier: Ints) -> Ints:
        if self.name == "exact":
            return methods.exact(references, earlier)
        if self.name == "tfidf":
            return methods.tfidf(Evidence(references, self.model.lexicon), earlier, self.threshold)
        evidence = Evidence(references, self.model.lexicon, every_mention=self.every_mention)
        stage = methods.MENTIONS_STAGE if self.every_mention else methods.NAMES_STAGE
        return methods.learned(evidence, earlier, methods.judge_of(self.model[stage]), self.threshold)


class Linking:
    def __init__(self, method: Method) -> None:
        self._method = method
        self._references = References()
        self._kept = 0
        self._numbers: dict[str, int] = {}
        self._earlier: list[int] = []
        self._counts: list[tuple[str, int]] = []
        """Each document's id and number of references."""

    def keep(self, document: Document) -> None:
        """Add a document of an earlier result. These come before any new one."""
        if self._method.every_mention:
            chains = [chain for chain in single_mentions(document) if chain.entity is not None]
        else:
            chains = [replace(chain, name=name) for chain, name in named_references(document)]
        self._kept += 1
        self._note(document, chains)
        self._earlier += [self._numbers.setdefault(str(chain.entity), len(self._numbers)) for chain in chains]

    def add(self, document: Document) -> Document:
        """Add a new document. Return it with the chains that `labelled` needs."""
        if self._method.every_mention:
            quotations = [replace(quotation, chain=None, addressee=None) for quotation in document.quotations]
            chains = single_mentions(document)
            document = replace(document, chains=chains, pronouns=[], replacements=[], quotations=quotations)
        else:
            document = with_names(document)
        chains = [chain for chain in document.chains if chain.name]
        self._note(document, chains)
        self._earlier += [-1] * len(chains)
        return document

    def _note(self, document: Document, chains: list[Chain]) -> None:
        self._references.add(document, chains)
        self._counts.append((document.id, len(chains)))

    def entities(self) -> Iterator[list[str] | None]:
        """Yield the entity of each of a document's references; None for a document that is kept as it is."""
        references, earlier = self._references, np.array(self._earlier, np.int64)
        groups = self._method.groups(references, earlier).tolist() if (earlier < 0).any() else self._earlier
        known = list(self._numbers)
        ids = {
            group: known[entity] for group, entity in zip(groups, self._earlier, strict=True) if entity >= 0
        }
        taken, done = set(known), 0
        for number, (id, count) in enumerate(self._counts):
            for at in range(done, done + count):
                if groups[at] not in ids:
                    name = references.names[references.name[at]].text
                    ids[groups[at]] = new_entity_id((id, at - done, 0), name, taken)
                    taken.add(ids[groups[at]])
            yield [ids[group] for group in groups[done : done + count]] if number >= self._kept else None
            done += count

    def labelled(self, document: Document, entities: list[str] | None) -> Document:
        if entities is None:
            return document
        if self._method.every_mention:
            chains: dict[str, Chain] = {}
            for single, entity in zip(document.chains, entities, strict=True):
                chains.setdefault(entity, Chain([], entity=entity)).mentions += single.mentions
            return replace(document, chains=list(chains.values()))
        ids = iter(entities)
        for chain in document.chains:
            chain.entity = next(ids) if chain.name else None
        return document
