from itertools import pairwise, product

import numpy as np
import pytest

from crfcoref.coref.speech.lattice import MOVES, Lattice


def move_between(old, new):
    roles = tuple("AB"[old.index(one)] if one >= 0 and one in old else "C" for one in new)
    return ["AB", "BA", "AC", "BC", "CA", "CB", "CC"].index("".join(roles))


def by_enumeration(slots, roles, allowed, moves):
    pairs = [(a, b) for a, b in product(range(slots.shape[1]), repeat=2) if a != b or a == 0]
    options = [[(a, b) for a, b in pairs if mask[a, 0] and mask[b, 1]] for mask in allowed]
    states, taken = np.zeros((len(slots), *slots.shape[1:] * 2)), np.zeros_like(moves)
    for path in product(*options):
        people = [(row[a], row[b]) for row, (a, b) in zip(slots, path, strict=True)]
        steps = (np.arange(1, len(slots)), np.array([move_between(*two) for two in pairwise(people)], int))
        cells = (np.arange(len(slots)), *np.array(path).T)
        weight = np.exp(
            roles[cells[0], cells[1], 0].sum() + roles[cells[0], cells[2], 1].sum() + moves[steps].sum()
        )
        states[cells] += weight
        taken[steps] += weight
    total = states[0].sum()
    return np.log(total), states / total, taken / total


@pytest.mark.parametrize("seed", range(3))
def test_the_marginals_are_those_of_all_paths(seed):
    random = np.random.default_rng(seed)
    slots = np.array([[-1, *random.permutation(5)[:3]] for _ in range(6)])
    roles, moves = random.normal(0, 2, (6, 4, 2)), random.normal(0, 2, (6, len(MOVES)))
    allowed = (random.random((6, 4, 2)) < 0.8) | (slots < 0)[:, :, None]
    partition, states, taken = Lattice(slots, np.array([2, 1, 3])).solve(roles, allowed, moves)
    parts = [
        by_enumeration(slots[rows], roles[rows], allowed[rows], moves[rows])
        for rows in (slice(0, 2), slice(2, 3), slice(3, 6))
    ]
    assert partition == pytest.approx(sum(part[0] for part in parts))
    assert states == pytest.approx(np.concatenate([part[1] for part in parts]), abs=1e-9)
    assert taken == pytest.approx(np.concatenate([part[2] for part in parts]), abs=1e-9)
