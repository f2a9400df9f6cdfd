import multiprocessing
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import count, islice

import pytest

from crfcoref import CrfcorefError, Document, Tagger, limits
from crfcoref import tagger as tagger_module
from crfcoref.errors import InputError, ModelError
from crfcoref.formats.json import lines as jsonl
from crfcoref.jobs import batches
from crfcoref.model import SHIPPED
from crfcoref.pipeline import Pipeline

TEXTS = [f"Mara sold {count} bikes because she was poor. Tom thanked her." for count in range(2, 14)]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 200)


def lines(documents):
    return [jsonl.render(document, 1, with_tokens=True) for document in documents]


def test_texts_token_lists_and_documents_may_share_a_stream(tagger):
    items = ["Mara sold her bike.", [["Mara", "sold", "her", "old bike"], []], "", Document("Hi.", "a")]
    raw, listed, empty, named = tagger.pipe(items)
    assert raw.resolved() == "Mara sold Mara's bike."
    assert listed.tokens.words == ["Mara", "sold", "her", "old bike"]
    assert (empty.chains, empty.pronouns, empty.sentences, named.id) == ([], [], [], "a")


def test_a_stream_is_read_only_as_far_as_it_is_needed(tagger):
    numbers = count()
    list(islice(tagger.pipe(f"Text {number}." for number in numbers), 3))
    assert next(numbers) < 20


def test_a_context_comes_back_itself_with_its_text(tagger):
    contexts = [object() for _ in TEXTS]
    results = tagger.pipe(zip(TEXTS, contexts, strict=True), as_tuples=True)
    assert [(document.text, context) for document, context in results] == list(
        zip(TEXTS, contexts, strict=True)
    )


def test_threads_share_a_tagger_and_give_the_same_results(tagger):
    with ThreadPoolExecutor(4) as pool:
        assert lines(Tagger.load().pipe(TEXTS, executor=pool)) == lines(tagger.pipe(TEXTS))


def test_a_new_process_gives_the_same_results_and_never_sees_the_context(tagger):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        results = list(tagger.pipe(((text, lambda: 0) for text in TEXTS), as_tuples=True, executor=pool))
    assert lines(document for document, _ in results) == lines(tagger.pipe(TEXTS))


def test_a_dask_cluster_gives_the_same_results(tagger):
    distributed = pytest.importorskip("distributed")
    settings = {
        "n_workers": 1,
        "threads_per_worker": 2,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**settings) as cluster, distributed.Client(cluster) as client:
        assert lines(tagger.pipe(TEXTS, executor=client.get_executor())) == lines(tagger.pipe(TEXTS))


def test_a_loaded_tagger_travels_without_its_weights_and_keeps_its_settings():
    data = pickle.dumps(Tagger.load(stages=["coref"], linker="sieve"))
    tagger_module._loaded.clear()
    pipeline = pickle.loads(data).pipeline
    assert (len(data) < 1000, pipeline.linker.__name__, pipeline.discourse) == (True, "Sieve", False)


def test_a_tagger_of_a_model_in_memory_travels_whole(tagger):
    expected = lines([tagger(TEXTS[0])])
    assert lines([pickle.loads(pickle.dumps(Tagger(tagger.model)))(TEXTS[0])]) == expected


def test_a_worker_refuses_a_model_that_changed_after_it_was_loaded(tmp_path):
    folder = shutil.copytree(SHIPPED / "en", tmp_path / "model")
    data = pickle.dumps(Tagger.load(folder))
    tagger_module._loaded.clear()
    with (folder / "card.json").open("a") as card:
        card.write("\n")
    with pytest.raises(ModelError, match="not the one that this tagger was loaded with"):
        pickle.loads(data)


def test_a_bad_item_is_named_after_the_good_ones_before_it(tagger):
    results = tagger.pipe(["Fine.", float("nan"), "Unseen."])
    assert next(results).text == "Fine."
    with pytest.raises(InputError, match=r"item 2: expected a string.* not float nan"):
        next(results)


def test_on_error_takes_the_culprit_and_its_batch_is_kept(tagger, monkeypatch):
    def run(pipeline, documents, options, run=Pipeline.run):
        return (
            1 / 0 if any(document.id == "b" for document in documents) else run(pipeline, documents, options)
        )

    monkeypatch.setattr(Pipeline, "run", run)
    errors = []
    kept = tagger.pipe([Document("Hi.", id) for id in "abc"], on_error=errors.append)
    assert [document.id for document in kept] == ["a", "c"]
    assert [str(error).partition(":")[0] for error in errors] == ['document "b"']


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda tagger: tagger("a" * (limits.LONGEST_DOCUMENT + 1)), "20,000,000 characters"),
        (lambda tagger: tagger([["a"] * (limits.LONGEST_GIVEN_SENTENCE + 1)]), "the limit is 10,000"),
        (lambda tagger: tagger(["Mara", "left"]), "list of sentences"),
        (lambda tagger: tagger.pipe("One text."), "call the tagger itself"),
        (lambda tagger: list(tagger.pipe(["ab"], as_tuples=True)), "needs pairs"),
        (lambda tagger: tagger("Hi.", syntax="given"), "no tags and dependency trees"),
        (lambda tagger: Tagger(tagger.model, stages=["coreff"]), 'Did you mean "coref"'),
    ],
)
def test_a_mistake_is_explained(tagger, call, message):
    with pytest.raises(CrfcorefError, match=message):
        call(tagger)
