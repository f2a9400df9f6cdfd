"""Time every feature through the API and the command line: one sentence, many short texts, one long text.

python benchmarks/features.py [WORD...]

A WORD keeps the features whose names begin or end with it. The texts are held-out parts of the corpora under
$CRFCOREF_CORPORA. Times are CPU time on one core; those of the command line include its start.
"""

import json
import logging
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from common import corpus, show
from threadpoolctl import threadpool_limits
from timing import CRFCOREF, cost

from crfcoref import Document, Linker, Tagger
from crfcoref.coref.linkers import NAMES
from crfcoref.formats import FORMATS, read, write
from crfcoref.model import SHIPPED, Model
from crfcoref.scoring import score
from crfcoref.training.train import train

PARTS = {"en": "@litbank-test", "pt": "@bosque-test", "zh": "@gsd-test"}
SIZES = ("sentence", "short texts", "long text")
TOKENS, ENCODED_TOKENS = 20_000, 3_000
WORK = Path(tempfile.mkdtemp())


class Job(NamedTuple):
    call: Callable[[], object]
    arguments: list[str | Path]
    tokens: int


@cache
def texts(model: str, size: str) -> tuple[list[str], int]:
    """Return a workload's texts, and their number of tokens."""
    language, _, variant = model.partition("-")
    sentences, tokens = [], 0
    for document in corpus(PARTS[language]):
        for sentence, (first, stop) in zip(
            document.sentences, document.tokens.sentence_bounds(), strict=True
        ):
            if size == "sentence" and 15 < stop - first < 25:
                return [sentence.text], stop - first
            if tokens < (ENCODED_TOKENS if variant else TOKENS):
                sentences.append(sentence.text)
                tokens += stop - first
    paragraphs = [" ".join(sentences[at : at + 4]) for at in range(0, len(sentences), 4)]
    return paragraphs if size == "short texts" else ["\n\n".join(paragraphs)], tokens


def raw_file(model: str, size: str) -> Path:
    lines = (json.dumps({"id": f"d{at}", "text": text}) for at, text in enumerate(texts(model, size)[0]))
    (WORK / "raw.jsonl").write_text("\n".join(lines))
    return WORK / "raw.jsonl"


@cache
def tagged(size: str) -> tuple[list[Document], Path]:
    documents, path = list(Tagger.load().pipe(read(raw_file("en", size)))), WORK / f"{size}.jsonl"
    cost(*CRFCOREF, "tag", WORK / "raw.jsonl", "--tokens", "-q", "-o", path)
    return documents, path


def tagging(size: str, model: str = "en", stages: str | None = None, linker: str | None = None) -> Job:
    tagger, (items, tokens) = Tagger.load(model, stages=stages, linker=linker), texts(model, size)
    options = ["--stages", stages] * bool(stages) + ["--linker", linker] * bool(linker)
    arguments = ["tag", raw_file(model, size), "--model", model, "-q", *options]
    return Job(lambda: list(tagger.pipe(items)), arguments, tokens)


def resolving(size: str, options: tuple[str, ...] = ()) -> Job:
    tagger, (items, tokens) = Tagger.load(stages="coref"), texts("en", size)
    arguments = ["resolve", raw_file("en", size), "-q", *(f"--{o.replace('_', '-')}" for o in options)]
    asked = dict.fromkeys(options, True)
    return Job(lambda: [document.resolved() for document in tagger.pipe(items, **asked)], arguments, tokens)


def writing(name: str, size: str) -> Job:
    (documents, path), output = tagged(size), WORK / f"{name} {size}"
    arguments = ["convert", path, "--to", name, "-o", output]
    return Job(lambda: write(documents, output, name), arguments, texts("en", size)[1])


def reading(name: str, size: str) -> Job:
    writing(name, size).call()
    path = WORK / f"{name} {size}"
    arguments = ["convert", path, "--from", name, "--to", "jsonl"]
    return Job(lambda: list(read(path, name)), arguments, texts("en", size)[1])


def scoring(size: str) -> Job | None:
    if size == "sentence":
        return None
    documents, path = tagged(size)
    return Job(lambda: score(documents, documents).figures, ["score", path, path], texts("en", size)[1])


def linking(size: str) -> Job:
    linker, (documents, path) = Linker("en"), tagged(size)
    return Job(lambda: linker(documents), ["link", path, "-q"], texts("en", size)[1])


def training(size: str) -> Job | None:
    if size == "sentence":
        return None
    (documents, path), base = tagged(size), Model.load("en")
    arguments = ["train", "coref", path, "-q", "-o", WORK / "model"]
    return Job(lambda: train("coref", documents, base), arguments, texts("en", size)[1])


def features() -> Iterator[tuple[str, Callable[[str], Job | None]]]:
    for model in sorted(folder.name for folder in SHIPPED.iterdir() if folder.name[:2] in PARTS):
        yield f"tag {model}", partial(tagging, model=model)
    for stages in ("syntax", "discourse", "implicit"):
        yield f"stages {stages}", partial(tagging, stages=stages)
    for linker in NAMES:
        yield f"linker {linker}", partial(tagging, stages="coref", linker=linker)
    yield "resolve", resolving
    yield "resolve on request", partial(resolving, options=("rewrite_descriptions", "rewrite_speakers"))
    for name, format in FORMATS.items():
        if format.output in ("file", "folder"):
            yield f"write {name}", partial(writing, name)
            if format.readable:
                yield f"read {name}", partial(reading, name)
    yield from {"score": scoring, "link": linking, "train coref": training}.items()


def cells(job: Job | None, size: str) -> str:
    if job is None:
        return ""
    times = []
    for _ in range(2):
        start = time.process_time()
        job.call()
        times.append(time.process_time() - start)
    seconds = (min(times), cost(*CRFCOREF, *job.arguments).cpu)
    return " / ".join(
        f"{1000 * s:,.0f}" if size == "sentence" else f"{job.tokens / s / 1000:,.1f}" for s in seconds
    )


def main(words: list[str]) -> None:
    rows = (
        (name, *(cells(job_for(size), size) for size in SIZES))
        for name, job_for in features()
        if not words or any(name.endswith(word) or name.startswith(f"{word} ") for word in words)
    )
    show(("API / command line", "a sentence, ms", *SIZES[1:]), rows)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    try:
        with threadpool_limits(1):
            main(sys.argv[1:])
    finally:
        shutil.rmtree(WORK)
