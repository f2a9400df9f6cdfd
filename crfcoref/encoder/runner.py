"""A prepared encoder at work: words to pieces, and windows to their encodings."""

from __future__ import annotations

import os
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from threadpoolctl import threadpool_info
from tokenizers import Tokenizer

from crfcoref.encoder.cache import GRAPH, TOKENIZER, damaged_copy
from crfcoref.encoder.encoder import Encoder
from crfcoref.encoder.windows import Encoded, Window, condense

_MOST_PIECES = 8  # of one word, such as a web address


class Runner:
    def __init__(self, folder: Path, attended: int | None) -> None:
        options = onnxruntime.SessionOptions()
        # As many threads as numpy has, so that OMP_NUM_THREADS and the workers of --jobs hold here too.
        options.intra_op_num_threads = max((pool["num_threads"] for pool in threadpool_info()), default=0)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_mem_pattern = False  # it would keep a plan for every length of window
        try:
            self._session = onnxruntime.InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
        except Exception as error:  # onnxruntime's errors have no common base
            raise damaged_copy(folder) from error
        states, *attention = (output.name for output in self._session.get_outputs())
        self._outputs = [states, *attention[-(attended or len(attention)) :]]
        self._start, self._end = self._tokenizer.encode("", padding=None).ids
        self._bar = self._split("|")

    def _split(self, text: str) -> list[int]:
        text = text.encode("utf-8", "replace").decode()  # a lone surrogate has no encoding
        return self._tokenizer.encode(
            text, add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
        ).ids

    def pieces(self, word: str, spaced: bool) -> list[int]:
        """Return a word's pieces: at least one."""
        if spaced:
            pieces = self._split(f" {word}")
        else:
            # Some tokenizers put a space before any text, so a bar stands in for the word before.
            pieces, size = self._split(f"|{word}"), len(self._bar)
            pieces = pieces[size:] if pieces[:size] == self._bar else self._split(word)
        return pieces[:_MOST_PIECES] or self._bar[-1:]

    def encode(self, window: Window) -> Encoded:
        pieces = np.concatenate([[self._start], window.pieces, [self._end]])
        states, *attention = self._session.run(self._outputs, {"pieces": pieces})
        return condense(window, states, attention)


def runner_of(encoder: Encoder) -> Runner:
    return _runner(encoder.folder, encoder.settings.attended, os.getpid())


@lru_cache(maxsize=4)
def _runner(folder: Path, attended: int | None, process: int) -> Runner:
    """A session's threads do not survive a fork, so each process has its own."""
    return Runner(folder, attended)
