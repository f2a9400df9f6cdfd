"""All the rewrites of one batch."""

from __future__ import annotations

from crfcoref.coref.linkers.default import Outcome, Resolution
from crfcoref.coref.mentions.extents import Extents
from crfcoref.coref.rewriting import pronouns, requested
from crfcoref.coref.rewriting.confidence import Edits, Support
from crfcoref.coref.rewriting.placing import Rewrite, placed
from crfcoref.coref.rewriting.wording import Wording
from crfcoref.crf.table import lazy


class Rewriting:
    def __init__(self, work: Resolution, outcome: Outcome, extents: Extents) -> None:
        self.work, self.outcome, self.wording = work, outcome, Wording(extents, outcome.chains)
        self.support = Support(work, self.wording)

    @lazy
    def edits(self) -> Edits:
        return Edits(
            self.work, self.outcome, self.support, pronouns.wordings(self.wording, self.support.bears_name)
        )

    def rewrites(self, *, descriptions: bool, speakers: bool) -> list[Rewrite]:
        """Return them in text order. None overlaps another."""
        found, kept = list[Rewrite](), list[Rewrite]()
        if self.work.mentions.is_third.any():
            found += placed(self.wording, list(pronouns.choices(self.edits)))
        if descriptions:
            found += requested.descriptions(self.wording, self.support)
        if speakers and self.work.mentions.is_participant.any():
            found += requested.participants(self.work, self.outcome, self.wording, self.support)
        for rewrite in sorted(found):
            if not kept or rewrite.first > kept[-1].last:
                kept.append(rewrite)
        return kept
