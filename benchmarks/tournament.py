"""The tournament against a ranker with the same features, and without those that compare, on folds of GUM.

It needs the held-out stages of a build: ./run.sh models en-coref.
"""

import argparse
from pathlib import Path

import numpy as np
from common import corpus, show

from crfcoref.coref.annotation import Annotation
from crfcoref.coref.linkers.default import Resolution
from crfcoref.coref.pronouns.consistency import Constraints
from crfcoref.coref.pronouns.tournament import Entrants, play
from crfcoref.coref.speech.voices import Voices
from crfcoref.crf.decoding import softmax
from crfcoref.crf.table import lazy
from crfcoref.crf.templates import Templates
from crfcoref.model import Model
from crfcoref.scoring import compare, score
from crfcoref.stages import STAGES
from crfcoref.syntax.pipeline import annotate, given_syntax
from crfcoref.training.coref.stages import CorefFold
from crfcoref.training.evaluation import percentages
from crfcoref.training.folds import fold_batches, load_folds, with_predicted_syntax
from crfcoref.training.stages import read_templates
from crfcoref.training.trainers import Ranker, choices


class Ranked(Resolution):
    """The best finalist by a ranker wins. All else is as in the default linker."""

    @lazy
    def tournament(self):
        pairs = self.finalists
        scores = np.append(self.model["ranker"].scores(pairs)[:, 0], -np.inf)

        def judge(earlier, later):
            return softmax(np.stack([scores[earlier], scores[later], np.full(len(later), -3.0)], 1))

        entrants = Entrants(pairs.candidates, self.playing(pairs))
        return play(entrants, judge, Constraints(self.phrase_chains).refused)


def ranker_examples(fold):
    pairs, rows, merit = fold.finals()
    return choices(pairs, np.isin(np.arange(pairs.size), rows), merit > 0, pairs.anaphor)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--step", type=Path, default=Path("runs/models/en-coref"))
    step = parser.parse_args().step
    twins = load_folds(Model.load(step / "model"), step / "folds")
    onto, key, litbank, gap = (
        corpus(name) for name in ("@ontogum-train", "@gum-train", "@litbank-train", "@gap-development")
    )
    for document in litbank:
        document.labelling = "partial"
    parsed = with_predicted_syntax([*onto, *litbank, *gap], twins)
    folds = [
        (at, CorefFold([parsed[place] for place in places], twins[at]))
        for at, places in fold_batches(parsed, bounded=False)
    ]
    whole = read_templates(["tournament"], "en", None)["tournament"]
    own = Templates.parse("\n".join(str(line) for line in whole.unigrams if line.group != "compare"))
    stage = STAGES["tournament"]
    systems = {
        "a ranker, with each candidate's own features": ("ranker", own, ranker_examples, Ranker(50), Ranked),
        "the tournament, with those": ("tournament", own, stage.examples, stage.trainer, Resolution),
        "the tournament, and those that compare": (
            "tournament",
            whole,
            stage.examples,
            stage.trainer,
            Resolution,
        ),
    }
    results = {}
    for title, (name, templates, examples, trainer, linker) in systems.items():
        parts = [(at, examples(fold)) for at, fold in folds]
        for held_out, twin in enumerate(twins):
            twin.stages[name] = trainer(templates, [part for at, part in parts if at != held_out])
        results[title] = score(key, tagged(parsed[: len(onto)], twins, linker))
    report(results)


def tagged(documents, twins, linker):
    found = list(documents)
    for at, places in fold_batches(documents):
        part = [documents[place] for place in places]
        tokens = given_syntax(part, twins[at], entities=True)
        part = list(annotate(part, tokens))
        Annotation(linker(Voices(tokens), twins[at])).add_to(part)
        for place, document in zip(places, part, strict=True):
            found[place] = document
    return found


def report(results):
    ranker, rows = next(iter(results.values())), []
    for title, scores in results.items():
        figures, gains, cells = percentages(scores), compare(scores, ranker), []
        for metric in ("antecedent", "referent"):
            low, high = (100 * edge for edge in gains[metric].interval)
            cells += [f"{figures[metric]:.1f}", f"{low:+.1f} to {high:+.1f}" * (scores is not ranker)]
        rows.append((title, *cells))
    show(("", "antecedent", "gain", "referent", "gain"), rows)


if __name__ == "__main__":
    main()
