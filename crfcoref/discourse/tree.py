"""A batch's syntax as one forest, whether it came as dependencies or as constituents."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from crfcoref.arrays import Bools, Ints, pick, rank_in_run
from crfcoref.crf.labels import codes
from crfcoref.crf.table import lazy
from crfcoref.errors import InputError

LONGEST_PATH = 16
"""The most rounds of climbing from two nodes towards each other."""

_BRACKET = re.compile(r"\(\s*([^\s()]+)\s+[^\s()]+\s*\)|\(\s*([^\s()]*)|\)")
_FUNCTION_TAGS = re.compile(r"(?<=\w)[-=].*")
_ODD = 0x2545F4914F6CDD1D


def mixed(*columns: Ints) -> Ints:
    """Return one code for several columns together."""
    result = columns[0]
    for values in columns[1:]:
        result = result * _ODD + values
    return result


def bits(*marks: Bools) -> Ints:
    """Return the sum of 1 for the first mark, 2 for the second, 4 for the third, and so on."""
    return sum((mark << place for place, mark in enumerate(marks[1:], 1)), marks[0].astype(np.int64))


def run_codes(values: Ints, runs: Ints, size: int) -> Ints:
    """Return a code for the ordered `values` of each of `size` runs; 0 for an empty one."""
    result = np.zeros(size, np.int64)
    np.add.at(result, runs, values * _ODD ** (rank_in_run(runs) + 1))
    return result


@dataclass(frozen=True, eq=False)
class Paths:
    """The way between each source and its goal, through the lowest node above both."""

    code: Ints
    """Of the labels along the way."""
    rises: Ints
    """The steps up from the source."""
    falls: Ints
    """The steps down to the goal."""
    source_branch: Ints
    """The last node that the way up leaves, or -1."""
    goal_branch: Ints
    """The first node that the way down enters, or -1."""


class Tree:
    """Nodes with a parent, or -1, and a label's code. The first nodes are the batch's tokens."""

    def __init__(self, parents: Ints, labels: Ints, order: Ints) -> None:
        """`order` rises from left to right among a node's children."""
        self.parents, self.labels, self.order = parents, labels, order

    @classmethod
    def of_brackets(cls, trees: Iterable[str], lengths: Ints) -> Tree:
        """Read one bracketed tree for each sentence, whose numbers of tokens are `lengths`."""
        size = int(lengths.sum())
        leaves: list[tuple[int, str, int]] = []
        phrases: list[tuple[int, str, int]] = []
        for tree, stop in zip(trees, lengths.cumsum().tolist(), strict=True):
            above = [-1]
            for match in _BRACKET.finditer(tree):
                tag, phrase = match.groups()
                if tag:
                    leaves.append((above[-1], tag, len(leaves)))
                elif phrase is not None:
                    phrases.append((above[-1], _FUNCTION_TAGS.sub("", phrase), len(leaves)))
                    above.append(size + len(phrases) - 1)
                elif len(above) > 1:
                    above.pop()
            if len(leaves) != stop:
                raise InputError(f"This tree does not have one leaf for each token: {tree[:80]}")
        parents, labels, order = zip(*leaves, *phrases, strict=True)
        return cls(np.array(parents), codes(labels), np.array(order))

    @lazy
    def depths(self) -> Ints:
        above = np.append(self.parents, -1)
        depths = (above >= 0).astype(np.int64)
        for _ in range(len(above).bit_length()):
            if (above < 0).all():
                break
            depths += depths[above]
            above = above[above]
        return depths[:-1]

    @lazy
    def productions(self) -> Ints:
        """A code for each node's label with those of its children."""
        children = np.lexsort((self.order, self.parents))[(self.parents < 0).sum() :]
        return mixed(self.labels, run_codes(self.labels[children], self.parents[children], len(self.labels)))

    def of_parent(self, values: Ints, size: int) -> Ints:
        return pick(values, self.parents[:size])

    def paths(self, sources: Ints, goals: Ints) -> Paths:
        """Between sentences, the way leads over both roots."""
        nodes, depths = np.array([sources, goals]), np.append(self.depths, -1)
        code, steps, branches = np.zeros_like(nodes), np.zeros_like(nodes), np.full_like(nodes, -1)
        apart = (sources != goals).nonzero()[0]
        for _ in range(LONGEST_PATH):
            if not len(apart):
                break
            lead = depths[nodes[0, apart]] - depths[nodes[1, apart]]
            for end, rows in enumerate((apart[lead >= 0], apart[lead <= 0])):
                left = branches[end, rows] = nodes[end, rows]
                code[end, rows] = mixed(code[end, rows], self.labels[left])
                steps[end, rows] += 1
                nodes[end, rows] = self.parents[left]
            apart = apart[nodes[0, apart] != nodes[1, apart]]
        return Paths(mixed(code[0], pick(self.labels, nodes[0]), code[1] * 3), *steps, *branches)
