import threading
from dataclasses import replace

import numpy as np
import pytest

from crfcoref.arrays import counts_before
from crfcoref.document import Document
from crfcoref.encoder.keeping import keeping_encodings
from crfcoref.encoder.settings import Settings
from crfcoref.encoder.windows import Window, condense, spans_of_windows
from crfcoref.syntax.pipeline import segment
from crfcoref.syntax.words import Words
from crfcoref.workload import Workload

Runner = pytest.importorskip("crfcoref.encoder.runner").Runner

SHORT = "Mara sold her bike, because it was old."
LONG = " ".join(f"Then she sold the bike for {price} pounds, and it was gone." for price in range(60))


def words_of(model, *texts):
    return Words(segment([Document(text) for text in texts], model))


def everything(words, first=0):
    rows = np.arange(first, words.size)
    return np.hstack([words.vector(rows[5:]), words.attention(rows[5:], rows[:-5])])


@pytest.fixture
def windows(monkeypatch):
    """The windows that the encoder has run on."""
    seen, encode = [], Runner.encode
    monkeypatch.setattr(
        Runner, "encode", lambda runner, group, **how: seen.extend(group) or encode(runner, group, **how)
    )
    return seen


@pytest.mark.parametrize("settings", [Settings(), Settings.of_new_model(3, 512)])
@pytest.mark.parametrize("size", [1, 90, 95, 2000])
def test_windows_answer_for_every_token_once_with_context_on_both_sides(size, settings):
    bounds = counts_before(np.random.default_rng(size).integers(1, 9, size + 7))
    spans = list(spans_of_windows(bounds, 7, size + 7, settings))
    assert [token for _, own in spans for token in range(own.start, own.stop)] == list(range(7, size + 7))
    for read, own in spans:
        assert bounds[read.stop] - bounds[read.start] <= settings.window - 2
        assert read.start == 7 or bounds[own.start] - bounds[read.start] > settings.before - 8
        assert read.stop == size + 7 or bounds[read.stop] - bounds[own.stop] > settings.after - 8


def test_attention_is_averaged_over_a_word_and_summed_over_its_partner():
    attention = np.random.default_rng(0).dirichlet(np.ones(7), (1, 7)).astype(np.float32)
    window = Window(np.arange(5), np.array([2, 3]), np.array([1, 1]), np.array([0, 0]), np.array([0, 1]))
    encoded = condense(window, np.ones((7, 4), np.float32), [attention])
    assert (encoded.tokens.tolist(), encoded.offsets.tolist()) == ([1], [-1])
    wanted = [attention[0, 3:6, 1:3].sum() / 3, attention[0, 1:3, 3:6].sum() / 2]
    assert encoded.attention.ravel() / 255 == pytest.approx(np.sqrt(wanted), abs=0.003)


def test_a_pair_reads_the_same_from_either_side_and_not_at_all_from_afar(model):
    words = words_of(model, LONG)
    she, bike, last = np.array([[14], [4], [words.size - 2]])
    there, back = words.attention(she, bike).reshape(2, -1)
    assert there.any()
    assert words.attention(bike, she).tolist() == [[*back, *there]]
    assert not words.attention(last, bike).any()


def test_a_text_is_encoded_alike_in_any_batch(model):
    alone, together = words_of(model, LONG), words_of(model, SHORT, "", LONG)
    assert (everything(alone) == everything(together, together.size - alone.size)).all()


def test_short_texts_that_go_together_are_encoded_as_if_alone(model, monkeypatch):
    from crfcoref.encoder.runner import runner_of

    monkeypatch.setattr("crfcoref.encoder.runner._WORTH_CUTTING", 0)
    alone = everything(words_of(model, SHORT))
    assert "_layers" not in vars(runner_of(model.encoder))
    together = words_of(model, "It broke.", LONG, "She sold it!", "?", "Mara left.", SHORT)
    assert (everything(together, together.size - len(alone) - 5) == alone).all()
    assert "_layers" in vars(runner_of(model.encoder))


def test_a_long_text_takes_idle_workers_cores_and_reports_its_progress(model, monkeypatch):
    alone, threads, encode = everything(words_of(model, LONG)), set(), Runner.encode
    monkeypatch.setattr(
        Runner, "encode", lambda *given, **how: threads.add(threading.get_ident()) or encode(*given, **how)
    )
    workload = Workload()
    workload.share([1, 0, 0], [0, 0, 0])
    monkeypatch.setattr("crfcoref.encoder.encoding.WORKLOAD", workload)
    assert (everything(words_of(model, LONG)) == alone).all()
    assert threads - {threading.get_ident()}
    assert workload.characters() == len(LONG)


def test_attention_that_was_not_expected_is_still_right(model):
    unexpecting = replace(model, encoder=replace(model.encoder, attending=False))
    assert (everything(words_of(unexpecting, LONG)) == everything(words_of(model, LONG))).all()


def test_a_part_of_a_batch_reads_its_own_tokens(model):
    words = words_of(model, LONG)
    part = Words(list(words.segments.parts(100))[-1])
    assert (everything(part) == everything(words, words.size - part.size)).all()


@pytest.mark.parametrize("text", ["?", "x", "\u200b \x00 a", "\ud800 it", "[SEP] " + "z" * 5000, "! " * 900])
def test_odd_text_gets_a_vector_for_every_token(model, text):
    words = words_of(model, text)
    assert words.vector(np.arange(words.size)).any(1).all()


def test_the_encoder_runs_once_a_window_and_only_when_asked(model, windows):
    words = words_of(model, LONG)
    assert not windows
    everything(words), everything(words)
    assert sum(len(window.own) for window in windows) == words.size


def test_training_keeps_encodings_and_tagging_does_not(model, windows, cache):
    fresh = everything(words_of(model, SHORT))
    assert not list(cache.glob("encodings*"))
    with keeping_encodings():
        for _ in range(2):
            assert (everything(words_of(model, SHORT)) == fresh).all()
    assert len(windows) == 2


def test_a_kept_encoding_that_is_cut_short_is_made_again(model, cache):
    with keeping_encodings():
        fresh = everything(words_of(model, SHORT))
        (path,) = cache.glob("encodings*/*/*")
        path.write_bytes(path.read_bytes()[:-9])
        assert (everything(words_of(model, SHORT)) == fresh).all()
