"""Time the shipped languages beside each other: all stages, from raw text, on one core.

python benchmarks/languages.py [MODEL...]

It needs the public corpora. A figure is the best of three rounds, by the process's CPU time.
"""

import sys
import time

from threadpoolctl import threadpool_limits

from crfcoref import Tagger
from crfcoref.training.corpora import corpus_files, read_files

TEXTS = {"en": "@gum-test", "pt": "@corref-test", "zh": "@tedcdb-test"}
ROUNDS = 3


def tokens_a_second(tagger: Tagger, texts: list[str]) -> float:
    start = time.process_time()
    tokens = sum(len(document.tokens or ()) for document in tagger.pipe(texts))
    return tokens / (time.process_time() - start)


def main() -> None:
    for name in sys.argv[1:] or TEXTS:
        tagger = Tagger.load(name)
        texts = [document.text for document in read_files(corpus_files([TEXTS[tagger.model.language.code]]))]
        print(f"{name}: {max(tokens_a_second(tagger, texts) for _ in range(ROUNDS)):,.0f} tokens a second")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
