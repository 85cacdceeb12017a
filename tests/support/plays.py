"""Calls for another framework to send, with what they give when they are sent directly."""

from typing import NamedTuple

from orgos_env.core import EpisodeKey
from tests.support.fake_openai import USAGE, completion, streamed
from tool_envs import call_tool, factory
from tool_envs.chat import open_episode
from tool_envs.evaluation.plan import make_plan

SIMULATORS = {"orgos": ["ticket_triage", "onboarding"], "hotel": ["act", "chain"]}
"""The tasks that each framework plays. The first is solved, and the second is bungled."""


class Play(NamedTuple):
    key: EpisodeKey
    briefing: str
    turns: list[list[tuple[str, dict]]]
    results: list[str]
    reward: float

    @property
    def calls(self):
        return [call for turn in self.turns for call in turn]


def plays_of(env, split="test", form=lambda name, arguments: arguments):
    """One play for each of the simulator's tasks, in the episodes that an evaluation with seed 0 has."""
    plan = make_plan(env, episodes=1, tasks=SIMULATORS[env], difficulty="medium", split=split)
    solved, bungled = (_play(key, form, bungle=bool(position)) for position, (key, _) in enumerate(plan))
    assert solved.reward == 1 > bungled.reward > 0
    return [solved, bungled]


def _play(key, form, *, bungle):
    tools = factory(key.env)()
    briefing = open_episode(tools, key)[-1]["content"]
    episode = tools.env.episode.fork()
    calls = [
        (step.action.operation, step.action.arguments()) for step in episode.play(episode.reference()).trace
    ]
    calls = [call for call in calls if call[0] != "finish"]
    turns = [[call] for call in calls]
    if bungle:
        # Calls that a framework would refuse by itself, sent in one turn. Each must cost a step.
        spare = episode.state.step_limit - len(calls) - 1
        turns.insert(-1, [(calls[0][0], {"no_such_argument": count}) for count in range(spare)])
    results = [call_tool(tools, *call) for turn in turns for call in turn]
    turns = [[(name, form(name, arguments)) for name, arguments in turn] for turn in turns]
    return Play(key, briefing, turns, results, tools.reward)


def chat_model(plays):
    """What a stand-in for an OpenAI server answers: the next turn of the play whose briefing it is sent."""

    def answer(request):
        messages = request["messages"]
        [play] = [
            play for play in plays if any(message.get("content") == play.briefing for message in messages)
        ]
        turn = sum(message["role"] == "assistant" for message in messages)
        return reply(request, play.turns[turn] if turn < len(play.turns) else ())

    return answer


def reply(request, calls, words="Done."):
    """A completion with every key that a strict client expects, streamed if the request asks for that."""
    usage, turn = USAGE | {"total_tokens": sum(USAGE.values())}, len(request["messages"])
    answer = completion(None if calls else words, calls, "tool_calls" if calls else "stop", usage)
    for call in answer.body["choices"][0]["message"].get("tool_calls", ()):
        call["id"] += f"-{turn}"
    answer.body.update(id=f"reply-{turn}", object="chat.completion", created=0, model=request["model"])
    return streamed(answer) if request.get("stream") else answer


def in_strict_form(schemas):
    """A `form` that sends every argument, null where it was left out, and each object as a list of entries."""
    parameters = {each["function"]["name"]: each["function"]["parameters"] for each in schemas}

    def entries(value):
        return (
            [{"name": key, "value": item} for key, item in value.items()]
            if isinstance(value, dict)
            else value
        )

    def form(name, arguments):
        given = {key: entries(value) for key, value in arguments.items()}
        return dict.fromkeys(parameters[name]["properties"]) | given

    return form
