"""The sieve's passes over noun phrases, for a language that has no corpus to learn those links from."""

from __future__ import annotations

from crfcoref.coref.chains import Chains
from crfcoref.coref.linkers.default import Resolution
from crfcoref.coref.linkers.rules import Rule
from crfcoref.coref.linkers.sieve import Sieve


class _PhraseSieve(Sieve):
    @property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(rule for rule in super().rules if "phrase" in rule.conditions)


def sieved_phrases(work: Resolution) -> Chains:
    sieve = _PhraseSieve(work.voices, work.model, work.cast)
    sieve.mentions, sieve.speakers = work.mentions, work.speakers
    return sieve.chains
