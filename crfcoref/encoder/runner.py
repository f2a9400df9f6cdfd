"""A prepared encoder at work: words to pieces, and windows to their encodings."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import onnxruntime
from threadpoolctl import threadpool_info
from tokenizers import Tokenizer

from crfcoref.arrays import Array, Ints
from crfcoref.crf.table import lazy
from crfcoref.encoder.cache import GRAPH, TOKENIZER, damaged_copy
from crfcoref.encoder.encoder import Encoder
from crfcoref.encoder.windows import Encoded, Window, condense

if TYPE_CHECKING:
    from crfcoref.encoder.layers import Layers

_MOST_PIECES = 8  # of one word, such as a web address
_SHORT = 36  # pieces; longer windows gain nothing by going together
_WORTH_CUTTING = 200  # so many short windows lose as much time as it takes to cut the graph into layers


def _session(graph: Path | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # As many threads as numpy has, so that OMP_NUM_THREADS and the workers of --jobs hold here too.
    options.intra_op_num_threads = max((pool["num_threads"] for pool in threadpool_info()), default=0)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # it would keep a plan for every length of window
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


class Runner:
    def __init__(self, folder: Path, attended: int | None) -> None:
        self._graph, self._short_windows, self._cutting = folder / GRAPH, 0, threading.Lock()
        try:
            self._session = _session(self._graph)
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

    def encode(self, windows: Sequence[Window], *, attending: bool = True) -> list[Encoded]:
        outputs = self._outputs if attending else self._outputs[:1]
        texts = [np.concatenate([[self._start], window.pieces, [self._end]]) for window in windows]
        together, encoded = self._together(outputs, texts), []
        for at, window in enumerate(windows):
            states, *attention = together.get(at) or self._session.run(outputs, {"pieces": texts[at]})
            encoded.append(condense(window, states, attention))
        return encoded

    def _together(self, outputs: list[str], texts: Sequence[Ints]) -> dict[int, list[Array]]:
        """Return the outputs for the short texts, by their place, if it pays to run them layer by layer."""
        short = {at: pieces for at, pieces in enumerate(texts) if len(pieces) <= _SHORT}
        if len(short) < 4:
            return {}
        self._short_windows += len(short)
        if self._short_windows < _WORTH_CUTTING:
            return {}
        with self._cutting:
            layers = self._layers
        return dict(zip(short, layers.run(outputs, list(short.values())), strict=True))

    @lazy
    def _layers(self) -> Layers:
        from crfcoref.encoder.layers import Layers

        return Layers(self._graph, _session)


def runner_of(encoder: Encoder) -> Runner:
    return _runner(encoder.folder, encoder.settings.attended, os.getpid())


def release_runners() -> None:
    """Give back their weights and buffers. The next text loads them again."""
    _runner.cache_clear()


@lru_cache(maxsize=4)
def _runner(folder: Path, attended: int | None, process: int) -> Runner:
    """A session's threads do not survive a fork, so each process has its own."""
    return Runner(folder, attended)
