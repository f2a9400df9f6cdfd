"""Time crfcoref beside spaCy's small pipeline, on one core, from raw text to JSON Lines.

python benchmarks/speed.py TEXT [--spacy PYTHON] [--model NAME]

TEXT is a long plain text, such as a novel. PYTHON is an interpreter that has spaCy and en_core_web_sm; the
default is this one. Each system runs in a process of its own, in turns. A figure is the best of the rounds,
by the process's CPU time.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

SENTENCE = "Mara sold her bike because it was old."
SPACY_WORDS = 20_000
"""spaCy and the models with an encoder get this much of each input. More would only take longer."""
ONE_CORE = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

Run = Callable[[list[str]], Iterable[str]]


def crfcoref_lines(model: str) -> Run:
    from crfcoref import Tagger
    from crfcoref.formats.json.lines import render

    tagger = Tagger.load(model)
    return lambda texts: (render(document, 0) for document in tagger.pipe(texts))


def has_encoder(model: str) -> bool:
    from crfcoref.model import find_model, read_card

    return "encoder" in read_card(find_model(model))


def spacy_lines() -> Run:
    import spacy

    nlp = spacy.load("en_core_web_sm")
    return lambda texts: (json.dumps(document.to_json()) for document in nlp.pipe(texts))


def inputs(text: str, most_words: int) -> dict[str, list[list[str]]]:
    """Return each workload's calls, each with its texts. No two share a word of the text, if it is long."""
    paragraphs = [part for part in re.split(r"\n\s*\n", text) if part.strip()]
    third = len(paragraphs) // 3

    def take(parts: list[str]) -> list[str]:
        words = 0
        return [part for part in parts if (words := words + len(part.split())) <= most_words]

    pages = take(paragraphs[:third])
    sentences = re.findall(r"(?<=\. )[A-Z][^.?!\"]{50,120}\.", " ".join(" ".join(paragraphs).split()))
    return {
        "documents": [["\n\n".join(pages[at : at + 20]) for at in range(0, len(pages), 20)]],
        "paragraphs": [take(paragraphs[third : 2 * third])],
        "one long text": [["\n\n".join(take(paragraphs[2 * third :]))]],
        "one sentence a call": [[sentence] for sentence in sentences[:100]],
    }


def measure(system: str, text: str) -> dict[str, float]:
    """Return each workload's words a second."""
    run = spacy_lines() if system == "spacy" else crfcoref_lines(system)
    list(run([SENTENCE]))
    speeds = {}
    slow = system == "spacy" or has_encoder(system)
    for name, calls in inputs(text, SPACY_WORDS if slow else len(text)).items():
        start = time.process_time()
        for texts in calls:
            for _ in run(texts):
                pass
        elapsed = time.process_time() - start
        speeds[name] = sum(len(part.split()) for texts in calls for part in texts) / elapsed
    return speeds


def cost(command: list[str], text: str = "") -> tuple[float, str]:
    """Run a command. Return its CPU seconds and its output."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        command, input=text, stdout=subprocess.PIPE, text=True, check=True, env=os.environ | ONE_CORE
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("text", type=Path)
    parser.add_argument("--spacy", default=sys.executable, metavar="PYTHON")
    parser.add_argument("--model", default="en")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    options = parser.parse_args()
    text = options.text.read_text("utf-8-sig")
    if options.measure:
        print(json.dumps(measure(options.measure, text)))
        return

    systems = ((sys.executable, options.model), (options.spacy, "spacy"))
    rounds = [
        [json.loads(cost([python, __file__, options.text, "--measure", name])[1]) for python, name in systems]
        for _ in range(options.rounds)
    ]
    print("| words a second | crfcoref | spaCy | ratio |\n|---|---:|---:|---:|")
    for name in rounds[0][0]:
        ours, theirs = (max(speeds[side][name] for speeds in rounds) for side in (0, 1))
        print(f"| {name} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.2f} |")

    tag = [sys.executable, "-m", "crfcoref", "tag", "-", "--model", options.model]
    cold = min(cost(tag, SENTENCE)[0] for _ in range(5))
    numpy = min(cost([sys.executable, "-c", "import numpy"])[0] for _ in range(5))
    print(f"\nCold start: {cold:.2f} s, {cold / numpy:.1f} times the {numpy:.2f} s of importing numpy.")
    if has_encoder(options.model):
        text = inputs(text, SPACY_WORDS)["one long text"][0][0]
    words, whole = len(text.split()), cost(tag, text)[0]
    print(f"One text through the command line: {words:,} words in {whole:.1f} s, start included.")


if __name__ == "__main__":
    main()
