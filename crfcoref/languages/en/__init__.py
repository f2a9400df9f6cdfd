"""English spelling: clitics and possessives."""

import re
from collections.abc import Sequence

from crfcoref.languages.language import ADDRESS, OTHER, Language
from crfcoref.languages.site import Placed, Site

_FUSED = r"(?i:can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b))"
_PLAIN = r"[A-Za-z]+(?=[ ,])"  # most words, matched before anything slower is tried
_CLITIC = r"(?i:[a-z]{1,8}(?=n['’]t\b)|n['’]t\b|(?<=[\w.)\u0300-\u036f\x00])['’](?:s|d|m|re|ve|ll)\b)"
_UNCONTRACTED = {"re": "are", "ve": "have", "ll": "will", "m": "am"}
_THIRD_PERSON = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_FORMULAS = {
    ("you", "know"),
    ("you", "see"),
    ("i", "mean"),
    ("i", "see"),
    ("thank", "you"),
    ("see", "you"),
    ("mind", "you"),
    ("excuse", "me"),
    ("let", "me"),
    ("oh", "my"),
    ("of", "you"),
}
_NAME_AND_ADJECTIVE = 0b10000100
_NATIONAL = ("ish", "an", "ese", "ch", "i", "iss", "eek", "ic", "im", "ab")
_IDIOMATIC = ("own", "best", "utmost", "entirety")
_SEVERAL = ("all", "both", "guys", "two", "three", "people", "folks")
_NEVER_PASSIVE = frozenset(
    [
        "been",
        "got",
        "gotten",
        "had",
        "come",
        "become",
        "happened",
        "arrived",
        "died",
        "fallen",
        "risen",
        "existed",
        "occurred",
        "appeared",
        "seemed",
        "lived",
        "remained",
        "stayed",
        "gone",
        "slept",
    ]
)
_OPENS_OBJECT = ("DT", "PRP", "PRP$", "CD", "NN", "NNS", "NNP")


class English(Language):
    pieces = re.compile(f"(?=\\S)({_FUSED}|{_PLAIN}|{ADDRESS}|{_CLITIC}|{OTHER})")

    amounts = (
        *(
            "more",
            "less",
            "fewer",
            "most",
            "much",
            "other",
            "such",
            "certain",
            "various",
            "numerous",
            "multiple",
        ),
        *("lot", "lots", "couple", "bunch", "dozen", "dozens", "hundreds", "thousands", "millions", "plenty"),
        *("half", "rest", "kind", "sort", "bit", "one", "ones", "others", "least"),
    )
    genitive_prepositions = ("of",)
    marks_owner_at_end = True
    affiliating, here = ("at",), ("here",)
    rewrites_speakers = True

    def placed(self, phrase: str, site: Site) -> Placed | None:
        word, following = site.word(site.pronoun), site.tag(site.pronoun + 1)
        owns = site.tag(site.pronoun) == "PRP$" or following in ("JJ", "CD", "NN", "NNS")
        # "Gave her books" reads both ways, and "be it" is a formula.
        if (word == "her" and site.owns != owns) or (site.word(site.pronoun - 1), word) == ("be", "it"):
            return None
        if site.owns and site.governor == site.pronoun + 1 and site.word(site.governor) in _IDIOMATIC:
            return None  # "on his own"
        return super().placed(phrase, site)

    def possessive(self, phrase: str, plural: bool) -> str | None:
        if phrase.endswith(("'s", "’s", '"', "”")):
            return None
        plural |= " and " in phrase and phrase.split()[-1].islower()
        return phrase + ("'" if plural and phrase.endswith("s") else "'s")

    def contracted(self, phrase: str, site: Site) -> str | None:
        verb = _uncontracted(site)
        if verb and site.word(site.pronoun) in ("i", "you"):
            verb = _THIRD_PERSON.get(verb, verb)
        return f"{phrase} {verb}" if verb else None

    def in_third_person(self, site: Site, verbs: Sequence[int]) -> list[Placed] | None:
        at, changes = site.pronoun, []
        before, word, after = site.word(at - 1), site.word(at), site.word(at + 1)
        aside = site.tag(at + 2) in (",", ".", ":", "", "UH") or site.relations[site.governor] in (
            "parataxis",
            "discourse",
        )
        if (
            (before, word) in _FORMULAS
            or ((word, after) in _FORMULAS and aside)
            or (word == "you" and after in _SEVERAL)
        ):
            return None
        for verb in verbs:
            word, negated = site.word(verb), site.word(verb + 1) in ("n't", "n’t")
            if word not in _THIRD_PERSON and not site.tag(verb).startswith(("VB", "MD")):
                return None
            if (
                site.word(verb - 1) == "to"
                or word in ("ai", "be")
                or (word not in _THIRD_PERSON and site.tag(verb) not in ("VB", "VBP"))
            ):
                continue
            form = _THIRD_PERSON.get(word) or _with_s(word)
            form = form.capitalize() if site.words[verb][0].isupper() else form
            changes.append(Placed(verb, verb + negated, form + site.word(verb + 1) * negated))
        return changes

    def keeps_capital(self, word: str, readings: int) -> bool:
        return readings & _NAME_AND_ADJECTIVE == _NAME_AND_ADJECTIVE and word.endswith(_NATIONAL)

    def definite(self, phrase: str) -> str:
        return f"the {phrase}"


def _uncontracted(site: Site) -> str | None:
    """Return the verb that the pronoun's clitic stands for, where the next words tell."""
    clitic = site.pronoun + 1
    if (short := site.word(clitic)[1:]) not in ("s", "d"):
        return _UNCONTRACTED.get(short)
    at = next(token for token in range(clitic + 1, site.sentence.stop + 2) if site.tag(token) != "RB")
    word, past = site.word(at), site.tag(at) in ("VBN", "VBD")
    if short == "d":
        return "had" if past or word in ("better", "best") else "would"
    if word == "gone" and site.tag(at + 1) in (".", ",", "RB", ""):
        return "is"
    if word in _NEVER_PASSIVE or (
        past and site.tag(at + 1) in _OPENS_OBJECT and word not in ("called", "named")
    ):
        return "has"
    if past and site.relations[clitic] == "aux" and site.word(at + 1) != "by":
        return None  # "he's worked" and "it's issued" differ only in the verb's meaning
    return None if site.tag(at) == "NN" and site.relations[clitic] != "cop" else "is"


def _with_s(verb: str) -> str:
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "z", "ch", "sh", "go", "do")) else "s")
