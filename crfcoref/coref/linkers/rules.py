"""Files of rules, and what the linkers that follow them share. They need no trained coreference stage."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import ClassVar, NamedTuple, cast

import numpy as np

from crfcoref import languages
from crfcoref.arrays import Floats, Ints
from crfcoref.coref.chains import Chains
from crfcoref.coref.linkers.conditions import CONDITIONS, RulePairs
from crfcoref.coref.linkers.default import Outcome, Resolution
from crfcoref.coref.linkers.links import NO_LINKS, chains_of, outcome_of, shared_candidates
from crfcoref.coref.linkers.wording import Wording
from crfcoref.coref.mentions.detection import find_mentions, given_mentions
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.speech.speakers import Attributions, Speakers
from crfcoref.crf.crf import Crf
from crfcoref.crf.table import lazy
from crfcoref.errors import InputError, suggestion

_UNLINKED = 0.55
"""How often a pronoun that no rule links has no antecedent."""


class Rule(NamedTuple):
    name: str
    confidence: float
    conditions: tuple[str, ...]

    def matches(self, pairs: RulePairs) -> Ints:
        """Return the rows that meet all conditions. Each is put only to the pairs that are left."""
        rows = np.arange(pairs.size)
        for name in self.conditions:
            if not len(rows):
                break
            met = CONDITIONS[name.removeprefix("!")](pairs) != name.startswith("!")
            pairs, rows = pairs[met], rows[met]
        return rows


def read_rules(path: Path) -> tuple[Rule, ...]:
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text.") from error
    cells = (line.partition("#")[0].split() for line in lines)
    rules = tuple(_rule(row, f"{path}:{number}") for number, row in enumerate(cells, 1) if row)
    if not rules:
        raise InputError(f"{path}: there are no rules in it.")
    return rules


def _rule(cells: list[str], place: str) -> Rule:
    try:
        name, number, first, *rest = cells
        if not 0 <= float(number) <= 1:
            raise ValueError
    except ValueError as error:
        raise InputError(f"{place}: expected a name, a confidence from 0 to 1, and conditions.") from error
    for word in (first, *rest):
        if (word := word.removeprefix("!")) not in CONDITIONS:
            hint = suggestion(word, CONDITIONS) or f" There are: {', '.join(CONDITIONS)}."
            raise InputError(f'{place}: no condition named "{word}".{hint}')
    return Rule(name, float(number), (first, *rest))


@cache
def _shipped_rules(language: str, file: str) -> tuple[Rule, ...]:
    own = languages.FOLDER / language / file
    return read_rules(own if own.is_file() else Path(__file__).with_name(file))


class _SpeakerRules:
    """Scores speakers where the model has no stage for it. Only a score above 0 counts."""

    def scores(self, table: Attributions) -> Floats:
        mentions, speaker = table.mentions, table.speaker
        subject = (speaker >= 0) & mentions.is_subject[speaker] & (table.quotations_between == 0)
        says = subject & mentions.tokens.word_class[mentions.verb[speaker]].among("speech")
        paragraph = mentions.tokens.paragraph[table.spans.starts]
        resumed = (table.earlier >= 0) & (paragraph[table.earlier] == paragraph[table.quotation])
        merits = {
            5: subject & table.governs,
            4: says & (table.sentences_apart == 0),
            3: resumed & (table.rank == 1),
            2: says & (table.sentences_apart == 1),
            1: (table.earlier >= 0) & (table.rank == 2) & (table.sentences_apart < 3),
        }
        return np.select(list(merits.values()), list(merits), -1.0)[:, None]


class RuleLinker(Resolution):
    """It uses the model's stages for mentions, their boundaries and speakers only if there are any."""

    file: ClassVar[str]
    """The name of its rules' file, in the language's folder or else in this one."""
    own_rules: ClassVar[tuple[Rule, ...]] = ()

    @classmethod
    def with_options(cls, path: str) -> type[RuleLinker]:
        """Return the same linker with the rules of another file."""
        return type(cls.__name__, (cls,), {"own_rules": read_rules(Path(path).expanduser())})

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self.own_rules or _shipped_rules(self.model.language.code, self.file)

    @lazy
    def mentions(self) -> Mentions:
        if self._given:
            return given_mentions(self.voices, *self._given, self.cast)
        found = self.possible
        if "mentions" in self.model.stages:
            found = find_mentions(found, self.model)
        rows = (~found.kind.among("event")).nonzero()[0]
        if "boundaries" in self.model.stages:
            return found.select(rows)
        # The trees' own boundaries stand, and a span can be only one mention.
        spans = found.first[rows] * found.tokens.size + found.last[rows]
        rows = rows[np.sort(np.unique(spans, return_index=True)[1])]
        kept = found.select(rows)
        kept.bounds = found.first[rows], found.last[rows]
        return kept

    @lazy
    def speakers(self) -> Speakers:
        return Speakers(self.mentions, self.model.stages.get("speakers") or cast(Crf, _SpeakerRules()))

    @lazy
    def pairs(self) -> RulePairs:
        """All candidates: the nearest sentence first, and in it the subjects before the rest."""
        mentions, speakers, wording = self.mentions, self.speakers, Wording(self.mentions)
        found = shared_candidates(speakers, speakers.first_person_links(), *wording.constructions())
        sentences_back = mentions.sentence[found.anaphors] - mentions.sentence[found.antecedents]
        ahead, subject = found.antecedents > found.anaphors, mentions.is_subject[found.antecedents]
        order = np.lexsort((~subject, sentences_back, ahead, found.anaphors))
        return RulePairs(chains_of(mentions, NO_LINKS), found[order], speakers, wording)

    def decide(self) -> tuple[Ints, Floats]:
        """Return the rows of the pairs to link, the surest first, and each pair's confidence."""
        raise NotImplementedError

    @lazy
    def _decision(self) -> tuple[Ints, Floats]:
        return self.decide()

    @lazy
    def chains(self) -> Chains:
        return chains_of(self.mentions, self.pairs.candidates[self._decision[0]])

    def outcome(self) -> Outcome:
        unlinked = np.full(self.mentions.size, _UNLINKED)
        return outcome_of(self.chains, self.pairs.candidates, self._decision[1], unlinked)
