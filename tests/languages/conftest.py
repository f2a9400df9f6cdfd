import pytest

from crfcoref import Tagger


@pytest.fixture(scope="session")
def pt():
    return Tagger.load("pt")


@pytest.fixture(scope="session")
def zh():
    return Tagger.load("zh")


@pytest.fixture
def chains():
    """Give a document's chains as lists of texts."""
    return lambda document: [[mention.text for mention in chain.mentions] for chain in document.chains]
