"""Constituency trees in brackets, and CoNLL-2012's way of cutting one into a bit per word."""

import re
from collections.abc import Iterable

_BRACKET_NAMES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_LEAF = re.compile(r"\([^\s()]+ [^\s()]+\)")
_BIT = re.compile(r"(?:\([^()*]+)*\*\)*")


def unescape(words: list[str]) -> list[str]:
    return list(map(_BRACKET_NAMES.get, words, words))


def leaf(tag: str, word: str) -> str:
    tag, word = (re.sub(r"\s", "_", part).replace("(", "-LRB-").replace(")", "-RRB-") for part in (tag, word))
    return f"({tag} {word})"


def bits_of(tree: str) -> list[str]:
    """Cut "(S (NP (PRP It)) (VP (VBZ is)))" into "(S(NP*)" and "(VP*))". Nothing, if a word lacks its tag."""
    skeleton = "".join(_LEAF.sub("*", tree).split())
    bits = _BIT.findall(skeleton)
    return bits if "".join(bits) == skeleton else []


def tree_of(bits: Iterable[str], leaves: Iterable[str]) -> str:
    pieces = (bit.replace("*", leaf, 1) for bit, leaf in zip(bits, leaves, strict=True))
    return "".join(pieces).replace("(", " (").strip()
