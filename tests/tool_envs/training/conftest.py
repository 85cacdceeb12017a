import gc

import pytest


@pytest.fixture(autouse=True, scope="module")
def _silence_trl():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRL_EXPERIMENTAL_SILENCE", "1")
        yield


@pytest.fixture(autouse=True, scope="module")
def _cheap_collections():
    """A run collects garbage before each load, which would walk all of the libraries' objects."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture
def without_report(monkeypatch):
    """Drawing the figures takes longer than a brief run does."""
    monkeypatch.setattr("tool_envs.training.pipeline.write_report", lambda paths, out: None)


@pytest.fixture
def small_samples(monkeypatch):
    """Half of a brief run goes on the episodes that size its budget and fit its tokenizer."""
    monkeypatch.setattr("tool_envs.training.budget.SAMPLE", 8)
    monkeypatch.setattr("tool_envs.training.episodes.SAMPLE", 8)
    monkeypatch.setattr("tool_envs.training.pipeline._TOKENIZER_EPISODES", (32, 32))
