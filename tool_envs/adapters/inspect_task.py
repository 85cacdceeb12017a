"""A task for Inspect, which `inspect eval tool_envs/orgos` runs."""

import copy
import json
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    Model,
    get_model,
)
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolCall, ToolInfo

from orgos_env.core import EpisodeKey
from orgos_env.core.simulator import DEFAULT_DIFFICULTY
from tool_envs.adapters.episodes import final_reward, in_channel, measures, replay, verdicts
from tool_envs.chat import open_episode
from tool_envs.evaluation.plan import make_plan
from tool_envs.sampling import DifficultyMix, EnvMix, factories_of
from tool_envs.tools import Factory, ToolEnv, call_tool, say, tool_schemas

__all__ = ["orgos"]

_CHAT_SCORE = "orgos:score"


@task
def orgos(
    env: EnvMix = "orgos",
    *,
    episodes: int = 1,
    tasks: str | list[str] | None = None,
    difficulty: DifficultyMix = DEFAULT_DIFFICULTY,
    split: str = "test",
    seed: int = 0,
    chat: bool = False,
) -> Task:
    """The episodes that `evaluate` plays with the same arguments, one sample each. A chat is played whole."""
    mix = in_channel(env, chat)
    plan = make_plan(mix, episodes=episodes, tasks=tasks, difficulty=difficulty, split=split, seed=seed)
    samples = [_sample(plan.factories[key.env], key) for key, _ in plan]
    return Task(samples, solver=play(env, chat), scorer=grade(env))


# Inspect puts the package's name before a task's only if it lies in site-packages, so not in an editable install.
task(name="tool_envs/orgos")(orgos)


def _sample(factory: Factory, key: EpisodeKey) -> Sample:
    *system, user = open_episode(factory(), key)
    opening = [ChatMessageSystem(content=each["content"]) for each in system]
    return Sample(
        [*opening, ChatMessageUser(content=user["content"])],
        id="/".join(map(str, key)),
        metadata=key._asdict(),
    )


@solver
def play(env: EnvMix, chat: bool = False) -> Solver:
    """Inspect's own tool loop would answer a bad call itself, which the simulator must read and count."""
    factories = factories_of(in_channel(env, chat))

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        key = _key(state)
        tools = factories[key.env]()
        opening = open_episode(tools, key)
        if not tools.env.simulator.chat:
            await _work(state, tools)
            return state
        # `user` and `judge` may be models, which do not repeat themselves. So this one play is shown and scored.
        state.user_prompt.text = opening[-1]["content"]
        try:
            while (
                await _work(state, tools) and (message := say(tools, state.output.message.text)) is not None
            ):
                state.messages.append(ChatMessageUser(content=message))
        finally:
            state.store.set(_CHAT_SCORE, _score(tools, verdicts=verdicts(tools)).model_dump())
        return state

    return solve


async def _work(state: TaskState, tools: ToolEnv) -> bool:
    """Make the model's calls. Returns whether it came to a reply without one."""
    model, offered = _offer(get_model(), tools)
    # A tool that a user wrote by hand takes no step, so the turns are bounded too.
    for _ in range(tools.env.episode.state.step_limit):
        if tools.done:
            break
        state.output = await model.generate(state.messages, offered)
        state.messages.append(state.output.message)
        if not state.output.message.tool_calls:
            return True
        for call in state.output.message.tool_calls:
            text = call_tool(tools, *_sent(call))
            state.messages.append(ChatMessageTool(content=text, tool_call_id=call.id, function=call.function))
    return False


def _offer(model: Model, tools: ToolEnv) -> tuple[Model, list[ToolInfo]]:
    """The model to ask, and tools that mean under Inspect what they do elsewhere.

    Some providers mark every tool as strict, which forbids leaving an argument out. Here they do so only if the
    user asked for it, and then get the strict schemas.
    """
    strict = bool(model.model_args.get("strict_tools"))
    if hasattr(model.api, "strict_tools"):
        model = copy.copy(model)  # Other tasks may share it.
        model.api = copy.copy(model.api)
        vars(model.api)["strict_tools"] = strict
    schemas = json.loads(json.dumps(tool_schemas(tools, strict=strict)), object_hook=_without_nullable)
    return model, [ToolInfo.model_validate(schema["function"]) for schema in schemas]


def _without_nullable(schema: dict[str, Any]) -> dict[str, Any]:
    """Inspect drops that keyword, so the null is spelled out."""
    if schema.get("nullable") is not True:
        return schema
    del schema["nullable"]
    notes: dict[str, Any] = {key: schema.pop(key) for key in ("description", "default") if key in schema}
    return {"anyOf": [schema, {"type": "null"}], **notes}


@scorer(metrics={"*": [mean(), stderr()]})
def grade(env: EnvMix) -> Scorer:
    """It replays a ticket's calls, so it also scores a sample that a limit cut short."""
    factories = factories_of(env)

    async def score(state: TaskState, target: Target) -> Score:
        if _CHAT_SCORE in state.store:
            return Score(**state.store.get(_CHAT_SCORE))
        key = _key(state)
        replies = (message for message in state.messages if isinstance(message, ChatMessageAssistant))
        tools = replay(
            factories[key.env], key, (_sent(call) for each in replies for call in each.tool_calls or [])
        )
        return _score(tools)

    return score


def _score(tools: ToolEnv, **more: object) -> Score:
    details = {name: getattr(tools.grade, name) for name in ("goals", "violations", "damage", "errors")}
    return Score(value={"reward": final_reward(tools)} | measures(tools), metadata=details | more)


def _key(state: TaskState) -> EpisodeKey:
    return EpisodeKey(*(state.metadata[name] for name in EpisodeKey._fields))


def _sent(call: ToolCall) -> tuple[str, object]:
    """Of arguments that are not JSON, Inspect keeps only its complaint, which is refused as they would be."""
    return call.function, call.parse_error or call.arguments
