"""Sending independent calls in one turn."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from orgos_env.core import Result, Say
from orgos_env.core.following import replay
from tool_envs.chat import Message

if TYPE_CHECKING:
    from tool_envs.data.solution import SolvedEpisode


def in_turns(solution: "SolvedEpisode", calls: int) -> list[Message]:
    """The solution's first calls and their results, with each run of independent calls as one turn."""
    turns: list[list[int]] = []
    for position in range(calls):
        if turns and _can_join(solution, turns[-1], position):
            turns[-1].append(position)
        else:
            turns.append([position])
    messages = []
    for turn in turns:
        own = solution.messages[2 * turn[0] : 2 * turn[-1] + 2]
        calls_made = [call for each in own[::2] for call in each.get("tool_calls", ())]
        messages += [own[0] | {"tool_calls": calls_made} if calls_made else own[0], *own[1::2]]
    return messages


def _can_join(solution: "SolvedEpisode", turn: Sequence[int], position: int) -> bool:
    """Whether the reference makes the same calls when the results of the turn so far are kept from it.

    It is told nothing of a write. It must parse a read, so it is given the result of another like it.
    """
    actions, trace = solution.actions, solution.trace
    first, action = actions[turn[0]], actions[position]
    kind = type(action).kind
    if isinstance(first, Say) or isinstance(action, Say):
        return False
    if kind != type(first).kind or kind == "final" or any(trace[at].error for at in (*turn, position)):
        return False
    if action in actions[turn[0] : position] or (kind == "read" and action.operation != first.operation):
        return False
    results: list[Result] = [json.loads(step.message) for step in trace[: turn[0]]]
    results += [json.loads(trace[position].message) if kind == "read" else {} for _ in turn]
    steps = solution.start.reference()
    try:
        made = [next(steps), *(steps.send(result) for result in results)]
    except Exception:  # Whatever it stumbles over, it needed the result.
        return False
    return made == actions[: position + 1] and not _must_follow(solution, turn[0], position)


def _must_follow(solution: "SolvedEpisode", first: int, position: int) -> bool:
    """A chat's policy may ask for one write before another, and a server may make a message's calls in any order."""
    actions = [*solution.actions]
    if not solution.start.simulator.chat or type(actions[position]).kind != "write":
        return False
    actions.insert(first, actions.pop(position))
    return solution.start.fork().play(replay(actions)).grade().score < solution.score
