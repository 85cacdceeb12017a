"""Which requests of the test split a model may have been trained on."""

from collections import defaultdict
from contextlib import suppress

from orgos_env.core import Episode, EpisodeKey, Simulator
from orgos_env.core.result import echo

_TRAINING = 5  # Seeds of `train` for each of `test`.
_COMPARED = 3  # Episodes of `train` that have the same request.


def overlap(simulator: Simulator, keys: list[EpisodeKey]) -> str:
    """A warning, if some of these seeds of `test` have a request that `train` has too, with the same solution."""
    task, first, trained = simulator.tasks[keys[0].task], keys[0], defaultdict(list)
    seeds = _TRAINING * len(keys)
    with suppress(Exception):  # The probes report a task that cannot be built.
        if task.request(first) is None:
            return ""
        for key in (first._replace(split="train", seed=seed) for seed in range(seeds)):
            trained[task.request(key)].append(key)
        tested = [(key, task.request(key)) for key in (key._replace(split="test") for key in keys)]
        shared = [(key, request) for key, request in tested if request in trained]
        same = [
            request
            for key, request in shared
            if _solution(simulator, key)
            in (_solution(simulator, each) for each in trained[request][:_COMPARED])
        ]
        if same:
            return (
                f"{len(shared)} of {len(keys)} requests of `test` are in the first {seeds} of `train`, {len(same)} "
                f"with the same solution, such as {echo(str(same[0]))}. Let the split decide what they are drawn from."
            )
    return ""


def _solution(simulator: Simulator, key: EpisodeKey) -> list[object]:
    episode = Episode(simulator, key)
    return [step.action for step in episode.play(episode.reference()).trace]
