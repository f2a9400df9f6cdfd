"""Chinese spelling: a piece is one character, and words are written without spaces."""

import re

from crfcoref.languages.language import ADDRESS, OTHER, Language

_HAN = "\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
# "\w" takes in Han characters, so a run of other letters, or an address, must stop before one.
_FOREIGN = rf"[^\W\d_{_HAN}]+"
_ADDRESS = ADDRESS.replace(r"\w", "A-Za-z0-9_").replace(r'[^\s<>"]', r"[!#-;=?-~]")


class Chinese(Language):
    pieces = re.compile(f"([{_HAN}]|{_ADDRESS}|{_FOREIGN}|{OTHER})")
