import json

import pytest

from crfcoref.errors import InputError
from crfcoref.formats.json import lines as jsonl


def test_named_fields_are_used_and_the_others_pass_through(read_text):
    line = '{"key": 7, "body": "Hi.", "id": "other", "tags": [1]}'
    (document,) = read_text("a.jsonl", line, text_field="body", id_field="key")
    written = json.loads(jsonl.render(document, 1))
    assert [written[name] for name in ("id", "text", "key", "input_id", "tags")] == [
        7,
        "Hi.",
        7,
        "other",
        [1],
    ]


def test_a_line_without_an_id_is_known_by_its_place(read_text):
    assert read_text("a.jsonl", '\n{"text": ""}')[0].id.endswith("a.jsonl:2")


def test_a_users_field_with_one_of_our_names_is_kept_apart(read_text):
    (document,) = read_text("a.jsonl", '{"text": "Hi.", "entities": ["x"]}', foreign_fields=True)
    written = json.loads(jsonl.render(document, 1))
    assert (written["entities"], written["input_entities"]) == ([], ["x"])


def test_unicode_line_separators_do_not_split_a_line(read_text):
    (document,) = read_text("a.jsonl", '{"text": "a\u2028b"}')
    (line,) = jsonl.render(document, 1).splitlines()
    assert json.loads(line)["text"] == "a\u2028b"


def test_a_neural_resolvers_prediction_wins_over_its_gold_clusters(read_text):
    record = {"doc_key": "a_0", "sentences": [["Al", "ran"], ["He", "won"]], "clusters": [[[0, 0], [1, 1]]]}
    (document,) = read_text("a.jsonl", json.dumps(record | {"predicted_clusters": [[[0, 0], [2, 2]]]}))
    assert [mention.text for mention in document.chains[0].mentions] == ["Al", "He"]
    assert not document.fields


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "a"', "not valid JSON"),
        ("[1]", "must hold an object"),
        ('{"txt": "a"}', 'no field "text". Did you mean "txt"'),
        ('{"text": null}', "should be a string"),
        ('{"text": "a", "chains": [{"mentions": [{"start": 0, "end": 2}]}]}', "not within the text"),
        ('{"text": "ab", "chains": [{"mentions": [{"start": 0, "end": 1, "text": "b"}]}]}', 'has "a"'),
        ('{"text": "a", "pronouns": [{"start": 0, "end": 1, "chain": 0}]}', "no chain 0"),
        ('{"text": "a", "tokens": {"words": ["a"], "starts": [0], "ends": []}}', '"ends"'),
        ('{"sentences": [["a"]], "clusters": [[[0, 1]]]}', "of the 1 tokens"),
        ('{"sentences": [["a"]], "speakers": [[]]}', "one name for each word"),
    ],
)
def test_a_fault_is_named_with_its_line(read_text, line, message):
    with pytest.raises(InputError, match=rf"a\.jsonl:2: .*{message}"):
        read_text("a.jsonl", '{"text": "fine"}\n' + line)


def test_a_json_file_is_not_taken_for_plain_text(read_text):
    assert read_text("a.json", '{"text": "Hi."}')[0].text == "Hi."
    with pytest.raises(InputError, match="each line must hold an object"):
        read_text("a.json", '[{"text": "Hi."}]')
