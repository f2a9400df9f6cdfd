import pytest

from crfcoref import Linker


@pytest.fixture(scope="session")
def linker():
    return Linker()
