"""Training of a CRF together with its projection, by stochastic gradient descent. CRFsuite cannot."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from crfcoref.arrays import Array, Bools, Floats, Ints, changes, last_marked, ranges, starts_of
from crfcoref.crf import decoding
from crfcoref.crf.crf import Crf, choice_probabilities
from crfcoref.crf.examples import Examples
from crfcoref.crf.labels import Labels
from crfcoref.crf.prior import relabelled, transitions_of
from crfcoref.crf.projection import ProjectedCrf, Projection, in_steps
from crfcoref.crf.sources import Input
from crfcoref.crf.tuning import read_settings

_MOST_STEPS = 800  # in an epoch
_UNITS_PER_STEP = 24
_RUNS_PER_STEP = 24
_DENSE_RATE, _SPARSE_RATE = 0.002, 0.06
_SHARING = 0.7
_DECAY = 0.3
_FULL_WIDTH = 160
_NEGLIGIBLE = 0.02
_LEAST_SPREAD = 3


@dataclass(frozen=True)
class Schedule:
    """A template file may set each of these, as in "#! units = 32"."""

    l2: float
    units: int = 64
    epochs: int = 4
    dropout: float = 0.3


class Objective:
    """A loss over units of rows, such as sequences. `opens` marks the first row of each."""

    def __init__(self, labels: Sequence[str], opens: Bools) -> None:
        self.labels, self.opens = labels, opens
        self.transitions = _Sparse((len(labels), len(labels)), 1)
        self.sharing: Floats = np.eye(len(labels), dtype=np.float32)
        """How much each label's weights learn from the others' mistakes."""

    def gradient(self, scores: Floats, rows: Ints) -> Floats:
        """Return the gradient by the `scores` of some whole units, [row, label]."""
        raise NotImplementedError


class Classes(Objective):
    """Each row should get any of its `right` labels, out of the `legal` ones. Both are [row, label]."""

    def __init__(self, labels: Sequence[str], right: Bools, legal: Bools) -> None:
        super().__init__(labels, np.ones(len(right), bool))
        self._right, self._legal = right, legal

    def gradient(self, scores: Floats, rows: Ints) -> Floats:
        expected = decoding.softmax(np.where(self._legal[rows], scores, -np.inf))
        return expected - decoding.softmax(np.where(self._right[rows], scores, -np.inf))


class Sequences(Objective):
    def __init__(self, labels: Sequence[str], lengths: Ints, others: Sequence[str] = ()) -> None:
        """`others` are labels to keep, though no row may have them."""
        names = np.unique([*labels, *others])
        self._answers = names.searchsorted(labels)
        opens = np.zeros(len(labels), bool)
        opens[starts_of(lengths[lengths > 0])] = True
        super().__init__(names.tolist(), opens)

    def gradient(self, scores: Floats, rows: Ints) -> Floats:
        answers, opens, moves = self._answers[rows], self.opens[rows], np.zeros_like(self.transitions.weights)
        lengths = np.diff(opens.nonzero()[0], append=len(rows))
        gradient = decoding.marginals(scores, self.transitions.weights, lengths, moves)
        gradient[np.arange(len(rows)), answers] -= 1
        np.subtract.at(moves, (answers[:-1][~opens[1:]], answers[1:][~opens[1:]]), 1)
        self.transitions.step(slice(None), moves)
        return gradient


class Choices(Objective):
    """Any `right` row should be chosen from each run of `groups`, or none where none is right.

    Each row is scored by the label of its question, and `costs` are added to the scores.
    """

    def __init__(self, groups: Ints, right: Bools, questions: Labels, costs: Floats | None) -> None:
        super().__init__(questions.names, changes(groups))
        self.sharing = np.maximum(self.sharing, _SHARING)
        self._right, self._questions = right, questions.ids
        self._costs = np.zeros(len(right)) if costs is None else costs

    def gradient(self, scores: Floats, rows: Ints) -> Floats:
        groups, right = self.opens[rows].cumsum(), self._right[rows]
        asked, gradient = (np.arange(len(rows)), self._questions[rows]), np.zeros_like(scores)
        excess = choice_probabilities(scores[asked] + self._costs[rows], groups)
        if right.any():
            # So far above 0 that choosing none gets no share.
            excess[right] -= choice_probabilities(scores[asked][right] + np.float64(100), groups[right])
        gradient[asked] = excess
        return gradient


class _Sparse:
    """Weights under Adagrad. Its first squares hold a rare feature's weight back as `l2` would."""

    def __init__(self, shape: tuple[int, int], restraint: float) -> None:
        self.weights = np.zeros(shape, np.float32)
        self._squares = np.full(shape, restraint**2 + 1e-6, np.float32)

    def step(self, rows: Ints | slice, gradient: Floats) -> None:
        self._squares[rows] = squares = self._squares[rows] + gradient * gradient
        self.weights[rows] -= _SPARSE_RATE * gradient / np.sqrt(squares)


class _Dense:
    """Weights under AdamW, with one mean square for each row."""

    def __init__(self, weights: Floats) -> None:
        self.weights = weights.astype(np.float32)
        self._momentum, self._squares = np.zeros_like(self.weights), np.zeros(len(weights), np.float32)
        self._seen = 0.0

    def step(self, gradient: Floats, rate: float) -> None:
        self._seen += 0.01 * (1 - self._seen)
        self._squares += 0.01 * (
            np.einsum("ij,ij->i", gradient, gradient) / gradient.shape[1] - self._squares
        )
        gradient *= (0.2 * rate / (np.sqrt(self._squares / self._seen) + 1e-6))[:, None]
        self._momentum *= 0.8
        self._momentum += gradient
        self.weights *= 1 - rate * _DECAY
        self.weights -= self._momentum


class _Dropout:
    """Masks cut from one pool, since drawing each anew would take as long as the step itself."""

    def __init__(self, share: float, scale: Floats, random: np.random.Generator) -> None:
        self._pool = ((random.random((2048, len(scale))) >= share) * scale / (1 - share)).astype(np.float32)
        self._random = random

    def __call__(self, rows: int) -> Floats:
        return self._pool[self._random.integers(len(self._pool), size=rows)]


class _Reader:
    """One input's weights. It sees the values standardised."""

    def __init__(self, part: Input, schedule: Schedule, random: np.random.Generator) -> None:
        sample = part.values[random.choice(part.places, 20_000)].astype(np.float32)
        self._input, self.mean = part, sample.mean(0)
        # A wide input would otherwise learn fastest, and memorise the corpus.
        self.scale = min(_FULL_WIDTH / len(self.mean), 1) ** 0.5 / np.maximum(sample.std(0), _LEAST_SPREAD)
        self.dense = _Dense(random.normal(0, 0.3 / len(self.mean) ** 0.5, (len(self.mean), schedule.units)))
        self._dropout = _Dropout(schedule.dropout, self.scale, random)

    def forward(self, rows: Ints) -> Floats:
        distinct, self._places = np.unique(self._input.places[rows], return_inverse=True)
        self._values = self._input.values[distinct].astype(np.float32)
        self._values -= self.mean
        self._values *= self._dropout(len(distinct))
        return (self._values @ self.dense.weights)[self._places]

    def backward(self, gradient: Floats, rate: float) -> None:
        spread = _indicator(self._places[:, None], len(self._values))
        self.dense.step(self._values.T @ (spread.T @ gradient), rate)


def _indicator(columns: Ints, width: int) -> Array:
    """Return the sparse matrix that has ones in each row's `columns`."""
    from scipy.sparse import csr_array

    bounds = np.arange(len(columns) + 1) * columns.shape[1]
    return csr_array((np.ones(columns.size, np.float32), columns.ravel(), bounds), (len(columns), width))


class _Learner:
    def __init__(self, examples: Examples, objective: Objective, schedule: Schedule) -> None:
        self.examples, self.objective, self.random = examples, objective, np.random.default_rng(0)
        labels, restraint = len(objective.labels), _SPARSE_RATE * schedule.epochs * schedule.l2
        self.categorical = _Sparse((len(examples.keys) + 1, labels), restraint)
        self.real = _Sparse((len(examples.real_keys), labels), restraint)
        self.offsets = examples.offsets(objective.labels)
        self.moves = transitions_of(examples.prior, objective.labels) if examples.prior else np.float32(0)
        objective.transitions.weights += self.moves
        self.readers = [_Reader(part, schedule, self.random) for part in examples.inputs]
        self.bias = _Dense(np.zeros((1, schedule.units)))
        outward = self.random.normal(0, 0.5 / schedule.units**0.5, (schedule.units, labels))
        self.outward = _Dense(outward @ objective.sharing)
        self._dropout = _Dropout(schedule.dropout / 2, np.ones(schedule.units), self.random)

    def batches(self) -> Iterator[Ints]:
        """Yield an epoch's rows. Neighbouring units go together, as they read many of the same values."""
        opens = self.objective.opens
        steps = min(int(opens.sum()) // _UNITS_PER_STEP + 1, _MOST_STEPS)
        span = max(len(opens) // (steps * _RUNS_PER_STEP), 1)
        starts = changes(last_marked(opens) // span).nonzero()[0]
        stops = np.append(starts[1:], len(opens))
        for runs in np.array_split(self.random.permutation(len(starts)), min(steps, len(starts))):
            yield ranges(starts[runs], stops[runs])[1]

    def step(self, rows: Ints, rate: float) -> None:
        numbers, reals = self.examples.numbers[rows], self.examples.reals[rows]
        features, places = np.unique(numbers, return_inverse=True)
        present = _indicator(places.reshape(numbers.shape), len(features))
        units = self.bias.weights + sum(reader.forward(rows) for reader in self.readers)
        gate = (units > 0) * self._dropout(len(rows))
        units *= gate
        scores = present @ self.categorical.weights[features] + reals @ self.real.weights + self.offsets[rows]
        gradient = self.objective.gradient(scores + units @ self.outward.weights, rows)
        gradient *= np.abs(gradient) > 1e-7  # tinier ones would make denormal numbers, which are slow
        inner = gradient @ self.outward.weights.T * gate
        gradient = gradient @ self.objective.sharing
        self.categorical.step(features, (present.T @ gradient) * (features > 0)[:, None])
        self.real.step(slice(None), reals.T @ gradient)
        self.outward.step(units.T @ gradient, rate)
        self.bias.step(inner.sum(0, keepdims=True), rate)
        for reader in self.readers:
            reader.backward(inner, rate)

    def crf(self) -> Crf:
        """Return the result, with the standardising folded into the weights."""
        categorical = self.categorical.weights[1:]
        weights = np.concatenate([categorical * (np.abs(categorical) > _NEGLIGIBLE), self.real.weights])
        crf = self.examples.crf(
            self.objective.labels, weights, self.objective.transitions.weights - self.moves
        )
        if not self.readers:
            return crf
        scaled = [reader.dense.weights * reader.scale[:, None] for reader in self.readers]
        inward = np.multiply(*in_steps(np.concatenate(scaled)))
        bias = self.bias.weights[0] - np.concatenate([reader.mean for reader in self.readers]) @ inward
        outward = relabelled(self.outward.weights, self.objective.labels, crf.labels)
        return ProjectedCrf(crf, Projection(inward, bias, np.ascontiguousarray(outward)))


def descend(examples: Examples, objective: Objective, l2: float) -> Crf:
    settings = read_settings(examples.templates.text)
    own = {field.name: settings[field.name] for field in fields(Schedule) if field.name in settings}
    schedule = replace(Schedule(l2), **own)
    learner = _Learner(examples, objective, schedule)
    for epoch in range(schedule.epochs):
        batches = list(learner.batches())
        for at, rows in enumerate(batches):
            learner.step(rows, _DENSE_RATE * (1 - (epoch + at / len(batches)) / schedule.epochs))
    return learner.crf()


def descend_to_labels(examples: Examples, labels: Sequence[str], l2: float) -> Crf:
    lengths = examples.lengths if examples.templates.transitions else np.ones(len(examples), np.int64)
    return descend(examples, Sequences(labels, lengths, examples.prior.labels if examples.prior else ()), l2)
