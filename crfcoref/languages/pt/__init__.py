"""Portuguese spelling: clitics and contractions."""

import re
from collections.abc import Iterable, Sequence

from crfcoref.languages.language import ADDRESS, LETTER, OTHER, Language

_CLITIC = "(?:[mts]e|lhes?|[ln]?[oa]s?|vos)"
_ENDING = "(?:ei|ás?|emos|ão|ias?|íamos|iam)"
_ENCLITICS = rf"(?:-{_CLITIC}){{1,2}}(?![\w-])"
_PLAIN = r"[^\W\d_]+(?=[ ,])"  # most words, matched before anything slower is tried
_COMPOUND = rf"{LETTER}+(?:(?!{_ENCLITICS})-{LETTER}+)+"
_MESOCLISIS = re.compile(rf"(\w+)-({_CLITIC})-({_ENDING})")
_MARKED = re.compile(rf"-({_CLITIC})|(\w+)_")
_PLURAL_PHRASE = re.compile(
    r"nos\s+(?:[\dA-ZÀ-Ú«“\"]|\w+(?<!mos)s\b|(?:últi|próxi|mes|ter|ra)mos|(?:quatro|cinco|sete|oito|nove|dez)\b)"
)


class Portuguese(Language):
    # The hyphen before a clitic is in no piece, so "disse-lhe", "disse -lhe" and "disse lhe" read alike.
    pieces = re.compile(f"(?=\\S)(?!{_ENCLITICS})({_PLAIN}|{ADDRESS}|{_COMPOUND}|{OTHER})")

    def plain(self, words: Iterable[str]) -> Iterable[str]:
        """Some corpora mark the halves of a word that they split: "de_ os", "disse -lhe"."""
        return [_MARKED.sub(r"\1\2", word) if word[0] == "-" or word[-1] == "_" else word for word in words]

    def is_contraction(self, word: str) -> bool:
        return super().is_contraction(word) or ("-" in word and bool(_MESOCLISIS.fullmatch(word)))

    def parts(self, word: str, text: str, start: int) -> Sequence[str]:
        if "-" in word:
            stem, clitic, ending = word.split("-")
            return stem + ending, clitic
        enclitic = word[0] == "n" and text[start - 1 : start] == "-"
        if enclitic or (word == "nos" and not _PLURAL_PHRASE.match(text, start)):
            return (word,)
        return super().parts(word, text, start)
