"""Portuguese spelling: clitics and contractions."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import takewhile

from crfcoref.languages.language import ADDRESS, OTHER, Language
from crfcoref.languages.site import Placed, Site

_CLITIC = "(?:[mts]e|lhes?|[ln]?[oa]s?|vos)"
_ENDING = "(?:ei|ás?|emos|ão|ias?|íamos|iam)"
_ENCLITICS = rf"(?:-{_CLITIC}){{1,2}}(?![\w-])"
_PLAIN = r"[^\W\d_]+(?=[ ,])"  # most words, matched before anything slower is tried
_WORD = r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\xad])*"  # it can fail, so it must match in only one way
_COMPOUND = rf"{_WORD}(?:(?!{_ENCLITICS})-{_WORD})+"
_MESOCLISIS = re.compile(rf"(\w+)-({_CLITIC})-({_ENDING})")
_MARKED = re.compile(rf"-({_CLITIC})|(\w+)_")
_PLURAL_PHRASE = re.compile(
    r"nos\s+(?:[\dA-ZÀ-Ú«“\"]|\w+(?<!mos)s\b|(?:últi|próxi|mes|ter|ra)mos|(?:quatro|cinco|sete|oito|nove|dez)\b)"
)
_AFTER_LOST_LETTER = ("lo", "la", "los", "las")
_IRREGULAR = {"fê": "fez", "fi": "fiz", "fá": "faz", "di": "diz", "trá": "traz", "qui": "quis", "pô": "pôr"}
_IMPERATIVE = re.compile(r"(?<!av)(?<![ri])am?$|(?<!ss)em?$")
_LONGEST_OWNED = 7


class Portuguese(Language):
    # The hyphen before a clitic is in no piece, so "disse-lhe", "disse -lhe" and "disse lhe" read alike.
    pieces = re.compile(f"(?=\\S)(?!{_ENCLITICS})({_PLAIN}|{ADDRESS}|{_COMPOUND}|{OTHER})")
    sender_headers = (*Language.sender_headers, "de")
    headers = (*Language.headers, "para", "assunto", "data", "enviado")
    amounts = (
        "mais",
        "menos",
        "cerca",
        "certos",
        "certas",
        "diversos",
        "diversas",
        "maioria",
        "metade",
        "parte",
    )
    genitive_prepositions = ("de", "de_")

    def plain(self, words: Iterable[str]) -> Iterable[str]:
        """Some corpora mark the halves of a word that they split: "de_ os", "disse -lhe"."""
        return [_MARKED.sub(r"\1\2", word) if word[0] == "-" or word[-1] == "_" else word for word in words]

    def is_contraction(self, word: str) -> bool:
        return super().is_contraction(word) or ("-" in word and bool(_MESOCLISIS.fullmatch(word)))

    def parts(self, word: str, text: str, start: int) -> Sequence[str]:
        if "-" in word:
            stem, clitic, ending = word.split("-")
            return (_infinitive(stem) if clitic in _AFTER_LOST_LETTER else stem) + ending, clitic
        enclitic = word[0] == "n" and text[start - 1 : start] == "-"
        if enclitic or (word == "nos" and not _PLURAL_PHRASE.match(text, start)):
            return (word,)
        return super().parts(word, text, start)

    def placed(self, phrase: str, site: Site) -> Placed | None:
        at = site.pronoun
        if site.bare:
            phrase = f"{_article(site.feminine, site.plural)} {phrase}"
        form = self.pronouns[site.word(at).lstrip("-")].form
        if form == "possessive":
            return None if self._addresses(site) else self._owner(phrase, site)
        if (
            form == "object"
            and site.word(at).lstrip("-") in ("o", "lo")
            and self.word_classes.get(site.word(site.governor)) == "copula"
        ):
            return None  # "também o estava" stands for an adjective
        if form == "object":
            return self._object(self._after("a", phrase) if "lhe" in site.word(at) else phrase, site)
        return self.instead_of(phrase, site, at)

    @cached_property
    def _fused(self) -> dict[tuple[str, ...], str]:
        return {parts: word for word, parts in self.contractions.items()}

    def _after(self, preposition: str, phrase: str) -> str:
        """Join a preposition and a phrase: "de" and "a casa" make "da casa". Titles keep their articles."""
        first, space, rest = phrase.partition(" ")
        optional = first.startswith(("um", "outr", "algu"))
        fused = self._fused.get((preposition, first))
        return fused + space + rest if fused and not optional else f"{preposition} {phrase}"

    def instead_of(self, phrase: str, site: Site, last: int) -> Placed:
        """A preposition before it fuses with the phrase's article."""
        at = site.pronoun
        before = site.word(at - 1).rstrip("_")
        if site.gap is None or (site.tag(at - 1) == "ADP" and before in ("a", "de", "em", "por")):
            return Placed(at - 1, last, self._after(before, phrase))
        return Placed(at, last, phrase)

    def _addresses(self, site: Site) -> bool:
        """Whether "seu" may be "your": beside "você", or after what may be an imperative."""
        if any(site.word(token) in ("você", "vocês") for token in site.sentence):
            return True
        before = range(site.pronoun - 1, site.sentence.start - 1, -1)
        clause = list(takewhile(lambda token: site.word(token) != ":", before))
        commands = any("+Fin" in site.tag(token) and _IMPERATIVE.search(site.word(token)) for token in clause)
        return commands and not any(site.relations[token].startswith("nsubj") for token in clause)

    def _owner(self, phrase: str, site: Site) -> Placed | None:
        """The owner moves behind the thing owned: "sua casa" becomes "a casa de Maria"."""
        at, word = site.pronoun, site.word(site.pronoun)
        if not at < site.governor <= site.owned_end <= at + _LONGEST_OWNED:
            return None
        owned = f"{site.text(at + 1, site.owned_end)} {self._after('de', phrase)}"
        if self.category(site.tag(at - 1)) == "DET" and not site.word(at - 1).startswith(("tod", "amb")):
            return Placed(at, site.owned_end, owned)
        return self.instead_of(f"{_article('a' in word, word[-1] == 's')} {owned}", site, site.owned_end)

    def _object(self, phrase: str, site: Site) -> Placed | None:
        """A noun follows its verb, on whichever side the clitic stood."""
        at = site.pronoun
        verbs = [self.category(site.tag(token)) in ("VERB", "AUX") for token in range(at - 1, at + 4)]
        enclitic = site.gap is None or "-" in site.gap or site.word(at)[0] == "-"
        if enclitic or (verbs[0] and not verbs[2]):
            if (
                site.word(at - 1) in ("se", "me", "te", "lhe")
                or site.text(at, min(at + 1, site.sentence[-1]))[len(site.word(at)) :][:1] == "-"
            ):
                return None  # one of two clitics
            verb = site.word(at - 1)
            if site.word(at).lstrip("-") in _AFTER_LOST_LETTER and site.gap is not None:
                verb = _IRREGULAR.get(verb) or (verb + "s" if verb.endswith("mo") else _infinitive(verb))
            return Placed(at - 1, at, f"{verb} {phrase}")
        last = at + [*verbs[2:], False].index(False)
        return Placed(at, last, f"{site.text(at + 1, last)} {phrase}") if last > at else None


def _article(feminine: bool, plural: bool) -> str:
    return "oa"[feminine] + "s" * plural


def _infinitive(stem: str) -> str:
    """Give back the "r" that is lost before "lo": "vendê" is from "vender"."""
    return stem[:-1] + stem[-1:].translate(str.maketrans("áêíô", "aeio")) + "r"
