"""Time the scorer against scorch on LitBank and a perturbed copy, and check that they agree.

python benchmarks/scoring.py [FOLDER]

FOLDER holds CoNLL-2012 files; the default is LitBank's, under $CRFCOREF_CORPORA. Times are CPU time,
the best of three, with the documents in memory on both sides.
"""

import random
import sys
import time
from collections.abc import Callable
from dataclasses import replace

from scorch import scores as scorch

from crfcoref.corpora.manifest import corpora_root
from crfcoref.document import Chain, Document
from crfcoref.formats import read
from crfcoref.scoring import score, score_clusters

SCORCH_METRICS = {
    "muc": scorch.muc,
    "bcub": scorch.b_cubed,
    "ceafm": scorch.ceaf_m,
    "ceafe": scorch.ceaf_e,
    "blanc": scorch.blanc,
}


def perturbed(document: Document, chance: random.Random) -> Document:
    """Drop a tenth of the mentions, move a tenth to other chains, and shorten a twentieth."""
    chains = [Chain([]) for _ in range(len(document.chains) + 5)]
    for number, chain in enumerate(document.chains):
        for mention in chain.mentions:
            draw = chance.random()
            if draw < 0.05:
                chains[number].mentions.append(replace(mention, end=mention.end - 1, text=mention.text[:-1]))
            elif draw < 0.15:
                chance.choice(chains).mentions.append(mention)
            elif draw >= 0.25:
                chains[number].mentions.append(mention)
    return replace(document, chains=[chain for chain in chains if chain.mentions])


def clusters(document: Document) -> list[set[tuple[int, int]]]:
    return [{(mention.start, mention.end) for mention in chain.mentions} for chain in document.chains]


def seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    key = list(read(sys.argv[1] if len(sys.argv) > 1 else corpora_root() / "en/litbank/coref/conll"))
    chance = random.Random(0)
    response = [perturbed(document, chance) for document in key]
    pairs = [(clusters(one), clusters(other)) for one, other in zip(key, response, strict=True)]

    def run_scorch() -> list[dict[str, float]]:
        return [{name: metric(*pair)[2] for name, metric in SCORCH_METRICS.items()} for pair in pairs]

    # scorch averages over documents and the reference scorer sums, so they are compared one at a time.
    found = zip((score_clusters(*pair) for pair in pairs), run_scorch(), strict=True)
    gap = max(abs(ours[name]["f1"] - f1) for ours, theirs in found for name, f1 in theirs.items())
    print(f"{len(key)} documents; largest difference in any document's F1: {gap:.1e}")
    theirs = seconds(run_scorch)
    print(f"scorch, five chain metrics: {theirs:.3f} s")
    for title, pronouns in (("the same, LEA and mentions", False), ("with the pronoun figures too", True)):
        ours = seconds(lambda pronouns=pronouns: score(key, response, pronouns=pronouns).figures)
        print(f"crfcoref, {title}: {ours:.3f} s, {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
