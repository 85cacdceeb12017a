"""Telling what each given path holds, and naming it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from tool_envs.errors import UsageError
from tool_envs.records import layout, read_start
from tool_envs.reporting import folders, logs
from tool_envs.reporting.ordering import natural_order
from tool_envs.reporting.source import Source

Reader = Callable[[Path, str], Source]

_KNOWN = (
    f"Give a run folder, an evaluation folder, a folder of {logs.BASELINES} and grpo/*/{logs.RESULTS}, "
    f"or a file like {layout.EPISODES}, {layout.METRICS}, {logs.REWARD_CURVE} or {logs.TRAINER_STATE}."
)
_BY_KEY: dict[str, Reader] = {
    '"stop_reason"': folders.read_episodes_file,
    '"iteration"': folders.read_metrics_file,
    '"mean"': logs.read_reward_curve,
    '"log_history"': logs.read_trainer_state,
    'grader_score"': logs.read_artifacts,
}
_BY_NAME: dict[str, Reader] = {
    layout.EPISODES: folders.read_episodes_file,
    layout.ROLLOUTS: folders.read_episodes_file,
    layout.METRICS: folders.read_metrics_file,
    logs.REWARD_CURVE: logs.read_reward_curve,
    logs.TRAINER_STATE: logs.read_trainer_state,
    logs.RESULTS: logs.read_artifacts,
}


def read_sources(paths: Iterable[Path]) -> list[Source]:
    """Everything that the paths hold, in their order. A path that holds nothing is a mistake."""
    found: dict[Path, Reader] = {}
    for path in paths:
        if not path.exists():
            raise UsageError(f"{path} does not exist.")
        if not (readers := list(_search(path))):
            raise UsageError(f"{path} holds nothing to report on. {_KNOWN}")
        seen = {known.resolve() for known in found}
        found |= {place: reader for place, reader in readers if place.resolve() not in seen}
    if not found:
        raise UsageError(_KNOWN)
    sources = []
    for (path, reader), name in zip(found.items(), _names(list(found)), strict=True):
        if (source := reader(path, name)).empty:
            raise UsageError(f"{path} holds no results yet.")
        sources.append(source)
    return sources


def _search(path: Path) -> Iterator[tuple[Path, Reader]]:
    if not path.is_dir():
        if path.name in (layout.SUMMARY, layout.RECIPE):
            yield from _in_folder(path.parent)
        elif reader := _file_reader(path):
            yield path, reader
        return
    here = list(_in_folder(path))
    yield from here
    if not here:
        for child in sorted(filter(Path.is_dir, path.iterdir()), key=natural_order):
            yield from _in_folder(child)


def _in_folder(folder: Path) -> Iterator[tuple[Path, Reader]]:
    stages = (layout.stage_folder(folder, stage) for stage in layout.STAGES)
    if (folder / layout.RECIPE).is_file() or any(stage.is_dir() for stage in stages):
        yield folder, folders.read_run
        return
    if (folder / layout.EPISODES).is_file() or (folder / layout.SUMMARY).is_file():
        yield folder, folders.read_evaluation
    states = sorted(folder.glob(f"checkpoint-*/{logs.TRAINER_STATE}"), key=natural_order)
    if (folder / logs.TRAINER_STATE).is_file():
        states.append(folder / logs.TRAINER_STATE)
    files: list[tuple[Path, Reader]] = [
        (folder / layout.METRICS, folders.read_metrics_file),
        (folder / logs.REWARD_CURVE, logs.read_reward_curve),
        # A later state holds the whole history of the earlier ones.
        *((state, logs.read_trainer_state) for state in states[-1:]),
    ]
    yield from ((path, reader) for path, reader in files if path.is_file())
    yield from (
        (path, logs.read_artifacts) for path in (folder, folder / "artifacts") if logs.artifact_files(path)
    )


def _file_reader(path: Path) -> Reader | None:
    """By its name, or else by a telling key in it, since people rename their logs."""
    start = read_start(path)
    return _BY_NAME.get(path.name.lower()) or next(
        (reader for key, reader in _BY_KEY.items() if key in start), None
    )


def _names(paths: Sequence[Path]) -> list[str]:
    """The shortest end of each path that tells it from the others."""
    parts = [path.resolve().parts for path in paths]

    def name(own: tuple[str, ...]) -> str:
        depth = 1
        while sum(other[-depth:] == own[-depth:] for other in parts) > 1 and depth < len(own):
            depth += 1
        return "/".join(own[-depth:])

    return [name(own) for own in parts]
