"""A draw is a pure function of its identity, and is even."""

import random
from collections import Counter

import pytest
from scipy.stats import chisquare

from orgos_env.core import Draw, EpisodeKey


def values(draw):
    return [draw.integer(0, 10**9) for _ in range(4)]


def test_the_same_identity_gives_the_same_values_and_leaves_the_global_state_alone():
    before = random.getstate()
    assert values(Draw("a", 1)) == values(Draw("a", 1))
    assert random.getstate() == before


def test_neighbouring_identities_share_nothing():
    identities = [("a", 1), ("a", 2), ("a", "1"), ("a1",), (1, "a"), ("a", 1, ""), ("\ud800",)]
    drawn = [value for identity in identities for value in values(Draw(*identity))]
    assert len(set(drawn)) == len(drawn)


def test_a_stream_does_not_depend_on_what_its_parent_has_drawn():
    used = Draw("a")
    parents = values(used)
    assert values(used.stream("x")) == values(Draw("a").stream("x"))
    assert values(used.stream("x")) not in (parents, values(used.stream("y")))


def test_each_part_of_a_key_but_the_simulators_name_changes_the_draw():
    key = EpisodeKey("env", "task", "easy", "train", 1)
    assert values(key._replace(env="subclass").draw()) == values(key.draw())
    for change in [{"task": "other"}, {"difficulty": "hard"}, {"split": "test"}, {"seed": 2}]:
        assert values(key._replace(**change).draw()) != values(key.draw())


@pytest.mark.parametrize(
    "one_of_six",
    [
        lambda draw: draw.integer(1, 6),
        lambda draw: int(draw.uniform(1, 7)),
        lambda draw: draw.choice(range(1, 7)),
        lambda draw: draw.choices(range(1, 7), 3)[2],
        lambda draw: draw.sample(range(1, 7), 2)[1],
        lambda draw: draw.sample(range(1, 7), 5)[0],
        lambda draw: draw.shuffled(range(1, 7))[0],
    ],
)
def test_every_outcome_is_equally_likely(one_of_six):
    draw = Draw("dice")
    counts = Counter(one_of_six(draw) for _ in range(3000))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("count", [0, 1, 5, 6, 10])
def test_a_sample_has_no_repeats(count):
    for seed in range(50):
        sample = Draw(seed).sample(range(10), count)
        assert len(sample) == len(set(sample)) == count


def test_an_impossible_draw_raises():
    with pytest.raises(ValueError, match="Cannot draw 3 of 2"):
        Draw().sample("ab", 3)
    with pytest.raises(ValueError, match="No integer"):
        Draw().integer(2, 1)
