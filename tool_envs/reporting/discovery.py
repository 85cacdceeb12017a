"""Telling what each given path holds, and naming it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from tool_envs.errors import UsageError
from tool_envs.records import layout, read_start
from tool_envs.records.files import find, plain_name
from tool_envs.reporting import folders
from tool_envs.reporting.logs import artifacts, steps, wandb
from tool_envs.reporting.ordering import natural_order
from tool_envs.reporting.source import Source

Reader = Callable[[Path, str], list[Source]]

_KNOWN = (
    f"Give a run folder, an evaluation folder, a folder of {artifacts.BASELINES} and grpo/*/{artifacts.RESULTS}, "
    f"a CSV from Weights & Biases, or a file like {layout.EPISODES}, {layout.METRICS}, "
    f"{steps.REWARD_CURVE} or {steps.TRAINER_STATE}."
)
_BY_KEY: dict[str, Reader] = {
    '"stop_reason"': folders.read_episodes_file,
    '"iteration"': steps.read_metrics_file,
    '"mean"': steps.read_reward_curve,
    '"log_history"': steps.read_trainer_state,
    'grader_score"': artifacts.read_artifacts,
    '"reward"': steps.read_history,
}
_BY_NAME: dict[str, Reader] = {
    layout.EPISODES: folders.read_episodes_file,
    layout.ROLLOUTS: folders.read_episodes_file,
    layout.METRICS: steps.read_metrics_file,
    steps.REWARD_CURVE: steps.read_reward_curve,
    steps.TRAINER_STATE: steps.read_trainer_state,
    artifacts.RESULTS: artifacts.read_artifacts,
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
        read = reader(path, name)
        if all(source.empty for source in read):
            raise UsageError(f"{path} holds no results yet.")
        sources += read
    return sources


def _search(path: Path) -> Iterator[tuple[Path, Reader]]:
    if not path.is_dir():
        if plain_name(path) in (layout.SUMMARY, layout.RECIPE):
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
    if find(folder / layout.RECIPE) or any(stage.is_dir() for stage in stages):
        yield folder, folders.read_run
        return
    if find(folder / layout.EPISODES) or find(folder / layout.SUMMARY):
        yield folder, folders.read_evaluation
    places = (*sorted(folder.glob("checkpoint-*"), key=natural_order), folder)
    states = [place / steps.TRAINER_STATE for place in places if find(place / steps.TRAINER_STATE)]
    files: list[tuple[Path, Reader]] = [
        (folder / layout.METRICS, steps.read_metrics_file),
        (folder / steps.REWARD_CURVE, steps.read_reward_curve),
        # A later state holds the whole history of the earlier ones.
        *((state, steps.read_trainer_state) for state in states[-1:]),
        *((export, wandb.read_table) for export in sorted(folder.glob(wandb.EXPORTS))),
    ]
    yield from ((file, reader) for path, reader in files if (file := find(path)))
    yield from (
        (path, artifacts.read_artifacts)
        for path in (folder, folder / "artifacts")
        if artifacts.artifact_files(path)
    )


def _file_reader(path: Path) -> Reader | None:
    """By its name, or else by a telling key in it, since people rename their logs."""
    name, start = plain_name(path).lower(), read_start(path)
    first_line = start.partition("\n")[0]
    if name.endswith((".csv", ".tsv")) or wandb.runs_in(first_line.split(",")):
        return wandb.read_table
    return _BY_NAME.get(name) or next((reader for key, reader in _BY_KEY.items() if key in start), None)


def _names(paths: Sequence[Path]) -> list[str]:
    """The shortest end of each path that tells it from the others."""
    parts = [path.resolve().parts for path in paths]

    def name(own: tuple[str, ...]) -> str:
        depth = 1
        while sum(other[-depth:] == own[-depth:] for other in parts) > 1 and depth < len(own):
            depth += 1
        return "/".join(own[-depth:])

    return [name(own) for own in parts]
