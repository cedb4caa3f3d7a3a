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
# Two test processes share two cores, so an idle thread must not spin.
os.environ |= {"OMP_WAIT_POLICY": "passive", "OPENBLAS_THREAD_TIMEOUT": "4"}
pytest.register_assert_rewrite("helpers")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run the slow tests too")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not item.config.getoption("--slow"):
        pytest.skip("slow; give --slow")


@pytest.fixture(autouse=True, scope="session")
def short_lived_java():
    """For the Java programs that the product starts from a test's own process."""
    from helpers import SHORT_LIVED

    os.environ["JDK_JAVA_OPTIONS"] = " ".join(SHORT_LIVED)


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


@pytest.fixture
def weka_of_stored_studies():
    """A study names its Weka in each row, and runs the folds of another Weka again."""
    from helpers import require

    from pyweka_ps.bridge import weka_version

    require(weka_version() == "3.9.7", "the stored studies were run with Weka 3.9.7")
