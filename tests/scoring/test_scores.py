from dataclasses import replace

import pytest

from crfcoref.document import Chain, Document, Entity, Mention
from crfcoref.errors import InputError
from crfcoref.formats import write
from crfcoref.scoring import Settings, compare, link_errors, score

TEXT = "Mara met Bo. She said it rains. He thanked her."
MARA, BO, SHE, IT, HE, HER = (0, 4), (9, 11), (13, 16), (22, 24), (32, 34), (43, 46)


def document(*chains, id="a", text=TEXT):
    mentions = [[Mention(start, end, text[start:end]) for start, end in sorted(chain)] for chain in chains]
    return Document(text, id, chains=list(map(Chain, mentions)))


KEY = document([MARA, SHE, HER], [BO, HE])
RESPONSE = document([MARA, SHE, IT], [BO, HER])


def test_pronouns_are_judged_for_anaphoricity_antecedent_and_referent():
    scores = score(KEY, RESPONSE)
    assert scores.confusion == (2, 1, 1, 0)
    assert (scores["anaphoricity"]["accuracy"], scores["antecedent"]["accuracy"]) == (2 / 4, 1 / 3)
    assert scores["referent"]["f1"] == pytest.approx(1 / 3)


def test_singletons_count_only_if_asked():
    response = document([MARA, SHE, HER], [BO, HE], [IT])
    assert score(KEY, response)["mentions"]["precision"] == 5 / 6
    assert score(KEY, response, Settings(singletons=False))["conll"]["f1"] == 1


def test_counts_are_summed_over_documents_in_any_order():
    key = [KEY, document([MARA, SHE], id="b")]
    assert score(key, [document(id="b"), KEY])["muc"]["recall"] == 3 / 4


def test_a_response_in_another_format_with_other_spacing_is_aligned(tmp_path):
    write([RESPONSE], tmp_path / "r.conll")
    assert score(KEY, tmp_path / "r.conll").figures == score(KEY, RESPONSE).figures


def test_entities_need_the_right_span_and_type():
    key, response = (
        Document(TEXT, entities=[Entity(*MARA, "Mara", "PER"), Entity(*BO, "Bo", type)])
        for type in ("PER", "ORG")
    )
    assert score(key, response).figures == {"entities": {"recall": 0.5, "precision": 0.5, "f1": 0.5}}


@pytest.mark.parametrize(("mention", "right"), [((13, 15), 1), ((9, 15), 1), ((0, 15), 0)])
def test_a_gap_name_is_not_found_in_a_phrase_about_someone_else(tmp_path, mention, right):
    text = "A son of Sir Bo and Al met. He left."
    header = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
    (tmp_path / "k.tsv").write_text(f"{header}a\t{text}\tHe\t28\tBo\t13\tTRUE\tAl\t20\tFALSE\n")
    assert score(tmp_path / "k.tsv", document([mention, (28, 30)], text=text))["gap"]["f1"] == right


@pytest.mark.parametrize(
    ("responses", "message"),
    [
        ([replace(KEY, id="b")], r'k\.conll:1: the response has no document "a"'),
        ([KEY, replace(KEY, id="b")], r'r\.conll:19: the key has no document "b"'),
        ([KEY, KEY], r'r\.conll:19: the id "a" was already used'),
        (
            [document(text=TEXT.replace("Bo", "Al"))],
            r'r\.conll:4: the response has "Al" where the key has "Bo"',
        ),
        ([document(text=TEXT.replace("met ", ""))], r"r\.conll:3: .*k\.conll:3"),
        ([document(text=TEXT[:-1])], 'no more words where the key has "."'),
    ],
)
def test_other_words_or_documents_are_refused_with_file_and_line(tmp_path, responses, message):
    write([KEY], tmp_path / "k.conll")
    write(responses, tmp_path / "r.conll")
    with pytest.raises(InputError, match=message):
        score(tmp_path / "k.conll", tmp_path / "r.conll")


def test_a_respelled_word_outside_the_keys_mentions_is_reported_and_scored(tmp_path, caplog):
    write([KEY], tmp_path / "k.conll")
    (tmp_path / "r.conll").write_text((tmp_path / "k.conll").read_text().replace("rains", "snowed"))
    assert score(tmp_path / "k.conll", tmp_path / "r.conll")["conll"]["f1"] == 1
    assert "r.conll:10" in caplog.text


def test_another_text_is_refused():
    with pytest.raises(InputError, match=r'has "snows.*where the key has "rains'):
        score(KEY, document(text=TEXT.replace("rains", "snows")))


def test_errors_are_listed_with_kind_distance_and_context():
    errors = link_errors(KEY, RESPONSE)
    assert [
        (e.error, e.antecedent.text, e.mention.text, e.kind, e.distance, e.mention_matched) for e in errors
    ] == [
        ("wrong", "She", "it", "pronoun", 0, False),
        ("missed", "Bo", "He", "pronoun", 2, False),
        ("missed", "She", "her", "pronoun", 1, True),
        ("wrong", "Bo", "her", "pronoun", 2, True),
    ]
    assert errors[2].context == "Mara met Bo. {She} said it rains. He thanked [her]."


def corpus(good, size=40):
    return [replace(KEY if number in good else RESPONSE, id=str(number)) for number in range(size)]


def test_an_interval_holds_the_score_and_narrows_with_more_documents():
    small, large = (score(corpus(range(n), n), corpus(range(0, n, 2), n)) for n in (10, 160))
    (low, high), (near_low, near_high) = small.intervals()["conll"], large.intervals()["conll"]
    assert low < near_low < large["conll"]["f1"] < near_high < high
    assert small.intervals() == small.intervals()


def test_the_paired_test_tells_a_real_gain_from_chance():
    key = corpus(range(40))
    better, even, odd = (score(key, corpus(good)) for good in (range(38), range(0, 40, 2), range(1, 40, 2)))
    gain = compare(better, even)["conll"]
    assert gain.p < 0.01
    assert 0 < gain.interval[0] < gain.difference < gain.interval[1]
    assert compare(odd, even)["conll"].p == 1


def test_the_paired_test_gives_the_exact_probability_on_three_documents():
    key = corpus(range(3), 3)
    assert compare(score(key, key), score(key, corpus([], 3)), 5000)["muc"].p == pytest.approx(
        2 / 8, abs=0.02
    )
