"""Chat through the tool classes, and under the stock `GRPOTrainer`."""

import pickle

import pytest
from trl import GRPOTrainer

from orgos_env import Say
from orgos_env.core import Episode
from orgos_env.core.chat import Reading
from tests.support.scripted import run_grpo, scripted_model
from tool_envs import call_tool, factory, log_episodes, make_dataset, read_replies, rollout_limits, say, suite
from tool_envs.chat import calling
from tool_envs.data.solution import SolvedEpisode
from tool_envs.errors import UsageError
from tool_envs.rows import episodes_of

pytestmark = pytest.mark.filterwarnings("ignore:You are using 'environment_factory'")

FACTORIES = suite(["hotel", "airline"], chat=True, max_tools=6)


def solve(tools, reply=lambda text: text):
    """Play the reference in an ordinary loop. Returns the user's messages after the first."""
    episode, heard = tools.env.episode, []
    twin = Episode(episode.simulator, episode.key).skip_to(episode.chat.alone)
    for step in twin.play(twin.reference()).trace[len(episode.trace) :]:
        if isinstance(step.action, Say):
            heard.append(say(tools, reply(step.action.text)))
        else:
            call_tool(tools, step.action.operation, step.action.arguments())
    return heard


def completion_of(row):
    factories, (key,) = episodes_of([row], FACTORIES)
    return SolvedEpisode(factories[key.env](), key, turn=row["turn"]).completion


def test_a_loop_plays_a_whole_conversation():
    tools = factory("hotel.chat")()
    first = tools.reset(seed=7, difficulty="hard")
    assert "city hotel" in tools.system_prompt
    assert [first, *solve(tools)] == [*(turn.message for turn in tools.env.episode.chat.turns), None]
    assert (tools.get_reward(), tools.done, say(tools, "Anything else?")) == (1, True, None)


def test_each_row_is_a_turn_that_restarts_and_is_graded_alone():
    dataset = make_dataset(FACTORIES, 40, difficulty="medium")
    assert len(dataset) == 40
    assert dataset["prompt"][:9] == make_dataset(FACTORIES, 9, difficulty="medium")["prompt"][:]
    assert max(dataset["turn"]) > 1
    for row in dataset:
        tools = FACTORIES[row["environment"]]()
        assert tools.reset(**row) == ""
        said = [message["content"] for message in row["prompt"] if message["role"] == "user"]
        assert (len(said), said[-1]) == (row["turn"] + 1, row["prompt"][-1]["content"])
        assert (row["prompt"][0]["content"], said[-1]) == (
            tools.system_prompt,
            tools.env.episode.chat.message,
        )
        assert tools.grade.score == 0
        assert solve(pickle.loads(pickle.dumps(tools))) == solve(tools) == [None]
        assert tools.grade.goals == {f"{row['kind']}: turn {row['turn'] + 1}": True}


def test_tickets_and_chats_share_a_dataset():
    factories = suite(["hotel", "hotel.chat"])
    for row in make_dataset(factories, 12, difficulty="easy"):
        assert bool(factories[row["environment"]]().reset(**row)) == (row["turn"] is None)


def test_the_stock_trainer_learns_only_the_new_reply_of_a_row_with_earlier_turns(tmp_path, monkeypatch):
    rows = make_dataset(FACTORIES, 30, difficulty="easy")
    dataset = rows.filter(lambda row: row["turn"] > 0 and row["kind"] == "act").select([0])
    (row,) = dataset
    right = completion_of(row)
    wrong = [{"role": "assistant", "content": "I have done it."}]
    model, tokenizer = scripted_model([row["prompt"] + right, row["prompt"] + wrong])
    batches, compute_loss = [], GRPOTrainer.compute_loss

    def spy(trainer, model, inputs, *args, **kwargs):
        batches.append(inputs)
        return compute_loss(trainer, model, inputs, *args, **kwargs)

    monkeypatch.setattr(GRPOTrainer, "compute_loss", spy)
    before, limits = model.lm_head.weight.detach().clone(), rollout_limits(dataset, tokenizer)
    functions = [log_episodes, read_replies]
    logged, rollouts = run_grpo(
        model, tokenizer, dataset, FACTORIES, tmp_path, reward_funcs=functions, **limits
    )

    assert [rollout["tools"].reward for rollout in rollouts] == [1, -0.02]
    assert (logged["reward"], logged["episodes/by_tag/act"]) == (pytest.approx(0.49), 0.5)
    assert not before.equal(model.lm_head.weight)
    (batch,) = batches
    masks = (batch["completion_mask"] * batch["tool_mask"]).bool()
    learned = " ".join(
        tokenizer.decode(ids[mask]) for ids, mask in zip(batch["completion_ids"], masks, strict=True)
    )
    assert right[-1]["content"] in learned
    earlier = [message["content"] for message in row["prompt"] + right[:-1] if message["content"]]
    assert any(message["role"] == "assistant" and message["content"] for message in row["prompt"])
    assert not [text for text in earlier if text in learned]


def test_the_stock_trainer_pays_less_for_a_refusal_after_a_call_of_a_made_up_tool(tmp_path):
    rows = make_dataset(FACTORIES, 40, difficulty="easy")
    dataset = rows.filter(lambda row: row["kind"] == "no_tool").select([0])
    (row,) = dataset
    unknown = {"role": "tool", "name": "do_it", "content": str({"error": "Tool do_it not found."})}
    plays = [completion_of(row), [calling("do_it", {}), unknown, *completion_of(row)]]
    model, tokenizer = scripted_model([row["prompt"] + each for each in plays])
    options = {"reward_funcs": [read_replies, log_episodes], **rollout_limits(dataset, tokenizer)}
    logged, rollouts = run_grpo(model, tokenizer, dataset, FACTORIES, tmp_path, **options)

    assert [rollout["tools"].reward for rollout in rollouts] == [1, 0.85]
    assert logged["episodes/errors/unknown_operation"] == 0.5


def test_without_read_replies_the_trainer_stops_and_says_what_to_add(tmp_path):
    dataset = make_dataset(FACTORIES, 1, difficulty="easy")
    model, tokenizer = scripted_model([dataset[0]["prompt"] + [{"role": "assistant", "content": "Hm."}]])
    with pytest.raises(UsageError, match=r"reward_funcs=\[read_replies\]"):
        run_grpo(model, tokenizer, dataset, FACTORIES, tmp_path)


def test_a_user_hook_rewords_the_messages_and_leaves_the_grade():
    seen = []

    def shout(message, history):
        seen.append([each["role"] for each in history])
        return message.upper()

    factories = suite("hotel", chat=True, user=shout)
    tools = factories["hotel.chat"]()
    messages = [tools.reset(seed=7, difficulty="hard"), *solve(tools)[:-1]]
    assert messages == [turn.message.upper() for turn in tools.env.episode.chat.turns]
    assert (tools.reward, seen[:2]) == (1, [[], ["user", "assistant"]])
    assert make_dataset(factories, 1)[0]["prompt"][-1]["content"].isupper()


@pytest.mark.parametrize(
    ("judge", "score"),
    [
        (lambda text, expected: text == expected.example[::-1], 1),
        (lambda text, expected: Reading(False, "It is not Swedish."), 0),
    ],
)
def test_a_judge_replaces_the_reader(judge, score):
    tools = factory("hotel.chat").configure(judge=judge)()
    tools.reset(seed=7, difficulty="hard")
    solve(tools, reply=lambda text: text[::-1])
    assert tools.grade.success == score


def test_a_system_prompt_of_your_own_comes_before_the_policy():
    plain, own = factory("hotel.chat")(), factory("hotel.chat").configure(system_prompt="Be kind.")()
    assert plain.reset(seed=1) == own.reset(seed=1)
    assert own.system_prompt == f"Be kind.\n\n{plain.system_prompt}"


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: suite("orgos", chat=True), "orgos has no chat"),
        (lambda: factory("hotel").configure(judge=print), "apply to a chat"),
        (lambda: factory("hotel.chat").configure(user="Ann"), "user must be a function"),
        (lambda: factory("hotel.chat")().reset(seed=1, turn=99), "numbered from 0"),
        (lambda: factory("hotel.chat")().reset(seed=1, prompt=[]), "no column 'turn'"),
        (lambda: make_dataset("hotel.chat", 1, head_start=1), "does not apply to a chat"),
    ],
)
def test_a_misuse_names_its_cause(misuse, message):
    with pytest.raises(UsageError, match=message):
        misuse()


def test_a_ticket_takes_no_reply():
    tools = factory("hotel")()
    tools.reset(seed=1)
    with pytest.raises(UsageError, match="not a chat"):
        say(tools, "Hello")
