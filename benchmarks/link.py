"""The figures of docs/linking.md and docs/review.md.

python benchmarks/link.py accuracy      needs the public corpora, in $CRFCOREF_CORPORA
python benchmarks/link.py speed [DOCUMENTS...]
python benchmarks/link.py review
"""

import resource
import sys
import tempfile
import time
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from random import Random

from common import corpus, show
from timing import CRFCOREF, cost

from crfcoref import Document, Linker, Tagger
from crfcoref.corpora.manifest import corpora_root
from crfcoref.crossdoc.formats.linked import ace_type
from crfcoref.crossdoc.naming import with_names
from crfcoref.document import Chain, Mention
from crfcoref.formats import read, write
from crfcoref.review.opening import Reviewed
from crfcoref.scoring.links import score_links
from crfcoref.training.crossdoc.disguises import with_namesakes

METHODS = ("exact", "tfidf", "learned")
NAMESAKE_DRAWS = 5


def unlinked(documents):
    return [replace(d, fields={}, chains=[replace(c, entity=None) for c in d.chains]) for d in documents]


def only(documents, wanted):
    return [replace(d, chains=list(filter(wanted, with_names(d).chains))) for d in documents]


def tagged(documents):
    return list(Tagger.load("en", stages=["coref"]).pipe(Document(d.text, d.id) for d in documents))


def namesakes(documents):
    """Yield altered corpora, each with the key of the references that bear a shared name."""
    for seed in range(NAMESAKE_DRAWS):
        altered, surnames = with_namesakes(documents, Random(seed))

        def bears_it(chain, surnames=surnames):
            return chain.entity in surnames and any(surnames[chain.entity] in m.text for m in chain.mentions)

        yield unlinked(altered), only(altered, bears_it)


def rows(title, tasks, metrics=("bcub", "bcub_linked"), unit="references"):
    """Yield each metric's F1 for each method, as the mean over pairs of an input and its key."""
    tasks = list(tasks)
    linkers = [Linker(method=method, every_mention=unit == "mentions") for method in METHODS]
    scores = [[score_links(key, linker(given), unit) for given, key in tasks] for linker in linkers]
    for metric in metrics:
        means = (100 * sum(score[metric]["f1"] for score in runs) / len(runs) for runs in scores)
        yield [title, metric, *means]


def accuracy():
    root = corpora_root()
    news, test = corpus("@ecb-test"), corpus("@gum-test")
    # The odd lines served for development.
    headlines = list(read(root / "zh/cndbpedia-el/test.txt", "headlines"))
    named = only(news, lambda chain: chain.name and ace_type(chain.type) != "OTHER")
    found = [
        *rows(
            "ECB+, every gold mention",
            [(unlinked(news), news)],
            ["conll"],
            "mentions",
        ),
        *rows("ECB+ names, raw text", [(tagged(news), named)]),
        *rows("GUM test, gold chains", [(unlinked(test), test)]),
        *rows("GUM test, raw text", [(tagged(test), test)]),
        *rows("Headlines, even lines", [(unlinked(headlines[1::2]), headlines[1::2])]),
        *rows("Namesakes in GUM test", namesakes(test), ["bcub"]),
        *rows("Namesakes in ECB+", namesakes(news), ["bcub"]),
    ]
    show(("", "F1", *(f"`{method}`" for method in METHODS)), found, text_columns=2)


def made_up_news(size):
    """Yield annotated items of 60 words. A few stories are in very many, and some people share a name."""
    random = Random(0)
    syllables = [start + vowel for start in "bdfgklmnprstvz" for vowel in "aeiou"]

    def words(number, length):
        return ["".join(random.choices(syllables, k=length)) for _ in range(number)]

    def zipf(items):
        weights = list(accumulate(1 / rank for rank in range(1, len(items) + 1)))
        return lambda number: random.choices(items, cum_weights=weights, k=number)

    vocabulary = words(50_000, 3)
    common, given, family = zipf(vocabulary), zipf(words(2000, 2)), zipf(words(30_000, 3))
    places = zipf(words(5000, 4))

    def story(number):
        people = [
            (f"{a} {b}", "person", f"{number}/{a}{b}") for a, b in zip(given(2), family(2), strict=True)
        ]
        place, firm = places(1)[0], " ".join(words(2, 3))
        return random.sample(vocabulary, 25), [*people, (place, "place", place), (firm, "organization", firm)]

    for number, (topic, cast) in enumerate(zipf([story(number) for number in range(size // 3)])(size)):
        text, chains = "", []
        for name, kind, entity in cast:
            name = name.split()[-1].title() if kind == "person" and random.random() < 0.2 else name.title()
            mention = Mention(len(text), len(text) + len(name), name, kind="name")
            chains.append(Chain([mention], name, type=kind, entity=entity))
            text += " ".join([name, *random.sample([*common(9), *random.sample(topic, 4)], 13)]) + ". "
        yield Document(text, str(number), chains=chains)


def linking_step(path):
    """Return the CPU seconds between the last document going in and the first coming out."""
    ends = []

    def documents():
        yield from read(path)
        ends.append(time.process_time())

    next(Linker().pipe(documents()))
    return time.process_time() - ends[0]


def speed(sizes):
    def row(size):
        with tempfile.TemporaryDirectory() as folder:
            write(made_up_news(size), path := Path(folder, "news.jsonl"))
            used = cost(*CRFCOREF, "link", path, "-q", "-o", path.with_suffix(".csv"))
            return f"{size:,}", used.cpu, f"{used.megabytes:,.0f}", linking_step(path)

    show(("documents", "CPU seconds", "peak MB", "seconds of linking alone"), map(row, sizes))


def review():
    def timed(name, call, *arguments):
        start = time.process_time()
        result = call(*arguments)
        print(f"{name}: {time.process_time() - start:.3f} s", flush=True)
        return result

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "linked.jsonl")
        write(made_up_news(100_000), path)
        api = timed("open", Reviewed([path]).open)
        first, second, *_ = timed("first list", api.names, {"order": "size"})["rows"]
        timed("search", api.names, {"order": "size", "query": "bada"})
        timed("largest chain", api.chain, {"entity": first["id"]})
        timed(
            "merge the largest two",
            api.merge,
            {"entities": [second["id"]], "references": [], "into": first["id"]},
        )
        timed("list again", api.names, {"order": "size"})
    print(f"peak: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["accuracy"]:
            accuracy()
        case ["speed", *sizes]:
            speed([int(size) for size in sizes] or [10, 10_000, 100_000])
        case ["review"]:
            review()
        case _:
            sys.exit(__doc__)
