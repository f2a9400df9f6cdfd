"""Measure speakers, the cast, time and memory on whole novels, from raw text and with no cast list.

python benchmarks/novels.py [speakers] [cast] [speed] [--part dev] [--model NAME] [--novel TITLE]

PDNC is under $CRFCOREF_CORPORA. A chain stands for the character whose names it holds most often.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from bisect import bisect
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from crfcoref import Document, Tagger
from crfcoref.coref.cast import name_key
from crfcoref.formats.characters import people_of
from crfcoref.training.corpora import corpus_files, read_files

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


def figures(counts: Counter[str]) -> str:
    measures = ("speaker", "speaker at 0.9", "addressee", "spoken of")
    return ", ".join(
        f"{m} {counts[m] / max(counts[f'all {m}'], 1):.1%} of {counts[f'all {m}']}" for m in measures
    )


def cast(gold: Document, found: Document) -> str:
    """PDNC lacks some minor people, so the names that it does not know are listed to be read."""
    meant, largest = identities(gold, found), people_of(found)[:LARGEST]
    names: dict[int | None, list[str]] = {}
    for person in largest:
        names.setdefault(meant.get(person.chain), []).append(person.name)
    unknown = names.pop(None, [])
    twice = [" = ".join(same) for same in names.values() if len(same) > 1]
    return (
        f"PDNC knows {len(largest) - len(unknown)} of the {len(largest)} largest characters. "
        f"Others: {', '.join(unknown) or 'none'}. The same person: {', '.join(twice) or 'none'}."
    )


def speed(novels: list[Document], model: str) -> str:
    """Run the command on the novels end to end, cut to a long novel's length."""
    words = "\n\n".join(novel.text for novel in novels).split(" ")
    while (count := len(" ".join(words).split())) > LONG_NOVEL:
        words = words[: len(words) * LONG_NOVEL // count]
    with TemporaryDirectory() as folder:
        (path := Path(folder, "novel.txt")).write_text(" ".join(words), "utf-8")
        arguments = ["tag", path, "--model", model, "-o", path.with_suffix(".jsonl")]
        _, status, usage = os.wait4(subprocess.Popen([sys.executable, "-m", "crfcoref", *arguments]).pid, 0)
    if status:
        sys.exit("tagging failed")
    return f"{count:,} words: {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss >> 10} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measures", nargs="*", metavar="speakers | cast | speed")
    parser.add_argument("--part", choices=("train", "dev", "test"), default="dev")
    parser.add_argument("--model", default="en")
    parser.add_argument("--novel", action="append", help="only this one of the part's, by its folder")
    options = parser.parse_args()
    measures = options.measures or ["speakers", "cast", "speed"]
    novels = read_files(corpus_files([f"@pdnc-{options.part}"]))
    novels = [novel for novel in novels if novel.id in (options.novel or [novel.id])]
    if "speed" in measures:
        print(speed(novels, options.model))
    if {"speakers", "cast"}.isdisjoint(measures):
        return
    tagger, totals = Tagger.load(options.model, stages=["coref"]), Counter[str]()
    for gold in novels:
        found = tagger(gold.text)
        if "speakers" in measures:
            totals.update(counts := speech(gold, found))
            print(f"{gold.id}: {figures(counts)}")
        if "cast" in measures:
            print(f"{gold.id}: {cast(gold, found)}")
    if totals:
        print(f"all: {figures(totals)}")


if __name__ == "__main__":
    main()
