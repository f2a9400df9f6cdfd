"""The stages that follow a text's conversations. They learn from the chains that the other stages find."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import starmap
from operator import attrgetter
from typing import NamedTuple, TypeVar

import numpy as np

from crfcoref.arrays import Bools, Floats, Ints, pick
from crfcoref.coref.chains import Chains
from crfcoref.coref.linkers.default import Resolution
from crfcoref.coref.mentions.phrases import Phrases
from crfcoref.coref.mentions.table import Mentions
from crfcoref.coref.speech.aliases import Aliases
from crfcoref.coref.speech.characters import Characters, commonest
from crfcoref.coref.speech.dialogue import Dialogue
from crfcoref.coref.speech.speakers import Speakers
from crfcoref.coref.speech.spoken_of import SpokenOf
from crfcoref.coref.speech.turns import Turns
from crfcoref.coref.speech.voices import Voices
from crfcoref.crf.crf import Crf
from crfcoref.crf.table import Table, lazy
from crfcoref.crf.templates import Templates
from crfcoref.document import Document
from crfcoref.stages import Stage, Trainer, declare
from crfcoref.training.coref.conversations import Conversations, ConversationTrainer
from crfcoref.training.coref.gold import Gold
from crfcoref.training.folds import Fold, fold_batches
from crfcoref.training.stage import Group
from crfcoref.training.trainers import Labelled, Ranker, choices

T = TypeVar("T")


class _Found(NamedTuple):
    """The other stages' work on a batch. The tables of many novels would not fit in memory, but this does."""

    documents: list[Document]
    heads: Ints
    coordinated: Bools
    links: Ints
    confidence: Floats


class SpeechFold(Fold):
    @lazy
    def _found(self) -> list[_Found]:
        found = []
        for _, places in fold_batches(self.documents):
            documents = [self.documents[place] for place in places]
            work = Resolution(Voices(Fold(documents, self.model).tokens), self.model)
            if len(work.voices.quotations) and work.mentions.size:
                mentions, outcome = work.mentions, work.pronoun_outcome()
                results = outcome.chains.links, outcome.referent_confidence
                found.append(_Found(documents, mentions.heads, mentions.coordinated, *results))
        return found

    def _dialogues(self) -> Iterator[tuple[Gold, Dialogue]]:
        for documents, heads, coordinated, links, confidence in self._found:
            tokens = Fold(documents, self.model).tokens
            mentions = Mentions(Phrases(tokens), Voices(tokens), heads, coordinated)
            first_pass = Speakers(mentions, self.model["speakers"])
            yield (
                Gold(documents, mentions),
                Dialogue(Chains(mentions, links), first_pass, confidence, self.model),
            )

    def each(self, label: Callable[[Gold, Dialogue], T]) -> Callable[[], Iterator[T]]:
        """Return a way to go through the labelled batches, which makes their tables anew each time."""
        return lambda: starmap(label, self._dialogues())


class Roles:
    """What a corpus says of the characters that were found. An entity is -1 where it says nothing."""

    def __init__(self, gold: Gold, characters: Characters) -> None:
        self.gold, self.characters, self.mentions = gold, characters, characters.mentions

    @lazy
    def speakers(self) -> Ints:
        """The entity that says each quotation. A corpus of chains alone has that of its "I" or its tag."""
        said = self.gold.speakers()
        return np.where(said >= 0, said, pick(self.gold.entity, self.characters.tags.speaker, -1))

    @lazy
    def _by_name(self) -> Ints:
        names = np.where(self.characters.naming, self.characters.chains.of, -1)
        return commonest(names, self.gold.entity, self.mentions.size)

    @lazy
    def entities(self) -> Ints:
        """Each character's: that of its names, or of the speech that it tags, or of its other mentions."""
        characters, size, of = self.characters, self.mentions.size, self.characters.chains.of
        tagged = commonest(characters.of(characters.tags.speaker), self.speakers, size)
        nameless = ~self.mentions.is_participant & (characters.namings == 0)[of]
        other = commonest(np.where(nameless, of, -1), self.gold.entity, size)
        return np.select([self._by_name >= 0, tagged >= 0], [self._by_name, tagged], other)

    def _slots_of(self, table: Turns, entities: Ints, allowed: Bools) -> Bools:
        """Mark each entity's slots. Where one of them has a name, a reader wants that one."""
        right = (
            allowed & (pick(self.entities, table.slots, -1) == entities[:, None]) & (entities >= 0)[:, None]
        )
        named = right & pick(self.characters.namings > 0, table.slots)
        return np.where(named.any(1, keepdims=True), named, right)

    def conversations(self, table: Turns) -> Conversations:
        said, heard = self.speakers, self.gold.in_role("addressee")
        may_speak, may_hear = table.allowed.transpose(2, 0, 1)
        speaks, hears = self._slots_of(table, said, may_speak), self._slots_of(table, heard, may_hear)
        speaks[:, 0] = (said >= 0) & ~speaks.any(1) & may_speak[:, 0]
        hears[:, 0] = (heard >= 0) & ~hears.any(1)
        told = speaks.any(1, keepdims=True)
        both = told & ((heard >= 0) & (heard != said))[:, None]
        right = np.stack([np.where(told, speaks, may_speak), np.where(both, hears, may_hear)], 2)
        return Conversations(table, right)

    def aliases(self, table: Aliases) -> Labelled:
        """A character that the corpus does not know may be anyone."""
        ours, theirs = self._by_name[table.lesser], self._by_name[table.greater]
        return choices(table, ours >= 0, ours == theirs, table.lesser)

    def spoken_of(self, table: SpokenOf) -> Labelled:
        """PDNC leaves out a third of the pronouns, and all that stand for someone who is no character."""
        meant, entity = self.gold.entity[table.pronoun], self.entities[table.character]
        right = np.where(meant >= 0, entity == meant, (entity < 0) & (table.held >= 0))
        named = right & (self.characters.namings[table.character] > 0)
        right &= named | (np.bincount(table.pronoun, named) == 0)[table.pronoun]
        # "my uncle" without a label is more likely an omission than a stranger.
        known = pick(self.mentions.definiteness.among("definite", "possessed"), table.last)
        stranger = (meant < 0) & (np.bincount(table.pronoun, right & ~known) > 0)[table.pronoun]
        told = (meant >= 0) | (stranger & (self.gold.in_role("chain")[table.quotation] >= 0))
        return choices(table, told, right, table.pronoun)


def _aliases(gold: Gold, dialogue: Dialogue) -> Labelled:
    return Roles(gold, dialogue.narrated).aliases(Aliases(dialogue.narrated))


def _turns(gold: Gold, dialogue: Dialogue) -> Conversations:
    return Roles(gold, dialogue.turns.characters).conversations(dialogue.turns)


def _spoken_of(gold: Gold, dialogue: Dialogue) -> Labelled:
    return Roles(gold, dialogue.turns.characters).spoken_of(dialogue.spoken_of())


def _stage(
    name: str, table: type[Table], label: Callable[[Gold, Dialogue], object], trainer: Trainer
) -> Stage:
    def train(templates: Templates, folds: Iterable[Callable[[], Iterator[object]]]) -> Crf:
        return trainer(templates, (part for batches in folds for part in batches()))

    return Stage(name, table, lambda fold: fold.each(label), train, "speech", without_examples="omit")


def _has_speakers(document: Document) -> bool:
    return any(quotation.chain is not None for quotation in document.quotations)


GROUP = Group(SpeechFold, _has_speakers, "quotations with speakers", attrgetter("chains"), in_all=False)
declare(
    _stage("aliases", Aliases, _aliases, Ranker(0.5, 1, 100)),
    _stage("turns", Turns, _turns, ConversationTrainer(5)),
    _stage("spoken_of", SpokenOf, _spoken_of, Ranker(10, 5)),
)
