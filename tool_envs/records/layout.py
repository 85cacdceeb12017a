"""The names of the files in the folders of an evaluation, of a benchmark's results and of a run."""

from pathlib import Path

EPISODES = "episodes.jsonl"
SETTINGS = "settings.json"
SUMMARY = "summary.json"

BENCHMARK_SETTINGS = "benchmark.json"
VERDICTS = "verdicts.jsonl"
REPLIES = "replies.jsonl"

RECIPE = "recipe.yaml"
TRAIN_LOG = "train.log"
METRICS = "metrics.jsonl"
ROLLOUTS = "rollouts.jsonl"
CHECKPOINTS = "checkpoints"
MODEL = "model"
EVAL = "eval"
PLOTS = "plots"
REPORT = "report.html"

BASELINE, WARM_START, TRAINED = STAGES = ("baseline", "warm_start", "trained")


def stage_folder(run: Path, stage: str) -> Path:
    """The evaluation folder of one of `STAGES`."""
    return run / EVAL / stage


def benchmark_folder(run: Path, stage: str) -> Path:
    """The benchmark's results for one of `STAGES`."""
    return stage_folder(run, stage) / "benchmark"


def step_folder(run: Path, iteration: int) -> Path:
    """The folder of the held-out evaluation made during GRPO, after this iteration."""
    return run / EVAL / f"step_{iteration}"


def step_folders(run: Path) -> dict[int, Path]:
    """Every `step_folder` that exists, in order."""
    numbered = ((path.name.removeprefix("step_"), path) for path in (run / EVAL).glob("step_*"))
    return dict(sorted((int(number), path) for number, path in numbered if number.isdecimal()))
