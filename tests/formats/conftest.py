import pytest

from crfcoref.formats import ReadOptions, read


@pytest.fixture
def read_text(tmp_path):
    """Save text under a name, and read it back as documents."""

    def save_and_read(name, text, format=None, **options):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(read(path, format, ReadOptions(**options)))

    return save_and_read
