import os

import pytest
from hypothesis import HealthCheck, settings

from pyweka_ps import load_dataset

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Only the tests of sentence encoders use one, and they undo this.
os.environ["PYWEKA_PS_EMBEDDINGS"] = "none"
pytest.register_assert_rewrite("helpers")


@pytest.fixture(scope="session")
def sample():
    return load_dataset("sample")


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="data.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write_file


@pytest.fixture
def with_encoder(monkeypatch):
    """Lets "auto" mean the default encoder, and returns its folder."""
    from helpers import encoder_folder

    monkeypatch.delenv("PYWEKA_PS_EMBEDDINGS")
    return encoder_folder()
