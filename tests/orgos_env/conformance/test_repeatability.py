"""An episode is a pure function of its key and its calls."""

import pytest

from tests.support.conformance import digests, elsewhere


@pytest.fixture(scope="module")
def expected():
    found = digests()
    assert len(set(found)) == len(found)
    return found


def test_another_process_and_hash_seed_give_the_same_episodes(expected):
    assert elsewhere(digests, hash_seed=1) == expected


def test_64_threads_give_the_same_episodes_as_one_even_on_first_use(expected):
    assert elsewhere(digests, 64, hash_seed=2) == expected
