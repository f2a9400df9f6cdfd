import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from crfcoref.crossdoc.blocking import candidate_pairs
from crfcoref.crossdoc.clustering import agglomerate
from crfcoref.crossdoc.vectors import indicators


@pytest.mark.parametrize("seed", range(10))
def test_clusters_are_those_of_average_link(seed):
    left, right = np.triu_indices(8, 1)
    scores = np.random.default_rng(seed).random(len(left))
    ours = agglomerate(left, right, scores, 0.55, np.zeros(8, bool))
    theirs = fcluster(linkage(1 - scores, "average"), 0.45, "distance")
    assert ((ours[left] == ours[right]) == (theirs[left] == theirs[right])).all()


def test_a_new_item_does_not_bridge_two_settled_ones():
    left, right, settled = np.array([0, 1]), np.array([1, 2]), np.array([True, False, True])
    assert agglomerate(left, right, np.array([0.8, 0.9]), 0.1, settled).tolist() == [0, 1, 1]


def test_small_blocks_give_every_pair_and_none_across_blocks():
    left, right = candidate_pairs(indicators(np.array([0, 1, 0, 0, 2]), 3), np.ones(5, int), [])
    assert list(zip(left, right, strict=True)) == [(0, 2), (0, 3), (2, 3)]


def test_a_large_block_gives_a_few_pairs_a_row_and_still_becomes_one_cluster():
    size = 5000
    left, right = candidate_pairs(indicators(np.zeros(size, int), 1), np.ones(size, int), [np.arange(size)])
    assert len(left) < 4 * size
    assert len(set(agglomerate(left, right, np.ones(len(left)), 0.5, np.zeros(size, bool)))) == 1
