"""English spelling: clitics and possessives."""

import re
from collections.abc import Sequence

from crfcoref.languages.language import ADDRESS, OTHER, Language

_FUSED = r"(?i:can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b))"
_PLAIN = r"[A-Za-z]+(?=[ ,])"  # most words, matched before anything slower is tried
_CLITIC = r"(?i:[a-z]{1,8}(?=n['’]t\b)|n['’]t\b|(?<=[\w.)\u0300-\u036f\x00])['’](?:s|d|m|re|ve|ll)\b)"
_UNCONTRACTED = {"re": "are", "ve": "have", "ll": "will"}


class English(Language):
    pieces = re.compile(f"(?=\\S)({_FUSED}|{_PLAIN}|{ADDRESS}|{_CLITIC}|{OTHER})")

    def possessive(self, phrase: str, plural: bool) -> str:
        return phrase + ("'" if plural and phrase.endswith("s") else "'s")

    def contracted(self, phrase: str, clitic: str, tags: Sequence[str]) -> str:
        verb = clitic[1:].lower()
        if verb == "d":
            return (
                f"{phrase} {'had' if {'VBN', 'VBD', 'RBR'} & set(tags) and 'VB' not in tags[:1] else 'would'}"
            )
        return f"{phrase} {_UNCONTRACTED[verb]}" if verb in _UNCONTRACTED else phrase + clitic

    def definite(self, phrase: str) -> str:
        return f"the {phrase}"
