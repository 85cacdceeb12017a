"""Sending independent calls in one turn."""

import json
from collections.abc import Sequence

from orgos_env.core import Result
from tool_envs.chat import Message
from tool_envs.data.solution import SolvedEpisode


def in_turns(solution: SolvedEpisode, calls: int) -> list[Message]:
    """The solution's first calls and their results, with each run of independent calls as one turn."""
    turns: list[list[int]] = []
    for position in range(calls):
        if turns and _can_join(solution, turns[-1], position):
            turns[-1].append(position)
        else:
            turns.append([position])
    messages = []
    for turn in turns:
        sent = [solution.messages[2 * position] for position in turn]
        messages.append(sent[0] | {"tool_calls": [call for each in sent for call in each["tool_calls"]]})
        messages += [solution.messages[2 * position + 1] for position in turn]
    return messages


def _can_join(solution: SolvedEpisode, turn: Sequence[int], position: int) -> bool:
    """Whether the reference makes the same calls when the results of the turn so far are kept from it.

    It is told nothing of a write. It must parse a read, so it is given the result of another like it.
    """
    actions, trace = solution.actions, solution.trace
    first, action = actions[turn[0]], actions[position]
    kind = type(action).kind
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
    return made == actions[: position + 1]
