import numpy as np
import pytest

from crfcoref.crf.labels import code
from crfcoref.discourse.connectives import connective_labels
from crfcoref.discourse.parts import Parts
from crfcoref.discourse.tree import Tree
from crfcoref.errors import InputError

CAT = "(S (NP-SBJ (DT The) (NN cat)) (VP (VBD slept)))"


def test_connectives_have_eight_labels():
    parts = Parts.of_rows(np.array([0, 0, 0, 1, 2, 2, 2]), np.array([0, 1, 2, 3, 5, 6, 8]))
    assert connective_labels(parts, 9).tolist() == [
        "B",
        "I",
        "E",
        "S",
        "O",
        "B-split",
        "I-split",
        "O",
        "E-split",
    ]


def test_a_constituent_is_known_by_its_category_without_function_tags():
    tree = Tree.of_brackets([CAT], np.array([3]))
    assert tree.of_parent(tree.labels, 3).tolist() == [code("NP"), code("NP"), code("VP")]


def test_equal_productions_and_paths_have_equal_codes():
    tree = Tree.of_brackets([CAT, "(S (NP (DT A) (NN dog)) (VP (VBD ate) (NP (PRP it))))"], np.array([3, 4]))
    productions = tree.of_parent(tree.productions, 7)
    assert productions[0] == productions[3] and productions[2] != productions[5]
    paths = tree.paths(np.array([1, 4, 5, 0]), np.array([2, 5, 4, 1]))
    assert paths.code[0] == paths.code[1] != paths.code[2]
    assert paths.rises.tolist() == paths.falls.tolist() == [2, 2, 2, 1]


def test_a_tree_with_other_words_than_its_sentence_is_refused():
    with pytest.raises(InputError, match="one leaf for each token"):
        Tree.of_brackets([CAT], np.array([4]))
