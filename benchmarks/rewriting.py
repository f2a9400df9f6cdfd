"""Measure the edits of `resolve` on held-out text, from raw text.

An edit is right if its words hold the head of a noun phrase of the right entity. Coverage is the share of the
mentions that could be rewritten which are rightly rewritten. LitBank labels no things, so only its labelled
pronouns count. For "I" and "you", GUM's spoken genres are written out as transcripts, with labels.
"""

import argparse
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from common import ENGLISH, corpus, remembered, show

from crfcoref import Document, Tagger
from crfcoref.document import Chain, Mention, Replacement
from crfcoref.encoder.keeping import keeping_encodings
from crfcoref.scoring.pronouns import PRONOUNS, THIRD_PERSON

Verdicts = Iterator[tuple[Replacement, bool]]
THRESHOLDS = (None, 0.6, 0.9)
HELD_OUT = [
    *((model, "@gum-test", "GUM") for model in ENGLISH),
    ("en", "@litbank-test", "LitBank"),
    *(
        (code + kind, f"@{code}-pronouns-dev", "its own")
        for code in ("pt", "zh")
        for kind in ("", "-accurate")
    ),
]
PARTICIPANTS = {"i": "I", "me": "I", "my": "I", "mine": "I", "you": "you", "your": "you", "yours": "you"}
SPOKEN = ("conversation", "court", "interview", "podcast")
LABELS = ("Avery", "Blake", "Casey", "Drew", "Emery", "Finley", "Harper", "Jordan", "Morgan", "Quinn")


def heads(key: Document, chain: Chain, *, names_only: bool = False) -> set[str]:
    """Return the heads of a chain's noun phrases, and the other capitalised words of its short names."""
    words = set()
    for mention in chain.mentions:
        if mention.text not in PRONOUNS:
            head = mention.head.text if mention.head else re.split(r" (?:of|who|in) |,", mention.text)[0]
            run = re.match(r"(?:[A-Z]\w+ ?)+", key.text[(mention.head or mention).start : mention.end])
            words.update(re.findall(r"\w+", head)[-1:], run[0].split() if run else ())
    return {word.lower() for word in words if word[0].isupper() or not names_only} - {"the", "a", "mr", "mrs"}


def judge(key: Document, found: Document, kind: Callable[[str], object]) -> Verdicts:
    names = [heads(key, chain) for chain in key.chains]
    labelled = [(m.start, m.end, at) for at, chain in enumerate(key.chains) for m in chain.mentions]
    for item in found.replacements:
        if kind(word := re.split(r"['’]", item.text)[0]):
            end = item.start + len(word)
            entities = [at for start, stop, at in labelled if start == item.start and 0 <= stop - end <= 2]
            if entities or key.tokens.heads is not None:
                words = set(re.findall(r"\w+", item.replacement.lower()))
                yield item, any(words & names[at] for at in entities)


def judge_labelled(key: Document, found: Document) -> Verdicts:
    """The project's own labels give no heads, so those are the model's."""
    tokens, pronouns = found.tokens, {pronoun.start for pronoun in key.pronouns}

    def head(mention: Mention) -> str:
        rows = range(
            tokens.ends.searchsorted(mention.start, "right"), tokens.starts.searchsorted(mention.end)
        )
        tops = [row for row in rows if tokens.heads[row] not in rows]
        nouns = [row for row in tops if tokens.universal_tags[row] in ("NOUN", "PROPN")]
        return tokens.words[(nouns or tops)[0]].lower()

    names = [{head(m) for m in chain.mentions if m.start not in pronouns} for chain in key.chains]
    for item in found.replacements:
        if chains := [p.chain for p in key.pronouns if item.start <= p.start < item.end]:
            yield item, any(name in item.replacement.lower() for name in names[chains[0]])


def measure(model: str, keys: list[Document], kind: Callable[[str], object], **options: bool) -> list[str]:
    """Return the number of edits, and precision and coverage at each threshold."""
    tagger, edits, possible = Tagger.load(model, stages=["coref"]), [], 0
    for key, found in zip(keys, tagger.pipe((key.text for key in keys), **options), strict=True):
        if key.labelling == "pronouns":
            counts = [sum(p.chain == at for p in key.pronouns) for at in range(len(key.chains))]
            possible += sum(n for n, chain in zip(counts, key.chains, strict=True) if n < len(chain.mentions))
            edits += judge_labelled(key, found)
            continue
        for chain in key.chains:
            if heads(key, chain, names_only=bool(options)):
                possible += sum(bool(kind(mention.text)) for mention in chain.mentions)
        edits += judge(key, found, kind)
    cells = [f"{sum(item.passes(None) for item, _ in edits):,}"]
    for threshold in THRESHOLDS:
        kept = [right for item, right in edits if item.passes(threshold)]
        cells.append(f"{100 * sum(kept) / max(len(kept), 1):.0f} / {100 * sum(kept) / max(possible, 1):.0f}")
    return cells


@remembered
@keeping_encodings()
def pronouns(model: str, part: str) -> list[str]:
    return measure(model, corpus(part), THIRD_PERSON.__contains__)


def as_transcript(key: Document) -> Document:
    """Put a label before each turn. A speaker's label joins the chain of that speaker's "I"."""
    tokens = key.tokens
    turns = [
        at
        for at in tokens.sentence_starts.tolist()
        if not at or tokens.speakers[at] != tokens.speakers[at - 1]
    ]
    speakers = list(dict.fromkeys(tokens.speakers))
    text, chains = "", [Chain([]) for _ in key.chains]
    for first, stop in pairwise([*turns, len(tokens)]):
        start, end = int(tokens.starts[first]), int(tokens.ends[stop - 1])
        label = LABELS[speakers.index(tokens.speakers[first]) % len(LABELS)]
        speaker = Mention(len(text), len(text) + len(label), label)
        text += f"{label}: "
        shift = len(text) - start
        for old, new in zip(key.chains, chains, strict=True):
            for m in (m for m in old.mentions if start <= m.start < end):
                head = m.head and replace(m.head, start=m.head.start + shift, end=m.head.end + shift)
                new.mentions.append(Mention(m.start + shift, m.end + shift, m.text, head))
                before = key.text[start : m.start]
                if m.text == "I" and before.count('"') % 2 == 0 and before.count("“") == before.count("”"):
                    new.mentions.append(speaker)
        text += key.text[start:end].replace("\n", " ") + "\n"
    return replace(key, text=text, chains=chains)


def is_description(text: str) -> bool:
    return bool(re.fullmatch(r"(?i:the|this|that|these|those)(?: \S+){0,2} [a-z-]+", text))


def requested(model: str) -> Iterator[list[str]]:
    gum = corpus("@gum-test")
    yield ["descriptions", "GUM", *measure(model, gum, is_description, rewrite_descriptions=True)]
    spoken = [as_transcript(key) for key in gum if key.id.split("_")[1] in SPOKEN and key.tokens.speakers]
    for person in ("I", "you"):
        for name, keys in (("GUM's transcripts", spoken), ("LitBank", corpus("@litbank-test"))):
            forms = {word for word, own in PARTICIPANTS.items() if own == person}
            kind = {*forms, *map(str.capitalize, forms)}.__contains__
            yield [f'"{person}"', name, *measure(model, keys, kind, rewrite_speakers=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("table", choices=("pronouns", "requested"))
    parser.add_argument("--model", help='only this one; for "requested", in place of en')
    parser.add_argument("--part", help="a corpus in place of the model's held-out one")
    options = parser.parse_args()
    head = ("precision / coverage", "text", "edits", "by default", *(f"at {x}" for x in THRESHOLDS[1:]))
    if options.table == "requested":
        return show(head, requested(options.model or "en"), text_columns=2)
    chosen = [row for row in HELD_OUT if options.model in (None, row[0])]
    if options.part:
        chosen = [(options.model or "en", options.part, options.part)]
    rows = ((f"`{model}`", title, *pronouns(model, part)) for model, part, title in chosen)
    return show(head, rows, text_columns=2)


if __name__ == "__main__":
    main()
