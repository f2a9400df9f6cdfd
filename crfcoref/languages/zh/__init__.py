"""Chinese spelling: a piece is one character, and words are written without spaces."""

import re

from crfcoref.languages.language import ADDRESS, OTHER, Language
from crfcoref.languages.site import Placed, Site

_HAN = "\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
# "\w" takes in Han characters, so a run of other letters, or an address, must stop before one.
_FOREIGN = rf"[^\W\d_{_HAN}]+"
_ADDRESS = ADDRESS.replace(r"\w", "A-Za-z0-9_").replace(r'[^\s<>"]', r"[!#-;=?-~]")
_OPENS_TIME = tuple("每今明昨现当")


class Chinese(Language):
    pieces = re.compile(f"([{_HAN}]|{_ADDRESS}|{_FOREIGN}|{OTHER})")
    sender_headers = (*Language.sender_headers, "发件人")
    headers = (*Language.headers, "收件人", "抄送", "主题", "日期", "发送时间")
    counts_with_classifiers = True
    rewrites_speakers = True
    wraps_within_words = True

    def placed(self, phrase: str, site: Site) -> Placed:
        """A pronoun may own without 的, as in 她母亲. A noun phrase needs it."""
        at = site.pronoun
        unmarked = site.owns and site.word(at + 1) not in ("的", "之", "自己")
        unmarked &= not site.word(at + 1).startswith(_OPENS_TIME)  # the parser takes 他每天 for "his days"
        unmarked &= site.relations[site.governor] not in ("nmod:tmod", "advmod", "mark")
        return Placed(at, at, phrase + "的" * unmarked)

    def definite(self, phrase: str) -> str:
        return "这" + phrase
