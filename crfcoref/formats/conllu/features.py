"""Tags for a treebank without its own: the universal ones, with the features that agreement needs."""

from functools import lru_cache

_NOMINAL = ("Gender", "Number")
_KEPT = {
    **dict.fromkeys(("NOUN", "PROPN", "DET", "ADJ"), _NOMINAL),
    **dict.fromkeys(("VERB", "AUX"), ("VerbForm", "Number")),
    "PRON": ("PronType",),
}
_OTHER_PRONOUNS = (["Art"], ["Ind"], ["Neg"], ["Tot"])


@lru_cache(maxsize=4096)
def inflected_tag(category: str, features: str) -> str:
    """Return a tag such as NOUN+Fem+Sing. Training time grows with the square of the number of tags."""
    values = dict(feature.partition("=")[::2] for feature in features.split("|"))
    kept = [values[name] for name in _KEPT.get(category, ()) if name in values]
    if kept[:1] in (["Inf"], ["Part"], ["Ger"]):
        del kept[1:]
    elif (len(kept) == 1 and category not in ("PROPN", "PRON")) or kept[:1] in _OTHER_PRONOUNS:
        kept = []
    return "+".join([category, *kept])
