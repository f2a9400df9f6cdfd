"""Measure speakers, the cast, time and memory on whole novels, from raw text and with no cast list.

PDNC is under $CRFCOREF_CORPORA. A chain stands for the character whose names it holds most often.
"""

from __future__ import annotations

import argparse
import os
import sys
from bisect import bisect
from collections import Counter

from common import corpus, remembered, show
from timing import CRFCOREF, cost

from crfcoref import Document, Tagger
from crfcoref.coref.cast import name_key
from crfcoref.formats.characters import people_of

MEASURES = ("speaker", "speaker at 0.9", "addressee", "spoken of", "cast")
LARGEST = 20
LONG_NOVEL = 200_000
THIRD_PERSON = ("he", "him", "his", "she", "her", "hers", "himself", "herself")


def plain(name: str) -> str:
    return name_key(name).removesuffix("'s").removeprefix("the" * name.lower().startswith("the "))


def identities(gold: Document, found: Document) -> dict[int | None, int]:
    """Return the character of each chain that holds one of its names."""
    owners = {plain(name): at for at, c in enumerate(gold.chains) for name in (c.name or "", *c.aliases)}
    votes = [Counter(owners.get(plain(mention.text)) for mention in chain.mentions) for chain in found.chains]
    ranked = [[owner for owner, _ in counts.most_common() if owner is not None] for counts in votes]
    return {number: known[0] for number, known in enumerate(ranked) if known}


def speech(gold: Document, found: Document) -> Counter[str]:
    """Count, for each measure, the right answers and under "all" the questions."""
    meant, counts = identities(gold, found), Counter[str]()

    def note(measure: str, chain: int | None, character: int | None) -> None:
        if character is not None:
            counts.update({measure: meant.get(chain) == character, f"all {measure}": 1})

    starts = [quotation.start for quotation in found.quotations]
    for quotation in gold.quotations:
        middle = (quotation.start + quotation.end) // 2
        ours = next((q for q in found.quotations[: bisect(starts, middle)][-1:] if middle < q.end), None)
        note("speaker", ours and ours.chain, quotation.chain)
        note("addressee", ours and ours.addressee, quotation.addressee)
        if ours and ours.confidence >= 0.9:
            note("speaker at 0.9", ours.chain, quotation.chain)
    chains = {pronoun.start: pronoun.chain for pronoun in found.pronouns}
    for character, chain in enumerate(gold.chains):
        for mention in chain.mentions:
            if mention.text.lower() in THIRD_PERSON:
                note("spoken of", chains.get(mention.start), character)
    return counts


def cast(gold: Document, found: Document) -> Counter[str]:
    """Count the largest characters that are distinct people of PDNC's, which lacks some minor ones."""
    meant, largest = identities(gold, found), people_of(found)[:LARGEST]
    names: dict[int | None, list[str]] = {}
    for person in largest:
        names.setdefault(meant.get(person.chain), []).append(person.name)
    unknown, twice = names.pop(None, []), [" = ".join(same) for same in names.values() if len(same) > 1]
    print(f"{gold.id}: not in PDNC: {unknown}; the same person: {twice}", file=sys.stderr)
    return Counter({"cast": len(names), "all cast": len(largest)})


@remembered
def counted(model: str, part: str) -> dict[str, dict[str, int]]:
    tagger, counts = Tagger.load(model, stages=["coref"]), {}
    for gold in corpus(f"@pdnc-{part}"):
        found = tagger(gold.text)
        counts[gold.id] = speech(gold, found) + cast(gold, found)
    return counts


@remembered
def long_novel(model: str) -> dict[str, float]:
    """Run the command on held-out novels end to end, cut to a long one's length."""
    words = "\n\n".join(novel.text for novel in corpus("@pdnc-dev")).split(" ")
    while (count := len(" ".join(words).split())) > LONG_NOVEL:
        words = words[: len(words) * LONG_NOVEL // count]
    used = cost(*CRFCOREF, "tag", "-", "--model", model, "-q", "-o", os.devnull, text=" ".join(words))
    return {"seconds": used.cpu, "megabytes": used.megabytes}


def shares(counts: Counter[str]) -> list[float]:
    return [100 * counts[measure] / max(counts[f"all {measure}"], 1) for measure in MEASURES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("table", nargs="?", choices=("speakers", "novels", "speed"), default="speakers")
    parser.add_argument("--part", choices=("train", "dev", "test"), default="dev")
    parser.add_argument("--model", nargs="+", default=["en"])
    options = parser.parse_args()
    if options.table == "speed":
        rows = ((f"`{m}`", *(f"{x:,.0f}" for x in long_novel(m).values())) for m in options.model)
        return show((f"{LONG_NOVEL:,} words", "CPU seconds", "peak MB"), rows)
    found = {f"`{model}`": counted(model, options.part) for model in options.model}
    if options.table == "novels":
        rows = ((f"{m} {id}", *shares(Counter(one))) for m, each in found.items() for id, one in each.items())
    else:
        rows = ((m, *shares(sum(map(Counter, each.values()), Counter()))) for m, each in found.items())
    return show(("model", *MEASURES), rows)


if __name__ == "__main__":
    main()
