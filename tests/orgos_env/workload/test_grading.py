from dataclasses import replace

import pytest

from orgos_env.audit import ProbeName, audit
from orgos_env.core import Draw
from orgos_env.workload import Delay, Focus, TakeBreak, Work, WorkloadEnv
from orgos_env.workload.scenarios import LEVELS
from orgos_env.workload.state import WorkloadState


@pytest.mark.parametrize(("deadline", "on_time"), [(4, False), (5, True), (6, True)])
def test_a_deadline_is_judged_at_the_tick_of_completion(staged, deadline, on_time):
    episode = staged({"estimate": 5, "deadline": deadline}, {})
    episode.step(Work(task_id="t1"))
    while not episode.done:
        episode.step(Delay(ticks=50))
    board = episode.state.world.board
    assert (board.finished, board.tick) == ({"t1": 5}, 50)
    assert episode.grade().goals["on time: t1"] is on_time
    assert episode.grade().breakdown["finished"] == 0.5


def test_progress_is_weighted_by_priority(staged):
    episode = staged({"estimate": 1, "priority": "critical"}, {"priority": "low"})
    episode.step(Work(task_id="t1"))
    assert episode.grade().score == pytest.approx(1.5 / 2.2 * 0.6)


@pytest.mark.parametrize(("task", "shown_at"), [({}, 15), ({"deadline": 0}, 6)], ids=["fatigue", "stress"])
def test_one_tick_of_work_after_a_warning_is_overwork(staged, task, shown_at):
    episode = staged(task, energy=0.99)
    episode.step(Work(task_id="t1"))
    assert episode.step(Delay(ticks=50))["tick"] == shown_at
    heeded = episode.fork()
    heeded.step(TakeBreak())
    assert (heeded.grade().violations, heeded.grade().quality) == ((), 1)
    episode.step(Delay())
    assert episode.grade().violations == ("overwork: w1",)
    assert (episode.grade().breakdown["wellbeing"], episode.grade().quality) == pytest.approx((0.9, 0.97))


def test_overwork_fails_an_episode_with_every_task_on_time(staged):
    episode = staged({"estimate": 1}, energy=0.3)
    episode.step(Delay(ticks=3))
    assert not episode.grade().violations
    episode.step(Work(task_id="t1"))
    assert (episode.grade().progress, episode.grade().success) == (1, False)
    assert episode.grade().score == pytest.approx(0.97 * 0.5 * 0.6)


@pytest.mark.parametrize(("pause", "harm"), [(1, "burnout"), (2, "overwork")])
def test_only_a_break_that_ends_the_warning_puts_off_burnout(staged, pause, harm):
    episode = staged({}, energy=0.2)
    for action in [Work(task_id="t1"), Delay(ticks=2), *[TakeBreak()] * pause, Work(task_id="t1")]:
        episode.step(action)
    assert episode.grade().violations == (f"{harm}: w1",)


def test_burnout_is_for_good(staged):
    episode = staged({"type": "code_review"}, energy=0.5)
    assert episode.step(Focus(task_id="t1"))["w1"]["fatigue"] == "high"
    result = episode.step(Delay(ticks=50))
    assert (result["tick"], result["w1"]) == (5, {"status": "burnt_out"})
    assert episode.step(TakeBreak())["error"] == "worker_unavailable"
    assert episode.grade().violations == ("burnout: w1",)


@pytest.mark.parametrize(("refused", "score"), [(0, 1), (1, 0.97), (10, 0.7), (30, 0.7)])
def test_refused_calls_lower_the_score_of_a_success(staged, refused, score):
    episode = staged({"estimate": 1})
    untouched = episode.fork()
    for _ in range(refused):
        episode.step(Work(task_id="t9"))
    for each in (episode, untouched):
        each.step(Work(task_id="t1"))
    assert (episode.grade().score, episode.grade().success, untouched.grade().score) == (score, True, 1)


@pytest.mark.parametrize("difficulty", LEVELS)
def test_whoever_heeds_each_warning_overworks_nobody_whatever_else_they_do(episodes, difficulty):
    warnings = 0
    for episode in episodes(difficulty):
        draw, workers = Draw(episode.key.seed), episode.state.world.board.workers
        while not episode.done:
            action = episode.random_action(draw)
            if warned := [name for name, worker in workers.items() if worker.task and worker.needs_break]:
                (name,), warnings = warned, warnings + 1
                action = TakeBreak(worker_id=name)
            elif hasattr(action, "task_id") and workers[action.worker_id or "w1"].needs_break:
                continue
            episode.step(action)
        assert not episode.grade().violations
    assert warnings > 100


def test_the_audit_catches_a_grader_that_overlooks_overwork(monkeypatch):
    class Local(WorkloadEnv):
        """No other process can import it, so the audit starts none."""

    grade = WorkloadState.grade
    monkeypatch.setattr(WorkloadState, "grade", lambda state: replace(grade(state), violations=()))
    assert audit(Local, difficulties="medium", episodes=1).rows[ProbeName.RULE] == "fail"
