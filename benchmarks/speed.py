"""Time crfcoref beside spaCy's small pipeline, on one core, from raw text to JSON Lines.

$SPACY_PYTHON is an interpreter that has spaCy and en_core_web_sm; the default is this one. Each system runs
in a process of its own, in turns. A figure is the best of the rounds, by the process's CPU time.
"""

import argparse
import os
import re
import sys
from pathlib import Path

from common import ENGLISH, corpus, remembered, show
from timing import CRFCOREF, cost
from workload import SENTENCE, speeds_of

from crfcoref.model import find_model, read_card

SPACY_WORDS, ENCODED_WORDS, ROUNDS = 15_000, 5_000, 3
"""More text would only make the slower systems take longer."""


def workloads(most_words: int, text: str | None) -> dict[str, list[list[str]]]:
    """Return each workload's calls, each with its texts: held-out ones, or the parts of `text`."""

    def take(parts: list[str]) -> list[str]:
        words = 0
        return [part for part in parts if (words := words + len(part.split())) <= most_words]

    def paragraphs(text: str) -> list[str]:
        return [part for part in re.split(r"\n\s*\n", text) if part.strip()]

    if text:
        book = paragraphs(text)
        documents = ["\n\n".join(book[at : at + 20]) for at in range(0, len(book), 20)]
    else:
        book = paragraphs(corpus("@pdnc-test")[0].text)
        documents = [one.text for one in corpus("@gum-test")]
        documents = documents[::2] + documents[1::2]
    whole = "\n\n".join(documents)
    sentences = re.findall(r"(?<=\. )[A-Z][^.?!\"]{50,120}\.", " ".join(whole.split()))
    return {
        "documents": [take(documents)],
        "paragraphs": [take(paragraphs(whole))],
        "a novel": [["\n\n".join(take(book))]],
        "one sentence a call": [[sentence] for sentence in sentences[:: len(sentences) // 100 or 1][:100]],
    }


@remembered
def beside_spacy(model: str, path: str | None = None) -> dict[str, list[float]]:
    """Return each workload's words a second, ours and spaCy's."""
    text, slow = path and Path(path).read_text("utf-8-sig"), "encoder" in read_card(find_model(model))
    ours = workloads(ENCODED_WORDS if slow else sys.maxsize, text)
    theirs = workloads(ENCODED_WORDS if slow else SPACY_WORDS, text)
    spacy = os.environ.get("SPACY_PYTHON", sys.executable)
    rounds = [
        (speeds_of(sys.executable, model, ours), speeds_of(spacy, "spacy", theirs))
        for _ in range(1 if slow else ROUNDS)
    ]
    return {name: [max(one[side][name] for one in rounds) for side in (0, 1)] for name in ours}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("text", nargs="?", help="a long plain text, in place of the held-out corpora")
    parser.add_argument("--model", nargs="+", default=ENGLISH)
    parser.add_argument("--spacy", metavar="PYTHON", help="in place of $SPACY_PYTHON")
    options = parser.parse_args()
    os.environ |= {"SPACY_PYTHON": options.spacy} if options.spacy else {}
    found = [beside_spacy(model, options.text) for model in options.model]
    rows = [
        (name, *(f"{ours:,.0f} ({ours / theirs:.2f})" for ours, theirs in (one[name] for one in found)))
        for name in found[0]
    ]
    starts = (
        min(cost(*CRFCOREF, "tag", "-", "--model", model, text=SENTENCE).cpu for _ in range(ROUNDS))
        for model in options.model
    )
    rows.append(("cold start, seconds", *(f"{seconds:.2f}" for seconds in starts)))
    show(("words a second (times spaCy's)", *(f"`{model}`" for model in options.model)), rows)


if __name__ == "__main__":
    main()
