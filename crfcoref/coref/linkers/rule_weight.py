"""Chain choice by rule weight (Fonseca 2018): a mention joins the chain with which most rules hold."""

from __future__ import annotations

from itertools import groupby

import numpy as np

from crfcoref.arrays import Floats, Ints
from crfcoref.coref.linkers.rules import RuleLinker


class RuleWeight(RuleLinker):
    file = "rule-weight.txt"

    def decide(self) -> tuple[Ints, Floats]:
        pairs = self.pairs
        points, surest = np.zeros(pairs.size, np.int64), np.zeros(pairs.size)
        for rule in self.rules:
            rows = rule.matches(pairs)
            points[rows] += 1
            surest[rows] = np.maximum(surest[rows], rule.confidence)
        rows = ((points > 0) & (pairs.chains.links[pairs.anaphor] < 0)).nonzero()[0]
        # Within a chain, the member with the most points stands for it.
        rows = rows[np.lexsort((-points[rows], pairs.anaphor[rows]))]
        table = zip(
            *(a.tolist() for a in (pairs.anaphor[rows], pairs.candidate[rows], points[rows], rows)),
            strict=True,
        )
        root = pairs.chains.of.tolist()
        chosen, share = [], np.zeros(pairs.size)
        for anaphor, options in groupby(table, lambda option: option[0]):
            totals: dict[int, int] = {}
            leaders: dict[int, int] = {}
            for _, candidate, earned, row in options:
                chain = root[root[candidate]]
                totals[chain] = totals.get(chain, 0) + earned
                leaders.setdefault(chain, row)
            best = root[anaphor] = max(totals, key=totals.__getitem__)
            chosen.append(leaders[best])
            everything = sum(totals.values())
            for chain, row in leaders.items():
                share[row] = totals[chain] / everything
        confidence = surest * share
        links = np.array(chosen, np.int64)
        confidence[links] = surest[links] * (1 + share[links]) / 2
        return links[np.argsort(-confidence[links], kind="stable")], confidence
