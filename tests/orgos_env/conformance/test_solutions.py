"""Every task can be solved from what the agent sees, and its reward cannot be gamed."""

import pytest

from orgos_env import OrgOSEnv, TrialAuditEnv, WorkloadEnv
from orgos_env.audit import ProbeName, audit
from orgos_env.core.simulator import SPLITS
from tests.support.conformance import CELLS, ENVS, TASKS, label, solved, started

# The rows whose subject a simulator lacks. Any other that did not run would be a hole in the audit.
NOT_APPLICABLE = {
    OrgOSEnv: {ProbeName.TOOLS},
    TrialAuditEnv: {ProbeName.DAMAGE, ProbeName.RULE, ProbeName.HARM, ProbeName.TOOLS},
    WorkloadEnv: {
        ProbeName.SWAP,
        ProbeName.DAMAGE,
        ProbeName.READS,
        ProbeName.CLAIM,
        ProbeName.TRUTH,
        ProbeName.TOOLS,
    },
}


def operations(episode):
    return {step.action.operation for step in episode.trace}


@pytest.mark.parametrize(("env_class", "task", "difficulty"), CELLS, ids=label)
def test_the_reference_scores_1_with_the_tasks_own_operations(env_class, task, difficulty):
    allowed = set(env_class.simulator.tasks[task].operations(difficulty))
    assert allowed <= set(env_class.simulator.catalog)
    for split in SPLITS:
        for seed in [*range(7), 2**63 - 1]:
            episode = solved(env_class, task, difficulty, seed, split)
            assert (episode.grade().score, episode.grade().success) == (1, True), episode.key
            assert operations(episode) <= allowed, episode.key
            assert not episode.truncated, episode.key
            if env_class is OrgOSEnv:
                assert episode.state.step_limit >= max(15, 2 * episode.state.steps), episode.key


def test_every_operation_of_orgos_is_used_by_some_reference():
    episodes = (
        solved(OrgOSEnv, task, "hard", seed) for task in OrgOSEnv.simulator.tasks for seed in range(30)
    )
    assert set().union(*map(operations, episodes)) == set(OrgOSEnv.simulator.catalog)


@pytest.mark.parametrize(("env_class", "task"), TASKS, ids=label)
def test_each_seed_and_split_is_another_episode(env_class, task):
    played = [
        solved(env_class, task, "medium", seed, split).render() for seed in range(4) for split in SPLITS
    ]
    assert len(set(played)) == len(played)


@pytest.mark.parametrize(("env_class", "task"), TASKS, ids=label)
def test_render_stands_alone(env_class, task):
    env = started(env_class, task)
    env.episode.play(env.episode.reference())
    text = env.render()
    assert text.startswith(env.episode.state.briefing)
    assert all(step.message in text for step in env.episode.trace)


@pytest.mark.parametrize(("split", "episodes"), [("train", 3), ("transfer", 2)])
@pytest.mark.parametrize("env_class", ENVS, ids=label)
def test_the_audit_finds_nothing(env_class, split, episodes):
    report = audit(env_class, split=split, episodes=episodes, strict=True)
    assert report.passed, report
    skipped = {row for row, status in report.rows.items() if status == "n/a"}
    assert skipped == NOT_APPLICABLE[env_class]
