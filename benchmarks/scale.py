"""Time `crfcoref tag` on long documents, on a large corpus, and with two jobs.

python benchmarks/scale.py [length] [memory] [jobs] [--text PATH]

PATH is a file or folder in any format, whose text is repeated as needed. The default is LitBank, under
$CRFCOREF_CORPORA. Each figure is of a whole command, from raw text to JSON Lines.
"""

import argparse
import json
import os
import random
import re
from itertools import cycle, islice

from common import show
from timing import CRFCOREF, Cost, cost

from crfcoref.corpora.manifest import corpora_root
from crfcoref.formats import read
from crfcoref.scoring.pronouns import THIRD_PERSON


def tag(format: str, content: str, *options: str) -> Cost:
    return cost(*CRFCOREF, "tag", "-", "--from", format, "-o", os.devnull, "--quiet", *options, text=content)


def words_of(text: str, count: int) -> str:
    return "".join(islice(cycle(re.findall(r"\S+\s+", text + "\n\n")), count))


def corpus_of(text: str, count: int) -> str:
    """Return JSON Lines with 500 words a document."""
    documents = re.findall(r"(?:\S+\s+){500}", words_of(text, count))
    return "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in enumerate(documents))


def length(text: str) -> None:
    """CPU time, less the start-up, which would flatter the longer text."""
    start_up = min(tag("text", "She left.").cpu for _ in range(3))
    pronouns = random.Random(0).choices(sorted(filter(str.islower, THIRD_PERSON)), k=500_000)
    kinds = {"prose": text, "no punctuation": re.sub(r"\W+", " ", text), "all pronouns": " ".join(pronouns)}

    def row(kind: str) -> list[str]:
        short = min(tag("text", words_of(kinds[kind], 50_000)).cpu for _ in range(2))
        long = tag("text", words_of(kinds[kind], 500_000))
        speeds = 50_000 / (short - start_up), 500_000 / (long.cpu - start_up)
        return [kind, *(f"{round(speed, -2):,.0f}" for speed in speeds), f"{long.megabytes:,.0f}"]

    show(("one document", "words a second at 50,000", "at 500,000", "peak MB there"), map(row, kinds))


def memory(text: str) -> None:
    for count in (150_000, 750_000):
        print(f"a corpus of {count:,} words: {tag('jsonl', corpus_of(text, count)).megabytes:,.0f} MB")


def jobs(text: str) -> None:
    corpus = corpus_of(text, 2_000_000)
    one, two = (tag("jsonl", corpus, "--jobs", count).wall for count in "12")
    print(f"2,000,000 words: {one:.1f} s with one job, {two:.1f} s with two, {one / two:.2f} times as fast")


def main() -> None:
    parts = {part.__name__: part for part in (length, memory, jobs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--text", default=corpora_root() / "en/litbank/coref/conll")
    arguments = parser.parse_args()
    text = "\n\n".join(document.text for document in read(arguments.text))
    for name in arguments.parts:
        parts[name](text)


if __name__ == "__main__":
    main()
