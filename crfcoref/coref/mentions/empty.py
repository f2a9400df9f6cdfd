"""The constructions in which "it" often stands for nothing. They are evidence for the stages, not rules."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Bools, Ints, counts_before, pick
from crfcoref.crf.labels import Labels
from crfcoref.syntax.trees import Parsed


def constructions(tokens: Parsed, pronouns: Ints, possible: Bools) -> Labels:
    """Name the construction that each of these tokens is the empty subject of, if that is `possible`."""
    classes, category = tokens.word_class, tokens.category
    marker = tokens.relation.among("mark")
    seeming = classes.among("seeming")
    linking = classes.among("copula", "genitive") | seeming | category.among("AUX")
    predicate = tokens.following(~(linking | category.among("ADV")))[pronouns]
    after = pick(tokens.following(~category.among("ADV")), predicate, -1)
    relative = pick(tokens.following(classes.among("relative")), predicate, -1)

    def passes(marks: Bools) -> Bools:
        counts = counts_before(marks)
        return (predicate >= 0) & (counts[predicate] > counts[pronouns])

    subject = possible & ~tokens.relation[pronouns].among("obj", "obl", "nmod", "iobj")
    linked, weather = subject & passes(linking), subject & pick(classes.among("weather"), predicate)
    clause = pick(marker | category.among("PART") | classes.among("demonstrative"), after)
    extraposed = linked & clause & pick(category.among("ADJ"), predicate)
    nominal = pick(category.among("DET", "PROPN"), predicate)
    return Labels.select(
        "-",
        weather=weather & pick(tokens.is_verb, predicate),
        ambient=weather,
        answer=subject & nominal & _follows_question(tokens, pronouns) & (linked | linking[pronouns - 1]),
        seeming=extraposed & passes(seeming) & ~pick(classes.among("tough"), predicate),
        extraposed=extraposed,
        reported=linked & (clause | pick(marker, predicate)),
        cleft=linked & (relative >= 0) & (relative < predicate + 6),
    )


def _follows_question(tokens: Parsed, rows: Ints) -> Bools:
    """Mark the tokens that open the sentence after a question such as "Who called?"."""
    mark = np.maximum(rows - tokens.rows_before[rows] - 1, 0)
    opener = mark - tokens.rows_before[mark]
    asks = tokens.spelled("?")[mark] & tokens.word_class[opener].among("relative")
    return asks & (tokens.rows_before[rows] < 2) & (tokens.document[mark] == tokens.document[rows])
