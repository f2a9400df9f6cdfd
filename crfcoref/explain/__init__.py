"""Why a model decides as it does: what its stages see and weigh most, and a pronoun's or relation's case."""

from crfcoref.explain.pronouns import Explanation, explain_pronouns
from crfcoref.explain.relations import RelationExplanation, explain_relations
from crfcoref.explain.weights import heaviest_features

__all__ = ["Explanation", "RelationExplanation", "explain_pronouns", "explain_relations", "heaviest_features"]
