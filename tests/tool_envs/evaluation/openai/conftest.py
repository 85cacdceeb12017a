import time

import pytest

from tests.support.served import KEY


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The pauses between retries, which are noted instead of waited for."""
    noted = []
    monkeypatch.setattr(time, "sleep", noted.append)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    return noted
