"""Several texts as one string, so that every stage runs once for all of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np

from crfcoref.arrays import Ints, changes, counts_before, is_among
from crfcoref.crf.labels import Labels
from crfcoref.crf.spans import Spans
from crfcoref.crf.table import lazy
from crfcoref.document import Span, Tokens
from crfcoref.encoder.encoding import Encoding
from crfcoref.markup import prose
from crfcoref.model import Model
from crfcoref.syntax.turns import LABEL, Turn, find_turns
from crfcoref.syntax.vocabulary import Vocabulary

_SEPARATOR = "\n\n"
_LINE_END = re.compile(r"[\n\r\u2028\u2029\x0c][\s>]*")
_TIGHT_WRAP = re.compile(r"(?<=[^\s!-~])\r?\n(?=[^\s!-~])")
_WORD = re.compile(r"\S{0,40}")
_FULL_STOP = re.compile("[。！？][”」』）]?")
_HEADING = re.compile(r"#{1,6} ")
_DASH = re.compile("[—–―]|--")
_WIDEST_WRAP = 160
_NARROWEST_WRAP = 30


class Batch:
    def __init__(self, texts: Sequence[str]) -> None:
        self.text = _SEPARATOR.join(texts)
        self.offsets = counts_before(np.array([len(text) + len(_SEPARATOR) for text in texts], np.int64))
        """Where each text starts, and a last entry past them all."""
        self.prose = _SEPARATOR.join(map(prose, texts))
        """The text with its markup hidden."""

        self._turns: list[Turn] | None = None

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def turns(self, model: Model) -> list[Turn]:
        if self._turns is None:
            self._turns, starts = [], self.paragraph_starts
            firsts = pairwise(starts.searchsorted(self.offsets).tolist())
            for (first, stop), end in zip(firsts, self.offsets[1:].tolist(), strict=True):
                self._turns += find_turns(self.prose, starts[first:stop].tolist(), end, model)
        return self._turns

    @lazy
    def paragraph_starts(self) -> Ints:
        """The offsets at which the writer began a new line. A line that was only wrapped begins none."""
        starts: list[int] = []
        for lines in self._blocks():
            starts += self._meant_breaks(lines)
        return np.array(starts)

    @lazy
    def wraps(self) -> Ints:
        """The offsets at which a wrapped line begins, between two characters that take no space."""
        starts = np.array([match.end() for match in _TIGHT_WRAP.finditer(self.text)], np.int64)
        return starts[~is_among(starts, self.paragraph_starts)]

    def _blocks(self) -> Iterator[list[tuple[int, int]]]:
        """Yield the lines of each run of text between blank lines."""
        lines, start = [], 0
        for match in _LINE_END.finditer(self.text):
            lines.append((start, match.start()))
            start, gap = match.end(), match[0]
            if len(f"{gap}.".splitlines()) > 2 or "\u2029" in gap:
                yield lines
                lines = []
        yield [*lines, (start, len(self.text))]

    def _meant_breaks(self, lines: list[tuple[int, int]]) -> Iterator[int]:
        """Yield the first line's start, and that of each line whose first word would have fitted above."""
        yield lines[0][0]
        if len(lines) == 1:
            return
        width = max(end - start for start, end in lines)
        labelled = [bool(LABEL.match(self.prose, start)) for start, _ in lines]
        in_turns = labelled[0] or sum(labelled) > max(1, len(lines) / 3)
        for ((start, end), (following, _)), label in zip(pairwise(lines), labelled[1:], strict=True):
            word = _WORD.findall(self.text, following, following + 40)[0]
            room = end - start + len(word) < 0.75 * max(width, _NARROWEST_WRAP)
            # Wrapping can bring "Court: " to the margin too, but in the middle of a sentence.
            may_turn = in_turns or not (self.text[end - 1 : end].isalpha() or word[:1].islower())
            listed = (
                word in ("-", "*", "•")
                or _HEADING.match(self.text, start)
                or _HEADING.match(self.text, following)
                or (may_turn and label)
                or (
                    _DASH.match(self.text, lines[0][0]) and _DASH.match(word) and self.text[end - 1] in ".?!…"
                )
                or _FULL_STOP.search(self.text, max(start, end - 2), end)
            )
            if listed or (not word[:1].islower() and (room or width > _WIDEST_WRAP)):
                yield following


@dataclass(frozen=True, eq=False)
class Segments:
    """A batch's tokens, in sequences: paragraphs until the sentences are known."""

    batch: Batch
    starts: Ints
    ends: Ints
    vocabulary: Vocabulary
    ids: Ints
    """Each token's entry in the vocabulary."""
    lengths: Ints
    encoding: Encoding | None = None
    first: int = 0
    """For a part of a batch, the number of tokens before it."""

    @classmethod
    def of(cls, batch: Batch, starts: Ints, ends: Ints, words: list[str], model: Model) -> Segments:
        """Return the tokens by paragraph."""
        vocabulary = Vocabulary(words, model)
        paragraphs = batch.paragraph_starts.searchsorted(starts, "right")
        return cls(
            batch,
            starts,
            ends,
            vocabulary,
            vocabulary.ids,
            run_lengths(changes(paragraphs).nonzero()[0], len(words)),
        )

    @classmethod
    def given(cls, batch: Batch, tokens: Sequence[Tokens], model: Model) -> Segments:
        """Return the tokens and sentences that the texts came with."""
        sizes = np.array([len(part) for part in tokens], np.int64)
        shift = batch.offsets[:-1].repeat(sizes)
        starts = np.concatenate([part.starts for part in tokens]) + shift
        ends = np.concatenate([part.ends for part in tokens]) + shift
        vocabulary = Vocabulary(list(chain.from_iterable(part.words for part in tokens)), model)
        lengths = np.concatenate([run_lengths(part.sentence_starts, len(part)) for part in tokens])
        return cls(batch, starts, ends, vocabulary, vocabulary.ids, lengths[lengths > 0])

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def document_bounds(self) -> Ints:
        """Each text's first token, and a last entry past them all."""
        return self.starts.searchsorted(self.batch.offsets)

    @lazy
    def labels(self) -> tuple[Spans, Ints]:
        """The speakers' names that open turns, typed by text and speaker, and the token after each label."""
        turns = self.batch.turns(self.vocabulary.model)
        start, end, body = np.array([turn[:3] for turn in turns], np.int64).reshape(-1, 3).T
        starts, stops = self.ends.searchsorted(start, "right"), self.starts.searchsorted(end)
        texts = self.batch.offsets.searchsorted(start, "right").tolist()
        speakers = Labels.of([f"{text} {turn.speaker}" for text, turn in zip(texts, turns, strict=True)])
        held = stops > starts
        return Spans(starts[held], stops[held], speakers[held]), self.starts.searchsorted(body[held])

    def rows_of(self, spans: Sequence[Sequence[Span]]) -> tuple[Ints, Ints]:
        """Return the first token that each span touches, and the one after its last. `spans` are by text."""
        shift = self.batch.offsets[:-1].repeat([len(part) for part in spans])
        starts = np.array([span.start for part in spans for span in part], np.int64) + shift
        ends = np.array([span.end for part in spans for span in part], np.int64) + shift
        return self.ends.searchsorted(starts, "right"), self.starts.searchsorted(ends)

    def parts(self, size: int) -> Iterator[Segments]:
        """Cut between sequences into parts of about `size` tokens."""
        firsts = counts_before(self.lengths)
        cuts = [*changes(firsts[:-1] // size).nonzero()[0].tolist(), len(self.lengths)]
        for first, stop in pairwise(cuts):
            rows = slice(firsts[first], firsts[stop])
            yield replace(
                self,
                starts=self.starts[rows],
                ends=self.ends[rows],
                ids=self.ids[rows],
                lengths=self.lengths[first:stop],
                first=self.first + int(firsts[first]),
            )


def run_lengths(firsts: Ints, size: int) -> Ints:
    """Return the lengths of the runs that start at `firsts`, of which the last ends at `size`."""
    return np.append(firsts[1:], size)[: len(firsts)] - firsts
