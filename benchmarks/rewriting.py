"""Measure the edits of `resolve` against GUM and held-out LitBank, from raw text.

python benchmarks/rewriting.py [pronouns] [descriptions] [speakers] [--part test] [--model NAME] [--show]

An edit is right if its words hold the head of a noun phrase of the right entity. Coverage is the share of the
mentions that could be rewritten which are rightly rewritten. LitBank labels no things, so only its labelled
pronouns count. For `speakers`, GUM's spoken genres are written out as transcripts, with a label on each turn.
"""

import argparse
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from crfcoref import Document, Tagger
from crfcoref.document import Chain, Mention, Replacement
from crfcoref.scoring.pronouns import PRONOUNS, THIRD_PERSON
from crfcoref.training.corpora import corpus_files, read_files

THRESHOLDS = (None, 0, 0.5, 0.6, 0.7, 0.8, 0.9)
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


def judge(
    key: Document, found: Document, kind: Callable[[str], object]
) -> Iterator[tuple[Replacement, bool]]:
    names = [heads(key, chain) for chain in key.chains]
    labelled = [(m.start, m.end, at) for at, chain in enumerate(key.chains) for m in chain.mentions]
    for item in found.replacements:
        if kind(word := re.split(r"['’]", item.text)[0]):
            end = item.start + len(word)
            entities = [at for start, stop, at in labelled if start == item.start and 0 <= stop - end <= 2]
            if entities or key.tokens.heads is not None:
                words = set(re.findall(r"\w+", item.replacement.lower()))
                yield item, any(words & names[at] for at in entities)


def measure(
    title: str,
    tagger: Tagger,
    keys: list[Document],
    kind: Callable[[str], object],
    show: bool,
    **options: bool,
) -> None:
    edits, possible = [], 0
    named = bool(options)
    for key, found in zip(keys, tagger.pipe((key.text for key in keys), **options), strict=True):
        for chain in key.chains:
            possible += sum(bool(kind(m.text)) for m in chain.mentions) * bool(
                heads(key, chain, names_only=named)
            )
        for item, right in judge(key, found, kind):
            edits.append((item, right))
            if show and item.passes(None) and not right:
                print(repr(f"{key.text[: item.start][-120:]}[{item.text} > {item.replacement}]"))
    cells = []
    for threshold in THRESHOLDS:
        kept = [right for item, right in edits if item.passes(threshold)]
        cells.append(f"{100 * sum(kept) / max(len(kept), 1):.0f} / {100 * sum(kept) / max(possible, 1):.0f}")
    print(f"| {title} | {sum(item.passes(None) for item, _ in edits):,} | {' | '.join(cells)} |")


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measures", nargs="*", metavar="pronouns | descriptions | speakers")
    parser.add_argument("--part", choices=("dev", "test"), default="test", help="GUM's part")
    parser.add_argument("--model", default="en")
    parser.add_argument("--show", action="store_true", help="print the wrong edits")
    options = parser.parse_args()
    tagger, measures = (
        Tagger.load(options.model, stages=["coref"]),
        options.measures or ["pronouns", "descriptions", "speakers"],
    )
    gum = read_files(corpus_files([f"@gum-{options.part}"]))
    corpora = {"GUM": gum}
    if options.part == "test":
        corpora["LitBank"] = read_files(corpus_files(["@litbank-test"]))
    titles = " | ".join("default" if threshold is None else str(threshold) for threshold in THRESHOLDS)
    print(f"| precision / coverage | edits | {titles} |\n|---|{'---:|' * (len(THRESHOLDS) + 1)}")
    for name, keys in corpora.items():
        if "pronouns" in measures:
            measure(f"pronouns, {name}", tagger, keys, THIRD_PERSON.__contains__, options.show)
    if "descriptions" in measures:
        measure("descriptions, GUM", tagger, gum, is_description, options.show, rewrite_descriptions=True)
    if "speakers" in measures:
        spoken = [as_transcript(key) for key in gum if key.id.split("_")[1] in SPOKEN and key.tokens.speakers]
        written = [key for key in corpora.get("LitBank", gum) if not any(genre in key.id for genre in SPOKEN)]
        for name, keys in (
            ("transcripts", spoken),
            ("LitBank" if len(corpora) > 1 else "GUM's other genres", written),
        ):
            for person in ("I", "you"):
                kind = {word for word, own in PARTICIPANTS.items() if own == person}
                measure(
                    f"{person}, {name}",
                    tagger,
                    keys,
                    lambda text, kind=kind: text.lower() in kind,
                    options.show,
                    rewrite_speakers=True,
                )


if __name__ == "__main__":
    main()
