"""The experiment from end to end. Each part skips what an earlier start has finished."""

import re
import shutil
from pathlib import Path

from experiments.transfer import bfcl, figure, table
from experiments.transfer.arms import (
    Arm,
    control_recipe,
    grpo_recipe,
    imitation_recipes,
    longer_recipe,
    run_arm,
)
from experiments.transfer.own_prompt import PROMPT
from experiments.transfer.scoring import HELD_OUT, TESTS, Candidate
from experiments.transfer.settings import Settings
from tool_envs.errors import UsageError
from tool_envs.records import layout, read_text, write_atomic
from tool_envs.records.scratch import locked
from tool_envs.training import Recipe
from tool_envs.training.folder import draft_of

UNTUNED, OWN_PROMPT = "Untuned", "Untuned, own prompt"
LONGER, GRPO, CONTROL = "Longer", "GRPO", "More imitation"
_BASELINE = "untuned at its best"


def run(settings: Settings, out: Path) -> str:
    """Leave `results.md`, `results.png` and the best `model` in the folder, and return the first."""
    experiment = _Experiment(settings, out)
    out.mkdir(parents=True, exist_ok=True)
    with locked(out, "experiment"):
        settings.claim(out)
        return experiment.run()


class _Experiment:
    """Building it checks what it can, so that a mistake does not show only hours later."""

    def __init__(self, settings: Settings, out: Path) -> None:
        self._settings, self._out = settings, out
        self._prompt = read_text(settings.own_prompt) if settings.own_prompt else PROMPT
        if "{tools}" not in self._prompt:
            raise UsageError(f"{settings.own_prompt} must hold {{tools}}, where the schemas go.")
        self._recipes = imitation_recipes(settings)
        *self._smaller, self._whole = self._recipes
        self._recipes[LONGER] = longer_recipe(settings)
        grpo_recipe(settings, settings.model)
        bfcl.module("eval_checker.ast_eval.ast_checker")
        self._arms: dict[str, Arm] = {}
        self._scores: dict[str, table.Scores] = {}

    def run(self) -> str:
        settings, arms = self._settings, self._arms
        self._score(UNTUNED, settings.model, TESTS)
        self._score(OWN_PROMPT, settings.model, TESTS, self._prompt)
        for name, recipe in self._recipes.items():
            self._train(name, recipe, TESTS)
        self._train(GRPO, grpo_recipe(settings, arms[LONGER].model), HELD_OUT)
        self._train(CONTROL, control_recipe(settings, arms[LONGER], arms[GRPO]), HELD_OUT)
        best = self._best()
        self._score(best, arms[best].model, TESTS)
        all_items = self._candidate(best, arms[best].model).on_all_of_bfcl()
        if not (model := self._out / layout.MODEL).exists():
            shutil.copytree(arms[best].model, draft_of(model), dirs_exist_ok=True).rename(model)
        write_atomic(self._out / "results.png", figure.draw(self._scores))
        write_atomic(self._out / "results.md", text := self._results(all_items))
        return text

    def _train(self, name: str, recipe: Recipe, tests: tuple[str, ...]) -> None:
        self._arms[name] = arm = run_arm(name, recipe, self._out / "arms" / _slug(name))
        self._score(name, arm.model, tests)

    def _score(
        self, name: str, source: str | Path, tests: tuple[str, ...], prompt: str | None = None
    ) -> None:
        candidate = self._candidate(name, source, prompt)
        self._scores[name] = {test: candidate.score(test) for test in tests}

    def _candidate(self, name: str, source: str | Path, prompt: str | None = None) -> Candidate:
        return Candidate(name, source, self._settings, self._out / "scores" / _slug(name), prompt)

    def _best(self) -> str:
        """Of the longer arm and the two that go on from it, by held-out episodes solved. A tie goes to the earlier."""
        return max(
            (LONGER, GRPO, CONTROL),
            key=lambda name: sum(sum(self._scores[name][test].values()) for test in HELD_OUT),
        )

    def _results(self, all_items: table.Scores) -> str:
        scores, whole = self._scores, self._whole
        baseline = {_BASELINE: table.better_of([scores[UNTUNED], scores[OWN_PROMPT]])}
        pairs = [(name, _BASELINE) for name in self._arms] + [(whole, name) for name in self._smaller]
        pairs += [(LONGER, whole), (GRPO, LONGER), (CONTROL, LONGER), (GRPO, CONTROL)]
        costs = [
            [name, f"{arm.tokens:,}" if arm.tokens else "", f"{arm.seconds:,.0f}"]
            for name, arm in self._arms.items()
        ]
        on_bfcl = sum(bfcl.CATEGORIES[0] in each for each in scores.values())
        parts = [
            f"# Transfer: {self._settings.model}, seed {self._settings.seed}",
            table.rates(scores),
            table.rates({f"{self._best()}, on all items": all_items}),
            table.differences(scores | baseline, pairs),
            table.markdown(["Arm", "Tokens", "Seconds of training"], costs),
            f"{GRPO} and its control start from: {LONGER}. The model that is kept: {self._best()}.\n"
            f"BFCL was scored {on_bfcl} times, once for each model that has its figures. A model that never calls "
            "gets 100 on irrelevance.\nThe 95% intervals cover the choice of episodes and items, and not the seed.",
        ]
        return "\n\n".join(parts) + "\n"


def _slug(name: str) -> str:
    return re.sub(r"\W+", "_", name.lower())
