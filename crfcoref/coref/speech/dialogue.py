"""The stages of conversations, in order. They come after the pronouns', whose chains they correct."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import Array, Bools, Floats, Ints, best_in_groups, last_marked, pick
from crfcoref.coref.candidates import own_subject
from crfcoref.coref.chains import Chains
from crfcoref.coref.speech.aliases import narrators_names, with_aliases
from crfcoref.coref.speech.characters import Characters
from crfcoref.coref.speech.speakers import Speakers, Speech
from crfcoref.coref.speech.spoken_of import SpokenOf
from crfcoref.coref.speech.turns import Turns
from crfcoref.crf.crf import choice_probabilities
from crfcoref.crf.table import lazy
from crfcoref.model import Model

_SURE, _LIKELY, _PLAUSIBLE = 0.9, 0.5, 0.3


class Dialogue:
    def __init__(self, chains: Chains, first_pass: Speakers, confidence: Floats, model: Model) -> None:
        """`confidence` is that of each pronoun's chain. The batch must have a quotation."""
        self.first_pass, self.confidence, self.model = first_pass, confidence, model
        self.mentions, self.found = chains.mentions, Characters(chains, first_pass.tags)

    @lazy
    def narrated(self) -> Characters:
        """The characters, with each narrator joined to their name."""
        return self.found.joined(*narrators_names(self.found))

    @lazy
    def turns(self) -> Turns:
        characters = with_aliases(self.narrated, self.model.stages.get("aliases"))
        return Turns(characters, self.first_pass, self.confidence)

    @lazy
    def states(self) -> Floats:
        return self.turns.decode(self.model["turns"].scores(self.turns))

    def _likeliest(self, probabilities: Floats, least: float) -> tuple[Ints, Floats]:
        places, slots = np.arange(self.turns.count), probabilities.argmax(1)
        best = probabilities[places, slots]
        return np.where(best > least, self.turns.slots[places, slots], -1), best

    @lazy
    def speakers(self) -> tuple[Ints, Floats]:
        """Each quotation's character or -1, and its probability."""
        return self._likeliest(self.states.sum(2), 0)

    @lazy
    def addressees(self) -> Ints:
        likeliest = self.states.sum(2).argmax(1)
        return self._likeliest(self.states[np.arange(len(likeliest)), likeliest], _PLAUSIBLE)[0]

    def spoken_of(self) -> SpokenOf:
        return SpokenOf(self.turns, self.states)

    def _tagging(self) -> tuple[Ints, Ints, Floats]:
        """Give "she" in "she said" to the speaker, with the like pronouns that follow it in its paragraph."""
        mentions, tag, of = self.mentions, self.found.tags.speaker, self.turns.characters.chains.of
        speaker, probability = self.speakers
        wrong = (
            pick(mentions.is_third, tag) & (of[tag] != speaker) & (speaker >= 0) & (probability > _LIKELY)
        ).nonzero()[0]
        quotation = np.full(mentions.size + 1, -1)
        quotation[tag[wrong]] = wrong
        last = last_marked(quotation[:-1] >= 0)
        follows = (last >= 0) & (of == of[last]) & (mentions.paragraph == mentions.paragraph[last])
        rows = (follows & mentions.is_third & (mentions.quotation < 0)).nonzero()[0]
        return rows, speaker[quotation[last[rows]]], probability[quotation[last[rows]]]

    def _participating(self) -> tuple[Ints, Ints, Floats]:
        """Give "I" to the speaker and "you" to the addressee."""
        mentions, (speaker, probability) = self.mentions, self.speakers
        quotation, second = mentions.quotation, mentions.person.among("2") & ~mentions.number.among("plural")
        meant = np.where(second, self.addressees[quotation], speaker[quotation])
        rows = ((second | mentions.is_speaking) & (quotation >= 0) & (meant >= 0)).nonzero()[0]
        return rows, meant[rows], probability[quotation[rows]]

    def _speaking_of(self) -> tuple[Ints, Ints, Floats]:
        table = self.spoken_of()
        if "spoken_of" not in self.model.stages or not table.size:
            return table.pronoun[:0], table.character[:0], np.zeros(0)
        talking = table.roles.sum(0) > _SURE
        scores = np.where(talking, -np.inf, self.model["spoken_of"].scores(table)[:, 0])
        probabilities = choice_probabilities(scores, table.pronoun)
        best, held = best_in_groups(probabilities, table.pronoun), (table.held >= 0).nonzero()[0]
        best = best[talking[held] | (best != held)]
        # With nobody else to stand for, the pronoun is left without an antecedent.
        meant = np.where(talking[best], -1, table.character[best])
        return table.pronoun[best], meant, np.where(talking[best], _LIKELY, probabilities[best])

    @lazy
    def corrections(self) -> tuple[Ints, Ints, Floats]:
        """Pronouns, the characters that they stand for, and the probability of each."""
        parts: list[tuple[Array, ...]] = [self._tagging(), self._participating(), self._speaking_of()]
        pronouns, characters, probabilities = map(np.concatenate, zip(*parts, strict=True))
        kept = ~self._clashes(pronouns, characters)[pronouns]
        return pronouns[kept], characters[kept], probabilities[kept]

    def _clashes(self, pronouns: Ints, characters: Ints) -> Bools:
        """Mark the pronouns that would make one person of the two in "he hit him", or a "he" of a "she"."""
        mentions, meant = self.mentions, self.turns.characters.chains.of.copy()
        meant[pronouns] = characters
        subjects = mentions.at(own_subject(mentions))
        marks = np.append(mentions.is_third & (subjects >= 0) & (meant == meant[subjects]), False)
        marks[subjects[marks[:-1]]] = True
        gender = mentions.stated_gender * mentions.is_third * (meant >= 0)
        men, women = (np.bincount(meant[gender == at], minlength=mentions.size)[meant] for at in (1, 2))
        return marks[:-1] | np.where(gender == 1, women >= men, (gender == 2) & (men >= women))

    @lazy
    def characters(self) -> Characters:
        return self.turns.characters.given(*self.corrections[:2])

    @lazy
    def moved(self) -> tuple[Ints, Floats]:
        """The third-person pronouns that are now another character's, and the probability of each."""
        pronouns, characters, probabilities = self.corrections
        moves = (self.turns.characters.of(pronouns) != characters) & self.mentions.is_third[pronouns]
        moves &= self.characters.chains.links[pronouns] != self.found.chains.links[pronouns]
        return pronouns[moves], probabilities[moves]

    @lazy
    def speech(self) -> Speech:
        (speaker, probability), tag = self.speakers, self.found.tags.speaker
        other = self._mention_of(speaker)
        mention = np.where(
            (speaker >= 0) & (self.characters.of(tag) == self.characters.of(other)), tag, other
        )
        return Speech(mention, self._mention_of(self.addressees), probability * (mention >= 0))

    def _mention_of(self, characters: Ints) -> Ints:
        """Return a mention of each quotation's character: by choice, the narration's last noun phrase."""
        before, mentions = self.turns.characters, self.mentions
        rows = mentions.heads.searchsorted(self.found.tags.starts)
        kept = np.ones(mentions.size, bool)
        pronouns, meant, _ = self.corrections
        kept[pronouns] = before.of(pronouns) == meant
        told = (mentions.is_phrase | before.narrates) & (mentions.quotation < 0)
        known = np.maximum(characters, 0)
        options = (*before.around(told, known, rows), *before.around(kept, known, rows))
        return np.where(characters >= 0, np.select([option >= 0 for option in options], options, -1), -1)
