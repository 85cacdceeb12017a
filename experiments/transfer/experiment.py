"""The experiment from end to end. Each part skips what an earlier start has finished.

`arms/NAME` holds an arm's run and its evaluations. Each refuses to go on with other settings, so remove that folder
to train an arm again. `results/development` grows arm by arm, and `results/test` comes last.
"""

from pathlib import Path

from experiments.transfer.arms import broad_recipes, narrow_recipes, run_arm
from experiments.transfer.results import (
    GRPO,
    HELD_OUT,
    IMITATION,
    TOOL_LIST,
    UNTUNED,
    About,
    Training,
    Verdicts,
    write_results,
)
from experiments.transfer.scoring import Candidate, written_questions
from experiments.transfer.settings import Settings
from experiments.transfer.table import estimates, table_of
from tool_envs import suite
from tool_envs.evaluation.bfcl.package import VERSION, load_bfcl
from tool_envs.records import layout, write_atomic
from tool_envs.records.benchmark import Half
from tool_envs.records.scratch import locked
from tool_envs.statistics.benchmark import MEAN
from tool_envs.training import Recipe


def run(settings: Settings, out: Path) -> Path:
    """Return the folder of the results."""
    experiment = _Experiment(settings, out)
    out.mkdir(parents=True, exist_ok=True)
    with locked(out, "experiment"):
        return experiment.run()


class _Experiment:
    """Building it checks what it can, so that a mistake does not show only hours later."""

    def __init__(self, settings: Settings, out: Path) -> None:
        self._settings, self._out, self._broad = settings, out, broad_recipes(settings)
        load_bfcl()
        if settings.tools:
            suite(settings.tools, chat=True)
        written_questions(settings)
        self._trainings: dict[str, Training] = {}
        self._own: Verdicts = {}
        self._bfcl: dict[Half, Verdicts] = {"development": {}, "test": {}}

    def run(self) -> Path:
        self._score(UNTUNED)
        for name, recipe in self._broad.items():
            self._train(name, recipe, IMITATION if name == IMITATION else GRPO)
        best = max((GRPO, IMITATION), key=self._merit)
        for name, recipe in narrow_recipes(self._settings, best).items():
            self._train(name, recipe, best)
        if self._settings.half == "test":
            self._bfcl["test"] = {name: self._candidate(name).on_bfcl("test") for name in self._own}
        return self._publish(self._settings.half)

    def _train(self, name: str, recipe: Recipe, way: str) -> None:
        seconds = run_arm(name, recipe, self._out / "arms" / name / "run")
        self._trainings[name] = Training(recipe=way, seconds=round(seconds, 1))
        self._score(name)

    def _score(self, name: str) -> None:
        candidate, tools = self._candidate(name), self._settings.tools
        self._bfcl["development"][name] = candidate.on_bfcl("development")
        self._own[name] = candidate.on_held_out()
        if tools and name in (UNTUNED, TOOL_LIST):
            self._own[name] += candidate.on_tool_list(tools)
        self._publish("development")

    def _candidate(self, name: str) -> Candidate:
        recipe, folder = self._broad[GRPO], self._out / "arms" / name
        source = recipe.model if name == UNTUNED else folder / "run" / layout.MODEL
        return Candidate(name, source, self._settings, folder, recipe.cpu_bf16)

    def _merit(self, name: str) -> float:
        """The test half has no say in the choice."""
        figures = estimates(self._bfcl["development"][name] + self._own[name])
        return figures[MEAN].mean + figures[HELD_OUT].mean

    def _publish(self, half: Half) -> Path:
        folder, model = self._out / "results" / half, self._broad[GRPO].model
        about = About(
            model=model, bfcl=VERSION, half=half, overrides=self._settings.set, trainings=self._trainings
        )
        write_results(folder, about, {name: self._bfcl[half][name] + own for name, own in self._own.items()})
        write_atomic(folder / "table.md", table_of(folder))
        return folder
