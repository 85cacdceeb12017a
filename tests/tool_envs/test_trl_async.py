"""`AsyncGRPOTrainer`'s own rollout loop on the tool classes. Only the request to vLLM is replaced."""

import ast
import pickle
import queue
import threading
from asyncio import gather, run, sleep
from types import SimpleNamespace

import pytest
from accelerate import PartialState
from trl import AsyncGRPOConfig
from trl.trainer.async_grpo_trainer import AsyncRolloutLoop, TurnRecord

from tests.support.families import tokenizer_of
from tests.support.lockers import LockerTools, Room
from tool_envs import log_episodes, make_dataset, rollout_limits
from tool_envs.models import prepare_tokenizer
from tool_envs.sampling import episode_keys

ROOM = Room(*episode_keys(LockerTools, 1))


def call(name, arguments):
    return f'<tool_call>\n{{"name": "{name}", "arguments": {arguments}}}\n</tool_call>'


class ScriptedLoop(AsyncRolloutLoop):
    """Each rollout's first reply is the next of `openings`. Its second ends it, unless the first was `stuck`."""

    stuck = call("find_parcel", '{"name": "Ada"}')

    async def generate_one_turn(self, prompt_ids):
        prompt = self.tokenizer.decode(prompt_ids)
        text = "Done." if "<tool_response>" in prompt else next(self.openings, "Done.")
        ids = self.tokenizer.encode((self.stuck if self.stuck in prompt else text) + "<|im_end|>")
        return TurnRecord(prompt_ids, ids, [0.0] * len(ids))

    async def first_group(self):
        async def stop_once_scored():
            while not self._total_groups_scored:
                await sleep(0.01)
            self._stop_event.set()

        await gather(
            self._generate_loop(self._stop_event), self._score_loop(self._stop_event), stop_once_scored()
        )


def test_the_async_loop_scores_the_rollouts_and_log_episodes_agrees_with_it(tmp_path, capsys):
    PartialState()
    openings = [
        call("open_locker", f'{{"number": {ROOM.locker}}}'),
        call("knock", "{}"),
        call("open_locker", "{"),
        ScriptedLoop.stuck,
    ]
    dataset, tokenizer = make_dataset(LockerTools, 1), prepare_tokenizer(tokenizer_of("Qwen3"))
    limits = rollout_limits(dataset, tokenizer, per_turn=True)
    # Scripted replies have no top log-probabilities to centre on.
    config = AsyncGRPOConfig(
        str(tmp_path), use_cpu=True, bf16=False, num_generations=4, score_centering=False, **limits
    )
    # The trainer sends these to another process.
    factory, reward = pickle.loads(pickle.dumps((LockerTools.configure(tasks=["collect"]), log_episodes)))
    samples = queue.Queue()
    loop = ScriptedLoop(
        config=config,
        model_name="scripted",
        dataset=dataset,
        reward_funcs=[reward],
        processing_class=tokenizer,
        eos_token_ids=[tokenizer.eos_token_id],
        rollout_buffer=samples,
        model_version_value=SimpleNamespace(value=0),
        token_allowance=SimpleNamespace(value=1),
        heartbeat_value=SimpleNamespace(value=0),
        failed_event=threading.Event(),
        exception_info_queue=queue.Queue(),
        metrics_queue=queue.Queue(),
        environment_factory=factory,
    )
    loop.openings = iter(openings)
    loop._loop.run_until_complete(loop.first_group())
    loop._loop.close()

    rewards = {str(sample.completion): sample.metrics["reward_trained"] for sample in samples.queue}
    assert sorted(rewards.values()) == [0, 0, 0, 1]
    logged = ast.literal_eval(capsys.readouterr().out.splitlines()[0])
    assert {name: value for name, value in logged.items() if value} == pytest.approx(
        {
            "episodes/score": 0.25,
            "episodes/success_rate": 0.25,
            "episodes/lockers/progress": 0.25,
            "episodes/well_formed_rate": 0.5,
            "episodes/errors": 0.5,
            "episodes/errors/unknown_operation": 0.25,
            "episodes/errors/unparsed_call": 0.25,
        }
    )


def test_the_async_loop_sends_max_completion_length_with_every_turn(tmp_path):
    sent = []

    async def post(path, payload, timeout):
        sent.append(payload["max_tokens"])
        return {"choices": [{"token_ids": [1], "logprobs": {"token_logprobs": [0.0]}}]}

    config = AsyncGRPOConfig(str(tmp_path), use_cpu=True, bf16=False, max_completion_length=320)
    loop = SimpleNamespace(config=config, num_sampler_logprobs=0, sampling_replay=False, eos_token_ids=[])
    vars(loop).update(_request_model="", model_version=0, _post=post, _retry=lambda send, **_: send())
    for prompt in ([1], [1] * 999):
        run(AsyncRolloutLoop.generate_one_turn(loop, prompt))
    assert sent == [320, 320]
