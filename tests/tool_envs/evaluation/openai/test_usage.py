import pytest

from tests.support.fake_openai import Answer, completion, failure, serving, solve_lockers
from tests.support.lockers import LockerTools
from tests.support.replay import lines
from tests.support.served import play
from tool_envs.errors import UsageError
from tool_envs.evaluation import OpenAIPolicy, evaluate

FIND = [("find_parcel", {"name": "guest"})]
COUNTS = {"prompt_tokens": 1000, "completion_tokens": 100}
DETAILS = {
    "OpenAI": {
        "prompt_tokens_details": {"cached_tokens": 600},
        "completion_tokens_details": {"reasoning_tokens": 70},
    },
    "flat": {"prompt_cache_hit_tokens": 600, "prompt_tokens_details": None, "reasoning_tokens": 70},
    "reasoning apart": {
        "completion_tokens": 30,
        "total_tokens": 1100,
        "prompt_tokens_details": {"cached_tokens": 600},
        "completion_tokens_details": {"reasoning_tokens": 70},
    },
}


@pytest.mark.parametrize("form", DETAILS)
def test_the_summary_gives_tokens_latency_and_cost_and_a_resume_can_price_it_anew(form, tmp_path):
    usage = COUNTS | DETAILS[form]
    with serving(then=lambda request: Answer(solve_lockers(request).body | {"usage": usage})) as server:
        policy = OpenAIPolicy("model", base_url=server.url)
        options = {"episodes": 2, "tasks": ["collect"], "out": tmp_path, "resume": True}
        first = evaluate(policy, LockerTools, **options, prices={"input": 2, "output": 10, "cached": 0.5})
        again = evaluate(policy, LockerTools, **options, prices={"input": 2, "output": 10})
    latencies = [seconds for line in lines(tmp_path) for seconds in line["latencies"]]
    assert len(latencies) == len(server.requests) == 6
    assert first.usage.model_dump() == {
        "prompt_tokens": 6000,
        "completion_tokens": 600,
        "cached_tokens": 3600,
        "reasoning_tokens": 420,
        "uncounted_trials": 0,
        "mean_latency": pytest.approx(sum(latencies) / 6),
        "cost": pytest.approx(0.0048 + 0.0018 + 0.006),
    }
    assert again.usage.cost == pytest.approx(0.012 + 0.006)


@pytest.mark.parametrize(
    "usage",
    [
        None,
        "none",
        [1],
        *(COUNTS | {"prompt_tokens": count} for count in (-1, 2**60, True, "x", float("nan"), None)),
    ],
    ids=str,
)
def test_an_impossible_count_makes_that_episodes_usage_unknown(usage, tmp_path):
    with serving(completion(calls=FIND, usage=usage)) as server:
        summary = play(server, tmp_path, episodes=2)
    assert [line.get("prompt_tokens") for line in lines(tmp_path)] == [None, 300]
    assert (summary.mean_score, summary.tokens_per_episode, summary.usage.uncounted_trials) == (1, 330, 1)


def test_an_impossible_part_is_unknown_and_leaves_the_whole(tmp_path):
    with serving(
        completion("No.", usage=COUNTS | {"prompt_cache_hit_tokens": 1001, "reasoning_tokens": -1})
    ) as server:
        usage = play(server, tmp_path).usage
    assert (usage.prompt_tokens, usage.cached_tokens, usage.reasoning_tokens) == (1000, None, None)


@pytest.mark.filterwarnings("ignore:The policy failed")
def test_a_trial_without_a_score_was_still_paid_for(tmp_path):
    with serving(completion(calls=FIND), failure(400)) as server:
        assert play(server, tmp_path, episodes=2).usage.prompt_tokens == 100 + 300


@pytest.mark.parametrize(
    "prices",
    [
        {"input": 1},
        {"input": 1, "output": -1},
        {"input": float("nan"), "output": 1},
        {"input": 1, "output": 1, "cache": 1},
    ],
)
def test_wrong_prices_are_refused(prices):
    with pytest.raises(UsageError, match="price"):
        evaluate("idle", LockerTools, episodes=1, prices=prices)
