"""Measure what the standard scores leave out: confidence and bias.

python benchmarks/chains.py [confidence] [bias] [--part test] [--model NAME]

The corpora are under $CRFCOREF_CORPORA.
"""

import argparse
import re
from itertools import pairwise

import numpy as np
from common import corpus

from crfcoref import Document, Tagger
from crfcoref.corpora.manifest import corpora_root
from crfcoref.document import Span
from crfcoref.scoring.pronouns import KeyEntities


def tagged(tagger: Tagger, part: str) -> list[tuple[Document, Document]]:
    keys = corpus(part)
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
    for low, high in pairwise((0, 0.5, 0.7, 0.9, 1)):
        band = (given > low) & (given <= high)
        print(f"| {low} to {high} | {band.sum()} | {given[band].mean():.0%} | {right[band].mean():.0%} |")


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
        print(f"| type {kind[-1]} | {shares[0]:.1f} | {shares[1]:.1f} | {shares[0] - shares[1]:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measures", nargs="*", metavar="confidence | bias")
    parser.add_argument("--part", choices=("dev", "test"), default="test", help="GUM's part, for confidence")
    parser.add_argument("--model", default="en")
    options = parser.parse_args()
    tagger = Tagger.load(options.model, stages=["coref"])
    measures = {
        "confidence": lambda tagger: confidence(tagger, options.part),
        "bias": bias,
    }
    for name in options.measures or measures:
        measures[name](tagger)


if __name__ == "__main__":
    main()
