"""Sending independent calls in one turn."""

import json
from collections.abc import Sequence

from orgos_env.core import Action, Episode, Result, Say
from orgos_env.core.episode import Step
from orgos_env.core.following import replay
from tool_envs.chat import Message


def in_turns(start: Episode, trace: Sequence[Step], serial: Sequence[Message]) -> list[Message]:
    """The messages of the reference's steps, with each run of independent calls as one turn."""
    turns: list[list[int]] = []
    for position in range(len(trace)):
        if turns and _can_join(start, trace, turns[-1], position):
            turns[-1].append(position)
        else:
            turns.append([position])
    messages = []
    for turn in turns:
        own = serial[2 * turn[0] : 2 * turn[-1] + 2]
        calls = [call for each in own[::2] for call in each.get("tool_calls", ())]
        messages += [own[0] | {"tool_calls": calls} if calls else own[0], *own[1::2]]
    return messages


def _can_join(start: Episode, trace: Sequence[Step], turn: Sequence[int], position: int) -> bool:
    """Whether the reference makes the same calls when the results of the turn so far are kept from it.

    It is told nothing of a write. It must parse a read, so it is given the result of another like it.
    """
    actions = [step.action for step in trace if step.action]
    first, action = actions[turn[0]], actions[position]
    kind = type(action).kind
    if isinstance(first, Say) or isinstance(action, Say):
        return False
    if kind != type(first).kind or kind == "final" or any(trace[at].error for at in (*turn, position)):
        return False
    if _is_served_at_once(start, actions[:position]):
        return True
    if action in actions[turn[0] : position] or (kind == "read" and action.operation != first.operation):
        return False
    results: list[Result] = [json.loads(step.message) for step in trace[: turn[0]]]
    results += [json.loads(trace[position].message) if kind == "read" else {} for _ in turn]
    steps = start.reference()
    try:
        made = [next(steps), *(steps.send(result) for result in results)]
    except Exception:  # Whatever it stumbles over, it needed the result.
        return False
    return made == actions[: position + 1] and not _must_follow(start, actions, turn[0], position)


def _is_served_at_once(start: Episode, before: Sequence[Action]) -> bool:
    """Whether the simulator knows that the calls of the turn that these actions lead to are independent."""
    if not start.simulator.chat:
        return start.state.is_served_at_once()
    replies = sum(isinstance(action, Say) for action in before)
    return start.chat.turns[start.chat.at + replies].at_once


def _must_follow(start: Episode, actions: Sequence[Action], first: int, position: int) -> bool:
    """A chat's policy may ask for one write before another, and a server may make a message's calls in any order."""
    if not start.simulator.chat or type(actions[position]).kind != "write":
        return False
    swapped = [*actions[:first], actions[position], *actions[first:position], *actions[position + 1 :]]
    return not start.fork().play(replay(swapped)).grade().success
