import pytest


@pytest.fixture(autouse=True, scope="module")
def _silence_trl():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRL_EXPERIMENTAL_SILENCE", "1")
        yield


@pytest.fixture
def without_report(monkeypatch):
    """Drawing the figures takes longer than a brief run does."""
    monkeypatch.setattr("tool_envs.training.pipeline.write_report", lambda paths, out: None)
