import pytest

import graphkin as gk


@pytest.fixture(scope="session")
def soccer():
    return gk.Concepts.read("example:soccerbots-concepts.yaml")


@pytest.fixture
def read(tmp_path):
    """Concepts from a file with the given name and content."""

    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return gk.Concepts.read(tmp_path / name, **options)

    return read
