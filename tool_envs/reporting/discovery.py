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
# By a file's usual name: a telling key in it, since people rename their logs, and its reader.
_FILES: dict[str, tuple[str, Reader]] = {
    layout.EPISODES: ('"stop_reason"', folders.read_evaluation),
    layout.ROLLOUTS: ('"stop_reason"', folders.read_evaluation),
    layout.METRICS: ('"iteration"', steps.read_metrics_file),
    steps.REWARD_CURVE: ('"mean"', steps.read_reward_curve),
    steps.TRAINER_STATE: ('"log_history"', steps.read_trainer_state),
    artifacts.RESULTS: ('grader_score"', artifacts.read_artifacts),
    "log_history.json": ('"reward"', steps.read_history),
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
    # A later state holds the whole history of the earlier ones.
    for file in filter(None, map(find, [folder / layout.METRICS, folder / steps.REWARD_CURVE, *states[-1:]])):
        yield file, _FILES[plain_name(file)][1]
    for export in filter(Path.is_file, sorted(folder.glob(wandb.EXPORTS))):
        yield export, wandb.read_table
    for place in filter(artifacts.artifact_files, (folder, folder / "artifacts")):
        yield place, artifacts.read_artifacts


def _file_reader(path: Path) -> Reader | None:
    name, start = plain_name(path).lower(), read_start(path)
    first_line = start.partition("\n")[0]
    if name.endswith((".csv", ".tsv")) or wandb.runs_in(first_line.split(",")):
        return wandb.read_table
    if name in _FILES:
        return _FILES[name][1]
    return next((reader for key, reader in _FILES.values() if key in start), None)


def _names(paths: Sequence[Path]) -> list[str]:
    """The shortest end of each path that tells it from the others."""
    parts = [path.resolve().parts for path in paths]

    def name(own: tuple[str, ...]) -> str:
        depth = 1
        while sum(other[-depth:] == own[-depth:] for other in parts) > 1 and depth < len(own):
            depth += 1
        return "/".join(own[-depth:])

    return [name(own) for own in parts]
