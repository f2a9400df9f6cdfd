import pytest

from crfcoref import Tagger


@pytest.fixture(scope="session")
def english():
    return Tagger.load("en")


@pytest.fixture
def chains(english):
    """The texts of each chain's mentions."""
    return lambda text, **options: [[m.text for m in c.mentions] for c in english(text, **options).chains]
