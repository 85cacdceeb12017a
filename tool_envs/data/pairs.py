"""Preference pairs from a chat's reference solution, for `DPOTrainer`. No model is needed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from orgos_env.core import Action, Draw, Episode, EpisodeKey, Say
from orgos_env.core.simulator import DEFAULT_DIFFICULTY, DEFAULT_SPLIT
from tool_envs.chat import Message, call_message, said
from tool_envs.data.reserved import Reserve
from tool_envs.data.solution import Point, SolvedEpisode, after
from tool_envs.errors import UsageError, check_count
from tool_envs.records import Row
from tool_envs.rows import key_columns
from tool_envs.sampling import DifficultyMix, EnvMix, episode_keys, factories_of
from tool_envs.tools import ToolEnv, tool_schemas

_COUNTERWEIGHTS = {"decline": "needless_refusal", "ask": "needless_question", "confirm": "needless_question"}
"""Each pair that prefers such a reply is made up for by one that rejects it."""


def pair_rows(
    env: EnvMix,
    size: int | None = None,
    *,
    difficulty: DifficultyMix = DEFAULT_DIFFICULTY,
    split: str = DEFAULT_SPLIT,
    seed: int = 0,
    allow: Iterable[str] = (),
) -> Iterator[Row]:
    """Stream pairs: `prompt`, `chosen`, `rejected`, `tools`, the `turn` and its `kind`, and the `mistake`.

    `chosen` is one message of the reference's. `rejected` differs from it in one thing, and has been played and
    seen to fail the turn. To refuse, or to ask, is rejected about as often as it is chosen.

    Train with `DPOConfig(max_length=None)`, since the default drops or cuts pairs of over 1,024 tokens.
    `env` must name chats, as `suite(chat=True)` does. The other arguments are those of `demo_rows`.
    """
    check_count("size", size or 0)
    factories = factories_of(env)
    Reserve(allow).check(factories, split)
    tools = {name: factory() for name, factory in factories.items()}
    for name in (name for name, each in tools.items() if not each.env.simulator.chat):
        raise UsageError(
            f"Pairs are made from conversations, and {name} has tickets. Use suite(..., chat=True)."
        )
    keys, owed, made = (
        episode_keys(env, difficulty=difficulty, split=split, seed=seed),
        Counter[str](),
        Counter[str](),
    )
    return islice(chain.from_iterable(_pairs(tools[key.env], key, owed, made) for key in keys), size)


def _pairs(tools: ToolEnv, key: EpisodeKey, owed: Counter[str], made: Counter[str]) -> Iterator[Row]:
    """For each turn, one with the mistake that has been made least so far, and any counterweight that is owed."""
    solution, draw = SolvedEpisode(tools, key), Draw("pairs", *key)
    messages = solution.opening + solution.completion
    for turn, points in solution.turns().items():
        found = _mistakes(points, draw)
        due = [name for name in found if owed[name] > made[name]]
        others = [name for name in found if name not in _COUNTERWEIGHTS.values()]
        for name in [*due, *sorted(others, key=made.__getitem__)[:1]]:
            point, wrong = draw.choice(found[name])
            chat = point.before.chat
            made[name] += 1
            if point is points[-1] and (weight := _COUNTERWEIGHTS.get(chat.expected().move)):
                owed[weight] += 1
            yield {
                "prompt": messages[: point.position],
                "chosen": [messages[point.position]],
                "rejected": [_message(wrong)],
                "tools": tool_schemas(tools),
                "turn": turn,
                "kind": chat.turns[turn].kind,
                "mistake": name,
                **key_columns(key, solution.start.simulator),
            }


def _mistakes(points: Sequence[Point], draw: Draw) -> dict[str, list[tuple[Point, Sequence[Action]]]]:
    """By name, the messages with which a turn fails, though the rest of it is as the reference has it."""
    found = defaultdict(list)
    for at, point in enumerate(points):
        rest = [action for later in points[at + 1 :] or [point] for action in later.actions]
        if (mistakes := point.before.chat.mistakes(point.actions, not at, draw)) is None:
            raise UsageError(
                "Preference pairs are made for domains and tool lists, and this chat is neither."
            )
        for name, wrong, then in mistakes:
            if _fails(point.before, wrong, then or rest):
                found[name].append((point, wrong))
    return found


def _fails(before: Episode, wrong: Sequence[Action], rest: Sequence[Action]) -> bool:
    """A call that is refused does not count: it is too plainly wrong, or does no harm."""
    played = after(before, wrong)
    if any(step.error for step in played.trace[len(before.trace) :]):
        return False
    if not isinstance(wrong[0], Say):
        played = after(played, rest)
    return not played.chat.verdicts[before.chat.at].passed


def _message(actions: Sequence[Action]) -> Message:
    if isinstance(actions[0], Say):
        return said(actions[0].text)
    return said("") | {"tool_calls": [call for each in actions for call in call_message(each)["tool_calls"]]}
