"""English spelling: clitics and possessives."""

import re

from crfcoref.languages.language import ADDRESS, OTHER, Language

_FUSED = r"(?i:can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b))"
_PLAIN = r"[A-Za-z]+(?=[ ,])"  # most words, matched before anything slower is tried
_CLITIC = r"(?i:[a-z]{1,8}(?=n['’]t\b)|n['’]t\b|(?<=[\w.)])['’](?:s|d|m|re|ve|ll)\b)"


class English(Language):
    pieces = re.compile(f"(?=\\S)({_FUSED}|{_PLAIN}|{ADDRESS}|{_CLITIC}|{OTHER})")

    def possessive(self, phrase: str, plural: bool) -> str:
        return phrase + ("'" if plural and phrase.endswith("s") else "'s")
