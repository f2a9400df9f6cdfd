import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from crfcoref.errors import InputError
from crfcoref.formats import ReadOptions, read, write
from crfcoref.review.chains.words import resized, whole_words
from crfcoref.review.journal import review_of
from crfcoref.review.opening import Reviewed


class Editor:
    """Makes the page's requests, naming spans by their words."""

    def __init__(self, corpus, save=None):
        self.api, self._text = Reviewed([corpus], save=save).open(), next(read(corpus)).text

    def span(self, words):
        return [start := self._text.index(words), start + len(words)]

    def __call__(self, name, words=None, to=None, **request):
        place = {"document": "story", "span": words and self.span(words), "target": to and self.span(to)}
        return getattr(self.api, name)(place | request)

    @property
    def result(self):
        return next(read(self.api.journal.path))


def test_a_runner_up_takes_the_pronoun_with_those_and_the_quotation_that_hang_on_it(tagged, chains):
    edit = Editor(tagged)
    edit("choose", "She", choice=1)
    result = edit.result
    assert chains(result) == ["Ida = Ida", "Una = She = she", "it = It"]
    she, it, *_ = result.pronouns
    assert (she.antecedent.text, she.confidence, she.alternatives, she.chain) == ("Una", 1, [], 1)
    assert (it.confidence, it.chain, result.quotations[0].chain) == (0.6, 2, 1)
    assert result.resolved(threshold=0) == result.text


def test_an_untouched_pronoun_keeps_its_replacement(tagged):
    edit = Editor(tagged)
    edit("detach", "She")
    assert "She flew it. “It is mine,” Ida said" in edit.result.resolved()
    assert [(p.anaphoric, p.chain) for p in edit.result.pronouns][::3] == [(False, None), (True, 0)]
    assert edit.result.pronouns[3].antecedent.text == "Ida"


def test_a_chain_that_is_split_leaves_its_name_behind(tagged):
    edit = Editor(tagged)
    edit("move", "Una", "She")
    edit("remove", span=[65, 68])
    edit("split", "Una")
    assert [chain.name for chain in edit.result.chains] == ["Una", None]


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_give_a_sound_document_and_undo_retraces_them(tagged, tmp_path, seed):
    random, edit, states = Random(seed), Editor(tagged), [next(read(tagged))]
    spans = ["Ida", "Una", "She", "It", "she", "kite", "mine", "“It is mine,”"]
    while len(states) < 15:
        name, (words, to) = random.choice(edit.api.changes[:-1]), random.sample(spans, 2)
        try:
            view = edit(name, words, to, quotation=True, choice=1, unit="end", by=random.choice([1, -1]))
        except InputError:
            continue
        states[view["decisions"] :] = [edit.result]
        write(states[-1:], tmp_path / "out.jsonl")
        (again,) = read(tmp_path / "out.jsonl")
        for pronoun in again.pronouns:
            assert not pronoun.antecedent or pronoun.text in [
                m.text for m in again.chains[pronoun.chain].mentions
            ]
    for state in reversed(states[:-1]):
        Editor(tagged)("undo")
        assert replace(edit.result, layout=None) == replace(state, layout=None)


def test_a_review_holds_when_its_texts_are_tagged_anew_but_not_when_they_change(tagged, chains):
    edit = Editor(tagged)
    edit("choose", "She", choice=1)
    before, documents = chains(edit.result), list(read(tagged))
    bare = replace(documents[0], chains=[], pronouns=[], quotations=[], replacements=[])
    write([bare], tagged)
    assert chains(edit.result) == before
    write([replace(bare, text=bare.text + " The end.")], tagged)
    with pytest.raises(InputError, match='has another text for "story"'):
        list(read(review_of(tagged)))


def test_two_mentions_at_one_place_both_outlast_a_correction(tagged, chains):
    story, _ = read(tagged)
    story.chains[1].mentions.insert(0, story.chains[0].mentions[1])
    write([story], tagged)
    edit = Editor(tagged)
    edit("done")
    assert chains(edit.result) == chains(story)


def test_score_and_train_take_only_what_is_done(run, tagged):
    edit, review = Editor(tagged), review_of(tagged)
    edit("choose", "She", choice=1)
    assert "no document is marked as done" in run("train", "coref", review, "-o", "model").err
    edit("done")
    (document,) = read(review, options=ReadOptions(done_only=True))
    assert (document.labelling, document.relations) == ("complete", [])
    assert {pronoun.confidence for pronoun in document.pronouns} == {1}
    for pair in ((review, tagged), (tagged, review)):
        scored = run("score", *pair, "--json")
        assert "1 of 2 documents not marked as done" in scored.err
        assert 0 < json.loads(scored.out)["muc"]["f1"] < 1
    assert len(run("convert", review).out.splitlines()) == 2


def test_agree_compares_the_documents_that_all_have_done(run, tagged):
    ana, ben = (Editor(tagged, Path(f"{name}.review")) for name in ("ana", "ben"))
    ana("choose", "She", choice=1)
    ana("done")
    ben("done")
    ben("done", document="other")
    report = json.loads(run("agree", "ana.review", "ben.review", "--json").out)
    assert [report[name] for name in ("documents", "mentions", "differences", "same_speaker")] == [1, 7, 1, 1]
    assert 'ana: "Ida" at 2 | "Una" at 11 = "She" at 28' in run("agree", "ana.review", "ben.review").out
    assert "only reviews of links" in run("review", "ana.review", "ben.review").err


def test_the_chains_of_a_linked_corpus_are_corrected_on_request(linked):
    api = Reviewed([linked], chains=True).open()
    api.add({"document": "d1", "span": [18, 31]})
    assert [(c.name, c.entity) for c in next(read(review_of(linked))).chains][:2] == [
        ("Ann Lee", "ann"),
        ("the orchestra", None),
    ]


def test_spans_move_by_words_and_by_han_characters():
    text = "O cafe\u0301 de Ana’s 北京"
    assert whole_words(text, (3, 9)) == (2, 10)
    assert [resized(text, (11, 14), 1, by) for by in (1, -1)] == [(11, 15), (11, 14)]
    assert resized(text, (17, 19), 0, 1) == (18, 19)
