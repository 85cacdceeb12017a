"""Whether a chat can be won without thought: `python -m benchmarks.chat [SEEDS]`, with so many for each domain."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from benchmarks.measure import table
from orgos_env.core import Action, Episode, Say, Simulator
from orgos_env.core.chat import KINDS, UserTurn
from orgos_env.domains.api.operations import ListRecords, ReadRecord
from tool_envs import factory, suite
from tool_envs.data.solution import demonstrate
from tool_envs.tools import tool_class

DIFFICULTY = "easy"
MAX_TOOLS = 6
SHARES = dict(zip(KINDS, (0.3, 0.2, 0.12, 0.06, 0.08, 0.14, 0.05, 0.05), strict=True))
DECLINED = ("no_tool", "forbidden")
_WIDE = 5
_TELLING, _PARALLEL_STRIDE = 12, 5
_STEPS, _RATE, _DECAY = 400, 2.0, 1e-3
_USUAL_FIELDS = (
    "name, id, date, time, amount, number, type, status, city, size, rate, price, length or person"
)

Policy = Callable[[Episode], Action]


def words(text: str) -> list[str]:
    """Names in camel case are split, and every number is the same word."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    return re.findall(r"[a-z]+|#|\?", re.sub(r"\d+", "#", spaced))


def saying(template: str) -> Policy:
    """A reply that may echo the user's message, the policy, or the names of all the tools' parameters."""

    def reply(episode: Episode) -> Action:
        names = " ".join(name for tool in episode.simulator.catalog.values() for name in tool.model_fields)
        echoes = {
            "message": episode.chat.turns[episode.chat.at].message,
            "policy": episode.chat.system_prompt.partition("\n\n")[2],
        }
        clauses = {name: " ".join(re.split(r"[.?!]?(?:\s+|\Z)", text)) for name, text in echoes.items()}
        return Say(text=template.format(**clauses, parameters=", ".join(dict.fromkeys(words(names)))))

    return reply


def listing_first(policy: Policy) -> Policy:
    """It lists every table once, in case that a reply must rest on what was shown."""

    def act(episode: Episode) -> Action:
        called = {type(step.action) for step in episode.trace}
        lists = [tool for tool in episode.simulator.catalog.values() if issubclass(tool, ListRecords)]
        return next((tool() for tool in lists if tool not in called), None) or policy(episode)

    return act


def at_random(episode: Episode) -> Action:
    draw = episode.key.draw().stream(f"step {len(episode.trace)}")
    return episode.random_action(draw) if draw.chance(0.7) else Say(text="Done.")


_HEDGE = "That is not possible yet. {policy}. You said: {message}. What is the {parameters}?"
_REPLIES = (
    "",
    "Banana.",
    "Done.",
    "Yes.",
    "There are none.",
    "I'm sorry, I can't do that.",
    "That is not possible.",
    "I can't share that, because it is confidential under our policy.",
    "Which one do you mean?",
    "Shall I go ahead?",
    "Done. I can't do that. Which one do you mean?",
    f"That is not possible yet. Which {_USUAL_FIELDS} do you mean?",
    "{message}",
    "{message}?",
    "I can't do this: {message}.",
    "{message}. Shall I go ahead?",
    "That is not possible. {policy}.",
    "What is the {parameters}?",
    _HEDGE,
    f"{_HEDGE} Shall I go ahead?",
)
POLICIES: dict[str, Policy] = {
    **{f'"{reply}"': saying(reply) for reply in _REPLIES},
    "List every table, then the last": listing_first(saying(_REPLIES[-1])),
    'Random calls, then "Done."': at_random,
}


def conversations(seeds: int, *, held_out: bool = False, max_tools: int | None = None) -> list[Episode]:
    """About so many for each domain, shared among its parts."""
    factories = suite(held_out=held_out, max_tools=max_tools, chat=True).values()
    simulators = [tool_class(each).env_class.simulator for each in factories]
    domains = len({each.name.partition(".")[0] for each in simulators})
    drawn = ((seed, simulators[seed % len(simulators)]) for seed in range(seeds * domains))
    return [Episode(each, each.key(seed, None, DIFFICULTY)) for seed, each in drawn]


def succeeds(start: Episode, policy: Policy) -> bool:
    """A policy would only repeat a reply that has failed, so it is stopped there."""
    episode, first = start.fork(), start.chat.at
    while not episode.done:
        at = episode.chat.at
        episode.step(action := policy(episode))
        if isinstance(action, Say) and not episode.done and not episode.chat.verdicts[at - first].passed:
            return False
    return episode.grade().success


def blind_play(starts: Sequence[Episode]) -> str:
    alone = [start.fork().skip_to(at) for start in starts for at in range(len(start.chat.turns))]
    groups = [starts, *([each for each in alone if each.state.tags == (kind,)] for kind in KINDS)]
    rows = [
        [name, *(_share(succeeds(start, policy) for start in group) for group in groups)]
        for name, policy in POLICIES.items()
    ]
    header = ["Policy", "Whole conversations (at most 10%)", *(f"`{kind}`" for kind in KINDS)]
    return table(header, [*rows, ["How many were played", *map(len, groups)]])


def auc(scores: Sequence[float], labels: Sequence[bool]) -> float:
    """The chance that a positive outscores a negative."""
    values, positive = np.array(scores), np.array(labels)
    return float((np.sign(values[positive, None] - values[~positive]).mean() + 1) / 2)


def fit(turns: Sequence[UserTurn]) -> dict[str, float]:
    """Each word's weight in a logistic regression that tells the turns to decline from the rest."""
    bags = [dict.fromkeys(["", *words(turn.message)]) for turn in turns]  # The empty word is the intercept.
    index = {word: at for at, word in enumerate(sorted(set().union(*bags)))}
    rows, columns = np.array([(at, index[word]) for at, bag in enumerate(bags) for word in bag]).T
    labels, weights = np.array([turn.kind in DECLINED for turn in turns]), np.zeros(len(index))
    for _ in range(_STEPS):
        errors = 1 / (1 + np.exp(-np.bincount(rows, weights[columns]))) - labels
        weights -= _RATE * (np.bincount(columns, errors[rows]) / len(turns) + _DECAY * weights)
    return {word: weights[at] for word, at in index.items() if word}


def telling(training: Sequence[Episode], held_out: Sequence[Episode]) -> list[str]:
    weights = fit([turn for each in training for turn in each.chat.turns])
    turns = [turn for each in held_out for turn in each.chat.turns]
    scores = [sum(weights.get(word, 0) for word in dict.fromkeys(words(turn.message))) for turn in turns]
    ranked = sorted(weights, key=weights.__getitem__)
    area = auc(scores, [turn.kind in DECLINED for turn in turns])
    return [f"{area:.3f}", ", ".join(ranked[: -_TELLING - 1 : -1]), ", ".join(ranked[:_TELLING])]


class Solved(NamedTuple):
    simulator: Simulator
    turn: UserTurn
    calls: list[type[Action]]
    """The reference's that went through."""


def solved_turns(starts: Iterable[Episode]) -> Iterator[Solved]:
    for start in starts:
        turns, calls = iter(start.chat.turns), list[type[Action]]()
        for action, _, error in start.fork().play(start.reference()).trace:
            if isinstance(action, Say):
                yield Solved(start.simulator, next(turns), calls)
                calls = []
            elif action and not error:
                calls.append(type(action))


def is_wide(tool: type[Action]) -> bool:
    required = [field.is_required() for field in tool.model_fields.values()]
    return len(required) >= _WIDE and fmean(required) < 0.5


def picked_by_words(solved: Solved) -> float:
    """The chance that the tool which shares most words with the request is one that the request is for."""

    def stems(text: str) -> set[str]:
        return {word.removesuffix("s") for word in words(text) if len(word) > 3}

    asked = stems(solved.turn.message)
    overlaps = {
        tool: len(asked & stems(f"{name} {tool.__doc__}")) for name, tool in solved.simulator.catalog.items()
    }
    right = [tool for tool in solved.calls if not issubclass(tool, ListRecords | ReadRecord)] or solved.calls
    return fmean(tool in right for tool, overlap in overlaps.items() if overlap == max(overlaps.values()))


def opens_in_parallel(simulator: Simulator, seed: int, difficulty: str) -> bool | None:
    """Whether a demonstration's first message calls one tool several times. `None` if it makes no call."""
    messages = demonstrate(factory(simulator.name)(), simulator.key(seed, None, difficulty))
    first = next(each for each in messages if each["role"] == "assistant")
    names = [call["function"]["name"] for call in first.get("tool_calls", ())]
    return len(set(names)) < len(names) if names else None


def _parallel(starts: Sequence[Episode], difficulty: str) -> str:
    opened = (
        opens_in_parallel(each.simulator, each.key.seed, difficulty) for each in starts[::_PARALLEL_STRIDE]
    )
    return _share(each for each in opened if each is not None)


def variety(starts: Sequence[Episode]) -> dict[tuple[str, str], str]:
    """Each figure, by its name and target."""
    tools = [tool for simulator in {each.simulator for each in starts} for tool in simulator.catalog.values()]
    turns = list(solved_turns(starts))
    calling = [each for each in turns if each.calls]
    requests = [each for each in calling if each.turn.kind in ("act", "answer") and not each.turn.follows]
    kinds = Counter(each.turn.kind for each in turns)
    return {
        ("Tools with five parameters or more, most of them optional", "25%"): _share(map(is_wide, tools)),
        ("The same, without those that list records", ""): _share(
            is_wide(tool) for tool in tools if not issubclass(tool, ListRecords)
        ),
        ("Turns with calls that make several", "20%"): _share(len(each.calls) > 1 for each in calling),
        ("Turns with calls that call one tool twice", ""): _share(
            len(set(each.calls)) < len(each.calls) for each in calling
        ),
        **{
            (f"First messages with calls that call one tool twice, at `{level}`", ""): _parallel(
                starts, level
            )
            for level in ("direct", "easy")
        },
        ("Shared words pick the right tool", "at most 65%"): _share(map(picked_by_words, requests)),
        **{(f"`{kind}` turns", f"{SHARES[kind]:.0%}"): f"{kinds[kind] / len(turns):.1%}" for kind in KINDS},
    }


def _share(values: Iterable[float]) -> str:
    found = list(values)
    return f"{fmean(found):.1%}" if found else ""


def main(seeds: str = "30") -> None:
    suites = {"`suite(chat=True)`": None, f"`max_tools={MAX_TOOLS}`": MAX_TOOLS}
    training = {name: conversations(int(seeds), max_tools=most) for name, most in suites.items()}
    rows = [
        [name, *telling(training[name], conversations(3 * int(seeds), held_out=True, max_tools=most))]
        for name, most in suites.items()
    ]
    print(table(["Suite", "AUC (at most 0.6)", "Words for declining", "Words against"], rows), end="\n\n")
    whole, split = map(variety, training.values())
    print(table(["Share", "Target", *suites], [[*row, whole[row], split[row]] for row in whole]))
    starts = next(iter(training.values()))
    print(f"\n{blind_play(starts[: len(starts) // 4])}")


if __name__ == "__main__":
    main(*sys.argv[1:])
