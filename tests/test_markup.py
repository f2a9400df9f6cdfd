import pytest

from crfcoref.markup import verbatim_spans


def protects(text, word="his"):
    at = text.index(word)
    return any(start <= at < end for start, end in verbatim_spans(text))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "Run:\n```python\nhis = 1\n```\nShe ran.",
        "Run:\n\n````\n```\nhis\n````\n\nShe ran.",
        "Run:\n~~~\n\nhis\n~~~\nShe ran.",
        "1. Run:\n   ```\n   his\n   ```\nShe ran.",
        "> ```\n> his\n> ```\nShe ran.",
        "She ran:\n```\nhis code was cut off",
        "Run:\n\n    take his word.\n\nShe ran.",
        "- Run:\n\n      his\n\nShe ran.",
        "Call `his` or ``a ` b``. She ran.",
        "Call ``a ` his``. She ran `fast`.",
        "[She ran](docs/his_(old).md) home.",
        '![She ran](a.png "his photo")',
        "[She ran][his]",
        "She ran to [his page].\n\n[his page]: /a",
        "See https://example.org/his/page. She ran.",
        'See <a title="his page">She ran</a>.',
        "<code>his</code> She ran.",
        "<!-- his note --> She ran.",
        "---\ntitle: his day\n---\nShe ran.",
    ],
)
def test_code_and_link_targets_are_verbatim_and_the_prose_around_them_is_not(text, ending):
    text = text.replace("\n", ending)
    assert (protects(text), protects(text, "She")) == (True, False)


@pytest.mark.parametrize(
    "text",
    [
        "`Stop,' said his aunt, `now.'",
        "``Stop,'' said his aunt. ``Now.''",
        "One ` here.\n\nAnd his other` there.",
        "Tom ran.\n\n~~~\n\nSo did his dog.",
        "Title\n\n    Tom ran.\n\n    So did his dog.",
        "- Tom ran.\n\n    So did his dog.",
        "If a <b and his c> d.",
        "[his page](https://example.org)",
        "[^1]: his note is long.",
    ],
)
def test_prose_that_looks_a_little_like_markup_is_not_verbatim(text):
    assert not protects(text)
