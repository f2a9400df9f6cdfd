import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora. A test that needs it is skipped without it."""
    if not (folder := os.environ.get("CRFCOREF_CORPORA")):
        pytest.skip("CRFCOREF_CORPORA is not set")
    return Path(folder)
