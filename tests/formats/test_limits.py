import gzip

import pytest

from crfcoref.errors import InputError
from crfcoref.formats import read, write
from crfcoref.limits import DEEPEST_NESTING, LONGEST_DOCUMENT

NESTED = {
    "a.jsonl": lambda depth: '{"text": "a", "x": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}",
    "a.ptb": lambda depth: "(S " * depth + "a" + ")" * depth,
    "a.conll": lambda depth: (
        "#begin document (a)\n"
        + "".join([f"a 0 0 x ({n}\n" for n in range(depth)] + [f"a 0 0 x {n})\n" for n in range(depth)])
        + "#end document"
    ),
}


@pytest.mark.parametrize("name", NESTED)
def test_nesting_is_taken_up_to_the_limit_and_no_further(read_text, tmp_path, name):
    documents = read_text(name, NESTED[name](DEEPEST_NESTING))
    write(documents, tmp_path / "out.jsonl")
    assert next(read(tmp_path / "out.jsonl")).text == documents[0].text
    for depth in (DEEPEST_NESTING + 1, 5000):
        with pytest.raises(InputError, match=rf"{name}:\d+: .* more than {DEEPEST_NESTING} deep"):
            read_text(name, NESTED[name](depth))


def test_a_text_past_the_limit_is_refused_without_reading_to_its_end(read_text):
    endless = gzip.compress(b" " * 1_000_000) * (LONGEST_DOCUMENT // 1_000_000 + 2) + b"never reached"
    with pytest.raises(InputError, match=r"a\.txt\.gz: the document has more than 20,000,000 characters"):
        read_text("a.txt.gz", endless)
