"""Why a model decides as it does: what its stages can see, what they weigh most, and one pronoun's case."""

from crfcoref.explain.pronouns import Explanation, explain_pronouns
from crfcoref.explain.weights import heaviest_features

__all__ = ["Explanation", "explain_pronouns", "heaviest_features"]
