"""Copies of tools in mid-play, and episodes that start part of the way in."""

import copy
import pickle
import subprocess
import sys
from dataclasses import replace

import pytest

from orgos_env.core import Action, Catalog, reference_actions
from orgos_env.domains import domain_env
from tests.support.cafe import CafeEnv
from tests.support.lockers import LockerEnv, LockerTools
from tool_envs import FACTORIES, OrgOSTools, call_tool, factory, make_dataset, success_reward
from tool_envs.data.demos import demonstrations
from tool_envs.errors import UsageError
from tool_envs.tools import tool_names

KINDS = {
    **FACTORIES,
    "configured": OrgOSTools.configure(tasks=["bug_fix"], reward=success_reward),
    "domain": factory(domain_env("hotel")),
    "restyled": factory(domain_env("hotel", style=2)).configure(system_prompt="Go."),
    "functions": factory(CafeEnv),
    "subclasses": LockerTools,
}


def halfway(make):
    """Tools after a call that cannot be read and half of the solution, and the calls that are left."""
    tools = make()
    tools.reset(seed=3, difficulty="hard")
    calls = [(each.operation, each.arguments()) for each in reference_actions(tools.env)]
    calls = [call for call in calls if call[0] != "finish"]
    for name, arguments in [*calls[: len(calls) // 2], ("no_such_tool", {})]:
        call_tool(tools, name, arguments)
    return tools, calls[len(calls) // 2 :]


def finish(tools, calls):
    return [call_tool(tools, *call) for call in calls], tools.reward, tools.grade, tools.env.render()


@pytest.mark.parametrize(
    "twin_of",
    [lambda tools: tools.fork(), copy.deepcopy, lambda tools: pickle.loads(pickle.dumps(tools))],
    ids=["fork", "deepcopy", "pickle"],
)
@pytest.mark.parametrize("kind", KINDS)
def test_a_copy_plays_on_without_touching_the_original(kind, twin_of):
    tools, calls = halfway(KINDS[kind])
    before, twin = finish(tools, []), twin_of(tools)
    assert type(twin) is type(tools)
    assert finish(twin, []) == before
    ending = finish(twin, calls)
    assert twin.grade.progress > tools.grade.progress
    assert finish(tools, []) == before
    assert finish(tools, calls) == ending


def test_pickled_tools_and_episodes_play_on_in_another_process(pytestconfig):
    started = [halfway(make) for make in KINDS.values()]
    code = (
        "import pickle, sys; from tool_envs import call_tool\n"
        "started, episodes = pickle.load(sys.stdin.buffer)\n"
        "print([episode.grade() for episode in episodes])\n"
        "print([[call_tool(tools, *call) for call in calls] for tools, calls in started])"
    )
    episodes = [tools.env.episode.fork() for tools, _ in started]
    sent = pickle.dumps((started, episodes))
    printed = subprocess.check_output([sys.executable, "-c", code], input=sent, cwd=pytestconfig.rootpath)
    expected = [episode.grade() for episode in episodes], [finish(*each)[0] for each in started]
    assert printed.decode().splitlines() == list(map(str, expected))


def test_a_state_that_was_changed_by_hand_pickles_as_it_stands():
    tools, _ = halfway(LockerTools)
    tools.env.episode.state.opened |= {99}
    assert pickle.loads(pickle.dumps(tools)).grade.damage == ("locker 99",)


def test_a_pickle_of_a_simulator_that_has_changed_is_refused(monkeypatch):
    pickled = pickle.dumps(halfway(LockerTools)[0])
    monkeypatch.setattr(LockerEnv.simulator.catalog["find_parcel"], "apply", lambda *_: {"locker": 0})
    with pytest.raises(pickle.UnpicklingError, match="lockers has changed"):
        pickle.loads(pickled)


def test_a_fork_has_its_own_copy_of_what_a_subclass_keeps():
    tools, _ = halfway(LockerTools)
    tools.notes, tools.room = ["one"], tools.env.episode.state
    twin = tools.fork()
    twin.notes.append("two")
    assert tools.notes == ["one"]
    assert twin.room is twin.env.episode.state is not tools.room


def test_fork_is_no_tool_unless_a_simulator_has_an_operation_of_that_name():
    class Fork(Action):
        """Fork the repository."""

        def apply(self, state):
            return {"forked": True}

    class ForkingEnv(LockerEnv):
        simulator = replace(LockerEnv.simulator, name="forking", catalog=Catalog([Fork]))

    tools = factory(ForkingEnv)()
    tools.reset(seed=0)
    assert "fork" not in tool_names(LockerTools)
    assert (tool_names(tools), tools.fork()) == (("fork",), '{"forked":true}')


@pytest.mark.parametrize(("head_start", "made"), [(1, 1), (2, 2), (99, 2), (-1, 2), (-2, 1), (-99, 0)])
def test_a_row_starts_after_the_references_first_calls_and_leaves_the_last(head_start, made):
    options = {"tasks": ["collect_and_leave"]}
    (row,), (demo,) = (
        make_dataset(LockerTools, 1, head_start=head_start, **options),
        demonstrations(LockerTools, 1, **options),
    )
    tools = LockerTools()
    row["prompt"][-1]["content"] += tools.reset(**row)
    assert row["prompt"] == demo["messages"][: 2 + 2 * made]
    assert (len(tools.env.episode.trace), tools.done) == (made, False)


def test_without_a_prompt_the_first_calls_follow_the_briefing():
    tools = LockerTools()
    briefing = tools.reset(seed=0)
    assert tools.reset(seed=0, head_start=1).startswith(f"{briefing}\n\n> find_parcel ")
    with pytest.raises(UsageError, match="head_start must be a whole number"):
        tools.reset(seed=0, head_start="two")
