import json
import re

import pytest

from orgos_env.core import Draw
from orgos_env.workload.briefing import wording_of
from orgos_env.workload.reports import read_report
from orgos_env.workload.scenarios import LEVELS


@pytest.mark.parametrize("split", ["train", "transfer"])
@pytest.mark.parametrize("difficulty", LEVELS)
def test_the_briefing_and_the_results_tell_all_that_is_on_the_board(episodes, difficulty, split):
    for episode in episodes(difficulty, split, count=15):
        given, draw = episode.state.given, Draw(episode.key.seed)
        board = given.board()
        while not episode.done:
            episode.step(episode.random_action(draw))
            read_report(board, json.loads(episode.trace[-1].message), given.terms)
            assert board == episode.state.world.board


@pytest.mark.parametrize("split", ["train", "transfer"])
def test_the_briefing_holds_all_that_the_reference_is_given(episodes, split):
    for episode in episodes("expert", split, count=5):
        lines = {line[:2]: set(re.findall(r"\w+", line)) for line in episode.state.briefing.splitlines()}
        for worker in episode.state.given.workers:
            assert {worker.expertise, worker.fatigue, worker.stress} <= lines[worker.id]
        for job in episode.state.given.jobs:
            assert {job.type, job.priority, str(job.estimate), str(job.deadline), *job.after} <= lines[job.id]


def test_energy_and_stress_are_never_shown_as_numbers(episodes):
    for episode in episodes("expert", count=5):
        episode.play(episode.reference())
        shown = [step.message for step in episode.trace] + [json.dumps(episode.state.view())]
        assert not re.search(r"\d\.\d", " ".join(shown))


def test_transfer_shares_no_field_name_and_no_phrase_with_train(episodes):
    def keys_and_phrases(split):
        text = " ".join(one.play(one.reference()).render() for one in episodes("hard", split, count=5))
        results = " ".join(line for line in text.splitlines() if line.startswith("{"))
        words = re.findall(r"[a-z]+", wording_of(split).page.lower())
        return set(re.findall(r'"([a-z_]+)":', results)), set(
            zip(words, words[1:], words[2:], words[3:], strict=False)
        )

    assert set(wording_of("train").terms).isdisjoint(wording_of("transfer").terms)
    for usual, novel in zip(keys_and_phrases("train"), keys_and_phrases("transfer"), strict=True):
        assert len(novel) > 10
        assert usual.isdisjoint(novel)
