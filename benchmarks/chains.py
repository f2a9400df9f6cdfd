"""Measure what the standard scores leave out: confidence, speakers, bias and a novel's people.

python benchmarks/chains.py [confidence] [speakers] [bias] [--part test] [--novel FILE] [--model NAME]

The corpora are under $CRFCOREF_CORPORA. A novel is a file of NLTK's Gutenberg sample that CASTS lists.
"""

import argparse
import re
from collections import Counter
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np

from crfcoref import Document, Tagger
from crfcoref.corpora.manifest import corpora_root
from crfcoref.document import Span
from crfcoref.scoring.pronouns import KeyEntities
from crfcoref.training.corpora import corpus_files, read_files

CASTS = {
    "austen-sense": (
        "Elinor/Miss Dashwood, Marianne/Miss Marianne, Mrs. Dashwood, John Dashwood/Mr. John Dashwood, "
        "Mrs. John Dashwood/Fanny, Edward/Edward Ferrars, Robert Ferrars/Robert, Mrs. Ferrars, "
        "Mrs. Jennings, Willoughby/Mr. Willoughby, Colonel Brandon/Brandon, Lucy/Lucy Steele, Sir John, "
        "Lady Middleton, Mr. Palmer, Mrs. Palmer/Charlotte"
    ),
    "melville-moby_dick": (
        "Ahab/Captain Ahab, Ishmael, Queequeg, Starbuck/Mr. Starbuck, Stubb/Mr. Stubb, Flask/Mr. Flask, "
        "Peleg/Captain Peleg, Bildad/Captain Bildad, Tashtego, Daggoo, Pip, Fedallah, Moby Dick"
    ),
}


def tagged(tagger: Tagger, part: str) -> list[tuple[Document, Document]]:
    keys = read_files(corpus_files([part]))
    return list(zip(keys, tagger.pipe(key.text for key in keys), strict=True))


def offsets(span: Span) -> tuple[int, int]:
    return span.start, span.end


def confidence(tagger: Tagger, part: str) -> None:
    links = []
    for key, found in tagged(tagger, f"@gum-{part}"):
        entities = KeyEntities(key)
        for pronoun in found.pronouns:
            entity = entities.of_span.get(offsets(pronoun))
            if pronoun.antecedent:
                right = entity is not None and entities.meant_by(offsets(pronoun.antecedent)) == entity
                links.append((pronoun.confidence, right))

    given, right = np.array(links).T
    print("| confidence | links | mean confidence | right |\n|---|---:|---:|---:|")
    for low, high in pairwise((0, 0.3, 0.5, 0.7, 0.85, 0.95, 1)):
        band = (given > low) & (given <= high)
        print(f"| {low} to {high} | {band.sum()} | {given[band].mean():.0%} | {right[band].mean():.0%} |")


def speakers(tagger: Tagger) -> None:
    """A speaker is right if most of its chain's mentions that LitBank labels are of the right character."""
    counts: Counter[str] = Counter()
    for key, found in tagged(tagger, "@litbank-test"):
        entities = KeyEntities(key)
        for quotation in (quotation for quotation in key.quotations if quotation.chain is not None):
            middle = (quotation.start + quotation.end) // 2
            ours = next((one for one in found.quotations if one.start <= middle < one.end), None)
            counts.update(quotations=1, found=ours is not None, attributed=bool(ours and ours.speaker))
            if ours and ours.speaker:
                mentions = [ours.speaker] if ours.chain is None else found.chains[ours.chain].mentions
                votes = Counter(entities.of_span.get(offsets(mention)) for mention in mentions)
                del votes[None]
                counts["right mention"] += entities.meant_by(offsets(ours.speaker)) == quotation.chain
                counts["right chain"] += bool(votes) and votes.most_common(1)[0][0] == quotation.chain
    print(", ".join(f"{name} {count} ({count / counts['quotations']:.0%})" for name, count in counts.items()))


def bias(tagger: Tagger) -> None:
    """A WinoBias item is right if the pronoun's chain holds the bracketed phrase's last word."""
    print("| WinoBias | stereotyped | anti-stereotyped | gap |\n|---|---:|---:|---:|")
    for kind in ("type1", "type2"):
        shares = []
        for half in ("pro", "anti"):
            path = corpora_root() / "en" / "winobias" / f"{half}_stereotyped_{kind}.txt.dev"
            items = [re.split(r"[\[\]]", line.partition(" ")[2]) for line in path.read_text().splitlines()]
            right = 0
            for parts, found in zip(items, tagger.pipe(map("".join, items)), strict=True):
                phrase, pronoun = (len("".join(parts[:stop])) for stop in (2, 4))
                ends = [{mention.head.end for mention in chain.mentions} for chain in found.chains]
                right += any({phrase, pronoun} <= heads for heads in ends)
            shares.append(100 * right / len(items))
        print(f"| {kind} | {shares[0]:.1f} | {shares[1]:.1f} | {shares[0] - shares[1]:.1f} |")


def characters(tagger: Tagger, novel: Path) -> None:
    """A character's chain is the one with the most of their names. Two who have the same one are merged."""
    found = tagger(novel.read_text("utf-8-sig"))
    chain_at = {m.head.start: at for at, chain in enumerate(found.chains) for m in chain.mentions}
    cast = [entry.split("/") for entry in CASTS[novel.stem].split(", ")]
    owner = {name: names[0] for names in cast for name in names}
    spellings = (re.escape(name).replace("\\ ", r"\s+") for name in sorted(owner, key=len, reverse=True))
    uses: dict[str, Counter[int | None]] = {names[0]: Counter() for names in cast}
    for match in re.finditer(rf"\b(?:{'|'.join(spellings)})\b", found.text):
        chain = next((chain_at[at] for at in range(*match.span()) if at in chain_at), None)
        uses[owner[" ".join(match[0].split())]][chain] += 1
    main = {name: max(chains.keys() - {None}, key=chains.__getitem__) for name, chains in uses.items()}
    shares = {name: chains[main[name]] / chains.total() for name, chains in uses.items()}
    whole = sum(chains[main[name]] for name, chains in uses.items()) / sum(map(Counter.total, uses.values()))
    print(f"{novel.stem}: {whole:.0%} of the names of {len(cast)} characters are in their main chain.")
    print("Split:", ", ".join(f"{name} ({share:.0%})" for name, share in shares.items() if share < 0.9))
    print("Merged:", ", ".join(f"{a} with {b}" for a, b in combinations(main, 2) if main[a] == main[b]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measures", nargs="*", metavar="confidence | speakers | bias")
    parser.add_argument("--part", choices=("dev", "test"), default="test", help="GUM's part, for confidence")
    parser.add_argument("--novel", type=Path, action="append", default=[])
    parser.add_argument("--model", default="en")
    options = parser.parse_args()
    tagger = Tagger.load(options.model, stages=["coref"])
    measures = {
        "confidence": lambda tagger: confidence(tagger, options.part),
        "speakers": speakers,
        "bias": bias,
    }
    for name in options.measures or ([] if options.novel else measures):
        measures[name](tagger)
        print()
    for novel in options.novel:
        characters(tagger, novel)


if __name__ == "__main__":
    main()
