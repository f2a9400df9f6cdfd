"""The conditions that a rule may put on a mention and its candidate."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from crfcoref.arrays import Bools, Ints, pick
from crfcoref.coref.candidates import Candidates
from crfcoref.coref.chains import ChainPairs, Chains
from crfcoref.coref.linkers.wording import Wording
from crfcoref.coref.speech.speakers import Speakers

Condition = Callable[["RulePairs"], Bools]
CONDITIONS: dict[str, Condition] = {}


def condition(test: Condition) -> Condition:
    CONDITIONS[test.__name__] = test
    return test


class RulePairs(ChainPairs):
    def __init__(self, chains: Chains, candidates: Candidates, speakers: Speakers, wording: Wording) -> None:
        super().__init__(chains, candidates, speakers)
        self.wording = wording

    def __getitem__(self, rows: Ints | Bools) -> RulePairs:
        return RulePairs(self.chains, self.candidates[rows], self.speakers, self.wording)

    def spelled(self, test: Callable[[str, str], bool]) -> Bools:
        """Mark the pairs of caseless words whose spellings pass a test."""
        found = np.logical_and(*self.both(self.wording.is_caseless))
        if found.any():
            spelling = self.wording.spelling
            rows = zip(self.anaphor[found].tolist(), self.candidate[found].tolist(), strict=True)
            found[found.nonzero()] = [test(spelling[ours], spelling[theirs]) for ours, theirs in rows]
        return found


def _within(ours: Ints, theirs: Ints) -> Bools:
    return ours & theirs == ours


def _shortens(short: str, long: str) -> bool:
    letters = iter(long)
    return 1 < len(short) < len(long) - 1 and short[0] == long[0] and all(one in letters for one in short)


@condition
def phrase(pairs: RulePairs) -> Bools:
    """The mention is a name or another noun phrase."""
    return pairs.mentions.is_phrase[pairs.anaphor]


@condition
def participant(pairs: RulePairs) -> Bools:
    """The mention is a pronoun of the first or second person."""
    return pairs.mentions.is_participant[pairs.anaphor]


@condition
def third_person(pairs: RulePairs) -> Bools:
    """The mention is a pronoun of the third person, and not a dummy subject."""
    mentions = pairs.mentions
    dummy = pairs.tokens.relation[mentions.heads].among("expl") | mentions.looks_empty
    return (mentions.is_third & ~dummy)[pairs.anaphor]


@condition
def specific(pairs: RulePairs) -> Bools:
    """The mention is a name, or has a definite article, a demonstrative or a possessor."""
    mentions = pairs.mentions
    marked = mentions.definiteness.among("definite", "demonstrative", "possessed")
    return (marked | (mentions.name >= 0))[pairs.anaphor]


@condition
def indefinite(pairs: RulePairs) -> Bools:
    """The mention has an indefinite article, a quantifier or a numeral."""
    return pairs.mentions.definiteness.among("indefinite", "quantifier", "negative", "counted")[pairs.anaphor]


@condition
def possessive(pairs: RulePairs) -> Bools:
    """The mention is a possessive or reflexive pronoun."""
    mentions = pairs.mentions
    return (mentions.form.among("possessive", "reflexive") | mentions.role.among("possessor"))[pairs.anaphor]


@condition
def gendered(pairs: RulePairs) -> Bools:
    """The mention is masculine or feminine."""
    return pairs.mentions.stated_gender[pairs.anaphor] > 0


@condition
def names(pairs: RulePairs) -> Bools:
    """Both have proper names."""
    return np.logical_and(*pairs.both(pairs.mentions.names.present))


@condition
def compound(pairs: RulePairs) -> Bools:
    """Either is only the first part of a compound, as in "the Oslo talks"."""
    return np.logical_or(*pairs.both(pairs.mentions.role.among("compound")))


@condition
def nested(pairs: RulePairs) -> Bools:
    """One lies inside the other."""
    first, last = pairs.both(pairs.mentions.first), pairs.both(pairs.mentions.last)
    return (first[0] <= last[1]) & (first[1] <= last[0])


@condition
def same_text(pairs: RulePairs) -> Bools:
    """They have the same content words, and so the same modifiers, and no two different possessors."""
    ours, theirs = pairs.both(pairs.wording.possessor)
    return pairs.same(pairs.mentions.text) & ((ours == theirs) | (ours == 0) | (theirs == 0))


@condition
def apposition(pairs: RulePairs) -> Bools:
    """The mention stands in apposition to the candidate."""
    return pairs.wording.described[pairs.anaphor] == pairs.candidate


@condition
def predicate(pairs: RulePairs) -> Bools:
    """They are the Y and the X of "X is Y"."""
    return pairs.wording.subject[pairs.anaphor] == pairs.candidate


@condition
def abbreviation(pairs: RulePairs) -> Bools:
    """One name is the other's initials, or some of its characters in order."""
    parts = pairs.mentions.names
    initials = pairs.same(parts.initials) & np.not_equal(*pairs.both(parts.is_acronym))
    shortened = pairs.spelled(lambda ours, theirs: _shortens(ours, theirs) or _shortens(theirs, ours))
    return initials | (shortened & names(pairs))


@condition
def same_head(pairs: RulePairs) -> Bools:
    """They have the same head, or their names the same last word, and both or neither are coordinations."""
    return pairs.same(pairs.mentions.key) & np.equal(*pairs.both(pairs.mentions.coordinated))


@condition
def head_in_chain(pairs: RulePairs) -> Bools:
    """The mention's head is a head, a noun in apposition or a given name in the candidate's chain."""
    known = pairs.wording.heads + pairs.chains.of[:, None]
    return np.isin(pairs.mentions.key[pairs.anaphor] + pairs.chain, known)


@condition
def words_included(pairs: RulePairs) -> Bools:
    """The mention's content words are all in the candidate's chain."""
    words, of_chain = pairs.wording.words, np.zeros(pairs.mentions.size, np.int64)
    np.bitwise_or.at(of_chain, pairs.chains.of, words)
    return _within(words[pairs.anaphor], of_chain[pairs.chain])


@condition
def modifiers_included(pairs: RulePairs) -> Bools:
    """The mention's modifiers are all in the candidate."""
    return _within(pairs.wording.modifiers[pairs.anaphor], pairs.wording.words[pairs.candidate])


@condition
def numerals_included(pairs: RulePairs) -> Bools:
    """The mention's numerals are all in the candidate."""
    return _within(*pairs.both(pairs.wording.numerals))


@condition
def same_type(pairs: RulePairs) -> Bools:
    """Both are people, both places, and so on."""
    return pairs.same_nature


@condition
def person(pairs: RulePairs) -> Bools:
    """The mention is a person."""
    return pairs.mentions.nature.among("person")[pairs.anaphor]


@condition
def synonym(pairs: RulePairs) -> Bools:
    """Their heads are different words for one sense in the model's wordnet."""
    return pairs.meaning.among("synonym") & ~pairs.same(pairs.mentions.key)


@condition
def hypernym(pairs: RulePairs) -> Bools:
    """The mention's head is the broader: by the wordnet, or as the end of a caseless word (车, 卡车)."""
    return pairs.meaning.among("hypernym") | pairs.spelled(lambda ours, theirs: theirs[1:].endswith(ours))


@condition
def hyponym(pairs: RulePairs) -> Bools:
    """The mention's head is the narrower."""
    return pairs.meaning.among("hyponym")


@condition
def agrees(pairs: RulePairs) -> Bools:
    """Number and gender do not differ, where they are known."""
    number = pairs.mentions.number
    fitting = (pairs.gap(number.ids) == 0) | np.logical_or(*pairs.both(number.among("-")))
    return fitting & (pairs.gender_match >= 0) & (pairs.chain_gender >= 0)


@condition
def animacy_agrees(pairs: RulePairs) -> Bools:
    """A masculine or feminine pronoun has a person or an unclear name, and a neuter one no person."""
    mentions = pairs.mentions
    theirs = mentions.nature[pairs.candidate]
    neuter = mentions.nature.among("thing")[pairs.anaphor]
    fitting = np.where(gendered(pairs), theirs.among("person", "name"), ~(neuter & theirs.among("person")))
    return fitting & ~theirs.among("time") & ~mentions.kind.among("event")[pairs.candidate]


@condition
def same_pronoun(pairs: RulePairs) -> Bools:
    """They are forms of one pronoun."""
    return pairs.same(pairs.mentions.sort) & pairs.mentions.kind.among("pronoun")[pairs.anaphor]


@condition
def to_name(pairs: RulePairs) -> Bools:
    """The candidate has a proper name."""
    return pairs.mentions.names.present[pairs.candidate]


@condition
def to_subject(pairs: RulePairs) -> Bools:
    """The candidate is a subject."""
    return pairs.mentions.is_subject[pairs.candidate]


@condition
def clause_subject(pairs: RulePairs) -> Bools:
    """The candidate is the subject of the mention's clause."""
    return pairs.mentions.clause_subject[pairs.anaphor] == pairs.mentions.heads[pairs.candidate]


@condition
def cataphora(pairs: RulePairs) -> Bools:
    """The candidate comes after the mention."""
    return pairs.cataphora


@condition
def adjacent(pairs: RulePairs) -> Bools:
    """The candidate is in the mention's sentence or the one before."""
    return pairs.gap(pairs.mentions.sentence) <= 1


@condition
def near(pairs: RulePairs) -> Bools:
    """The candidate is at most three sentences back."""
    return pairs.gap(pairs.mentions.sentence) <= 3


@condition
def speaker(pairs: RulePairs) -> Bools:
    """The candidate stands for whoever says the mention."""
    return pick(pairs.chains.of, pairs.speakers.current[pairs.anaphor], -1) == pairs.chain


@condition
def speaking(pairs: RulePairs) -> Bools:
    """The mention is the "I" of a quotation, a turn or a narrator."""
    return pairs.mentions.is_speaking[pairs.anaphor]


@condition
def same_voice(pairs: RulePairs) -> Bools:
    """Nothing shows that different people say them."""
    return pairs.gap(pairs.speakers.voice) == 0


@condition
def addressee(pairs: RulePairs) -> Bools:
    """The mention is a "you", and the candidate is called in its sentence or spoke just before."""
    mentions = pairs.mentions
    called = mentions.is_called[pairs.candidate] & (pairs.gap(mentions.sentence) == 0)
    spoke = pairs.speakers.previous[pairs.anaphor] == pairs.candidate
    return mentions.person.among("2")[pairs.anaphor] & (called | spoke) & ~speaker(pairs)
