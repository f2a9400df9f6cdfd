"""What a corpus holds."""

from collections import Counter
from collections.abc import Iterable

from crfcoref.document import Document


def corpus_statistics(documents: Iterable[Document]) -> dict[str, int]:
    """Count each kind of annotation, and mentions and relations by their kinds too."""
    totals: Counter[str] = Counter(documents=0)
    kinds: Counter[str] = Counter()
    for document in documents:
        mentions = [mention for chain in document.chains for mention in chain.mentions]
        totals.update(
            documents=1,
            characters=len(document.text),
            sentences=len(document.sentences),
            tokens=len(document.tokens or ()),
            chains=len(document.chains),
            singletons=sum(len(chain.mentions) == 1 for chain in document.chains),
            mentions=len(mentions),
            entities=len(document.entities),
            quotations=len(document.quotations),
            relations=len(document.relations),
        )
        kinds.update(f"{mention.kind} mentions" for mention in mentions if mention.kind)
        kinds.update("discontinuous mentions" for mention in mentions if mention.parts)
        kinds.update("zero mentions" for mention in mentions if not mention.text)
        kinds.update(f"{relation.type} relations" for relation in document.relations if relation.type)
    return dict(totals) | dict(sorted(kinds.items(), key=lambda item: item[0].split()[::-1]))
