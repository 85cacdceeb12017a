import gc
import json
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.lockers import CollectAndLeave, LockerTools
from tests.support.replay import lines, replayed_lines
from tool_envs import FACTORIES, action_prompt, make_dataset, tool_schemas
from tool_envs.chat import open_episode
from tool_envs.errors import UsageError
from tool_envs.evaluation import evaluate
from tool_envs.records import Summary, read_episodes, read_json
from tool_envs.statistics import summarize

ONE = {"episodes": 1, "tasks": ["collect"]}


def calling(name, arguments):
    return {"tool_calls": [{"type": "function", "function": {"name": name, "arguments": arguments}}]}


def solver(messages, schemas):
    last = json.loads(messages[-1]["content"]) if messages[-1]["role"] == "tool" else {}
    if "opened" in last:
        return "Done."
    return (
        calling("open_locker", {"number": last["locker"]}) if last else calling("find_parcel", {"name": "x"})
    )


def saying(*replies):
    left = iter(replies)
    return lambda messages, schemas: next(left, "")


@pytest.mark.parametrize("protocol", ["tools", "json"])
@pytest.mark.parametrize("env", FACTORIES)
def test_the_scripted_policies_score_as_they_should_and_replay(env, protocol, tmp_path):
    scores = {}
    for policy in ("reference", "idle", "random"):
        out = tmp_path / policy
        summary = evaluate(policy, env, episodes=2, difficulty=["easy", "expert"], protocol=protocol, out=out)
        assert len(replayed_lines(out, FACTORIES[env])) == 4 * len(FACTORIES[env].env_class.simulator.tasks)
        scores[policy] = summary.mean_score
    assert (scores["reference"], scores["idle"]) == (1, 0)
    assert scores["random"] < 0.3
    assert summary.calls_per_episode > 1


def test_the_summary_is_stored_and_follows_from_the_episodes(tmp_path):
    summary = evaluate("random", LockerTools, episodes=5, trials=3, out=tmp_path)
    assert read_json(tmp_path / "summary.json", Summary) == summary
    assert summarize(read_episodes(tmp_path / "episodes.jsonl")) == summary
    assert (summary.episodes, len(lines(tmp_path))) == (10, 30)
    assert len({str(line["messages"]) for line in lines(tmp_path)[:3]}) > 1


def test_a_reshaped_reward_is_stored_beside_the_score(tmp_path):
    evaluate("reference", LockerTools.configure(reward=lambda grade: 5 * grade.score), **ONE, out=tmp_path)
    assert [(line["score"], line["reward"]) for line in lines(tmp_path)] == [(1, 5)]


def test_a_seed_means_what_it_means_to_a_dataset(tmp_path):
    for seed in (0, 1):
        evaluate("idle", LockerTools, episodes=3, tasks=["fetch"], seed=seed, out=tmp_path / str(seed))
        expected = make_dataset(LockerTools, 3, tasks=["collect"], split="test", seed=seed)["seed"]
        assert [line["seed"] for line in lines(tmp_path / str(seed))] == list(expected)


def test_each_task_and_difficulty_gets_the_episodes_of_a_dataset_of_its_own(tmp_path):
    evaluate("idle", LockerTools, episodes=3, difficulty=["easy", "hard"], seed=5, out=tmp_path)
    columns = ("task", "difficulty", "split", "seed")
    rows = [
        row
        for task in ("collect", "collect_and_leave")
        for level in ("easy", "hard")
        for row in make_dataset(LockerTools, 3, tasks=[task], difficulty=level, split="test", seed=5)
    ]
    played, made = ([[row[name] for name in columns] for row in each] for each in (lines(tmp_path), rows))
    assert sorted(played) == sorted(made)


@pytest.mark.parametrize("protocol", ["tools", "json"])
@pytest.mark.parametrize(("prompt", "roles"), [("Hurry.", ["system", "user"]), ("", ["user"])])
def test_a_system_prompt_is_sent_with_either_protocol_and_stored(prompt, roles, protocol, tmp_path):
    asked = []
    options = {**ONE, "protocol": protocol, "out": tmp_path}

    def agent(messages, schemas):
        asked.extend(messages)
        return ""

    evaluate(agent, LockerTools, **options, system_prompt=prompt)
    assert [message["role"] for message in asked] == roles
    assert (
        asked[:-1]
        == lines(tmp_path)[0]["messages"][:-2]
        == [{"role": "system", "content": prompt}][: len(prompt)]
    )
    with pytest.raises(UsageError, match="option system_prompt"):
        evaluate(agent, LockerTools, **options, resume=True)


@pytest.mark.parametrize("number", [1e999, float("nan"), 10**5000], ids=["1e999", "nan", "huge"])
def test_a_refused_number_leaves_a_history_that_a_template_can_render(number):
    def templated(messages, schemas):
        for message in messages:
            for call in message.get("tool_calls", ()):
                call["function"]["arguments"].items()  # As Qwen3.5's template does.
        return calling("open_locker", {"number": number}) if len(messages) == 2 else "Done."

    summary = evaluate(templated, LockerTools, **ONE)
    assert (summary.policy_errors, sum(summary.errors.values())) == (0, 1)


def test_the_mean_is_also_given_with_the_failed_trials_as_zero():
    starts = iter([True, *[False] * 3, *[False] * 6, True, True])  # A failing turn is tried three times.

    def unsteady(messages, schemas):
        if len(messages) == 2 and not next(starts):
            raise OSError("down")
        return solver(messages, schemas)

    with pytest.warns(UserWarning, match="down"):
        summary = evaluate(unsteady, LockerTools, episodes=3, trials=2, tasks=["collect"])
    assert (summary.episodes, summary.mean_score, summary.mean_score_with_errors_as_zero) == (2, 1, 0.5)
    assert evaluate(solver, LockerTools, **ONE).mean_score_with_errors_as_zero is None


def test_a_task_is_played_only_at_the_difficulties_that_it_offers(monkeypatch):
    monkeypatch.setattr(CollectAndLeave, "offers", lambda self, difficulty: difficulty == "hard")
    listed = evaluate("idle", LockerTools, episodes=3, difficulty=["easy", "hard"])
    assert {name: part.episodes for name, part in listed.by_difficulty.items()} == {"easy": 3, "hard": 6}
    assert evaluate("idle", LockerTools, episodes=3, difficulty={"easy": 9, "hard": 1}).episodes == 6
    with pytest.raises(UsageError, match="collect_and_leave"):
        evaluate("idle", LockerTools, episodes=3, tasks=["collect_and_leave"], difficulty="easy")


def test_several_simulators_and_a_mix_of_difficulties():
    summary = evaluate("reference", [LockerTools, "workload"], episodes=8, difficulty={"easy": 1, "hard": 1})
    assert {part.episodes for part in summary.by_task.values()} == {8}
    assert (len(summary.by_task), set(summary.by_difficulty)) == (3, {"easy", "hard"})


def test_a_function_gets_the_prompt_and_the_schemas_and_cannot_edit_the_record(tmp_path):
    factory, seen = LockerTools.configure(tasks=["collect"], system_prompt="Be quick."), []

    def vandal(messages, schemas):
        seen.append((json.dumps(messages), schemas))
        reply = solver(messages, schemas)
        messages[0]["content"] = "edited"
        return reply

    assert evaluate(vandal, factory, episodes=1, out=tmp_path).mean_score == 1
    (record,) = read_episodes(tmp_path / "episodes.jsonl")
    assert seen[0] == (json.dumps(open_episode(factory(), record.key)), tool_schemas(factory))
    assert (record.policy, record.messages[0]["content"]) == ("vandal", "Be quick.")


@pytest.mark.parametrize(
    ("reply", "stop_reason", "calls"),
    [
        ("I refuse.", "finished", 0),
        (calling("leave", None), "finished", 1),
        (calling("find_parcel", {"name": "x"}), "step_limit", 6),
        (calling("no_such_tool", {}), "step_limit", 6),
        ({"tool_calls": calling("find_parcel", '{"name": "x"}')["tool_calls"] * 8}, "step_limit", 8),
    ],
)
def test_each_way_to_stop_is_named(reply, stop_reason, calls):
    summary = evaluate(lambda *_: reply, LockerTools, **ONE)
    assert (summary.stop_reasons, summary.calls_per_episode) == ({stop_reason: 1}, calls)


def test_a_tool_that_takes_no_step_cannot_loop_for_ever():
    class Pondering(LockerTools):
        def ponder(self) -> str:
            """Think it over."""
            return "{}"

    assert evaluate(lambda *_: calling("ponder", {}), Pondering, **ONE).stop_reasons == {"step_limit": 1}


def test_a_failing_turn_is_tried_again():
    failures = iter([OSError("busy")] * 2)

    def flaky(messages, schemas):
        if error := next(failures, None):
            raise error
        return solver(messages, schemas)

    summary = evaluate(flaky, LockerTools, **ONE)
    assert (summary.mean_score, summary.policy_errors) == (1, 0)


@pytest.mark.parametrize("call", [{"operation": "leave"}, {"name": "leave", "arguments": {}}])
def test_a_bare_call_is_not_scored_as_silence(call):
    with pytest.warns(UserWarning, match="not a bare call"):
        assert evaluate(lambda *_: call, LockerTools, **ONE).policy_errors == 1


def test_a_policy_that_keeps_failing_gets_no_score(tmp_path):
    with pytest.warns(UserWarning, match="returns an assistant message, not NoneType"):
        summary = evaluate(lambda *_: None, LockerTools, **ONE, out=tmp_path)
    assert (summary.episodes, summary.mean_score, summary.policy_errors) == (0, None, 1)
    assert [(line["stop_reason"], line["score"]) for line in lines(tmp_path)] == [("policy_error", None)]


@pytest.mark.parametrize("concurrency", [1, 3])
def test_a_bug_in_the_simulator_is_not_blamed_on_the_policy(concurrency):
    with pytest.raises(KeyError, match="a bug in the simulator"):
        evaluate(
            lambda *_: calling("find_parcel", {"name": "bug"}), LockerTools, **ONE, concurrency=concurrency
        )


def test_threads_run_at_once_and_give_the_same_episodes(tmp_path):
    together = threading.Barrier(4, timeout=60)

    def waiting(messages, schemas):
        together.wait()
        return solver(messages, schemas)

    waiting.__name__ = "solver"
    alone = evaluate(solver, LockerTools, episodes=4, out=tmp_path / "a")
    assert evaluate(waiting, LockerTools, episodes=4, concurrency=4, out=tmp_path / "b") == alone
    assert sorted(map(str, lines(tmp_path / "a"))) == sorted(map(str, lines(tmp_path / "b")))


def test_the_json_protocol_sends_only_the_action_prompt(tmp_path):
    twin, asked = LockerTools(), []
    twin.reset(seed=0, task="collect", split="test")
    replies = [
        "Let me think.",
        '```json\n{"operation": "find_parcel", "args": {"name": "x"}}\n```',
        '{"operation": "open_locker", "args": {"number": "many"}}',
        json.dumps({"operation": "open_locker", "args": {"number": twin.env.episode.state.locker}}),
        '{"operation": "finish"}',
    ]

    def agent(messages, schemas):
        asked.append((messages, schemas))
        return replies[len(asked) - 1]

    evaluate(agent, LockerTools, **ONE, protocol="json", out=tmp_path)
    for request, reply in zip(asked, replies, strict=True):
        assert request == ([{"role": "user", "content": action_prompt(twin)}], [])
        twin.env.step(reply)
    (line,) = replayed_lines(tmp_path, LockerTools)
    assert (line["score"], line["errors"]) == (1, {"invalid_json": 1, "invalid_arguments": 1})
    assert [message["content"] for message in line["messages"] if message["role"] == "assistant"] == replies


def test_the_json_protocol_offers_no_more_than_the_tools():
    factory = LockerTools.configure(tasks=["collect"])
    summary = evaluate(saying('{"operation": "leave"}'), factory, episodes=1, protocol="json")
    assert summary.errors == {"unknown_operation": 1}


@pytest.mark.parametrize("protocol", ["tools", "json"])
@pytest.mark.parametrize("env", FACTORIES)
def test_mistakes_among_the_right_calls_replay_to_the_same_score(env, protocol, tmp_path):
    options = {
        "episodes": 1,
        "tasks": list(FACTORIES[env].env_class.simulator.tasks)[:1],
        "difficulty": "easy",
    }
    evaluate("reference", env, **options, out=tmp_path / "right")
    right = [message for message in lines(tmp_path / "right")[0]["messages"] if "tool_calls" in message]
    name = right[0]["tool_calls"][0]["function"]["name"]
    replies = [
        calling(name, '{"broken": '),
        calling("nothing", {}),
        calling(name, {"x": float("nan")}),
        *right,
    ]
    if protocol == "json":
        replies = [json.dumps(reply["tool_calls"][0]["function"]) for reply in replies]
    evaluate(saying(*replies), env, **options, protocol=protocol, out=tmp_path / "sloppy")
    (line,) = replayed_lines(tmp_path / "sloppy", FACTORIES[env])
    assert line["score"] > 0
    assert sum(line["errors"].values()) >= 3


TEXT = st.text(st.characters(codec=None) | st.sampled_from('\ud800{}":\x1b'), max_size=8)
DATA = st.recursive(
    st.none() | st.floats() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("name") | TEXT, inner, max_size=2),
    max_leaves=4,
)
ODD = st.sampled_from(["[" * 5000, '{"a":' * 300 + "1" + "}" * 300, '{"number": 1e999}', "9" * 5000])
CALL = st.builds(calling, st.sampled_from(["find_parcel", "open_locker"]) | DATA, DATA | ODD)
REPLY = CALL | ODD | st.fixed_dictionaries({"content": DATA, "tool_calls": st.lists(DATA, max_size=2)})


@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(st.lists(REPLY, max_size=4), st.sampled_from(["tools", "json"]))
def test_whatever_a_model_says_is_stored_as_strict_json_and_replays(tmp_path_factory, replies, protocol):
    out = tmp_path_factory.mktemp("said")
    evaluate(saying(*replies), LockerTools, **ONE, protocol=protocol, out=out)
    json.loads((out / "episodes.jsonl").read_bytes().decode(), parse_constant=pytest.fail)
    replayed_lines(out, LockerTools)


def test_a_lone_surrogate_is_kept(tmp_path):
    evaluate(saying("\ud800"), LockerTools, **ONE, out=tmp_path)
    assert next(read_episodes(tmp_path / "episodes.jsonl")).messages[-1]["content"] == "\ud800"


def test_processes_split_the_trials_and_only_the_first_writes(tmp_path):
    barrier, slots, played = threading.Barrier(3, timeout=60), [None] * 3, [0] * 3

    def process(rank):
        def gather(items):
            slots[rank] = items
            barrier.wait()
            joined = [item for slot in slots for item in slot]
            barrier.wait()
            return joined

        def agent(messages, schemas):
            played[rank] += len(messages) == 2
            return solver(messages, schemas)

        out = tmp_path / str(rank)
        return evaluate(agent, LockerTools, episodes=5, out=out, resume=True, shard=(rank, 3), gather=gather)

    with ThreadPoolExecutor(3) as pool:
        first = list(pool.map(process, range(3)))
        assert played == [4, 3, 3]
        assert list(pool.map(process, range(3))) == first == [first[0]] * 3
    assert (played, first[0].episodes, len(lines(tmp_path / "0"))) == ([4, 3, 3], 10, 10)
    assert [path.name for path in tmp_path.iterdir()] == ["0"]


def test_memory_does_not_grow_with_the_number_of_episodes(tmp_path):
    held = {}

    def measure(done, total):
        if done in (total // 10, total):
            gc.collect()
            held[done] = tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        # Idle, because calls fill bounded caches in Python and pydantic for the first thousands of episodes.
        evaluate("idle", LockerTools, episodes=300, trials=2, out=tmp_path, progress=measure)
    finally:
        tracemalloc.stop()
    assert held[1200] - held[120] < 16 * 1024


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"episodes": 0}, "episodes must be"),
        ({"trials": 1.5}, "trials must be"),
        ({"tasks": ["nothing"]}, "Choose from: collect"),
        ({"difficulty": []}, "difficulty is empty"),
        ({"split": "dev"}, "Unknown split"),
        ({"protocol": "xml"}, "Choose from: tools, json"),
        ({"shard": (0, 2)}, "need gather"),
        ({"policy": "hf:"}, "Unknown policy"),
        ({"policy": 3}, "Unknown policy '3'"),
        ({"env": LockerTools.configure(tools=["leave"])}, "cannot solve"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(mistake, message, tmp_path):
    with pytest.raises(UsageError, match=message):
        evaluate(**{"policy": "idle", "env": LockerTools, "episodes": 1, "out": tmp_path / "out"} | mistake)
    assert not (tmp_path / "out").exists()
