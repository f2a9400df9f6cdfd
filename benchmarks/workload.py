"""One system's turn in speed.py, in a process of its own. spaCy's interpreter need not have crfcoref."""

import json
import sys
import time
from collections.abc import Callable, Iterable

from timing import cost

SENTENCE = "Mara sold her bike because it was old."


def speeds_of(python: str, system: str, workloads: dict[str, list[list[str]]]) -> dict[str, float]:
    return json.loads(cost(python, __file__, system, text=json.dumps(workloads)).output)


def lines_by(system: str) -> Callable[[list[str]], Iterable[str]]:
    if system == "spacy":
        import spacy

        nlp = spacy.load("en_core_web_sm")
        return lambda texts: (json.dumps(document.to_json()) for document in nlp.pipe(texts))
    from crfcoref import Tagger
    from crfcoref.formats.json.lines import render

    tagger = Tagger.load(system)
    return lambda texts: (render(document, 0) for document in tagger.pipe(texts))


if __name__ == "__main__":
    run, speeds = lines_by(sys.argv[1]), {}
    list(run([SENTENCE]))
    for name, calls in json.load(sys.stdin).items():
        start = time.process_time()
        for texts in calls:
            for _ in run(texts):
                pass
        elapsed = time.process_time() - start
        speeds[name] = sum(len(part.split()) for texts in calls for part in texts) / elapsed
    print(json.dumps(speeds))
