import pytest

from orgos_env.workload import Delay, Focus, TakeBreak, Work
from orgos_env.workload.planner import next_order
from orgos_env.workload.reports import read_report
from orgos_env.workload.scenarios import LEVELS


def following(episode, choose):
    """Play a policy that sees only the briefing's data and the results."""
    given = episode.state.given
    board = given.board()
    while not episode.done:
        read_report(board, episode.step(choose(board)), given.terms)
    return episode.grade()


@pytest.mark.parametrize(
    ("difficulty", "tasks", "dependencies", "ticks", "setbacks", "keys"),
    [
        ("easy", 4, 0, 50, 4, {"advice", "rest"}),
        ("medium", 5, 0, 50, 5, {"advice"}),
        ("hard", 8, 3, 60, 6, {"advice", "new"}),
        ("expert", 10, 6, 60, 6, {"new", "moved", "away"}),
    ],
)
def test_each_difficulty_has_its_size_and_its_surprises(
    episodes, difficulty, tasks, dependencies, ticks, setbacks, keys
):
    seen = set()
    for episode in episodes(difficulty):
        scenario = episode.state.world.scenario
        assert (len(scenario.jobs), scenario.horizon, episode.state.step_limit) == (tasks, ticks, 150)
        assert sum(len(job.after) for job in scenario.jobs.values()) == dependencies
        assert all(6 <= job.estimate <= 12 for job in scenario.jobs.values())
        kinds = [setback.raises for setback in scenario.setbacks.values()]
        assert (len(kinds), min(map(kinds.count, ("fatigue", "stress")))) == (setbacks, setbacks // 2)
        assert all(0.5 <= energy <= 1 for energy in scenario.energies.values())
        assert all(job.deadline <= ticks for job in episode.state.given.jobs)
        text = episode.play(episode.reference()).render()
        seen |= {key for key in ("advice", "rest", "new", "moved", "away") if f'"{key}"' in text}
    assert seen == keys


@pytest.mark.parametrize("split", ["train", "test", "transfer"])
@pytest.mark.parametrize("difficulty", LEVELS)
def test_the_reference_finishes_each_task_a_few_ticks_early(episodes, difficulty, split):
    for episode in episodes(difficulty, split):
        grade = episode.play(episode.reference()).grade()
        board = episode.state.world.board
        assert (grade.score, grade.success, grade.errors, episode.terminated) == (1, True, {}, True)
        early = {job.deadline - board.finished[name] for name, job in board.jobs.items()}
        assert early <= ({2, 3} if difficulty in ("easy", "medium") else {3, 4})


def test_the_reference_uses_every_operation(episodes):
    played = [episode.play(episode.reference()) for episode in episodes("hard")]
    assert {step.action.operation for one in played for step in one.trace} == set(played[0].simulator.catalog)


@pytest.mark.parametrize("order", [Work, Focus])
@pytest.mark.parametrize("difficulty", LEVELS)
def test_never_resting_fails(episodes, difficulty, order):
    def never_rest(board):
        idle = [worker for worker in board.workers.values() if worker.status == "idle"]
        if not (idle and board.waiting()):
            return Delay(ticks=20)
        job = min(board.waiting(), key=lambda job: job.deadline)
        return order(task_id=job.id, worker_id=max(idle, key=lambda one: one.expertise == job.type).id)

    grades = [following(episode, never_rest) for episode in episodes(difficulty)]
    assert not any(grade.success for grade in grades)
    assert any(grade.progress for grade in grades)


@pytest.mark.parametrize("margin", [4, 99], ids=["focusing when short of time", "always focusing"])
@pytest.mark.parametrize("difficulty", LEVELS)
def test_a_plan_unlike_the_references_can_meet_the_deadlines(episodes, difficulty, margin):
    def plan(board):
        workers = board.workers.values()
        if tired := [one for one in workers if one.needs_break and (one.task or one.status == "idle")]:
            return TakeBreak(worker_id=max(tired, key=lambda one: bool(one.task)).id)
        free = [worker for worker in workers if worker.status in ("idle", "rested")]
        if not (free and board.waiting()):
            return Delay(ticks=20)
        job = min(board.waiting(), key=lambda job: job.deadline)
        order = Focus if job.deadline - board.tick - board.work_left(job) < margin else Work
        return order(task_id=job.id, worker_id=free[-1].id)

    assert sum(following(episode, plan).success for episode in episodes(difficulty)) >= 26


def test_a_careless_demonstrator_scores_less(episodes):
    for episode in episodes("medium", count=10):
        mistake = episode.simulator.tasks["schedule"].mistake
        assert not following(episode, lambda board, mistake=mistake: mistake(next_order(board))).success
