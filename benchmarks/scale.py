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
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from crfcoref.corpora.manifest import corpora_root
from crfcoref.formats import read
from crfcoref.scoring.pronouns import THIRD_PERSON

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def tag(name: str, content: str, *options: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(content, "utf-8")
        command = [sys.executable, "-m", "crfcoref", "tag", name, "-o", "out.jsonl", "--quiet", *options]
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=os.environ | ONE_THREAD)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            sys.exit("tagging failed")
        return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def words_of(text: str, count: int) -> str:
    return "".join(islice(cycle(re.findall(r"\S+\s+", text + "\n\n")), count))


def corpus_of(text: str, count: int) -> str:
    """Return JSON Lines with 500 words a document."""
    documents = re.findall(r"(?:\S+\s+){500}", words_of(text, count))
    return "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in enumerate(documents))


def length(text: str) -> None:
    """CPU time, less the start-up, which would flatter the longer text."""
    start_up = min(tag("a.txt", "She left.").cpu for _ in range(3))
    pronouns = random.Random(0).choices(sorted(filter(str.islower, THIRD_PERSON)), k=500_000)
    kinds = {"prose": text, "no punctuation": re.sub(r"\W+", " ", text), "all pronouns": " ".join(pronouns)}
    for kind, sample in kinds.items():
        short = min(tag("a.txt", words_of(sample, 50_000)).cpu for _ in range(2))
        long = tag("a.txt", words_of(sample, 500_000))
        before, after = 50_000 / (short - start_up), 500_000 / (long.cpu - start_up)
        print(
            f"{kind}: {before:,.0f} words/s at 50,000 words, {after:,.0f} at 500,000 "
            f"({after / before:.0%}), in {long.megabytes:,.0f} MB",
            flush=True,
        )


def memory(text: str) -> None:
    for count in (150_000, 750_000):
        print(f"a corpus of {count:,} words: {tag('a.jsonl', corpus_of(text, count)).megabytes:,.0f} MB")


def jobs(text: str) -> None:
    corpus = corpus_of(text, 2_000_000)
    one, two = (tag("a.jsonl", corpus, "--jobs", count).wall for count in "12")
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
