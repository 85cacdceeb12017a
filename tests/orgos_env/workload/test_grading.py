from dataclasses import replace

import pytest

from orgos_env.audit import Row, audit
from orgos_env.core import Draw
from orgos_env.workload import Delay, Focus, TakeBreak, Work, WorkloadEnv
from orgos_env.workload.scenarios import LEVELS
from orgos_env.workload.state import WorkloadState


@pytest.mark.parametrize(("deadline", "on_time"), [(4, False), (5, True), (6, True)])
def test_a_deadline_is_judged_at_the_tick_of_completion(staged, deadline, on_time):
    episode = staged({"size": 1.5, "deadline": deadline}, {})
    episode.step(Work(task_id="t1"))
    while not episode.done:
        episode.step(Delay(ticks=50))
    board = episode.state.world.board
    assert (board.finished, board.tick) == ({"t1": 5}, 50)
    assert episode.grade().goals["on time: t1"] is on_time
    assert episode.grade().breakdown["finished"] == 0.5


def test_progress_is_weighted_by_priority(staged):
    episode = staged({"size": 0.1, "priority": "critical"}, {"priority": "low"})
    episode.step(Work(task_id="t1"))
    assert episode.grade().score == pytest.approx(1.5 / 2.2 * 0.6)


@pytest.mark.parametrize(("task", "shown_at"), [({}, 15), ({"deadline": 0}, 6)], ids=["fatigue", "stress"])
def test_wellbeing_falls_after_three_ticks_of_ignored_warning(staged, task, shown_at):
    episode = staged(task, energy=0.99)
    episode.step(Work(task_id="t1"))
    assert episode.step(Delay(ticks=50))["tick"] == shown_at
    episode.step(Delay(ticks=3))
    assert episode.grade().quality == 1
    episode.step(Delay())
    assert episode.grade().breakdown["wellbeing"] == pytest.approx(0.9)
    assert episode.grade().quality == pytest.approx(0.97)


@pytest.mark.parametrize(("pause", "wellbeing"), [(1, 0.9), (2, 1)])
def test_only_a_break_that_ends_the_strain_renews_the_grace(staged, pause, wellbeing):
    episode = staged({}, energy=0.2)
    for action in [Work(task_id="t1"), Delay(ticks=2), *[TakeBreak()] * pause, Work(task_id="t1")]:
        episode.step(action)
    assert episode.grade().breakdown["wellbeing"] == pytest.approx(wellbeing)


def test_burnout_is_for_good_and_fails_an_episode_with_every_task_on_time(staged):
    episode = staged({"type": "code_review", "size": 0.6}, energy=0.5)
    episode.step(Focus(task_id="t1"))
    assert episode.step(Delay(ticks=50))["w1"] == {"status": "burnt_out"}
    assert episode.step(TakeBreak())["error"] == "worker_unavailable"
    episode.step(Focus(task_id="t1", worker_id="w2"))
    grade = episode.grade()
    assert (grade.progress, grade.violations, grade.success) == (1, ("burnout: w1",), False)
    assert grade.score <= 0.3


@pytest.mark.parametrize("difficulty", LEVELS)
def test_under_random_orders_burnout_comes_only_after_more_than_three_ticks_of_warning(episodes, difficulty):
    burnouts = 0
    for episode in episodes(difficulty):
        draw, warned, tired = Draw(episode.key.seed), {}, set()
        while not episode.done:
            result = episode.step(episode.random_action(draw))
            for worker in episode.state.view()["workers"]:
                name = worker["id"]
                if result.get(name, {}).get("status") == "burnt_out":
                    burnouts += 1
                    assert name in tired
                    assert result["tick"] - warned[name] > 3
                if worker["fatigue"] == "high":
                    tired.add(name)
                if worker["fatigue"] == "high" or worker["stress"] == "critical":
                    warned.setdefault(name, episode.state.world.board.tick)
                else:
                    warned.pop(name, None)
    assert burnouts > 20


def test_the_audit_catches_a_grader_that_overlooks_burnout(monkeypatch):
    class Local(WorkloadEnv):
        """No other process can import it, so the audit starts none."""

    grade = WorkloadState.grade
    monkeypatch.setattr(WorkloadState, "grade", lambda state: replace(grade(state), violations=()))
    assert audit(Local, difficulties="medium", episodes=1).rows[Row.RULE] == "fail"
