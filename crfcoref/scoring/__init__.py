"""Scores for a response against a key: chains, pronouns, GAP and spans."""

from crfcoref.scoring.errors import LinkError, link_errors
from crfcoref.scoring.metrics import score_clusters
from crfcoref.scoring.scores import Difference, Scores, compare, score
from crfcoref.scoring.settings import Settings

__all__ = [
    "Difference",
    "LinkError",
    "Scores",
    "Settings",
    "compare",
    "link_errors",
    "score",
    "score_clusters",
]
