"""The linkers by name. Each is imported only when it is asked for."""

from __future__ import annotations

from importlib import import_module

from crfcoref.coref.linkers.default import Resolution
from crfcoref.errors import InputError, suggestion

DEFAULT = "default"
PAIRINGS = ("soon", "martschat", "fonseca1", "fonseca2")
"""The ways of making pairs to train the mention-pair model on."""
_LINKERS = {
    DEFAULT: "default.Resolution",
    "sieve": "sieve.Sieve",
    "rule-weight": "rule_weight.RuleWeight",
    "mention-pair": "mention_pair.MentionPair",
    "entity-mention": "entity_mention.EntityMention",
    "mention-ranking": "mention_ranking.MentionRanking",
    "antecedent-tree": "antecedent_tree.AntecedentTree",
    "tournament": "open_tournament.OpenTournament",
}
NAMES = tuple(_LINKERS)
OWN_STAGES = {
    "mention-pair": ("anaphors", *(f"pair-{pairing}" for pairing in PAIRINGS)),
    "entity-mention": ("anaphors", "entity-mention"),
    "mention-ranking": ("mention-ranking",),
    "antecedent-tree": ("antecedent-tree",),
    "tournament": ("twins",),
}
"""The stages that each learned linker needs beside the default's."""


def linker_named(name: str) -> type[Resolution]:
    """Return a linker. Options follow a colon: "sieve:passes.txt", "mention-pair:soon:closest"."""
    name, _, options = name.partition(":")
    if name not in _LINKERS:
        raise InputError(f'no linker named "{name}".{suggestion(name, NAMES)} There are: {", ".join(NAMES)}.')
    module, _, title = _LINKERS[name].rpartition(".")
    linker = getattr(import_module(f"crfcoref.coref.linkers.{module}"), title)
    if options and not hasattr(linker, "with_options"):
        raise InputError(
            f'the linker "{name}" takes no options. Only sieve, rule-weight and mention-pair do.'
        )
    return linker.with_options(options) if options else linker


def unused_stages(name: str) -> set[str]:
    """Return the stages of the other linkers, which a model need not load for this one."""
    own = OWN_STAGES.get(name.partition(":")[0], ())
    return {stage for stages in OWN_STAGES.values() for stage in stages if stage not in own}
