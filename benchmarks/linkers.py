"""Time each linker from raw text to chains, front end included.

python benchmarks/linkers.py TEXT [WORDS]

TEXT is a long plain text, such as a novel, of which the first WORDS (50,000) are one document. A figure is
the best of three rounds, by CPU time.
"""

import re
import sys
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

from crfcoref import Tagger
from crfcoref.coref.linkers import NAMES

SENTENCE = "Mara sold her bike because it was old."


def seconds(tagger: Tagger, text: str) -> float:
    start = time.process_time()
    tagger(text)
    return time.process_time() - start


def main(path: str, most: str = "50000") -> None:
    words = re.findall(r"\S+\s*", Path(path).read_text("utf-8-sig"))[: int(most)]
    taggers = {name: Tagger.load("en", stages=["coref"], linker=name) for name in NAMES}
    rounds = [{name: seconds(tagger, "".join(words)) for name, tagger in taggers.items()} for _ in range(3)]
    print(f"{'linker':16} {'words/s':>8} {'ms for one sentence':>20}")
    for name, tagger in taggers.items():
        long, short = min(one[name] for one in rounds), min(seconds(tagger, SENTENCE) for _ in range(20))
        print(f"{name:16} {round(len(words) / long, -3):8,.0f} {1000 * short:20.1f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:]) if 1 < len(sys.argv) < 4 else sys.exit(__doc__)
